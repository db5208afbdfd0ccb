/* The tab of event pairs: how long they took, and the longest. It is hidden while the
 * graph shows no lane of pairs. */

#pragma once

#include "ui/graph/graph.h"

#define THR_TYPE_PAIRS_PANEL (thr_pairs_panel_get_type ())
G_DECLARE_FINAL_TYPE (ThrPairsPanel, thr_pairs_panel, THR, PAIRS_PANEL, GtkBox)

ThrPairsPanel *thr_pairs_panel_new (ThrDocument *document, ThrViewState *view_state, ThrGraph *graph);

/* Turns to the pairs of @lane, and scrolls the graph to it. */
void thr_pairs_panel_show_lane (ThrPairsPanel *self, ThrLane *lane);

/* Zooms to the longest of the pairs that it shows, if any, and sets the markers around it. */
void thr_pairs_panel_go_to_longest (ThrPairsPanel *self);
