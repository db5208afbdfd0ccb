/* Turns rules with ids into rules with names, and back. */

#pragma once

#include "core/filter/filter.h"
#include "core/session/workspace.h"

/* Adds the rules of @filter, which belongs to @trace. */
void thr_workspace_add_filter (ThrWorkspace *self, const ThrFilter *filter, const ThrTrace *trace);

/* Adds a ThrRule for each saved rule to @rules, and to @warnings a message for what matches
 * nothing in @trace. The arrays own what they are given. It may block. */
void thr_workspace_resolve_rules (const ThrWorkspace *self,
                                  const ThrTrace *trace,
                                  GPtrArray *rules,
                                  GPtrArray *warnings);

/* The parts of that, for rules from elsewhere. */

/* A rule of tasks, events, CPUs or buffers. It keeps the names that @trace lacks. */
ThrRule *thr_workspace_resolve_names (const ThrWorkspace *self,
                                      const ThrSavedRule *saved,
                                      const ThrTrace *trace,
                                      GPtrArray *warnings);

/* A faulty expression makes a rule all the same, which hides nothing and can be mended. */
ThrRule *thr_workspace_resolve_expression (const ThrWorkspace *self,
                                           const char *text,
                                           guint8 mask,
                                           const ThrTrace *trace,
                                           GPtrArray *warnings);
