/* The timeline: an overview of the whole trace, a ruler, and the lanes. */

#pragma once

#include "ui/document.h"
#include "ui/graph/lane-catalog.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_GRAPH (thr_graph_get_type ())
G_DECLARE_FINAL_TYPE (ThrGraph, thr_graph, THR, GRAPH, GtkWidget)

GtkWidget *thr_graph_new (ThrDocument *document, ThrViewState *view_state);

/* Adds the graph's commands to @map, whose actions the graph's window offers as
 * "win.". They do nothing once the graph is gone. */
void thr_graph_add_actions (ThrGraph *self, GActionMap *map);

/* Shows the lane of @task and scrolls to it, as soon as the tracks are built. Unless
 * @time is THR_TIME_NONE, this also selects the thread's state at that time. */
void thr_graph_show_task (ThrGraph *self, ThrTaskId task, ThrTime time);

/* Shows @lane, and selects its bar from @start to @end, making the lane taller if need be. Select an
 * entry first, if any. Returns FALSE if there is no such bar. */
gboolean thr_graph_show_bar (ThrGraph *self, ThrLane *lane, ThrTime start, ThrTime end);

/* Where the user is among the lanes, by their keys. Either key may be NULL. */
typedef struct
{
  const char *top_lane; /* the first on screen that is not pinned */
  const char *bar_lane; /* that of the selected bar, with a point of the bar */
  ThrTime bar_time;
  int bar_y; /* from the lane's top */
} ThrGraphPlace;

/* The keys are borrowed. A place that is set takes effect once all lanes exist, so set it after
 * the catalog's layout and the selected entry. What does not fit the trace is ignored. */
ThrGraphPlace thr_graph_get_place (ThrGraph *self);
void thr_graph_set_place (ThrGraph *self, const ThrGraphPlace *place);

/* For saving and restoring lanes and plotted fields, and for adding lanes of other kinds. */
ThrLaneCatalog *thr_graph_get_catalog (ThrGraph *self);

/* Shows @lane, which is in the catalog's model, and scrolls to it. */
void thr_graph_show_lane (ThrGraph *self, ThrLane *lane);

/* Whether selecting an entry elsewhere brings it into view. It does at first. */
void thr_graph_set_follows_selection (ThrGraph *self, gboolean follows);

/* The ruler and the lanes as they are on screen, as shapes and text for a PNG or SVG
 * surface. The graph must have been given a size. */
void thr_graph_get_picture_size (ThrGraph *self, int *width, int *height);
void thr_graph_draw (ThrGraph *self, cairo_t *cr);
