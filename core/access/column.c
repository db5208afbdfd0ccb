/* Reads built-in columns and fields, in the same way from every format. */

#include "core/access/column.h"

#include "core/base/shared.h"
#include "core/model/marker.h"

#include <string.h>

const char *const thr_own_field_names[] = { "CPU", "PID", "COMM", NULL };

static const char *const time_mode_names[THR_N_TIME_MODES] = { "recorded", "start", "marker", "previous" };

static const ThrValue no_value = { THR_VALUE_NONE };

const char *
thr_time_mode_get_name (ThrTimeMode mode)
{
  return time_mode_names[mode];
}

gboolean
thr_time_mode_parse (const char *name, ThrTimeMode *mode)
{
  for (ThrTimeMode candidate = 0; candidate < THR_N_TIME_MODES; candidate++)
    if (g_strcmp0 (name, time_mode_names[candidate]) == 0)
      {
        *mode = candidate;
        return TRUE;
      }
  return FALSE;
}

static ThrValue
make_integer (gint64 number)
{
  return (ThrValue){ THR_VALUE_SIGNED, .as_signed = number };
}

static ThrValue
make_string (ThrText text)
{
  return (ThrValue){ THR_VALUE_STRING, .as_string = text };
}

/* Built-in columns */

static ThrValue
get_number (const ThrColumn *self, ThrEntryCursor *cursor)
{
  return make_integer (cursor->entry);
}

static ThrValue
get_time (const ThrColumn *self, ThrEntryCursor *cursor)
{
  ThrTime time = thr_trace_get_entry_time (self->trace, cursor->entry);
  ThrEntryId previous;

  if (self->time_mode != THR_TIME_FROM_PREVIOUS_ROW)
    return make_integer (time - self->time_origin);

  G_STATIC_ASSERT (THR_BITMAP_NONE == (ThrEntryId) -1);
  previous = cursor->rows != NULL ? thr_bitmap_previous (cursor->rows, cursor->entry) : cursor->entry - 1;
  if (previous == THR_BITMAP_NONE)
    return no_value;
  return make_integer (time - thr_trace_get_entry_time (self->trace, previous));
}

static const ThrStream *
find_stream (const ThrEntryCursor *cursor)
{
  return &cursor->trace->streams[thr_trace_get_entry_stream (cursor->trace, cursor->entry)];
}

static ThrValue
get_file (const ThrColumn *self, ThrEntryCursor *cursor)
{
  if (self->file_names == NULL)
    return no_value;
  return make_string (thr_text_from_string (self->file_names[find_stream (cursor)->source->index]));
}

static ThrValue
get_buffer (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const char *name = self->trace->buffers[find_stream (cursor)->buffer].name;

  return name[0] != '\0' ? make_string (thr_text_from_string (name)) : no_value;
}

static ThrValue
get_cpu (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrCpu *cpu = &self->trace->cpus[thr_trace_get_entry_cpu (self->trace, cursor->entry)];

  return thr_cpu_is_real (cpu) ? make_integer (cpu->number) : (ThrValue){ THR_VALUE_NONE };
}

static ThrValue
get_task (const ThrColumn *self, ThrEntryCursor *cursor)
{
  return make_string (thr_text_from_string (thr_trace_get_entry_task_name (self->trace, cursor->entry)));
}

static ThrValue
get_pid (const ThrColumn *self, ThrEntryCursor *cursor)
{
  gint32 pid = thr_trace_get_entry_task (self->trace, cursor->entry)->pid;

  return pid != THR_PID_UNKNOWN ? make_integer (pid) : no_value;
}

static ThrValue
get_event (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrEventType *type = thr_trace_get_entry_type (self->trace, cursor->entry)->recorded_as;

  return make_string (thr_text_from_string (type->name));
}

static ThrValue
get_type (const ThrColumn *self, ThrEntryCursor *cursor)
{
  return make_string (thr_text_from_string (thr_trace_get_entry_type (self->trace, cursor->entry)->name));
}

static ThrValue
get_system (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrEventType *type = thr_trace_get_entry_type (self->trace, cursor->entry)->recorded_as;

  return type->system != NULL ? make_string (thr_text_from_string (type->system)) : no_value;
}

static ThrValue
get_formatted (const ThrColumn *self, ThrEntryCursor *cursor)
{
  cursor->scratch->len = 0;
  if (self->kind == THR_COLUMN_INFO)
    thr_record_append_info (thr_entry_cursor_read (cursor), cursor->scratch);
  else
    thr_record_append_flags (thr_entry_cursor_read (cursor), cursor->scratch);
  return make_string (thr_text_from_buffer (cursor->scratch));
}

static const struct
{
  ThrValue (*get) (const ThrColumn *self, ThrEntryCursor *cursor);
  ThrDependence depends_on;
} built_ins[THR_N_BUILT_IN_COLUMNS] = {
  [THR_COLUMN_NUMBER] = { get_number, THR_DEPENDS_ON_ENTRY },
  [THR_COLUMN_TIME] = { get_time, THR_DEPENDS_ON_ENTRY },
  [THR_COLUMN_FILE] = { get_file, THR_DEPENDS_ON_STREAM },
  [THR_COLUMN_BUFFER] = { get_buffer, THR_DEPENDS_ON_STREAM },
  [THR_COLUMN_CPU] = { get_cpu, THR_DEPENDS_ON_STREAM },
  [THR_COLUMN_TASK] = { get_task, THR_DEPENDS_ON_TASK_NAME },
  [THR_COLUMN_PID] = { get_pid, THR_DEPENDS_ON_TASK },
  [THR_COLUMN_FLAGS] = { get_formatted, THR_DEPENDS_ON_PAYLOAD },
  [THR_COLUMN_EVENT] = { get_event, THR_DEPENDS_ON_TYPE },
  [THR_COLUMN_TYPE] = { get_type, THR_DEPENDS_ON_TYPE },
  [THR_COLUMN_INFO] = { get_formatted, THR_DEPENDS_ON_PAYLOAD },
  [THR_COLUMN_SYSTEM] = { get_system, THR_DEPENDS_ON_TYPE },
};

/* Making columns */

static ThrColumn *
column_new (ThrTrace *trace, ThrColumnKind kind, ThrDependence depends_on)
{
  ThrColumn *self = g_atomic_rc_box_new (ThrColumn);

  *self = (ThrColumn){ kind, depends_on, thr_trace_ref (trace), .fallback = kind };
  return self;
}

ThrColumn *
thr_column_new (ThrTrace *trace, ThrColumnKind kind)
{
  ThrColumn *self = column_new (trace, kind, built_ins[kind].depends_on);

  if (kind == THR_COLUMN_FILE && trace->sources->len > 1)
    {
      self->file_names = g_new0 (char *, trace->sources->len + 1);
      for (guint i = 0; i < trace->sources->len; i++)
        self->file_names[i] = thr_source_format_name (g_ptr_array_index (trace->sources, i), trace);
    }
  return self;
}

ThrColumn *
thr_column_new_time (ThrTrace *trace, ThrTimeMode mode, ThrTime origin)
{
  ThrColumn *self = thr_column_new (trace, THR_COLUMN_TIME);

  self->time_mode = mode;
  self->time_origin = origin;
  return self;
}

/* THR_COLUMN_FIELD if @name is none of them. */
static ThrColumnKind
find_own_field (const char *name)
{
  static const struct
  {
    const char *kernel_name;
    ThrColumnKind kind;
  } own[] = { { "common_cpu", THR_COLUMN_CPU },
              { "common_pid", THR_COLUMN_PID },
              { "common_comm", THR_COLUMN_TASK } };

  for (gsize i = 0; i < G_N_ELEMENTS (own); i++)
    if (g_str_equal (name, thr_own_field_names[i]) || g_str_equal (name, own[i].kernel_name))
      return own[i].kind;
  return THR_COLUMN_FIELD;
}

ThrColumn *
thr_column_new_field (ThrTrace *trace, const char *name)
{
  ThrColumn *self = column_new (trace, THR_COLUMN_FIELD, THR_DEPENDS_ON_ENTRY);

  self->field = g_strdup (name);
  self->key = thr_text_from_string (self->field);
  self->fallback = find_own_field (name);
  self->declared = g_new (const ThrField *, trace->types->len);
  for (guint type = 0; type < trace->types->len; type++)
    self->declared[type] = thr_event_type_find_field (thr_trace_get_type (trace, type)->recorded_as, name);
  return self;
}

gboolean
thr_is_own_field_name (const char *name)
{
  return find_own_field (name) != THR_COLUMN_FIELD;
}

ThrColumn *
thr_column_new_own_field (ThrTrace *trace, const char *name)
{
  return thr_column_new (trace, find_own_field (name));
}

static void
column_clear (gpointer data)
{
  ThrColumn *self = data;

  g_strfreev (self->file_names);
  g_free (self->declared);
  g_free (self->field);
  thr_trace_unref (self->trace);
}

THR_DEFINE_SHARED (ThrColumn, thr_column, column_clear)

gboolean
thr_column_equal (const ThrColumn *self, const ThrColumn *other)
{
  return self->trace == other->trace && self->kind == other->kind && self->time_mode == other->time_mode
         && self->time_origin == other->time_origin && g_strcmp0 (self->field, other->field) == 0;
}

gboolean
thr_column_is_declared (const ThrColumn *self, ThrTypeId type)
{
  return self->fallback != THR_COLUMN_FIELD || self->declared[type] != NULL;
}

/* Fields */

ThrText
thr_entry_cursor_get_marker_text (ThrEntryCursor *cursor)
{
  const ThrRecord *record = thr_entry_cursor_read (cursor);

  return thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]);
}

ThrFieldIter
thr_field_iter_over_keys (ThrEntryCursor *cursor)
{
  ThrFieldIter self = { 0 };

  if (thr_entry_cursor_is_marker (cursor)
      && thr_marker_split (thr_entry_cursor_get_marker_text (cursor), &self.name, &self.keys))
    return self;
  return (ThrFieldIter){ .name = THR_TEXT (""), .keys = THR_TEXT ("") };
}

gboolean
thr_field_iter_next (ThrFieldIter *self)
{
  if (self->record == NULL)
    return thr_marker_next_field (&self->keys, &self->name, &self->value);
  do
    {
      if (self->next == self->record->type->fields->len)
        return FALSE;
      self->field = g_ptr_array_index (self->record->type->fields, self->next++);
      self->value = thr_record_get_value (self->record, self->field);
    }
  while (self->record->type->is_of_app && self->value.kind == THR_VALUE_NONE);

  self->name = thr_text_from_string (self->field->name);
  return TRUE;
}

static gboolean
is_address (const ThrField *field, const ThrValue *value)
{
  return field != NULL && field->kind == THR_FIELD_ADDRESS && thr_value_is_integer (value);
}

gboolean
thr_field_iter_is_address (const ThrFieldIter *self)
{
  return is_address (self->field, &self->value);
}

/* The value for an entry that is no marker, or lacks the key. */
static inline ThrValue
read_declared (const ThrColumn *self, ThrEntryCursor *cursor, const ThrField *field)
{
  if (field != NULL)
    return thr_record_get_value (thr_entry_cursor_read (cursor), field);
  return self->fallback != THR_COLUMN_FIELD ? built_ins[self->fallback].get (self, cursor) : no_value;
}

static ThrValue
read_marker (const ThrColumn *self, ThrEntryCursor *cursor, const ThrField **field)
{
  ThrText text = thr_entry_cursor_get_marker_text (cursor);
  ThrValue value = no_value;

  /* A declared name is seldom a key too, and this is much quicker than parsing them all. */
  if (*field == NULL || memmem (text.data, text.length, self->key.data, self->key.length) != NULL)
    value = thr_marker_get_field (text, self->key);
  if (value.kind == THR_VALUE_NONE)
    return read_declared (self, cursor, *field);

  *field = NULL;
  return value;
}

/* Sets @field to the declared field that the value is from, or to NULL. */
static inline ThrValue
read_value (const ThrColumn *self, ThrEntryCursor *cursor, const ThrField **field)
{
  *field = NULL;
  if (self->kind != THR_COLUMN_FIELD)
    return built_ins[self->kind].get (self, cursor);

  *field = self->declared[thr_trace_get_entry_type_id (self->trace, cursor->entry)];
  if (thr_entry_cursor_is_marker (cursor))
    return read_marker (self, cursor, field);
  return read_declared (self, cursor, *field);
}

ThrValue
thr_column_get_value (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrField *field;

  return self->kind != THR_COLUMN_FIELD ? built_ins[self->kind].get (self, cursor)
                                        : read_value (self, cursor, &field);
}

/* Values for expressions */

/* The number that Linux 4.14 and later give the state that @letters spell. */
static ThrValue
number_state (ThrText letters)
{
  static const char current[] = THR_STATE_LETTERS_SINCE_4_14;
  char letter = letters.length > 0 ? letters.data[0] : '?';
  const char *found;

  /* Older kernels spell I as D with "no load". trace-cmd names the bits of I and P by
   * what they meant long ago. */
  if (letters.length > 0 && letters.data[letters.length - 1] == '+')
    letter = '+';
  else if (letter == 'W' || (letter == 'D' && memchr (letters.data, 'N', letters.length) != NULL))
    letter = 'I';
  else if (letter == 'x')
    letter = 'P';

  found = memchr (current, letter, sizeof current - 1);
  if (found != NULL)
    return make_integer (1 << (found - current));
  return letter == 'R' ? make_integer (0) : make_string (letters);
}

/* Both of these are for a value that has just been read from @field, which may be NULL. */

static gboolean
is_task_state (const ThrField *field, const ThrEntryCursor *cursor)
{
  return field != NULL && cursor->record->type->role == THR_ROLE_SWITCH
         && field == cursor->record->type->keys[THR_KEY_DETAIL];
}

static inline void
promote (const ThrColumn *self, const ThrField *field, ThrValue *value)
{
  if (field == NULL && value->kind == THR_VALUE_NONE && self->fallback == THR_COLUMN_PID)
    *value = make_integer (THR_PID_UNKNOWN);
  else if (field != NULL && value->kind == THR_VALUE_UNSIGNED && field->storage == THR_STORAGE_FIXED
           && field->kind == THR_FIELD_INTEGER && field->size < sizeof (gint64))
    value->kind = THR_VALUE_SIGNED;
}

ThrValue
thr_column_get_operand (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrField *field;
  ThrValue value = read_value (self, cursor, &field);

  if (!is_task_state (field, cursor))
    promote (self, field, &value);
  else if (value.kind == THR_VALUE_STRING)
    value = number_state (value.as_string);
  return value;
}

ThrValue
thr_column_get_word (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrField *field;
  ThrValue value = read_value (self, cursor, &field);
  const char *symbol;

  if (thr_value_is_integer (&value) && is_task_state (field, cursor))
    {
      thr_state_append_letters (g_string_truncate (cursor->scratch, 0), value.as_unsigned,
                                cursor->record->type->source->state_letters);
      return make_string (thr_text_from_buffer (cursor->scratch));
    }

  if (is_address (field, &value)
      && (symbol = thr_source_find_symbol (cursor->record->type->source, value.as_unsigned)) != NULL)
    return make_string (thr_text_from_string (symbol));

  promote (self, field, &value);
  return value;
}

gboolean
thr_column_is_address (const ThrColumn *self, ThrEntryCursor *cursor)
{
  const ThrField *field;
  ThrValue value = read_value (self, cursor, &field);

  return is_address (field, &value);
}

/* Text */

static gboolean
append_time (const ThrColumn *self, ThrEntryCursor *cursor, GString *text)
{
  ThrValue time = get_time (self, cursor);

  if (time.kind == THR_VALUE_NONE)
    return FALSE;

  if (thr_time_mode_has_sign (self->time_mode) && time.as_signed >= 0)
    g_string_append_c (text, '+');
  thr_time_append (text, self->trace->time_unit, time.as_signed);
  return TRUE;
}

/* Formats straight into @text, and goes back only if that was not printable. */
static gboolean
append_formatted (ThrEntryCursor *cursor, void (*format) (const ThrRecord *, GString *), GString *text)
{
  gsize start = text->len;
  ThrText added;

  format (thr_entry_cursor_read (cursor), text);
  added = (ThrText){ text->str + start, text->len - start };
  if (thr_text_span_printable_ascii (added) < added.length)
    {
      thr_string_append (g_string_truncate (cursor->scratch, 0), added);
      thr_string_append_printable (g_string_truncate (text, start), thr_text_from_buffer (cursor->scratch));
    }
  return TRUE;
}

static gboolean
append_value (const ThrColumn *self, ThrEntryCursor *cursor, GString *text)
{
  const ThrField *field;
  ThrValue value = read_value (self, cursor, &field);

  if (is_address (field, &value))
    thr_string_append_printable (text, thr_record_get_symbol (cursor->record, field, cursor->scratch));
  else if (value.kind == THR_VALUE_STRING)
    thr_string_append_printable (text, value.as_string);
  else
    thr_value_append (&value, text);
  return value.kind != THR_VALUE_NONE;
}

gboolean
thr_column_append_text (const ThrColumn *self, ThrEntryCursor *cursor, GString *text)
{
  switch (self->kind)
    {
    case THR_COLUMN_INFO:
      return append_formatted (cursor, thr_record_append_info, text);
    case THR_COLUMN_FLAGS:
      return append_formatted (cursor, thr_record_append_flags, text);
    case THR_COLUMN_TIME:
      return append_time (self, cursor, text);
    default:
      return append_value (self, cursor, text);
    }
}
