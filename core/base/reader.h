/* A bounds-checked cursor over untrusted bytes, in either byte order.
 * A read that does not fit returns FALSE and leaves the cursor where it was. */

#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *data;
  gsize size;
  gsize position;
  gboolean big_endian;
} ThrReader;

/* Unchecked loads, for bytes whose presence is already proven. */

static inline guint16
thr_load_u16 (const void *bytes, gboolean big_endian)
{
  guint16 value;

  memcpy (&value, bytes, sizeof value);
  return big_endian ? GUINT16_FROM_BE (value) : GUINT16_FROM_LE (value);
}

static inline guint32
thr_load_u32 (const void *bytes, gboolean big_endian)
{
  guint32 value;

  memcpy (&value, bytes, sizeof value);
  return big_endian ? GUINT32_FROM_BE (value) : GUINT32_FROM_LE (value);
}

static inline guint64
thr_load_u64 (const void *bytes, gboolean big_endian)
{
  guint64 value;

  memcpy (&value, bytes, sizeof value);
  return big_endian ? GUINT64_FROM_BE (value) : GUINT64_FROM_LE (value);
}

static inline gboolean
thr_is_integer_size (guint64 size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

/* An integer of 1, 2, 4 or 8 bytes, extended to 64 bits. Other sizes give 0. */
static inline guint64
thr_load_integer (const void *bytes, gsize size, gboolean is_signed, gboolean big_endian)
{
  switch (size)
    {
    case 4:
      return is_signed ? (guint64) (gint32) thr_load_u32 (bytes, big_endian)
                       : thr_load_u32 (bytes, big_endian);
    case 8:
      return thr_load_u64 (bytes, big_endian);
    case 2:
      return is_signed ? (guint64) (gint16) thr_load_u16 (bytes, big_endian)
                       : thr_load_u16 (bytes, big_endian);
    case 1:
      return is_signed ? (guint64) ((const gint8 *) bytes)[0] : ((const guint8 *) bytes)[0];
    default:
      return 0;
    }
}

static inline ThrReader
thr_reader_make (const void *data, gsize size, gboolean big_endian)
{
  return (ThrReader){ .data = data, .size = size, .big_endian = big_endian };
}

static inline gsize
thr_reader_remaining (const ThrReader *self)
{
  return self->size - self->position;
}

/* Moves past @size bytes. @part, if given, becomes a reader of just those. */
static inline gboolean
thr_reader_take (ThrReader *self, guint64 size, ThrReader *part)
{
  if (size > thr_reader_remaining (self))
    return FALSE;

  if (part != NULL)
    *part = thr_reader_make (self->data + self->position, size, self->big_endian);
  self->position += size;
  return TRUE;
}

/* Reads an unsigned integer of 1, 2, 4 or 8 bytes. */
static inline gboolean
thr_reader_unsigned (ThrReader *self, gsize size, guint64 *value)
{
  ThrReader part;

  if (!thr_reader_take (self, size, &part))
    return FALSE;

  *value = thr_load_integer (part.data, size, FALSE, self->big_endian);
  return TRUE;
}

/* Reads a NUL-terminated string. @string points into the reader's bytes. */
static inline gboolean
thr_reader_string (ThrReader *self, const char **string)
{
  gsize remaining = thr_reader_remaining (self);
  const guint8 *end = remaining > 0 ? memchr (self->data + self->position, 0, remaining) : NULL;

  if (end == NULL)
    return FALSE;

  *string = (const char *) self->data + self->position;
  self->position = end + 1 - self->data;
  return TRUE;
}
