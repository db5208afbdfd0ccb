/* Lanes of event pairs. A lane owns its pairs, so the lanes that a model shows are the
 * list of the pairs that the user has chosen. */

#pragma once

#include "core/analysis/pairs.h"
#include "ui/graph/lane-model.h"

/* Pairs the events on a worker, and shows the lane in @model, or an earlier one like it.
 * Fails as thr_pairs_new() does, and also if no two events match. */
void thr_pair_lanes_add_async (ThrLaneModel *model,
                               ThrTrace *trace,
                               const ThrPairSpec *spec,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer data);
ThrLane *thr_pair_lanes_add_finish (GAsyncResult *result, GError **error);

/* A new array of the shown ones, in order. */
GPtrArray *thr_pair_lanes_list (ThrLaneModel *model);

/* Of one of those. */
ThrPairs *thr_pair_lane_get_pairs (const ThrLane *lane);
