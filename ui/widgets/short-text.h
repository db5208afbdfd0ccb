/* Keeps text from a trace short enough for Pango to lay out at once. */

#pragma once

#include <glib.h>

/* Cuts valid UTF-8 that is longer than @max_bytes between characters, and adds an ellipsis. */
void thr_string_shorten (GString *text, gsize max_bytes);

/* Any @text as one printable line, cut likewise. The caller frees it. */
char *thr_short_text_new (const char *text, gsize max_bytes);
