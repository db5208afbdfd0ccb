/* How numbers, strings and names are spelled in an expression, read and written. */

#pragma once

#include "core/model/value.h"

static inline gboolean
thr_is_name_start (char character)
{
  return g_ascii_isalpha (character) || character == '_';
}

static inline gboolean
thr_is_name_character (char character)
{
  return g_ascii_isalnum (character) || character == '_' || character == '.';
}

/* These read from byte *@position of @text and move past what they read, or add to @faults. */
gboolean thr_literal_read_number (const char *text, gsize *position, ThrValue *value, GArray *faults);

/* What is between the quotation mark at *@position and the next one like it. */
gboolean thr_literal_read_quoted (const char *text, gsize *position, GString *contents, GArray *faults);

/* These append printable text that reads back as what they were given. An array is
 * written as a string, and @value must not be THR_VALUE_NONE. */
void thr_literal_append_value (GString *string, const ThrValue *value);
void thr_literal_append_name (GString *string, const char *name);
