/* Quotes a cell, and keeps it from being run as a formula. */

#include "core/export/csv.h"

static gboolean
looks_like_formula (ThrText text)
{
  ThrText trimmed = thr_text_trim (text);

  return trimmed.length > 0 && trimmed.data[0] != '\0' && strchr ("=+-@", trimmed.data[0]) != NULL;
}

void
thr_csv_append_text (GString *string, ThrText text)
{
  /* Always quoted, as some spreadsheets also split at semicolons and spaces. */
  g_string_append_c (string, '"');
  if (looks_like_formula (text))
    g_string_append_c (string, '\'');

  while (text.length > 0)
    {
      gsize length = text.length;
      ThrText part = thr_text_split (&text, '"');

      thr_string_append_printable (string, part);
      if (part.length < length)
        g_string_append (string, "\"\"");
    }
  g_string_append_c (string, '"');
}
