/* Searches a track for all the edges of a grid at once. */

#include "core/query/lanes/column-counts.h"

typedef struct
{
  const guint8 *bytes;
  gsize stride;
} Items;

/* A binary search for each key, all taking each step together, so that their cache misses overlap. */
static void
search_together (Items items,
                 guint32 first,
                 guint32 end,
                 const ThrEntryId *keys,
                 guint n_keys,
                 guint32 *counts)
{
  for (guint i = 0; i < n_keys; i++)
    counts[i] = first;

  for (guint32 n_left = end - first; n_left > 0; n_left /= 2)
    {
      guint32 step = n_left - n_left / 2;

      for (guint i = 0; i < n_keys; i++)
        {
          ThrEntryId entry;

          memcpy (&entry, items.bytes + (gsize) (counts[i] + step - 1) * items.stride, sizeof entry);
          counts[i] += step & -(guint32) (entry < keys[i]);
        }
    }
}

guint32 *
thr_count_items_before_columns (const ThrPixelGrid *grid, gconstpointer items, guint32 n_items, gsize stride)
{
  const ThrEntryId outer_edges[] = { grid->entries[0], grid->entries[grid->width] };
  guint32 *counts = g_new (guint32, grid->width + 1);
  guint32 on_screen[2];

  search_together ((Items){ items, stride }, 0, n_items, outer_edges, 2, on_screen);
  search_together ((Items){ items, stride }, on_screen[0], on_screen[1], grid->entries, grid->width + 1,
                   counts);
  return counts;
}
