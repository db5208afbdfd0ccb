/* Finds where the columns of a grid fall in a track. */

#pragma once

#include "core/query/pixel-grid.h"

/* Each of @n_items items, @stride bytes apart, begins with a ThrEntryId, and those never
 * decrease. Returns a new array with, for each of the `width + 1` edges of @grid, the
 * number of items left of it. */
guint32 *
thr_count_items_before_columns (const ThrPixelGrid *grid, gconstpointer items, guint32 n_items, gsize stride);
