/* The table of the event list's columns. */

#include "ui/list/column.h"

#include "core/access/named-field.h"
#include "core/model/record.h"
#include "core/model/trace.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

enum
{
  MAX_NAME_CHARS = 22,
  INFO_CHARS = 36,
  SWATCH_CHARS = 2,
  NUMBER_CHARS = 8,
  WORD_CHARS = 16,
  MAX_TITLE_BYTES = 100,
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
append_number (const ThrListCell *cell, GString *text)
{
  thr_string_append_unsigned (text, cell->record->entry);
}

static guint
measure_number (ThrTrace *trace)
{
  return count_digits (trace->entries.length);
}

static gboolean
has_sign (ThrTimeMode mode)
{
  return mode == THR_TIME_FROM_A || mode == THR_TIME_FROM_PREVIOUS_ROW;
}

static void
append_time (const ThrListCell *cell, GString *text)
{
  ThrTime origin = cell->column->time_origin;

  if (cell->column->time_mode == THR_TIME_FROM_PREVIOUS_ROW)
    {
      ThrEntryId previous = thr_bitmap_previous (cell->listed, cell->record->entry);

      if (previous == THR_BITMAP_NONE)
        return;
      origin = thr_trace_get_entry_time (cell->trace, previous);
    }

  if (has_sign (cell->column->time_mode) && cell->record->time >= origin)
    g_string_append_c (text, '+');
  thr_time_append (text, cell->trace->time_unit, cell->record->time - origin);
}

static guint
measure_time (ThrTrace *trace)
{
  if (trace->time_unit == THR_UNIT_TICKS)
    return count_digits (trace->end);
  return count_digits (trace->end / THR_NS_PER_SECOND) + strlen (".123456789");
}

static void
append_file_name (const ThrTrace *trace, const ThrSource *source, GString *text)
{
  g_autofree char *name = thr_source_format_name (source, trace);

  g_string_append (text, name);
}

static void
append_file (const ThrListCell *cell, GString *text)
{
  append_file_name (cell->trace, cell->trace->cpus[cell->record->cpu].source, text);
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
      append_file_name (trace, g_ptr_array_index (trace->sources, i), g_string_truncate (name, 0));
      n_chars = widen_for_name (n_chars, name->str);
    }
  return n_chars;
}

static void
append_buffer (const ThrListCell *cell, GString *text)
{
  const ThrStream *stream =
      &cell->trace->streams[thr_trace_get_entry_stream (cell->trace, cell->record->entry)];

  thr_string_append_printable (text, thr_text_from_string (cell->trace->buffers[stream->buffer].name));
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
append_cpu (const ThrListCell *cell, GString *text)
{
  thr_string_append_unsigned (text, cell->trace->cpus[cell->record->cpu].number);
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
append_task (const ThrListCell *cell, GString *text)
{
  g_string_append (text, thr_trace_get_entry_task_name (cell->trace, cell->record->entry));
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
append_pid (const ThrListCell *cell, GString *text)
{
  gint32 pid = thr_trace_get_entry_task (cell->trace, cell->record->entry)->pid;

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
append_flags (const ThrListCell *cell, GString *text)
{
  append_printable (thr_record_append_flags, cell->record, text);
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
      append_printable (thr_record_append_flags, thr_record_reader_read (reader, entry),
                        g_string_truncate (flags, 0));
      n_chars = widen_for_name (n_chars, flags->str);
    }
  return n_chars;
}

static void
append_event (const ThrListCell *cell, GString *text)
{
  thr_string_append_printable (text, thr_text_from_string (cell->record->type->name));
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
append_info (const ThrListCell *cell, GString *text)
{
  append_printable (thr_record_append_info, cell->record, text);
}

static guint
measure_info (ThrTrace *trace)
{
  return INFO_CHARS;
}

static void
append_field (const ThrListCell *cell, GString *text)
{
  g_autoptr (GString) raw = g_string_new (NULL);

  thr_named_field_append (cell->trace, cell->record, cell->column->field, raw);
  thr_string_append_printable (text, thr_text_from_buffer (raw));
}

static const ThrListColumnKind field_kind = { .append = append_field };

static const ThrListColumnKind kinds[] = {
  /* Translators: the title of the column that numbers events. */
  { "number", N_ ("#"), THR_LIST_COLUMN_RIGHT_ALIGNED | THR_LIST_COLUMN_DIM, append_number, measure_number,
    THR_SEARCH_NUMBER },
  { "time", N_ ("Time"), THR_LIST_COLUMN_RIGHT_ALIGNED, append_time, measure_time, THR_SEARCH_TIME },
  { "file", N_ ("File"), 0, append_file, measure_file, THR_SEARCH_FILE },
  { "buffer", N_ ("Buffer"), 0, append_buffer, measure_buffer, THR_SEARCH_BUFFER },
  { "cpu", N_ ("CPU"), THR_LIST_COLUMN_RIGHT_ALIGNED, append_cpu, measure_cpu, THR_SEARCH_CPU },
  { "task", N_ ("Task"), THR_LIST_COLUMN_TASK_COLOUR, append_task, measure_task, THR_SEARCH_TASK },
  { "pid", N_ ("PID"), THR_LIST_COLUMN_RIGHT_ALIGNED, append_pid, measure_pid, THR_SEARCH_PID },
  { "flags", N_ ("Flags"), THR_LIST_COLUMN_DIM, append_flags, measure_flags, THR_SEARCH_FLAGS },
  { "event", N_ ("Event"), 0, append_event, measure_event, THR_SEARCH_EVENT },
  { "info", N_ ("Info"), THR_LIST_COLUMN_EXPANDS, append_info, measure_info, THR_SEARCH_INFO },
};

static void
set_title (ThrListColumn *self, const char *title)
{
  /* Titles are in another font, in which capitals are wider. */
  self->title = title;
  self->n_chars = MAX (self->n_chars, g_utf8_strlen (title, -1) + 1);
}

GArray *
thr_list_columns_new_for_trace (ThrTrace *trace)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (ThrListColumn));

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      ThrListColumn column = { &kinds[i], kinds[i].name, .n_chars = kinds[i].measure (trace) };

      if (column.n_chars == 0)
        continue;

      set_title (&column, _ (kinds[i].title));
      g_array_append_val (columns, column);
    }
  return columns;
}

ThrListColumn
thr_list_column_make_for_field (const ThrTrace *trace, const char *name)
{
  g_autoptr (GString) title = g_string_new (NULL);
  g_autofree char *column_name = g_strconcat ("field:", name, NULL);
  ThrListColumn column = { &field_kind, g_intern_string (column_name), .field = g_intern_string (name),
                           .n_chars = NUMBER_CHARS };

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrField *field = thr_event_type_find_field (thr_trace_get_type (trace, i), name);

      if (field != NULL && field->kind != THR_FIELD_INTEGER)
        column.n_chars = WORD_CHARS;
    }

  thr_string_append_printable (title, thr_text_from_string (name));
  thr_string_shorten (title, MAX_TITLE_BYTES);
  set_title (&column, g_intern_string (title->str));
  return column;
}

gboolean
thr_list_column_set_times (ThrListColumn *self, ThrTimeMode mode, ThrTime origin)
{
  static const char *const titles[THR_N_TIME_MODES] = {
    N_ ("Time"),
    /* Translators: a title of the column of times, which count from the trace's start. */
    N_ ("From Start"),
    /* Translators: a title of the column of times, which count from marker A. */
    N_ ("From A"),
    /* Translators: a title of the column of times, which count from the previous row. */
    N_ ("From Previous"),
  };

  if (self->kind->append != append_time || (mode == self->time_mode && origin == self->time_origin))
    return FALSE;

  self->n_chars += has_sign (mode) - has_sign (self->time_mode);
  self->time_mode = mode;
  self->time_origin = origin;
  set_title (self, _ (titles[mode]));
  return TRUE;
}

void
thr_list_column_append (const ThrListColumn *self,
                        const ThrVisibility *visibility,
                        const ThrRecord *record,
                        GString *text)
{
  self->kind->append (&(ThrListCell){ self, visibility->trace, visibility->listed, record }, text);
}
