/* Finds the string, and removes its escapes a piece at a time. */

#include "core/import/text/quoted.h"

#include "core/import/common/rewrite.h"
#include "core/import/common/scan.h"

/* A surrogate pair. */
#define LONGEST_ESCAPE 12
#define MAX_OPENING_LENGTH 64

typedef struct
{
  gboolean is_json; /* old pages escape nothing but newlines */
  gboolean at_line_start;
  gboolean is_closed;
} Unquoter;

static gboolean
scan_unit (ThrText *rest, gunichar *unit)
{
  ThrText digits = thr_text_skip ((ThrText){ rest->data, MIN (rest->length, 6) }, 2);
  guint64 value;

  if (!thr_text_has_prefix (*rest, THR_TEXT ("\\u")) || digits.length < 4 || !thr_scan_hex (&digits, &value)
      || digits.length > 0)
    return FALSE;

  *unit = value;
  thr_scan_take (rest, 6);
  return TRUE;
}

static gboolean
unescape_unicode (ThrText *rest, GString *output)
{
  gunichar unit;
  gunichar low;

  if (!scan_unit (rest, &unit))
    return FALSE;

  if (unit >> 10 == 0xd800 >> 10 && scan_unit (rest, &low))
    unit = 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
  g_string_append_unichar (output, g_unichar_validate (unit) ? unit : 0xfffd);
  return TRUE;
}

/* Returns FALSE if the backslash that @rest starts with stands for itself. */
static gboolean
unescape (Unquoter *self, ThrText *rest, GString *output)
{
  static const char letters[] = "nrtbf\"\\/";
  static const char meanings[] = "\n\r\t\b\f\"\\/";
  const char *letter = memchr (letters, thr_scan_peek (*rest, 1), self->is_json ? sizeof letters - 1 : 1);

  if (thr_scan_literal (rest, THR_TEXT ("\\\n")) || thr_scan_literal (rest, THR_TEXT ("\\\r\n"))
      || thr_scan_literal (rest, THR_TEXT ("\\\r\r\n")))
    return TRUE;
  if (letter == NULL)
    return self->is_json && unescape_unicode (rest, output);

  g_string_append_c (output, meanings[letter - letters]);
  self->at_line_start = *letter == 'n';
  thr_scan_take (rest, 2);
  return TRUE;
}

static gboolean
unquote (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  Unquoter *self = data;

  while (!self->is_closed && rest->length > (at_end ? 0 : LONGEST_ESCAPE))
    {
      char character = rest->data[0];

      if (character == '"'
          && (self->is_json || self->at_line_start || thr_text_has_prefix (*rest, THR_TEXT ("\";\n"))))
        self->is_closed = TRUE;
      else if (character != '\\' || !unescape (self, rest, output))
        {
          g_string_append_c (output, thr_scan_take (rest, 1).data[0]);
          self->at_line_start = FALSE;
        }
    }
  return !self->is_closed;
}

/* Finds @name, @sign and an opening quote. A page's own code has the names too. */
static gboolean
find_string (ThrTextRange range, ThrText name, char sign, GCancellable *cancellable, guint64 *offset)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  while (thr_text_range_find (&range, name, cancellable, offset))
    {
      ThrText rest;

      range.start = *offset + name.length;
      rest = thr_text_trim (thr_text_range_read (&range, range.start, MAX_OPENING_LENGTH, buffer));
      if (!thr_scan_character (&rest, sign))
        continue;

      rest = thr_text_trim (rest);
      if (thr_scan_character (&rest, '"'))
        {
          *offset = range.start + (rest.data - buffer->str);
          return TRUE;
        }
    }
  return FALSE;
}

gboolean
thr_text_unquote (const ThrTextRange *range,
                  ThrInput **text,
                  gboolean *is_cut,
                  GCancellable *cancellable,
                  GError **error)
{
  Unquoter unquoter = { .at_line_start = TRUE };
  guint64 offset;

  *text = NULL;
  unquoter.is_json = !find_string (*range, THR_TEXT ("var linuxPerfData"), '=', cancellable, &offset);
  if (unquoter.is_json
      && !find_string (*range, THR_TEXT ("\"systemTraceEvents\""), ':', cancellable, &offset))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);

  *text = thr_text_rewrite (range->input, offset, unquote, &unquoter, cancellable, error);
  *is_cut = !unquoter.is_closed;
  return *text != NULL;
}
