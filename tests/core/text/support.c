#include "tests/core/text/support.h"

#include "core/model/record.h"
#include "core/track/tracks.h"

ThrTrace *
load_text (ThrText text, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text.data, text.length);
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("text", bytes);
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_loader_add_input (loader, input, 0);
  return thr_loader_run (loader, NULL, error);
}

ThrTrace *
load_string (const char *text)
{
  g_autoptr (GError) error = NULL;
  ThrTrace *trace = load_text (thr_text_from_string (text), &error);

  g_assert_no_error (error);
  return trace;
}

void
add_test_for_each_case (const char *prefix, GTestDataFunc func)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "data", "text", "cases", NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  g_assert_nonnull (listing);
  while ((name = g_dir_read_name (listing)) != NULL)
    if (!g_str_has_suffix (name, ".expect.json"))
      {
        g_autofree char *test = g_strconcat (prefix, "/", name, NULL);

        g_test_add_data_func_full (test, g_build_filename (folder, name, NULL), func, g_free);
      }
}

GBytes *
read_file (const char *path)
{
  char *contents;
  gsize size;

  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  return g_bytes_new_take (contents, size);
}

ThrText
get_text (GBytes *bytes)
{
  return (ThrText){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}

static void
append_fields (const ThrRecord *record, GString *string)
{
  for (guint i = 0; i < record->type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (record->type->fields, i);
      ThrValue value = thr_record_get_value (record, field);
      const char *quote = value.kind == THR_VALUE_STRING ? "'" : "";

      if (value.kind == THR_VALUE_NONE)
        continue;
      g_string_append_printf (string, " %s=%s", field->name, quote);
      thr_value_append (&value, string);
      g_string_append (string, quote);
    }
}

static void
append_entry (const ThrTrace *trace, const ThrRecord *record, Description parts, GString *line)
{
  const ThrEntries *entries = &trace->entries;
  ThrEntryId entry = record->entry;
  ThrTaskId subject = thr_entries_get_subject (entries, entry);

  g_assert_nonnull (record->data);
  g_string_append_printf (line, "%" G_GINT64_FORMAT " %u %d %s", thr_entries_get_time (entries, entry),
                          trace->cpus[thr_trace_get_entry_cpu (trace, entry)].number,
                          thr_trace_get_entry_task (trace, entry)->pid,
                          thr_trace_get_entry_type (trace, entry)->name);
  if (parts & DESCRIBE_TASK_NAME)
    g_string_append_printf (line, " (%s)", thr_trace_get_entry_task_name (trace, entry));
  if (parts & DESCRIBE_DETAIL)
    g_string_append_printf (
        line, " [%s %d %#x]",
        trace->buffers[trace->streams[thr_entries_get_kind (entries, entry)->stream].buffer].name,
        subject != THR_TASK_NONE ? trace->tasks[subject].pid : -1,
        thr_entries_get_kind (entries, entry)->detail & (THR_DETAIL_VALUE_MASK | THR_DETAIL_AFTER_GAP));
  if (parts & DESCRIBE_FIELDS)
    append_fields (record, line);
  if (parts & DESCRIBE_INFO)
    {
      g_string_append (line, " | ");
      thr_record_append_info (record, line);
    }
}

char *
describe_entries (ThrTrace *trace, Description parts)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) line = g_string_new (NULL);
  GString *string = g_string_new (NULL);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      append_entry (trace, thr_record_reader_read (reader, entry), parts, g_string_truncate (line, 0));
      thr_string_append_printable (string, thr_text_from_buffer (line));
      g_string_append_c (string, '\n');
    }
  return g_string_free (string, FALSE);
}

static void
append_slices (const ThrSliceTrack *track, GString *string)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    for (guint32 i = 0; i < track->rows[depth].length; i++)
      {
        ThrSlice slice = thr_slice_track_get (track, depth, i);

        g_string_append_printf (string,
                                "%s %" G_GINT64_FORMAT " %u %" G_GINT64_FORMAT "+%" G_GINT64_FORMAT " %s\n",
                                track->class->category, track->owner.number, depth, slice.start,
                                slice.end - slice.start, slice.name);
      }
}

char *
describe_tracks (ThrTrace *trace)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  GString *string = g_string_new (NULL);

  for (guint i = 0; i < tracks->slices->len; i++)
    append_slices (g_ptr_array_index (tracks->slices, i), string);

  for (guint i = 0; i < tracks->counters->len; i++)
    {
      const ThrCounter *counter = g_ptr_array_index (tracks->counters, i);

      for (guint32 sample = 0; sample < counter->length; sample++)
        g_string_append_printf (string, "%s %" G_GINT64_FORMAT " %.0f\n", counter->name,
                                thr_counter_get_time (counter, sample),
                                thr_counter_get_real (counter, sample));
    }

  for (const ThrCpu *cpu = trace->cpus; cpu < trace->cpus + trace->n_cpus; cpu++)
    for (guint32 run = 0; !cpu->runs.inferred && run < cpu->runs.length; run++)
      g_string_append_printf (string, "run %u %u %d\n", cpu->number, cpu->runs.start[run],
                              thr_cpu_runs_get_task (&cpu->runs, run) < trace->n_tasks
                                  ? trace->tasks[thr_cpu_runs_get_task (&cpu->runs, run)].pid
                                  : -1);
  return g_string_free (string, FALSE);
}

void
assert_same_lines (const char *got, const char *wanted)
{
  ThrText got_rest = thr_text_from_string (got);
  ThrText wanted_rest = thr_text_from_string (wanted);

  while (got_rest.length > 0 || wanted_rest.length > 0)
    {
      g_autofree char *got_line = thr_text_to_printable (thr_text_split (&got_rest, '\n'));
      g_autofree char *wanted_line = thr_text_to_printable (thr_text_split (&wanted_rest, '\n'));

      g_assert_cmpstr (got_line, ==, wanted_line);
    }
}
