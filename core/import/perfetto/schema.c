/* Makes event types from the built-in table and from signatures. */

#include "core/import/perfetto/schema.h"

#include "core/import/perfetto/info.h"
#include "core/import/perfetto/scheduling.h"

/* Far more than any tracepoint has. Text is made by one walk over a message for each. */
#define MAX_FIELDS 256

/* A signature is a flat message: a system, a name, and then the other three for each field. */
enum
{
  SYSTEM = 1,
  NAME,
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

const ThrPerfettoSchema *
thr_perfetto_schema_add (ThrBuilder *builder, ThrEventType *type, ThrPerfettoLayout layout, GError **error)
{
  ThrPerfettoSchema *self = g_new (ThrPerfettoSchema, 1);

  *self = (ThrPerfettoSchema){
    .type = type,
    .layout = layout,
    .has_indirect_fields = layout == THR_PERFETTO_LAYOUT_MESSAGE && has_indirect_fields (type),
    .info = thr_perfetto_info_compile (type),
  };
  type->importer_data = self;
  type->free_importer_data = schema_free;
  return thr_builder_add_type (builder, type, error) ? self : NULL;
}

void
thr_perfetto_signature_begin (GString *signature, ThrText system, ThrText name)
{
  g_string_truncate (signature, 0);
  thr_wire_append (signature, &(ThrWireField){ SYSTEM, THR_WIRE_BYTES, .bytes = system });
  thr_wire_append (signature, &(ThrWireField){ NAME, THR_WIRE_BYTES, .bytes = name });
}

void
thr_perfetto_signature_add_field (GString *signature,
                                  ThrText name,
                                  guint32 number,
                                  ThrPerfettoEncoding encoding)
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
  ThrText system = thr_wire_find (signature, SYSTEM).bytes;
  g_autofree char *system_name = system.length > 0 ? thr_text_to_printable (system) : NULL;
  g_autofree char *event_name = thr_text_to_printable (thr_wire_find (signature, NAME).bytes);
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
  thr_string_pool_free (self->signatures);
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

  thr_perfetto_signature_begin (signature, THR_TEXT (""), thr_text_from_string (name));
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
