/* Draws the rows that are on screen, with their names. It needs no widget. */

#pragma once

#include "ui/graph/viewport.h"

void thr_lanes_paint (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame);
