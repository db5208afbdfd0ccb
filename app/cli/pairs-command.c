/* thresher-cli pairs: the time from each start event to its end event. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/analysis/pairs.h"
#include "core/base/error.h"

#include <glib/gi18n.h>

static const ThrEventType *
find_type (const ThrTrace *trace, const char *name)
{
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      g_autofree char *full_name = thr_event_type_format_name (type);

      if (type->n_entries > 0 && (g_str_equal (name, full_name) || g_str_equal (name, type->name)))
        return type;
    }
  return NULL;
}

/* Turns the EVENT or EVENT.FIELD in `event` into the full name of a type, and a field. A marker's name
 * may have dots of its own. */
static gboolean
resolve_side (ThrPairSide *side, const ThrTrace *trace, GError **error)
{
  g_autofree char *given = g_steal_pointer (&side->event);
  const ThrEventType *type = find_type (trace, given);
  char *dot = strrchr (given, '.');

  if (type == NULL && dot != NULL)
    {
      *dot = '\0';
      type = find_type (trace, given);
      side->field = g_strdup (dot + 1);
    }
  if (type == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no event “%s”"), given);

  side->source = type->source->index;
  side->event = thr_event_type_format_name (type);
  return TRUE;
}

static void
write_duration (ThrJson *json, const char *key, const ThrPairs *pairs, ThrTime duration)
{
  if (pairs->summary.count > 0)
    thr_json_int (json, key, duration);
  else
    thr_json_null (json, key);
}

static void
print_pairs (ThrTablePrinter *printer, ThrPairs *pairs)
{
  g_autoptr (ThrTable) table = thr_pairs_tabulate (pairs);
  g_autofree char *durations = thr_pairs_describe_durations (pairs);
  g_autofree char *unmatched = thr_pairs_describe_unmatched (pairs);
  ThrJson *json = &printer->json;

  thr_table_printer_say (printer, durations);
  thr_table_printer_say (printer, unmatched);
  if (printer->format != THR_TABLE_JSON)
    {
      thr_table_printer_print (printer, table);
      return;
    }

  thr_json_begin_object (json, NULL);
  thr_json_int (json, "count", (gint64) pairs->summary.count);
  write_duration (json, "p50", pairs, pairs->summary.p50);
  write_duration (json, "p99", pairs, pairs->summary.p99);
  write_duration (json, "max", pairs, pairs->summary.max);
  thr_json_int (json, "unmatched_starts", pairs->n_unmatched_starts);
  thr_json_int (json, "unmatched_ends", pairs->n_unmatched_ends);
  thr_json_key (json, thr_text_from_string (table->layout->key));
  thr_table_printer_print (printer, table);
  thr_json_end_object (json);
  thr_table_printer_finish (printer);
}

ThrExitStatus
thr_pairs_command (ThrInvocation *invocation)
{
  g_auto (ThrTablePrinter) printer = { invocation, .takes_top = TRUE };
  g_autoptr (ThrPairSpec) spec = g_new0 (ThrPairSpec, 1);
  const GOptionEntry entries[] = {
    { "start", 0, 0, G_OPTION_ARG_FILENAME, &spec->start.event,
      N_ ("The event that starts a pair, and the field to match"), N_ ("EVENT.FIELD") },
    { "end", 0, 0, G_OPTION_ARG_FILENAME, &spec->end.event,
      N_ ("The event that ends a pair, and the field to match"), N_ ("EVENT.FIELD") },
    { "start-if", 0, 0, G_OPTION_ARG_FILENAME, &spec->start.condition,
      N_ ("Only starts for which this is true"), N_ ("CONDITION") },
    { "end-if", 0, 0, G_OPTION_ARG_FILENAME, &spec->end.condition, N_ ("Only ends for which this is true"),
      N_ ("CONDITION") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_table_printer_parse (&printer, entries, 0);
  g_autoptr (ThrPairs) pairs = NULL;
  g_autoptr (GError) error = NULL;

  if (status == THR_EXIT_DONE && (spec->start.event == NULL || spec->end.event == NULL))
    return thr_cli_fail_usage (_ ("“pairs” needs --start and --end"));
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status != THR_EXIT_DONE)
    return status;

  if (!resolve_side (&spec->start, invocation->trace, &error)
      || !resolve_side (&spec->end, invocation->trace, &error))
    return thr_cli_fail (error);
  if ((spec->start.field == NULL) != (spec->end.field == NULL))
    return thr_cli_fail_usage (_ ("Give a field to both --start and --end, or to neither"));

  pairs = thr_pairs_new (invocation->trace, spec, NULL, &error);
  if (pairs == NULL)
    return thr_cli_fail (error);
  print_pairs (&printer, pairs);
  return THR_EXIT_DONE;
}
