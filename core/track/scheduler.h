/* Replays the scheduler's events, to find the spans of thread-states.h. */

#pragma once

#include "core/track/thread-states.h"

/* Blocks. Fails if it is cancelled, or with THR_ERROR_NO_MEMORY. */
ThrThreadStates *thr_scheduler_replay (ThrTrace *trace, GCancellable *cancellable, GError **error);
