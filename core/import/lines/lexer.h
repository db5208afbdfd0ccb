/* Steps for taking text apart from the left. Each removes what it takes from @rest,
 * and one that returns FALSE leaves @rest as it was. */

#pragma once

#include "core/base/reader.h"
#include "core/base/timestamp.h"

/* For a hot function made of these steps. With all of them inlined, its texts stay in registers. */
#define THR_LEX_HOT __attribute__ ((flatten))

static inline gboolean
thr_lex_is_digit (char character)
{
  return (guchar) (character - '0') < 10;
}

static inline gboolean
thr_lex_is_space (char character)
{
  return character == ' ' || character == '\t';
}

/* Whether it can be part of a C identifier. */
static inline gboolean
thr_lex_is_word (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

/* The byte at @index, or NUL past the end. */
static inline char
thr_lex_peek (ThrText text, gsize index)
{
  return index < text.length ? text.data[index] : '\0';
}

/* Like thr_text_equal(), but without a call for the short texts that keys and separators are. */
static inline gboolean
thr_lex_equal (ThrText a, ThrText b)
{
  gsize length = a.length;

  if (length != b.length)
    return FALSE;
  if (length > 16)
    return memcmp (a.data, b.data, length) == 0;

  /* The two ends overlap in the middle. */
  if (length >= 8)
    return memcmp (a.data, b.data, 8) == 0 && memcmp (a.data + length - 8, b.data + length - 8, 8) == 0;
  if (length >= 4)
    return memcmp (a.data, b.data, 4) == 0 && memcmp (a.data + length - 4, b.data + length - 4, 4) == 0;
  return length == 0
         || (a.data[0] == b.data[0] && a.data[length / 2] == b.data[length / 2]
             && a.data[length - 1] == b.data[length - 1]);
}

static inline gboolean
thr_lex_has_prefix (ThrText text, ThrText prefix)
{
  return text.length >= prefix.length && thr_lex_equal ((ThrText){ text.data, prefix.length }, prefix);
}

/* @count is at most the length of @rest. */
static inline ThrText
thr_lex_take (ThrText *rest, gsize count)
{
  ThrText taken = { rest->data, count };

  rest->data += count;
  rest->length -= count;
  return taken;
}

static inline gboolean
thr_lex_character (ThrText *rest, char character)
{
  if (rest->length == 0 || rest->data[0] != character)
    return FALSE;

  thr_lex_take (rest, 1);
  return TRUE;
}

static inline gboolean
thr_lex_literal (ThrText *rest, ThrText literal)
{
  if (!thr_lex_has_prefix (*rest, literal))
    return FALSE;

  thr_lex_take (rest, literal.length);
  return TRUE;
}

/* Spaces and tabs. Returns whether there were any. */
static inline gboolean
thr_lex_spaces (ThrText *rest)
{
  const guint64 eight_spaces = G_GUINT64_CONSTANT (0x2020202020202020);
  gsize count = 0;

  /* The width of padding varies too much for a loop over its bytes to be predicted. */
  while (count + 8 <= rest->length)
    {
      guint64 others = thr_load_u64 (rest->data + count, FALSE) ^ eight_spaces;

      if (others != 0)
        {
          count += __builtin_ctzll (others) / 8;
          break;
        }
      count += 8;
    }

  while (count < rest->length && thr_lex_is_space (rest->data[count]))
    count++;
  return thr_lex_take (rest, count).length > 0;
}

static inline ThrText
thr_lex_word (ThrText *rest)
{
  gsize count = 0;

  while (count < rest->length && thr_lex_is_word (rest->data[count]))
    count++;
  return thr_lex_take (rest, count);
}

/* Everything up to the next space or tab. */
static inline ThrText
thr_lex_token (ThrText *rest)
{
  gsize count = 0;

  while (count < rest->length && !thr_lex_is_space (rest->data[count]))
    count++;
  return thr_lex_take (rest, count);
}

/* Up to 19 decimal digits, which always fit, with a value of at most @max. */
static inline gboolean
thr_lex_number (ThrText *rest, guint64 max, guint64 *value)
{
  gsize limit = MIN (rest->length, 19);
  guint64 number = 0;
  gsize count = 0;

  for (; count < limit && thr_lex_is_digit (rest->data[count]); count++)
    number = number * 10 + (guint64) (rest->data[count] - '0');
  if (count == 0 || number > max || thr_lex_is_digit (thr_lex_peek (*rest, count)))
    return FALSE;

  *value = number;
  thr_lex_take (rest, count);
  return TRUE;
}

/* Up to 16 hexadecimal digits, with or without "0x". */
static inline gboolean
thr_lex_hex (ThrText *rest, guint64 *value)
{
  ThrText digits = *rest;
  guint64 number = 0;
  gsize count = 0;

  thr_lex_literal (&digits, THR_TEXT ("0x"));
  for (; g_ascii_isxdigit (thr_lex_peek (digits, count)); count++)
    number = number << 4 | (guint) g_ascii_xdigit_value (digits.data[count]);
  if (count == 0 || count > 16)
    return FALSE;

  *value = number;
  *rest = thr_text_skip (digits, count);
  return TRUE;
}

/* A point and the digits after it, as billionths. Returns 0 if there is no such thing. */
static inline guint32
thr_lex_decimals (ThrText *rest)
{
  static const guint32 scales[] = { 0, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1 };
  gsize limit = MIN (rest->length, G_N_ELEMENTS (scales));
  guint32 decimals = 0;
  gsize count = 1;

  if (thr_lex_peek (*rest, 0) != '.' || !thr_lex_is_digit (thr_lex_peek (*rest, 1)))
    return 0;

  for (; count < limit && thr_lex_is_digit (rest->data[count]); count++)
    decimals = decimals * 10 + (guint32) (rest->data[count] - '0');
  decimals *= scales[count - 1];

  while (thr_lex_is_digit (thr_lex_peek (*rest, count)))
    count++;
  thr_lex_take (rest, count);
  return decimals;
}

/* A number of @unit nanoseconds, with or without decimals. @unit divides a second. */
static inline gboolean
thr_lex_time (ThrText *rest, ThrTime unit, ThrTime *time)
{
  guint64 whole;

  if (!thr_lex_number (rest, THR_TIME_MAX / unit - 1, &whole))
    return FALSE;

  *time = (ThrTime) whole * unit + thr_lex_decimals (rest) / (THR_NS_PER_SECOND / unit);
  return TRUE;
}

/* The next line, without its newline and any carriage returns before that. */
static inline ThrText
thr_lex_line (ThrText *rest)
{
  const char *newline = rest->length > 0 ? memchr (rest->data, '\n', rest->length) : NULL;
  ThrText line = thr_lex_take (rest, newline != NULL ? (gsize) (newline - rest->data) : rest->length);

  thr_lex_character (rest, '\n');
  while (line.length > 0 && line.data[line.length - 1] == '\r')
    line.length--;
  return line;
}

/* Everything through the first @needle. @before, if given, becomes what preceded that. */
static inline gboolean
thr_lex_past (ThrText *rest, ThrText needle, ThrText *before)
{
  const char *found = rest->length > 0 ? memmem (rest->data, rest->length, needle.data, needle.length) : NULL;

  if (found == NULL)
    return FALSE;

  if (before != NULL)
    *before = (ThrText){ rest->data, found - rest->data };
  thr_lex_take (rest, found - rest->data + needle.length);
  return TRUE;
}

/* These two work from the right. */

static inline gboolean
thr_lex_trailing_spaces (ThrText *rest)
{
  gsize length = rest->length;

  while (rest->length > 0 && thr_lex_is_space (rest->data[rest->length - 1]))
    rest->length--;
  return rest->length < length;
}

static inline gboolean
thr_lex_suffix (ThrText *rest, ThrText suffix)
{
  if (rest->length < suffix.length
      || !thr_text_equal (thr_text_skip (*rest, rest->length - suffix.length), suffix))
    return FALSE;

  rest->length -= suffix.length;
  return TRUE;
}

static inline gboolean
thr_lex_contains (ThrText text, ThrText needle)
{
  return thr_lex_past (&text, needle, NULL);
}
