/* thresher-cli compare: what changed from one trace to another. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/analysis/comparison.h"

#include <glib/gi18n.h>

/* Only its digest is kept, so the two traces are never in memory together. */
static ThrExitStatus
load_digest (ThrInvocation *invocation, char *path, ThrDigest **digest)
{
  ThrExitStatus status = thr_invocation_load_files (invocation, (char *[]){ path, NULL });
  g_autoptr (GError) error = NULL;

  if (status != THR_EXIT_DONE)
    return status;

  *digest = thr_digest_new_for_trace (invocation->trace, NULL, NULL, &error);
  g_clear_pointer (&invocation->filter, thr_filter_unref);
  g_clear_pointer (&invocation->trace, thr_trace_unref);
  return *digest != NULL ? THR_EXIT_DONE : thr_cli_fail (error);
}

static void
write_side (ThrJson *json, const char *key, const char *path, const ThrDigest *digest)
{
  thr_json_begin_object (json, key);
  thr_json_string (json, "path", path);
  thr_json_int (json, "length", digest->length);
  thr_json_int (json, "events", digest->n_events);
  thr_json_end_object (json);
}

static void
print_side (ThrTablePrinter *printer, const char *label, const char *path, const ThrDigest *digest)
{
  g_autofree char *description = thr_digest_describe (digest, path);
  g_autoptr (GString) line = g_string_new (NULL);

  thr_columns_append_left (line, label,
                           MAX (thr_columns_measure (_ ("Before:")), thr_columns_measure (_ ("After:"))));
  g_string_append_printf (line, " %s", description);
  thr_table_printer_say (printer, line->str);
}

static void
print_heading (ThrTablePrinter *printer, char *const *paths, const ThrDigest *before, const ThrDigest *after)
{
  gboolean uses_rates = thr_comparison_uses_rates (before, after);
  ThrJson *json = &printer->json;

  if (printer->format == THR_TABLE_JSON)
    {
      thr_json_begin_object (json, NULL);
      write_side (json, "before", paths[0], before);
      write_side (json, "after", paths[1], after);
      thr_json_boolean (json, "rates", uses_rates);
    }

  print_side (printer, _ ("Before:"), paths[0], before);
  print_side (printer, _ ("After:"), paths[1], after);
  if (uses_rates)
    thr_table_printer_say (printer, _ ("They differ in length, so totals are given per second."));
}

static ThrExitStatus
check_usage (ThrInvocation *invocation)
{
  if (g_strv_length (invocation->arguments) != 3)
    return thr_cli_fail_usage (_ ("“compare” needs two trace files: BEFORE and AFTER"));
  if (g_str_equal (invocation->arguments[1], "-") && g_str_equal (invocation->arguments[2], "-"))
    return thr_cli_fail_usage (_ ("Only one of the traces can come from standard input"));
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_compare_command (ThrInvocation *invocation)
{
  const ThrTableLayout *layouts[THR_N_COMPARED];
  g_auto (ThrTablePrinter) printer = { invocation, layouts, THR_N_COMPARED, .takes_top = TRUE };
  g_autoptr (ThrDigest) before = NULL;
  g_autoptr (ThrDigest) after = NULL;
  g_autoptr (GError) error = NULL;
  ThrExitStatus status;

  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    layouts[what] = thr_compared_get_layout (what);

  status = thr_table_printer_parse (&printer, NULL, 0);
  if (status == THR_EXIT_DONE)
    status = check_usage (invocation);
  if (status == THR_EXIT_DONE)
    status = load_digest (invocation, invocation->arguments[1], &before);
  if (status == THR_EXIT_DONE)
    status = load_digest (invocation, invocation->arguments[2], &after);
  if (status != THR_EXIT_DONE)
    return status;

  print_heading (&printer, invocation->arguments + 1, before, after);
  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    if (thr_table_printer_wants (&printer, thr_compared_get_layout (what)))
      {
        g_autoptr (ThrTable) table = thr_comparison_compute (what, before, after, &error);

        if (table == NULL)
          return thr_invocation_abandon (invocation, error);
        thr_table_printer_print (&printer, table);
      }
  thr_table_printer_finish (&printer);
  return THR_EXIT_DONE;
}
