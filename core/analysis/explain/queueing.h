/* What the events show of one wait for a CPU: where the thread queued, and what held those CPUs. */

#pragma once

#include "core/analysis/explain/holders.h"
#include "core/track/waker.h"

typedef struct
{
  ThrEntryId entry;
  const ThrCpu *from, *to; /* NULL if the trace has no such CPU */
  gboolean is_placement;   /* the wake-up chose `to`, so the task never queued on `from` */
} ThrMigration;

typedef struct
{
  const ThrTracks *tracks;
  ThrTaskId task;
  guint32 span_index;
  ThrThreadSpan span;
  ThrTime from, to;     /* the part of it that is of interest */
  gboolean is_finished; /* a run follows */
  ThrCpuId cpu;         /* of that run, or else the last on whose queue it is known to have been */

  /* The holders are those of the CPU on whose queue the task was at each moment. */
  GArray *migrations; /* ThrMigration */
  GArray *legs;       /* ThrLeg, back to back from `from` to `to` */
  ThrHolders *holders;

  /* The rest is from thr_queueing_add_details(). */

  ThrPriority priority;
  ThrWaker waker;          /* its `entry` is THR_ENTRY_NONE if there is none, as after preemption */
  ThrPriority *priorities; /* of each holder, in its longest stretch */
  const char **slices;     /* likewise: the innermost marker slice that it was in, or NULL */

  /* Of `cpu`. The counters are NULL if the trace does not show that much. */
  const ThrCounter *idle_states;
  guint32 idle_exit; /* the last sample in the wait that leaves an idle state */
  const ThrCounter *frequency;
  guint32 first_frequency, last_frequency; /* the samples that held in the wait, both included */

  /* The CPU that was longest idle while the task queued on another, if the time is not 0. */
  ThrCpuId spare_cpu;
  ThrTime spare_time;
} ThrQueueing;

/* @span is one in which @task waits, or a run in which it was woken at @from. The time that this takes grows
 * with the events during that. The result borrows @tracks. */
ThrQueueing *thr_queueing_new (const ThrTracks *tracks,
                               ThrRecordReader *reader,
                               ThrTaskId task,
                               guint32 span,
                               ThrTime from,
                               ThrTime to);
void thr_queueing_add_details (ThrQueueing *self, ThrRecordReader *reader);
void thr_queueing_free (ThrQueueing *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrQueueing, thr_queueing_free)
