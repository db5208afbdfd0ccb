/* Laid out like `trace-cmd report -t`, so that it can be read back. */

#include "core/export/report-text.h"

#include "core/export/report-format.h"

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
  const ThrStream *stream = &trace->streams[trace->entries.stream[record->entry]];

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
  const ThrEntries *entries = &writer->trace->entries;
  guint8 detail = entries->detail[record->entry];
  GString *output = writer->output;
  gsize start;

  append_instance (output, writer->trace, entries->stream[record->entry]);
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

const ThrReportFormat thr_report_text = { "text", append_header, append_entry };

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
