/* Level 0 is the values, and an item of each level above sums up a block of the one below. */

#include "core/track/pyramid.h"

#include <math.h>

#define BLOCK 16
#define MAX_LEVELS 8 /* BLOCK to this power is past any length */

struct _ThrPyramid
{
  gconstpointer values;
  ThrRangeFunc scan;
  ThrValueRange *levels[MAX_LEVELS]; /* only of whole blocks; the first is unused */
};

static ThrValueRange
scan_level (const ThrPyramid *self, guint level, guint32 first, guint32 last)
{
  ThrValueRange range = { INFINITY, -INFINITY };

  if (level == 0)
    return first < last ? self->scan (self->values, first, last) : range;

  for (guint32 i = first; i < last; i++)
    range = thr_value_range_join (range, self->levels[level][i]);
  return range;
}

ThrPyramid *
thr_pyramid_new (gconstpointer values, guint32 length, ThrRangeFunc scan)
{
  ThrPyramid *self = g_new0 (ThrPyramid, 1);

  self->values = values;
  self->scan = scan;

  for (guint level = 1; (length /= BLOCK) > 0; level++)
    {
      self->levels[level] = g_new (ThrValueRange, length);
      for (guint32 i = 0; i < length; i++)
        self->levels[level][i] = scan_level (self, level - 1, i * BLOCK, (i + 1) * BLOCK);
    }
  return self;
}

void
thr_pyramid_free (ThrPyramid *self)
{
  for (guint level = 0; level < MAX_LEVELS; level++)
    g_free (self->levels[level]);
  g_free (self);
}

ThrValueRange
thr_pyramid_get_range (const ThrPyramid *self, guint32 first, guint32 last)
{
  ThrValueRange range = { INFINITY, -INFINITY };

  for (guint level = 0;; level++)
    {
      guint32 first_block = ((guint64) first + BLOCK - 1) / BLOCK;
      guint32 last_block = last / BLOCK;

      if (first_block >= last_block)
        return thr_value_range_join (range, scan_level (self, level, first, last));

      range = thr_value_range_join (range, scan_level (self, level, first, first_block * BLOCK));
      range = thr_value_range_join (range, scan_level (self, level, last_block * BLOCK, last));
      first = first_block;
      last = last_block;
    }
}
