/* Makes the event types of a Perfetto trace, and reads and formats their fields. */

#include "core/import/perfetto/schema.h"

#include "core/import/perfetto/scheduling.h"
#include "core/import/perfetto/wire.h"

/* The events in which Android's drivers say what programs say in atrace markers. */

static gint64
get_int (const ThrRecord *record, const char *field, gint64 fallback)
{
  return thr_record_get_int (record, thr_event_type_find_field (record->type, field), fallback);
}

static ThrText
get_name (const ThrRecord *record)
{
  static const char *const fields[] = { "name", "func_name", "trace_name" };
  ThrText name = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (fields) && name.length == 0; i++)
    name = thr_record_get_string (record, thr_event_type_find_field (record->type, fields[i]));
  return name;
}

/* 0 if there is none. */
static gint64
get_letter (const ThrRecord *record)
{
  gint64 letter, is_begin;

  if (g_str_equal (record->type->name, "0"))
    {
      gint bit = g_bit_nth_lsf (get_int (record, "flag", 0) & 7, -1);

      return bit >= 0 ? "BEC"[bit] : 0;
    }
  if (!g_str_equal (record->type->name, "tracing_mark_write"))
    return 0;

  letter = get_int (record, "type", get_int (record, "trace_type", 0));
  is_begin = get_int (record, "trace_begin", -1);
  if (letter == 0 && is_begin >= 0)
    return is_begin ? 'B' : 'E';
  return letter;
}

/* Appends the marker, such as `B|311|commit`, which is also the kernel's text for the event.
 * Returns FALSE, with nothing appended, for any other event. */
static gboolean
append_driver_text (const ThrRecord *record, GString *string)
{
  gint64 letter = get_letter (record);

  if (letter <= 0 || letter > G_MAXINT8 || strchr ("BEICSF", (int) letter) == NULL)
    return FALSE;

  g_string_append_c (g_string_append_c (string, (char) letter), '|');
  thr_string_append_signed (string, get_int (record, "pid", 0));
  thr_string_append (g_string_append_c (string, '|'), get_name (record));
  if (strchr ("CSF", (int) letter) != NULL)
    thr_string_append_signed (g_string_append_c (string, '|'), get_int (record, "value", 0));
  return TRUE;
}

/* Far more than any tracepoint has. Text is made by one walk over a message for each. */
#define MAX_FIELDS 256

/* A signature is a flat message: a system, a name, and then the other three for each field. */
enum
{
  SIGNATURE_SYSTEM = 1,
  SIGNATURE_NAME,
  FIELD_NAME,
  FIELD_NUMBER,
  FIELD_ENCODING,
};

struct _ThrPerfettoSchemas
{
  ThrBuilder *builder;
  const ThrPerfettoSchema *typed[THR_PERFETTO_TABLE_SIZE]; /* read atomically */

  GMutex lock;
  ThrStringPool *signatures;
  GPtrArray *by_signature;
};

static const struct
{
  ThrFieldKind kind;
  guint8 is_signed;
  guint8 element_size;
} encodings[] = {
  [THR_PERFETTO_INT32] = { THR_FIELD_INTEGER, TRUE }, [THR_PERFETTO_UINT32] = { THR_FIELD_INTEGER },
  [THR_PERFETTO_INT64] = { THR_FIELD_INTEGER, TRUE }, [THR_PERFETTO_UINT64] = { THR_FIELD_INTEGER },
  [THR_PERFETTO_STRING] = { THR_FIELD_STRING },       [THR_PERFETTO_BYTES] = { THR_FIELD_ARRAY, FALSE, 1 },
  [THR_PERFETTO_SYMBOL] = { THR_FIELD_ANY },          [THR_PERFETTO_NUMBERS] = { THR_FIELD_ARRAY, FALSE, 8 },
};

static void
schema_free (gpointer data)
{
  ThrPerfettoSchema *self = data;

  g_clear_pointer (&self->info, g_array_unref);
  g_free (self);
}

static gboolean
has_indirect_fields (const ThrEventType *type)
{
  for (guint i = 0; i < type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (type->fields, i);

      if (field->size == THR_PERFETTO_SYMBOL || field->size == THR_PERFETTO_NUMBERS)
        return TRUE;
    }
  return FALSE;
}

static GArray *info_compile (const ThrEventType *type);

const ThrPerfettoSchema *
thr_perfetto_schema_add (ThrBuilder *builder, ThrEventType *type, ThrPerfettoLayout layout, GError **error)
{
  ThrPerfettoSchema *self = g_new (ThrPerfettoSchema, 1);

  *self = (ThrPerfettoSchema){
    .type = type,
    .layout = layout,
    .has_indirect_fields = layout == THR_PERFETTO_LAYOUT_MESSAGE && has_indirect_fields (type),
    .info = info_compile (type),
  };
  type->importer_data = self;
  type->free_importer_data = schema_free;
  return thr_builder_add_type (builder, type, error) ? self : NULL;
}

/* A signature spells out an event's name and fields, so equal events have equal bytes. */
static void
signature_begin (GString *signature, ThrText system, ThrText name)
{
  g_string_truncate (signature, 0);
  thr_wire_append (signature, &(ThrWireField){ SIGNATURE_SYSTEM, THR_WIRE_BYTES, .bytes = system });
  thr_wire_append (signature, &(ThrWireField){ SIGNATURE_NAME, THR_WIRE_BYTES, .bytes = name });
}

static void
signature_add_field (GString *signature, ThrText name, guint32 number, ThrPerfettoEncoding encoding)
{
  thr_wire_append (signature, &(ThrWireField){ FIELD_NAME, THR_WIRE_BYTES, .bytes = name });
  thr_wire_append (signature, &(ThrWireField){ FIELD_NUMBER, THR_WIRE_VARINT, number });
  thr_wire_append (signature, &(ThrWireField){ FIELD_ENCODING, THR_WIRE_VARINT, encoding });
}

/* The recorder writes an index for every pointer, but does not say which fields those
 * are. By the kernel's habits, these point to code. */
static gboolean
names_code (const char *field)
{
  static const char *const names[] = { "function", "func", "caller", "call_site", "callsite", NULL };

  return g_strv_contains (names, field);
}

static void
add_field (ThrEventType *type, const char *name, guint32 number, ThrPerfettoEncoding encoding)
{
  if (encoding == THR_PERFETTO_UINT64 && names_code (name))
    encoding = THR_PERFETTO_SYMBOL;

  thr_event_type_add_field (type, &(ThrField){
                                      .name = name,
                                      .kind = encodings[encoding].kind,
                                      .storage = THR_STORAGE_SOURCE,
                                      .offset = number,
                                      .size = encoding,
                                      .element_size = encodings[encoding].element_size,
                                      .is_signed = encodings[encoding].is_signed,
                                  });
}

static ThrEventType *
type_from_signature (ThrText signature)
{
  ThrWire wire = thr_wire_make (signature);
  ThrText system = thr_wire_find (signature, SIGNATURE_SYSTEM).bytes;
  g_autofree char *system_name = system.length > 0 ? thr_text_to_printable (system) : NULL;
  g_autofree char *event_name = thr_text_to_printable (thr_wire_find (signature, SIGNATURE_NAME).bytes);
  ThrEventType *type = thr_event_type_new (system_name, event_name);
  ThrWireField number, encoding;
  ThrText name;

  while (type->fields->len < MAX_FIELDS && thr_wire_next_bytes (&wire, FIELD_NAME, &name)
         && thr_wire_next (&wire, &number) && thr_wire_next (&wire, &encoding))
    {
      g_autofree char *field_name = thr_text_to_printable (name);

      if (!g_str_has_prefix (field_name, "common_"))
        add_field (type, field_name, number.value, encoding.value);
    }
  return type;
}

ThrPerfettoSchemas *
thr_perfetto_schemas_new (ThrBuilder *builder)
{
  ThrPerfettoSchemas *self = g_new0 (ThrPerfettoSchemas, 1);

  self->builder = builder;
  g_mutex_init (&self->lock);
  self->signatures = thr_string_pool_new ();
  self->by_signature = g_ptr_array_new ();
  return self;
}

void
thr_perfetto_schemas_free (ThrPerfettoSchemas *self)
{
  g_mutex_clear (&self->lock);
  thr_string_pool_unref (self->signatures);
  g_ptr_array_unref (self->by_signature);
  g_free (self);
}

static const ThrPerfettoSchema *
get_by_signature (ThrPerfettoSchemas *self, ThrText signature, gboolean is_unknown, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint32 id = thr_string_pool_find (self->signatures, signature);
  ThrPerfettoSchema *schema;

  if (id != THR_STRING_NONE)
    return g_ptr_array_index (self->by_signature, id);

  schema = (ThrPerfettoSchema *) thr_perfetto_schema_add (self->builder, type_from_signature (signature),
                                                          THR_PERFETTO_LAYOUT_MESSAGE, error);
  if (schema != NULL)
    {
      schema->is_unknown = is_unknown;
      thr_string_pool_intern (self->signatures, signature);
      g_ptr_array_add (self->by_signature, schema);
    }
  return schema;
}

const ThrPerfettoSchema *
thr_perfetto_schemas_get_generic (ThrPerfettoSchemas *self, ThrText signature, GError **error)
{
  return get_by_signature (self, signature, FALSE, error);
}

static const ThrPerfettoSchema *
get_unknown (ThrPerfettoSchemas *self, guint32 number, GError **error)
{
  g_autoptr (GString) signature = g_string_new (NULL);
  g_autofree char *name = g_strdup_printf ("unknown_%u", number);

  signature_begin (signature, THR_TEXT (""), thr_text_from_string (name));
  return get_by_signature (self, thr_text_from_buffer (signature), TRUE, error);
}

static const ThrPerfettoSchema *
get_from_table (ThrPerfettoSchemas *self, guint32 number, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const ThrPerfettoTableEvent *event = &thr_perfetto_table_events[number];
  const ThrPerfettoTableField *fields = &thr_perfetto_table_fields[event->first_field];
  const ThrPerfettoSchema *schema = g_atomic_pointer_get (&self->typed[number]);
  ThrPerfettoLayout layout;
  ThrEventType *type;

  if (schema != NULL)
    return schema;

  type = thr_event_type_new (event->system[0] != '\0' ? event->system : NULL, event->name);
  layout = thr_perfetto_scheduling_add_fields (type);
  for (guint i = 0; layout == THR_PERFETTO_LAYOUT_MESSAGE && i < event->n_fields; i++)
    add_field (type, fields[i].name, fields[i].number, fields[i].encoding);

  schema = thr_perfetto_schema_add (self->builder, type, layout, error);
  g_atomic_pointer_set (&self->typed[number], schema);
  return schema;
}

const ThrPerfettoSchema *
thr_perfetto_schemas_get_typed (ThrPerfettoSchemas *self, guint32 number, GError **error)
{
  const ThrPerfettoSchema *schema;

  if (number >= THR_PERFETTO_TABLE_SIZE)
    return get_unknown (self, number, error);

  schema = g_atomic_pointer_get (&self->typed[number]);
  if (G_LIKELY (schema != NULL))
    return schema;
  if (thr_perfetto_table_events[number].name != NULL)
    return get_from_table (self, number, error);

  schema = get_unknown (self, number, error);
  g_atomic_pointer_set (&self->typed[number], schema);
  return schema;
}

/* Spells events as the kernel does. A field that the file lacks is left out. */

typedef enum
{
  STYLE_PLAIN,
  STYLE_STATE,
  STYLE_THREE_DIGITS,
  STYLE_HEX,
} Style;

typedef struct
{
  const char *label;
  const char *field_name;
  Style style;
} Spelling;

typedef struct
{
  ThrText label;
  const ThrField *field;
  Style style;
} Part;

static const Spelling switch_text[] = {
  { "prev_comm=", "prev_comm" },     { "prev_pid=", "prev_pid" },
  { "prev_prio=", "prev_prio" },     { "prev_state=", "prev_state", STYLE_STATE },
  { "==> next_comm=", "next_comm" }, { "next_pid=", "next_pid" },
  { "next_prio=", "next_prio" },     { NULL },
};

static const Spelling wakeup_text[] = {
  { "comm=", "comm" },
  { "pid=", "pid" },
  { "prio=", "prio" },
  { "target_cpu=", "target_cpu", STYLE_THREE_DIGITS },
  { NULL },
};

static const Spelling fork_text[] = {
  { "comm=", "parent_comm" },
  { "pid=", "parent_pid" },
  { "child_comm=", "child_comm" },
  { "child_pid=", "child_pid" },
  { NULL },
};

static const Spelling new_task_text[] = {
  { "pid=", "pid" },
  { "comm=", "comm" },
  { "clone_flags=", "clone_flags", STYLE_HEX },
  { "oom_score_adj=", "oom_score_adj" },
  { NULL },
};

static const Spelling blocked_text[] = {
  { "pid=", "pid" },
  { "iowait=", "io_wait" },
  { "caller=", "caller" },
  { NULL },
};

static const Spelling inheritance_text[] = {
  { "comm=", "comm" }, { "pid=", "pid" }, { "oldprio=", "oldprio" }, { "newprio=", "newprio" }, { NULL },
};

static const Spelling marker_text[] = { { "tracing_mark_write: ", "buf" }, { NULL } };

/* The kernel's text of other scheduler events is name=value already. */
static const struct
{
  const char *event;
  const Spelling *spellings;
} texts[] = {
  { "sched_switch", switch_text },
  { "sched_waking", wakeup_text },
  { "sched_wakeup", wakeup_text },
  { "sched_wakeup_new", wakeup_text },
  { "sched_process_fork", fork_text },
  { "task_newtask", new_task_text },
  { "sched_blocked_reason", blocked_text },
  { "sched_pi_setprio", inheritance_text },
  { "print", marker_text },
};

static GArray *
compile (const ThrEventType *type, const Spelling *spellings)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (Part));

  for (const Spelling *spelling = spellings; spelling->label != NULL; spelling++)
    {
      Part part = { thr_text_from_string (spelling->label),
                    thr_event_type_find_field (type, spelling->field_name), spelling->style };

      g_array_append_val (parts, part);
    }
  return parts;
}

/* What a schema keeps as `info`; NULL if name=value will do for @type. */
static GArray *
info_compile (const ThrEventType *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (texts[i].event, type->name))
      return compile (type, texts[i].spellings);
  return NULL;
}

static void
append_value (GString *string, const ThrValue *value, Style style, const ThrSource *source)
{
  if (style == STYLE_PLAIN || !thr_value_is_integer (value))
    thr_value_append (value, string);
  else if (style == STYLE_STATE)
    thr_state_append_letters (string, value->as_unsigned, source->state_letters);
  else if (style == STYLE_HEX)
    g_string_append_printf (string, "%" G_GINT64_MODIFIER "x", value->as_unsigned);
  else if (value->as_signed >= 0)
    thr_string_append_padded (string, value->as_unsigned, 3, '0');
  else
    thr_value_append (value, string);
}

static void
append_parts (const ThrRecord *record, const GArray *parts, GString *string)
{
  gsize start = string->len;

  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);
      ThrValue value = thr_record_get_value (record, part->field);

      if (value.kind == THR_VALUE_NONE)
        continue;

      if (string->len > start)
        g_string_append_c (string, ' ');
      thr_string_append (string, part->label);
      append_value (string, &value, part->style, record->type->source);
    }
}

/* For an event that is newer than our table: its fields by number. */
static void
append_numbered_fields (const ThrRecord *record, GString *string)
{
  ThrWire wire = thr_wire_make ((ThrText){ (const char *) record->data, record->size });
  gsize start = string->len;
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    {
      g_string_append (string, string->len > start ? " field_" : "field_");
      thr_string_append_unsigned (string, field.number);
      g_string_append_c (string, '=');
      if (field.type == THR_WIRE_BYTES)
        thr_string_append (string, field.bytes);
      else
        thr_string_append_signed (string, (gint64) field.value);
    }
}

void
thr_perfetto_info_append (const ThrRecord *record, GString *string)
{
  const ThrPerfettoSchema *schema = thr_perfetto_record_get_schema (record);

  if (schema->info != NULL)
    append_parts (record, schema->info, string);
  else if (schema->is_unknown)
    append_numbered_fields (record, string);
  else if (!append_driver_text (record, string))
    thr_record_append_fields (record, string);
}

/* Reduces both encodings of generic events to signatures. */

/* Of an event in the old encoding, and of an event descriptor in the new. */
enum
{
  EVENT_NAME = 1,
  EVENT_FIELDS = 2,
};

static gboolean
translate_field (ThrText field, guint32 number, GString *signature, GString *message)
{
  enum
  {
    NAME = 1,
    STRING = 3,
    SIGNED,
    UNSIGNED,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  ThrPerfettoEncoding encoding = THR_PERFETTO_STRING;

  if (!thr_wire_unpack (field, fields, N_FIELDS))
    return FALSE;

  if (fields[SIGNED].number != 0 || fields[UNSIGNED].number != 0)
    {
      encoding = fields[SIGNED].number != 0 ? THR_PERFETTO_INT64 : THR_PERFETTO_UINT64;
      thr_wire_append (
          message, &(ThrWireField){ number, THR_WIRE_VARINT, fields[SIGNED].value | fields[UNSIGNED].value });
    }
  else if (fields[STRING].number != 0)
    thr_wire_append (message, &(ThrWireField){ number, THR_WIRE_BYTES, .bytes = fields[STRING].bytes });

  signature_add_field (signature, fields[NAME].bytes, number, encoding);
  return TRUE;
}

gboolean
thr_perfetto_generic_translate (ThrText event, GString *signature, GString *message)
{
  ThrText name = thr_wire_find (event, EVENT_NAME).bytes;
  ThrWire wire = thr_wire_make (event);
  ThrText field;

  signature_begin (signature, THR_TEXT (""), name);
  g_string_truncate (message, 0);

  for (guint32 number = 1; thr_wire_next_bytes (&wire, EVENT_FIELDS, &field); number++)
    if (!translate_field (field, number, signature, message))
      return FALSE;
  return name.length > 0 && thr_wire_is_at_end (&wire);
}

static void
describe_field (ThrText field, GString *signature)
{
  enum
  {
    NAME = 1,
    NUMBER = 3,
    TYPE = 5,
    N_FIELDS
  };
  static const struct
  {
    guint64 protobuf_type;
    ThrPerfettoEncoding encoding;
  } types[] = {
    { 3, THR_PERFETTO_INT64 },  { 4, THR_PERFETTO_UINT64 }, { 5, THR_PERFETTO_INT32 },
    { 9, THR_PERFETTO_STRING }, { 12, THR_PERFETTO_BYTES }, { 13, THR_PERFETTO_UINT32 },
  };
  ThrWireField fields[N_FIELDS];

  thr_wire_unpack (field, fields, N_FIELDS);
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i].protobuf_type == fields[TYPE].value)
      signature_add_field (signature, fields[NAME].bytes, fields[NUMBER].value, types[i].encoding);
}

guint32
thr_perfetto_generic_describe (ThrText descriptor, GString *signature)
{
  enum
  {
    NUMBER = 1,
    EVENT,
    SYSTEM,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  gboolean is_whole = thr_wire_unpack (descriptor, fields, N_FIELDS);
  ThrText name = thr_wire_find (fields[EVENT].bytes, EVENT_NAME).bytes;
  ThrWire wire = thr_wire_make (fields[EVENT].bytes);
  ThrText field;

  signature_begin (signature, fields[SYSTEM].bytes, name);
  while (thr_wire_next_bytes (&wire, EVENT_FIELDS, &field))
    describe_field (field, signature);
  return is_whole && thr_wire_is_at_end (&wire) && name.length > 0 ? fields[NUMBER].value : 0;
}

/* Reads fields from an event's message. The last field of a number wins, so an indirect one
 * is resolved by appending another: a symbol's id as 32 bits, or an array of 64-bit integers. */

static const ThrValue no_value = { .kind = THR_VALUE_NONE };

static void
append_symbol (GString *result, ThrText message, guint32 number, GHashTable *symbols)
{
  guint64 index = thr_wire_find (message, number).value;
  guint id_plus_one = 0;

  if (symbols != NULL && index <= G_MAXUINT32)
    id_plus_one = GPOINTER_TO_UINT (g_hash_table_lookup (symbols, GUINT_TO_POINTER (index)));
  if (id_plus_one != 0)
    thr_wire_append (result, &(ThrWireField){ number, THR_WIRE_FIXED32, id_plus_one - 1 });
}

static void
append_array (GString *result, ThrText message, guint32 number)
{
  ThrWireNumbers numbers = thr_wire_numbers_make (message, number);
  guint64 values[64]; /* the only such field holds the six arguments of a system call */
  gsize count = 0;

  while (count < G_N_ELEMENTS (values) && thr_wire_numbers_next (&numbers, &values[count]))
    count++;
  if (count > 0)
    thr_wire_append (result, &(ThrWireField){ number, THR_WIRE_BYTES,
                                              .bytes = { (const char *) values, count * sizeof values[0] } });
}

void
thr_perfetto_message_resolve (const ThrPerfettoSchema *schema,
                              ThrText message,
                              GHashTable *symbols,
                              GString *result)
{
  const GPtrArray *fields = schema->type->fields;

  g_string_truncate (result, 0);
  thr_string_append (result, message);
  for (guint i = 0; i < fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (fields, i);

      if (field->size == THR_PERFETTO_SYMBOL)
        append_symbol (result, message, field->offset, symbols);
      else if (field->size == THR_PERFETTO_NUMBERS)
        append_array (result, message, field->offset);
    }
}

static ThrValue
make_string (ThrText text, gboolean is_marker)
{
  while (text.length > 0
         && (text.data[text.length - 1] == '\0' || (is_marker && text.data[text.length - 1] == '\n')))
    text.length--;
  return (ThrValue){ .kind = THR_VALUE_STRING, .as_string = text };
}

static ThrValue
decode_bytes (const ThrRecord *record, const ThrField *field, ThrText bytes)
{
  if (field->kind == THR_FIELD_STRING)
    return make_string (bytes, record->type->role == THR_ROLE_PRINT);
  if (field->kind != THR_FIELD_ARRAY)
    return no_value;

  return (ThrValue){
    .kind = THR_VALUE_ARRAY,
    .as_array = { (const guint8 *) bytes.data, bytes.length / field->element_size, field->element_size, FALSE,
                  G_BYTE_ORDER == G_BIG_ENDIAN },
  };
}

static ThrValue
decode_number (ThrPerfettoEncoding encoding, guint64 number)
{
  switch (encoding)
    {
    case THR_PERFETTO_INT32:
      return (ThrValue){ .kind = THR_VALUE_SIGNED, .as_signed = (gint32) number };
    case THR_PERFETTO_UINT32:
      /* Only a field of 64 bits makes an expression unsigned, as with trace.dat. */
      return (ThrValue){ .kind = THR_VALUE_SIGNED, .as_signed = (guint32) number };
    case THR_PERFETTO_INT64:
      return (ThrValue){ .kind = THR_VALUE_SIGNED, .as_signed = (gint64) number };
    case THR_PERFETTO_UINT64:
    case THR_PERFETTO_SYMBOL:
      return (ThrValue){ .kind = THR_VALUE_UNSIGNED, .as_unsigned = number };
    default:
      return no_value;
    }
}

ThrValue
thr_perfetto_message_get_value (const ThrRecord *record,
                                const ThrField *field,
                                const ThrStringPool *symbol_names)
{
  ThrWireField found = thr_wire_find ((ThrText){ (const char *) record->data, record->size }, field->offset);

  if (found.number == 0)
    return no_value;
  if (found.type == THR_WIRE_BYTES)
    return decode_bytes (record, field, found.bytes);
  if (field->size == THR_PERFETTO_SYMBOL && found.type == THR_WIRE_FIXED32
      && found.value < thr_string_pool_count (symbol_names))
    return make_string (thr_string_pool_get (symbol_names, found.value), FALSE);
  return decode_number (field->size, found.value);
}
