/* Draws the rows that are on screen, with their names. It needs no widget. */

#pragma once

#include "ui/graph/lane-model.h"

#define THR_LANE_INDENT 26 /* of a lane's name */

/* The part of the rows that is on screen. */
typedef struct
{
  int width, height;
  int scroll;
  int fixed_height; /* of the pinned rows at the top, which do not scroll */
} ThrViewport;

ThrViewport thr_viewport_make (ThrLaneModel *model, int width, int height, int scroll);

/* @row, with its `y` on screen. */
ThrRow thr_viewport_place_row (const ThrViewport *self, const ThrRow *row);

/* The row at @y on screen, placed likewise. Its lane is NULL if there is none. */
ThrRow thr_viewport_find_row (const ThrViewport *self, ThrLaneModel *model, double y);

void thr_lanes_paint (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame);
