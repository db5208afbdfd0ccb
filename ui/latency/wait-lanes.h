/* Puts the lanes that explain a wait at the top of the graph, as its task's may be far below. */

#pragma once

#include "core/query/latency/explanation.h"
#include "ui/graph/graph.h"

/* Pins the CPUs on which the task queued, longest first, and then its waker, as far as there
 * is room. @pinned holds the lanes that the last call pinned, and gets the new ones instead. */
void thr_wait_lanes_pin (ThrGraph *graph, const ThrExplanation *explanation, GPtrArray *pinned);
