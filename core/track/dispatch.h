/* Feeds one tracker the events that it subscribes to. */

#pragma once

#include "core/track/tracker.h"

typedef struct
{
  ThrTrace *trace;
  const GArray *losses; /* ThrLoss */
  GCancellable *cancellable;
  ThrProgress *progress; /* may be NULL */
  guint progress_share;  /* the steps that one tracker adds to it */
} ThrDispatch;

/* Adds the tracker's tracks to the arrays. They are incomplete if it is cancelled, or if
 * memory runs short, which is the one error. */
gboolean thr_dispatch_run (const ThrDispatch *self,
                           const ThrTrackerClass *class,
                           GPtrArray *slices,
                           GPtrArray *counters,
                           GError **error);

/* Adds @n_steps to the progress. Any thread may call it. */
void thr_dispatch_advance (const ThrDispatch *self, guint n_steps);
