/* The list of fields, and the habits by which most tracepoints print theirs. */

#include "core/import/common/fields.h"

#include "core/import/common/scan.h"

#define MAX_KEY_LENGTH 64
#define POINTER_LENGTH 16

typedef struct
{
  ThrText key;
  gsize start; /* of the key, or of a bracket before it */
  gsize value_start;
  char closing; /* what ends that bracket */
} Key;

void
thr_text_fields_reset (ThrTextFields *self, gsize text_length)
{
  /* Each byte of the text is stored at most twice: joined to its record, and decoded. */
  if (self->storage_capacity < 2 * text_length)
    {
      g_free (self->storage);
      self->storage_capacity = 3 * text_length;
      self->storage = g_malloc (self->storage_capacity);
    }
  self->storage_used = 0;
  self->length = 0;
}

void
thr_text_fields_clear (ThrTextFields *self)
{
  g_free (self->items);
  g_free (self->storage);
}

void
thr_text_fields_grow (ThrTextFields *self)
{
  self->capacity = MAX (2 * self->capacity, 16);
  self->items = g_renew (ThrTextField, self->items, self->capacity);
}

/* trace-cmd's "ARRAY[0f, 00]". */
static gboolean
decode_bytes (ThrTextFields *self, ThrText text, ThrText *bytes)
{
  gsize length = 0;
  guint64 byte;

  if (!thr_scan_literal (&text, THR_TEXT ("ARRAY["))
      || text.length > self->storage_capacity - self->storage_used)
    return FALSE;

  for (; thr_scan_hex (&text, &byte); thr_scan_literal (&text, THR_TEXT (", ")))
    self->storage[self->storage_used + length++] = (char) byte;
  if (!thr_text_equal (text, THR_TEXT ("]")))
    return FALSE;

  *bytes = (ThrText){ self->storage + self->storage_used, length };
  self->storage_used += length;
  return TRUE;
}

ThrText
thr_text_fields_decode_name (ThrTextFields *self, ThrText text)
{
  if (decode_bytes (self, text, &text))
    text.length = strnlen (text.data, text.length);
  return text;
}

static gboolean
is_name_key (ThrText key)
{
  return thr_scan_suffix (&key, THR_TEXT ("comm")) || thr_scan_suffix (&key, THR_TEXT ("name"));
}

/* "41250 [ns]" without its unit. Other text stays whole. */
static ThrText
remove_unit (ThrText text)
{
  ThrText rest = text;
  ThrText number;

  if (!thr_scan_suffix (&rest, THR_TEXT ("]")) || !thr_scan_past (&rest, THR_TEXT (" ["), &number)
      || thr_value_parse (number).kind == THR_VALUE_STRING)
    return text;
  return number;
}

static void
add_value (ThrTextFields *self, ThrText key, ThrText text, gboolean is_hex)
{
  ThrText rest = text;
  ThrValue value = { .kind = THR_VALUE_UNSIGNED };

  if (is_hex && thr_scan_hex (&rest, &value.as_unsigned) && rest.length == 0)
    thr_text_fields_add_value (self, key, value);
  else if (text.length >= 2 && text.data[0] == '"' && text.data[text.length - 1] == '"')
    thr_text_fields_add_string (self, key, (ThrText){ text.data + 1, text.length - 2 });
  else if (is_name_key (key))
    thr_text_fields_add_string (self, key, thr_text_fields_decode_name (self, text));
  else if (decode_bytes (self, text, &rest))
    thr_text_fields_add_value (
        self, key,
        (ThrValue){ .kind = THR_VALUE_ARRAY, .as_array = { (const guint8 *) rest.data, rest.length, 1 } });
  else if (text.length == POINTER_LENGTH && thr_text_has_prefix (text, THR_TEXT ("00000000")))
    thr_text_fields_add_string (self, key, text); /* a hashed pointer, even if it has no letter */
  else
    thr_text_fields_add_value (self, key, thr_value_parse (remove_unit (text)));
}

static gboolean
is_key (ThrText word)
{
  return word.length > 0 && word.length <= MAX_KEY_LENGTH && !thr_scan_is_digit (word.data[0]);
}

/* Whether "key=", "[key=" or "key = " is at @start. */
static gboolean
parse_key (ThrText text, gsize start, Key *key)
{
  ThrText rest = thr_text_skip (text, start);

  key->closing = thr_scan_character (&rest, '[') ? ']' : thr_scan_character (&rest, '(') ? ')' : '\0';
  key->key = thr_scan_word (&rest);
  if (!is_key (key->key) || !(thr_scan_character (&rest, '=') || thr_scan_literal (&rest, THR_TEXT (" = "))))
    return FALSE;

  key->start = start;
  key->value_start = text.length - rest.length;
  return TRUE;
}

/* The first key that follows a space at or after @position. */
static gboolean
find_key (ThrText text, gsize position, Key *key)
{
  for (; position < text.length; position++)
    if (text.data[position] == ' ' && parse_key (text, position + 1, key))
      return TRUE;
  return FALSE;
}

/* A quoted value can hold what looks like a key. */
static gsize
skip_quoted (ThrText text, gsize position)
{
  ThrText rest = thr_text_skip (text, position);

  if (thr_scan_character (&rest, '"') && thr_scan_past (&rest, THR_TEXT ("\""), NULL))
    return text.length - rest.length;
  return position;
}

static gboolean
add_assignments (ThrTextFields *self, ThrText text)
{
  Key key;
  gboolean has_more = parse_key (text, 0, &key) || find_key (text, 0, &key);

  if (!has_more)
    return FALSE;

  while (has_more)
    {
      Key next = key;
      ThrText value;

      has_more = find_key (text, skip_quoted (text, key.value_start), &next);
      value = thr_text_trim (
          (ThrText){ text.data + key.value_start, (has_more ? next.start : text.length) - key.value_start });
      thr_scan_suffix (&value, THR_TEXT (","));
      if (key.closing != '\0')
        thr_scan_suffix (&value, (ThrText){ &key.closing, 1 });
      add_value (self, key.key, value, FALSE);
      key = next;
    }
  return TRUE;
}

/* "ino 77 ret -2" and "fd: 3, count: 0x200". A word before anything but a number is prose. */
static void
add_words_with_numbers (ThrTextFields *self, ThrText rest, gboolean is_hex)
{
  while (rest.length > 0)
    {
      ThrText token = thr_scan_token (&rest);
      ThrText key = thr_scan_word (&token);
      gboolean has_colon = thr_scan_character (&token, ':');

      thr_scan_spaces (&rest);
      if (is_key (key) && token.length == 0
          && ((is_hex && has_colon)
              || thr_scan_is_digit (thr_scan_peek (rest, thr_scan_peek (rest, 0) == '-'))))
        {
          ThrText value = thr_scan_token (&rest);

          thr_scan_suffix (&value, THR_TEXT (","));
          add_value (self, key, value, is_hex);
        }
    }
}

void
thr_text_fields_add_pairs (ThrTextFields *self, ThrText text, gboolean is_hex)
{
  if (!add_assignments (self, text))
    add_words_with_numbers (self, text, is_hex);
}
