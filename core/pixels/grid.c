/* Finds the time and the first entry of each column. */

#include "core/pixels/grid.h"

/* One binary search for each edge, all taking each step together. Their cache misses
 * then overlap, where searches one after another would wait for each in turn. */
static void
find_edges (ThrPixelGrid *self, const ThrEntries *entries)
{
  ThrEntryId first = thr_entries_find_time (entries, self->from);
  guint32 n_left = thr_entries_find_time (entries, self->to) - first;
  const ThrTime *entry_times = entries->time;

  for (guint x = 0; x <= self->width; x++)
    self->entries[x] = first;

  while (n_left > 0)
    {
      guint32 step = n_left - n_left / 2;

      for (guint x = 0; x <= self->width; x++)
        self->entries[x] += step & -(guint32) (entry_times[self->entries[x] + step - 1] < self->times[x]);
      n_left /= 2;
    }
}

ThrPixelGrid *
thr_pixel_grid_new (const ThrTrace *trace, ThrTime from, ThrTime to, guint width)
{
  ThrPixelGrid *self = g_new (ThrPixelGrid, 1);
  guint64 span = (guint64) to - (guint64) from;

  self->from = from;
  self->to = to;
  self->width = width;
  self->times = g_new (ThrTime, width + 1);
  self->entries = g_new (ThrEntryId, width + 1);

  /* x * span / width, rounded up, in parts that cannot overflow. */
  for (guint64 x = 0; x <= width; x++)
    self->times[x] = (ThrTime) (from + span / width * x + (span % width * x + width - 1) / width);

  find_edges (self, &trace->entries);
  return self;
}

void
thr_pixel_grid_free (ThrPixelGrid *self)
{
  g_free (self->times);
  g_free (self->entries);
  g_free (self);
}
