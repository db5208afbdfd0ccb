/* Lays a sheet out in columns, or as JSON objects. */

#include "core/export/sheet-writer.h"

#include <glib/gi18n.h>

/* Measures text as a terminal does, and pads it. */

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

void
thr_columns_append_right (GString *string, const char *text, guint width)
{
  append_padding (string, text, width);
  g_string_append (string, text);
}

/* Quotes a cell, and keeps it from being run as a formula. */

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

/* A longer cell pushes the rest of its own line along, and not the whole column. */
#define MAX_COLUMN_WIDTH 40

/* Stands for the line of titles. */
#define HEADING G_MAXUINT

/* Returns the text, which is in @cell. */
static const char *
format_cell (const ThrSheet *self, guint row, const ThrSheetColumn *column, GString *cell)
{
  g_string_assign (cell, row == HEADING ? _ (column->title) : "");
  if (row != HEADING)
    thr_sheet_append_label (self, row, column, cell);
  return cell->len > 0 ? cell->str : "-";
}

static guint
measure_column (const ThrSheet *self, guint n_rows, const ThrSheetColumn *column, GString *cell)
{
  guint widest = thr_columns_measure (format_cell (self, HEADING, column, cell));

  for (guint row = 0; row < n_rows; row++)
    {
      guint width = thr_columns_measure (format_cell (self, row, column, cell));

      widest = MAX (widest, width);
    }
  return MIN (widest, MAX_COLUMN_WIDTH);
}

static void
append_line (const ThrSheet *self, guint row, const guint *widths, GString *cell, GString *output)
{
  for (guint i = 0; i < self->layout->n_columns; i++)
    {
      const ThrSheetColumn *column = &self->layout->columns[i];

      if (column->title == NULL)
        continue;

      g_string_append (output, "  ");
      if (thr_sheet_column_is_numeric (column))
        thr_columns_append_right (output, format_cell (self, row, column, cell), widths[i]);
      else
        thr_columns_append_left (output, format_cell (self, row, column, cell), widths[i]);
    }
  g_string_append_c (output, '\n');
}

void
thr_sheet_append_text (const ThrSheet *self,
                       guint max_rows,
                       GString *output,
                       ThrFlushFunc flush,
                       gpointer data)
{
  const ThrSheetLayout *layout = self->layout;
  guint n_rows = MIN (self->rows->len, max_rows);
  guint n_left_out = self->rows->len - n_rows;
  g_autofree guint *widths = g_new0 (guint, layout->n_columns);
  g_autoptr (GString) cell = g_string_new (NULL);

  g_string_append_printf (output, "%s\n", _ (layout->title));
  if (self->rows->len == 0)
    {
      g_string_append_printf (output, "  %s\n", _ (layout->when_empty));
      return;
    }

  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].title != NULL)
      widths[i] = measure_column (self, n_rows, &layout->columns[i], cell);

  append_line (self, HEADING, widths, cell, output);
  for (guint row = 0; row < n_rows; row++)
    {
      append_line (self, row, widths, cell, output);
      flush (data);
    }
  if (n_left_out > 0)
    {
      g_string_append (output, "  ");
      /* Translators: below a table, for the rows that are left out. */
      g_string_append_printf (output, ngettext ("and %'u more", "and %'u more", n_left_out), n_left_out);
      g_string_append_c (output, '\n');
    }
}

void
thr_sheet_write_json (const ThrSheet *self, guint max_rows, ThrJson *json, ThrFlushFunc flush, gpointer data)
{
  thr_json_begin_array (json, self->layout->key);
  for (guint row = 0; row < MIN (self->rows->len, max_rows); row++)
    {
      thr_json_begin_object (json, NULL);
      for (guint i = 0; i < self->layout->n_columns; i++)
        {
          const ThrSheetColumn *column = &self->layout->columns[i];
          ThrValue value = thr_sheet_get_value (self, row, column);

          if (column->key != NULL)
            thr_json_value (json, column->key, &value);
        }
      thr_json_end_object (json);
      flush (data);
    }
  thr_json_end_array (json);
}
