/* What the tests of tracks share. */

#pragma once

#include "core/track/tracks.h"
#include "tests/support/test-trace.h"

/* All tracks of a trace written as for thr_test_trace_new(). */
static inline ThrTracks *
thr_test_tracks_new (const char *lines)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (GError) error = NULL;
  ThrTracks *tracks = thr_tracks_new (trace, NULL, NULL, &error);

  g_assert_no_error (error);
  return tracks;
}

/* The last task that had @pid. */
static inline ThrTaskId
thr_test_find_task (const ThrTrace *trace, gint32 pid)
{
  ThrTaskId task = thr_trace_find_task (trace, g_ptr_array_index (trace->sources, 0), pid, trace->end);

  g_assert_cmpuint (task, !=, THR_TASK_NONE);
  return task;
}
