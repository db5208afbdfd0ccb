/* Picks the waits out of a thread's spans. */

#include "core/query/latency/waits.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

/* One thread's entries are far apart, so their times are fetched this many spans early. */
#define LOOKAHEAD 24

static guint32
count_spans_before (const ThrThreadStates *states, ThrTaskId task, ThrTime time)
{
  const ThrThreadSpans *spans = &states->threads[task];

  if (time <= states->trace->start)
    return 0;
  if (time > states->trace->end)
    return spans->length;
  return thr_thread_spans_count_before (spans, thr_entries_find_time (&states->trace->entries, time));
}

void
thr_wait_cursor_init (ThrWaitCursor *self,
                      const ThrThreadStates *states,
                      ThrTaskId task,
                      const ThrWaitScope *scope)
{
  *self = (ThrWaitCursor){
    .states = states,
    .task = task,
    .state = scope->kind == THR_WAIT_WAKE_UP ? THR_THREAD_RUNNABLE : THR_THREAD_PREEMPTED,
    .span = count_spans_before (states, task, scope->from),
    .end_span = count_spans_before (states, task, scope->to),
  };
}

gboolean
thr_wait_from_span (const ThrThreadStates *states, ThrTaskId task, guint32 span, ThrWait *wait)
{
  const ThrThreadSpans *spans = &states->threads[task];
  const ThrTime *times = states->trace->entries.time;

  if ((guint64) span + 1 >= spans->length || spans->state[span + 1] != THR_THREAD_RUNNING
      || !thr_thread_state_is_waiting (spans->state[span]))
    return FALSE;

  *wait = (ThrWait){ times[spans->start[span + 1]] - times[spans->start[span]], task, span };
  return TRUE;
}

gboolean
thr_wait_from_switch (const ThrThreadStates *states, ThrEntryId entry, ThrWait *wait)
{
  ThrTaskId task =
      entry < states->trace->entries.length ? states->trace->entries.subject[entry] : THR_TASK_NONE;
  guint32 n_spans =
      task != THR_TASK_NONE ? thr_thread_spans_count_before (&states->threads[task], entry + 1) : 0;

  return n_spans >= 2 && states->threads[task].start[n_spans - 1] == entry
         && thr_wait_from_span (states, task, n_spans - 2, wait);
}

static void
leave_out (ThrWaitCursor *self, guint32 index)
{
  ThrThreadSpan span = thr_thread_states_get (self->states, self->task, index);

  if (span.end_entry != THR_ENTRY_NONE)
    self->left_out.n_lost++;
  else
    {
      self->left_out.n_unfinished++;
      self->left_out.longest_unfinished = span.end - span.start;
    }
}

gboolean
thr_wait_cursor_next (ThrWaitCursor *self, ThrWait *wait)
{
  const ThrThreadSpans *spans = &self->states->threads[self->task];

  while (self->span < self->end_span)
    {
      guint32 span = self->span++;

      if (self->end_span - span > LOOKAHEAD)
        __builtin_prefetch (&self->states->trace->entries.time[spans->start[span + LOOKAHEAD]]);

      if (spans->state[span] != self->state)
        continue;
      if (thr_wait_from_span (self->states, self->task, span, wait))
        return TRUE;
      leave_out (self, span);
    }
  return FALSE;
}

void
thr_waits_append_durations (const ThrThreadStates *states,
                            ThrTaskId task,
                            const ThrWaitScope *scope,
                            GArray *durations)
{
  ThrWaitCursor cursor;
  ThrWait wait;

  thr_wait_cursor_init (&cursor, states, task, scope);
  while (thr_wait_cursor_next (&cursor, &wait))
    g_array_append_val (durations, wait.duration);
}

ThrWaitKind
thr_wait_get_kind (const ThrWait *self, const ThrThreadStates *states)
{
  return states->threads[self->task].state[self->span] == THR_THREAD_RUNNABLE ? THR_WAIT_WAKE_UP
                                                                              : THR_WAIT_PREEMPTION;
}

guint32
thr_wait_count_longer (const ThrWait *self, const ThrThreadStates *states, guint32 *n_waits)
{
  guint32 n_longer = 0;
  ThrWaitCursor cursor;
  ThrWait wait;

  thr_wait_cursor_init (&cursor, states, self->task,
                        &THR_WAIT_SCOPE_WHOLE (thr_wait_get_kind (self, states)));
  for (*n_waits = 0; thr_wait_cursor_next (&cursor, &wait); ++*n_waits)
    n_longer += wait.duration > self->duration;
  return n_longer;
}

gboolean
thr_waits_check_recorded (const ThrTrace *trace, ThrWaitKind kind, GError **error)
{
  gboolean has_switches = FALSE, has_wakes = FALSE;

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, i);

      has_switches |= type->n_entries > 0 && type->role == THR_ROLE_SWITCH;
      has_wakes |= type->n_entries > 0 && thr_role_is_wake (type->role) && type->role != THR_ROLE_WAKEUP_NEW;
    }

  if (!has_switches)
    return thr_fail (error, THR_ERROR_UNSUPPORTED,
                     _ ("The trace has no sched_switch events, so it does not show when tasks ran. "
                        "Record sched_switch and sched_waking"));
  if (!has_wakes && kind == THR_WAIT_WAKE_UP)
    return thr_fail (error, THR_ERROR_UNSUPPORTED,
                     _ ("The trace has no sched_waking or sched_wakeup events, so it does not show when "
                        "tasks were woken. Record sched_waking"));
  return TRUE;
}
