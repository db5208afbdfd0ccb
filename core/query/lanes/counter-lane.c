/* Finds the least, greatest and last value of a counter in each pixel column. */

#include "core/query/lanes/counter-lane.h"

#include "core/track/search.h"

/* The samples left of column @x. Comparing entries saves looking up their times. */
static guint32
count_before_column (const ThrCounter *counter, const ThrPixelGrid *grid, guint x, guint32 known)
{
  if (counter->polled)
    return thr_counter_count_before (counter, grid->times[x], known);
  return thr_search_from (counter->entries, counter->length, known, grid->entries[x], thr_entry_is_before);
}

void
thr_counter_lane_fill (const ThrCounter *counter, const ThrPixelGrid *grid, ThrCounterPixel *pixels)
{
  guint32 n_before = count_before_column (counter, grid, 0, 0);

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_taken = count_before_column (counter, grid, x + 1, n_before);

      if (n_taken == 0 || grid->times[x] > counter->trace->end)
        pixels[x] = (ThrCounterPixel){ .sample = THR_SAMPLE_NONE };
      else
        {
          ThrValueRange range = thr_counter_get_range (counter, MAX (n_before, 1) - 1, n_taken);

          pixels[x] = (ThrCounterPixel){ n_taken - 1, thr_counter_get_real (counter, n_taken - 1), range.min,
                                         range.max };
        }
      n_before = n_taken;
    }
}
