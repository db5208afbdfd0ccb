/* Holds the spans of all threads, and answers questions about them. */

#include "core/track/thread-states.h"

#include "core/base/shared.h"

#include <glib/gi18n.h>

/* A wake-up that races with a switch is logged within this many entries of it. */
#define RACE_DISTANCE 4096

/* Between two runs there are at most a sleep and a wait, unless events are missing. */
#define MAX_SPANS_BETWEEN_RUNS 3

static void
thread_states_clear (gpointer data)
{
  ThrThreadStates *self = data;

  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    {
      thr_stored_free (self->threads[task].start);
      thr_stored_free (self->threads[task].state);
      thr_usage_tree_free (self->threads[task].usage);
    }
  g_free (self->threads);
  thr_trace_unref (self->trace);
}

ThrThreadStates *
thr_thread_states_new (ThrTrace *trace)
{
  ThrThreadStates *self = g_atomic_rc_box_new0 (ThrThreadStates);

  self->trace = thr_trace_ref (trace);
  self->threads = g_new0 (ThrThreadSpans, trace->n_tasks);
  return self;
}

THR_DEFINE_SHARED (ThrThreadStates, thr_thread_states, thread_states_clear)

ThrThreadSpan
thr_thread_states_get (const ThrThreadStates *self, ThrTaskId task, guint32 span)
{
  const ThrThreadSpans *spans = &self->threads[task];
  const ThrTrace *trace = self->trace;
  ThrEntryId start = spans->start[span];
  ThrEntryId end = span + 1 < spans->length ? spans->start[span + 1] : THR_ENTRY_NONE;

  return (ThrThreadSpan){
    .state = spans->state[span],
    .start = thr_trace_get_entry_time (trace, start),
    .end = end != THR_ENTRY_NONE ? thr_trace_get_entry_time (trace, end) : trace->tasks[task].source->end,
    .start_entry = start,
    .end_entry = end,
    .cpu = thr_trace_get_entry_cpu (trace, start),
  };
}

/* The CPU of the run before @span, or -1 if that is not known. */
static int
find_last_cpu (const ThrTrace *trace, const ThrThreadSpans *spans, guint32 span)
{
  for (guint32 i = span;
       i > 0 && span - i <= MAX_SPANS_BETWEEN_RUNS && spans->state[i - 1] != THR_THREAD_UNKNOWN; i--)
    if (spans->state[i - 1] == THR_THREAD_RUNNING)
      return thr_trace_get_entry_cpu (trace, spans->start[i - 1]);
  return -1;
}

/* A thread's entries are far apart. Among more than these, even their page tables miss the cache. */
#define MAX_NEAR_ENTRIES (1u << 27)

static void
read_spans (const ThrIntervals *intervals, guint32 first, guint count, ThrInterval *read)
{
  static const guint8 uses[THR_N_THREAD_STATES] = {
    [THR_THREAD_ABSENT] = THR_USE_NONE,       [THR_THREAD_UNKNOWN] = THR_USE_UNKNOWN,
    [THR_THREAD_RUNNING] = THR_USE_BUSY,      [THR_THREAD_RUNNABLE] = THR_USE_WAITING,
    [THR_THREAD_PREEMPTED] = THR_USE_WAITING, [THR_THREAD_SLEEPING] = THR_USE_NONE,
    [THR_THREAD_BLOCKED] = THR_USE_BLOCKED,   [THR_THREAD_STOPPED] = THR_USE_NONE,
    [THR_THREAD_THROTTLED] = THR_USE_NONE,
  };
  const ThrThreadStates *self = intervals->data;
  const ThrTrace *trace = self->trace;
  const ThrThreadSpans *spans = &self->threads[intervals->id];
  ThrTime time = thr_trace_get_entry_time (trace, spans->start[first]);

  for (guint32 span = first; span < first + count; span++, read++)
    {
      *read = (ThrInterval){ time, .use = uses[spans->state[span]] };
      read->end = time = span + 1 < spans->length ? thr_trace_get_entry_time (trace, spans->start[span + 1])
                                                  : MAX (trace->tasks[intervals->id].source->end + 1, time);
      if (read->use == THR_USE_BUSY)
        {
          int last_cpu = find_last_cpu (trace, spans, span);

          read->holder = thr_trace_get_entry_cpu (trace, spans->start[span]);
          read->is_moved = last_cpu >= 0 && (guint32) last_cpu != read->holder;
        }
    }
}

static void
prefetch_spans (const ThrIntervals *intervals, guint32 first, guint count)
{
  const ThrThreadStates *self = intervals->data;
  const ThrThreadSpans *spans = &self->threads[intervals->id];

  thr_trace_prefetch_entry_times (self->trace, spans->start, spans->length, first, count);
  for (guint32 span = first; span < first + count; span++)
    if (spans->state[span] == THR_THREAD_RUNNING)
      thr_trace_prefetch_entry_kind (self->trace, spans->start[span]);
}

ThrIntervals
thr_thread_states_get_intervals (const ThrThreadStates *self, ThrTaskId task)
{
  return (ThrIntervals){ read_spans,
                         prefetch_spans,
                         self->threads[task].length,
                         self->threads[task].usage,
                         self,
                         task,
                         .is_slow_to_read = self->trace->entries.length > MAX_NEAR_ENTRIES };
}

guint32
thr_thread_states_find (const ThrThreadStates *self, ThrTaskId task, ThrTime time)
{
  const ThrThreadSpans *spans = &self->threads[task];
  ThrEntryId next_entry;
  guint32 n_started;

  if (time > self->trace->tasks[task].source->end)
    return THR_SPAN_NONE;

  next_entry = thr_entries_find_time (&self->trace->entries, time + 1);
  n_started = thr_thread_spans_count_before (spans, next_entry);
  return n_started > 0 ? n_started - 1 : THR_SPAN_NONE;
}

static ThrRole
get_role (const ThrThreadStates *self, ThrEntryId entry)
{
  return thr_trace_get_entry_type (self->trace, entry)->role;
}

/* The last wake event of @task from @first up to, but not including, @last. */
static ThrEntryId
find_last_wake (const ThrThreadStates *self, ThrTaskId task, ThrEntryId first, ThrEntryId last)
{
  for (ThrEntryId entry = last; entry-- > first;)
    if (thr_trace_get_entry_subject (self->trace, entry) == task && thr_role_is_wake (get_role (self, entry)))
      return entry;
  return THR_ENTRY_NONE;
}

/* If the thread was woken on its way off a CPU, the wait starts at the switch or at a
 * sched_wakeup that the kernel logs on the waker's behalf. The waker is in the earlier event. */
static ThrEntryId
find_wake_of_wait (const ThrThreadStates *self, ThrTaskId task, guint32 span)
{
  const ThrThreadSpans *spans = &self->threads[task];
  ThrEntryId start = spans->start[span];
  ThrRole role = get_role (self, start);
  ThrEntryId earlier;

  if (role == THR_ROLE_SWITCH)
    return find_last_wake (self, task, span >= 1 ? spans->start[span - 1] : 0, start);
  if (role != THR_ROLE_WAKEUP || span < 2 || spans->state[span - 2] != THR_THREAD_RUNNING
      || start - spans->start[span - 1] > RACE_DISTANCE)
    return start;

  earlier =
      find_last_wake (self, task, MAX (spans->start[span - 2], start - MIN (start, RACE_DISTANCE)), start);
  return earlier != THR_ENTRY_NONE && get_role (self, earlier) == THR_ROLE_WAKING ? earlier : start;
}

ThrEntryId
thr_thread_states_find_wake (const ThrThreadStates *self, ThrTaskId task, guint32 span)
{
  const ThrThreadSpans *spans = &self->threads[task];
  guint32 wait = span;

  if (spans->state[span] == THR_THREAD_RUNNING && span > 0)
    wait = span - 1;
  else if (thr_thread_state_is_asleep (spans->state[span]) && span + 1 < spans->length)
    wait = span + 1;

  return spans->state[wait] == THR_THREAD_RUNNABLE ? find_wake_of_wait (self, task, wait) : THR_ENTRY_NONE;
}

const char *
thr_thread_state_get_label (ThrThreadState state)
{
  static const char *const labels[THR_N_THREAD_STATES] = {
    /* Translators: states of a thread. Runnable waits for a CPU; Blocked is uninterruptible sleep. */
    [THR_THREAD_ABSENT] = N_ ("Exited"),
    [THR_THREAD_UNKNOWN] = N_ ("Unknown"),
    [THR_THREAD_RUNNING] = N_ ("Running"),
    [THR_THREAD_RUNNABLE] = N_ ("Runnable"),
    [THR_THREAD_PREEMPTED] = N_ ("Preempted"),
    [THR_THREAD_SLEEPING] = N_ ("Sleeping"),
    [THR_THREAD_BLOCKED] = N_ ("Blocked"),
    [THR_THREAD_STOPPED] = N_ ("Stopped"),
    /* Translators: a deadline task that has yielded or used up its time, until its next period. */
    [THR_THREAD_THROTTLED] = N_ ("Throttled"),
  };

  return _ (labels[state]);
}
