/* Takes `name: key=value` markers apart. */

#include "core/model/marker.h"

#define MAX_NAME_LENGTH 128

static gboolean
is_name_character (char character)
{
  return g_ascii_isalnum (character) || character == '_' || character == '.' || character == '-';
}

/* The length of the name or key that @text starts with, or 0. */
static gsize
measure_name (ThrText text)
{
  gsize length = 0;

  if (text.length == 0 || !(g_ascii_isalpha (text.data[0]) || text.data[0] == '_'))
    return 0;
  while (length < MIN (text.length, MAX_NAME_LENGTH) && is_name_character (text.data[length]))
    length++;
  return length;
}

/* The length of the name that @text starts with, if @terminator follows it, or 0. */
static gsize
measure_name_before (ThrText text, char terminator)
{
  gsize length = measure_name (text);

  return length < text.length && text.data[length] == terminator ? length : 0;
}

gboolean
thr_marker_is_symbol (ThrText symbol)
{
  const ThrText name = THR_TEXT ("tracing_mark_write");
  char next;

  if (!thr_text_has_prefix (symbol, name))
    return FALSE;
  if (symbol.length == name.length)
    return TRUE;

  next = symbol.data[name.length];
  return next == '.' || next == '$' || next == '+' || next == ' ';
}

gboolean
thr_marker_split (ThrText text, ThrText *name, ThrText *fields)
{
  gsize length = measure_name_before (text, ':');

  if (length == 0)
    return FALSE;

  *name = (ThrText){ text.data, length };
  *fields = thr_text_trim (thr_text_skip (text, length + 1));
  return measure_name_before (*fields, '=') > 0;
}

gboolean
thr_marker_next_field (ThrText *fields, ThrText *key, ThrValue *value)
{
  gsize key_length = measure_name_before (*fields, '=');
  ThrText rest = thr_text_skip (*fields, key_length + 1);
  gsize end = 0;

  if (key_length == 0)
    return FALSE;

  while (end < rest.length
         && !(rest.data[end] == ' ' && measure_name_before (thr_text_skip (rest, end + 1), '=')))
    end++;

  *key = (ThrText){ fields->data, key_length };
  *value = thr_value_parse (thr_text_trim ((ThrText){ rest.data, end }));
  *fields = thr_text_skip (rest, end + 1);
  return TRUE;
}

ThrValue
thr_marker_get_field (ThrText text, ThrText key)
{
  ThrText name;
  ThrText fields;
  ThrValue value;

  if (thr_marker_split (text, &name, &fields))
    while (thr_marker_next_field (&fields, &name, &value))
      if (thr_text_equal (name, key))
        return value;
  return (ThrValue){ .kind = THR_VALUE_NONE };
}
