/* Spells call trees out as folded text, so that two can be compared. */

#pragma once

#include "core/analysis/flame/profile.h"
#include "tests/core/text/support.h"

/* Of the source called @name, or the default. @filter may be NULL. */
ThrFlameProfile *collect (ThrTrace *trace, const char *name, ThrFilter *filter, ThrTime from, ThrTime to);

/* Of the default source, with nothing left out. */
ThrCallTree *get_tree (ThrTrace *trace);
ThrCallTree *load_tree (const char *text);

char *fold (const ThrCallTree *tree);
void assert_folded (const ThrCallTree *tree, const char *wanted);

/* The node at a path such as "main/mix". */
ThrNodeId find_node (const ThrCallTree *tree, const char *path);

/* Appends @n_stacks random lines, with few enough names that they share frames. */
void add_random_lines (GPtrArray *lines, GRand *rand, guint n_stacks);
char *join_lines (const GPtrArray *lines);
