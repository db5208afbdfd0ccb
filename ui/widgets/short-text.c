/* Cuts text between characters. */

#include "ui/widgets/short-text.h"

#include "core/base/text.h"

/* The most that UTF-8 takes. */
#define MAX_CHARACTER_BYTES 4

void
thr_string_shorten (GString *text, gsize max_bytes)
{
  if (text->len > max_bytes)
    {
      g_string_truncate (text, g_utf8_prev_char (text->str + max_bytes + 1) - text->str);
      g_string_append (text, "…");
    }
}

char *
thr_short_text_new (const char *text, gsize max_bytes)
{
  GString *shown = g_string_new (NULL);

  /* Printable text is never shorter, so the rest would be cut off anyway. */
  thr_string_append_printable (shown, (ThrText){ text, strnlen (text, max_bytes + MAX_CHARACTER_BYTES) });
  thr_string_shorten (shown, max_bytes);
  return g_string_free (shown, FALSE);
}
