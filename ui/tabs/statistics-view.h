/* The Statistics tab: one table at a time, for the whole trace, the visible range or between the
 * markers. It is computed on a worker, and only while the tab is shown. Its actions are
 * statistics-table, which takes a table's key, and statistics-range, which takes "whole", "visible"
 * or "markers". */

#pragma once

#include "ui/tabs/tab.h"

#include <adwaita.h>

#define THR_TYPE_STATISTICS_VIEW (thr_statistics_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrStatisticsView, thr_statistics_view, THR, STATISTICS_VIEW, AdwBin)

/* Whether a table is being computed, or is about to be. */
gboolean thr_statistics_view_is_busy (ThrStatisticsView *self);
