/* Steps for taking text apart from the left. Each removes what it takes from @rest,
 * and one that returns FALSE leaves @rest as it was. */

#pragma once

#include "core/base/timestamp.h"

static inline gboolean
thr_scan_is_digit (char character)
{
  return (guchar) (character - '0') < 10;
}

static inline gboolean
thr_scan_is_space (char character)
{
  return character == ' ' || character == '\t';
}

/* Whether it can be part of a C identifier. */
static inline gboolean
thr_scan_is_word (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

/* The byte at @index, or NUL past the end. */
static inline char
thr_scan_peek (ThrText text, gsize index)
{
  return index < text.length ? text.data[index] : '\0';
}

/* @count is at most the length of @rest. */
static inline ThrText
thr_scan_take (ThrText *rest, gsize count)
{
  ThrText taken = { rest->data, count };

  rest->data += count;
  rest->length -= count;
  return taken;
}

static inline gboolean
thr_scan_character (ThrText *rest, char character)
{
  if (rest->length == 0 || rest->data[0] != character)
    return FALSE;

  thr_scan_take (rest, 1);
  return TRUE;
}

static inline gboolean
thr_scan_literal (ThrText *rest, ThrText literal)
{
  if (!thr_text_has_prefix (*rest, literal))
    return FALSE;

  thr_scan_take (rest, literal.length);
  return TRUE;
}

/* Spaces and tabs. Returns whether there were any. */
static inline gboolean
thr_scan_spaces (ThrText *rest)
{
  gsize count = 0;

  while (count < rest->length && thr_scan_is_space (rest->data[count]))
    count++;
  return thr_scan_take (rest, count).length > 0;
}

static inline ThrText
thr_scan_word (ThrText *rest)
{
  gsize count = 0;

  while (count < rest->length && thr_scan_is_word (rest->data[count]))
    count++;
  return thr_scan_take (rest, count);
}

/* Everything up to the next space or tab. */
static inline ThrText
thr_scan_token (ThrText *rest)
{
  gsize count = 0;

  while (count < rest->length && !thr_scan_is_space (rest->data[count]))
    count++;
  return thr_scan_take (rest, count);
}

/* Up to 19 decimal digits, which always fit, with a value of at most @max. */
static inline gboolean
thr_scan_number (ThrText *rest, guint64 max, guint64 *value)
{
  gsize limit = MIN (rest->length, 19);
  guint64 number = 0;
  gsize count = 0;

  for (; count < limit && thr_scan_is_digit (rest->data[count]); count++)
    number = number * 10 + (guint64) (rest->data[count] - '0');
  if (count == 0 || number > max || thr_scan_is_digit (thr_scan_peek (*rest, count)))
    return FALSE;

  *value = number;
  thr_scan_take (rest, count);
  return TRUE;
}

/* Up to 16 hexadecimal digits, with or without "0x". */
static inline gboolean
thr_scan_hex (ThrText *rest, guint64 *value)
{
  ThrText digits = *rest;
  guint64 number = 0;
  gsize count = 0;

  thr_scan_literal (&digits, THR_TEXT ("0x"));
  for (; g_ascii_isxdigit (thr_scan_peek (digits, count)); count++)
    number = number << 4 | (guint) g_ascii_xdigit_value (digits.data[count]);
  if (count == 0 || count > 16)
    return FALSE;

  *value = number;
  *rest = thr_text_skip (digits, count);
  return TRUE;
}

/* A number of @unit nanoseconds, with or without decimals. Those finer than 1 ns are cut. */
static inline gboolean
thr_scan_time (ThrText *rest, ThrTime unit, ThrTime *time)
{
  guint64 whole;
  ThrTime fraction = 0;

  if (!thr_scan_number (rest, THR_TIME_MAX / unit - 1, &whole))
    return FALSE;

  *time = (ThrTime) whole * unit;
  if (thr_scan_peek (*rest, 0) != '.' || !thr_scan_is_digit (thr_scan_peek (*rest, 1)))
    return TRUE;

  thr_scan_take (rest, 1);
  for (; thr_scan_is_digit (thr_scan_peek (*rest, 0)); thr_scan_take (rest, 1))
    if (unit > 1)
      {
        unit /= 10;
        fraction = fraction * 10 + (rest->data[0] - '0');
      }
  *time += fraction * unit;
  return TRUE;
}

/* The next line, without its newline and any carriage returns before that. */
static inline ThrText
thr_scan_line (ThrText *rest)
{
  const char *newline = rest->length > 0 ? memchr (rest->data, '\n', rest->length) : NULL;
  ThrText line = thr_scan_take (rest, newline != NULL ? (gsize) (newline - rest->data) : rest->length);

  thr_scan_character (rest, '\n');
  while (line.length > 0 && line.data[line.length - 1] == '\r')
    line.length--;
  return line;
}

/* Everything through the first @needle. @before, if given, becomes what preceded that. */
static inline gboolean
thr_scan_past (ThrText *rest, ThrText needle, ThrText *before)
{
  const char *found = rest->length > 0 ? memmem (rest->data, rest->length, needle.data, needle.length) : NULL;

  if (found == NULL)
    return FALSE;

  if (before != NULL)
    *before = (ThrText){ rest->data, found - rest->data };
  thr_scan_take (rest, found - rest->data + needle.length);
  return TRUE;
}

/* The one step that works from the right. */
static inline gboolean
thr_scan_suffix (ThrText *rest, ThrText suffix)
{
  if (rest->length < suffix.length
      || !thr_text_equal (thr_text_skip (*rest, rest->length - suffix.length), suffix))
    return FALSE;

  rest->length -= suffix.length;
  return TRUE;
}

static inline gboolean
thr_scan_contains (ThrText text, ThrText needle)
{
  return thr_scan_past (&text, needle, NULL);
}
