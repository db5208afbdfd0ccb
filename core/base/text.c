/* Splits text, reads and writes integers, and escapes what cannot be shown. */

#include "core/base/text.h"

#include <fnmatch.h>
#include <gio/gio.h>
#include <locale.h>

ThrText
thr_text_split (ThrText *rest, char separator)
{
  const char *found = rest->length > 0 ? memchr (rest->data, separator, rest->length) : NULL;
  ThrText part = { rest->data, found != NULL ? (gsize) (found - rest->data) : rest->length };

  *rest = thr_text_skip (*rest, part.length + 1);
  return part;
}

ThrText
thr_text_trim (ThrText text)
{
  while (text.length > 0 && g_ascii_isspace (text.data[text.length - 1]))
    text.length--;
  while (text.length > 0 && g_ascii_isspace (text.data[0]))
    text = thr_text_skip (text, 1);
  return text;
}

gboolean
thr_text_to_unsigned (ThrText text, guint64 *value)
{
  guint64 result = 0;

  if (text.length == 0)
    return FALSE;

  for (gsize i = 0; i < text.length; i++)
    {
      guint digit = (guint8) text.data[i] - (guint) '0';

      if (digit > 9 || __builtin_mul_overflow (result, 10, &result)
          || __builtin_add_overflow (result, digit, &result))
        return FALSE;
    }

  *value = result;
  return TRUE;
}

gboolean
thr_text_to_signed (ThrText text, gint64 *value)
{
  gboolean negative = text.length > 0 && text.data[0] == '-';
  guint64 magnitude;

  if (!thr_text_to_unsigned (thr_text_skip (text, negative), &magnitude)
      || magnitude > (guint64) G_MAXINT64 + negative)
    return FALSE;

  *value = (gint64) (negative ? -magnitude : magnitude);
  return TRUE;
}

static inline guint
count_digits (guint64 value)
{
  guint digits = 1;

  for (; value >= 10000; value /= 10000)
    digits += 4;
  return digits + (value >= 10) + (value >= 100) + (value >= 1000);
}

void
thr_string_append_padded (GString *string, guint64 value, guint width, char fill)
{
  static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                              "25262728293031323334353637383940414243444546474849"
                              "50515253545556575859606162636465666768697071727374"
                              "75767778798081828384858687888990919293949596979899";
  guint n_digits = count_digits (value);
  char *cursor = thr_string_extend (string, MAX (n_digits, width));

  for (; width > n_digits; width--)
    *cursor++ = fill;

  for (; n_digits >= 2; n_digits -= 2, value /= 100)
    memcpy (cursor + n_digits - 2, pairs + 2 * (value % 100), 2);
  if (n_digits == 1)
    *cursor = (char) ('0' + value);
}

void
thr_string_append_hex (GString *string, guint64 value, guint n_digits)
{
  guint length = MAX (n_digits, 16 - (guint) __builtin_clzll (value | 1) / 4);
  char *digits = thr_string_extend (string, length);

  for (; length > 0; value >>= 4)
    digits[--length] = "0123456789abcdef"[value & 0xf];
}

void
thr_string_append_address (GString *string, guint64 address)
{
  thr_string_append (string, THR_TEXT ("0x"));
  thr_string_append_hex (string, address, 1);
}

char *
thr_share_format (double share)
{
  const double rounding = 1e-6;

  if (share > 0 && share < 0.001)
    return g_strdup_printf ("<%'.1f%%", 0.1);
  if (share >= 0.995 && share < 1 - rounding)
    return g_strdup (">99%");
  return g_strdup_printf ("%'.*f%%", share > 0 && share < 0.0995, share * 100);
}

void
thr_string_append_unsigned (GString *string, guint64 value)
{
  thr_string_append_padded (string, value, 0, ' ');
}

void
thr_string_append_signed (GString *string, gint64 value)
{
  if (value < 0)
    g_string_append_c (string, '-');
  thr_string_append_unsigned (string, value < 0 ? -(guint64) value : (guint64) value);
}

gsize
thr_text_span_printable_ascii (ThrText text)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  gsize length = 0;

  /* Eight at a time: a byte below 0x20 borrows, and one above 0x7e has or gains its top bit. */
  for (; length + sizeof (guint64) <= text.length; length += sizeof (guint64))
    {
      guint64 word;

      memcpy (&word, text.data + length, sizeof word);
      if (((word - 0x20 * ones) | (word + ones) | word) & 0x80 * ones)
        break;
    }

  while (length < text.length && g_ascii_isprint (text.data[length]))
    length++;
  return length;
}

/* These reorder the text around them, so one name could disguise a whole line. */
static gboolean
is_direction_override (gunichar character)
{
  return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

/* Appends the first character of @text, and returns how many bytes it had. */
static gsize
append_printable_character (GString *string, ThrText text)
{
  gunichar character = text.data[0] == '\0' ? 0 : g_utf8_get_char_validated (text.data, text.length);

  if (!g_unichar_validate (character))
    {
      g_string_append (string, THR_REPLACEMENT_CHARACTER);
      return 1;
    }

  if (character == '\n')
    g_string_append (string, "\\n");
  else if (character == '\t')
    g_string_append (string, "\\t");
  else if (g_unichar_iscntrl (character))
    g_string_append_printf (string, "\\x%02x", character);
  else if (is_direction_override (character) || character == 0x2028 || character == 0x2029)
    g_string_append_printf (string, "\\u%04x", character);
  else
    g_string_append_unichar (string, character);
  return g_unichar_to_utf8 (character, NULL);
}

void
thr_string_append_printable (GString *string, ThrText text)
{
  while (text.length > 0)
    {
      gsize plain = thr_text_span_printable_ascii (text);

      thr_string_append (string, (ThrText){ text.data, plain });
      text = thr_text_skip (text, plain);
      if (text.length > 0)
        text = thr_text_skip (text, append_printable_character (string, text));
    }
}

char *
thr_text_to_printable (ThrText text)
{
  GString *string = g_string_sized_new (text.length);

  thr_string_append_printable (string, text);
  return g_string_free (string, FALSE);
}

/* Calls fnmatch() in a locale of our own. */

locale_t
thr_get_plain_locale (void)
{
  static gsize is_set;
  static locale_t locale;

  if (g_once_init_enter (&is_set))
    {
      locale = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0);
      if (locale == (locale_t) 0)
        locale = newlocale (LC_CTYPE_MASK, "C", (locale_t) 0);
      g_once_init_leave (&is_set, TRUE);
    }
  return locale;
}

gboolean
thr_glob_matches (const char *pattern, const char *text)
{
  locale_t previous = uselocale (thr_get_plain_locale ());
  gboolean matches = fnmatch (pattern, text, 0) == 0;

  uselocale (previous);
  return matches;
}

const char *
thr_text_read_byte_order_mark (ThrText head, gsize *length)
{
  static const char *const marks[][2] = { { "\xff\xfe", "UTF-16LE" },
                                          { "\xfe\xff", "UTF-16BE" },
                                          { "\xef\xbb\xbf", NULL } };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (thr_text_has_prefix (head, thr_text_from_string (marks[i][0])))
      {
        *length = strlen (marks[i][0]);
        return marks[i][1];
      }
  *length = 0;
  return NULL;
}

ThrText
thr_text_to_utf8 (ThrText bytes, GString *buffer, gboolean *is_whole)
{
  gsize mark_length, n_read = 0, n_written = 0;
  const char *charset = thr_text_read_byte_order_mark (bytes, &mark_length);
  g_autoptr (GCharsetConverter) converter =
      charset != NULL ? g_charset_converter_new ("UTF-8", charset, NULL) : NULL;

  bytes = thr_text_skip (bytes, mark_length);
  *is_whole = charset == NULL;
  if (converter == NULL)
    return bytes;

  g_string_set_size (buffer, 2 * bytes.length + 1);
  g_converter_convert (G_CONVERTER (converter), bytes.data, bytes.length, buffer->str, buffer->len,
                       G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL);
  *is_whole = n_read == bytes.length;
  return thr_text_from_buffer (g_string_truncate (buffer, n_written));
}

char *
thr_text_fold (const char *text)
{
  /* The first way is many times quicker. */
  return g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);
}
