/* The table of the event list's columns. */

#include "ui/list/column.h"

#include "core/model/record-reader.h"

#include <glib/gi18n.h>

enum
{
  MAX_NAME_CHARS = 22,
  INFO_CHARS = 36,
  SWATCH_CHARS = 2,
};

static guint
count_digits (guint64 number)
{
  guint digits = 1;

  for (; number >= 10; number /= 10)
    digits++;
  return digits;
}

static guint
widen_for_name (guint n_chars, const char *name)
{
  guint length = g_utf8_strlen (name, -1);

  return MAX (n_chars, MIN (length, MAX_NAME_CHARS));
}

static void
append_number (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  thr_string_append_unsigned (text, record->entry);
}

static guint
measure_number (ThrTrace *trace)
{
  return count_digits (trace->entries.length);
}

static void
append_time (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  thr_time_append_seconds (text, record->time);
}

static guint
measure_time (ThrTrace *trace)
{
  return count_digits (trace->end / THR_NS_PER_SECOND) + strlen (".123456789");
}

static void
append_file_name (const ThrSource *source, GString *text)
{
  g_autofree char *name = g_path_get_basename (thr_input_get_path (source->input));

  thr_string_append_printable (text, thr_text_from_string (name));
}

static void
append_file (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  append_file_name (trace->cpus[record->cpu].source, text);
}

static guint
measure_file (ThrTrace *trace)
{
  g_autoptr (GString) name = g_string_new (NULL);
  guint n_chars = 0;

  if (trace->sources->len < 2)
    return 0;

  for (guint i = 0; i < trace->sources->len; i++)
    {
      append_file_name (g_ptr_array_index (trace->sources, i), g_string_truncate (name, 0));
      n_chars = widen_for_name (n_chars, name->str);
    }
  return n_chars;
}

static void
append_buffer (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  const ThrStream *stream = &trace->streams[trace->entries.stream[record->entry]];

  thr_string_append_printable (text, thr_text_from_string (trace->buffers[stream->buffer].name));
}

static guint
measure_buffer (ThrTrace *trace)
{
  guint n_chars = 0;

  for (guint i = 0; i < trace->n_buffers; i++)
    if (trace->buffers[i].n_entries > 0)
      {
        g_autofree char *name = thr_text_to_printable (thr_text_from_string (trace->buffers[i].name));

        n_chars = widen_for_name (n_chars, name);
      }
  return n_chars;
}

static void
append_cpu (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  thr_string_append_unsigned (text, trace->cpus[record->cpu].number);
}

static guint
measure_cpu (ThrTrace *trace)
{
  guint32 highest = 0;

  for (guint i = 0; i < trace->n_cpus; i++)
    highest = MAX (highest, trace->cpus[i].number);
  return count_digits (highest);
}

static void
append_task (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  g_string_append (text, thr_trace_get_entry_task_name (trace, record->entry));
}

static guint
measure_task (ThrTrace *trace)
{
  guint n_chars = 0;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (trace->tasks[task].n_entries > 0)
      n_chars = widen_for_name (n_chars, trace->tasks[task].name);
  return SWATCH_CHARS + n_chars;
}

static void
append_pid (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  gint32 pid = thr_trace_get_entry_task (trace, record->entry)->pid;

  if (pid != THR_PID_UNKNOWN)
    thr_string_append_signed (text, pid);
}

static guint
measure_pid (ThrTrace *trace)
{
  gint32 highest = 0;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    highest = MAX (highest, trace->tasks[task].pid);
  return count_digits (highest);
}

static void
append_printable (void (*append_raw) (const ThrRecord *, GString *), const ThrRecord *record, GString *text)
{
  g_autoptr (GString) raw = g_string_new (NULL);

  append_raw (record, raw);
  thr_string_append_printable (text, thr_text_from_buffer (raw));
}

static void
append_flags (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  append_printable (thr_record_append_flags, record, text);
}

/* A file has flags for all of its events or for none, so a few entries tell. */
static guint
measure_flags (ThrTrace *trace)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) flags = g_string_new (NULL);
  guint64 step = trace->entries.length / 8 + 1;
  guint n_chars = 0;

  for (guint64 entry = 0; entry < trace->entries.length; entry += step)
    {
      append_flags (trace, thr_record_reader_read (reader, entry), g_string_truncate (flags, 0));
      n_chars = widen_for_name (n_chars, flags->str);
    }
  return n_chars;
}

static void
append_event (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  thr_string_append_printable (text, thr_text_from_string (record->type->name));
}

static guint
measure_event (ThrTrace *trace)
{
  gsize n_chars = 1;

  for (guint i = 0; i < trace->types->len; i++)
    if (thr_trace_get_type (trace, i)->n_entries > 0)
      n_chars = MAX (n_chars, strlen (thr_trace_get_type (trace, i)->recorded_as->name));
  return MIN (n_chars, MAX_NAME_CHARS);
}

static void
append_info (const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  append_printable (thr_record_append_info, record, text);
}

static guint
measure_info (ThrTrace *trace)
{
  return INFO_CHARS;
}

static const ThrColumnKind kinds[] = {
  /* Translators: the title of the column that numbers events. */
  { N_ ("#"), THR_COLUMN_RIGHT_ALIGNED | THR_COLUMN_DIM, append_number, measure_number },
  { N_ ("Time"), THR_COLUMN_RIGHT_ALIGNED, append_time, measure_time },
  { N_ ("File"), 0, append_file, measure_file },
  { N_ ("Buffer"), 0, append_buffer, measure_buffer },
  { N_ ("CPU"), THR_COLUMN_RIGHT_ALIGNED, append_cpu, measure_cpu },
  { N_ ("Task"), THR_COLUMN_TASK_COLOUR, append_task, measure_task },
  { N_ ("PID"), THR_COLUMN_RIGHT_ALIGNED, append_pid, measure_pid },
  { N_ ("Flags"), THR_COLUMN_DIM, append_flags, measure_flags },
  { N_ ("Event"), 0, append_event, measure_event },
  { N_ ("Info"), THR_COLUMN_EXPANDS, append_info, measure_info },
};

GArray *
thr_columns_new_for_trace (ThrTrace *trace)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (ThrColumn));

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      ThrColumn column = { .kind = &kinds[i] };
      guint n_chars = kinds[i].measure (trace);

      if (n_chars == 0)
        continue;

      /* Titles are in another font, in which capitals are wider. */
      column.n_chars = MAX (n_chars, g_utf8_strlen (thr_column_get_title (&column), -1) + 1);
      g_array_append_val (columns, column);
    }
  return columns;
}

const char *
thr_column_get_title (const ThrColumn *self)
{
  return _ (self->kind->title);
}
