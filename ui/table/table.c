/* A GtkColumnView whose cells come from a function. */

#include "ui/table/table-private.h"

#include "core/base/compare.h"
#include "ui/accessible-names.h"
#include "ui/short-text.h"
#include "ui/table/cell-view.h"

#include <glib/gi18n.h>

/* More than this are sorted between frames. */
#define MAX_ROWS_SORTED_AT_ONCE 20000

#define MAX_ROW_NAME_BYTES 1000

#define THR_TYPE_TABLE_ROW (thr_table_row_get_type ())
G_DECLARE_FINAL_TYPE (ThrTableRow, thr_table_row, THR, TABLE_ROW, GObject)

struct _ThrTableRow
{
  GObject parent_instance;
  guint number;
};

/* What a column's factory and sorter are told. */
typedef struct
{
  ThrTable *table;
  guint index;
} Column;

static guint row_activated_signal;

G_DEFINE_FINAL_TYPE (ThrTableRow, thr_table_row, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE (ThrTable, thr_table, GTK_TYPE_BOX)

static void
thr_table_row_class_init (ThrTableRowClass *class)
{
}

static void
thr_table_row_init (ThrTableRow *self)
{
}

ThrCell
thr_table_get_cell (ThrTable *self, guint row, guint column)
{
  ThrCell cell = { 0 };

  self->func (self->data, row, column, &cell);
  cell.time_unit = self->time_unit;
  return cell;
}

guint
thr_table_get_row_at (ThrTable *self, guint position)
{
  g_autoptr (ThrTableRow) row = g_list_model_get_item (G_LIST_MODEL (self->sorted), position);

  return row->number;
}

static guint
find_position (ThrTable *self, guint row)
{
  for (guint position = 0; position < g_list_model_get_n_items (G_LIST_MODEL (self->sorted)); position++)
    if (thr_table_get_row_at (self, position) == row)
      return position;
  return GTK_INVALID_LIST_POSITION;
}

static gboolean
is_amount (ThrCellKind kind)
{
  return kind != THR_CELL_TEXT && kind != THR_CELL_ID && kind != THR_CELL_TIME;
}

/* GTK's first click always sorts ascending, so amounts are compared backwards, and
 * the style sheet turns their arrow over. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;
  ThrCellKind kind = column->table->columns[column->index].kind;
  ThrCell first = thr_table_get_cell (column->table, ((const ThrTableRow *) a)->number, column->index);
  ThrCell second = thr_table_get_cell (column->table, ((const ThrTableRow *) b)->number, column->index);
  int order = thr_cell_compare (&first, &second, kind);

  return is_amount (kind) ? THR_COMPARE (0, order) : THR_COMPARE (order, 0);
}

static void
on_setup (const Column *column, GtkListItem *item)
{
  gtk_list_item_set_child (item, thr_cell_view_new (column->table->columns[column->index].kind));
}

/* What a screen reader says for the row: "Task audio, PID 127, …". */
static char *
describe_row (ThrTable *self, guint row)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < self->n_columns; column++)
    {
      ThrCell cell = thr_table_get_cell (self, row, column);

      g_string_append_printf (text, "%s%s ", column > 0 ? ", " : "", _ (self->columns[column].title));
      thr_cell_append (&cell, self->columns[column].kind, text);
    }
  thr_string_shorten (text, MAX_ROW_NAME_BYTES);
  return g_string_free (text, FALSE);
}

static void
on_bind (const Column *column, GtkListItem *item)
{
  guint row = THR_TABLE_ROW (gtk_list_item_get_item (item))->number;
  ThrCell cell = thr_table_get_cell (column->table, row, column->index);
  g_autofree char *name = column->index == 0 ? describe_row (column->table, row) : NULL;

  thr_cell_view_show (THR_CELL_VIEW (gtk_list_item_get_child (item)), &cell, row);
  if (name != NULL)
    thr_list_row_set_name (gtk_list_item_get_child (item), name);
}

/* GTK has no way to align a heading but to reach for its widget. */
static void
align_last_heading (ThrTable *self, ThrCellKind kind)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkWidget *heading = gtk_widget_get_last_child (header);
  GtkWidget *content = heading != NULL ? gtk_widget_get_first_child (heading) : NULL;

  /* Backwards, so that the arrow leaves the title in line with the numbers. */
  if (GTK_IS_BOX (content))
    {
      gtk_widget_set_halign (content, GTK_ALIGN_END);
      gtk_widget_add_css_class (content, is_amount (kind) ? "amount" : "ordinal");
      gtk_box_reorder_child_after (GTK_BOX (content), gtk_widget_get_last_child (content), NULL);
    }
}

static void
add_column (ThrTable *self, guint index)
{
  gboolean is_text = self->columns[index].kind == THR_CELL_TEXT;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) view = gtk_column_view_column_new (_ (self->columns[index].title), factory);
  Column *column = g_memdup2 (&(Column){ self, index }, sizeof (Column));
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (compare_rows, column, g_free);

  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), column);
  g_object_set (view, "sorter", sorter, "expand", is_text && !self->columns[index].is_short, "resizable",
                is_text, NULL);
  gtk_column_view_append_column (self->view, view);
  if (!is_text)
    align_last_heading (self, self->columns[index].kind);
}

static void
on_activate (ThrTable *self, guint position)
{
  g_signal_emit (self, row_activated_signal, 0, thr_table_get_row_at (self, position));
}

static guint
find_row_at_point (ThrTable *self, double x, double y)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *cell = widget != NULL ? gtk_widget_get_ancestor (widget, THR_TYPE_CELL_VIEW) : NULL;

  /* The padding of a cell or of a row is outside the cell's view. */
  for (int depth = 0; depth < 2 && cell == NULL && widget != NULL; depth++)
    {
      widget = gtk_widget_get_first_child (widget);
      cell = THR_IS_CELL_VIEW (widget) ? widget : NULL;
    }
  return cell != NULL ? thr_cell_view_get_row (THR_CELL_VIEW (cell)) : THR_ROW_NONE;
}

/* Not GTK's single-click-activate, with which the selection would follow the pointer. */
static void
on_released (GtkGesture *click, int n_presses, double x, double y, ThrTable *self)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (click));
  guint row = find_row_at_point (self, x, y);

  if (row != THR_ROW_NONE && n_presses == 1 && (modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) == 0)
    g_signal_emit (self, row_activated_signal, 0, row);
}

static void
on_menu_pressed (GtkGesture *click, int n_presses, double x, double y, ThrTable *self)
{
  guint position = find_position (self, find_row_at_point (self, x, y));

  if (position != GTK_INVALID_LIST_POSITION && !gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  thr_table_show_menu (self, x, y);
}

static void
add_click (ThrTable *self, guint button, const char *signal, GCallback handler)
{
  GtkEventController *click =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", button, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_signal_connect (click, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}

/* Tab leaves the table, where GTK would walk through every row. */
static gboolean
thr_table_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean is_tab = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD;

  if (is_tab && gtk_widget_get_focus_child (widget) != NULL)
    return FALSE;
  return GTK_WIDGET_CLASS (thr_table_parent_class)->focus (widget, is_tab ? GTK_DIR_TAB_FORWARD : direction);
}

static void
thr_table_dispose (GObject *object)
{
  ThrTable *self = THR_TABLE (object);

  if (self->rows != NULL)
    thr_table_set_rows (self, 0, NULL, NULL, NULL);
  self->rows = NULL;
  g_clear_pointer (&self->label, g_free);
  g_clear_pointer (&self->search, g_free);
  G_OBJECT_CLASS (thr_table_parent_class)->dispose (object);
}

static void
thr_table_class_init (ThrTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_table_dispose;
  widget_class->focus = thr_table_focus;
  gtk_widget_class_set_css_name (widget_class, "thrtable");
  thr_table_install_actions (widget_class);
  row_activated_signal = g_signal_new ("row-activated", THR_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                       NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
thr_table_init (ThrTable *self)
{
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  self->rows = g_list_store_new (THR_TYPE_TABLE_ROW);
  self->found = gtk_filter_list_model_new (G_LIST_MODEL (self->rows), NULL);
  self->sorted = gtk_sort_list_model_new (G_LIST_MODEL (self->found),
                                          g_object_ref (gtk_column_view_get_sorter (self->view)));
  self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (self->sorted)));
  gtk_column_view_set_model (self->view, self->selection);
  g_object_unref (self->selection);

  gtk_widget_add_css_class (GTK_WIDGET (self->view), "numeric");
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activate), self);
  add_click (self, GDK_BUTTON_PRIMARY, "released", G_CALLBACK (on_released));
  add_click (self, GDK_BUTTON_SECONDARY, "pressed", G_CALLBACK (on_menu_pressed));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE, "vexpand",
                                TRUE, "propagate-natural-width", TRUE, NULL));
}

ThrTable *
thr_table_new (const char *label, const ThrTableColumn *columns, guint n_columns)
{
  ThrTable *self = g_object_new (THR_TYPE_TABLE, NULL);

  self->label = g_strdup (label);
  self->columns = columns;
  self->n_columns = n_columns;
  for (guint i = 0; i < n_columns; i++)
    add_column (self, i);

  /* GTK's own children of the view are its headings and its rows. */
  thr_widget_set_accessible_name (GTK_WIDGET (self->view), label);
  thr_widget_set_accessible_name (gtk_widget_get_first_child (GTK_WIDGET (self->view)),
                                  _ ("Column headings"));
  thr_widget_set_accessible_name (gtk_widget_get_last_child (GTK_WIDGET (self->view)), label);
  return self;
}

void
thr_table_set_time_unit (ThrTable *self, ThrTimeUnit unit)
{
  self->time_unit = unit;
}

void
thr_table_set_rows (ThrTable *self, guint n_rows, ThrCellFunc func, gpointer data, GDestroyNotify destroy)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_full (n_rows, g_object_unref);

  g_list_store_remove_all (self->rows);
  if (self->destroy != NULL)
    self->destroy (self->data);
  self->func = func;
  self->data = data;
  self->destroy = destroy;

  for (guint number = 0; number < n_rows; number++)
    {
      ThrTableRow *row = g_object_new (THR_TYPE_TABLE_ROW, NULL);

      row->number = number;
      g_ptr_array_add (rows, row);
    }
  gtk_sort_list_model_set_incremental (self->sorted, n_rows > MAX_ROWS_SORTED_AT_ONCE);
  g_list_store_splice (self->rows, 0, 0, rows->pdata, rows->len);
}

void
thr_table_set_row_menu_func (ThrTable *self, ThrRowMenuFunc func, gpointer data)
{
  self->make_row_menu = func;
  self->row_menu_data = data;
}

static gboolean
is_found (gpointer row, gpointer data)
{
  ThrTable *self = data;
  g_autoptr (GString) words = g_string_new (NULL);
  g_autofree char *folded = NULL;

  for (guint column = 0; column < self->n_columns; column++)
    if (self->columns[column].kind == THR_CELL_TEXT || self->columns[column].kind == THR_CELL_ID)
      {
        ThrCell cell = thr_table_get_cell (self, THR_TABLE_ROW (row)->number, column);

        thr_cell_append (&cell, self->columns[column].kind, words);
        g_string_append_c (words, ' ');
      }
  folded = g_utf8_casefold (words->str, -1);
  return strstr (folded, self->search) != NULL;
}

void
thr_table_search (ThrTable *self, const char *text)
{
  g_autofree char *folded = g_strstrip (g_utf8_casefold (text, -1));
  g_autoptr (GtkCustomFilter) filter =
      folded[0] != '\0' ? gtk_custom_filter_new (is_found, self, NULL) : NULL;

  if (g_strcmp0 (folded, self->search) == 0)
    return;

  g_free (self->search);
  self->search = g_steal_pointer (&folded);
  gtk_filter_list_model_set_filter (self->found, (GtkFilter *) filter);
}

void
thr_table_sort_by (ThrTable *self, guint column)
{
  g_autoptr (GtkColumnViewColumn) view =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), column);

  gtk_column_view_sort_by_column (self->view, view, GTK_SORT_ASCENDING);
}

void
thr_table_select_row (ThrTable *self, guint row)
{
  guint position = row != THR_ROW_NONE ? find_position (self, row) : GTK_INVALID_LIST_POSITION;

  if (position == GTK_INVALID_LIST_POSITION)
    {
      gtk_selection_model_unselect_all (self->selection);
      return;
    }

  gtk_selection_model_select_item (self->selection, position, TRUE);
#if GTK_CHECK_VERSION(4, 12, 0)
  gtk_column_view_scroll_to (self->view, position, NULL, GTK_LIST_SCROLL_NONE, NULL);
#else
  gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->view)), "list.scroll-to-item", "u",
                              position);
#endif
}
