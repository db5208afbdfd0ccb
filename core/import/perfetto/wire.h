/* The protobuf wire format, read within bounds. */

#pragma once

#include "core/base/reader.h"
#include "core/base/text.h"

typedef enum
{
  THR_WIRE_VARINT = 0,
  THR_WIRE_FIXED64 = 1,
  THR_WIRE_BYTES = 2,
  THR_WIRE_FIXED32 = 5,
} ThrWireType;

/* Of `value` and `bytes`, the one that `type` does not use is zero or empty, so a
 * field of an unexpected type reads as its default. */
typedef struct
{
  guint32 number; /* 0 for a field that is absent */
  ThrWireType type;
  guint64 value;
  ThrText bytes;
} ThrWireField;

/* A cursor over the fields of one message. */
typedef struct
{
  const guint8 *at;
  const guint8 *end;
} ThrWire;

static inline ThrWire
thr_wire_make (ThrText message)
{
  const guint8 *data = (const guint8 *) (message.data != NULL ? message.data : "");

  return (ThrWire){ data, data + message.length };
}

/* A read that fails leaves the cursor where it was. So after a loop over a message,
 * this tells its end from damage. */
static inline gboolean
thr_wire_is_at_end (const ThrWire *self)
{
  return self->at == self->end;
}

static inline gsize
thr_wire_remaining (const ThrWire *self)
{
  return self->end - self->at;
}

static inline __attribute__ ((always_inline)) gboolean
thr_wire_varint (ThrWire *self, guint64 *value)
{
  const guint8 *at = self->at;
  guint64 sum = 0;

  if (G_LIKELY (at < self->end && *at < 0x80))
    {
      *value = *self->at++;
      return TRUE;
    }

  for (guint shift = 0; shift < 64 && at < self->end; shift += 7)
    {
      sum |= (guint64) (*at & 0x7f) << shift;
      if (*at++ < 0x80)
        {
          self->at = at;
          *value = sum;
          return TRUE;
        }
    }
  return FALSE;
}

/* Reads a field up to the start of its bytes, whose stated length goes in `value`. */
static inline __attribute__ ((always_inline)) gboolean
thr_wire_header (ThrWire *self, ThrWireField *field)
{
  ThrWire wire = *self;
  guint64 tag;

  if (!thr_wire_varint (&wire, &tag) || tag < 8 || tag > G_MAXUINT32)
    return FALSE;

  *field = (ThrWireField){ tag >> 3, tag & 7, 0, THR_TEXT ("") };
  if (field->type == THR_WIRE_VARINT || field->type == THR_WIRE_BYTES)
    {
      if (!thr_wire_varint (&wire, &field->value))
        return FALSE;
    }
  else
    {
      gsize size = field->type == THR_WIRE_FIXED64 ? 8 : field->type == THR_WIRE_FIXED32 ? 4 : 0;

      if (size == 0 || size > thr_wire_remaining (&wire))
        return FALSE;
      field->value = thr_load_integer (wire.at, size, FALSE, FALSE);
      wire.at += size;
    }

  *self = wire;
  return TRUE;
}

static inline __attribute__ ((always_inline)) gboolean
thr_wire_next (ThrWire *self, ThrWireField *field)
{
  ThrWire wire = *self;

  if (!thr_wire_header (&wire, field))
    return FALSE;

  if (field->type == THR_WIRE_BYTES)
    {
      if (field->value > thr_wire_remaining (&wire))
        return FALSE;
      field->bytes = (ThrText){ (const char *) wire.at, field->value };
      wire.at += field->value;
      field->value = 0;
    }

  *self = wire;
  return TRUE;
}

/* Moves to the next string or nested message with this field number. */
static inline gboolean
thr_wire_next_bytes (ThrWire *self, guint32 number, ThrText *bytes)
{
  ThrWireField field;

  while (thr_wire_next (self, &field))
    if (field.number == number && field.type == THR_WIRE_BYTES)
      {
        *bytes = field.bytes;
        return TRUE;
      }
  return FALSE;
}

/* The last field of @message with this number. */
ThrWireField thr_wire_find (ThrText message, guint32 number);

/* Puts the last field of each number below @n_fields at that index, and zeroes the
 * others. If @message is damaged, it keeps what came before and returns FALSE. */
gboolean thr_wire_unpack (ThrText message, ThrWireField *fields, gsize n_fields);

gboolean thr_wire_is_whole (ThrText message);

/* Of a field that is a double or a float. */
static inline double
thr_wire_get_real (const ThrWireField *field)
{
  guint32 bits = (guint32) field->value;
  double wide;
  float narrow;

  memcpy (&wide, &field->value, sizeof wide);
  memcpy (&narrow, &bits, sizeof narrow);
  return field->type == THR_WIRE_FIXED32 ? narrow : wide;
}

/* A cursor over a repeated number, whether it is packed or not. */
typedef struct
{
  ThrWire message;
  ThrWire packed;
  guint32 number;
  gboolean is_fixed; /* each has 64 bits */
} ThrWireNumbers;

static inline ThrWireNumbers
thr_wire_numbers_make (ThrText message, guint32 number)
{
  return (ThrWireNumbers){ thr_wire_make (message), thr_wire_make (THR_TEXT ("")), number };
}

/* The slow path of thr_wire_numbers_next(). */
gboolean thr_wire_numbers_find_next (ThrWireNumbers *self, guint64 *value);

static inline gboolean
thr_wire_numbers_next (ThrWireNumbers *self, guint64 *value)
{
  return (!self->is_fixed && thr_wire_varint (&self->packed, value))
         || thr_wire_numbers_find_next (self, value);
}

/* Appends @field, which must be a varint, bytes or 32 bits, to @message. */
void thr_wire_append (GString *message, const ThrWireField *field);
