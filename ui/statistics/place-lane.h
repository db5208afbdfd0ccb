/* Finds the lane that a row of statistics leads to. */

#pragma once

#include "core/query/statistics/statistics.h"
#include "ui/graph/graph.h"

/* Shows that lane in @graph, if @place has one, and selects its bar. */
void thr_place_show_lane (ThrGraph *graph, const ThrPlace *place);
