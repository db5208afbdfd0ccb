/* How a thread spent the time of a bar: in which states, on which CPUs, and how fast those ran. */

#pragma once

#include "core/track/tracks.h"
#include "ui/hit.h"

/* Adds that to @facts. It says nothing of a bar without a thread, or of one so long that
 * summing it up would hold up the window. */
void thr_time_spent_describe (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts);
