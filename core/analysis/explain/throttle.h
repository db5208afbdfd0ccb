/* Throttling. The kernel has no event for it, but it shows: the scheduler passes over a thread that could
 * run, for the idle task or, if the thread is a real-time one, for an ordinary task. */

#pragma once

#include "core/analysis/explain/queueing.h"

typedef enum
{
  THR_THROTTLE_NONE,
  THR_THROTTLE_QUOTA,  /* a cgroup's */
  THR_THROTTLE_BUDGET, /* the share of a CPU that real-time tasks may have */
} ThrThrottleKind;

typedef struct
{
  ThrThrottleKind kind;
  ThrEntryId
      refill; /* the timer that renewed a quota or budget just before the thread ran, or THR_ENTRY_NONE */

  /* Of the threads that are seen to share it, the one that had run most in the `period` before. */
  ThrTaskId spender;
  ThrTime spent, period;
} ThrThrottle;

/* Whether the switch @entry passes over the thread that it takes off the CPU. It reads no payload. */
gboolean thr_switch_passes_over (const ThrTrace *trace, ThrEntryId entry);

/* Quick, unless the thread was passed over for long. */
gboolean thr_throttle_is_cause (const ThrQueueing *wait, ThrRecordReader *reader);

/* `refill` is found whatever the kind, and the rest only if there is one. */
ThrThrottle thr_throttle_find (const ThrQueueing *wait, ThrRecordReader *reader);
