/* Text gives each call's depth and exact duration, but only roughly when it began: a line's time is
 * rounded, and is taken a moment after the call or the return. At those times, calls stick out of
 * their callers and into each other. This moves them until they nest as their depths say. */

#pragma once

#include "core/track/slice-track.h"

/* Changes only the times of @track, which is of THR_SLICE_FUNCTION. Calls that returned keep their lengths.
 */
void thr_slice_track_nest_calls (ThrSliceTrack *track);
