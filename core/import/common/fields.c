/* The list of fields, and the habits by which most tracepoints print theirs. */

#include "core/import/common/fields.h"

#include "core/import/common/scan.h"

#define MAX_KEY_LENGTH 64
#define POINTER_LENGTH 16
#define MAX_OCTAL_LENGTH 12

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

/* "(-12)" */
static gboolean
scan_bracketed_number (ThrText *rest, gint64 *number)
{
  ThrText digits;

  return thr_scan_character (rest, '(') && thr_scan_past (rest, THR_TEXT (")"), &digits)
         && thr_text_to_signed (digits, number);
}

gboolean
thr_text_scan_restated_number (ThrText *text, ThrValue *value)
{
  ThrText rest = *text;
  guint64 bits;
  gint64 number;

  if (!thr_text_has_prefix (rest, THR_TEXT ("0x")) || !thr_scan_hex (&rest, &bits)
      || !thr_scan_character (&rest, ' ') || !scan_bracketed_number (&rest, &number)
      || (bits != (guint64) number && bits != (guint32) number))
    return FALSE;

  /* The kernel prints every field as signed. What is far below zero is an address. */
  *value =
      (ThrValue){ .kind = number < G_MININT32 ? THR_VALUE_UNSIGNED : THR_VALUE_SIGNED, .as_signed = number };
  *text = rest;
  return TRUE;
}

/* A function and its address: "f+0x0/0x170 (-2062698496)" under `fields`, "f (0xffffffff850db800)" under -R.
 */
static gboolean
parse_function (ThrText rest, ThrValue *value)
{
  ThrText name = thr_scan_token (&rest);
  ThrText offset = name;
  guint64 address;
  gint64 number;

  *value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = name };
  if (!thr_scan_past (&offset, THR_TEXT ("+0x"), &value->as_string))
    return !thr_scan_is_digit (thr_scan_peek (name, 0)) && thr_scan_literal (&rest, THR_TEXT (" (0x"))
           && thr_scan_hex (&rest, &address) && rest.length == 1;

  if (thr_scan_literal (&rest, THR_TEXT (" [")))
    thr_scan_past (&rest, THR_TEXT ("]"), NULL);
  return thr_scan_character (&rest, ' ') && scan_bracketed_number (&rest, &number) && rest.length == 0;
}

/* A byte under `fields`: "(1)" or "'a'(97)". */
static gboolean
parse_byte (ThrText rest, ThrValue *value)
{
  if (thr_scan_peek (rest, 0) == '\'' && thr_scan_peek (rest, 2) == '\'')
    thr_scan_take (&rest, 3);
  value->kind = THR_VALUE_SIGNED;
  return scan_bracketed_number (&rest, &value->as_signed) && rest.length == 0;
}

/* A pointer to a string under `fields`: "(0xffffffff82a4b3c0:Start context switch)". */
static gboolean
parse_pointed_string (ThrText rest, ThrValue *value)
{
  guint64 address;

  if (!thr_scan_literal (&rest, THR_TEXT ("(0x")) || !thr_scan_hex (&rest, &address)
      || !thr_scan_character (&rest, ':'))
    return FALSE;

  *value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = { rest.data, rest.length - 1 } };
  return TRUE;
}

/* The values that end in a bracket because they were printed with no regard to their event's format. */
static gboolean
parse_unformatted (ThrText key, ThrText text, ThrValue *value)
{
  ThrText rest = text;

  if (thr_scan_peek (text, text.length - 1) != ')')
    return FALSE;
  if (thr_text_scan_restated_number (&rest, value))
    return rest.length == 0;
  return parse_pointed_string (text, value)
         || (!is_name_key (key) && (parse_byte (text, value) || parse_function (text, value)));
}

static void
add_value (ThrTextFields *self, ThrText key, ThrText text)
{
  ThrText rest = text;
  ThrValue value;

  if (parse_unformatted (key, text, &value))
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

/* Whether the "=" at @sign is that of "key=", "[key=" or "key = ", after a space or a newline that is at
 * or after @position. The first key of a text needs nothing before it. */
static gboolean
parse_key (ThrText text, gsize position, gsize sign, Key *key)
{
  gboolean is_spaced = thr_scan_peek (text, sign - 1) == ' ' && thr_scan_peek (text, sign + 1) == ' ';
  gsize end = sign - is_spaced;
  gsize start = end;
  char before;

  while (start > 0 && thr_scan_is_word (text.data[start - 1]))
    start--;
  key->key = (ThrText){ text.data + start, end - start };
  key->value_start = sign + 1 + is_spaced;

  before = thr_scan_peek (text, start - 1);
  key->closing = before == '[' ? ']' : before == '(' ? ')' : '\0';
  key->start = start - (key->closing != '\0');

  before = thr_scan_peek (text, key->start - 1);
  return is_key (key->key) && (key->start > position ? before == ' ' || before == '\n' : position == 0);
}

static gboolean
find_key (ThrText text, gsize position, Key *key)
{
  const char *sign;

  for (gsize from = position;
       from < text.length && (sign = memchr (text.data + from, '=', text.length - from)) != NULL;
       from = sign + 1 - text.data)
    if (parse_key (text, position, sign - text.data, key))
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
  gboolean has_more = find_key (text, 0, &key);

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
      add_value (self, key.key, value);
      key = next;
    }
  return TRUE;
}

/* "ino 77 ret -2" and "fd: 3, count: 0x200". A word before anything but a number is prose. */
static void
add_words_with_numbers (ThrTextFields *self, ThrText rest)
{
  while (rest.length > 0)
    {
      ThrText token = thr_scan_token (&rest);
      ThrText key = thr_scan_word (&token);

      thr_scan_character (&token, ':');
      thr_scan_spaces (&rest);
      if (is_key (key) && token.length == 0
          && thr_scan_is_digit (thr_scan_peek (rest, thr_scan_peek (rest, 0) == '-')))
        {
          ThrText value = thr_scan_token (&rest);

          thr_scan_suffix (&value, THR_TEXT (","));
          add_value (self, key, value);
        }
    }
}

void
thr_text_fields_add_pairs (ThrTextFields *self, ThrText text)
{
  if (!add_assignments (self, text))
    add_words_with_numbers (self, text);
}

/* "fd: ", or under the `verbose` option "unsigned int fd: ". */
static gboolean
scan_argument_name (ThrText *text, ThrText *name)
{
  ThrText rest = *text;

  do
    *name = thr_scan_word (&rest);
  while (text->length - rest.length < MAX_KEY_LENGTH
         && (thr_scan_character (&rest, ' ') || thr_scan_character (&rest, '*')));

  if (!is_key (*name) || !thr_scan_literal (&rest, THR_TEXT (": ")))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* Takes the text up to the next argument, or to the end, and @closing before that. */
static ThrText
scan_to_next_argument (ThrText *rest, ThrText closing)
{
  ThrText all = *rest;
  ThrText name;

  for (ThrText after = all; thr_scan_past (&after, THR_TEXT (", "), NULL);)
    {
      ThrText taken = { all.data, after.data - all.data - strlen (", ") };

      *rest = after;
      if (thr_scan_suffix (&taken, closing)
          && scan_argument_name (&(ThrText){ after.data, after.length }, &name))
        return taken;
    }

  *rest = thr_text_skip (all, all.length);
  thr_scan_suffix (&all, closing);
  return all;
}

/* The bytes that a pointer leads to, "(61:20, ...)", and as many characters for them. Returns those. */
static ThrText
scan_buffer (ThrText *rest)
{
  ThrText characters = THR_TEXT ("");
  ThrText bytes = THR_TEXT ("");

  thr_scan_past (rest, THR_TEXT (")"), &bytes);
  thr_scan_suffix (&bytes, THR_TEXT (", ..."));
  if (thr_scan_literal (rest, THR_TEXT (" \"")))
    characters = thr_scan_take (rest, MIN ((bytes.length + 1) / strlen ("61:"), rest->length));
  scan_to_next_argument (rest, THR_TEXT (""));
  return characters;
}

/* Under the key that a trace.dat has for it: "__filename_val". */
static void
add_pointed_text (ThrTextFields *self, ThrText name, ThrText text)
{
  gsize length = name.length + strlen ("___val");
  char *key = self->storage + self->storage_used;

  if (length >= self->storage_capacity - self->storage_used)
    return;

  g_snprintf (key, length + 1, "__%.*s_val", (int) name.length, name.data);
  self->storage_used += length;
  thr_text_fields_add_string (self, (ThrText){ key, length }, text);
}

/* Leaves @value as it is unless all of @text is such a number. */
static gboolean
parse_octal (ThrText text, ThrValue *value)
{
  guint64 number = 0;

  if (text.length == 0 || text.length > MAX_OCTAL_LENGTH)
    return FALSE;

  for (gsize i = 0; i < text.length; i++)
    {
      if (text.data[i] < '0' || text.data[i] > '7')
        return FALSE;
      number = number * 8 + (guint) (text.data[i] - '0');
    }
  *value = (ThrValue){ .kind = THR_VALUE_UNSIGNED, .as_unsigned = number };
  return TRUE;
}

/* Unless @is_hex, a number is spelled as in C. */
static ThrValue
parse_argument (ThrText text, gboolean is_hex)
{
  ThrValue value = { .kind = THR_VALUE_UNSIGNED };
  ThrText rest = text;

  if (is_hex ? thr_scan_hex (&rest, &value.as_unsigned) && rest.length == 0
             : thr_scan_peek (text, 0) == '0' && parse_octal (text, &value))
    return value;
  return thr_value_parse (text);
}

/* "__syscall_nr=1 fd=0x1 __buf_val=any text", as the `fields` option and trace-cmd -R have it. */
static void
add_unformatted_arguments (ThrTextFields *self, ThrText rest)
{
  ThrText text = rest;
  gboolean has_more = thr_scan_past (&rest, THR_TEXT (" __"), &text);
  gsize first = self->length;

  thr_text_fields_add_pairs (self, text);

  /* -R keeps the octal of openat()'s own format, but not the zero before it. */
  if (has_more && thr_scan_past (&text, THR_TEXT (" mode="), NULL) && self->length > first)
    parse_octal (text, &self->items[self->length - 1].value);

  while (has_more)
    {
      ThrText key = { rest.data - strlen ("__"), strlen ("__") };

      key.length += thr_scan_word (&rest).length;
      if (!thr_scan_character (&rest, '=') || !is_key (key))
        return;

      text = rest;
      has_more = thr_scan_past (&rest, THR_TEXT (" __"), &text);
      thr_text_fields_add_string (self, key, text);
    }
}

void
thr_text_fields_add_arguments (ThrTextFields *self, ThrText rest)
{
  /* Kernels that name the flags of openat() print its other arguments in decimal and octal. */
  gboolean is_hex = !thr_scan_contains (rest, THR_TEXT (", flags: O_"));
  ThrText name;

  if (!scan_argument_name (&rest, &name))
    {
      add_unformatted_arguments (self, rest);
      return;
    }

  do
    {
      ThrText value = thr_scan_token (&rest);
      ThrText pointed = THR_TEXT ("");

      thr_scan_suffix (&value, THR_TEXT (","));
      thr_text_fields_add_value (self, name, parse_argument (value, is_hex));
      if (thr_scan_literal (&rest, THR_TEXT (" \"")))
        pointed = scan_to_next_argument (&rest, THR_TEXT ("\""));
      else if (thr_scan_literal (&rest, THR_TEXT (" (")))
        pointed = scan_buffer (&rest);
      if (pointed.length > 0)
        add_pointed_text (self, name, pointed);
    }
  while (scan_argument_name (&rest, &name));
}
