/* Keeps a lane model filled for one document: CPUs at once, tracks when they have
 * been built, and fields as they are plotted.
 *
 * Signals:
 *   settled ()  when thr_lane_catalog_is_settled() may have become true */

#pragma once

#include "core/analysis/pairs.h"
#include "ui/document.h"
#include "ui/graph/lane-model.h"

/* Which lanes are shown and how, which fields are plotted and which events paired, told by
 * names alone. It can be saved, and put on another load of the same files, or a new recording. */

typedef struct
{
  char *key;
  int height; /* 0 for its natural one */
  gboolean pinned, collapsed;
} ThrLaneSetting;

typedef struct
{
  guint source; /* its place in the trace's `sources` */
  char *event;  /* as from thr_event_type_format_name() */
  char *field;
  char *split_field; /* may be NULL */
} ThrPlotSetting;

typedef struct
{
  GArray *lanes; /* ThrLaneSetting of each shown lane and group: the pinned ones, then the rest, in order */
  GArray *plots; /* ThrPlotSetting */
  GPtrArray *pairs; /* owns its ThrPairSpec */
} ThrLaneLayout;

ThrLaneLayout *thr_lane_layout_new (void);
void thr_lane_layout_unref (ThrLaneLayout *self);

/* These copy the strings. */
void thr_lane_layout_add_lane (ThrLaneLayout *self, const ThrLaneSetting *lane);
void thr_lane_layout_add_plot (ThrLaneLayout *self, const ThrPlotSetting *plot);

/* Adds the lanes that @model shows. */
void thr_lane_layout_capture (ThrLaneLayout *self, ThrLaneModel *model);

/* Shows just the layout's lanes. A key that @model lacks stands for a lane whose key
 * differs only after the last #, as when a thread has a new pid; else it is skipped. */
void thr_lane_layout_apply (const ThrLaneLayout *self, ThrLaneModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrLaneLayout, thr_lane_layout_unref)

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
