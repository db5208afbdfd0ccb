/* Adds up the runs by family, and takes the first rows of two statistics. */

#include "core/analysis/summary.h"

#include "core/analysis/statistics.h"
#include "core/base/order.h"
#include "core/track/families.h"

/* Threads are listed one by one if those that fit have this share of the busy time, and else by family. */
#define MIN_SHARE_OF_THREADS 0.8

/* A family, or one thread. */
typedef struct
{
  ThrTime time;
  guint32 n_threads; /* that ran */
  ThrTaskId busiest;
} Runner;

static void
line_clear (gpointer data)
{
  g_free (((ThrSummaryLine *) data)->name);
  g_free (((ThrSummaryLine *) data)->amount);
}

static int
compare_runners (const void *a, const void *b)
{
  const Runner *first = a, *second = b;

  return first->time != second->time ? THR_COMPARE (second->time, first->time)
                                     : THR_COMPARE (first->busiest, second->busiest);
}

static char *
name_runner (const Runner *runner, const ThrTrace *trace)
{
  const ThrTask *task = &trace->tasks[runner->busiest];

  return runner->n_threads > 1
             ? g_strdup_printf ("%s ×%u", thr_family_get_name (trace, task->family), runner->n_threads)
             : g_strdup_printf ("%s %d", task->name, task->pid);
}

/* Keeps the busiest few, in order, and returns their time. */
static ThrTime
keep_busiest (GArray *runners)
{
  ThrTime total = 0;

  g_array_sort (runners, compare_runners);
  g_array_set_size (runners, MIN (runners->len, THR_MAX_SUMMARY_LINES));
  for (guint i = 0; i < runners->len; i++)
    thr_total_add (&total, g_array_index (runners, Runner, i).time);
  return total;
}

static void
add_runners (ThrSummary *self, const GArray *busiest)
{
  const ThrTrace *trace = self->tracks->trace;
  const Runner *runners = (gconstpointer) busiest->data;

  for (guint i = 0; i < busiest->len && runners[i].time > 0; i++)
    {
      ThrSummaryLine line = { name_runner (&runners[i], trace),
                              thr_time_format_duration (trace->time_unit, runners[i].time),
                              thr_share (runners[i].time, runners[0].time),
                              &trace->tasks[runners[i].busiest].tint, THR_PLACE_NONE };

      line.place.task = runners[i].busiest;
      g_array_append_val (self->parts[THR_SUMMARY_TASKS], line);
    }
}

static void
add_tasks (ThrSummary *self, ThrTime from, ThrTime to, GCancellable *cancellable)
{
  const ThrTrace *trace = self->tracks->trace;

  g_autofree ThrTime *times = g_new0 (ThrTime, trace->n_tasks + 1);
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (Runner));
  g_autoptr (GArray) families = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Runner)),
                                                  thr_string_pool_count (trace->family_names));
  gboolean is_sample = TRUE;
  ThrTime busy = 0, known = 0;

  thr_trace_add_up_runs (trace, from, to, times, cancellable);
  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    {
      const ThrTask *task = &trace->tasks[id];
      Runner *family = &g_array_index (families, Runner, task->family);

      /* Of a recording of some tasks, the known time is only theirs. */
      is_sample &= !(thr_task_is_idle (task) && task->is_partly_seen);
      if (task->pid == THR_PID_UNKNOWN || times[id] == 0)
        continue;
      thr_total_add (&known, times[id]);
      if (thr_task_is_idle (task))
        continue;

      thr_total_add (&busy, times[id]);
      g_array_append_vals (threads, &(Runner){ times[id], 1, id }, 1);
      thr_total_add (&family->time, times[id]);
      if (family->n_threads++ == 0 || times[id] > times[family->busiest])
        family->busiest = id;
    }
  self->load = thr_share (busy, is_sample ? known : 0);
  keep_busiest (families);
  add_runners (self, thr_share (keep_busiest (threads), busy) >= MIN_SHARE_OF_THREADS ? threads : families);
}

static gboolean
is_annotation (const ThrTable *table, guint row)
{
  const ThrPlace *place = thr_table_get_stored_row (table, row);

  return place->track != NULL && place->track->class->is_annotation;
}

/* The first rows. A program's own slices say more than the system calls in which its threads sleep. */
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
  gboolean has_annotations = FALSE;
  gint64 largest = 0;

  if (table == NULL)
    return FALSE;

  while (!column->has_bars)
    column++;
  for (guint row = 0; row < thr_table_count_rows (table) && !has_annotations; row++)
    has_annotations = is_annotation (table, row);

  for (guint row = 0; row < thr_table_count_rows (table) && lines->len < THR_MAX_SUMMARY_LINES; row++)
    {
      g_auto (ThrRowReader) reader = thr_row_reader_start (table);
      GString *name, *label;
      ThrSummaryLine line = { .place = *(const ThrPlace *) thr_table_get_stored_row (table, row) };
      gint64 amount;

      if (has_annotations && !is_annotation (table, row))
        continue;

      name = g_string_new (NULL);
      label = g_string_new (NULL);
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
