/* What each pixel column of a counter's lane shows. The cost follows the number of
 * pixels, not of samples. For a hit test, see thr_counter_find(). */

#pragma once

#include "core/query/pixel-grid.h"
#include "core/track/counter.h"

typedef struct
{
  /* The one that holds as the column ends. THR_SAMPLE_NONE before the first and
   * after the trace, and then the rest is 0. */
  guint32 sample;
  double last; /* its value */

  /* Of the value that holds as the column begins and all samples in it, so that no
   * spike vanishes, and a line from min to max joins the steps. */
  double min, max;
} ThrCounterPixel;

/* Fills `grid->width` @pixels. */
void thr_counter_lane_fill (const ThrCounter *counter, const ThrPixelGrid *grid, ThrCounterPixel *pixels);
