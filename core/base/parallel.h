/* Spreads independent pieces of work over all cores. */

#pragma once

#include <gio/gio.h>

/* @worker is below thr_parallel_count_workers(), and no two calls at once share
 * it, so it can index scratch space. */
typedef void (*ThrParallelFunc) (gsize piece, guint worker, gpointer data);

guint thr_parallel_count_workers (void);

static inline gsize
thr_count_pieces (gsize n_items, gsize items_per_piece)
{
  return n_items / items_per_piece + (n_items % items_per_piece != 0);
}

/* Calls @func for each piece below @n_pieces, starting them in order, and waits.
 * Returns FALSE, with pieces perhaps left undone, if @cancellable was cancelled. */
gboolean thr_parallel_for (gsize n_pieces,
                           ThrParallelFunc func,
                           gpointer data,
                           GCancellable *cancellable,
                           GError **error);
