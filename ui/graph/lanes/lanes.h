/* The kinds of lane. What a lane is made from must outlast its being drawn or probed. */

#pragma once

#include "core/analysis/explain/account.h"
#include "core/analysis/pairs.h"
#include "core/track/tracks.h"
#include "ui/graph/lane.h"

/* Ticks, and a bar for each run of a task. */
ThrLane *thr_cpu_lane_new (const ThrTrace *trace, ThrCpuId cpu);

/* Adds the CPU's interrupts, and the waker of each run. */
void thr_cpu_lane_set_tracks (ThrLane *lane, const ThrTracks *tracks);

/* A thread's ticks and states, with its flags and slices under them. */
ThrLane *thr_thread_lane_new (const ThrTracks *tracks, ThrTaskId task);

/* Whether it has flags or slices that are not incidental, and whether its program wrote any of them. */
gboolean thr_thread_lane_has_slices (const ThrLane *lane);
gboolean thr_thread_lane_has_markers (const ThrLane *lane);

/* Adds to @hit who woke @task for its @span, if the trace says. */
void thr_thread_lane_describe_wake (const ThrTracks *tracks, ThrTaskId task, guint32 span, ThrHit *hit);

/* A track with no thread: a process's async slices of one name, or what a CPU logged
 * without saying for whom. */
ThrLane *thr_slices_lane_new (const ThrSliceTrack *track);

/* A step plot. */
ThrLane *thr_counter_lane_new (const ThrCounter *counter);

/* Gives it a scale that other lanes have too. */
void thr_counter_lane_set_scale (ThrLane *lane, ThrValueRange scale);

/* The ticks of one event type. It is empty until it is given them. */
ThrLane *thr_event_lane_new (const ThrTrace *trace, const ThrEventType *type);

/* Takes @ticked. The lane remembers @serial, which says for what rules they are; it is 0 at first. */
void thr_event_lane_set_ticks (ThrLane *lane, ThrBitmap *ticked, guint serial);
guint thr_event_lane_get_serial (const ThrLane *lane);

/* Takes @key, and a reference to @pairs, which must have a track. */
ThrLane *thr_pair_lane_new (ThrPairs *pairs, char *key);

/* The critical path of an explanation. It takes a reference to @account, and is empty while that is NULL. */
ThrLane *thr_path_lane_new (void);
void thr_path_lane_set_account (ThrLane *lane, ThrAccount *account);

/* What a lane of slices, of a counter or of pairs was made from; NULL for any other lane. */
const ThrSliceTrack *thr_lane_get_slice_track (const ThrLane *lane);
const ThrCounter *thr_lane_get_counter (const ThrLane *lane);
ThrPairs *thr_lane_get_pairs (const ThrLane *lane);
