/* thresher-cli compare: what changed from one trace to another. */

#include "app/cli/commands.h"
#include "app/cli/sheets.h"
#include "core/analysis/comparison.h"
#include "core/export/sheet-writer.h"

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
print_side (GString *output, const char *label, const char *path, const ThrDigest *digest)
{
  g_autofree char *description = thr_digest_describe (digest, path);

  thr_columns_append_left (output, label,
                           MAX (thr_columns_measure (_ ("Before:")), thr_columns_measure (_ ("After:"))));
  g_string_append_printf (output, " %s\n", description);
}

static void
print_heading (ThrSheetPrinter *printer, char *const *paths, const ThrDigest *before, const ThrDigest *after)
{
  gboolean uses_rates = thr_comparison_uses_rates (before, after);
  ThrJson *json = &printer->json;

  if (printer->as_json)
    {
      thr_json_begin_object (json, NULL);
      write_side (json, "before", paths[0], before);
      write_side (json, "after", paths[1], after);
      thr_json_boolean (json, "rates", uses_rates);
      return;
    }

  print_side (json->string, _ ("Before:"), paths[0], before);
  print_side (json->string, _ ("After:"), paths[1], after);
  if (uses_rates)
    g_string_append_printf (json->string, "%s\n",
                            _ ("They differ in length, so totals are given per second."));
}

static ThrExitStatus
check_usage (ThrInvocation *invocation, const ThrSheetPrinter *printer)
{
  const ThrSheetLayout *layouts[THR_N_COMPARED];

  if (g_strv_length (invocation->arguments) != 3)
    return thr_cli_fail_usage (_ ("“compare” needs two trace files: BEFORE and AFTER"));
  if (g_str_equal (invocation->arguments[1], "-") && g_str_equal (invocation->arguments[2], "-"))
    return thr_cli_fail_usage (_ ("Only one of the traces can come from standard input"));

  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    layouts[what] = thr_compared_get_layout (what);
  return thr_sheet_printer_check (printer, layouts, THR_N_COMPARED);
}

ThrExitStatus
thr_compare_command (ThrInvocation *invocation)
{
  g_auto (ThrSheetPrinter) printer = { 0 };
  g_autoptr (ThrDigest) before = NULL;
  g_autoptr (ThrDigest) after = NULL;
  g_autoptr (GError) error = NULL;
  ThrExitStatus status;

  thr_sheet_printer_init (&printer, invocation);
  status = thr_invocation_parse (invocation, printer.entries, THR_TAKES_FILES);
  if (status == THR_EXIT_DONE)
    status = check_usage (invocation, &printer);
  if (status == THR_EXIT_DONE)
    status = load_digest (invocation, invocation->arguments[1], &before);
  if (status == THR_EXIT_DONE)
    status = load_digest (invocation, invocation->arguments[2], &after);
  if (status != THR_EXIT_DONE)
    return status;

  print_heading (&printer, invocation->arguments + 1, before, after);
  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    if (thr_sheet_printer_wants (&printer, thr_compared_get_layout (what)))
      {
        g_autoptr (ThrSheet) sheet = thr_comparison_compute (what, before, after, &error);

        if (sheet == NULL)
          return thr_invocation_abandon (invocation, error);
        thr_sheet_printer_print (&printer, sheet);
      }
  thr_sheet_printer_finish (&printer);
  return THR_EXIT_DONE;
}
