/* Adds up the time that each thread, and each process, spent in each state. */

#include "core/query/statistics/tasks.h"

#include "core/base/parallel.h"
#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

/* One thread's entries are far apart, so they are fetched this many spans early. */
#define LOOKAHEAD 24

#define NO_CPU (-1)

typedef struct
{
  const ThrStatisticsQuery *query;
  ThrScope scope;
  GCancellable *cancellable;
  ThrTaskRow *rows; /* by ThrTaskId */
} Job;

/* The range, narrowed to the life of @task. A death that was lost shows only in its being freed. */
static ThrScope
get_life (const Job *job, ThrTaskId task)
{
  const ThrThreadSpans *spans = &job->query->tracks->states->threads[task];
  const ThrTask *facts = &job->scope.trace->tasks[task];
  const ThrTime *times = job->scope.trace->entries.time;
  ThrScope life = job->scope;

  life.from = CLAMP (MIN (facts->born, times[spans->start[0]]), life.from, life.to);
  life.to = CLAMP (MAX (MIN (facts->freed, facts->source->end), times[spans->start[spans->length - 1]]),
                   life.from, life.to);
  return life;
}

static int
find_cpu_before (const ThrTrace *trace, const ThrThreadSpans *spans, guint32 span)
{
  while (span-- > 0)
    if (spans->state[span] == THR_THREAD_RUNNING)
      return thr_trace_get_entry_cpu (trace, spans->start[span]);
  return NO_CPU;
}

/* Counts a span that starts in the range. */
static inline void
count_span (ThrTaskTimes *times, const ThrTrace *trace, guint8 state, ThrEntryId entry, int *last_cpu)
{
  int cpu;

  times->preemptions += state == THR_THREAD_PREEMPTED;
  if (state != THR_THREAD_RUNNING)
    return;

  cpu = thr_trace_get_entry_cpu (trace, entry);
  times->switches += thr_trace_get_entry_type (trace, entry)->role == THR_ROLE_SWITCH;
  times->migrations += *last_cpu != NO_CPU && *last_cpu != cpu;
  *last_cpu = cpu;
}

static inline void
prefetch_span (const ThrEntries *entries, const ThrThreadSpans *spans, guint32 span)
{
  __builtin_prefetch (&entries->time[spans->start[span]]);
  if (spans->state[span] == THR_THREAD_RUNNING)
    {
      __builtin_prefetch (&entries->type[spans->start[span]]);
      __builtin_prefetch (&entries->stream[spans->start[span]]);
    }
}

/* Fills the counts and the place of @row, and the time in each of the @states. */
static void
walk_spans (const Job *job, ThrTaskId task, ThrTaskRow *row, ThrTime *states)
{
  const ThrTrace *trace = job->scope.trace;
  const ThrThreadSpans *spans = &job->query->tracks->states->threads[task];
  ThrScope life = get_life (job, task);
  guint32 first = thr_thread_spans_count_before (spans, life.first_entry);
  guint32 end = thr_thread_spans_count_before (spans, life.end_entry);
  int last_cpu = find_cpu_before (trace, spans, first);

  states[THR_THREAD_UNKNOWN] = thr_scope_overlap (&life, life.from, trace->entries.time[spans->start[0]]);

  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrTime start = trace->entries.time[spans->start[i]];
      ThrTime stop = i + 1 < spans->length ? trace->entries.time[spans->start[i + 1]] : life.to;

      if (end - i > LOOKAHEAD)
        prefetch_span (&trace->entries, spans, i + LOOKAHEAD);

      states[spans->state[i]] += thr_scope_overlap (&life, start, stop);
      if (spans->state[i] == THR_THREAD_RUNNING)
        thr_scope_offer_place (&life, &row->place, start, stop, spans->start[i]);
      if (i >= first)
        count_span (&row->times, trace, spans->state[i], spans->start[i], &last_cpu);
    }

  row->times.lifetime = life.to - life.from - states[THR_THREAD_ABSENT];
  thr_scope_offer_place (&life, &row->place, life.from, life.from, THR_ENTRY_NONE);
}

static void
measure_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  ThrTime states[THR_N_THREAD_STATES] = { 0 };
  ThrTaskRow row = { .place = THR_PLACE_NONE, .n_threads.value.as_signed = 1 };

  if (job->query->tracks->states->threads[task].length == 0 || !thr_query_lists_task (job->query, task))
    return;

  walk_spans (job, task, &row, states);
  row.place.task = task;
  row.is_partly_seen = job->scope.trace->tasks[task].is_partly_seen;
  row.times.running = states[THR_THREAD_RUNNING];
  row.times.runnable = states[THR_THREAD_RUNNABLE] + states[THR_THREAD_PREEMPTED];
  row.times.sleeping = states[THR_THREAD_SLEEPING] + states[THR_THREAD_THROTTLED];
  row.times.blocked = states[THR_THREAD_BLOCKED];
  row.times.stopped = states[THR_THREAD_STOPPED];
  row.times.unknown = states[THR_THREAD_UNKNOWN];
  job->rows[task] = row;
}

static void
add_times (ThrTaskTimes *sum, const ThrTaskTimes *times)
{
  thr_total_add (&sum->lifetime, times->lifetime);
  thr_total_add (&sum->running, times->running);
  thr_total_add (&sum->runnable, times->runnable);
  thr_total_add (&sum->sleeping, times->sleeping);
  thr_total_add (&sum->blocked, times->blocked);
  thr_total_add (&sum->stopped, times->stopped);
  thr_total_add (&sum->unknown, times->unknown);
  sum->switches += times->switches;
  sum->preemptions += times->preemptions;
  sum->migrations += times->migrations;
}

static gboolean
is_in_range (const ThrTaskRow *row)
{
  return row->times.lifetime > 0 || row->times.switches > 0 || row->times.preemptions > 0
         || row->times.migrations > 0;
}

/* A thread whose process is not known stands for itself. */
static void
merge_processes (ThrTaskRow *rows, const ThrTrace *trace)
{
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      const ThrProcess *process = trace->tasks[task].process;
      ThrTaskRow *sum;

      if (process == NULL || process->main_thread == task || !is_in_range (&rows[task]))
        continue;

      sum = &rows[process->main_thread];
      if (!is_in_range (sum))
        *sum = (ThrTaskRow){ .place = rows[task].place };
      else if (thr_place_get_length (&rows[task].place) > thr_place_get_length (&sum->place))
        sum->place = rows[task].place;

      sum->n_threads.value.as_signed++;
      sum->is_partly_seen |= rows[task].is_partly_seen;
      add_times (&sum->times, &rows[task].times);
      rows[task] = (ThrTaskRow){ 0 };
    }
}

static ThrLabelled
label_threads (ThrSheet *sheet, const ThrProcess *process, gint64 count)
{
  if (process == NULL)
    return (ThrLabelled){ { THR_VALUE_NONE }, _ ("Process not known") };
  return (ThrLabelled){ { THR_VALUE_SIGNED, .as_signed = count },
                        thr_sheet_take_text (sheet, g_strdup_printf ("%'lld", (long long) count)) };
}

static void
name_row (ThrSheet *sheet, ThrTaskRow *row, const ThrTask *task, gboolean by_process)
{
  const ThrProcess *process = task->process;

  row->process_name = process != NULL ? thr_sheet_copy_text (sheet, process->name) : NULL;
  row->process_pid = process != NULL ? process->pid : THR_SHEET_NONE;
  row->name =
      by_process && row->process_name != NULL ? row->process_name : thr_sheet_copy_text (sheet, task->name);
  row->pid = by_process && process != NULL ? process->pid : task->pid;
  row->n_threads = label_threads (sheet, process, row->n_threads.value.as_signed);
  row->source = task->source->index;
}

static void
fill (ThrSheet *sheet, const ThrStatisticsQuery *query, gboolean by_process, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  g_autofree ThrTaskRow *rows = NULL;
  Job job;

  if (!thr_sheet_reserve (sheet, (guint64) trace->n_tasks * sizeof *rows))
    return;

  rows = g_new0 (ThrTaskRow, trace->n_tasks);
  job = (Job){ query, thr_scope_for_query (query), cancellable, rows };
  if (!thr_parallel_for (trace->n_tasks, measure_task, &job, cancellable, NULL))
    return;
  if (by_process)
    merge_processes (rows, trace);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_in_range (&rows[task]))
      {
        name_row (sheet, &rows[task], &trace->tasks[task], by_process);
        rows[task].cpu_share = thr_share (rows[task].times.running,
                                          rows[task].is_partly_seen ? 0 : job.scope.to - job.scope.from);
        thr_sheet_add_row (sheet, &rows[task]);
      }
  thr_rows_sort_largest_first (sheet->rows, offsetof (ThrTaskRow, times.running));
}

static void
fill_tasks (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, FALSE, cancellable);
}

static void
fill_processes (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, TRUE, cancellable);
}

/* clang-format off */
#define COMMON_COLUMNS \
  { "cpu_share", N_ ("CPU"), THR_SHEET_SHARE, offsetof (ThrTaskRow, cpu_share) }, \
  { "running", N_ ("Running"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.running) }, \
  { "runnable", N_ ("Runnable"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.runnable) }, \
  { "sleeping", N_ ("Sleeping"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.sleeping) }, \
  { "blocked", N_ ("Blocked"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.blocked) }, \
  { "switches", N_ ("Switches"), THR_SHEET_COUNT, offsetof (ThrTaskRow, times.switches) }, \
  { "migrations", N_ ("Migrations"), THR_SHEET_COUNT, offsetof (ThrTaskRow, times.migrations) }, \
  { "preemptions", N_ ("Preempted"), THR_SHEET_COUNT, offsetof (ThrTaskRow, times.preemptions) }, \
  { "stopped", N_ ("Stopped"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.stopped) }, \
  { "unknown", N_ ("Unknown"), THR_SHEET_DURATION, offsetof (ThrTaskRow, times.unknown) }, \
  { "lifetime", NULL, THR_SHEET_DURATION, offsetof (ThrTaskRow, times.lifetime) }, \
  { "source", NULL, THR_SHEET_ID, offsetof (ThrTaskRow, source) }
/* clang-format on */

static const ThrSheetColumn task_columns[] = {
  { "name", N_ ("Task"), THR_SHEET_TEXT, offsetof (ThrTaskRow, name) },
  { "tid", N_ ("TID"), THR_SHEET_ID, offsetof (ThrTaskRow, pid) },
  COMMON_COLUMNS,
  { "process", N_ ("Process"), THR_SHEET_TEXT, offsetof (ThrTaskRow, process_name) },
  { "tgid", NULL, THR_SHEET_ID, offsetof (ThrTaskRow, process_pid) },
};

static const ThrSheetColumn process_columns[] = {
  { "name", N_ ("Process"), THR_SHEET_TEXT, offsetof (ThrTaskRow, name) },
  { "pid", N_ ("PID"), THR_SHEET_ID, offsetof (ThrTaskRow, pid) },
  { "threads", N_ ("Threads"), THR_SHEET_QUANTITY, offsetof (ThrTaskRow, n_threads) },
  COMMON_COLUMNS,
};

#define WHEN_EMPTY N_ ("No task’s state is known here. States come from sched_switch events.")

const ThrStatistic thr_task_statistic = {
  { "tasks", N_ ("Tasks"), WHEN_EMPTY, task_columns, G_N_ELEMENTS (task_columns), sizeof (ThrTaskRow) },
  THR_TRACKS_THREAD_STATES,
  fill_tasks,
};

const ThrStatistic thr_process_statistic = {
  { "processes", N_ ("Processes"), WHEN_EMPTY, process_columns, G_N_ELEMENTS (process_columns),
    sizeof (ThrTaskRow) },
  THR_TRACKS_THREAD_STATES,
  fill_processes,
};
