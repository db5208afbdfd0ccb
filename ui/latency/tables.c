/* The columns and cells of the Latency tab. */

#include "ui/latency/tables.h"

#include <glib/gi18n.h>

enum
{
  TASK_COLUMN_MAXIMUM = 2,
  WORST_COLUMN_WAIT = 0,
};

/* What matters most is first, as a narrow window scrolls the rest. */
static const ThrTableColumn task_columns[] = {
  { N_ ("Task"), THR_CELL_TEXT },
  { N_ ("PID"), THR_CELL_ID },
  { N_ ("Maximum"), THR_CELL_DURATION },
  /* Translators: a narrow column, for the 99th percentile. */
  { N_ ("99th"), THR_CELL_DURATION },
  { N_ ("Median"), THR_CELL_DURATION },
  { N_ ("Count"), THR_CELL_COUNT },
};

static const ThrTableColumn worst_columns[] = {
  /* Translators: a column of the longest waits. */
  { N_ ("Worst"), THR_CELL_DURATION },
  { N_ ("Task"), THR_CELL_TEXT },
  { N_ ("PID"), THR_CELL_ID },
  { N_ ("CPU"), THR_CELL_ID },
  /* Translators: a column of the times at which waits began. */
  { N_ ("Began"), THR_CELL_TIME },
};

static void
get_task_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  const ThrRanking *ranking = data;
  const ThrTaskWaits *waits = &g_array_index (ranking->tasks, ThrTaskWaits, row);
  const ThrTask *task = &ranking->states->trace->tasks[waits->task];
  const ThrCell cells[G_N_ELEMENTS (task_columns)] = {
    { .text = task->name, .task = task },
    { .number = task->pid },
    { .number = waits->summary.max, .is_lower_bound = waits->may_be_longer },
    { .number = waits->summary.p99 },
    { .number = waits->summary.p50 },
    { .number = (gint64) waits->summary.count },
  };

  *cell = cells[column];
}

static void
get_worst_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  const ThrRanking *ranking = data;
  const ThrTrace *trace = ranking->states->trace;
  const ThrWait *wait = &g_array_index (ranking->worst, ThrWait, row);
  const ThrTask *task = &trace->tasks[wait->task];
  ThrThreadSpan span = thr_thread_states_get (ranking->states, wait->task, wait->span);
  const ThrCell cells[G_N_ELEMENTS (worst_columns)] = {
    { .number = wait->duration },
    { .text = task->name, .task = task },
    { .number = task->pid },
    { .number = trace->cpus[thr_trace_get_entry_cpu (trace, span.end_entry)].number },
    { .number = span.start },
  };

  *cell = cells[column];
}

ThrTable *
thr_task_waits_table_new (void)
{
  ThrTable *table = thr_table_new (_ ("Latency by task"), task_columns, G_N_ELEMENTS (task_columns));

  thr_table_sort_by (table, TASK_COLUMN_MAXIMUM);
  return table;
}

void
thr_task_waits_table_show (ThrTable *table, ThrRanking *ranking)
{
  thr_table_set_time_unit (table, ranking->states->trace->time_unit);
  thr_table_set_rows (table, ranking->tasks->len, get_task_cell, thr_ranking_ref (ranking),
                      (GDestroyNotify) thr_ranking_unref);
}

ThrTable *
thr_worst_table_new (void)
{
  ThrTable *table = thr_table_new (_ ("Worst cases"), worst_columns, G_N_ELEMENTS (worst_columns));

  thr_table_sort_by (table, WORST_COLUMN_WAIT);
  return table;
}

void
thr_worst_table_show (ThrTable *table, ThrRanking *ranking)
{
  thr_table_set_time_unit (table, ranking->states->trace->time_unit);
  thr_table_set_rows (table, ranking->worst->len, get_worst_cell, thr_ranking_ref (ranking),
                      (GDestroyNotify) thr_ranking_unref);
}
