/* Turns a trace and its tracks into lanes, and chooses which to show at first. */

#pragma once

#include "core/track/tracks.h"
#include "ui/graph/lane-model.h"

/* Adds a lane for each CPU. Returns them by ThrCpuId, in an array for the caller to free. */
ThrLane **thr_track_lanes_add_cpus (ThrLaneModel *model, const ThrTrace *trace);

/* Adds the rest. Returns the lanes of threads by ThrTaskId, likewise; idle tasks have
 * none, unless they have slices. */
ThrLane **
thr_track_lanes_add_tracks (ThrLaneModel *model, const ThrTracks *tracks, ThrLane *const *cpu_lanes);
