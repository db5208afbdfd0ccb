/* Draws the rows that are on screen, with their names. It needs no widget. */

#pragma once

#include "ui/graph/lane-model.h"

/* Where the rows are on screen, and which cover others. It needs no widget. */

/* The part of the rows that is on screen. */
typedef struct
{
  int width, height;
  int scroll;
  int fixed_height; /* of the pinned rows at the top, which do not scroll */

  /* The heading that stays below those while its group scrolls under it, placed on screen. Its
   * lane is NULL if there is none. The end of the group pushes it up. */
  ThrLaneRow heading;
} ThrViewport;

ThrViewport thr_viewport_make (ThrLaneModel *model, int width, int height, int scroll);

/* The y on screen above which something else covers @lane. For NULL, that of any lane that scrolls. */
int thr_viewport_get_top (const ThrViewport *self, const ThrLane *lane);

/* The scroll that puts the top of @row, which is the model's, just below all that would cover it. */
int thr_viewport_get_scroll_for (const ThrViewport *self, const ThrLaneRow *row);

/* @row, with its `y` on screen. */
ThrLaneRow thr_viewport_place_row (const ThrViewport *self, const ThrLaneRow *row);

/* The row at @y on screen, placed likewise. Its lane is NULL if there is none. */
ThrLaneRow thr_viewport_find_row (const ThrViewport *self, ThrLaneModel *model, double y);

void thr_lanes_paint (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame);
