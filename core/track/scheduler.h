/* Replays the scheduler's events, to find the spans of thread-states.h. */

#pragma once

#include "core/track/thread-states.h"

/* Fills the zeroed `threads` of @states, which takes the arrays even if this is cancelled. */
gboolean thr_scheduler_replay (ThrThreadStates *states, GCancellable *cancellable, GError **error);
