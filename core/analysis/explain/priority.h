/* The priority that a thread had at one moment. */

#pragma once

#include "core/track/tracks.h"

typedef struct
{
  int value;        /* the kernel's prio, so less is more urgent; or THR_PRIORITY_UNKNOWN */
  ThrTaskId lender; /* from whom it inherited that, or THR_TASK_NONE */
} ThrPriority;

#define THR_PRIORITY_NONE ((ThrPriority){ THR_PRIORITY_UNKNOWN, THR_TASK_NONE })

/* @span is that of @task at @time, and may be THR_SPAN_NONE. */
ThrPriority thr_priority_find (const ThrTracks *tracks,
                               ThrRecordReader *reader,
                               ThrTaskId task,
                               guint32 span,
                               ThrTime time);

static inline gboolean
thr_priority_is_real_time (ThrPriority self)
{
  return self.value < THR_FIRST_NORMAL_PRIORITY;
}
