/* Turns a sheet's columns and values into those of a table. */

#include "ui/statistics/sheet-table.h"

#include <glib/gi18n.h>

#define ADAPTER_KEY "thr-sheet-adapter"

typedef struct
{
  ThrTableColumn *columns;
  const ThrSheetColumn **sources; /* of each of those */
  ThrRowTaskFunc get_task;
  gpointer data;
  ThrSheet *sheet;
} Adapter;

static const ThrCellKind cell_kinds[] = {
  [THR_SHEET_TEXT] = THR_CELL_TEXT,     [THR_SHEET_ID] = THR_CELL_ID,
  [THR_SHEET_COUNT] = THR_CELL_COUNT,   [THR_SHEET_DURATION] = THR_CELL_DURATION,
  [THR_SHEET_SHARE] = THR_CELL_PERCENT, [THR_SHEET_TERM] = THR_CELL_TEXT,
  [THR_SHEET_QUANTITY] = THR_CELL_REAL,
};

static void
adapter_free (gpointer data)
{
  Adapter *self = data;

  g_clear_pointer (&self->sheet, thr_sheet_unref);
  g_free (self->columns);
  g_free (self->sources);
  g_free (self);
}

static void
get_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  const Adapter *self = data;
  const ThrSheetColumn *source = self->sources[column];
  ThrValue value = thr_sheet_get_value (self->sheet, row, source);

  cell->is_empty = value.kind == THR_VALUE_NONE;
  cell->text = thr_sheet_get_text (self->sheet, row, source);
  if (column == 0 && self->get_task != NULL)
    cell->task = self->get_task (self->sheet, row, self->data);

  if (value.kind == THR_VALUE_REAL)
    cell->real = source->kind == THR_SHEET_SHARE ? value.as_real * 100 : value.as_real;
  else if (thr_value_is_integer (&value))
    {
      cell->number = value.as_signed;
      cell->real = value.kind == THR_VALUE_SIGNED ? (double) value.as_signed : (double) value.as_unsigned;
    }

  /* So that the eye finds the times that there are. */
  if (source->kind == THR_SHEET_DURATION && !cell->is_empty && cell->number == 0)
    cell->text = "0";
}

ThrTable *
thr_sheet_table_new (const ThrSheetLayout *layout, ThrRowTaskFunc get_task, gpointer data)
{
  Adapter *self = g_new (Adapter, 1);
  guint n_columns = 0;
  ThrTable *table;

  *self = (Adapter){ g_new (ThrTableColumn, layout->n_columns),
                     g_new (const ThrSheetColumn *, layout->n_columns), get_task, data };
  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].title != NULL)
      {
        self->sources[n_columns] = &layout->columns[i];
        self->columns[n_columns++] =
            (ThrTableColumn){ layout->columns[i].title, cell_kinds[layout->columns[i].kind],
                              layout->columns[i].kind == THR_SHEET_TERM };
      }

  table = thr_table_new (_ (layout->title), self->columns, n_columns);
  g_object_set_data_full (G_OBJECT (table), ADAPTER_KEY, self, adapter_free);
  return table;
}

void
thr_sheet_table_set (ThrTable *table, ThrSheet *sheet)
{
  Adapter *self = g_object_get_data (G_OBJECT (table), ADAPTER_KEY);
  g_autoptr (ThrSheet) old = self->sheet;

  /* The old rows must not be looked up in the new sheet. */
  thr_table_set_rows (table, 0, NULL, NULL, NULL);
  self->sheet = thr_sheet_ref (sheet);
  thr_table_set_time_unit (table, sheet->time_unit);
  thr_table_set_rows (table, sheet->rows->len, get_cell, self, NULL);
}
