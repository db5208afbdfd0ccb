/* Replays the scheduler's events, to find the spans of thread-states.h. */

#pragma once

#include "core/track/thread-states.h"

/* Fills @threads, which has a zeroed item for each task and takes the arrays even if
 * this is cancelled. */
gboolean thr_scheduler_replay (const ThrTrace *trace,
                               ThrThreadSpans *threads,
                               GCancellable *cancellable,
                               GError **error);
