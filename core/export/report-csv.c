/* A table for spreadsheets, with the columns of the window's list. */

#include "core/export/csv.h"
#include "core/export/report-format.h"

static void
append_header (ThrReportWriter *writer)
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
append_entry (ThrReportWriter *writer, const ThrRecord *record)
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

const ThrReportFormat thr_report_csv = { "csv", append_header, append_entry };
