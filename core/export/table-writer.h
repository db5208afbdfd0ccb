/* Writes any table as text, CSV or JSON, a row at a time. */

#pragma once

#include "core/access/table.h"
#include "core/base/input-set.h"
#include "core/model/json.h"

typedef enum
{
  THR_TABLE_TEXT, /* for people: aligned columns, or why there are no rows */
  THR_TABLE_CSV,  /* the same columns with exact values, under English headings that name the units */
  THR_TABLE_JSON, /* an array of objects */
  THR_TABLE_TABS, /* for the clipboard: what people see, separated by tabs */
} ThrTableFormat;

/* Accepts "text", "csv" and "json". */
gboolean thr_table_format_parse (const char *name, ThrTableFormat *format);

typedef struct
{
  ThrTableFormat format;
  ThrJson json; /* every format is appended to its string; JSON as its next value */

  /* Called after each row, and may write out and empty that string. FALSE ends the writing. */
  gboolean (*flush) (GString *output, gpointer data);
  gpointer data;
} ThrTableWriter;

/* Writes the first @max_rows of @rows, which is as from thr_table_arrange(), or NULL for all.
 * Text says how many are left out. Returns FALSE if `flush` did. */
gboolean thr_table_write (const ThrTable *self, const GArray *rows, guint max_rows, ThrTableWriter *writer);

/* These two write a whole document of @rows. They block. */

/* Fails if it is cancelled, or memory is short. */
char *thr_table_to_string (const ThrTable *self,
                           const GArray *rows,
                           ThrTableFormat format,
                           GCancellable *cancellable,
                           GError **error);

/* @path and @inputs are as for thr_output_file_open(). */
gboolean thr_table_save (const ThrTable *self,
                         const GArray *rows,
                         ThrTableFormat format,
                         const char *path,
                         const ThrInputSet *inputs,
                         GCancellable *cancellable,
                         GError **error);

/* For output that is not a ThrTable */

/* How many terminal columns @text, which is printable, takes up. printf() would count its bytes. */
guint thr_columns_measure (const char *text);

/* Appends @text, and then spaces up to @width columns. */
void thr_columns_append_left (GString *string, const char *text, guint width);

/* Appends @text, made printable, as one cell of RFC 4180. If a spreadsheet would take it for a
 * formula, an apostrophe goes before it. */
void thr_csv_append_text (GString *string, ThrText text);
