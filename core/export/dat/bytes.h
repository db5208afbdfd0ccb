/* Lays out numbers and strings as a trace.dat has them, in either byte order. */

#pragma once

#include "core/base/text.h"

/* @width is at most 8. */
static inline void
thr_store_integer (void *place, gsize width, guint64 value, gboolean big_endian)
{
  guint8 *bytes = place;

  for (gsize i = 0; i < width; i++)
    bytes[big_endian ? width - 1 - i : i] = value >> 8 * i;
}

static inline void
thr_bytes_append_integer (GString *bytes, gsize width, guint64 value, gboolean big_endian)
{
  thr_store_integer (thr_string_extend (bytes, width), width, value, big_endian);
}

/* With its NUL. */
static inline void
thr_bytes_append_string (GString *bytes, const char *string)
{
  thr_string_append (bytes, (ThrText){ string, strlen (string) + 1 });
}

/* After its length, a number of @width bytes. */
static inline void
thr_bytes_append_sized (GString *bytes, gsize width, ThrText text, gboolean big_endian)
{
  thr_bytes_append_integer (bytes, width, text.length, big_endian);
  thr_string_append (bytes, text);
}

static inline ThrText
thr_text_from_bytes (GBytes *bytes)
{
  return (ThrText){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}
