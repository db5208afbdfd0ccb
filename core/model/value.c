/* Reads and writes values as text. */

#include "core/model/value.h"

#include "core/base/reader.h"

#define MAX_HEX_DIGITS 16

static gboolean
parse_hex (ThrText text, guint64 *value)
{
  ThrText digits = thr_text_skip (text, 2);

  if (!thr_text_has_prefix (text, THR_TEXT ("0x")) || digits.length == 0 || digits.length > MAX_HEX_DIGITS)
    return FALSE;

  *value = 0;
  for (gsize i = 0; i < digits.length; i++)
    {
      if (!g_ascii_isxdigit (digits.data[i]))
        return FALSE;
      *value = *value << 4 | (guint) g_ascii_xdigit_value (digits.data[i]);
    }
  return TRUE;
}

/* Digits on both sides of one point. Exponents, "inf" and "nan" are more often words. */
static gboolean
parse_real (ThrText text, double *value)
{
  char copy[G_ASCII_DTOSTR_BUF_SIZE];
  ThrText decimals = text;
  gint64 whole;
  guint64 fraction;

  if (text.length >= sizeof copy || !thr_text_to_signed (thr_text_split (&decimals, '.'), &whole)
      || !thr_text_to_unsigned (decimals, &fraction))
    return FALSE;

  memcpy (copy, text.data, text.length);
  copy[text.length] = '\0';
  *value = g_ascii_strtod (copy, NULL);
  return TRUE;
}

ThrValue
thr_value_parse (ThrText text)
{
  ThrValue value;

  if (thr_text_to_signed (text, &value.as_signed))
    value.kind = THR_VALUE_SIGNED;
  else if (thr_text_to_unsigned (text, &value.as_unsigned) || parse_hex (text, &value.as_unsigned))
    value.kind = THR_VALUE_UNSIGNED;
  else if (parse_real (text, &value.as_real))
    value.kind = THR_VALUE_REAL;
  else
    value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = text };
  return value;
}

ThrValue
thr_value_get_element (const ThrValue *array, guint32 index)
{
  gsize size = array->as_array.element_size;

  return (ThrValue){
    .kind = array->as_array.is_signed ? THR_VALUE_SIGNED : THR_VALUE_UNSIGNED,
    .as_unsigned = thr_load_integer (array->as_array.data + index * size, size, array->as_array.is_signed,
                                     array->as_array.big_endian),
  };
}

static void
append_array (const ThrValue *array, GString *string)
{
  g_string_append_c (string, '{');
  for (guint32 i = 0; i < array->as_array.length; i++)
    {
      ThrValue element = thr_value_get_element (array, i);

      if (i > 0)
        g_string_append_c (string, ',');
      thr_value_append (&element, string);
    }
  g_string_append_c (string, '}');
}

void
thr_value_append (const ThrValue *self, GString *string)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  switch (self->kind)
    {
    case THR_VALUE_NONE:
      break;
    case THR_VALUE_SIGNED:
      thr_string_append_signed (string, self->as_signed);
      break;
    case THR_VALUE_UNSIGNED:
      thr_string_append_unsigned (string, self->as_unsigned);
      break;
    case THR_VALUE_REAL:
      g_string_append (string, g_ascii_formatd (real, sizeof real, "%.15g", self->as_real));
      break;
    case THR_VALUE_STRING:
      thr_string_append (string, self->as_string);
      break;
    case THR_VALUE_ARRAY:
      append_array (self, string);
      break;
    }
}
