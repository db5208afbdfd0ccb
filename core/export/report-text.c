/* Laid out like `trace-cmd report -t`, so that it can be read back. */

#include "core/export/report-format.h"

#define NAME_WIDTH 16
#define PID_WIDTH 5
#define SECONDS_WIDTH 5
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
append_instance (ThrReportWriter *writer, const ThrStream *stream)
{
  const char *name = writer->trace->buffers[stream->buffer].name;

  if (name[0] != '\0')
    {
      thr_string_append (writer->output, thr_text_from_string (name));
      thr_string_append (writer->output, THR_TEXT (": "));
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

static void
append_line (ThrReportWriter *writer, const ThrRecord *record, gboolean with_process)
{
  const ThrEntries *entries = &writer->trace->entries;
  guint8 detail = entries->detail[record->entry];
  GString *output = writer->output;
  gsize start;

  append_instance (writer, &writer->trace->streams[entries->stream[record->entry]]);
  if (detail & THR_DETAIL_AFTER_GAP)
    append_gap (writer, record);
  append_task_and_cpu (writer, record, with_process);

  start = output->len;
  append_printable (writer, thr_record_append_flags, record);
  if (output->len > start)
    g_string_append_c (output, ' ');

  thr_string_append_padded (output, record->time / THR_NS_PER_SECOND, SECONDS_WIDTH, ' ');
  g_string_append_c (output, '.');
  thr_string_append_padded (output, record->time % THR_NS_PER_SECOND, 9, '0');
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

static void
append_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  append_line (writer, record, FALSE);
}

static void
append_part_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  append_line (writer, record, TRUE);
}

const ThrReportFormat thr_report_text = { "text", append_header, append_entry };
const ThrReportFormat thr_report_part = { "part", append_header, append_part_entry };
