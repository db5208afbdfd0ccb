/* Keeps a lane model filled for one document: CPUs at once, tracks when they have
 * been built, and fields as they are plotted.
 *
 * Signals:
 *   settled ()  when thr_lane_catalog_is_settled() may have become true */

#pragma once

#include "ui/document.h"
#include "ui/graph/lane-layout.h"

#define THR_TYPE_LANE_CATALOG (thr_lane_catalog_get_type ())
G_DECLARE_FINAL_TYPE (ThrLaneCatalog, thr_lane_catalog, THR, LANE_CATALOG, GObject)

ThrLaneCatalog *thr_lane_catalog_new (ThrDocument *document);

/* Its lanes may be drawn for as long as the catalog lasts. */
ThrLaneModel *thr_lane_catalog_get_model (ThrLaneCatalog *self);

ThrLane *thr_lane_catalog_get_cpu_lane (ThrLaneCatalog *self, ThrCpuId cpu);

/* NULL until the tracks are built, for most idle tasks, and for THR_TASK_NONE. */
ThrLane *thr_lane_catalog_get_thread_lane (ThrLaneCatalog *self, ThrTaskId task);

/* NULL if the trace has no frequencies of @cpu. */
ThrLane *thr_lane_catalog_get_frequency_lane (ThrLaneCatalog *self, ThrCpuId cpu);

/* The lane that draws @track, which is not one of interrupts; or NULL. */
ThrLane *thr_lane_catalog_get_slices_lane (ThrLaneCatalog *self, const ThrSliceTrack *track);

/* Once the tracks are built, many thousands of threads get their lanes bit by bit. This adds the rest now. */
void thr_lane_catalog_complete (ThrLaneCatalog *self);

/* Plots a field on a worker, as thr_field_plot_new() does, and shows its lanes. The
 * result is the first of them. */
void thr_lane_catalog_plot_async (ThrLaneCatalog *self,
                                  ThrTypeId type,
                                  const char *field,
                                  const char *split_field,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer data);
ThrLane *thr_lane_catalog_plot_finish (ThrLaneCatalog *self, GAsyncResult *result, GError **error);

/* The present layout, for the caller to unref. NULL if there is nothing to keep yet,
 * because the tracks are not built and no layout was set. */
ThrLaneLayout *thr_lane_catalog_get_layout (ThrLaneCatalog *self);

/* May be called at any time: lanes that do not exist yet follow @layout when they do. */
void thr_lane_catalog_set_layout (ThrLaneCatalog *self, ThrLaneLayout *layout);

/* Whether the tracks, and all that a layout asks for, have their lanes. */
gboolean thr_lane_catalog_is_settled (ThrLaneCatalog *self);

/* Stops the workers that a layout has started, each of which keeps the catalog and its trace alive. */
void thr_lane_catalog_cancel (ThrLaneCatalog *self);
