/* Says in words what a rule does. The results are printable, and not markup. */

#pragma once

#include "core/query/rule.h"

/* "Hide rcu_preempt 15", "Only CPU 1, 4–7", "Hide 12 event types", or an expression's text. */
char *thr_rule_describe (const ThrRule *self, const ThrTrace *trace);

/* Where it acts: "list only", "graph only", "ticks and list". A static string. */
const char *thr_rule_describe_mask (const ThrRule *self);

/* The first @limit of the names that the trace lacks, of which it has some: "audio 412, pid 7, …". */
char *thr_rule_describe_absent (const ThrRule *self, guint limit);
