/* How far a job has come. Workers set it, and any thread may poll it. */

#pragma once

#include <glib.h>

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

static inline double
thr_progress_get_fraction (const ThrProgress *self)
{
  return (double) g_atomic_int_get (&self->steps_done) / THR_PROGRESS_STEPS;
}
