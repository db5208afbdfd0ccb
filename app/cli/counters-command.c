/* thresher-cli counters: the counter tracks of a trace, or the plot of one field. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/analysis/field-plot.h"
#include "core/base/error.h"
#include "core/track/tracks.h"

#include <glib/gi18n.h>

static void
write_owner (ThrJson *json, const ThrOwner *owner)
{
  if (owner->kind == THR_OWNER_CPU)
    thr_json_int (json, "cpu", owner->number);
  else if (owner->kind == THR_OWNER_PROCESS)
    thr_json_int (json, "pid", owner->number);
  thr_json_int (json, "source", owner->source->index);
}

static void
write_counter (ThrInvocation *invocation, ThrJson *json, const ThrCounter *counter)
{
  thr_json_begin_object (json, NULL);
  thr_json_string (json, "track", counter->name);
  write_owner (json, &counter->owner);

  thr_json_begin_array (json, "values");
  for (guint32 sample = 0; sample < counter->length; sample++)
    {
      ThrValue value = thr_counter_get_value (counter, sample);

      thr_json_begin_array (json, NULL);
      thr_json_int (json, NULL, thr_counter_get_time (counter, sample));
      thr_json_value (json, NULL, &value);
      thr_json_end_array (json);
      thr_invocation_flush (invocation);
    }
  thr_json_end_array (json);
  thr_json_end_object (json);
}

/* Unlike the table, it has every sample. */
static void
print_json (ThrInvocation *invocation, const GPtrArray *counters)
{
  ThrJson json = { invocation->output };

  thr_json_begin_array (&json, NULL);
  for (guint i = 0; i < counters->len; i++)
    write_counter (invocation, &json, g_ptr_array_index (counters, i));
  thr_json_end_array (&json);
  g_string_append_c (invocation->output, '\n');
}

typedef struct
{
  const ThrCounter *counter;
  const char *name;
  gint64 n_samples;
} Row;

static ThrCell
compute_lane (gconstpointer row, GString *text)
{
  const ThrCounter *counter = ((const Row *) row)->counter;

  return thr_cell_from_owner (&counter->owner, counter->trace, text);
}

static ThrCell
label_value (const ThrCounter *counter, double value, GString *label)
{
  g_autofree char *text = thr_counter_format_real (counter, value);

  return (ThrCell){ thr_cell_from_real (value).value, g_string_append (label, text)->str };
}

static ThrCell
compute_minimum (gconstpointer row, GString *label)
{
  return label_value (((const Row *) row)->counter, ((const Row *) row)->counter->range.min, label);
}

static ThrCell
compute_maximum (gconstpointer row, GString *label)
{
  return label_value (((const Row *) row)->counter, ((const Row *) row)->counter->range.max, label);
}

static const ThrTableColumn columns[] = {
  { NULL, N_ ("Lane"), THR_CELL_TEXT, .compute = compute_lane },
  { NULL, N_ ("Samples"), THR_CELL_COUNT, offsetof (Row, n_samples) },
  { NULL, N_ ("Minimum"), THR_CELL_QUANTITY, .compute = compute_minimum },
  { NULL, N_ ("Maximum"), THR_CELL_QUANTITY, .compute = compute_maximum },
  { NULL, N_ ("Track"), THR_CELL_TEXT, offsetof (Row, name) },
};

static const ThrTableLayout layout = { "counters", N_ ("Counters"), N_ ("The trace has no counters"),
                                       THR_TABLE_COLUMNS (columns, Row) };

static void
fill_row (gpointer counters, guint index, gpointer row)
{
  const ThrCounter *counter = g_ptr_array_index ((GPtrArray *) counters, index);

  *(Row *) row = (Row){ counter, counter->name, counter->length };
}

static void
print_summary (ThrTablePrinter *printer, GPtrArray *counters)
{
  g_autoptr (ThrTable) table = thr_table_new_on_demand (&layout, printer->invocation->trace->time_unit,
                                                        counters->len, fill_row, counters, NULL);

  thr_table_printer_print (printer, table);
}

/* Several files may each have a type of that name. */
static GPtrArray *
plot_field (ThrTrace *trace, const char *event, const char *field, const char *split_field, GError **error)
{
  g_autoptr (GPtrArray) counters = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_counter_free);
  g_autoptr (GError) last_error = NULL;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      GPtrArray *plots;

      if (type->n_entries == 0 || !thr_event_type_matches (type, event))
        continue;

      g_clear_error (&last_error);
      plots = thr_field_plot_new (trace, id, field, split_field, NULL, &last_error);
      if (plots != NULL)
        g_ptr_array_extend_and_steal (counters, plots);
      else if (!g_error_matches (last_error, THR_ERROR, THR_ERROR_USAGE))
        break;
    }

  if (last_error != NULL && (counters->len == 0 || !g_error_matches (last_error, THR_ERROR, THR_ERROR_USAGE)))
    g_propagate_error (error, g_steal_pointer (&last_error));
  else if (counters->len == 0)
    g_set_error (error, THR_ERROR, THR_ERROR_USAGE, _ ("The trace has no event “%s”"), event);
  else
    return g_steal_pointer (&counters);
  return NULL;
}

static ThrExitStatus
print_counters (ThrInvocation *invocation,
                const char *plot,
                const char *split_field,
                ThrTablePrinter *printer)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (GPtrArray) counters = NULL;

  if (plot != NULL)
    {
      const char *dot = strrchr (plot, '.');
      g_autofree char *event = g_strndup (plot, dot - plot);

      counters = plot_field (invocation->trace, event, dot + 1, split_field, &error);
    }
  else
    {
      tracks = thr_tracks_new_for_set (invocation->trace, THR_TRACKS_COUNTERS | THR_TRACKS_MARKERS, NULL,
                                       NULL, &error);
      counters = tracks != NULL ? g_ptr_array_ref (tracks->counters) : NULL;
    }

  if (counters == NULL)
    return thr_cli_fail (error);

  if (printer->format == THR_TABLE_JSON)
    print_json (invocation, counters);
  else
    print_summary (printer, counters);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_counters_command (ThrInvocation *invocation)
{
  g_auto (ThrTablePrinter) printer = { invocation };
  g_autofree char *plot = NULL;
  g_autofree char *split_field = NULL;
  const GOptionEntry entries[] = {
    { "plot", 0, 0, G_OPTION_ARG_FILENAME, &plot, N_ ("Make a counter from this field instead"),
      N_ ("EVENT.FIELD") },
    { "split", 0, 0, G_OPTION_ARG_FILENAME, &split_field,
      N_ ("Plot once for each value of this field, or of CPU, PID or COMM"), N_ ("FIELD") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_table_printer_parse (&printer, entries, 0);

  if (status != THR_EXIT_DONE)
    return status;
  if (plot != NULL && strchr (plot, '.') == NULL)
    return thr_cli_fail_usage (_ ("--plot takes an event and a field, such as sched_switch.next_prio"));
  if (plot == NULL && split_field != NULL)
    return thr_cli_fail_usage (_ ("--split needs --plot"));

  status = thr_invocation_load (invocation);
  return status == THR_EXIT_DONE ? print_counters (invocation, plot, split_field, &printer) : status;
}
