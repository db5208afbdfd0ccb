/* The formats of a report. Workers format runs of entries side by side, and take turns to write them. */

#include "core/export/report.h"

#include "core/access/column.h"
#include "core/export/table-writer.h"
#include "core/model/json.h"

/* A few times what a worker gathers from ordinary events before its turn. */
#define MAX_BUFFERED ((gsize) 16 << 20)

/* One worker's share of a report. */
typedef struct
{
  const ThrReportFormat *format;
  const ThrVisibility *visibility;
  const ThrTrace *trace;
  ThrColumn *const *columns; /* by ThrColumnKind */
  GOutputStream *stream;
  GCancellable *cancellable;
  GString *output;
} Writer;

struct _ThrReportFormat
{
  const char *name;
  void (*append_header) (const ThrTrace *trace, GString *output); /* optional */
  void (*append_entry) (Writer *writer, ThrEntryCursor *cursor);
};

static inline ThrValue
get_value (const Writer *self, ThrColumnKind kind, ThrEntryCursor *cursor)
{
  return thr_column_get_value (self->columns[kind], cursor);
}

/* CSV: the list's columns, for spreadsheets */

static void
append_csv_header (const ThrTrace *trace, GString *output)
{
  g_string_append (output, "index,ts,cpu,pid,task,flags,system,event,info\n");
}

static void
append_csv_entry (Writer *writer, ThrEntryCursor *cursor)
{
  static const ThrColumnKind numbers[] = { THR_COLUMN_NUMBER, THR_COLUMN_TIME, THR_COLUMN_CPU,
                                           THR_COLUMN_PID };
  static const ThrColumnKind texts[] = { THR_COLUMN_TASK, THR_COLUMN_FLAGS, THR_COLUMN_SYSTEM,
                                         THR_COLUMN_EVENT, THR_COLUMN_INFO };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      ThrValue value = get_value (writer, numbers[i], cursor);

      if (value.kind != THR_VALUE_NONE)
        thr_string_append_signed (writer->output, value.as_signed);
      g_string_append_c (writer->output, ',');
    }

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      ThrValue value = get_value (writer, texts[i], cursor);

      thr_csv_append_text (writer->output, value.kind != THR_VALUE_NONE ? value.as_string : THR_TEXT (""));
      g_string_append_c (writer->output, i + 1 < G_N_ELEMENTS (texts) ? ',' : '\n');
    }
}

static const ThrReportFormat report_csv = { "csv", append_csv_header, append_csv_entry };

/* JSON Lines: one object for each entry, with every field. Scripts rely on its keys. */

#define MAX_MARKER_FIELDS 256

static void
append_fields (ThrJson *json, ThrEntryCursor *cursor)
{
  thr_json_begin_object (json, "fields");
  for (ThrFieldIter fields = thr_field_iter_over_declared (cursor); thr_field_iter_next (&fields);)
    {
      thr_json_key (json, fields.name);
      thr_json_value (json, NULL, &fields.value);
    }
  thr_json_end_object (json);
}

static gboolean
is_among (ThrText key, const ThrText *keys, guint n_keys)
{
  for (guint i = 0; i < n_keys; i++)
    if (thr_text_equal (key, keys[i]))
      return TRUE;
  return FALSE;
}

/* Of a key that is repeated, filters read the first value, where most parsers of JSON would take the last. */
static void
append_marker_keys (ThrJson *json, ThrEntryCursor *cursor)
{
  ThrFieldIter fields = thr_field_iter_over_keys (cursor);
  ThrText keys[MAX_MARKER_FIELDS];

  if (fields.name.length == 0)
    return;

  thr_json_begin_object (json, "marker");
  thr_json_text (json, "name", fields.name);
  thr_json_begin_object (json, "fields");
  for (guint i = 0; i < MAX_MARKER_FIELDS && thr_field_iter_next (&fields); i++)
    {
      keys[i] = fields.name;
      if (is_among (fields.name, keys, i))
        continue;
      thr_json_key (json, fields.name);
      thr_json_value (json, NULL, &fields.value);
    }
  thr_json_end_object (json);
  thr_json_end_object (json);
}

static void
append_jsonl_entry (Writer *writer, ThrEntryCursor *cursor)
{
  static const struct
  {
    const char *key;
    ThrColumnKind kind;
  } members[] = {
    { "index", THR_COLUMN_NUMBER }, { "ts", THR_COLUMN_TIME },   { "cpu", THR_COLUMN_CPU },
    { "pid", THR_COLUMN_PID },      { "task", THR_COLUMN_TASK }, { "system", THR_COLUMN_SYSTEM },
    { "event", THR_COLUMN_EVENT },  { "info", THR_COLUMN_INFO },
  };
  ThrJson json = { writer->output };
  ThrValue value;

  thr_json_begin_object (&json, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    {
      value = get_value (writer, members[i].kind, cursor);
      thr_json_value (&json, members[i].key, &value);
    }
  append_fields (&json, cursor);
  thr_json_int (&json, "visible", thr_visibility_get_flags (writer->visibility, cursor->entry));
  append_marker_keys (&json, cursor);

  value = get_value (writer, THR_COLUMN_BUFFER, cursor);
  if (value.kind != THR_VALUE_NONE)
    thr_json_value (&json, "buffer", &value);
  if (writer->trace->sources->len > 1)
    thr_json_int (&json, "source", thr_trace_get_entry_task (writer->trace, cursor->entry)->source->index);

  thr_json_end_object (&json);
  g_string_append_c (writer->output, '\n');
}

static const ThrReportFormat report_jsonl = { "jsonl", NULL, append_jsonl_entry };

/* Text: laid out like `trace-cmd report -t`, so that it can be read back */

#define NAME_WIDTH 16
#define PID_WIDTH 5
#define SECONDS_WIDTH 5
#define TICKS_WIDTH 12
#define EVENT_WIDTH 22

static void
append_spaces (GString *output, gssize count)
{
  if (count > 0)
    memset (thr_string_extend (output, count), ' ', count);
}

/* Fills with spaces to @width bytes after @start. */
static void
pad_from (GString *output, gsize start, gssize width)
{
  append_spaces (output, width - (gssize) (output->len - start));
}

static void
append_header (const ThrTrace *trace, GString *output)
{
  guint n_cpus = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (thr_cpu_is_real (&trace->cpus[cpu]))
      n_cpus = MAX (n_cpus, trace->cpus[cpu].number + 1);
  g_string_append_printf (output, "cpus=%u\n", n_cpus);
}

static void
append_instance (GString *output, const ThrTrace *trace, ThrStreamId stream)
{
  const char *name = trace->buffers[trace->streams[stream].buffer].name;

  if (name[0] != '\0')
    {
      thr_string_append (output, thr_text_from_string (name));
      thr_string_append (output, THR_TEXT (": "));
    }
}

static void
append_gap (Writer *writer, const ThrRecord *record)
{
  const ThrGap *gap = thr_trace_find_gap_before (writer->trace, record->entry);

  g_string_append_printf (writer->output, "CPU:%u [", writer->trace->cpus[record->cpu].number);
  if (gap != NULL && gap->n_lost > 0)
    g_string_append_printf (writer->output, "%" G_GUINT64_FORMAT " ", gap->n_lost);
  g_string_append (writer->output, "EVENTS DROPPED]\n");
}

/* As the kernel's record-tgid option has it. No layout has both this and an instance's name. */
static void
append_process (Writer *writer, const ThrRecord *record)
{
  const ThrTrace *trace = writer->trace;
  const ThrProcess *process = trace->tasks[record->task].process;
  const ThrStream *stream = &trace->streams[thr_trace_get_entry_stream (trace, record->entry)];

  if (trace->processes->len == 0 || trace->buffers[stream->buffer].name[0] != '\0')
    return;

  thr_string_append (writer->output, THR_TEXT (" ("));
  if (process != NULL)
    thr_string_append_padded (writer->output, process->pid, PID_WIDTH, ' ');
  else
    thr_string_append (writer->output, THR_TEXT ("-----"));
  g_string_append_c (writer->output, ')');
}

static void
append_task_and_cpu (Writer *writer, const ThrRecord *record, gboolean with_process)
{
  const ThrTask *task = &writer->trace->tasks[record->task];
  ThrText name = thr_text_from_string (thr_task_get_name_at (task, record->time));
  GString *output = writer->output;
  gsize start;

  append_spaces (output, NAME_WIDTH - (gssize) name.length);
  thr_string_append (output, name);
  g_string_append_c (output, '-');

  start = output->len;
  thr_string_append_signed (output, task->pid);
  pad_from (output, start, PID_WIDTH);
  if (with_process)
    append_process (writer, record);

  thr_string_append (output, THR_TEXT (" ["));
  if (thr_cpu_is_real (&writer->trace->cpus[record->cpu]))
    thr_string_append_padded (output, writer->trace->cpus[record->cpu].number, 3, '0');
  else
    thr_string_append (output, THR_TEXT ("---"));
  thr_string_append (output, THR_TEXT ("] "));
}

/* Not its info, which in some formats has the function's name already. */
static void
append_marker (ThrEntryCursor *cursor, GString *output)
{
  thr_string_append (output, THR_TEXT ("tracing_mark_write: "));
  thr_string_append_printable (output, thr_entry_cursor_get_marker_text (cursor));
}

/* As in the kernel's text, ticks are a whole number. */
static void
append_time (GString *output, const ThrRecord *record)
{
  if (record->type->source->counts_ticks)
    {
      thr_string_append_padded (output, record->time, TICKS_WIDTH, ' ');
      return;
    }

  thr_string_append_padded (output, record->time / THR_NS_PER_SECOND, SECONDS_WIDTH, ' ');
  g_string_append_c (output, '.');
  thr_string_append_padded (output, record->time % THR_NS_PER_SECOND, 9, '0');
}

static void
append_line (Writer *writer, ThrEntryCursor *cursor, gboolean with_process)
{
  const ThrRecord *record = thr_entry_cursor_read (cursor);
  const ThrTrace *trace = writer->trace;
  GString *output = writer->output;
  gsize start;

  append_instance (output, writer->trace, thr_trace_get_entry_stream (trace, record->entry));
  if (thr_trace_get_entry_detail (trace, record->entry) & THR_DETAIL_AFTER_GAP)
    append_gap (writer, record);
  append_task_and_cpu (writer, record, with_process);

  start = output->len;
  thr_column_append_text (writer->columns[THR_COLUMN_FLAGS], cursor, output);
  if (output->len > start)
    g_string_append_c (output, ' ');

  append_time (output, record);
  thr_string_append (output, THR_TEXT (": "));

  start = output->len;
  thr_string_append (output, thr_text_from_string (record->type->name));
  thr_string_append (output, THR_TEXT (": "));
  pad_from (output, start, EVENT_WIDTH);

  if (thr_entry_cursor_is_marker (cursor))
    append_marker (cursor, output);
  else
    thr_column_append_text (writer->columns[THR_COLUMN_INFO], cursor, output);
  g_string_append_c (output, '\n');
}

/* In the kernel's words, for a loss that its event does not follow. */
static void
append_lone_gap (GString *output, const ThrTrace *trace, const ThrGap *gap)
{
  append_instance (output, trace, gap->stream);
  g_string_append_printf (output, "CPU:%u [LOST ", trace->cpus[trace->streams[gap->stream].cpu].number);
  if (gap->n_lost > 0)
    g_string_append_printf (output, "%" G_GUINT64_FORMAT " ", gap->n_lost);
  g_string_append (output, "EVENTS]\n");
}

static void
append_lone_gaps (GString *output, const ThrTrace *trace, const GArray *gaps)
{
  for (guint i = 0; i < gaps->len; i++)
    append_lone_gap (output, trace, &g_array_index (gaps, ThrGap, i));
}

static void
append_entry (Writer *writer, ThrEntryCursor *cursor)
{
  append_line (writer, cursor, FALSE);
  if (cursor->entry + 1 == writer->trace->entries.length)
    {
      g_autoptr (GArray) open_gaps = thr_find_open_gaps (writer->trace, cursor->entry);

      append_lone_gaps (writer->output, writer->trace, open_gaps);
    }
}

/* An entry that is not listed is here only for the loss before it. */
static void
append_part_entry (Writer *writer, ThrEntryCursor *cursor)
{
  if (thr_bitmap_get (writer->visibility->listed, cursor->entry))
    append_line (writer, cursor, TRUE);
  else
    append_lone_gap (writer->output, writer->trace, thr_trace_find_gap_before (writer->trace, cursor->entry));
}

static const ThrReportFormat report_text = { "text", append_header, append_entry };

/* The text, with each thread's process. */
static const ThrReportFormat part_format = { "part", append_header, append_part_entry };

/* As comments, which other programs skip. A main thread's name is cut short, or in no event at all. */
static void
append_process_names (GString *output, const ThrPart *part)
{
  const ThrTrace *trace = part->trace;
  g_autoptr (ThrBitmap) main_threads = thr_bitmap_new (trace->n_tasks);

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    {
      const ThrProcess *process = thr_trace_get_entry_task (trace, entry)->process;

      if (process != NULL && thr_bitmap_get (part->entries, entry))
        thr_bitmap_set (main_threads, process->main_thread);
    }

  for (guint i = 0; i < trace->processes->len; i++)
    {
      const ThrProcess *process = trace->processes->pdata[i];

      if (process->name != NULL && thr_bitmap_get (main_threads, process->main_thread))
        g_string_append_printf (output, "# process: %d %s\n", process->pid, process->name);
    }
}

gboolean
thr_report_write_part (const ThrPart *part,
                       ThrTrace *trace,
                       ThrOutputFile *output,
                       ThrProgress *progress,
                       GCancellable *cancellable,
                       GError **error)
{
  const ThrVisibility kept = { .trace = trace, .listed = part->entries };
  GOutputStream *stream = thr_output_file_get_stream (output);
  g_autofree char *head = part->narrowing != 0 ? thr_narrowing_format_line (part->narrowing) : g_strdup ("");
  g_autoptr (ThrBitmap) lines = thr_bitmap_new (trace->entries.length);
  g_autoptr (GString) tail = g_string_new (NULL);

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    if (thr_bitmap_get (part->entries, entry) || thr_part_find_gap_before (part, entry) != NULL)
      thr_bitmap_set (lines, entry);

  append_lone_gaps (tail, trace, part->open_gaps);
  append_process_names (tail, part);

  return g_output_stream_write_all (stream, head, strlen (head), NULL, cancellable, error)
         && thr_report_write (&part_format, &kept, lines, stream, progress, cancellable, error)
         && g_output_stream_write_all (stream, tail->str, tail->len, NULL, cancellable, error);
}

const ThrReportFormat *
thr_report_format_find (const char *name)
{
  const ThrReportFormat *formats[] = { &report_text, &report_csv, &report_jsonl };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (formats[i]->name, name))
      return formats[i];
  return NULL;
}

static gpointer
writer_new (gpointer template)
{
  Writer *self = g_memdup2 (template, sizeof *self);

  self->output = g_string_new (NULL);
  return self;
}

static void
writer_free (gpointer state)
{
  g_autofree Writer *self = state;

  g_string_free (self->output, TRUE);
}

static gboolean
flush (gpointer state, GError **error)
{
  Writer *self = state;
  gboolean succeeded = g_output_stream_write_all (self->stream, self->output->str, self->output->len, NULL,
                                                  self->cancellable, error);

  g_string_truncate (self->output, 0);
  return succeeded;
}

static gboolean
write_entry (ThrEntryCursor *cursor, gpointer state, GError **error)
{
  Writer *self = state;

  self->format->append_entry (self, cursor);
  return G_LIKELY (self->output->len < MAX_BUFFERED) || thr_scan_flush (cursor, error);
}

gboolean
thr_report_write (const ThrReportFormat *format,
                  const ThrVisibility *visibility,
                  const ThrBitmap *entries,
                  GOutputStream *stream,
                  ThrProgress *progress,
                  GCancellable *cancellable,
                  GError **error)
{
  ThrTrace *trace = visibility->trace;
  g_autoptr (GPtrArray) columns = thr_column_array_new ();
  g_autoptr (GString) header = g_string_new (NULL);
  Writer writer = { format, visibility, trace, NULL, stream, cancellable, header };
  ThrScan scan = { trace,
                   .entries = entries,
                   .progress = progress,
                   .new_state = writer_new,
                   .visit = write_entry,
                   .flush = flush,
                   .free_state = writer_free };

  for (ThrColumnKind kind = 0; kind < THR_N_BUILT_IN_COLUMNS; kind++)
    g_ptr_array_add (columns, thr_column_new (trace, kind));
  writer.columns = (ThrColumn *const *) columns->pdata;

  if (format->append_header != NULL)
    format->append_header (trace, header);
  return flush (&writer, error) && thr_scan_run (&scan, &writer, cancellable, error);
}
