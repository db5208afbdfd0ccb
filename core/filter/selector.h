/* The ways in which the command line names tasks, events and CPUs. */

#pragma once

#include "core/filter/rule.h"

/* Whether @text is well formed for @kind:
 *   tasks    pids separated by commas, or one name or glob
 *   processes  likewise, and they name all their threads
 *   events   names or globs, with or without "system/", separated by commas
 *   CPUs     numbers and ranges, such as 1,4-7
 *   buffers  names or globs separated by commas, with "top" for the top-level buffer */
gboolean thr_selector_check (ThrRuleKind kind, const char *text, GError **error);

/* Appends to @ids the guint32 ids that a well-formed @text names, and to @warnings a
 * message for each part of it that names nothing. */
void thr_selector_resolve (ThrRuleKind kind,
                           const char *text,
                           const ThrTrace *trace,
                           GArray *ids,
                           GPtrArray *warnings);

/* One part of a list of CPUs or pids: "4" or "4-7", perhaps with white space. Both ends are included. */
gboolean thr_selector_parse_range (ThrText text, guint64 *first, guint64 *last);
