/* Finds where values end, and decodes only those that are asked for. */

#include "core/model/json-scanner.h"

#include "core/base/reader.h"

#define MAX_EXPONENT 10000

static inline gboolean
fail (ThrJsonScanner *self, const char *at)
{
  self->at = MIN (at, self->end);
  self->status = at < self->end ? THR_JSON_DAMAGED : THR_JSON_CUT;
  return FALSE;
}

/* The first quote or backslash, eight bytes at a time; or @end. */
static inline const char *
find_special (const char *at, const char *end)
{
  const guint64 ones = G_MAXUINT64 / 0xff;

  for (; end - at >= 8; at += 8)
    {
      guint64 word = thr_load_u64 (at, FALSE);
      guint64 found = (((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones)) & ~word & 0x80 * ones;

      if (found != 0)
        return at + __builtin_ctzll (found) / 8;
    }
  while (at < end && *at != '"' && *at != '\\')
    at++;
  return at;
}

static inline gboolean
scan_string (ThrJsonScanner *self, ThrJsonToken *string)
{
  const char *start = self->at + 1, *at = find_special (start, self->end);
  gboolean has_escapes = FALSE;

  for (; self->end - at >= 2 && G_UNLIKELY (*at == '\\'); at = find_special (at + 2, self->end))
    has_escapes = TRUE;
  if (G_UNLIKELY (at == self->end || *at != '"'))
    return fail (self, self->end);

  *string = (ThrJsonToken){ THR_JSON_STRING, has_escapes, { start, at - start } };
  self->at = at + 1;
  return TRUE;
}

static inline const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && (guint8) (*at - '0') < 10)
    at++;
  return at;
}

/* Returns @at if no number starts there. */
static inline const char *
skip_number (const char *at, const char *end)
{
  const char *digits = at + (at < end && *at == '-'), *next = skip_digits (digits, end);

  if (next == digits)
    return at;
  if (next < end && *next == '.')
    next = skip_digits (next + 1, end);
  if (next < end && (*next | 0x20) == 'e')
    next = skip_digits (next + 1 + (end - next > 1 && (next[1] == '-' || next[1] == '+')), end);
  return next;
}

static const ThrText words[] = { { "true", 4 }, { "false", 5 },    { "null", 4 },
                                 { "NaN", 3 },  { "Infinity", 8 }, { "-Infinity", 9 } };

G_GNUC_NO_INLINE static gboolean
scan_word (ThrJsonScanner *self)
{
  ThrText rest = { self->at, self->end - self->at };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (thr_text_has_prefix (rest, words[i]))
      {
        self->at += words[i].length;
        return TRUE;
      }
    else if (thr_text_has_prefix (words[i], rest))
      return fail (self, self->end);
  return fail (self, self->at);
}

/* Moves past a comma if one is due. Returns FALSE past @closer, or on failure. */
static inline gboolean
move_on (ThrJsonScanner *self, char closer)
{
  char next;

  if (G_UNLIKELY (self->status != THR_JSON_SOUND))
    return FALSE;

  next = thr_json_peek (self);
  if (self->needs_comma && next == ',')
    {
      self->at++;
      self->needs_comma = FALSE;
      next = thr_json_peek (self);
    }
  if (next == closer)
    {
      self->at++;
      self->needs_comma = TRUE;
      return FALSE;
    }
  return (!self->needs_comma && self->at < self->end) || fail (self, self->at);
}

gboolean
thr_json_next_item (ThrJsonScanner *self)
{
  return move_on (self, ']');
}

gboolean
thr_json_next_key (ThrJsonScanner *self, ThrJsonToken *key)
{
  if (!move_on (self, '}') || !(*self->at == '"' ? scan_string (self, key) : fail (self, self->at)))
    return FALSE;
  if (thr_json_peek (self) != ':')
    return fail (self, self->at);
  self->at++;
  return TRUE;
}

static gboolean scan_container (ThrJsonScanner *self, guint depth);

static inline gboolean
scan_value (ThrJsonScanner *self, ThrJsonToken *value, guint depth)
{
  char first = thr_json_peek (self);
  const char *start = self->at;
  ThrJsonKind kind = THR_JSON_NUMBER;

  self->needs_comma = TRUE;
  if (first == '"')
    return scan_string (self, value);

  if (first == '{' || first == '[')
    {
      kind = first == '{' ? THR_JSON_OBJECT : THR_JSON_ARRAY;
      if (!scan_container (self, depth + 1))
        return FALSE;
    }
  else
    {
      self->at = skip_number (start, self->end);
      if (self->at == start)
        kind = THR_JSON_WORD;
      if (kind == THR_JSON_WORD && !scan_word (self))
        return FALSE;
      if (self->at == self->end)
        self->status = THR_JSON_CUT;
    }
  *value = (ThrJsonToken){ kind, FALSE, { start, self->at - start } };
  return self->status == THR_JSON_SOUND;
}

static gboolean
scan_container (ThrJsonScanner *self, guint depth)
{
  gboolean is_object = *self->at == '{';
  ThrJsonToken part;

  if (depth > THR_JSON_MAX_DEPTH)
    {
      self->status = THR_JSON_TOO_DEEP;
      return FALSE;
    }

  thr_json_enter (self);
  while (is_object ? thr_json_next_key (self, &part) : thr_json_next_item (self))
    scan_value (self, &part, depth);
  return self->status == THR_JSON_SOUND;
}

gboolean
thr_json_scan (ThrJsonScanner *self, ThrJsonToken *value)
{
  return scan_value (self, value, 0);
}

gboolean
thr_json_scan_whole (ThrText text, ThrJsonToken *value)
{
  ThrJsonScanner scanner = thr_json_scanner_make (thr_text_trim (text));

  /* Here a number that ends the text is whole. */
  *value = (ThrJsonToken){ THR_JSON_ABSENT };
  thr_json_scan (&scanner, value);
  return value->kind != THR_JSON_ABSENT && scanner.at == scanner.end;
}

ThrJsonToken
thr_json_token_find (const ThrJsonToken *object, ThrText key)
{
  ThrJsonScanner members = thr_json_token_enter (object);
  ThrJsonToken found = { THR_JSON_ABSENT }, name, value;

  while (object->kind == THR_JSON_OBJECT && thr_json_next_key (&members, &name)
         && thr_json_scan (&members, &value))
    if (thr_text_equal (name.text, key))
      found = value;
  return found;
}

/* Decoding */

static gboolean
take_unit (ThrText *rest, gunichar *unit)
{
  const gsize length = 6;

  if (rest->length < length || !thr_text_has_prefix (*rest, THR_TEXT ("\\u")))
    return FALSE;

  *unit = 0;
  for (gsize i = 2; i < length; i++)
    {
      if (!g_ascii_isxdigit (rest->data[i]))
        return FALSE;
      *unit = *unit << 4 | (guint) g_ascii_xdigit_value (rest->data[i]);
    }
  *rest = thr_text_skip (*rest, length);
  return TRUE;
}

gboolean
thr_json_unescape (ThrText *rest, GString *output)
{
  static const char letters[] = "nrtbf\"\\/";
  static const char meanings[] = "\n\r\t\b\f\"\\/";
  const char *letter = rest->length > 1 ? memchr (letters, rest->data[1], sizeof letters - 1) : NULL;
  gunichar unit, low;
  ThrText after;

  if (letter != NULL && rest->data[0] == '\\')
    {
      g_string_append_c (output, meanings[letter - letters]);
      *rest = thr_text_skip (*rest, 2);
      return TRUE;
    }
  if (!take_unit (rest, &unit))
    return FALSE;

  after = *rest;
  if (unit >> 10 == 0xd800 >> 10 && take_unit (&after, &low) && low >> 10 == 0xdc00 >> 10)
    {
      unit = 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
      *rest = after;
    }
  g_string_append_unichar (output, g_unichar_validate (unit) ? unit : 0xfffd);
  return TRUE;
}

/* A backslash that starts no escape stands for itself, as in a Windows path that was not escaped. */
ThrText
thr_json_token_unescape (const ThrJsonToken *self, GString *scratch)
{
  ThrText rest = self->text;

  g_string_truncate (scratch, 0);
  while (rest.length > 0)
    if (!thr_json_unescape (&rest, scratch))
      {
        gsize length = find_special (rest.data + 1, rest.data + rest.length) - rest.data;

        thr_string_append (scratch, thr_text_cut (rest, length));
        rest = thr_text_skip (rest, length);
      }
  return thr_text_from_buffer (scratch);
}

ThrValue
thr_json_token_get_value (const ThrJsonToken *self, GString *scratch)
{
  ThrValue value = { THR_VALUE_SIGNED };

  if (self->kind == THR_JSON_ABSENT)
    return (ThrValue){ THR_VALUE_NONE };
  if (self->kind != THR_JSON_NUMBER)
    return (ThrValue){ THR_VALUE_STRING, .is_json = self->kind != THR_JSON_STRING,
                       .as_string = thr_json_token_get_text (self, scratch) };

  if (thr_text_to_signed (self->text, &value.as_signed))
    return value;
  if (thr_text_to_unsigned (self->text, &value.as_unsigned))
    return (ThrValue){ THR_VALUE_UNSIGNED, .as_unsigned = value.as_unsigned };
  thr_string_append (g_string_truncate (scratch, 0), self->text);
  return (ThrValue){ THR_VALUE_REAL, .as_real = g_ascii_strtod (scratch->str, NULL) };
}

static int
parse_exponent (const char *at, const char *end)
{
  gboolean is_negative = at < end && *at == '-';
  int exponent = 0;

  for (; at < end; at++)
    if (g_ascii_isdigit (*at))
      exponent = MIN (exponent * 10 + (*at - '0'), MAX_EXPONENT);
  return is_negative ? -exponent : exponent;
}

gboolean
thr_json_parse_scaled (ThrText text, int power, gint64 *result)
{
  const char *end, *at, *point, *digits_end;
  gint64 n_kept, sum = 0;

  if (text.length == 0)
    return FALSE;

  end = text.data + text.length;
  at = text.data + (text.data[0] == '-');
  point = skip_digits (at, end);
  digits_end = point < end && *point == '.' ? skip_digits (point + 1, end) : point;
  if (point == at || (digits_end < end && skip_number (text.data, end) != end))
    return FALSE;

  /* So many digits stand before the point once that has moved. The next one rounds. */
  n_kept = point - at + power + (digits_end < end ? parse_exponent (digits_end + 1, end) : 0);
  for (gint64 i = 0; i < n_kept; i++)
    {
      at += at == point && at < digits_end;
      if (sum > (G_MAXINT64 - 10) / 10)
        return FALSE;
      sum = sum * 10 + (at < digits_end ? *at++ - '0' : 0);
    }
  at += at == point && at < digits_end;
  sum += n_kept >= 0 && at < digits_end && *at >= '5';

  *result = text.data[0] == '-' ? -sum : sum;
  return TRUE;
}
