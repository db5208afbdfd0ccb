/* Zeroed memory for arrays of millions of items. It grows without copying, uses
 * huge pages where it can, and costs only the pages that are touched. */

#pragma once

#include <glib.h>

/* Start from all zeros. */
typedef struct
{
  gpointer data;
  gsize capacity;
} ThrRegion;

/* Makes room for at least @size bytes, which may move `data`. */
gboolean thr_region_reserve (ThrRegion *self, gsize size, GError **error);
void thr_region_clear (ThrRegion *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrRegion, thr_region_clear)
