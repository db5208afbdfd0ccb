/* Draws the rows that are on screen, with their names. It needs no widget. */

#pragma once

#include "ui/graph/viewport.h"

#define THR_LANE_INDENT 26 /* of a lane's name */

void thr_lanes_paint (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame);
