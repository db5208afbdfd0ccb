/* Searches sorted items from a known place on, as a lane does for each pixel. */

#pragma once

#include <glib.h>

/* For sorting. */

/* -1, 0 or 1, for numbers whose difference might overflow. */
#define THR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts, keeping the order of equal items. */
static inline void
thr_sort_stable (gpointer items, gsize n_items, gsize item_size, GCompareDataFunc compare, gpointer data)
{
#if GLIB_CHECK_VERSION(2, 82, 0)
  g_sort_array (items, n_items, item_size, compare, data);
#else
  g_qsort_with_data (items, (gint) MIN (n_items, G_MAXINT), item_size, compare, data);
#endif
}

/* True for the items up to some place, and false from there on. */
typedef gboolean (*ThrIsBeforeFunc) (gconstpointer items, guint32 index, gint64 key);

/* The number of items that are before @key, given that the first @known are. The
 * cost is the logarithm of the distance from there. Inline, so that @is_before is too. */
static inline guint32
thr_search_from (gconstpointer items, guint32 length, guint32 known, gint64 key, ThrIsBeforeFunc is_before)
{
  guint64 low = known;
  guint64 step = 1;
  guint64 high;

  while (low + step <= length && is_before (items, low + step - 1, key))
    {
      low += step;
      step *= 2;
    }

  high = MIN (low + step - 1, length);
  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;

      if (is_before (items, middle, key))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* For an array of ThrEntryId. */
static inline gboolean
thr_entry_is_before (gconstpointer entries, guint32 index, gint64 entry)
{
  return ((const guint32 *) entries)[index] < entry;
}
