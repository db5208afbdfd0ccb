/* Finds the least, greatest and last value of a counter in each pixel column. */

#include "core/query/lanes/counter-lane.h"

#include "core/query/lanes/column-counts.h"

#define PREFETCH_COLUMNS 8

/* The samples left of each edge. Comparing entries saves looking up their times. */
static guint32 *
count_before_columns (const ThrCounter *counter, const ThrPixelGrid *grid)
{
  guint32 *counts;

  if (!counter->polled)
    return thr_count_items_before_columns (grid, counter->entries, counter->length, sizeof *counter->entries);

  counts = g_new (guint32, grid->width + 1);
  for (guint x = 0; x <= grid->width; x++)
    counts[x] = thr_counter_count_before (counter, grid->times[x], x > 0 ? counts[x - 1] : 0);
  return counts;
}

void
thr_counter_lane_fill (const ThrCounter *counter, const ThrPixelGrid *grid, ThrCounterPixel *pixels)
{
  g_autofree guint32 *counts = count_before_columns (counter, grid);

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_before = counts[x];
      guint32 n_taken = counts[x + 1];
      const ThrNumber *ahead = counter->values + counts[MIN (x + PREFETCH_COLUMNS, grid->width)];

      __builtin_prefetch (ahead);

      if (n_taken == 0 || grid->times[x] > counter->owner.source->end)
        pixels[x] = (ThrCounterPixel){ .sample = THR_SAMPLE_NONE };
      else
        {
          ThrValueRange range = thr_counter_get_range (counter, MAX (n_before, 1) - 1, n_taken);

          pixels[x] = (ThrCounterPixel){ n_taken - 1, thr_counter_get_real (counter, n_taken - 1), range.min,
                                         range.max };
        }
    }
}
