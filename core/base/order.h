/* Sorting, and binary search. */

#pragma once

#include <glib.h>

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

/* Whether the item at @index comes before @key. It must be true up to some index, and false
 * from there on. For a key of several parts, let @items point at a struct that holds them too. */
typedef gboolean (*ThrIsBeforeFunc) (gconstpointer items, guint32 index, gint64 key);

/* Binary search: the first index from @low on whose item is not before @key, or @high if there
 * is none below that. It is always inlined, so that @is_before is too. */
G_ALWAYS_INLINE static inline guint32
thr_bisect (gconstpointer items, guint32 low, guint32 high, gint64 key, ThrIsBeforeFunc is_before)
{
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (is_before (items, middle, key))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* thr_bisect() from @known to @length, for an answer that is probably near @known. It gallops
 * there in doubling steps, so the cost is the logarithm of the distance. */
static inline guint32
thr_bisect_from (gconstpointer items, guint32 length, guint32 known, gint64 key, ThrIsBeforeFunc is_before)
{
  guint64 low = known;
  guint64 step = 1;

  while (low + step <= length && is_before (items, low + step - 1, key))
    {
      low += step;
      step *= 2;
    }
  return thr_bisect (items, low, MIN (low + step - 1, length), key, is_before);
}

/* For an array of ThrEntryId, or of any other guint32. */
static inline gboolean
thr_entry_is_before (gconstpointer entries, guint32 index, gint64 entry)
{
  return ((const guint32 *) entries)[index] < entry;
}

/* For an array of ThrTime. */
static inline gboolean
thr_time_is_before (gconstpointer times, guint32 index, gint64 time)
{
  return ((const gint64 *) times)[index] < time;
}
