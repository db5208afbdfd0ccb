/* The Statistics tab: one table at a time, for the whole trace, the visible range or
 * between the markers. It is computed on a worker, and only while the tab is shown.
 *
 * Signals:
 *   place-shown (const ThrPlace *place)  a row led there, and its lane is to be shown */

#pragma once

#include "core/analysis/statistics.h"
#include "ui/document.h"
#include "ui/graph/graph.h"
#include "ui/view-state.h"

#include <adwaita.h>

/* Finds the lane that a row of statistics leads to. */

/* Shows that lane in @graph, if @place has one, and selects its bar. */
void thr_place_show_lane (ThrGraph *graph, const ThrPlace *place);

#define THR_TYPE_STATISTICS_VIEW (thr_statistics_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrStatisticsView, thr_statistics_view, THR, STATISTICS_VIEW, AdwBin)

GtkWidget *thr_statistics_view_new (ThrDocument *document, ThrViewState *view_state);

/* Adds statistics-table, which takes a table's key, and statistics-range, which takes
 * "whole", "visible" or "markers". */
void thr_statistics_view_add_actions (ThrStatisticsView *self, GActionMap *map);

/* Whether a table is being computed, or is about to be. */
gboolean thr_statistics_view_is_busy (ThrStatisticsView *self);
