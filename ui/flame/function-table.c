/* Gives a table the columns that suit a source's unit, and its cells. */

#include "ui/flame/function-table.h"

#include "ui/table/table.h"

#include <glib/gi18n.h>

#define NAME_WIDTH 130
#define NUMBER_WIDTH 80

enum
{
  COLUMN_NAME,
  COLUMN_SELF,
  COLUMN_TOTAL,
  COLUMN_SHARE,
  COLUMN_CHANGE, /* only of a differential tree */
  N_COLUMNS
};

#define COLUMNS(kind)                                                                                        \
  {                                                                                                          \
    { N_ ("Function"), THR_CELL_TEXT }, { N_ ("Self"), kind }, { N_ ("Total"), kind },                       \
        { N_ ("Share"), THR_CELL_PERCENT },                                                                  \
    {                                                                                                        \
      N_ ("Change"), THR_CELL_PERCENT                                                                        \
    }                                                                                                        \
  }

static const ThrTableColumn duration_columns[] = COLUMNS (THR_CELL_DURATION);
static const ThrTableColumn count_columns[] = COLUMNS (THR_CELL_COUNT);
static const ThrTableColumn real_columns[] = COLUMNS (THR_CELL_REAL);

typedef struct
{
  ThrFlameResult *result;
  GPtrArray *functions; /* of the result */
  char **names;         /* by row; made printable when first shown */
} Rows;

struct _ThrFunctionTable
{
  GtkBox parent_instance;

  ThrTable *table;
  const ThrTableColumn *columns;
  guint n_columns;
  Rows *rows; /* the table's */
};

G_DEFINE_FINAL_TYPE (ThrFunctionTable, thr_function_table, GTK_TYPE_BOX)

static Rows *
rows_new (ThrFlameResult *result)
{
  Rows *self = g_new (Rows, 1);

  self->result = thr_flame_result_ref (result);
  self->functions = g_ptr_array_new ();
  for (guint i = 0; i < result->functions->len; i++)
    {
      ThrFlameFunction *function = &g_array_index (result->functions, ThrFlameFunction, i);

      if (result->matches == NULL || result->matches->is_match[function->frame])
        g_ptr_array_add (self->functions, function);
    }
  self->names = g_new0 (char *, self->functions->len);
  return self;
}

static void
rows_free (gpointer data)
{
  Rows *self = data;

  for (guint row = 0; row < self->functions->len; row++)
    g_free (self->names[row]);
  g_free (self->names);
  g_ptr_array_unref (self->functions);
  thr_flame_result_unref (self->result);
  g_free (self);
}

static gboolean
is_plain_integer (ThrWeight weight)
{
  return weight.rest % THR_WEIGHT_ONE == 0 && weight.millions < G_MAXINT64 / THR_WEIGHT_MILLION;
}

static void
set_weight (ThrCell *cell, ThrWeight weight)
{
  cell->real = thr_weight_to_double (weight);
  if (is_plain_integer (weight))
    cell->number = (gint64) (weight.millions * THR_WEIGHT_MILLION + weight.rest / THR_WEIGHT_ONE);
}

static void
get_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  Rows *rows = data;
  const ThrFlameFunction *function = g_ptr_array_index (rows->functions, row);
  const ThrCallTree *tree = rows->result->tree;

  switch (column)
    {
    case COLUMN_NAME:
      if (rows->names[row] == NULL)
        rows->names[row] =
            thr_text_to_printable (g_array_index (tree->frames, ThrCallFrame, function->frame).name);
      cell->text = rows->names[row];
      break;
    case COLUMN_SELF:
      set_weight (cell, function->self);
      break;
    case COLUMN_TOTAL:
      set_weight (cell, function->total);
      break;
    case COLUMN_SHARE:
      cell->real = 100 * thr_weight_get_share (function->total, thr_call_tree_get_total (tree));
      break;
    default:
      cell->is_empty = thr_weight_is_zero (function->baseline_total);
      cell->real = 100 * (thr_weight_get_share (function->total, function->baseline_total) - 1);
      break;
    }
}

static const ThrTableColumn *
choose_columns (const ThrFlameResult *result)
{
  for (guint i = 0; i < result->functions->len; i++)
    {
      const ThrFlameFunction *function = &g_array_index (result->functions, ThrFlameFunction, i);

      if (!is_plain_integer (function->self) || !is_plain_integer (function->total))
        return real_columns;
    }
  return result->request.source->is_time ? duration_columns : count_columns;
}

static ThrFrameId
get_frame (ThrFunctionTable *self, guint row)
{
  return ((const ThrFlameFunction *) g_ptr_array_index (self->rows->functions, row))->frame;
}

static void
on_row_activated (ThrFunctionTable *self, guint row)
{
  g_signal_emit_by_name (self, "function-activated", get_frame (self, row));
}

static void
replace_table (ThrFunctionTable *self, const ThrTableColumn *columns, guint n_columns)
{
  if (self->table != NULL)
    gtk_box_remove (GTK_BOX (self), GTK_WIDGET (self->table));

  self->columns = columns;
  self->n_columns = n_columns;
  self->table = thr_table_new (_ ("Functions"), columns, n_columns);
  gtk_widget_set_size_request (GTK_WIDGET (self), NAME_WIDTH + NUMBER_WIDTH * (int) (n_columns - 1), -1);
  thr_table_sort_by (self->table, COLUMN_SELF);
  g_signal_connect_object (self->table, "row-activated", G_CALLBACK (on_row_activated), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
}

void
thr_function_table_set_result (ThrFunctionTable *self, ThrFlameResult *result)
{
  const ThrTableColumn *columns = choose_columns (result);
  guint n_columns = result->tree->baseline != NULL ? N_COLUMNS : COLUMN_CHANGE;

  if (columns != self->columns || n_columns != self->n_columns)
    replace_table (self, columns, n_columns);

  self->rows = rows_new (result);
  thr_table_set_rows (self->table, self->rows->functions->len, get_cell, self->rows, rows_free);
}

void
thr_function_table_select (ThrFunctionTable *self, ThrFrameId frame)
{
  guint row = 0;

  if (self->rows == NULL)
    return;

  while (row < self->rows->functions->len && get_frame (self, row) != frame)
    row++;
  thr_table_select_row (self->table, row < self->rows->functions->len ? row : THR_ROW_NONE);
}

static void
thr_function_table_class_init (ThrFunctionTableClass *class)
{
  g_signal_new ("function-activated", THR_TYPE_FUNCTION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
thr_function_table_init (ThrFunctionTable *self)
{
}
