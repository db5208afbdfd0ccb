/* Turns a trace and its tracks into lanes, and chooses which to show at first. */

#pragma once

#include "core/track/tracks.h"
#include "ui/graph/lane-model.h"

/* Adds a lane for each CPU. Returns them by ThrCpuId, in an array for the caller to free. */
ThrLane **thr_track_lanes_add_cpus (ThrLaneModel *model, const ThrTrace *trace);

/* Adds the rest in three steps, of which only the second takes longer the more tasks there are. */
typedef struct _ThrTrackLanes ThrTrackLanes;

/* Adds the lanes that belong to no process. */
ThrTrackLanes *thr_track_lanes_new (ThrLaneModel *model, ThrTracks *tracks, ThrLane *const *cpu_lanes);

/* Makes those of processes and threads. It leaves the model alone, so any thread may call it. */
gboolean thr_track_lanes_make (ThrTrackLanes *self, GCancellable *cancellable, GError **error);

/* Puts those into the model. Returns the lanes of threads by ThrTaskId, in an array for the caller to
 * free; idle tasks have none, unless they have slices. */
ThrLane **thr_track_lanes_finish (ThrTrackLanes *self);

/* With the lanes that are not in the model. Any thread may call it. */
void thr_track_lanes_free (ThrTrackLanes *self);

/* The group @key, for lanes that the user makes. A new one goes right after the CPUs, where
 * its lanes are in sight beside them. */
ThrLane *thr_track_lanes_get_user_group (ThrLaneModel *model, const char *key, const char *title);
