/* Keeps a table for each layout, so that each remembers how it was sorted. */

#include "ui/tabs/sheet-view.h"

#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"

#include <glib/gi18n.h>

/* Shows sheets of one layout in a ThrTableView. */

#define ADAPTER_KEY "thr-sheet-adapter"

typedef struct
{
  ThrTableViewColumn *columns;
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

/* It has the columns of @layout that are for people. @get_task may be NULL. */
static ThrTableView *
sheet_table_new (const ThrSheetLayout *layout, ThrRowTaskFunc get_task, gpointer data)
{
  Adapter *self = g_new (Adapter, 1);
  guint n_columns = 0;
  ThrTableView *table;

  *self = (Adapter){ g_new (ThrTableViewColumn, layout->n_columns),
                     g_new (const ThrSheetColumn *, layout->n_columns), get_task, data };
  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].title != NULL)
      {
        self->sources[n_columns] = &layout->columns[i];
        self->columns[n_columns++] =
            (ThrTableViewColumn){ layout->columns[i].title, cell_kinds[layout->columns[i].kind],
                                  layout->columns[i].kind == THR_SHEET_TERM };
      }

  table = thr_table_view_new (_ (layout->title), self->columns, n_columns);
  g_object_set_data_full (G_OBJECT (table), ADAPTER_KEY, self, adapter_free);
  return table;
}

/* For a table made by that function. Takes a reference to @sheet. */
static void
sheet_table_set (ThrTableView *table, ThrSheet *sheet)
{
  Adapter *self = g_object_get_data (G_OBJECT (table), ADAPTER_KEY);
  g_autoptr (ThrSheet) old = self->sheet;

  /* The old rows must not be looked up in the new sheet. */
  thr_table_view_set_rows (table, 0, NULL, NULL, NULL);
  self->sheet = thr_sheet_ref (sheet);
  thr_table_view_set_time_unit (table, sheet->time_unit);
  thr_table_view_set_rows (table, sheet->rows->len, get_cell, self, NULL);
}

struct _ThrSheetView
{
  GtkBox parent_instance;

  GtkDropDown *chooser;
  GtkStringList *titles;
  GtkBox *controls;
  GtkLabel *caption, *message;
  GtkSpinner *spinner;
  GtkEditable *search;
  GtkWidget *buttons;
  GtkStack *stack;

  GPtrArray *layouts;
  ThrRowTaskFunc get_task;
  gpointer task_data;
  ThrRowMenuFunc make_row_menu;
  gpointer row_menu_data;
  ThrSheet *sheet;
};

static guint chosen_signal, row_activated_signal;

G_DEFINE_FINAL_TYPE (ThrSheetView, thr_sheet_view, GTK_TYPE_BOX)

static void
on_chosen (ThrSheetView *self)
{
  g_signal_emit (self, chosen_signal, 0);
}

static void
on_row_activated (ThrSheetView *self, guint row)
{
  g_signal_emit (self, row_activated_signal, 0, row);
}

static void
on_search_changed (ThrSheetView *self)
{
  GtkWidget *table = gtk_stack_get_visible_child (self->stack);

  if (THR_IS_TABLE_VIEW (table))
    thr_table_view_search (THR_TABLE_VIEW (table), gtk_editable_get_text (self->search));
}

static void
on_copy (ThrSheetView *self)
{
  gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), "table.copy-all", NULL);
}

static void
on_export (ThrSheetView *self)
{
  gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), "table.export", NULL);
}

static void
choose_by_key (ThrSheetView *self, GVariant *key)
{
  for (guint i = 0; i < self->layouts->len; i++)
    if (g_str_equal (((const ThrSheetLayout *) self->layouts->pdata[i])->key,
                     g_variant_get_string (key, NULL)))
      thr_sheet_view_choose (self, i);
}

static GtkWidget *
get_table (ThrSheetView *self, const ThrSheetLayout *layout)
{
  GtkWidget *table = gtk_stack_get_child_by_name (self->stack, layout->key);

  if (table == NULL)
    {
      table = GTK_WIDGET (sheet_table_new (layout, self->get_task, self->task_data));
      g_signal_connect_swapped (table, "row-activated", G_CALLBACK (on_row_activated), self);
      thr_table_view_set_row_menu_func (THR_TABLE_VIEW (table), self->make_row_menu, self->row_menu_data);
      gtk_stack_add_named (self->stack, table, layout->key);
    }
  return table;
}

static void
show_child (ThrSheetView *self, GtkWidget *child, ThrSheet *sheet, const char *caption)
{
  g_autoptr (ThrSheet) old = self->sheet;

  self->sheet = sheet != NULL ? thr_sheet_ref (sheet) : NULL;
  gtk_stack_set_visible_child (self->stack, child);
  gtk_widget_set_sensitive (self->buttons, THR_IS_TABLE_VIEW (child));
  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), caption);
  gtk_spinner_stop (self->spinner);
  on_search_changed (self);
}

void
thr_sheet_view_show_sheet (ThrSheetView *self, ThrSheet *sheet, const char *caption)
{
  GtkWidget *table = get_table (self, sheet->layout);

  sheet_table_set (THR_TABLE_VIEW (table), sheet);
  gtk_label_set_text (self->message, _ (sheet->layout->when_empty));
  show_child (self, sheet->rows->len > 0 ? table : GTK_WIDGET (self->message), sheet, caption);
}

void
thr_sheet_view_show_message (ThrSheetView *self, const char *message)
{
  gtk_label_set_text (self->message, message);
  show_child (self, GTK_WIDGET (self->message), NULL, "");
}

void
thr_sheet_view_show_busy (ThrSheetView *self)
{
  if (self->sheet == NULL || self->sheet->layout != self->layouts->pdata[thr_sheet_view_get_chosen (self)])
    thr_sheet_view_show_message (self, _ ("Adding up…"));
  gtk_spinner_start (self->spinner);
}

const ThrSheet *
thr_sheet_view_get_sheet (ThrSheetView *self)
{
  return self->sheet;
}

guint
thr_sheet_view_get_chosen (ThrSheetView *self)
{
  return gtk_drop_down_get_selected (self->chooser);
}

void
thr_sheet_view_choose (ThrSheetView *self, guint position)
{
  gtk_drop_down_set_selected (self->chooser, position);
}

void
thr_sheet_view_add_layout (ThrSheetView *self, const ThrSheetLayout *layout)
{
  g_ptr_array_add (self->layouts, (gpointer) layout);
  gtk_string_list_append (self->titles, _ (layout->title));
}

void
thr_sheet_view_add_control (ThrSheetView *self, GtkWidget *control)
{
  gtk_box_append (self->controls, control);
}

void
thr_sheet_view_set_task_func (ThrSheetView *self, ThrRowTaskFunc func, gpointer data)
{
  self->get_task = func;
  self->task_data = data;
}

void
thr_sheet_view_set_row_menu_func (ThrSheetView *self, ThrRowMenuFunc func, gpointer data)
{
  self->make_row_menu = func;
  self->row_menu_data = data;
}

void
thr_sheet_view_add_action (ThrSheetView *self, GActionMap *map, const char *name)
{
  thr_action_map_add (map, name, "s", G_CALLBACK (choose_by_key), self);
}

static void
thr_sheet_view_finalize (GObject *object)
{
  ThrSheetView *self = THR_SHEET_VIEW (object);

  g_clear_pointer (&self->sheet, thr_sheet_unref);
  g_ptr_array_unref (self->layouts);
  G_OBJECT_CLASS (thr_sheet_view_parent_class)->finalize (object);
}

static void
thr_sheet_view_class_init (ThrSheetViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_sheet_view_finalize;
  chosen_signal =
      g_signal_new ("chosen", THR_TYPE_SHEET_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  row_activated_signal = g_signal_new ("row-activated", THR_TYPE_SHEET_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                       NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/sheet-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, chooser);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, titles);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, controls);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, caption);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, message);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, buttons);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrSheetView, search);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
  gtk_widget_class_bind_template_callback (widget_class, on_export);
}

static void
thr_sheet_view_init (ThrSheetView *self)
{
  self->layouts = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_drop_down_set_name (self->chooser, _ ("Table"));
}
