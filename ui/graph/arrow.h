/* An arrow above the lanes, for a wake-up or a flow. */

#pragma once

#include "ui/graph/canvas.h"

/* How far an end whose lane is out of sight lies from the other, and how much room that takes. */
#define THR_ARROW_TAG_DISTANCE 26
#define THR_ARROW_TAG_HEIGHT 19

typedef struct
{
  double from_x, from_y, to_x, to_y;
  const char *from_tag, *to_tag; /* what stands in for an end that is out of sight; or NULL */
} ThrArrow;

/* Within @clip. The fonts are those of @context. */
void thr_arrow_draw (const ThrArrow *self, cairo_t *cr, PangoContext *context, ThrBox clip);
