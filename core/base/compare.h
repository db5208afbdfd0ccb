/* For sorting. */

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
