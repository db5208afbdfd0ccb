/* The protobuf wire format: what is not needed inline. */

#include "core/import/perfetto/wire.h"

ThrWireField
thr_wire_find (ThrText message, guint32 number)
{
  ThrWire wire = thr_wire_make (message);
  ThrWireField found = { .bytes = THR_TEXT ("") };
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number == number)
      found = field;
  return found;
}

gboolean
thr_wire_unpack (ThrText message, ThrWireField *fields, gsize n_fields)
{
  ThrWire wire = thr_wire_make (message);
  ThrWireField field;

  for (gsize i = 0; i < n_fields; i++)
    fields[i] = (ThrWireField){ .bytes = THR_TEXT ("") };

  while (thr_wire_next (&wire, &field))
    if (field.number < n_fields)
      fields[field.number] = field;
  return thr_wire_is_at_end (&wire);
}

gboolean
thr_wire_is_whole (ThrText message)
{
  return thr_wire_unpack (message, NULL, 0);
}

static gboolean
take_packed (ThrWireNumbers *self, guint64 *value)
{
  if (!self->is_fixed)
    return thr_wire_varint (&self->packed, value);
  if (thr_wire_remaining (&self->packed) < sizeof *value)
    return FALSE;

  *value = thr_load_u64 (self->packed.at, FALSE);
  self->packed.at += sizeof *value;
  return TRUE;
}

gboolean
thr_wire_numbers_find_next (ThrWireNumbers *self, guint64 *value)
{
  ThrWireField field;

  if (take_packed (self, value))
    return TRUE;
  while (thr_wire_next (&self->message, &field))
    {
      if (field.number != self->number)
        continue;

      self->packed = thr_wire_make (field.bytes);
      *value = field.value;
      if (field.type != THR_WIRE_BYTES || take_packed (self, value))
        return TRUE;
    }
  return FALSE;
}

static void
append_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    *thr_string_extend (message, 1) = (char) (value | 0x80);
  *thr_string_extend (message, 1) = (char) value;
}

void
thr_wire_append (GString *message, const ThrWireField *field)
{
  append_varint (message, (guint64) field->number << 3 | field->type);

  if (field->type == THR_WIRE_BYTES)
    {
      append_varint (message, field->bytes.length);
      thr_string_append (message, field->bytes);
    }
  else if (field->type == THR_WIRE_FIXED32)
    {
      guint32 word = GUINT32_TO_LE (field->value);

      memcpy (thr_string_extend (message, sizeof word), &word, sizeof word);
    }
  else
    append_varint (message, field->value);
}
