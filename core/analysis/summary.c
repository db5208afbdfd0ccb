/* Adds up the runs by family, and takes the first rows of two statistics. */

#include "core/analysis/summary.h"

#include "core/analysis/statistics.h"
#include "core/base/order.h"
#include "core/track/families.h"

#include <stdlib.h>

typedef struct
{
  ThrTime time;
  guint32 n_threads; /* that ran */
  ThrTaskId busiest;
} Family;

static void
line_clear (gpointer data)
{
  g_free (((ThrSummaryLine *) data)->name);
  g_free (((ThrSummaryLine *) data)->amount);
}

static int
compare_families (const void *a, const void *b)
{
  const Family *first = a, *second = b;

  return first->time != second->time ? THR_COMPARE (second->time, first->time)
                                     : THR_COMPARE (first->busiest, second->busiest);
}

static char *
name_family (const Family *family, const ThrTrace *trace)
{
  const ThrTask *task = &trace->tasks[family->busiest];

  return family->n_threads > 1
             ? g_strdup_printf ("%s ×%u", thr_family_get_name (trace, task->family), family->n_threads)
             : g_strdup_printf ("%s %d", task->name, task->pid);
}

static void
add_families (ThrSummary *self, Family *families, guint n_families)
{
  const ThrTrace *trace = self->tracks->trace;

  qsort (families, n_families, sizeof *families, compare_families);
  for (guint i = 0; i < MIN (n_families, THR_MAX_SUMMARY_LINES) && families[i].time > 0; i++)
    {
      ThrSummaryLine line = { name_family (&families[i], trace),
                              thr_time_format_duration (trace->time_unit, families[i].time),
                              thr_share (families[i].time, families[0].time),
                              &trace->tasks[families[i].busiest].tint, THR_PLACE_NONE };

      line.place.task = families[i].busiest;
      g_array_append_val (self->parts[THR_SUMMARY_TASKS], line);
    }
}

static void
add_tasks (ThrSummary *self, ThrTime from, ThrTime to, GCancellable *cancellable)
{
  const ThrTrace *trace = self->tracks->trace;
  guint n_families = thr_string_pool_count (trace->family_names);
  g_autofree ThrTime *times = g_new0 (ThrTime, trace->n_tasks + 1);
  g_autofree Family *families = g_new0 (Family, n_families + 1);
  gboolean is_sample = TRUE;
  ThrTime busy = 0, known = 0;

  thr_trace_add_up_runs (trace, from, to, times, cancellable);
  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    {
      const ThrTask *task = &trace->tasks[id];
      Family *family = &families[task->family];

      /* Of a recording of some tasks, the known time is only theirs. */
      is_sample &= !(thr_task_is_idle (task) && task->is_partly_seen);
      if (task->pid == THR_PID_UNKNOWN || times[id] == 0)
        continue;
      thr_total_add (&known, times[id]);
      if (thr_task_is_idle (task))
        continue;

      thr_total_add (&busy, times[id]);
      thr_total_add (&family->time, times[id]);
      if (family->n_threads++ == 0 || times[id] > times[family->busiest])
        family->busiest = id;
    }
  self->load = thr_share (busy, is_sample ? known : 0);
  add_families (self, families, n_families);
}

/* Its first column names a row, and the one with bars says how much. */
static gboolean
add_statistic (GArray *lines,
               const ThrStatistic *statistic,
               const ThrStatisticsQuery *query,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (ThrTable) table = thr_statistic_compute (statistic, query, cancellable, error);
  const ThrTableColumn *column = statistic->layout.columns;
  gint64 largest = 0;

  if (table == NULL)
    return FALSE;

  while (!column->has_bars)
    column++;
  for (guint row = 0; row < MIN (thr_table_count_rows (table), THR_MAX_SUMMARY_LINES); row++)
    {
      g_auto (ThrRowReader) reader = thr_row_reader_start (table);
      GString *name = g_string_new (NULL), *label = g_string_new (NULL);
      ThrSummaryLine line = { .place = *(const ThrPlace *) thr_table_get_stored_row (table, row) };
      gint64 amount;

      thr_row_reader_seek (&reader, row);
      thr_row_reader_append_label (&reader, statistic->layout.columns, name);
      thr_row_reader_append_label (&reader, column, label);
      amount = thr_row_reader_get_cell (&reader, column).value.as_signed;
      largest = MAX (largest, amount);

      line.name = g_string_free (name, FALSE);
      line.amount = g_string_free (label, FALSE);
      line.share = largest > 0 ? thr_share (amount, largest) : 0;
      g_array_append_val (lines, line);
    }
  return TRUE;
}

ThrSummary *
thr_summary_new (ThrTracks *tracks, ThrTime from, ThrTime to, GCancellable *cancellable, GError **error)
{
  const ThrStatisticsQuery query = { tracks, from, to };
  const ThrEntries *entries = &tracks->trace->entries;
  g_autoptr (ThrSummary) self = g_new0 (ThrSummary, 1);
  ThrTime start, end;

  self->tracks = thr_tracks_ref (tracks);
  for (ThrSummaryPart part = 0; part < THR_N_SUMMARY_PARTS; part++)
    {
      self->parts[part] = g_array_new (FALSE, FALSE, sizeof (ThrSummaryLine));
      g_array_set_clear_func (self->parts[part], line_clear);
    }

  thr_statistics_query_get_times (&query, &start, &end);
  self->length = end - start;
  self->n_events = thr_entries_find_time (entries, to) - thr_entries_find_time (entries, from);
  add_tasks (self, start, end, cancellable);
  if (!add_statistic (self->parts[THR_SUMMARY_SLICES], &thr_slice_statistic, &query, cancellable, error)
      || !add_statistic (self->parts[THR_SUMMARY_EVENTS], &thr_event_statistic, &query, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
thr_summary_free (ThrSummary *self)
{
  for (ThrSummaryPart part = 0; part < THR_N_SUMMARY_PARTS; part++)
    g_array_unref (self->parts[part]);
  thr_tracks_unref (self->tracks);
  g_free (self);
}
