/* Cells of a CSV file, as RFC 4180 has them. */

#pragma once

#include "core/base/text.h"

/* Appends @text, made printable, as one cell. If a spreadsheet would take it for a
 * formula, an apostrophe goes before it. */
void thr_csv_append_text (GString *string, ThrText text);
