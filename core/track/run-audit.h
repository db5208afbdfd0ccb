/* Checks the runs of each CPU against its other events, and makes unknown those that cannot be
 * trusted. A recording that was narrowed to some tasks, or by a filter, lacks switches, and a
 * run between two that it kept may hide any number of others. docs/tracks.md has the rules. */

#pragma once

#include "core/model/trace.h"

#include <gio/gio.h>

/* Whether the switch @b only repeats @a, the one before it on its CPU: in a second buffer, or in a
 * wakeup tracer's words. */
static inline gboolean
thr_switch_is_repeated (const ThrTrace *trace, ThrEntryId a, ThrEntryId b)
{
  const ThrEntries *entries = &trace->entries;

  return entries->task[a] == entries->task[b] && entries->subject[a] == entries->subject[b]
         && (entries->stream[a] != entries->stream[b] || entries->type[a] != entries->type[b]);
}

/* The last step of making the runs. It fills in their `unknown` and the tasks' `is_partly_seen`,
 * and warns of a file that lacks switches. */
gboolean thr_audit_runs (ThrTrace *trace, GCancellable *cancellable, GError **error);
