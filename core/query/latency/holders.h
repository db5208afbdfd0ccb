/* What held a CPU for a while. Each nanosecond goes to exactly one holder: the
 * innermost interrupt, else the softirq, else the task. */

#pragma once

#include "core/track/tracks.h"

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

/* An array of ThrHolder, longest first, whose durations add up to those of @legs. */
GArray *thr_holders_find (const ThrTracks *tracks, const ThrLeg *legs, guint n_legs);

/* For how much of @leg its CPU ran the idle task, interrupts included. */
ThrTime thr_leg_measure_idle (const ThrLeg *leg, const ThrTrace *trace);

/* "task", "irq", "softirq", "idle" or "unknown"; the same in every locale. */
const char *thr_holder_kind_get_name (ThrHolderKind kind);
