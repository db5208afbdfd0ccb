/* Lays a table out in each of its formats. */

#include "core/export/table-writer.h"

#include "core/base/output-file.h"

#include <glib/gi18n.h>

/* A longer cell pushes the rest of its own line along, and not the whole column. */
#define MAX_COLUMN_WIDTH 40

#define GUTTER "  "

/* One table that is being written. */
typedef struct
{
  ThrTableWriter *writer;
  ThrRowReader reader;
  GPtrArray *columns; /* those with a title */
  guint *widths;      /* of each of those, as text */
  GString *cell;
} Page;

/* Where a whole document goes. */
typedef struct
{
  GOutputStream *stream; /* NULL to keep it in memory */
  ThrMemoryMeter meter;
  gsize metered_length;
  GCancellable *cancellable;
  GError **error;
} Destination;

gboolean
thr_table_format_parse (const char *name, ThrTableFormat *format)
{
  static const char *const names[] = {
    [THR_TABLE_TEXT] = "text",
    [THR_TABLE_CSV] = "csv",
    [THR_TABLE_JSON] = "json",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (name, names[i]))
      {
        *format = i;
        return TRUE;
      }
  return FALSE;
}

/* Text */

guint
thr_columns_measure (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      width += character < 0x80                    ? 1
               : g_unichar_iszerowidth (character) ? 0
                                                   : 1 + g_unichar_iswide (character);
    }
  return width;
}

static void
append_padding (GString *string, const char *text, guint width)
{
  guint used = thr_columns_measure (text);

  if (used < width)
    memset (thr_string_extend (string, width - used), ' ', width - used);
}

void
thr_columns_append_left (GString *string, const char *text, guint width)
{
  append_padding (g_string_append (string, text), text, width);
}

/* The heading, until the reader has a row. The result lasts until the next call. */
static const char *
format_label (Page *self, const ThrTableColumn *column)
{
  if (self->reader.row == NULL)
    return _ (column->title);

  thr_row_reader_append_label (&self->reader, column, g_string_truncate (self->cell, 0));
  return self->cell->len > 0 || self->writer->format != THR_TABLE_TEXT ? self->cell->str : "-";
}

static void
widen_columns (Page *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const ThrTableColumn *column = self->columns->pdata[i];
      guint width = thr_columns_measure (format_label (self, column));

      self->widths[i] = CLAMP (width, MAX (self->widths[i], column->width), MAX_COLUMN_WIDTH);
    }
}

static void
append_aligned_line (Page *self, GString *output)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const ThrTableColumn *column = self->columns->pdata[i];
      const char *label = format_label (self, column);
      gboolean is_text = thr_cell_kind_is_text (column->kind);

      thr_string_append (output, THR_TEXT (GUTTER));
      if (!is_text)
        append_padding (output, label, self->widths[i]);
      thr_string_append (output, thr_text_from_string (label));
      if (is_text && i + 1 < self->columns->len)
        append_padding (output, label, self->widths[i]);
    }
  g_string_append_c (output, '\n');
}

static void
append_tabbed_line (Page *self, GString *output)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      g_string_append (output, format_label (self, self->columns->pdata[i]));
      g_string_append_c (output, i + 1 < self->columns->len ? '\t' : '\n');
    }
}

/* CSV */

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

static void
append_csv_heading (Page *self, const ThrTableColumn *column, GString *output)
{
  gboolean is_in_ticks = self->reader.table->time_unit == THR_UNIT_TICKS;

  g_string_assign (self->cell, column->title);
  if (column->kind == THR_CELL_SHARE)
    g_string_append (self->cell, " (%)");
  else if (column->kind == THR_CELL_DURATION)
    g_string_append (self->cell, is_in_ticks ? " (ticks)" : " (ns)");
  else if (column->kind == THR_CELL_TIME)
    g_string_append (self->cell, is_in_ticks ? " (ticks)" : " (s)");
  thr_csv_append_text (output, thr_text_from_buffer (self->cell));
}

static void
append_csv_cell (Page *self, const ThrTableColumn *column, GString *output)
{
  ThrCell cell = thr_row_reader_get_cell (&self->reader, column);

  if (cell.value.kind == THR_VALUE_NONE)
    return;

  if (column->kind == THR_CELL_SHARE)
    cell.value.as_real *= 100;

  if (column->kind == THR_CELL_TERM)
    thr_csv_append_text (output, thr_text_from_string (cell.label));
  else if (cell.value.kind == THR_VALUE_STRING)
    thr_csv_append_text (output, cell.value.as_string);
  else if (column->kind == THR_CELL_TIME)
    thr_time_append (output, self->reader.table->time_unit, cell.value.as_signed);
  else
    thr_value_append (&cell.value, output);
}

static void
append_csv_line (Page *self, GString *output)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      (self->reader.row == NULL ? append_csv_heading : append_csv_cell) (self, self->columns->pdata[i],
                                                                         output);
      g_string_append_c (output, i + 1 < self->columns->len ? ',' : '\n');
    }
}

/* JSON */

static void
write_list (ThrJson *json, const char *key, ThrText items)
{
  thr_json_begin_array (json, key);
  while (items.length > 0)
    thr_json_text (json, NULL, thr_text_split (&items, '\n'));
  thr_json_end_array (json);
}

static void
write_members (ThrRowReader *reader, ThrJson *json)
{
  const ThrTableLayout *layout = reader->table->layout;

  for (const ThrTableColumn *column = layout->columns; column < layout->columns + layout->n_columns; column++)
    if (column->key != NULL)
      {
        ThrCell cell = thr_row_reader_get_cell (reader, column);

        if (column->kind == THR_CELL_BOOLEAN)
          thr_json_boolean (json, column->key, cell.value.as_signed != 0);
        else if (column->kind == THR_CELL_LIST)
          write_list (json, column->key, cell.value.as_string);
        else if (column->kind == THR_CELL_JSON)
          thr_json_raw (json, column->key, cell.value.as_string);
        else if (cell.value.kind == THR_VALUE_SIGNED)
          thr_json_int (json, column->key, cell.value.as_signed);
        else if (cell.value.kind != THR_VALUE_NONE || !column->is_omitted_if_empty)
          thr_json_value (json, column->key, &cell.value);
      }
}

static void
append_json_object (Page *self, GString *output)
{
  thr_json_begin_object (&self->writer->json, NULL);
  write_members (&self->reader, &self->writer->json);
  thr_json_end_object (&self->writer->json);
}

/* Whole tables */

static void
page_clear (Page *self)
{
  thr_row_reader_clear (&self->reader);
  g_ptr_array_unref (self->columns);
  g_free (self->widths);
  g_string_free (self->cell, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Page, page_clear)

static Page
page_start (const ThrTable *table, ThrTableWriter *writer)
{
  return (Page){ writer, thr_row_reader_start (table), thr_table_layout_list_shown (table->layout),
                 g_new0 (guint, table->layout->n_columns), g_string_new (NULL) };
}

static void
seek (Page *self, const GArray *rows, guint position)
{
  thr_row_reader_seek (&self->reader, rows != NULL ? g_array_index (rows, guint, position) : position);
}

static gboolean
measure_columns (Page *self, const GArray *rows, guint n_rows)
{
  widen_columns (self);
  for (guint position = 0; position < n_rows && !self->reader.table->layout->is_stream; position++)
    {
      seek (self, rows, position);
      widen_columns (self);
      if (!self->writer->flush (self->writer->json.string, self->writer->data))
        return FALSE;
    }
  self->reader.row = NULL;
  return TRUE;
}

gboolean
thr_table_write (const ThrTable *self, const GArray *rows, guint max_rows, ThrTableWriter *writer)
{
  static void (*const append_line[]) (Page *, GString *) = {
    [THR_TABLE_TEXT] = append_aligned_line,
    [THR_TABLE_CSV] = append_csv_line,
    [THR_TABLE_JSON] = append_json_object,
    [THR_TABLE_TABS] = append_tabbed_line,
  };
  g_auto (Page) page = page_start (self, writer);
  GString *output = writer->json.string;
  guint n_in_all = rows != NULL ? rows->len : thr_table_count_rows (self);
  guint n_rows = MIN (n_in_all, max_rows), n_left_out = n_in_all - n_rows;

  if (writer->format == THR_TABLE_TEXT && thr_table_count_rows (self) == 0)
    {
      g_string_append_printf (output, GUTTER "%s\n", _ (self->layout->when_empty));
      return TRUE;
    }
  if (writer->format == THR_TABLE_TEXT && !measure_columns (&page, rows, n_rows))
    return FALSE;

  if (writer->format == THR_TABLE_JSON)
    thr_json_begin_array (&writer->json, NULL);
  else
    append_line[writer->format](&page, output);

  for (guint position = 0; position < n_rows; position++)
    {
      seek (&page, rows, position);
      append_line[writer->format](&page, output);
      if (!writer->flush (output, writer->data))
        return FALSE;
    }

  if (writer->format == THR_TABLE_JSON)
    thr_json_end_array (&writer->json);
  else if (writer->format == THR_TABLE_TEXT && n_left_out > 0)
    {
      g_string_append (output, GUTTER);
      /* Translators: below a table, for the rows that are left out. */
      g_string_append_printf (output, ngettext ("and %'u more", "and %'u more", n_left_out), n_left_out);
      g_string_append_c (output, '\n');
    }
  return TRUE;
}

static gboolean
flush_document (GString *output, gpointer data)
{
  Destination *self = data;
  gsize growth = output->len - self->metered_length;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, self->error))
    return FALSE;
  if (self->stream != NULL)
    return output->len < THR_OUTPUT_BLOCK_SIZE
           || thr_string_write_out (output, self->stream, self->cancellable, self->error);

  /* The string is up to twice as large as its text. */
  self->metered_length = output->len;
  return thr_memory_meter_add (&self->meter, 2 * growth, self->error);
}

static gboolean
write_document (const ThrTable *self,
                const GArray *rows,
                ThrTableFormat format,
                GString *output,
                Destination *destination)
{
  if (!thr_table_write (self, rows, G_MAXUINT,
                        &(ThrTableWriter){ format, { output }, flush_document, destination }))
    return FALSE;

  if (format == THR_TABLE_JSON)
    g_string_append_c (output, '\n');
  return TRUE;
}

char *
thr_table_to_string (const ThrTable *self,
                     const GArray *rows,
                     ThrTableFormat format,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GString) output = g_string_new (NULL);

  if (!write_document (self, rows, format, output,
                       &(Destination){ .cancellable = cancellable, .error = error }))
    return NULL;
  return g_string_free (g_steal_pointer (&output), FALSE);
}

gboolean
thr_table_save (const ThrTable *self,
                const GArray *rows,
                ThrTableFormat format,
                const char *path,
                const ThrInputSet *inputs,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (ThrOutputFile) file = thr_output_file_open (path, inputs, error);
  g_autoptr (GString) output = g_string_new (NULL);
  Destination destination = { .cancellable = cancellable, .error = error };

  if (file == NULL)
    return FALSE;

  destination.stream = thr_output_file_get_stream (file);
  if (write_document (self, rows, format, output, &destination)
      && thr_string_write_out (output, destination.stream, cancellable, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}
