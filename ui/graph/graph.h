/* The timeline: an overview of the whole trace, a ruler, and the lanes. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_GRAPH (thr_graph_get_type ())
G_DECLARE_FINAL_TYPE (ThrGraph, thr_graph, THR, GRAPH, GtkWidget)

GtkWidget *thr_graph_new (ThrDocument *document, ThrViewState *view_state);

/* Adds the graph's commands to @map, which must be the "win" group of the graph's
 * window. They replace those of an earlier graph, and go when this one does. */
void thr_graph_add_actions (ThrGraph *self, GActionMap *map);
