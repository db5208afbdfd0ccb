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

/* Its lanes, and where the user is among them. Restore the view state first. What does not fit
 * the trace is ignored. */
void thr_graph_save (ThrGraph *self, ThrWorkspace *workspace);
void thr_graph_restore (ThrGraph *self, const ThrWorkspace *workspace);

/* It belongs to the graph. */
ThrLaneCatalog *thr_graph_get_catalog (ThrGraph *self);

/* Shows @lane, scrolls to it, and puts the cursor there. */
void thr_graph_show_lane (ThrGraph *self, ThrLane *lane);

/* Whether selecting an entry elsewhere brings it into view. It does at first. */
void thr_graph_set_follows_selection (ThrGraph *self, gboolean follows);

/* The ruler and the lanes as they are on screen, as shapes and text for a PNG or SVG
 * surface. The graph must have been given a size. */
void thr_graph_get_picture_size (ThrGraph *self, int *width, int *height);
void thr_graph_draw (ThrGraph *self, cairo_t *cr);
