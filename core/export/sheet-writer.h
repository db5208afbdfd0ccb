/* Writes a computed table, for a terminal or as JSON. */

#pragma once

#include "core/export/json.h"
#include "core/query/statistics/sheet.h"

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
