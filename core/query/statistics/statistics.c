/* Lists the statistics, and gives them their range. */

#include "core/query/statistics/statistics.h"

#include "core/base/compare.h"
#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

const ThrStatistic *const thr_statistics[THR_N_STATISTICS] = {
  &thr_task_statistic,  &thr_process_statistic,   &thr_cpu_statistic,     &thr_event_statistic,
  &thr_slice_statistic, &thr_interrupt_statistic, &thr_counter_statistic, &thr_counter_value_statistic,
};

ThrSheet *
thr_statistic_compute (const ThrStatistic *self,
                       const ThrStatisticsQuery *query,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (ThrSheet) sheet = thr_sheet_new (&self->layout, query->tracks->trace->time_unit);

  self->fill (sheet, query, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !thr_sheet_check (sheet, error))
    return NULL;
  return g_steal_pointer (&sheet);
}

void
thr_statistics_query_get_times (const ThrStatisticsQuery *self, ThrTime *from, ThrTime *to)
{
  const ThrTrace *trace = self->tracks->trace;

  *from = CLAMP (self->from, trace->start, trace->end);
  *to = CLAMP (self->to, *from, trace->end);
}

char *
thr_statistics_query_describe (const ThrStatisticsQuery *self)
{
  ThrScope scope = thr_scope_for_query (self);
  g_autofree char *length = thr_time_format_duration (scope.trace->time_unit, scope.to - scope.from);
  g_autofree char *from = thr_time_format (scope.trace->time_unit, scope.from);
  g_autofree char *to = thr_time_format (scope.trace->time_unit, scope.to);

  /* Translators: a duration, then two times in seconds. */
  return g_strdup_printf (_ ("%s, from %s to %s"), length, from, to);
}

ThrScope
thr_scope_for_query (const ThrStatisticsQuery *query)
{
  ThrScope self = { .trace = query->tracks->trace };

  thr_statistics_query_get_times (query, &self.from, &self.to);
  self.first_entry = thr_entries_find_time (&self.trace->entries, query->from);
  self.end_entry = thr_entries_find_time (&self.trace->entries, MAX (query->from, query->to));
  return self;
}

gboolean
thr_query_lists_owner (const ThrStatisticsQuery *query, const ThrOwner *owner)
{
  if (owner->kind == THR_OWNER_PROCESS)
    return owner->process != NULL ? thr_query_lists_task (query, owner->process->main_thread)
                                  : query->tasks == NULL;
  return thr_query_lists_task (query, owner->task);
}

static int
compare_members (gconstpointer a, gconstpointer b, gpointer data)
{
  gsize offset = *(const gsize *) data;

  return THR_COMPARE (G_STRUCT_MEMBER (gint64, b, offset), G_STRUCT_MEMBER (gint64, a, offset));
}

void
thr_rows_sort_largest_first (GArray *rows, gsize offset)
{
  g_array_sort_with_data (rows, compare_members, &offset);
}
