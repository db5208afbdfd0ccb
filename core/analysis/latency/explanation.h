/* What the events show of one wait. account.h puts it into words. */

#pragma once

#include "core/analysis/latency/waits.h"
#include "core/track/tracks.h"
#include "core/track/waker.h"

/* What held a CPU for a while. Each nanosecond goes to exactly one holder: the
 * innermost interrupt, else the softirq, else the task. */

typedef enum
{
  THR_HOLDER_TASK,
  THR_HOLDER_IRQ,
  THR_HOLDER_SOFTIRQ,
  THR_HOLDER_IDLE,
  THR_HOLDER_UNKNOWN,
} ThrHolderKind;

typedef struct
{
  ThrHolderKind kind;
  ThrCpuId cpu;
  ThrTaskId task;   /* THR_TASK_NONE unless it is a task */
  const char *name; /* of a task or an interrupt, else NULL; it lasts as long as the tracks */
  ThrTime duration; /* more than 0 */

  /* Its longest unbroken stretch, and the event that began that run or interrupt, if any. */
  ThrTime longest_start, longest_duration;
  ThrEntryId entry;
} ThrHolder;

/* A stretch of time on one CPU. */
typedef struct
{
  ThrCpuId cpu;
  ThrTime from, to;
  gboolean is_unknown; /* for some of it the task was queued on another CPU */
} ThrLeg;

/* "task", "irq", "softirq", "idle" or "unknown"; the same in every locale. */
const char *thr_holder_kind_get_name (ThrHolderKind kind);

/* The tracks that an explanation draws on. */
#define THR_TRACKS_TO_EXPLAIN                                                                                \
  (THR_TRACKS_THREAD_STATES | THR_TRACKS_INTERRUPTS | THR_TRACKS_MARKERS | THR_TRACKS_COUNTERS)

typedef struct
{
  ThrEntryId entry;
  const ThrCpu *from, *to; /* NULL if the trace has no such CPU */
  gboolean is_placement;   /* the wake-up chose `to`, so the task never queued on `from` */
} ThrMigration;

/* A waker's own last wake-up before it woke the next. */
typedef struct
{
  ThrWait wait;
  ThrWaker waker;
} ThrChainLink;

/* Events that would have told more, but of which the trace has none. */
typedef enum
{
  THR_MISSING_WAKING,
  THR_MISSING_IRQS,
  THR_MISSING_VECTORS,
  THR_MISSING_SOFTIRQS,
  THR_MISSING_MIGRATIONS,
  THR_MISSING_IDLE_STATES,
  THR_MISSING_FREQUENCY,
  THR_N_MISSING
} ThrMissing;

typedef struct
{
  ThrTracks *tracks;
  ThrWait wait;
  ThrWaitKind kind;
  ThrThreadSpan span;
  ThrCpuId cpu; /* on which it then ran */
  int priority; /* the kernel's prio, or THR_PRIORITY_UNKNOWN */

  ThrWaker waker; /* its `entry` is THR_ENTRY_NONE if there is none, as after preemption */
  GArray *chain;  /* ThrChainLink: the waker's wake-up, its waker's, and a few more */

  /* The holders are those of the CPU on whose queue the task was at each moment. */
  GArray *migrations;  /* ThrMigration */
  GArray *legs;        /* ThrLeg, back to back from the wait's start to its end */
  GArray *holders;     /* ThrHolder */
  int *priorities;     /* of each holder, in its longest stretch */
  const char **slices; /* likewise: the innermost marker slice that it was in, or NULL */

  /* Of `cpu`. The counters are NULL if the trace does not show that much. */
  const ThrCounter *idle_states;
  guint32 idle_exit; /* the last sample in the wait that leaves an idle state */
  const ThrCounter *frequency;
  guint32 first_frequency, last_frequency; /* the samples that held in the wait, both included */

  /* The CPU that was longest idle while the task queued on another, if the time is not 0. */
  ThrCpuId spare_cpu;
  ThrTime spare_time;

  gboolean missing[THR_N_MISSING];
} ThrExplanation;

/* Blocks, for a time that grows with the events during the wait. */
ThrExplanation *thr_explanation_new (ThrTracks *tracks, const ThrWait *wait);
void thr_explanation_free (ThrExplanation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrExplanation, thr_explanation_free)
