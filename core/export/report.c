/* Formats pieces of the entries side by side, and writes them in order. */

#include "core/export/report.h"

#include "core/access/named-field.h"
#include "core/export/json.h"
#include "core/export/sheet-writer.h"
#include "core/model/marker.h"
#include "core/model/record.h"

/* One way of writing entries. */

/* One thread's share of a report. */
typedef struct
{
  const ThrVisibility *visibility;
  const ThrTrace *trace;
  GString *output;
  GString *scratch;
} ThrReportWriter;

struct _ThrReportFormat
{
  const char *name;
  void (*append_header) (ThrReportWriter *writer); /* optional */
  void (*append_entry) (ThrReportWriter *writer, const ThrRecord *record);
};

/* What @append gives for @record. It lasts until `scratch` is next used. */
static inline ThrText
thr_report_writer_capture (ThrReportWriter *self,
                           void (*append) (const ThrRecord *, GString *),
                           const ThrRecord *record)
{
  g_string_truncate (self->scratch, 0);
  append (record, self->scratch);
  return thr_text_from_buffer (self->scratch);
}

/* A table for spreadsheets, with the columns of the window's list. */

static void
csv_append_header (ThrReportWriter *writer)
{
  g_string_append (writer->output, "index,ts,cpu,pid,task,flags,system,event,info\n");
}

static void
append_number (GString *output, gint64 number)
{
  thr_string_append_signed (output, number);
  g_string_append_c (output, ',');
}

static void
append_cell (GString *output, ThrText text)
{
  thr_csv_append_text (output, text);
  g_string_append_c (output, ',');
}

static void
csv_append_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  const ThrTask *task = &writer->trace->tasks[record->task];
  GString *output = writer->output;

  append_number (output, record->entry);
  append_number (output, record->time);
  append_number (output, writer->trace->cpus[record->cpu].number);
  if (task->pid != THR_PID_UNKNOWN)
    thr_string_append_signed (output, task->pid);
  g_string_append_c (output, ',');

  append_cell (output, thr_text_from_string (thr_task_get_name_at (task, record->time)));
  append_cell (output, thr_report_writer_capture (writer, thr_record_append_flags, record));
  append_cell (output, thr_text_from_string (record->type->system != NULL ? record->type->system : ""));
  append_cell (output, thr_text_from_string (record->type->name));
  thr_csv_append_text (output, thr_report_writer_capture (writer, thr_record_append_info, record));
  g_string_append_c (output, '\n');
}

static const ThrReportFormat report_csv = { "csv", csv_append_header, csv_append_entry };

/* One JSON object a line, with every field. Its keys are a promise to scripts. */

#define MAX_MARKER_FIELDS 256

static void
append_fields (ThrJson *json, const ThrRecord *record)
{
  thr_json_begin_object (json, "fields");
  for (guint i = 0; i < record->type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (record->type->fields, i);
      ThrValue value = thr_record_get_value (record, field);

      thr_json_key (json, thr_text_from_string (field->name));
      thr_json_value (json, NULL, &value);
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
append_marker_fields (ThrJson *json, ThrText fields)
{
  ThrText keys[MAX_MARKER_FIELDS];
  ThrValue value;

  for (guint i = 0; i < MAX_MARKER_FIELDS && thr_marker_next_field (&fields, &keys[i], &value); i++)
    if (!is_among (keys[i], keys, i))
      {
        thr_json_key (json, keys[i]);
        thr_json_value (json, NULL, &value);
      }
}

static void
jsonl_append_marker (ThrJson *json, const ThrRecord *record)
{
  ThrText name, fields;

  if (!thr_marker_split (thr_record_get_marker_text (record), &name, &fields))
    return;

  thr_json_begin_object (json, "marker");
  thr_json_text (json, "name", name);
  thr_json_begin_object (json, "fields");
  append_marker_fields (json, fields);
  thr_json_end_object (json);
  thr_json_end_object (json);
}

static void
jsonl_append_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  const ThrTrace *trace = writer->trace;
  const ThrTask *task = &trace->tasks[record->task];
  const char *buffer =
      trace->buffers[trace->streams[thr_trace_get_entry_stream (trace, record->entry)].buffer].name;
  ThrJson json = { writer->output };

  thr_json_begin_object (&json, NULL);
  thr_json_int (&json, "index", record->entry);
  thr_json_int (&json, "ts", record->time);
  thr_json_int (&json, "cpu", trace->cpus[record->cpu].number);
  thr_json_pid (&json, "pid", task->pid);
  thr_json_string (&json, "task", thr_task_get_name_at (task, record->time));
  thr_json_string (&json, "system", record->type->system);
  thr_json_string (&json, "event", record->type->name);
  thr_json_text (&json, "info", thr_report_writer_capture (writer, thr_record_append_info, record));
  append_fields (&json, record);
  thr_json_int (&json, "visible", writer->visibility->visible[record->entry]);

  if (record->type->role == THR_ROLE_PRINT
      && (thr_trace_get_entry_detail (trace, record->entry) & THR_DETAIL_MARKER))
    jsonl_append_marker (&json, record);
  if (buffer[0] != '\0')
    thr_json_string (&json, "buffer", buffer);
  if (trace->sources->len > 1)
    thr_json_int (&json, "source", task->source->index);

  thr_json_end_object (&json);
  g_string_append_c (writer->output, '\n');
}

static const ThrReportFormat report_jsonl = { "jsonl", NULL, jsonl_append_entry };

/* Laid out like `trace-cmd report -t`, so that it can be read back. */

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
append_header (ThrReportWriter *writer)
{
  guint n_cpus = 0;

  for (guint cpu = 0; cpu < writer->trace->n_cpus; cpu++)
    n_cpus = MAX (n_cpus, writer->trace->cpus[cpu].number + 1);
  g_string_append_printf (writer->output, "cpus=%u\n", n_cpus);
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
append_gap (ThrReportWriter *writer, const ThrRecord *record)
{
  const ThrGap *gap = thr_trace_find_gap_before (writer->trace, record->entry);

  g_string_append_printf (writer->output, "CPU:%u [", writer->trace->cpus[record->cpu].number);
  if (gap != NULL && gap->n_lost > 0)
    g_string_append_printf (writer->output, "%" G_GUINT64_FORMAT " ", gap->n_lost);
  g_string_append (writer->output, "EVENTS DROPPED]\n");
}

/* As the kernel's record-tgid option has it. No layout has both this and an instance's name. */
static void
append_process (ThrReportWriter *writer, const ThrRecord *record)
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
append_task_and_cpu (ThrReportWriter *writer, const ThrRecord *record, gboolean with_process)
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
  thr_string_append_padded (output, writer->trace->cpus[record->cpu].number, 3, '0');
  thr_string_append (output, THR_TEXT ("] "));
}

/* Writes straight to the output, and goes back only if that was not printable. */
static void
append_printable (ThrReportWriter *writer,
                  void (*append) (const ThrRecord *, GString *),
                  const ThrRecord *record)
{
  gsize start = writer->output->len;
  ThrText text;

  append (record, writer->output);
  text = thr_text_skip (thr_text_from_buffer (writer->output), start);
  if (thr_text_span_printable_ascii (text) == text.length)
    return;

  thr_string_append (g_string_truncate (writer->scratch, 0), text);
  thr_string_append_printable (g_string_truncate (writer->output, start),
                               thr_text_from_buffer (writer->scratch));
}

/* Not its info, which in some formats has the function's name already. */
static void
append_marker (const ThrRecord *record, GString *output)
{
  thr_string_append (output, THR_TEXT ("tracing_mark_write: "));
  thr_string_append (output, thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]));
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
append_line (ThrReportWriter *writer, const ThrRecord *record, gboolean with_process)
{
  const ThrTrace *trace = writer->trace;
  guint8 detail = thr_trace_get_entry_detail (trace, record->entry);
  GString *output = writer->output;
  gsize start;

  append_instance (output, writer->trace, thr_trace_get_entry_stream (trace, record->entry));
  if (detail & THR_DETAIL_AFTER_GAP)
    append_gap (writer, record);
  append_task_and_cpu (writer, record, with_process);

  start = output->len;
  append_printable (writer, thr_record_append_flags, record);
  if (output->len > start)
    g_string_append_c (output, ' ');

  append_time (output, record);
  thr_string_append (output, THR_TEXT (": "));

  start = output->len;
  thr_string_append (output, thr_text_from_string (record->type->name));
  thr_string_append (output, THR_TEXT (": "));
  pad_from (output, start, EVENT_WIDTH);

  if (record->type->role == THR_ROLE_PRINT && (detail & THR_DETAIL_MARKER))
    append_printable (writer, append_marker, record);
  else
    append_printable (writer, thr_record_append_info, record);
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
append_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  append_line (writer, record, FALSE);
  if (record->entry + 1 == writer->trace->entries.length)
    {
      g_autoptr (GArray) open_gaps = thr_find_open_gaps (writer->trace, record->entry);

      append_lone_gaps (writer->output, writer->trace, open_gaps);
    }
}

/* An entry that is not listed is here only for the loss before it. */
static void
append_part_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  if (thr_bitmap_get (writer->visibility->listed, record->entry))
    append_line (writer, record, TRUE);
  else
    append_lone_gap (writer->output, writer->trace, thr_trace_find_gap_before (writer->trace, record->entry));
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

#define ENTRIES_PER_PIECE ((gsize) 16 << 10)

/* A few times what a piece of ordinary events takes. */
#define MAX_BUFFERED ((gsize) 16 << 20)

typedef struct
{
  ThrRecordReader *reader;
  ThrReportWriter writer;
} Worker;

typedef struct
{
  const ThrReportFormat *format;
  const ThrVisibility *visibility;
  const ThrBitmap *entries;
  GOutputStream *stream;
  ThrProgress *progress;
  GCancellable *cancellable;
  Worker **workers;

  /* Pieces are formatted at once, and take turns to write. */
  GMutex lock;
  GCond turn_changed;
  gsize turn;
  GError *error;
  gint has_failed;
} Report;

const ThrReportFormat *
thr_report_format_find (const char *name)
{
  const ThrReportFormat *formats[] = { &report_text, &report_csv, &report_jsonl };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (formats[i]->name, name))
      return formats[i];
  return NULL;
}

static Worker *
worker_new (const ThrVisibility *visibility)
{
  Worker *worker = g_new (Worker, 1);

  worker->reader = thr_record_reader_new (visibility->trace);
  worker->writer =
      (ThrReportWriter){ visibility, visibility->trace, g_string_new (NULL), g_string_new (NULL) };
  return worker;
}

static void
worker_free (Worker *worker)
{
  thr_record_reader_free (worker->reader);
  g_string_free (worker->writer.output, TRUE);
  g_string_free (worker->writer.scratch, TRUE);
  g_free (worker);
}

/* Empties @output. The turn stays with @piece unless this is its end. */
static void
write_in_turn (Report *self, gsize piece, GString *output, gboolean is_end)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->turn != piece)
    g_cond_wait (&self->turn_changed, &self->lock);

  if (self->error == NULL
      && !g_output_stream_write_all (self->stream, output->str, output->len, NULL, self->cancellable,
                                     &self->error))
    g_atomic_int_set (&self->has_failed, TRUE);

  g_string_truncate (output, 0);
  self->turn += is_end;
  g_cond_broadcast (&self->turn_changed);
}

static void
write_piece (gsize piece, guint worker_index, gpointer data)
{
  Report *self = data;
  gsize length = self->visibility->trace->entries.length;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, length);
  Worker *worker;

  if (self->workers[worker_index] == NULL)
    self->workers[worker_index] = worker_new (self->visibility);
  worker = self->workers[worker_index];

  if (piece == 0 && self->format->append_header != NULL)
    self->format->append_header (&worker->writer);

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end && !g_atomic_int_get (&self->has_failed); entry++)
    {
      if (self->entries == NULL || thr_bitmap_get (self->entries, entry))
        self->format->append_entry (&worker->writer, thr_record_reader_read (worker->reader, entry));
      if (G_UNLIKELY (worker->writer.output->len >= MAX_BUFFERED))
        write_in_turn (self, piece, worker->writer.output, FALSE);
    }

  write_in_turn (self, piece, worker->writer.output, TRUE);
  thr_progress_set (self->progress, end, length);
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
  g_autofree Worker **workers = g_new0 (Worker *, thr_parallel_count_workers ());
  Report self = { format, visibility, entries, stream, progress, cancellable, workers };
  gboolean finished;

  g_mutex_init (&self.lock);
  g_cond_init (&self.turn_changed);
  finished = thr_parallel_for (visibility->trace->entries.length / ENTRIES_PER_PIECE + 1, write_piece, &self,
                               cancellable, error);
  g_cond_clear (&self.turn_changed);
  g_mutex_clear (&self.lock);

  for (guint i = 0; i < thr_parallel_count_workers (); i++)
    g_clear_pointer (&workers[i], worker_free);

  if (self.error == NULL)
    return finished;
  g_propagate_error (finished ? error : NULL, self.error);
  return FALSE;
}
