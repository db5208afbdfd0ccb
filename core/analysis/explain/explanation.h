/* Why a subject took as long as it did: its critical path, summed up by cause. account.h puts it into words,
 * and docs/explaining.md has the rules. It never changes. */

#pragma once

#include "core/analysis/explain/path.h"
#include "core/analysis/explain/reason.h"
#include "core/analysis/explain/subject.h"
#include "core/analysis/explain/throttle.h"

/* The tracks that an explanation draws on. */
#define THR_TRACKS_TO_EXPLAIN (THR_TRACKS_ALL & ~THR_TRACKS_FUNCTIONS)

/* So many of the largest causes have details. */
#define THR_MAX_DETAILED_CAUSES 12

typedef enum
{
  THR_CAUSE_RUNNING,
  THR_CAUSE_CPU_WAIT,
  THR_CAUSE_INVERSION,
  THR_CAUSE_THROTTLED,
  THR_CAUSE_BLOCK_IO,
  THR_CAUSE_TIMER,
  THR_CAUSE_INTERRUPT, /* a sleep that any other interrupt ended */
  THR_CAUSE_SLEEP,     /* one whose waker is not known, or is on the chain already */
  THR_CAUSE_UNKNOWN,
  THR_N_CAUSE_KINDS
} ThrCauseKind;

/* For scripts: "cpu_wait". */
const char *thr_cause_kind_get_name (ThrCauseKind kind);

/* Untranslated: "Waiting for a CPU". */
const char *thr_cause_kind_get_label (ThrCauseKind kind);

/* Time under one name, such as that of a system call. */
typedef struct
{
  const char *name; /* NULL if there is none */
  ThrTime duration;
} ThrShare;

/* Priorities and reasons are those of the cause's longest step. */
typedef struct
{
  ThrPriority priority;
  ThrReason reason;       /* if it was asleep */
  ThrReason first_reason; /* of the explained thread's own sleep, unless the cause is that thread's */
  ThrPriority first_priority;

  /* If it waited for a CPU. */
  ThrPriority held_by_priority;
  ThrThrottle throttle;

  /* If it ran. */
  guint32 n_page_faults;
  ThrTaskId borrower; /* to whom it lent its priority, or THR_TASK_NONE */
  ThrCounterMean frequency;
  ThrShare reclaim, lock, call; /* of each kind of slice, the name with the most time */
  const char *slice;            /* the marker slice that it was in, unless that is the explained one */
} ThrCauseDetails;

/* All the time of one thread in one state, for one kind of reason, on one chain. */
typedef struct
{
  ThrCauseKind kind;
  ThrTaskId task;
  ThrThreadState state; /* running, runnable, sleeping, blocked or unknown */
  guint32 node;
  ThrTime duration;
  ThrTime timer_delay; /* the part of it that came after a timer had expired */
  ThrPathStep longest;
  ThrHolders *holders;      /* of its CPUs, if it waited for them, or ran and has details; else NULL */
  const ThrHolder *held_by; /* the task that had those longest while it waited, or NULL */
  ThrCauseDetails *details; /* may be NULL */
} ThrCause;

/* For scripts: "runnable". */
const char *thr_cause_get_state_name (const ThrCause *self);

typedef struct
{
  ThrTime from, to;
  guint32 cause;
  guint32 span; /* of the cause's thread, or THR_SPAN_NONE */
} ThrCauseStep;

typedef struct
{
  ThrTracks *tracks;
  ThrSubject subject;

  GArray *steps;       /* ThrCauseStep, back to back over the subject */
  GArray *causes;      /* ThrCause, largest first */
  GArray *nodes;       /* ThrPathNode */
  ThrUsageTree *usage; /* of the steps; may be NULL */

  /* With details: the explained wait, or else the longest step of a large cause that is one; or NULL. */
  ThrQueueing *queueing;

  /* Of a sample. */
  GArray *noises;    /* ThrShare, largest first */
  ThrTime irq_delay; /* of timerlat's interrupt, or -1 */
} ThrExplanation;

/* Blocks, for a time that grows with the events during the subject. @tracks has THR_TRACKS_TO_EXPLAIN, or the
 * result says less. Fails if it is cancelled, or memory is short. */
ThrExplanation *
thr_explanation_new (ThrTracks *tracks, const ThrSubject *subject, GCancellable *cancellable, GError **error);
ThrExplanation *thr_explanation_ref (ThrExplanation *self);
void thr_explanation_unref (ThrExplanation *self);

static inline const ThrCause *
thr_explanation_get_cause (const ThrExplanation *self, guint index)
{
  return &g_array_index (self->causes, ThrCause, index);
}

/* The steps, whose holders are their causes. */
ThrIntervals thr_explanation_get_intervals (const ThrExplanation *self);

/* A new array with the ThrTaskId of each thread between the explained one and that of @cause, in that order.
 */
GArray *thr_explanation_list_via (const ThrExplanation *self, const ThrCause *cause);

/* The range, with @to not included, whose events lead to the same explanation. */
void thr_explanation_get_extent (const ThrExplanation *self, ThrTime *from, ThrTime *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrExplanation, thr_explanation_unref)
