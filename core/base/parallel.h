/* Spreads independent pieces of work over all cores. */

#pragma once

#include <gio/gio.h>

/* How far a job has come. Workers set it, and any thread may poll it. */

#define THR_PROGRESS_STEPS 10000

typedef struct
{
  gint steps_done;
} ThrProgress;

/* @self may be NULL. */
static inline void
thr_progress_set (ThrProgress *self, guint64 done, guint64 total)
{
  if (self != NULL && total > 0)
    g_atomic_int_set (&self->steps_done, (gint) ((double) MIN (done, total) / total * THR_PROGRESS_STEPS));
}

/* For workers that each have a share of the steps. @self may be NULL. */
static inline void
thr_progress_advance (ThrProgress *self, guint n_steps)
{
  if (self != NULL)
    g_atomic_int_add (&self->steps_done, (gint) n_steps);
}

static inline double
thr_progress_get_fraction (const ThrProgress *self)
{
  return (double) g_atomic_int_get (&self->steps_done) / THR_PROGRESS_STEPS;
}

/* For a loop whose steps are too short to ask @cancellable at each. */
static inline gboolean
thr_should_stop (guint64 step, GCancellable *cancellable)
{
  return step % 65536 == 0 && g_cancellable_is_cancelled (cancellable);
}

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
