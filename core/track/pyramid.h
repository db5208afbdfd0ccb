/* The least and greatest values of any stretch of a long sequence, in logarithmic
 * time, for about one more byte a value. */

#pragma once

#include <glib.h>

typedef struct
{
  double min, max;
} ThrValueRange;

typedef struct _ThrPyramid ThrPyramid;

/* The range of the values from @first up to, but not including, @last: only a few. */
typedef ThrValueRange (*ThrRangeFunc) (gconstpointer values, guint32 first, guint32 last);

/* @values must outlive it. */
ThrPyramid *thr_pyramid_new (gconstpointer values, guint32 length, ThrRangeFunc scan);
void thr_pyramid_free (ThrPyramid *self);

/* If the stretch is empty, min is +infinity and max is -infinity. */
ThrValueRange thr_pyramid_get_range (const ThrPyramid *self, guint32 first, guint32 last);

static inline ThrValueRange
thr_value_range_join (ThrValueRange a, ThrValueRange b)
{
  return (ThrValueRange){ MIN (a.min, b.min), MAX (a.max, b.max) };
}
