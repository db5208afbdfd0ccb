/* Reads fields from an event's message. The last field of a number wins, so an indirect one
 * is resolved by appending another: a symbol's id as 32 bits, or an array of 64-bit integers. */

#include "core/import/perfetto/message.h"

#include "core/import/perfetto/wire.h"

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
