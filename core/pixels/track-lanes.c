/* Finds the spans of a thread that each pixel column shows. */

#include "core/pixels/track-lanes.h"

/* Finds where the columns of a grid fall in a track. */

typedef struct
{
  const guint8 *bytes;
  gsize stride;
} Items;

/* A binary search for each key, all taking each step together, so that their cache misses overlap. */
static void
search_together (Items items,
                 guint32 first,
                 guint32 end,
                 const ThrEntryId *keys,
                 guint n_keys,
                 guint32 *counts)
{
  for (guint i = 0; i < n_keys; i++)
    counts[i] = first;

  for (guint32 n_left = end - first; n_left > 0; n_left /= 2)
    {
      guint32 step = n_left - n_left / 2;

      for (guint i = 0; i < n_keys; i++)
        {
          ThrEntryId entry;

          memcpy (&entry, items.bytes + (gsize) (counts[i] + step - 1) * items.stride, sizeof entry);
          counts[i] += step & -(guint32) (entry < keys[i]);
        }
    }
}

/* Each of @n_items items, @stride bytes apart, begins with a ThrEntryId, and those never
 * decrease. Returns a new array with, for each of the `width + 1` edges of @grid, the
 * number of items left of it. */
static guint32 *
count_items_before_columns (const ThrPixelGrid *grid, gconstpointer items, guint32 n_items, gsize stride)
{
  const ThrEntryId outer_edges[] = { grid->entries[0], grid->entries[grid->width] };
  guint32 *counts = g_new (guint32, grid->width + 1);
  guint32 on_screen[2];

  search_together ((Items){ items, stride }, 0, n_items, outer_edges, 2, on_screen);
  search_together ((Items){ items, stride }, on_screen[0], on_screen[1], grid->entries, grid->width + 1,
                   counts);
  return counts;
}

/* Finds the least, greatest and last value of a counter in each pixel column. */

#define PREFETCH_COLUMNS 8

/* The samples left of each edge. Comparing entries saves looking up their times. */
static guint32 *
counter_lane_count_before_columns (const ThrCounter *counter, const ThrPixelGrid *grid)
{
  guint32 *counts;

  if (!counter->polled)
    return count_items_before_columns (grid, counter->entries, counter->length, sizeof *counter->entries);

  counts = g_new (guint32, grid->width + 1);
  for (guint x = 0; x <= grid->width; x++)
    counts[x] = thr_counter_count_before (counter, grid->times[x], x > 0 ? counts[x - 1] : 0);
  return counts;
}

void
thr_counter_lane_fill (const ThrCounter *counter, const ThrPixelGrid *grid, ThrCounterPixel *pixels)
{
  g_autofree guint32 *counts = counter_lane_count_before_columns (counter, grid);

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

/* Finds the slices of one row that each pixel column shows. */

/* The slices that start left of each edge. Comparing entries saves looking up their times. */
static guint32 *
count_before_columns (const ThrSliceTrack *track, guint32 depth, const ThrPixelGrid *grid)
{
  const ThrSliceRow *row = &track->rows[depth];
  guint32 *counts;

  G_STATIC_ASSERT (G_STRUCT_OFFSET (ThrPackedSlice, start) == 0);
  if (row->times == NULL)
    return count_items_before_columns (grid, row->slices, row->length, sizeof *row->slices);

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

/* The last run from @first to @last, else @last. */
static guint32
choose_span (const ThrThreadSpans *spans, guint32 first, guint32 last)
{
  const guint8 *run = memrchr (spans->state + first, THR_THREAD_RUNNING, last - first + 1);

  return run != NULL ? (guint32) (run - spans->state) : last;
}

void
thr_state_lane_fill (const ThrThreadStates *states,
                     ThrTaskId task,
                     const ThrPixelGrid *grid,
                     ThrStatePixel *pixels)
{
  const ThrThreadSpans *spans = &states->threads[task];
  g_autofree guint32 *counts =
      count_items_before_columns (grid, spans->start, spans->length, sizeof *spans->start);

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_before = counts[x];
      guint32 n_started = counts[x + 1];

      if (n_started == 0 || grid->times[x] > states->trace->tasks[task].source->end)
        pixels[x] = (ThrStatePixel){ THR_SPAN_NONE, THR_THREAD_ABSENT, THR_THREAD_ABSENT };
      else
        {
          /* The span from before reaches into the column, unless it ends on its very edge. */
          gboolean reaches_in = n_before > 0
                                && (n_before == n_started
                                    || states->trace->entries.time[spans->start[n_before]] > grid->times[x]);
          guint32 span = choose_span (spans, n_before - reaches_in, n_started - 1);

          pixels[x] = (ThrStatePixel){ span, spans->state[span], spans->state[n_started - 1] };
        }
    }
}
