/* What the files of ThrGraph share. */

#pragma once

#include "ui/graph/graph.h"
#include "ui/graph/lane-view.h"

struct _ThrGraph
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;
  ThrLaneCatalog *catalog;

  GtkWidget *box, *ruler;
  ThrLaneView *lanes;

  ThrTaskId awaited_task; /* to show when the tracks are built, or THR_TASK_NONE */
  ThrTime awaited_time;
  ThrGraphPlace awaited_place; /* owns its keys */

  ThrLane *borrowed_lane; /* shown only for the sake of the last slice, or NULL */
};

/* Closes the graph's other dialog, if one is open. */
void thr_graph_present_dialog (ThrGraph *self, GtkWindow *dialog);

/* graph-actions.c */
void thr_graph_bind_keys (ThrGraph *self);

/* graph-place.c */
void thr_graph_follow_lanes (ThrGraph *self);
void thr_graph_forget_place (ThrGraph *self);
