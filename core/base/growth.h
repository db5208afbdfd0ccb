/* How far compressed data may grow, so that a small file cannot take all memory, disk or time. */

#pragma once

#include <glib.h>

/* Real traces compress 5 to 50 times. */
#define THR_MAX_GROWTH 250

/* The most that @size compressed bytes may unpack to. */
static inline guint64
thr_growth_get_limit (guint64 size)
{
  const guint64 allowance = 64 << 20;

  return allowance + THR_MAX_GROWTH * size;
}
