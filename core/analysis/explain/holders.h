/* What held a CPU for a while. Each nanosecond goes to exactly one holder: the innermost interrupt, else
 * the softirq, else the task. */

#pragma once

#include "core/analysis/explain/priority.h"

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

ThrPriority
thr_holder_find_priority (const ThrHolder *self, const ThrTracks *tracks, ThrRecordReader *reader);

/* For how much of @leg its CPU ran the idle task, interrupts included. */
ThrTime thr_leg_measure_idle (const ThrLeg *leg, const ThrTrace *trace);

/* The holders of any number of legs. Their durations add up to those of the legs. */
typedef struct
{
  GArray *all;        /* ThrHolder */
  GHashTable *places; /* from a holder, by who it is, to its place in `all` plus one */
} ThrHolders;

ThrHolders *thr_holders_new (void);
void thr_holders_free (ThrHolders *self);
void thr_holders_add_leg (ThrHolders *self, const ThrTracks *tracks, const ThrLeg *leg);
void thr_holders_merge (ThrHolders *self, const ThrHolders *other);

/* Puts the longest first. No more can be added. */
void thr_holders_finish (ThrHolders *self);

static inline const ThrHolder *
thr_holders_get (const ThrHolders *self, guint index)
{
  return &g_array_index (self->all, ThrHolder, index);
}

ThrTime thr_holders_sum (const ThrHolders *self, ThrHolderKind kind);

/* The task with the most time, or NULL. */
const ThrHolder *thr_holders_find_main_task (const ThrHolders *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrHolders, thr_holders_free)
