/* Works out who held each CPU. The first picture needs that, so unlike other tracks
 * it is part of loading, and it reads no payload. */

#pragma once

#include "core/model/trace.h"

#include <gio/gio.h>

/* Checks the runs of each CPU against its other events, and makes unknown those that cannot be
 * trusted. A recording that was narrowed to some tasks, or by a filter, lacks switches, and a
 * run between two that it kept may hide any number of others. docs/tracks.md has the rules. */

/* Whether the switch @b only repeats @a, the one before it on its CPU: in a second buffer, or in a
 * wakeup tracer's words. */
static inline gboolean
thr_switch_is_repeated (const ThrTrace *trace, ThrEntryId a, ThrEntryId b)
{
  return thr_trace_get_entry_task_id (trace, a) == thr_trace_get_entry_task_id (trace, b)
         && thr_trace_get_entry_subject (trace, a) == thr_trace_get_entry_subject (trace, b)
         && (thr_trace_get_entry_stream (trace, a) != thr_trace_get_entry_stream (trace, b)
             || thr_trace_get_entry_type_id (trace, a) != thr_trace_get_entry_type_id (trace, b));
}

/* Fills in the `runs` of each CPU of a trace that nobody else holds yet. */
gboolean thr_track_cpu_runs (ThrTrace *trace, GCancellable *cancellable, GError **error);
