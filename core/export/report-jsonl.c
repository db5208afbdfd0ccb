/* One JSON object a line, with every field. Its keys are a promise to scripts. */

#include "core/export/json.h"
#include "core/export/report-format.h"
#include "core/model/marker.h"
#include "core/query/named-field.h"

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
append_marker (ThrJson *json, const ThrRecord *record)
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
append_entry (ThrReportWriter *writer, const ThrRecord *record)
{
  const ThrTrace *trace = writer->trace;
  const ThrTask *task = &trace->tasks[record->task];
  const char *buffer = trace->buffers[trace->streams[trace->entries.stream[record->entry]].buffer].name;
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

  if (record->type->role == THR_ROLE_PRINT && (trace->entries.detail[record->entry] & THR_DETAIL_MARKER))
    append_marker (&json, record);
  if (buffer[0] != '\0')
    thr_json_string (&json, "buffer", buffer);
  if (trace->sources->len > 1)
    thr_json_int (&json, "source", task->source->index);

  thr_json_end_object (&json);
  g_string_append_c (writer->output, '\n');
}

const ThrReportFormat thr_report_jsonl = { "jsonl", NULL, append_entry };
