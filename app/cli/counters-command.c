/* thresher-cli counters: the counter tracks of a trace, or the plot of one field. */

#include "app/cli/commands.h"
#include "core/analysis/field-plot.h"
#include "core/base/error.h"
#include "core/export/json.h"
#include "core/export/sheet-writer.h"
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

static void
print_row (GString *output, const char *n_samples, const char *least, const char *greatest, const char *name)
{
  const char *const cells[] = { n_samples, least, greatest };
  const guint width = 11;

  for (gsize i = 0; i < G_N_ELEMENTS (cells); i++)
    thr_columns_append_right (g_string_append_c (output, ' '), cells[i], width);
  g_string_append_printf (output, "  %s\n", name);
}

static void
print_for_people (ThrInvocation *invocation, const GPtrArray *counters)
{
  GString *output = invocation->output;
  const ThrOwner *previous = NULL;

  print_row (output, _ ("Samples"), _ ("Minimum"), _ ("Maximum"), _ ("Track"));
  for (guint i = 0; i < counters->len; i++)
    {
      const ThrCounter *counter = g_ptr_array_index (counters, i);
      g_autofree char *owner = thr_owner_format (&counter->owner, counter->trace);
      g_autofree char *n_samples = g_strdup_printf ("%'u", counter->length);
      g_autofree char *least = thr_counter_format_real (counter, counter->range.min);
      g_autofree char *greatest = thr_counter_format_real (counter, counter->range.max);

      if (previous == NULL || thr_owner_compare (previous, &counter->owner) != 0)
        g_string_append_printf (output, "%s\n", owner);
      print_row (output, n_samples, least, greatest, counter->name);
      thr_invocation_flush (invocation);
      previous = &counter->owner;
    }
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
print_counters (ThrInvocation *invocation, const char *plot, const char *split_field, gboolean as_json)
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

  if (as_json)
    print_json (invocation, counters);
  else
    print_for_people (invocation, counters);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_counters_command (ThrInvocation *invocation)
{
  gboolean as_json = FALSE;
  g_autofree char *plot = NULL;
  g_autofree char *split_field = NULL;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON, with every sample") },
    { "plot", 0, 0, G_OPTION_ARG_FILENAME, &plot, N_ ("Make a counter from this field instead"),
      N_ ("EVENT.FIELD") },
    { "split", 0, 0, G_OPTION_ARG_FILENAME, &split_field,
      N_ ("Plot once for each value of this field, or of CPU, PID or COMM"), N_ ("FIELD") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES);

  if (status != THR_EXIT_DONE)
    return status;
  if (plot != NULL && strchr (plot, '.') == NULL)
    return thr_cli_fail_usage (_ ("--plot takes an event and a field, such as sched_switch.next_prio"));
  if (plot == NULL && split_field != NULL)
    return thr_cli_fail_usage (_ ("--split needs --plot"));

  status = thr_invocation_load (invocation);
  return status == THR_EXIT_DONE ? print_counters (invocation, plot, split_field, as_json) : status;
}
