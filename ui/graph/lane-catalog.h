/* Keeps a lane model filled for a document's trace: CPUs at once, tracks when they have been built,
 * and plots and pairs as the user makes them.
 *
 * Signals:
 *   settled ()  when thr_lane_catalog_is_settled() may have become true */

#pragma once

#include "core/base/job.h"
#include "ui/document.h"
#include "ui/graph/lane-model.h"

/* A plotted field, whose counters are made on a worker. */
typedef struct _ThrPlot ThrPlot;

ThrPlot *thr_plot_new (ThrTrace *trace, const ThrSavedPlot *choice);
void thr_plot_unref (gpointer self);

/* The `run` of a job whose data is the plot. It fails as thr_field_plot_new() does. */
gboolean thr_plot_compute (gpointer data, ThrJob *job, GError **error);

#define THR_TYPE_LANE_CATALOG (thr_lane_catalog_get_type ())
G_DECLARE_FINAL_TYPE (ThrLaneCatalog, thr_lane_catalog, THR, LANE_CATALOG, GObject)

ThrLaneCatalog *thr_lane_catalog_new (ThrDocument *document);

ThrLaneModel *thr_lane_catalog_get_model (ThrLaneCatalog *self);

/* NULL for the stand-in of events that have no CPU. */
ThrLane *thr_lane_catalog_get_cpu_lane (ThrLaneCatalog *self, ThrCpuId cpu);

/* NULL until the tracks are built, for most idle tasks, and for THR_TASK_NONE. */
ThrLane *thr_lane_catalog_get_thread_lane (ThrLaneCatalog *self, ThrTaskId task);

/* NULL if there are no events of @type. */
ThrLane *thr_lane_catalog_get_event_lane (ThrLaneCatalog *self, guint32 type);

/* NULL if the trace has no frequencies of @cpu. */
ThrLane *thr_lane_catalog_get_frequency_lane (ThrLaneCatalog *self, ThrCpuId cpu);

/* The lane that shows @place: that of its task, counter, track or CPU, whichever is first; or NULL. */
ThrLane *thr_lane_catalog_find_lane (ThrLaneCatalog *self, const ThrPlace *place);

/* Changes the rules so that they hide none of these ThrLane. */
void thr_lane_catalog_lift_rules (ThrLaneCatalog *self, const GPtrArray *lanes);

/* Once the tracks are built, many thousands of threads get their lanes bit by bit. This adds the rest now. */
void thr_lane_catalog_complete (ThrLaneCatalog *self);

/* Shows the lanes of @plot, which is computed, or those of an earlier one like it. Returns the first. */
ThrLane *thr_lane_catalog_show_plot (ThrLaneCatalog *self, ThrPlot *plot);

/* Shows the lanes of just these ThrPairs, or of earlier ones like them. */
void thr_lane_catalog_set_pairs (ThrLaneCatalog *self, const GPtrArray *pairs);

/* A new array of the ThrPairs whose lanes are shown, in order. */
GPtrArray *thr_lane_catalog_list_pairs (ThrLaneCatalog *self);

/* Adds the lanes, plots and pairs to @workspace, once there is a choice of them to keep. */
void thr_lane_catalog_save (ThrLaneCatalog *self, ThrWorkspace *workspace);

/* Shows just the lanes of @workspace, which may be NULL, and those of @choice. Lanes that do not
 * exist yet follow when they do. */
void
thr_lane_catalog_restore (ThrLaneCatalog *self, const ThrWorkspace *workspace, const ThrLaneChoice *choice);

/* Whether the tracks, and all that is being restored, have their lanes. */
gboolean thr_lane_catalog_is_settled (ThrLaneCatalog *self);
