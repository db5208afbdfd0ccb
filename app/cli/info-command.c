/* thresher-cli info: what a trace holds. */

#include "app/cli/commands.h"
#include "core/base/order.h"
#include "core/export/table-writer.h"
#include "core/model/json.h"

#include <glib/gi18n.h>
#include <locale.h>

typedef struct
{
  const char *name;
  guint32 count;
} EventCount;

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (((const EventCount *) a)->name, ((const EventCount *) b)->name);
}

static int
compare_counts (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const EventCount *) b)->count, ((const EventCount *) a)->count);
}

/* By name as recorded, so markers count as `print`, and several files add up. */
static GArray *
count_events (const ThrTrace *trace)
{
  GArray *counts = g_array_new (FALSE, FALSE, sizeof (EventCount));
  EventCount *items;
  guint n_names = 0;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      EventCount count = { type->recorded_as->name, type->n_entries };

      if (count.count > 0)
        g_array_append_val (counts, count);
    }

  g_array_sort (counts, compare_names);
  items = (gpointer) counts->data;
  for (guint i = 0; i < counts->len; i++)
    if (n_names > 0 && g_str_equal (items[n_names - 1].name, items[i].name))
      items[n_names - 1].count += items[i].count;
    else
      items[n_names++] = items[i];
  return g_array_set_size (counts, n_names);
}

static void
write_strings (ThrJson *json, const char *key, const GPtrArray *strings)
{
  thr_json_begin_array (json, key);
  for (guint i = 0; i < strings->len; i++)
    thr_json_string (json, NULL, g_ptr_array_index (strings, i));
  thr_json_end_array (json);
}

static void
write_files (ThrJson *json, const ThrTrace *trace)
{
  thr_json_begin_array (json, "files");
  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (trace->sources, i);

      thr_json_begin_object (json, NULL);
      thr_json_string (json, "path", thr_input_get_path (source->input));
      thr_json_string (json, "format", source->format);
      thr_json_string (json, "kernel", source->kernel_release);
      thr_json_string (json, "architecture", source->architecture);
      thr_json_string (json, "clock", source->clock);
      thr_json_end_object (json);
    }
  thr_json_end_array (json);
}

static void
write_entry_time (ThrJson *json, const char *key, const ThrTrace *trace, ThrEntryId entry)
{
  if (trace->entries.length > 0)
    thr_json_int (json, key, thr_trace_get_entry_time (trace, entry));
  else
    thr_json_null (json, key);
}

static void
print_json (GString *output, const ThrTrace *trace, const GArray *counts)
{
  const ThrSource *first_source = g_ptr_array_index (trace->sources, 0);
  ThrJson json = { output };

  thr_json_begin_object (&json, NULL);
  thr_json_string (&json, "format", first_source->format);
  thr_json_int (&json, "events", trace->entries.length);
  thr_json_int (&json, "cpus", thr_trace_count_cpus (trace));
  thr_json_string (&json, "time_unit", trace->time_unit == THR_UNIT_TICKS ? "ticks" : "ns");
  write_entry_time (&json, "first_ts", trace, 0);
  write_entry_time (&json, "last_ts", trace, trace->entries.length - 1);

  thr_json_begin_object (&json, "event_counts");
  for (guint i = 0; i < counts->len; i++)
    {
      thr_json_key (&json, thr_text_from_string (g_array_index (counts, EventCount, i).name));
      thr_json_int (&json, NULL, g_array_index (counts, EventCount, i).count);
    }
  thr_json_end_object (&json);

  thr_json_value (&json, "lost_events",
                  &(ThrValue){ THR_VALUE_UNSIGNED, .as_unsigned = thr_trace_count_lost_events (trace) });
  write_strings (&json, "warnings", trace->warnings);
  write_strings (&json, "notices", trace->notices);
  write_files (&json, trace);
  thr_json_end_object (&json);
  g_string_append_c (output, '\n');
}

/* Leaves the line out if there is no @value. */
static void
print_line (GString *output, const char *label, const char *value)
{
  const guint label_width = 13;

  if (value == NULL)
    return;

  thr_columns_append_left (output, label, label_width);
  thr_string_append_printable (g_string_append_c (output, ' '), thr_text_from_string (value));
  g_string_append_c (output, '\n');
}

static void
print_count (GString *output, const char *label, guint64 count)
{
  g_autofree char *text = g_strdup_printf ("%'llu", (unsigned long long) count);

  print_line (output, label, text);
}

static void
print_for_people (GString *output, const ThrTrace *trace, GArray *counts)
{
  g_autofree char *start = thr_time_format (trace->time_unit, trace->start);
  g_autofree char *end = thr_time_format (trace->time_unit, trace->end);
  g_autofree char *duration = thr_time_format_duration (trace->time_unit, trace->end - trace->start);
  g_autofree char *range = g_strdup_printf (_ ("%s, from %s to %s"), duration, start, end);
  guint n_tasks = 0;

  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (trace->sources, i);

      print_line (output, _ ("File"), thr_input_get_path (source->input));
      print_line (output, _ ("Format"), source->format);
      print_line (output, _ ("Kernel"), source->kernel_release);
      print_line (output, _ ("Architecture"), source->architecture);
      print_line (output, _ ("Clock"), source->clock);
    }

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    n_tasks += trace->tasks[task].pid > 0;

  print_line (output, _ ("Time"), trace->entries.length > 0 ? range : NULL);
  print_count (output, _ ("CPUs"), thr_trace_count_cpus (trace));
  print_count (output, _ ("Tasks"), n_tasks);
  print_count (output, _ ("Events"), trace->entries.length);
  if (thr_trace_count_lost_events (trace) > 0)
    print_count (output, _ ("Lost events"), thr_trace_count_lost_events (trace));

  g_array_sort (counts, compare_counts);
  for (guint i = 0; i < counts->len; i++)
    g_string_append_printf (output, "%s%'12u  %s\n", i == 0 ? "\n" : "",
                            g_array_index (counts, EventCount, i).count,
                            g_array_index (counts, EventCount, i).name);
}

ThrExitStatus
thr_info_command (ThrInvocation *invocation)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES);
  g_autoptr (GArray) counts = NULL;

  /* The JSON holds the loader's warnings, so they must not be translated. */
  if (as_json)
    setlocale (LC_ALL, "C");
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);

  if (status != THR_EXIT_DONE)
    return status;

  counts = count_events (invocation->trace);
  if (as_json)
    print_json (invocation->output, invocation->trace, counts);
  else
    print_for_people (invocation->output, invocation->trace, counts);
  return THR_EXIT_DONE;
}
