/* Finds the slices of one row that each pixel column shows. */

#include "core/query/lanes/slice-lane.h"

/* The slices that start left of column @x. Comparing entries saves looking up their times. */
static guint32
count_before_column (const ThrSliceTrack *track,
                     guint32 depth,
                     const ThrPixelGrid *grid,
                     guint x,
                     guint32 known)
{
  if (track->rows[depth].times != NULL)
    return thr_slice_track_count_before (track, depth, grid->times[x], known);
  return thr_slice_track_count_before_entry (track, depth, grid->entries[x], known);
}

/* A column that covers no time lies within the nanosecond before its own. */
static gboolean
reaches_column (ThrTime end, const ThrPixelGrid *grid, guint x)
{
  return end > grid->times[x] || end == grid->times[x + 1];
}

guint
thr_slice_lane_fill (const ThrSliceTrack *track, guint32 depth, const ThrPixelGrid *grid, ThrSliceBar *bars)
{
  guint32 n_before = count_before_column (track, depth, grid, 0, 0);
  guint n_bars = 0;

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_started = count_before_column (track, depth, grid, x + 1, n_before);

      if (n_started > n_before)
        bars[n_bars++] = (ThrSliceBar){ x, 1, n_started - 1 };
      else if (n_started > 0
               && reaches_column (thr_slice_track_get (track, depth, n_started - 1).end, grid, x))
        {
          if (n_bars == 0)
            bars[n_bars++] = (ThrSliceBar){ x, 0, n_started - 1 };
          bars[n_bars - 1].width = x + 1 - bars[n_bars - 1].x;
        }
      n_before = n_started;
    }
  return n_bars;
}
