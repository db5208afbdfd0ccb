/* Keeps text from a trace short enough for Pango to lay out at once. */

#pragma once

#include <glib.h>

/* Cuts valid UTF-8 that is longer than @max_bytes between characters, and adds an ellipsis. */
static inline void
thr_string_shorten (GString *text, gsize max_bytes)
{
  if (text->len > max_bytes)
    {
      g_string_truncate (text, g_utf8_prev_char (text->str + max_bytes + 1) - text->str);
      g_string_append (text, "…");
    }
}
