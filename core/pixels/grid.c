/* Finds the time and the first entry of each column. */

#include "core/pixels/grid.h"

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

  thr_entries_find_times (&trace->entries, self->times, width + 1, self->entries);
  return self;
}

void
thr_pixel_grid_free (ThrPixelGrid *self)
{
  g_free (self->times);
  g_free (self->entries);
  g_free (self);
}
