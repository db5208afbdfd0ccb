/* thresher-cli report: the entries that the filter options leave in the list. */

#include "app/cli/commands.h"
#include "core/export/report.h"
#include "core/filter/search.h"

#include <glib/gi18n.h>

typedef struct
{
  const ThrReportFormat *format;
  const char *search;
  gboolean all;
  gboolean count;
} Request;

static gboolean
report (ThrInvocation *invocation, const Request *request, GError **error)
{
  g_autoptr (ThrVisibility) visibility =
      thr_visibility_new (invocation->trace, invocation->filter, NULL, error);
  g_autoptr (ThrBitmap) matches = NULL;
  const ThrBitmap *entries;

  if (visibility == NULL)
    return FALSE;

  entries = request->all ? NULL : visibility->listed;
  if (request->search != NULL)
    {
      g_autoptr (GPtrArray) columns = thr_search_new_default_columns (invocation->trace, THR_COLUMN_EVENT);
      g_autoptr (ThrSearch) search = thr_search_new (request->search, THR_SEARCH_CONTAINS, columns, error);

      matches =
          search != NULL ? thr_search_run (search, invocation->trace, entries, NULL, NULL, error) : NULL;
      if (matches == NULL)
        return FALSE;
      entries = matches;
    }

  if (request->count)
    g_string_append_printf (invocation->output, "%u\n",
                            entries != NULL ? entries->n_set : invocation->trace->entries.length);
  else if (thr_invocation_get_stream (invocation) != NULL)
    thr_report_write (request->format, visibility, entries, thr_invocation_get_stream (invocation), NULL,
                      NULL, &invocation->output_error);
  return TRUE;
}

ThrExitStatus
thr_report_command (ThrInvocation *invocation)
{
  g_autofree char *format = NULL;
  g_autofree char *search = NULL;
  g_autoptr (GError) error = NULL;
  Request request = { 0 };
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format, N_ ("text (the default), csv or jsonl"), N_ ("NAME") },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &search,
      N_ ("Only events whose task, name or info contains this"), N_ ("TEXT") },
    { "all", 0, 0, G_OPTION_ARG_NONE, &request.all, N_ ("Include the events that filters hide") },
    { "count", 0, 0, G_OPTION_ARG_NONE, &request.count, N_ ("Print only their number") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);

  if (status != THR_EXIT_DONE)
    return status;

  request.search = search;
  request.format = thr_report_format_find (format != NULL ? format : "text");
  if (request.format == NULL)
    return thr_cli_fail_usage (_ ("--format takes text, csv or jsonl, not “%s”"), format);

  status = thr_invocation_load (invocation);
  if (status != THR_EXIT_DONE)
    return status;
  return report (invocation, &request, &error) ? THR_EXIT_DONE : thr_cli_fail (error);
}
