/* Finds the samples, flags and runs that each pixel column shows. */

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

/* Finds the flag that each column shows. */

#define MAX_FLAGS_TRIED 256

guint
thr_flag_lane_fill (const ThrSliceTrack *track,
                    const ThrBitmap *ticked,
                    const ThrPixelGrid *grid,
                    ThrFlagPixel *flags)
{
  const ThrSliceRow *row = &track->rows[0];
  g_autofree guint32 *counts =
      count_items_before_columns (grid, row->slices, row->length, sizeof *row->slices);
  guint n_flags = 0;

  G_STATIC_ASSERT (G_STRUCT_OFFSET (ThrPackedSlice, start) == 0);
  for (guint x = 0; x < grid->width; x++)
    for (guint32 end = counts[x + 1]; end > counts[x] && counts[x + 1] - end < MAX_FLAGS_TRIED; end--)
      if (thr_bitmap_get (ticked, row->slices[end - 1].start))
        {
          flags[n_flags++] = (ThrFlagPixel){ x, end - 1 };
          break;
        }
  return n_flags;
}

/* Divides each column of a thread's running time among the CPUs. */

#define MAX_SAMPLED_SPANS 64

void
thr_thread_lane_locate_runs (const ThrThreadStates *states,
                             ThrTaskId task,
                             const ThrPixelGrid *grid,
                             const guint32 *cpus,
                             guint n_cpus,
                             float *shares)
{
  const ThrThreadSpans *spans = &states->threads[task];
  ThrIntervals intervals = thr_thread_states_get_intervals (states, task);
  g_autofree ThrUsage *columns = g_new (ThrUsage, grid->width);

  thr_usage_fill (&intervals, grid->from, grid->to, grid->width, columns);
  memset (shares, 0, (gsize) n_cpus * grid->width * sizeof *shares);
  for (guint x = 0; x < grid->width; x++)
    {
      const ThrUsage *column = &columns[x];
      guint32 step = 1 + (column->last - column->first) / MAX_SAMPLED_SPANS;
      double total = 0;

      if (column->share[THR_USE_BUSY] == 0)
        continue;
      for (guint64 sample = column->first; sample <= column->last; sample += step)
        {
          const guint8 *run =
              memchr (spans->state + sample, THR_THREAD_RUNNING, MIN (step, column->last + 1 - sample));
          ThrThreadSpan span;
          double length;

          if (run == NULL)
            continue;
          span = thr_thread_states_get (states, task, run - spans->state);
          total += length =
              (double) MAX (MIN (span.end, grid->times[x + 1]) - MAX (span.start, grid->times[x]), 1);
          for (guint i = 0; i < n_cpus; i++)
            shares[(gsize) i * grid->width + x] += cpus[i] == span.cpu ? (float) length : 0;
        }
      for (guint i = 0; i < n_cpus && total > 0; i++)
        shares[(gsize) i * grid->width + x] *= (float) (column->share[THR_USE_BUSY] / total);
    }
}
