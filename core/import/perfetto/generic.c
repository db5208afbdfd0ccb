/* Reduces both encodings of generic events to signatures. */

#include "core/import/perfetto/generic.h"

#include "core/import/perfetto/wire.h"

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

  thr_perfetto_signature_add_field (signature, fields[NAME].bytes, number, encoding);
  return TRUE;
}

gboolean
thr_perfetto_generic_translate (ThrText event, GString *signature, GString *message)
{
  ThrText name = thr_wire_find (event, EVENT_NAME).bytes;
  ThrWire wire = thr_wire_make (event);
  ThrText field;

  thr_perfetto_signature_begin (signature, THR_TEXT (""), name);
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
      thr_perfetto_signature_add_field (signature, fields[NAME].bytes, fields[NUMBER].value,
                                        types[i].encoding);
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

  thr_perfetto_signature_begin (signature, fields[SYSTEM].bytes, name);
  while (thr_wire_next_bytes (&wire, EVENT_FIELDS, &field))
    describe_field (field, signature);
  return is_whole && thr_wire_is_at_end (&wire) && name.length > 0 ? fields[NUMBER].value : 0;
}
