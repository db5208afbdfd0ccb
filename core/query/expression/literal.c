/* Reads and writes the words of an expression. */

#include "core/query/expression/literal.h"

#include "core/query/expression/fault.h"
#include "core/query/expression/field-ref.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>

static gboolean
is_real (const char *word)
{
  return word[strspn (word, "0123456789")] == '.'
         || g_ascii_tolower (word[strspn (word, "0123456789")]) == 'e';
}

gboolean
thr_literal_read_number (const char *text, gsize *position, ThrValue *value, GArray *faults)
{
  gsize start = *position, end;
  char *rest;

  errno = 0;
  if (is_real (text + start))
    *value = (ThrValue){ THR_VALUE_REAL, .as_real = g_ascii_strtod (text + start, &rest) };
  else
    {
      value->as_unsigned = g_ascii_strtoull (text + start, &rest, 0);
      value->kind = value->as_unsigned > G_MAXINT64 ? THR_VALUE_UNSIGNED : THR_VALUE_SIGNED;
      if (g_ascii_tolower (*rest) == 'u')
        {
          value->kind = THR_VALUE_UNSIGNED;
          rest++;
        }
    }

  *position = end = rest - text;
  if (errno == ERANGE)
    return thr_fail_syntax (faults, start, end, _ ("This number does not fit in 64 bits"));
  if (!thr_is_name_character (*rest))
    return TRUE;

  while (thr_is_name_character (text[end]))
    end++;
  if (text[start] == '0' && g_ascii_isdigit (*rest))
    return thr_fail_syntax (faults, start, end, _ ("A number that starts with 0 is octal; leave the 0 out"));
  return thr_fail_syntax (faults, start, end, _ ("“%.*s” is not a number"), (int) (end - start),
                          text + start);
}

/* Returns how many bytes of @escape, which follows a backslash, it took. A backslash
 * before anything else stays, so that a regex needs no doubled ones. */
static gsize
read_escape (const char *escape, char quote, GString *contents)
{
  if (escape[0] == 'x' && g_ascii_isxdigit (escape[1]) && g_ascii_isxdigit (escape[2]))
    {
      g_string_append_c (contents,
                         (char) (g_ascii_xdigit_value (escape[1]) << 4 | g_ascii_xdigit_value (escape[2])));
      return 3;
    }

  if (escape[0] == 'n' || escape[0] == 't')
    g_string_append_c (contents, escape[0] == 'n' ? '\n' : '\t');
  else if (escape[0] == quote || escape[0] == '\\')
    g_string_append_c (contents, escape[0]);
  else
    {
      g_string_append_c (contents, '\\');
      return 0;
    }
  return 1;
}

gboolean
thr_literal_read_quoted (const char *text, gsize *position, GString *contents, GArray *faults)
{
  char quote = text[*position];
  gsize end = *position + 1;

  for (; text[end] != quote; end++)
    {
      if (text[end] == '\0')
        return thr_fail_syntax (faults, *position, end, _ ("The closing %c is missing"), quote);
      if (text[end] == '\\')
        end += read_escape (text + end + 1, quote, contents);
      else
        g_string_append_c (contents, text[end]);
    }
  *position = end + 1;
  return TRUE;
}

static void
append_quoted (GString *string, ThrText text, char quote)
{
  g_string_append_c (string, quote);
  while (text.length > 0)
    {
      gunichar character = g_utf8_get_char_validated (text.data, (gssize) text.length);
      gboolean is_printable = g_unichar_validate (character) && g_unichar_isprint (character);
      gsize length = is_printable ? (gsize) g_unichar_to_utf8 (character, NULL) : 1;

      if (text.data[0] == quote || text.data[0] == '\\')
        g_string_append_c (string, '\\');
      if (is_printable)
        thr_string_append (string, (ThrText){ text.data, length });
      else
        g_string_append_printf (string, "\\x%02x", (guint8) text.data[0]);
      text = thr_text_skip (text, length);
    }
  g_string_append_c (string, quote);
}

/* With as few digits as still give the same number. */
static void
append_real (GString *string, double real)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", real), NULL) != real)
    g_ascii_dtostr (digits, sizeof digits, real);
  g_string_append (string, digits);
}

void
thr_literal_append_value (GString *string, const ThrValue *value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_value_append (value, text);
  if (value->kind == THR_VALUE_REAL && isfinite (value->as_real))
    append_real (string, value->as_real);
  else if (value->kind == THR_VALUE_UNSIGNED && value->as_unsigned > G_MAXINT64)
    g_string_append_printf (string, "0x%" G_GINT64_MODIFIER "x", value->as_unsigned);
  else if (thr_value_is_integer (value))
    g_string_append (string, text->str);
  else
    append_quoted (string, thr_text_from_buffer (text), '"');
}

void
thr_literal_append_name (GString *string, const char *name)
{
  ThrFieldRef own;
  gboolean is_plain = thr_is_name_start (name[0]) && !thr_field_ref_init_own (&own, name);

  for (const char *character = name; is_plain && *character != '\0'; character++)
    is_plain = thr_is_name_character (*character);

  if (is_plain)
    g_string_append (string, name);
  else
    append_quoted (string, thr_text_from_string (name), '`');
}
