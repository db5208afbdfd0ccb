/* Lines text up in a terminal, where printf() would count bytes and not places. */

#pragma once

#include <glib.h>

/* The places that @text, which is printable, takes up. */
guint thr_columns_measure (const char *text);

/* These fill what @text leaves of @width places with spaces: after it, and before it. */
void thr_columns_append_left (GString *string, const char *text, guint width);
void thr_columns_append_right (GString *string, const char *text, guint width);
