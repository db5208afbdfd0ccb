/* Which lanes are shown and how, which fields are plotted and which events paired, told by
 * names alone. It can be saved, and put on another load of the same files, or a new recording. */

#pragma once

#include "core/query/pairs-spec.h"
#include "ui/graph/lane-model.h"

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
ThrLaneLayout *thr_lane_layout_ref (ThrLaneLayout *self);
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
