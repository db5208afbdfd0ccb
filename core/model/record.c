/* Decodes fields in the kernel's layouts, and asks the source for all else. */

#include "core/model/record.h"

#include "core/model/trace.h"

#define LOCATION_SIZE 4

static inline const ThrSourceClass *
get_class (const ThrRecord *self)
{
  return self->type->is_of_app ? self->type->source->app_class : self->type->source->class;
}

static const ThrValue no_value = { .kind = THR_VALUE_NONE };

/* Finds the bytes of a field in one of the kernel's layouts. */
static gboolean
locate (const ThrRecord *self, const ThrField *field, ThrReader *bytes)
{
  guint64 start = field->offset;
  guint64 size = field->storage == THR_STORAGE_REST ? THR_MAX_FIELD_SIZE : field->size;

  if (field->storage == THR_STORAGE_DATA_LOC || field->storage == THR_STORAGE_REL_LOC)
    {
      guint32 location;

      if (start + LOCATION_SIZE > self->size)
        return FALSE;
      location = thr_load_u32 (self->data + start, field->big_endian);
      start = (location & 0xffff) + (field->storage == THR_STORAGE_REL_LOC ? start + LOCATION_SIZE : 0);
      size = location >> 16;
    }

  if (start > self->size)
    return FALSE;
  *bytes = thr_reader_make (self->data + start, MIN (size, self->size - start), field->big_endian);
  return TRUE;
}

static ThrValue
decode (const ThrField *field, ThrReader bytes)
{
  gsize element_size = thr_is_integer_size (field->element_size) ? field->element_size : 1;

  if (field->kind == THR_FIELD_ARRAY || !thr_is_integer_size (field->size))
    return (ThrValue){
      .kind = THR_VALUE_ARRAY,
      .as_array = { bytes.data, bytes.size / element_size, element_size, field->is_signed,
                    field->big_endian },
    };

  if (bytes.size < field->size)
    return no_value;
  return (ThrValue){
    .kind = field->is_signed ? THR_VALUE_SIGNED : THR_VALUE_UNSIGNED,
    .as_unsigned = thr_load_integer (bytes.data, field->size, field->is_signed, field->big_endian),
  };
}

/* The kernel ends every marker with a newline, which is no part of its text. */
static inline ThrValue
make_string (const ThrRecord *self, const char *data, gsize length)
{
  length -= self->type->role == THR_ROLE_PRINT && length > 0 && data[length - 1] == '\n';
  return (ThrValue){ .kind = THR_VALUE_STRING, .as_string = { data, length } };
}

/* Values are handed straight on, since copying one that was just written stalls the processor. */
ThrValue
thr_record_get_value (const ThrRecord *self, const ThrField *field)
{
  const ThrSourceClass *class = get_class (self);
  ThrReader bytes;
  ThrValue value;

  if (field == NULL || self->data == NULL)
    return no_value;

  if (field->storage != THR_STORAGE_SOURCE)
    {
      if (!locate (self, field, &bytes))
        return no_value;
      if (field->kind == THR_FIELD_STRING)
        return make_string (self, (const char *) bytes.data, strnlen ((const char *) bytes.data, bytes.size));
      return decode (field, bytes);
    }

  if (class->get_value == NULL)
    return no_value;
  if (self->type->role != THR_ROLE_PRINT)
    return class->get_value (self, field);
  value = class->get_value (self, field);
  if (value.kind == THR_VALUE_STRING)
    return make_string (self, value.as_string.data, value.as_string.length);
  return value;
}

ThrText
thr_record_get_string (const ThrRecord *self, const ThrField *field)
{
  ThrValue value = thr_record_get_value (self, field);

  return value.kind == THR_VALUE_STRING ? value.as_string : THR_TEXT ("");
}

ThrText
thr_record_get_symbol (const ThrRecord *self, const ThrField *field, GString *scratch)
{
  ThrValue value = thr_record_get_value (self, field);
  const char *symbol;

  if (!thr_value_is_integer (&value))
    return value.kind == THR_VALUE_STRING ? value.as_string : THR_TEXT ("");

  symbol = thr_source_find_symbol (self->type->source, value.as_unsigned);
  if (symbol != NULL)
    return thr_text_from_string (symbol);

  g_string_printf (scratch, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
  return thr_text_from_buffer (scratch);
}

void
thr_record_append_info (const ThrRecord *self, GString *string)
{
  if (self->data != NULL)
    get_class (self)->append_info (self, string);
}

void
thr_record_append_flags (const ThrRecord *self, GString *string)
{
  const ThrSourceClass *class = get_class (self);

  if (self->data != NULL && class->append_flags != NULL)
    class->append_flags (self, string);
}

void
thr_record_append_fields (const ThrRecord *self, GString *string)
{
  gsize start = string->len;

  for (guint i = 0; i < self->type->fields->len && string->len - start < THR_MAX_INFO_LENGTH; i++)
    {
      const ThrField *field = g_ptr_array_index (self->type->fields, i);
      ThrValue value = thr_record_get_value (self, field);

      if (value.kind == THR_VALUE_NONE)
        continue;

      if (string->len > start)
        g_string_append_c (string, ' ');
      thr_string_append (string, thr_text_from_string (field->name));
      g_string_append_c (string, '=');
      if (field->kind == THR_FIELD_ADDRESS && thr_value_is_integer (&value))
        g_string_append_printf (string, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
      else
        thr_value_append (&value, string);
    }
}

ThrContext
thr_record_get_context (const ThrRecord *self)
{
  const ThrSourceClass *class = get_class (self);

  return self->data != NULL && class->get_context != NULL ? class->get_context (self) : THR_CONTEXT_UNKNOWN;
}

ThrLeaveState
thr_record_get_leave_state (const ThrRecord *self)
{
  const ThrSource *source = self->type->source;
  ThrValue state;

  if (self->data != NULL && source->class->get_leave_state != NULL)
    return source->class->get_leave_state (self);

  state = thr_record_get_value (self, self->type->keys[THR_KEY_DETAIL]);
  if (thr_value_is_integer (&state))
    return thr_leave_state_from_bits (state.as_unsigned, source->state_letters);
  return state.kind == THR_VALUE_STRING ? thr_leave_state_from_letters (state.as_string) : THR_LEAVE_UNKNOWN;
}

void
thr_record_foreach_frame (const ThrRecord *self, ThrFrameFunc func, gpointer data)
{
  const ThrSourceClass *class = get_class (self);

  if (self->data != NULL && class->foreach_frame != NULL)
    class->foreach_frame (self, func, data);
}

void
thr_stack_text_add (ThrText function, gboolean in_kernel, gpointer stack_text)
{
  ThrStackText *text = stack_text;

  if (text->string->len - text->start >= THR_MAX_INFO_LENGTH)
    return;

  if (text->has_frames)
    thr_string_append (text->string, THR_TEXT (" <= "));
  thr_string_append (text->string, function);
  text->has_frames = TRUE;
}

void
thr_record_append_stack (const ThrRecord *self, GString *string)
{
  thr_record_foreach_frame (self, thr_stack_text_add, &(ThrStackText){ string, string->len });
}

/* Keeps a cursor for each source, and asks that source for payloads. */

struct _ThrRecordReader
{
  ThrTrace *trace;
  ThrRecord record;
  gpointer cursors[]; /* one for each source */
};

ThrRecordReader *
thr_record_reader_new (ThrTrace *trace)
{
  ThrRecordReader *self = g_malloc0 (sizeof *self + trace->sources->len * sizeof (gpointer));

  self->trace = thr_trace_ref (trace);
  return self;
}

void
thr_record_reader_free (ThrRecordReader *self)
{
  for (guint i = 0; i < self->trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (self->trace->sources, i);

      if (self->cursors[i] != NULL && source->class->free_cursor != NULL)
        source->class->free_cursor (self->cursors[i]);
    }
  thr_trace_unref (self->trace);
  g_free (self);
}

const ThrRecord *
thr_record_reader_read (ThrRecordReader *self, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;
  const ThrEntryKind *kind = thr_entries_get_kind (entries, entry);
  const ThrStream *stream = &self->trace->streams[kind->stream];
  const ThrSource *source = stream->source;

  self->record = (ThrRecord){
    .time = thr_entries_get_time (entries, entry),
    .type = thr_trace_get_type (self->trace, kind->type)->recorded_as,
    .entry = entry,
    .task = thr_entries_get_task (entries, entry),
    .cpu = stream->cpu,
  };

  if (!get_class (&self->record)
           ->read (source, &self->cursors[source->index], stream->index_in_source,
                   thr_entries_get_locator (entries, entry), &self->record))
    {
      self->record.data = NULL;
      self->record.size = 0;
      thr_input_note_failure (source->input);
    }
  return &self->record;
}
