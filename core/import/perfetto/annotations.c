/* Plain values stay as they are, and those with parts become JSON. */

#include "core/import/perfetto/annotations.h"

#include "core/model/json.h"

#define MAX_DEPTH 32

/* Interned strings could make one small event spell out gigabytes. Parts past this are left out. */
#define MAX_JSON_SIZE ((gsize) 1 << 20)

/* DebugAnnotation */
enum
{
  NAME_IID = 1,
  BOOLEAN,
  UNSIGNED,
  SIGNED,
  REAL,
  STRING,
  POINTER,
  OLD_TREE,
  JSON,
  NAME,
  MEMBERS,
  ITEMS,
  STRING_IID = 17,
};

typedef struct
{
  ThrWireField name, value; /* of a dictionary or an array, the value is its last part */
} Annotation;

G_ALWAYS_INLINE static inline Annotation
unpack (ThrText message)
{
  Annotation annotation = { { 0 } };
  ThrWire wire = thr_wire_make (message);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number == NAME_IID || field.number == NAME)
      annotation.name = field;
    else if (field.number <= ITEMS || field.number == STRING_IID)
      annotation.value = field;
  return annotation;
}

guint32
thr_perfetto_annotator_intern (const ThrPerfettoAnnotator *self, ThrPerfettoTable table, guint64 iid)
{
  ThrPerfettoInterned *interned = thr_perfetto_sequence_find (self->sequence, table, iid);

  if (interned == NULL)
    return THR_APP_NONE;
  if (G_UNLIKELY (interned->resolved == THR_STRING_NONE))
    interned->resolved = thr_app_builder_intern (self->app, interned->message);
  return interned->resolved;
}

static ThrValue
make_text (ThrText text, gboolean is_json)
{
  return (ThrValue){ THR_VALUE_STRING, is_json, .as_string = text };
}

/* It has no value if it has parts. A pointer is spelt in @scratch. */
G_ALWAYS_INLINE static inline ThrValue
get_plain_value (const ThrPerfettoAnnotator *self, const ThrWireField *field, GString *scratch)
{
  ThrJsonToken token;

  switch (field->number)
    {
    case BOOLEAN:
      return make_text (field->value != 0 ? THR_TEXT ("true") : THR_TEXT ("false"), TRUE);
    case UNSIGNED:
    case SIGNED:
      return (ThrValue){ field->number == SIGNED ? THR_VALUE_SIGNED : THR_VALUE_UNSIGNED,
                         .as_unsigned = field->value };
    case REAL:
      return (ThrValue){ THR_VALUE_REAL, .as_real = thr_wire_get_real (field) };
    case STRING:
      return make_text (field->bytes, FALSE);
    case STRING_IID:
      return make_text (
          thr_perfetto_sequence_find_text (self->sequence, THR_PERFETTO_ANNOTATION_STRINGS, field->value),
          FALSE);
    case POINTER:
      thr_string_append_address (g_string_truncate (scratch, 0), field->value);
      return make_text (thr_text_from_buffer (scratch), FALSE);
    case JSON:
      return thr_json_scan_whole (field->bytes, &token) ? thr_json_token_get_value (&token, scratch)
                                                        : make_text (field->bytes, FALSE);
    default:
      return (ThrValue){ THR_VALUE_NONE };
    }
}

static gboolean
has_room (const ThrJson *json)
{
  return json->string->len < MAX_JSON_SIZE;
}

static void
write_old_tree (ThrJson *json, ThrText tree, guint depth)
{
  enum
  {
    KIND = 1,
    KEYS,
    VALUES,
    OLD_ITEMS,
    OLD_SIGNED,
    OLD_REAL,
    OLD_BOOLEAN,
    OLD_STRING,
    N_FIELDS,
    DICTIONARY = 1,
    ARRAY = 2,
  };
  ThrWire keys = thr_wire_make (tree), parts = keys;
  ThrWireField fields[N_FIELDS];
  ThrText key, part;

  thr_wire_unpack (tree, fields, N_FIELDS);
  if (fields[KIND].value == DICTIONARY && depth < MAX_DEPTH)
    {
      thr_json_begin_object (json, NULL);
      while (has_room (json) && thr_wire_next_bytes (&keys, KEYS, &key)
             && thr_wire_next_bytes (&parts, VALUES, &part))
        {
          thr_json_key (json, key);
          write_old_tree (json, part, depth + 1);
        }
      thr_json_end_object (json);
    }
  else if (fields[KIND].value == ARRAY && depth < MAX_DEPTH)
    {
      thr_json_begin_array (json, NULL);
      while (has_room (json) && thr_wire_next_bytes (&parts, OLD_ITEMS, &part))
        write_old_tree (json, part, depth + 1);
      thr_json_end_array (json);
    }
  else if (fields[OLD_SIGNED].number != 0)
    thr_json_int (json, NULL, (gint64) fields[OLD_SIGNED].value);
  else if (fields[OLD_REAL].number != 0)
    thr_json_value (json, NULL,
                    &(ThrValue){ THR_VALUE_REAL, .as_real = thr_wire_get_real (&fields[OLD_REAL]) });
  else if (fields[OLD_BOOLEAN].number != 0)
    thr_json_boolean (json, NULL, fields[OLD_BOOLEAN].value != 0);
  else if (fields[OLD_STRING].number != 0)
    thr_json_text (json, NULL, fields[OLD_STRING].bytes);
  else
    thr_json_null (json, NULL);
}

static void write_annotation (const ThrPerfettoAnnotator *self,
                              ThrJson *json,
                              ThrText message,
                              const ThrWireField *field,
                              guint depth);

static void
write_parts (const ThrPerfettoAnnotator *self, ThrJson *json, ThrText message, guint32 number, guint depth)
{
  ThrWire wire = thr_wire_make (message);
  ThrText part;

  (number == MEMBERS ? thr_json_begin_object : thr_json_begin_array) (json, NULL);
  while (has_room (json) && thr_wire_next_bytes (&wire, number, &part))
    {
      Annotation own = unpack (part);

      if (number == MEMBERS)
        thr_json_key (json, own.name.number == NAME
                                ? own.name.bytes
                                : thr_perfetto_sequence_find_text (
                                    self->sequence, THR_PERFETTO_ANNOTATION_NAMES, own.name.value));
      write_annotation (self, json, part, &own.value, depth + 1);
    }
  (number == MEMBERS ? thr_json_end_object : thr_json_end_array) (json);
}

static void
write_annotation (const ThrPerfettoAnnotator *self,
                  ThrJson *json,
                  ThrText message,
                  const ThrWireField *field,
                  guint depth)
{
  ThrValue value = get_plain_value (self, field, self->scratch);

  if (field->number == OLD_TREE)
    write_old_tree (json, field->bytes, depth);
  else if ((field->number == MEMBERS || field->number == ITEMS) && depth < MAX_DEPTH)
    write_parts (self, json, message, field->number, depth);
  else
    thr_json_value (json, NULL, &value);
}

static void
put_json (const ThrPerfettoAnnotator *self, guint32 key)
{
  const GString *text = self->json;
  ThrJsonToken token;

  /* An old tree may be only a leaf. */
  if (text->str[0] == '{' || text->str[0] == '[')
    thr_app_builder_put (self->app, THR_APP_ARGUMENT, key, make_text (thr_text_from_buffer (text), TRUE));
  else if (thr_json_scan_whole (thr_text_from_buffer (text), &token))
    thr_app_builder_put (self->app, THR_APP_ARGUMENT, key, thr_json_token_get_value (&token, self->scratch));
}

static void
put_annotation (const ThrPerfettoAnnotator *self, ThrText message)
{
  Annotation annotation = unpack (message);
  guint32 key =
      annotation.name.number == NAME
          ? thr_app_builder_intern (self->app, annotation.name.bytes)
          : thr_perfetto_annotator_intern (self, THR_PERFETTO_ANNOTATION_NAMES, annotation.name.value);

  ThrValue value;

  if (key == THR_APP_NONE)
    return;

  if (annotation.value.number == STRING_IID)
    thr_app_items_append_interned (
        self->app->items, key,
        thr_perfetto_annotator_intern (self, THR_PERFETTO_ANNOTATION_STRINGS, annotation.value.value));
  else if ((value = get_plain_value (self, &annotation.value, self->scratch)).kind != THR_VALUE_NONE)
    thr_app_builder_put (self->app, THR_APP_ARGUMENT, key, value);
  else
    {
      write_annotation (self, &(ThrJson){ g_string_truncate (self->json, 0) }, message, &annotation.value, 0);
      put_json (self, key);
    }
}

ThrText
thr_perfetto_annotator_get_text (const ThrPerfettoAnnotator *self, ThrText annotation)
{
  ThrWireField field = unpack (annotation).value;
  ThrValue value = get_plain_value (self, &field, self->scratch);

  return value.kind == THR_VALUE_STRING ? value.as_string : THR_TEXT ("");
}

/* The other fields of a TrackEvent */

static void
append_place (GString *text, ThrText function, ThrText file, guint64 line)
{
  thr_string_append (text, thr_text_cut (function, THR_MAX_SYMBOL_LENGTH));
  if (function.length > 0 && file.length > 0)
    g_string_append (text, " in ");
  thr_string_append (text, thr_text_cut (file, THR_MAX_SYMBOL_LENGTH));
  if (line > 0)
    thr_string_append_unsigned (g_string_append_c (text, ':'), line);
}

static guint32
intern_location (const ThrPerfettoAnnotator *self, ThrText location)
{
  enum
  {
    FILE_NAME = 2,
    FUNCTION,
    LINE,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];

  thr_wire_unpack (location, fields, N_FIELDS);
  append_place (g_string_truncate (self->scratch, 0), fields[FUNCTION].bytes, fields[FILE_NAME].bytes,
                fields[LINE].value);
  return thr_app_builder_intern (self->app, thr_text_from_buffer (self->scratch));
}

static void
put_interned (const ThrPerfettoAnnotator *self, ThrText key, guint32 string)
{
  if (string != THR_APP_NONE)
    thr_app_items_append_interned (self->app->items, thr_app_builder_intern (self->app, key), string);
}

static void
put_interned_location (const ThrPerfettoAnnotator *self, ThrText key, guint64 iid)
{
  ThrPerfettoInterned *interned =
      thr_perfetto_sequence_find (self->sequence, THR_PERFETTO_SOURCE_LOCATIONS, iid);

  if (interned == NULL)
    return;
  if (interned->resolved == THR_STRING_NONE)
    interned->resolved = intern_location (self, interned->message);
  put_interned (self, key, interned->resolved);
}

static void
put_log_message (const ThrPerfettoAnnotator *self, ThrText message)
{
  enum
  {
    LOCATION = 1,
    BODY,
    PRIORITY,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];

  thr_wire_unpack (message, fields, N_FIELDS);
  put_interned (self, THR_TEXT ("message"),
                thr_perfetto_annotator_intern (self, THR_PERFETTO_LOG_MESSAGES, fields[BODY].value));
  put_interned_location (self, THR_TEXT ("source"), fields[LOCATION].value);
  if (fields[PRIORITY].number != 0)
    thr_app_builder_put_argument (self->app, THR_TEXT ("priority"),
                                  (ThrValue){ THR_VALUE_UNSIGNED, .as_unsigned = fields[PRIORITY].value });
}

static void
put_callstack (const ThrPerfettoAnnotator *self, ThrText stack)
{
  enum
  {
    FRAMES = 1,
    FUNCTION = 1,
    FILE_NAME,
    LINE,
  };
  ThrWire wire = thr_wire_make (stack);
  ThrJson json = { g_string_truncate (self->json, 0) };
  ThrText frame;

  thr_json_begin_array (&json, NULL);
  while (has_room (&json) && thr_wire_next_bytes (&wire, FRAMES, &frame))
    {
      append_place (g_string_truncate (self->scratch, 0), thr_wire_find (frame, FUNCTION).bytes,
                    thr_wire_find (frame, FILE_NAME).bytes, thr_wire_find (frame, LINE).value);
      thr_json_text (&json, NULL, thr_text_from_buffer (self->scratch));
    }
  thr_json_end_array (&json);
  put_json (self, thr_app_builder_intern (self->app, THR_TEXT ("callstack")));
}

enum
{
  ANNOTATION = 4,
  TASK_EXECUTION = 5,
  POSTED_FROM = 1,
  LOG_MESSAGE = 21,
  LOCATION = 33,
  LOCATION_IID = 34,
  CORRELATION_NUMBER = 52,
  CORRELATION_STRING = 53,
  CORRELATION_IID = 54,
  CALLSTACK = 55,
};

#define BIT(number) (G_GUINT64_CONSTANT (1) << (number))

const guint64 thr_perfetto_argument_fields =
    BIT (ANNOTATION) | BIT (TASK_EXECUTION) | BIT (LOG_MESSAGE) | BIT (LOCATION) | BIT (LOCATION_IID)
    | BIT (CORRELATION_NUMBER) | BIT (CORRELATION_STRING) | BIT (CORRELATION_IID) | BIT (CALLSTACK);

void
thr_perfetto_annotator_put (const ThrPerfettoAnnotator *self, guint32 number, guint64 value, ThrText bytes)
{
  const ThrText correlation = THR_TEXT ("correlation_id");

  switch (number)
    {
    case ANNOTATION:
      put_annotation (self, bytes);
      break;
    case TASK_EXECUTION:
      put_interned_location (self, THR_TEXT ("posted_from"), thr_wire_find (bytes, POSTED_FROM).value);
      break;
    case LOG_MESSAGE:
      put_log_message (self, bytes);
      break;
    case LOCATION:
      put_interned (self, THR_TEXT ("source"), intern_location (self, bytes));
      break;
    case LOCATION_IID:
      put_interned_location (self, THR_TEXT ("source"), value);
      break;
    case CORRELATION_NUMBER:
      thr_app_builder_put_argument (self->app, correlation,
                                    (ThrValue){ THR_VALUE_UNSIGNED, .as_unsigned = value });
      break;
    case CORRELATION_STRING:
      thr_app_builder_put_argument (self->app, correlation, make_text (bytes, FALSE));
      break;
    case CORRELATION_IID:
      put_interned (self, correlation,
                    thr_perfetto_annotator_intern (self, THR_PERFETTO_CORRELATION_IDS, value));
      break;
    case CALLSTACK:
      put_callstack (self, bytes);
      break;
    default:
      break;
    }
}
