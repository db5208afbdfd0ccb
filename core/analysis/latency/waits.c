/* Picks the waits out of a thread's spans. */

#include "core/analysis/latency/waits.h"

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

static void
keep_longer (ThrWait *longest, ThrWait wait)
{
  if (wait.duration > longest->duration || (wait.duration == longest->duration && wait.task < longest->task))
    *longest = wait;
}

void
thr_left_out_merge (ThrLeftOut *self, const ThrLeftOut *other)
{
  self->n_lost += other->n_lost;
  self->n_unfinished += other->n_unfinished;
  keep_longer (&self->longest_unfinished, other->longest_unfinished);
  keep_longer (&self->longest_possible, other->longest_possible);
}

/* When the span @index begins, or the scheduler's events end if there is no such span. */
static ThrTime
get_start (const ThrWaitCursor *self, guint32 index)
{
  const ThrTrace *trace = self->states->trace;
  const ThrThreadSpans *spans = &self->states->threads[self->task];

  return index < spans->length ? thr_trace_get_entry_time (trace, spans->start[index])
                               : trace->tasks[self->task].source->scheduler.end;
}

/* The spans from @first up to @end, as one wait. */
static ThrWait
measure (const ThrWaitCursor *self, guint32 first, guint32 end)
{
  return (ThrWait){ MAX (get_start (self, end) - get_start (self, first), 0), self->task, first };
}

/* Whether a wait from the span @first up to @end has the scope's priority at either end. A task
 * can inherit a real-time priority while it waits. */
static inline gboolean
has_wanted_priority (const ThrWaitCursor *self, guint32 first, guint32 end)
{
  const ThrThreadSpans *spans = &self->states->threads[self->task];
  const ThrTrace *trace = self->states->trace;

  return !self->scope.only_real_time
         || !(thr_trace_get_entry_detail (trace, spans->start[first]) & THR_DETAIL_NORMAL_PRIORITY)
         || (end < spans->length && spans->state[end] == THR_THREAD_RUNNING
             && (thr_trace_get_entry_detail (trace, spans->start[end]) & THR_DETAIL_TO_REAL_TIME));
}

/* Whether it is not known what ran during the span @index, on the CPU where the span @other began. */
static gboolean
is_cpu_unknown (const ThrWaitCursor *self, guint32 other, guint32 index)
{
  const ThrTrace *trace = self->states->trace;
  const ThrThreadSpans *spans = &self->states->threads[self->task];
  ThrEntryId end = index + 1 < spans->length ? spans->start[index + 1] : trace->entries.length - 1;
  const ThrCpuRuns *runs;

  if (other >= spans->length || spans->state[other] == THR_THREAD_RUNNABLE
      || spans->state[other] == THR_THREAD_UNKNOWN)
    return FALSE;

  runs = &trace->cpus[thr_trace_get_entry_cpu (trace, spans->start[other])].runs;
  return thr_cpu_runs_has_unknown (runs, spans->start[index], end);
}

/* Notes that the time from @from until the span @end could hide whole waits. */
static void
pass_unseen_time (ThrWaitCursor *self, ThrTime from, guint32 end)
{
  ThrTime to = MIN (get_start (self, end), self->states->trace->tasks[self->task].source->scheduler.end);

  if (self->scope.from < to && from < self->scope.to)
    keep_longer (&self->left_out.longest_possible,
                 (ThrWait){ MIN (to, self->scope.to) - MAX (from, self->scope.from), self->task, end });
}

/* Events that were lost on a CPU which the thread used neither before nor after are taken not to be its own.
 */
static void
pass_unknown (ThrWaitCursor *self, guint32 index)
{
  const ThrThreadSpans *spans = &self->states->threads[self->task];
  gboolean follows_switch_or_wake = index > 0 && spans->state[index - 1] != THR_THREAD_RUNNING
                                    && spans->state[index - 1] != THR_THREAD_UNKNOWN;

  if ((!follows_switch_or_wake || has_wanted_priority (self, index - 1, index + 1))
      && (spans->misses_events || is_cpu_unknown (self, index - 1, index)
          || is_cpu_unknown (self, index + 1, index) || is_cpu_unknown (self, index + 2, index)))
    pass_unseen_time (self, get_start (self, index), index + 1);
}

void
thr_wait_cursor_init (ThrWaitCursor *self,
                      const ThrThreadStates *states,
                      ThrTaskId task,
                      const ThrWaitScope *scope)
{
  const ThrThreadSpans *spans = &states->threads[task];
  const ThrTask *facts = &states->trace->tasks[task];
  guint32 first = count_spans_before (states, task, scope->from);

  *self = (ThrWaitCursor){
    .states = states,
    .task = task,
    .scope = *scope,
    .state = scope->kind == THR_WAIT_WAKE_UP ? THR_THREAD_RUNNABLE : THR_THREAD_PREEMPTED,
    .span = first,
    .end_span = count_spans_before (states, task, scope->to),
  };

  if (scope->from >= scope->to || (scope->only_real_time && !thr_task_is_real_time (facts)))
    {
      self->end_span = first;
      return;
    }

  /* What reaches into the range from before its first span. */
  if (first == 0 && spans->may_start_earlier)
    pass_unseen_time (self, MAX (facts->born, states->trace->start), 0);
  else if (first > 0 && spans->state[first - 1] == THR_THREAD_UNKNOWN)
    pass_unknown (self, first - 1);
  self->has_run = first > 0 && spans->state[first - 1] == THR_THREAD_RUNNING;
}

gboolean
thr_wait_from_span (const ThrThreadStates *states, ThrTaskId task, guint32 span, ThrWait *wait)
{
  const ThrThreadSpans *spans = &states->threads[task];
  const ThrTrace *trace = states->trace;

  if ((guint64) span + 1 >= spans->length || spans->state[span + 1] != THR_THREAD_RUNNING
      || !thr_thread_state_is_waiting (spans->state[span]))
    return FALSE;

  *wait = (ThrWait){ thr_trace_get_entry_time (trace, spans->start[span + 1])
                         - thr_trace_get_entry_time (trace, spans->start[span]),
                     task, span };
  return TRUE;
}

gboolean
thr_wait_from_switch (const ThrThreadStates *states, ThrEntryId entry, ThrWait *wait)
{
  ThrTaskId task = entry < states->trace->entries.length ? thr_trace_get_entry_subject (states->trace, entry)
                                                         : THR_TASK_NONE;
  guint32 n_spans =
      task != THR_TASK_NONE ? thr_thread_spans_count_before (&states->threads[task], entry + 1) : 0;

  return n_spans >= 2 && states->threads[task].start[n_spans - 1] == entry
         && thr_wait_from_span (states, task, n_spans - 2, wait);
}

static void
leave_out (ThrWaitCursor *self, guint32 first, guint32 end)
{
  if (!has_wanted_priority (self, first, end))
    return;

  self->left_out.n_lost++;
  if (get_start (self, end) <= self->states->trace->tasks[self->task].source->scheduler.end)
    keep_longer (&self->left_out.longest_possible, measure (self, first, end));
  else if (self->states->threads[self->task].state[first] == self->state)
    pass_unseen_time (self, get_start (self, first), end);
}

/* A wait that no run ends. It was over by the next switch, or if it began with a wake-up, by the
 * next wake-up. */
static void
pass_cut_wait (ThrWaitCursor *self, guint32 index)
{
  const ThrThreadSpans *spans = &self->states->threads[self->task];
  guint32 end = index + 1;

  if (end == spans->length && has_wanted_priority (self, index, end))
    {
      self->left_out.n_unfinished++;
      self->left_out.longest_unfinished = measure (self, index, end);
      return;
    }

  while (end < spans->length
         && (spans->state[end] == THR_THREAD_UNKNOWN
             || (spans->state[end] == THR_THREAD_RUNNABLE && self->state == THR_THREAD_PREEMPTED)))
    end++;
  leave_out (self, index, end);
}

/* Whether a switch to the thread ends the span @index, and no wake event is known for that run. */
static inline gboolean
lacks_wake (const ThrWaitCursor *self, guint32 index)
{
  const ThrTrace *trace = self->states->trace;
  const ThrThreadSpans *spans = &self->states->threads[self->task];
  ThrThreadState state = spans->state[index];

  if (G_LIKELY (index + 1 == spans->length || spans->state[index + 1] != THR_THREAD_RUNNING
                || thr_thread_state_is_waiting (state))
      || !trace->tasks[self->task].source->scheduler.has_wakes)
    return FALSE;
  if (state != THR_THREAD_UNKNOWN)
    return thr_thread_state_is_asleep (state);
  return (index == 0 || !thr_thread_state_is_waiting (spans->state[index - 1]))
         && thr_trace_get_entry_type (trace, spans->start[index + 1])->role == THR_ROLE_SWITCH;
}

/* A span that is no wait of the wanted kind. */
static inline void
pass_other (ThrWaitCursor *self, guint32 index)
{
  ThrThreadState state = self->states->threads[self->task].state[index];

  self->has_run |= state == THR_THREAD_RUNNING;
  if (G_UNLIKELY (state == THR_THREAD_UNKNOWN))
    pass_unknown (self, index);
  if (self->state == THR_THREAD_RUNNABLE && lacks_wake (self, index))
    leave_out (self, index, index + 1);
}

gboolean
thr_wait_cursor_next (ThrWaitCursor *self, ThrWait *wait)
{
  const ThrThreadSpans *spans = &self->states->threads[self->task];

  while (self->span < self->end_span)
    {
      guint32 span = self->span++;

      if (self->end_span - span > LOOKAHEAD)
        thr_trace_prefetch_entry_time (self->states->trace, spans->start[span + LOOKAHEAD]);

      if (spans->state[span] != self->state)
        pass_other (self, span);
      else if (!thr_wait_from_span (self->states, self->task, span, wait))
        pass_cut_wait (self, span);
      else if (has_wanted_priority (self, span, span + 1))
        return TRUE;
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

  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (trace->sources, i);

      has_switches |= source->scheduler.has_switches;
      has_wakes |= source->scheduler.has_wakes;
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

ThrTime
thr_wait_find_timer_delay (const ThrWait *self, const ThrThreadStates *states, const ThrCounter *delays)
{
  guint32 sample = thr_counter_find_entry (delays, states->threads[self->task].start[self->span]);

  return sample != THR_SAMPLE_NONE ? thr_counter_get_value (delays, sample).as_signed : -1;
}

gboolean
thr_wait_from_timer_alone (const ThrTracks *tracks,
                           const ThrCounter *delays,
                           guint32 sample,
                           const ThrWaitScope *scope,
                           ThrWait *wait)
{
  ThrTaskId task = delays->owner.task;
  const ThrThreadSpans *spans = &tracks->states->threads[task];
  ThrEntryId wake = thr_counter_get_entry (delays, sample);
  guint32 n_started = thr_thread_spans_count_before (spans, wake + 1);
  ThrTime woken = thr_counter_get_time (delays, sample), resumed = woken;
  const ThrSliceTrack *irqs;
  guint32 irq;

  if (n_started == 0 || spans->state[n_started - 1] != THR_THREAD_RUNNING || scope->kind != THR_WAIT_WAKE_UP
      || woken < scope->from || woken >= scope->to
      || (scope->only_real_time && !thr_task_is_real_time_at (tracks->trace, task, wake)))
    return FALSE;

  irqs = thr_tracks_find_cpu_slices (
      tracks, thr_trace_get_entry_cpu (tracks->trace, spans->start[n_started - 1]), &thr_irq_track);
  irq = irqs != NULL ? thr_slice_track_find (irqs, 0, woken, 0) : THR_SLICE_NONE;
  if (irq != THR_SLICE_NONE && thr_slice_track_get (irqs, 0, irq).ending == THR_SLICE_CLOSED)
    resumed = MIN (thr_slice_track_get (irqs, 0, irq).end,
                   thr_thread_states_get (tracks->states, task, n_started - 1).end);

  *wait = (ThrWait){ thr_counter_get_value (delays, sample).as_signed + resumed - woken, task, n_started - 1,
                     resumed };
  return resumed > 0;
}

gboolean
thr_waits_check_timers (const ThrTrace *trace, GError **error)
{
  for (guint i = 0; i < trace->sources->len; i++)
    if (trace->time_unit == THR_UNIT_NANOSECONDS
        && thr_trace_has_event (trace, trace->sources->pdata[i], "hrtimer_start")
        && thr_trace_has_event (trace, trace->sources->pdata[i], "hrtimer_expire_entry"))
      return TRUE;
  return thr_fail (
      error, THR_ERROR_UNSUPPORTED,
      _ ("The trace does not show when timers expired. Record hrtimer_start and hrtimer_expire_entry, with a clock that counts nanoseconds"));
}

char *
thr_left_out_describe (const ThrLeftOut *self, ThrTimeUnit unit)
{
  g_autofree char *longest = thr_time_format_duration (unit, self->longest_unfinished.duration);
  GString *text = g_string_new (NULL);

  if (self->n_lost > 0)
    g_string_append_printf (text,
                            ngettext ("Left out: %'llu wait that crosses lost or missing events.",
                                      "Left out: %'llu waits that cross lost or missing events.",
                                      self->n_lost),
                            (unsigned long long) self->n_lost);
  if (self->n_lost > 0 && self->n_unfinished > 0)
    g_string_append_c (text, ' ');
  if (self->n_unfinished > 0)
    g_string_append_printf (text,
                            ngettext ("The trace ends during %'llu wait, after %s.",
                                      "The trace ends during %'llu waits, after up to %s.",
                                      self->n_unfinished),
                            (unsigned long long) self->n_unfinished, longest);
  return g_string_free (text, FALSE);
}
