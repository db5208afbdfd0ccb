/* Turns a trace and its tracks into lanes, and chooses which to show at first. */

#pragma once

#include "core/track/tracks.h"
#include "ui/graph/lane-model.h"

/* Adds a lane for each CPU. Returns them by ThrCpuId, in an array for the caller to free. */
ThrLane **thr_track_lanes_add_cpus (ThrLaneModel *model, const ThrTrace *trace);

/* Adds the rest, in steps short enough for the main thread however many tasks there are. */
typedef struct _ThrTrackLanes ThrTrackLanes;

ThrTrackLanes *thr_track_lanes_new (ThrLaneModel *model, const ThrTracks *tracks, ThrLane *const *cpu_lanes);

/* Returns TRUE once every lane is in the model. For most traces, one step does it. */
gboolean thr_track_lanes_step (ThrTrackLanes *self);

/* Takes the remaining steps, and frees @self. Returns the lanes of threads by ThrTaskId, in an
 * array for the caller to free; idle tasks have none, unless they have slices. */
ThrLane **thr_track_lanes_finish (ThrTrackLanes *self);

/* Frees @self, and the lanes that are not in the model yet. */
void thr_track_lanes_abandon (ThrTrackLanes *self);

/* The group @key, for lanes that the user makes. A new one goes right after the CPUs, where
 * its lanes are in sight beside them. */
ThrLane *thr_track_lanes_get_user_group (ThrLaneModel *model, const char *key, const char *title);
