/* Scans the entries' columns and the threads' spans. No payload is read. */

#include "core/filter/steps.h"
#include "core/base/parallel.h"

static inline guint32
get_key (const ThrTrace *trace, ThrStepKind kind, ThrEntryId entry)
{
  if (kind == THR_STEP_SAME_TASK)
    return thr_trace_get_entry_task_id (trace, entry);
  return kind == THR_STEP_SAME_CPU ? thr_trace_get_entry_cpu (trace, entry)
                                   : thr_trace_get_entry_type_id (trace, entry);
}

ThrEntryId
thr_step_to_same (const ThrVisibility *visibility,
                  ThrEntryId entry,
                  ThrStepKind kind,
                  int direction,
                  guint32 reach,
                  GCancellable *cancellable)
{
  const ThrTrace *trace = visibility->trace;
  guint32 key = get_key (trace, kind, entry);

  for (gint64 next = (gint64) entry + direction; next >= 0 && next < trace->entries.length && reach > 0;
       next += direction, reach--)
    {
      if (get_key (trace, kind, next) == key && thr_bitmap_get (visibility->listed, next))
        return next;
      if (thr_should_stop (next, cancellable))
        break;
    }
  return THR_ENTRY_NONE;
}

static gboolean
is_wake (const ThrTrace *trace, ThrEntryId entry)
{
  return thr_role_is_wake (thr_trace_get_entry_type (trace, entry)->role);
}

ThrTaskId
thr_step_get_task (const ThrTrace *trace, ThrEntryId entry)
{
  ThrTaskId subject = thr_trace_get_entry_subject (trace, entry);

  if ((is_wake (trace, entry) || thr_trace_get_entry_type (trace, entry)->role == THR_ROLE_SWITCH)
      && subject != THR_TASK_NONE && !thr_task_is_idle (&trace->tasks[subject]))
    return subject;
  return thr_trace_get_entry_task_id (trace, entry);
}

ThrEntryId
thr_step_to_run (const ThrThreadStates *states, ThrTaskId task, ThrEntryId entry, int direction)
{
  const ThrThreadSpans *spans = &states->threads[task];
  gint64 span = direction > 0 ? thr_thread_spans_count_before (spans, entry + 1)
                              : (gint64) thr_thread_spans_count_before (spans, entry) - 1;

  for (; span >= 0 && span < spans->length; span += direction)
    if (spans->state[span] == THR_THREAD_RUNNING)
      return spans->start[span];
  return THR_ENTRY_NONE;
}

ThrEntryId
thr_step_to_waker (const ThrThreadStates *states, ThrEntryId entry, ThrTaskId *task)
{
  const ThrTrace *trace = states->trace;
  ThrContext context = thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_VALUE_MASK;
  const ThrThreadSpans *spans;

  *task =
      is_wake (trace, entry) ? thr_trace_get_entry_task_id (trace, entry) : thr_step_get_task (trace, entry);
  if (is_wake (trace, entry) && (context == THR_CONTEXT_IRQ || context == THR_CONTEXT_SOFTIRQ))
    {
      *task = THR_TASK_NONE;
      return THR_ENTRY_NONE;
    }

  spans = &states->threads[*task];
  for (guint32 span = thr_thread_spans_count_before (spans, entry); span-- > 0;)
    {
      if (spans->state[span] == THR_THREAD_RUNNABLE)
        return thr_thread_states_find_wake (states, *task, span);
      if (spans->state[span] != THR_THREAD_RUNNING && spans->state[span] != THR_THREAD_PREEMPTED)
        break;
    }
  return THR_ENTRY_NONE;
}
