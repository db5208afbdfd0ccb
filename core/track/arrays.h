/* Turns the growing arrays of a builder into the exact ones of a finished track. */

#pragma once

#include <glib.h>

/* Empties @array, and returns its items with no spare room. Free them with g_free(). */
static inline gpointer
thr_array_steal_exact (GArray *array)
{
  gsize size = (gsize) array->len * g_array_get_element_size (array);

  return g_realloc (g_array_steal (array, NULL), size);
}
