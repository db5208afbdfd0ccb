/* What the ruler and the lanes both need to know of markers A and B. */

#pragma once

#include "ui/graph/time-axis.h"

/* The earlier and the later marker. Returns FALSE unless both are set. */
gboolean thr_markers_get_interval (ThrViewState *state, ThrTime *start, ThrTime *end);

void thr_markers_set_interval (ThrViewState *state, ThrTime a, ThrTime b);

/* The marker closest to @x, if one is within @reach pixels; else THR_N_MARKERS. */
ThrMarkerId thr_markers_find (ThrViewState *state, const ThrTimeAxis *axis, double x, double reach);
