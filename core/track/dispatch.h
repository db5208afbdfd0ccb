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

/* Adds the tracker's tracks to the arrays. If it is cancelled, they are incomplete. */
void thr_dispatch_run (const ThrDispatch *self,
                       const ThrTrackerClass *class,
                       GPtrArray *slices,
                       GPtrArray *counters);

/* Adds @n_steps to the progress. Any thread may call it. */
void thr_dispatch_advance (const ThrDispatch *self, guint n_steps);
