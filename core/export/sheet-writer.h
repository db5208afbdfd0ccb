/* Writes a computed table, for a terminal or as JSON. */

#pragma once

#include "core/access/sheet.h"
#include "core/base/text.h"
#include "core/export/json.h"

#include <glib.h>

/* Lines text up in a terminal, where printf() would count bytes and not places. */

/* The places that @text, which is printable, takes up. */
guint thr_columns_measure (const char *text);

/* These fill what @text leaves of @width places with spaces: after it, and before it. */
void thr_columns_append_left (GString *string, const char *text, guint width);
void thr_columns_append_right (GString *string, const char *text, guint width);

/* Cells of a CSV file, as RFC 4180 has them. */

/* Appends @text, made printable, as one cell. If a spreadsheet would take it for a
 * formula, an apostrophe goes before it. */
void thr_csv_append_text (GString *string, ThrText text);

/* Called after each row, to write out and empty the string if it has grown large. */
typedef void (*ThrFlushFunc) (gpointer data);

/* Its title, and then its first @max_rows in aligned columns, saying how many are left
 * out. With no rows, it says why. */
void thr_sheet_append_text (const ThrSheet *self,
                            guint max_rows,
                            GString *output,
                            ThrFlushFunc flush,
                            gpointer data);

/* As a member of an object: its key, and an array of its first @max_rows as objects. */
void
thr_sheet_write_json (const ThrSheet *self, guint max_rows, ThrJson *json, ThrFlushFunc flush, gpointer data);
