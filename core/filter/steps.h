/* From one entry to a related one. */

#pragma once

#include "core/filter/visibility.h"
#include "core/track/thread-states.h"

typedef enum
{
  THR_STEP_SAME_TASK,
  THR_STEP_SAME_CPU,
  THR_STEP_SAME_TYPE,
} ThrStepKind;

/* In all of these, @direction is 1 for later and -1 for earlier, and the result is
 * THR_ENTRY_NONE if there is no such entry. */

/* The nearest listed entry that has that in common with @entry. It scans up to @reach
 * entries, so a long reach is for a worker. It also gives THR_ENTRY_NONE if it is cancelled. */
ThrEntryId thr_step_to_same (const ThrVisibility *visibility,
                             ThrEntryId entry,
                             ThrStepKind kind,
                             int direction,
                             guint32 reach,
                             GCancellable *cancellable);

/* The task to follow from @entry: the one that it switches to or wakes, else the one that
 * logged it. For a switch to idle, that is the task that leaves. */
ThrTaskId thr_step_get_task (const ThrTrace *trace, ThrEntryId entry);

/* Where the nearest run of @task that does not start at @entry starts. It may not be listed. */
ThrEntryId thr_step_to_run (const ThrThreadStates *states, ThrTaskId task, ThrEntryId entry, int direction);

/* The latest wake event before @entry of the task that logged it or, for a switch, of the task
 * that thr_step_get_task() gives. Repeating this follows a chain of wakers. It looks past
 * preemptions, but not past lost events, and stops at a wake-up from an interrupt, which is none
 * of the interrupted task's doing. @task is set to the task that it looked for, if any. */
ThrEntryId thr_step_to_waker (const ThrThreadStates *states, ThrEntryId entry, ThrTaskId *task);
