/* Ranks waits, a task at a time on each core. */

#include "core/analysis/latency/ranking.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

/* What one worker has found. */
typedef struct
{
  GArray *durations; /* of the task at hand */
  GArray *tasks;
  GArray *worst;     /* in no order, and up to twice as many as are wanted */
  ThrTime threshold; /* a wait that is no longer than this cannot be among the worst */
  ThrHistogram histogram;
  ThrLeftOut left_out;
  gboolean has_runs;
} Tally;

typedef struct
{
  const ThrThreadStates *states;
  const ThrRankingQuery *query;
  Tally *tallies;
} Job;

static int
compare_waits (gconstpointer a, gconstpointer b)
{
  const ThrWait *first = a, *second = b;

  if (first->duration != second->duration)
    return THR_COMPARE (second->duration, first->duration);
  if (first->task != second->task)
    return THR_COMPARE (first->task, second->task);
  return THR_COMPARE (first->span, second->span);
}

static int
compare_tasks (gconstpointer a, gconstpointer b)
{
  return compare_waits (&((const ThrTaskWaits *) a)->worst, &((const ThrTaskWaits *) b)->worst);
}

static void
keep_worst (GArray *waits, guint count)
{
  g_array_sort (waits, compare_waits);
  g_array_set_size (waits, MIN (waits->len, count));
}

/* A worker meets waits in the order that breaks ties, so an equal one that comes later loses. */
static inline void
offer_worst (Tally *self, const ThrRankingQuery *query, const ThrWait *wait)
{
  if (G_LIKELY (wait->duration <= self->threshold)
      || (query->worst_below != 0 && wait->duration >= query->worst_below))
    return;

  g_array_append_val (self->worst, *wait);
  if (self->worst->len / 2 >= query->n_worst)
    {
      keep_worst (self->worst, query->n_worst);
      self->threshold = g_array_index (self->worst, ThrWait, query->n_worst - 1).duration;
    }
}

static inline void
tally_wait (Tally *self, const ThrRankingQuery *query, const ThrWait *wait, ThrTaskWaits *row)
{
  thr_histogram_add (&self->histogram, wait->duration);
  offer_worst (self, query, wait);
  if (wait->duration > row->worst.duration)
    row->worst = *wait;
}

static void
tally_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  Tally *tally = &job->tallies[worker];
  ThrTaskWaits row = { .task = task, .worst.duration = -1, .max_from_timer = THR_CELL_EMPTY };
  const ThrCounter *delays = NULL;
  ThrWaitCursor cursor;
  ThrWait wait;
  ThrTime *durations;
  gsize count = 0;

  if (job->query->tasks != NULL && !job->query->tasks[task])
    return;

  if (job->query->tracks != NULL)
    delays = thr_tracks_find_thread_counter (job->query->tracks, task, THR_COUNTER_TIMER_DELAY);

  /* A run follows each wait, so at most every other span is one. */
  thr_wait_cursor_init (&cursor, job->states, task, &job->query->scope);
  g_array_set_size (tally->durations, (MAX (cursor.end_span, cursor.span) - cursor.span) / 2 + 1
                                          + (delays != NULL ? delays->length : 0));
  durations = &g_array_index (tally->durations, ThrTime, 0);

  while (thr_wait_cursor_next (&cursor, &wait))
    {
      ThrTime delay = delays != NULL ? thr_wait_find_timer_delay (&wait, job->states, delays) : -1;

      if (delay >= 0)
        row.max_from_timer = MAX (row.max_from_timer, delay + wait.duration);
      if (delay >= 0 && job->query->from_timer)
        wait.duration += delay;

      durations[count++] = wait.duration;
      tally_wait (tally, job->query, &wait, &row);
    }

  for (guint32 sample = 0; delays != NULL && sample < delays->length; sample++)
    if (thr_wait_from_timer_alone (job->query->tracks, delays, sample, &job->query->scope, &wait))
      {
        row.max_from_timer = MAX (row.max_from_timer, wait.duration);
        if (!job->query->from_timer)
          continue;
        durations[count++] = wait.duration;
        tally_wait (tally, job->query, &wait, &row);
      }

  thr_left_out_merge (&tally->left_out, &cursor.left_out);
  tally->has_runs |= cursor.has_run;
  row.may_be_longer = cursor.left_out.longest_possible.duration > row.worst.duration;
  row.summary = thr_durations_summarize (durations, count);
  if (count > 0)
    g_array_append_val (tally->tasks, row);
}

static void
tally_init (Tally *self, const ThrRankingQuery *query)
{
  self->durations = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  self->tasks = g_array_new (FALSE, FALSE, sizeof (ThrTaskWaits));
  self->worst = g_array_new (FALSE, FALSE, sizeof (ThrWait));
  self->threshold = query->n_worst > 0 ? -1 : G_MAXINT64;
}

static void
tally_finish (Tally *self, ThrRanking *ranking)
{
  g_array_append_vals (ranking->tasks, self->tasks->data, self->tasks->len);
  g_array_append_vals (ranking->worst, self->worst->data, self->worst->len);
  thr_histogram_merge (&ranking->histogram, &self->histogram);
  thr_left_out_merge (&ranking->left_out, &self->left_out);
  ranking->has_runs |= self->has_runs;

  g_array_unref (self->durations);
  g_array_unref (self->tasks);
  g_array_unref (self->worst);
}

/* Rows and worst waits are held by the workers and then by the result, in arrays that double. */
static guint64
estimate_size (const ThrThreadStates *states, const ThrRankingQuery *query)
{
  guint64 n_workers = thr_parallel_count_workers ();
  guint64 n_tasks = 0, n_waits = 0, most_waits = 0;

  for (ThrTaskId task = 0; task < states->trace->n_tasks; task++)
    if (query->tasks == NULL || query->tasks[task])
      {
        guint64 count = states->threads[task].length / 2;

        n_tasks += count > 0;
        n_waits += count;
        most_waits = MAX (most_waits, count);
      }
  return 3 * n_tasks * sizeof (ThrTaskWaits)
         + 3 * MIN (n_waits, 2 * n_workers * query->n_worst) * sizeof (ThrWait)
         + 2 * MIN (n_waits, n_workers * most_waits) * sizeof (ThrTime);
}

ThrRanking *
thr_ranking_new (ThrThreadStates *states,
                 const ThrRankingQuery *query,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (ThrRanking) self = g_atomic_rc_box_new0 (ThrRanking);
  guint n_workers = thr_parallel_count_workers ();
  g_autofree Tally *tallies = g_new0 (Tally, n_workers);
  Job job = { states, query, tallies };
  gboolean finished;

  self->states = thr_thread_states_ref (states);
  self->scope = query->scope;
  self->tasks = g_array_new (FALSE, FALSE, sizeof (ThrTaskWaits));
  self->worst = g_array_new (FALSE, FALSE, sizeof (ThrWait));
  if (!thr_memory_check (estimate_size (states, query), error))
    return NULL;

  for (guint i = 0; i < n_workers; i++)
    tally_init (&tallies[i], query);
  finished = thr_parallel_for (states->trace->n_tasks, tally_task, &job, cancellable, error);
  for (guint i = 0; i < n_workers; i++)
    tally_finish (&tallies[i], self);
  if (!finished)
    return NULL;

  for (guint i = 0; i < self->tasks->len; i++)
    self->has_timers |= g_array_index (self->tasks, ThrTaskWaits, i).max_from_timer != THR_CELL_EMPTY;
  g_array_sort (self->tasks, compare_tasks);
  keep_worst (self->worst, query->n_worst);
  return g_steal_pointer (&self);
}

static void
ranking_clear (gpointer data)
{
  ThrRanking *self = data;

  g_array_unref (self->tasks);
  g_array_unref (self->worst);
  thr_thread_states_unref (self->states);
}

THR_DEFINE_SHARED (ThrRanking, thr_ranking, ranking_clear)

/* Tables */

typedef struct
{
  const char *name;
  gint64 pid, source, count;
  ThrTime p50, p99, max, total, max_from_timer;
  gboolean may_be_longer;
  ThrTimeUnit time_unit;
  ThrTint tint;
} TaskRow;

typedef struct
{
  const char *name;
  gint64 pid, cpu;
  ThrTime duration, start;
  ThrTint tint;
} WorstRow;

static ThrCell
compute_maximum (gconstpointer data, GString *label)
{
  const TaskRow *row = data;
  g_autofree char *amount = row->may_be_longer ? thr_time_format_duration (row->time_unit, row->max) : NULL;
  ThrCell cell = thr_cell_from_integer (row->max);

  if (amount != NULL)
    cell.label = g_string_append (g_string_append (label, "≥ "), amount)->str;
  return cell;
}

/* People see first what matters most, as a narrow window scrolls the rest. */
static const ThrTableColumn task_columns[] = {
  { "tid", N_ ("PID"), THR_CELL_ID, offsetof (TaskRow, pid), .position = 1 },
  { "name", N_ ("Task"), THR_CELL_TEXT, offsetof (TaskRow, name), .tint_offset = offsetof (TaskRow, tint) },
  { "count", N_ ("Count"), THR_CELL_COUNT, offsetof (TaskRow, count), .position = 6 },
  { "p50", N_ ("Median"), THR_CELL_DURATION, offsetof (TaskRow, p50), .position = 5 },
  /* Translators: a narrow column, for the 99th percentile. */
  { "p99", N_ ("99th"), THR_CELL_DURATION, offsetof (TaskRow, p99), .position = 4 },
  { "max", N_ ("Maximum"), THR_CELL_DURATION, .compute = compute_maximum, .is_sorted_at_first = TRUE,
    .has_bars = TRUE, .position = 2 },
  { "may_be_longer", NULL, THR_CELL_BOOLEAN, offsetof (TaskRow, may_be_longer) },
  { "total", NULL, THR_CELL_DURATION, offsetof (TaskRow, total) },
  { "source", NULL, THR_CELL_ID, offsetof (TaskRow, source) },
  /* Translators: a narrow column, for the longest time from a timer's expiry until the task ran. */
  { "max_from_timer", N_ ("From Timer"), THR_CELL_DURATION, offsetof (TaskRow, max_from_timer),
    .position = 3 },
};

static const ThrTableColumn worst_columns[] = {
  /* Translators: a column of the longest waits. */
  { "latency", N_ ("Worst"), THR_CELL_DURATION, offsetof (WorstRow, duration), .is_sorted_at_first = TRUE,
    .has_bars = TRUE },
  { "name", N_ ("Task"), THR_CELL_TEXT, offsetof (WorstRow, name), .tint_offset = offsetof (WorstRow, tint) },
  { "tid", N_ ("PID"), THR_CELL_ID, offsetof (WorstRow, pid) },
  { "cpu", N_ ("CPU"), THR_CELL_ID, offsetof (WorstRow, cpu) },
  /* Translators: a column of the times at which waits began. */
  { "wake_ts", N_ ("Began"), THR_CELL_TIME, offsetof (WorstRow, start) },
};

/* It lacks the last column, which is only for traces with timers. */
const ThrTableLayout thr_task_waits_layout = {
  "tasks",      N_ ("Latency by task"),          N_ ("No task has such a wait"),
  task_columns, G_N_ELEMENTS (task_columns) - 1, sizeof (TaskRow)
};
static const ThrTableLayout timed_task_waits_layout = { "tasks", N_ ("Latency by task"),
                                                        N_ ("No task has such a wait"),
                                                        THR_TABLE_COLUMNS (task_columns, TaskRow) };
const ThrTableLayout thr_worst_waits_layout = { "worst", N_ ("Worst cases"), N_ ("No task has such a wait"),
                                                THR_TABLE_COLUMNS (worst_columns, WorstRow) };

static void
fill_task_row (gpointer data, guint index, gpointer row)
{
  const ThrRanking *self = data;
  const ThrTaskWaits *waits = &g_array_index (self->tasks, ThrTaskWaits, index);
  const ThrDurationSummary *summary = &waits->summary;
  const ThrTask *task = &self->states->trace->tasks[waits->task];

  *(TaskRow *) row = (TaskRow){ task->name,
                                thr_cell_pid (task->pid),
                                task->source->index,
                                (gint64) summary->count,
                                summary->p50,
                                summary->p99,
                                summary->max,
                                summary->total,
                                waits->max_from_timer,
                                waits->may_be_longer,
                                self->states->trace->time_unit,
                                task->tint };
}

static void
fill_worst_row (gpointer data, guint index, gpointer row)
{
  const ThrRanking *self = data;
  const ThrTrace *trace = self->states->trace;
  const ThrWait *wait = &g_array_index (self->worst, ThrWait, index);
  const ThrTask *task = &trace->tasks[wait->task];
  ThrThreadSpan span = thr_thread_states_get (self->states, wait->task, wait->span);
  ThrCpuId cpu = wait->resumed != 0 ? span.cpu : thr_trace_get_entry_cpu (trace, span.end_entry);

  *(WorstRow *) row = (WorstRow){ task->name,
                                  thr_cell_pid (task->pid),
                                  trace->cpus[cpu].number,
                                  wait->duration,
                                  (wait->resumed != 0 ? wait->resumed : span.end) - wait->duration,
                                  task->tint };
}

ThrTable *
thr_ranking_tabulate_tasks (ThrRanking *self)
{
  return thr_table_new_on_demand (self->has_timers ? &timed_task_waits_layout : &thr_task_waits_layout,
                                  self->states->trace->time_unit, self->tasks->len, fill_task_row,
                                  thr_ranking_ref (self), (GDestroyNotify) thr_ranking_unref);
}

ThrTable *
thr_ranking_tabulate_worst (ThrRanking *self)
{
  return thr_table_new_on_demand (&thr_worst_waits_layout, self->states->trace->time_unit, self->worst->len,
                                  fill_worst_row, thr_ranking_ref (self), (GDestroyNotify) thr_ranking_unref);
}
