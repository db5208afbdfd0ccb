/* Tells throttling from other waits, and finds who used up the time. */

#include "core/analysis/explain/throttle.h"

/* Anything shorter may be a migration, or a CPU that is slow to wake. */
#define MIN_PASSED_OVER THR_NS_PER_MS

#define MAX_REFILL_LEAD (3 * THR_NS_PER_MS)
#define MAX_RACE (THR_NS_PER_MS / 5)

/* The kernel's defaults. */
#define QUOTA_PERIOD (100 * THR_NS_PER_MS)
#define BUDGET_PERIOD THR_NS_PER_SECOND

gboolean
thr_switch_passes_over (const ThrTrace *trace, ThrEntryId entry)
{
  guint8 detail = thr_trace_get_entry_detail (trace, entry);
  ThrLeaveState state = detail & THR_DETAIL_VALUE_MASK;
  const ThrTask *task = thr_trace_get_entry_task (trace, entry);
  ThrTaskId next = thr_trace_get_entry_subject (trace, entry);

  if ((state != THR_LEAVE_RUNNABLE && state != THR_LEAVE_PREEMPTED) || (detail & THR_DETAIL_FROM_DEADLINE)
      || task->pid <= 0 || next == THR_TASK_NONE
      || thr_trace_get_entry_type (trace, entry)->role != THR_ROLE_SWITCH)
    return FALSE;
  return thr_task_is_idle (&trace->tasks[next])
         || (thr_task_is_real_time (task)
             && !(detail & (THR_DETAIL_NORMAL_PRIORITY | THR_DETAIL_TO_REAL_TIME)));
}

static gboolean
is_for_budget (const ThrQueueing *wait)
{
  return thr_task_is_real_time_at (wait->tracks->trace, wait->task, wait->span.start_entry);
}

static ThrTime
get_period (const ThrQueueing *wait)
{
  return is_for_budget (wait) || wait->span.end - wait->span.start > QUOTA_PERIOD ? BUDGET_PERIOD
                                                                                  : QUOTA_PERIOD;
}

static gboolean
is_switch_to_ordinary (const ThrTrace *trace, ThrEntryId entry)
{
  return thr_trace_get_entry_type (trace, entry)->role == THR_ROLE_SWITCH
         && !(thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_TO_REAL_TIME);
}

static ThrTime
measure_passed_over (const ThrQueueing *wait)
{
  ThrTime time = thr_holders_sum (wait->holders, THR_HOLDER_IDLE);

  for (guint i = 0; i < wait->holders->all->len && is_for_budget (wait); i++)
    {
      const ThrHolder *holder = thr_holders_get (wait->holders, i);

      if (holder->kind == THR_HOLDER_TASK && is_switch_to_ordinary (wait->tracks->trace, holder->entry))
        time += holder->duration;
    }
  return time;
}

static ThrEntryId
find_refill (const ThrQueueing *wait, ThrRecordReader *reader)
{
  const ThrTrace *trace = wait->tracks->trace;
  ThrText wanted =
      is_for_budget (wait) ? THR_TEXT ("sched_rt_period_timer") : THR_TEXT ("sched_cfs_period_timer");
  ThrEntryId first =
      thr_entries_find_time (&trace->entries, MAX (wait->span.start, wait->span.end - MAX_REFILL_LEAD));
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (ThrEntryId entry = wait->is_finished ? wait->span.end_entry : 0; entry-- > first;)
    if (g_str_equal (thr_trace_get_entry_type (trace, entry)->name, "hrtimer_expire_entry"))
      {
        const ThrRecord *record = thr_record_reader_read (reader, entry);

        if (thr_text_has_prefix (
                thr_record_get_symbol (record, thr_event_type_find_field (record->type, "function"), scratch),
                wanted))
          return entry;
      }
  return THR_ENTRY_NONE;
}

/* Whether the switch @entry passes over a thread that then waits through the first half of @wait. */
static gboolean
begins_shared_wait (const ThrQueueing *wait, ThrEntryId entry)
{
  const ThrThreadStates *states = wait->tracks->states;
  ThrTaskId task = thr_trace_get_entry_task_id (states->trace, entry);
  guint32 n_spans;

  if (task == wait->task || !thr_switch_passes_over (states->trace, entry)
      || thr_task_is_real_time_at (states->trace, task, entry) != is_for_budget (wait))
    return FALSE;

  n_spans = thr_thread_spans_count_before (&states->threads[task], entry + 1);
  return n_spans > 0
         && thr_thread_states_get (states, task, n_spans - 1).end
                >= wait->span.start + (wait->span.end - wait->span.start) / 2;
}

static gboolean
ends_real_time_run (const ThrQueueing *wait, ThrEntryId entry)
{
  return thr_task_is_real_time_at (wait->tracks->trace,
                                   thr_trace_get_entry_task_id (wait->tracks->trace, entry), entry);
}

/* The ThrTaskId of those that @test holds for as they leave a CPU, in the period before @wait ends. A budget
 * is for one CPU, and a quota for all. */
static GArray *
list_tasks (const ThrQueueing *wait, gboolean (*test) (const ThrQueueing *, ThrEntryId))
{
  const ThrTrace *trace = wait->tracks->trace;
  ThrEntryId first = thr_entries_find_time (&trace->entries, wait->span.end - get_period (wait));
  ThrEntryId end = MIN (wait->span.end_entry, trace->entries.length);
  GArray *tasks = g_array_new (FALSE, FALSE, sizeof (ThrTaskId));

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const ThrCpuRuns *runs = &trace->cpus[cpu].runs;

      if (runs->length == 0 || trace->cpus[cpu].source != trace->cpus[wait->cpu].source
          || (is_for_budget (wait) && cpu != wait->cpu))
        continue;
      for (guint32 run = thr_cpu_runs_count_before (runs, first);
           run < runs->length && runs->start[run] < end; run++)
        if (test (wait, runs->start[run]))
          g_array_append_vals (tasks, &(ThrTaskId){ thr_trace_get_entry_task_id (trace, runs->start[run]) },
                               1);
    }
  return tasks;
}

/* A thread that is woken on its way to sleep also leaves its CPU runnable. */
static gboolean
was_just_woken (const ThrQueueing *wait)
{
  const ThrTrace *trace = wait->tracks->trace;
  ThrEntryId first = thr_entries_find_time (&trace->entries, wait->span.start - MAX_RACE);

  for (ThrEntryId entry = wait->span.start_entry; entry-- > first;)
    if (thr_trace_get_entry_subject (trace, entry) == wait->task)
      return thr_role_is_wake (thr_trace_get_entry_type (trace, entry)->role);
  return FALSE;
}

/* It takes two signs of these four: the switch that began the wait, time in which the thread was passed over,
 * the timer that renews a quota, and the switch of another thread that waits with it. */
gboolean
thr_throttle_is_cause (const ThrQueueing *wait, ThrRecordReader *reader)
{
  const ThrTrace *trace = wait->tracks->trace;
  g_autoptr (GArray) throttled = NULL;
  gboolean has_switch, has_time;

  if (wait->span.end - wait->span.start < MIN_PASSED_OVER)
    return FALSE;

  /* It lost its priority, as when it gives back an inherited one. */
  if (is_for_budget (wait) && wait->is_finished
      && !(thr_trace_get_entry_detail (trace, wait->span.end_entry) & THR_DETAIL_TO_REAL_TIME))
    return FALSE;

  has_switch = wait->span.state == THR_THREAD_PREEMPTED
               && thr_switch_passes_over (trace, wait->span.start_entry) && !was_just_woken (wait);
  has_time = measure_passed_over (wait) >= MIN_PASSED_OVER;
  if (has_switch == has_time)
    return has_time;
  if (find_refill (wait, reader) != THR_ENTRY_NONE)
    return TRUE;
  if (measure_passed_over (wait) < (wait->to - wait->from) / 2)
    return FALSE;

  throttled = list_tasks (wait, begins_shared_wait);
  return throttled->len > 0;
}

ThrThrottle
thr_throttle_find (const ThrQueueing *wait, ThrRecordReader *reader)
{
  const ThrTrace *trace = wait->tracks->trace;
  ThrThrottle self = { THR_THROTTLE_NONE, find_refill (wait, reader), wait->task,
                       .period = get_period (wait) };
  g_autofree ThrTime *times = NULL;
  g_autoptr (GArray) throttled = NULL;

  if (!thr_throttle_is_cause (wait, reader))
    return self;

  self.kind = is_for_budget (wait) ? THR_THROTTLE_BUDGET : THR_THROTTLE_QUOTA;
  throttled = list_tasks (wait, is_for_budget (wait) ? ends_real_time_run : begins_shared_wait);
  times = g_new0 (ThrTime, trace->n_tasks);
  thr_trace_add_up_runs (trace, MAX (wait->span.end - self.period, trace->start), wait->span.end, times,
                         NULL);
  for (guint i = 0; i < throttled->len; i++)
    if (times[g_array_index (throttled, ThrTaskId, i)] > times[self.spender])
      self.spender = g_array_index (throttled, ThrTaskId, i);
  self.spent = times[self.spender];
  return self;
}
