/* thresher-cli stats: where the time went, in the whole trace or a range of it. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/analysis/statistics.h"
#include "core/filter/visibility.h"

#include <glib/gi18n.h>

static void
print_heading (ThrTablePrinter *printer, const ThrStatisticsQuery *query)
{
  g_autofree char *description = thr_statistics_query_describe (query);
  ThrTime from, to;

  thr_statistics_query_get_times (query, &from, &to);
  if (from == to && query->tracks->trace->start < query->tracks->trace->end)
    thr_cli_warn (_ ("The range holds none of the trace’s time"));

  if (printer->format == THR_TABLE_JSON)
    {
      thr_json_begin_object (&printer->json, NULL);
      thr_json_int (&printer->json, "from", from);
      thr_json_int (&printer->json, "to", to);
    }
  thr_table_printer_say (printer, description);
}

static ThrExitStatus
print_statistics (ThrInvocation *invocation, ThrTablePrinter *printer)
{
  ThrTrackSet needs = 0;
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autofree guint8 *tasks = thr_filter_choose_tasks (invocation->filter, invocation->trace);
  ThrStatisticsQuery query = { .tasks = tasks };

  if (thr_invocation_get_range (invocation, &query.from, &query.to) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;

  for (guint i = 0; i < THR_N_STATISTICS; i++)
    needs |= thr_table_printer_wants (printer, &thr_statistics[i]->layout) ? thr_statistics[i]->needs : 0;
  query.tracks = tracks = thr_tracks_new_for_set (invocation->trace, needs, NULL, NULL, &error);
  if (tracks == NULL)
    return thr_cli_fail (error);

  print_heading (printer, &query);
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    if (thr_table_printer_wants (printer, &thr_statistics[i]->layout))
      {
        g_autoptr (ThrTable) table = thr_statistic_compute (thr_statistics[i], &query, NULL, &error);

        if (table == NULL)
          return thr_invocation_abandon (invocation, error);
        thr_table_printer_print (printer, table);
      }
  thr_table_printer_finish (printer);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_stats_command (ThrInvocation *invocation)
{
  const ThrTableLayout *layouts[THR_N_STATISTICS];
  g_auto (ThrTablePrinter) printer = { invocation, layouts, THR_N_STATISTICS, .takes_top = TRUE };
  ThrExitStatus status;

  for (guint i = 0; i < THR_N_STATISTICS; i++)
    layouts[i] = &thr_statistics[i]->layout;

  status = thr_table_printer_parse (&printer, NULL, THR_TAKES_FILTERS);
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  return status == THR_EXIT_DONE ? print_statistics (invocation, &printer) : status;
}
