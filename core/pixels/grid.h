/* A time range cut into pixel columns, with the entries that fall in each. It is
 * made once a frame and shared by all lanes. */

#pragma once

#include "core/model/trace.h"

/* Column x covers times[x] up to, but not including, times[x + 1], and holds the
 * entries from entries[x] up to entries[x + 1]. With more columns than nanoseconds,
 * some cover no time: an instant is in the column that thr_pixel_grid_get_x() gives. */
typedef struct
{
  ThrTime from, to;
  guint width;
  ThrTime *times;      /* width + 1 of them */
  ThrEntryId *entries; /* likewise */
} ThrPixelGrid;

/* @from is less than @to, and @width is not 0. The range may reach outside the trace. */
ThrPixelGrid *thr_pixel_grid_new (const ThrTrace *trace, ThrTime from, ThrTime to, guint width);
void thr_pixel_grid_free (ThrPixelGrid *self);

/* Where @time is, in pixels from the left edge. It may be far outside the grid. */
static inline double
thr_pixel_grid_get_x (const ThrPixelGrid *self, ThrTime time)
{
  return (double) (time - self->from) * self->width / (double) (self->to - self->from);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPixelGrid, thr_pixel_grid_free)
