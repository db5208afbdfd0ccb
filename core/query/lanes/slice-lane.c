/* Finds the slices of one row that each pixel column shows. */

#include "core/query/lanes/slice-lane.h"

#include "core/query/lanes/column-counts.h"

/* The slices that start left of each edge. Comparing entries saves looking up their times. */
static guint32 *
count_before_columns (const ThrSliceTrack *track, guint32 depth, const ThrPixelGrid *grid)
{
  const ThrSliceRow *row = &track->rows[depth];
  guint32 *counts;

  G_STATIC_ASSERT (G_STRUCT_OFFSET (ThrPackedSlice, start) == 0);
  if (row->times == NULL)
    return thr_count_items_before_columns (grid, row->slices, row->length, sizeof *row->slices);

  counts = g_new (guint32, grid->width + 1);
  for (guint x = 0; x <= grid->width; x++)
    counts[x] = thr_slice_track_count_before (track, depth, grid->times[x], x > 0 ? counts[x - 1] : 0);
  return counts;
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
  g_autofree guint32 *counts = count_before_columns (track, depth, grid);
  guint n_bars = 0;

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_before = counts[x];
      guint32 n_started = counts[x + 1];

      if (n_started > n_before)
        bars[n_bars++] = (ThrSliceBar){ x, 1, n_started - 1 };
      else if (n_started > 0
               && reaches_column (thr_slice_track_get (track, depth, n_started - 1).end, grid, x))
        {
          if (n_bars == 0)
            bars[n_bars++] = (ThrSliceBar){ x, 0, n_started - 1 };
          bars[n_bars - 1].width = x + 1 - bars[n_bars - 1].x;
        }
    }
  return n_bars;
}
