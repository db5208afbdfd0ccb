/* A GtkColumnView whose cells come from a function. */

#include "ui/widgets/table-view.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/output-file.h"
#include "core/export/sheet-writer.h"
#include "ui/graph/canvas.h"
#include "ui/inputs.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

/* Formats and compares cells. */

static gboolean
is_real (ThrCellKind kind)
{
  return kind == THR_CELL_PERCENT || kind == THR_CELL_REAL;
}

static ThrText
get_text (const ThrCell *self)
{
  return thr_text_from_string (self->text != NULL ? self->text : "");
}

/* For people. */
static void
cell_append (const ThrCell *self, ThrCellKind kind, GString *string)
{
  g_autofree char *duration = NULL;

  if (self->text != NULL || self->is_empty)
    {
      thr_string_append (string, get_text (self));
      return;
    }

  switch (kind)
    {
    case THR_CELL_TEXT:
      break;
    case THR_CELL_ID:
      thr_string_append_signed (string, self->number);
      break;
    case THR_CELL_COUNT:
      g_string_append_printf (string, "%'lld", (long long) self->number);
      break;
    case THR_CELL_DURATION:
      duration = thr_time_format_duration (self->time_unit, self->number);
      g_string_append_printf (string, "%s%s", self->is_lower_bound ? "≥ " : "", duration);
      break;
    case THR_CELL_TIME:
      thr_time_append (string, self->time_unit, self->number);
      break;
    case THR_CELL_PERCENT:
      g_string_append_printf (string, "%.1f%%", self->real);
      break;
    case THR_CELL_REAL:
      g_string_append_printf (string, "%'.10g", self->real);
      break;
    }
}

/* Exactly, and the same in every locale. */
static void
cell_append_csv (const ThrCell *self, ThrCellKind kind, GString *string)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->is_empty)
    return;

  if (kind == THR_CELL_TEXT)
    thr_csv_append_text (string, get_text (self));
  else if (kind == THR_CELL_TIME)
    thr_time_append (string, self->time_unit, self->number);
  else if (is_real (kind))
    g_string_append (string, g_ascii_formatd (digits, sizeof digits, "%.15g", self->real));
  else
    thr_string_append_signed (string, self->number);
}

static int
cell_compare (const ThrCell *a, const ThrCell *b, ThrCellKind kind)
{
  if (a->is_empty || b->is_empty)
    return THR_COMPARE (!a->is_empty, !b->is_empty);
  if (kind == THR_CELL_TEXT)
    return g_ascii_strcasecmp (get_text (a).data, get_text (b).data);
  return is_real (kind) ? THR_COMPARE (a->real, b->real) : THR_COMPARE (a->number, b->number);
}

/* The unit that a CSV heading needs, or NULL. */
static const char *
cell_kind_get_csv_unit (ThrCellKind kind, ThrTimeUnit time_unit)
{
  static const char *const units[THR_CELL_REAL + 1] = {
    [THR_CELL_DURATION] = "ns",
    [THR_CELL_TIME] = "s",
    [THR_CELL_PERCENT] = "%",
  };

  if (time_unit == THR_UNIT_TICKS && (kind == THR_CELL_DURATION || kind == THR_CELL_TIME))
    return "ticks";
  return units[kind];
}

/* The widget of one cell: its text, after its task's colour if it has one. */

#define THR_TYPE_CELL_VIEW (thr_cell_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrCellView, thr_cell_view, THR, CELL_VIEW, GtkWidget)

enum
{
  SWATCH_SIZE = 9,
  SWATCH_ROOM = 15,
  MAX_TEXT_BYTES = 300,
  TEXT_CHARACTERS = 12,
};

struct _ThrCellView
{
  GtkWidget parent_instance;

  GtkWidget *label;
  ThrCellKind kind;
  guint row;
  gboolean has_task;
  ThrTask task; /* only what its colour needs, as the widget may outlive the trace */
};

G_DEFINE_FINAL_TYPE (ThrCellView, thr_cell_view, GTK_TYPE_WIDGET)

static void
thr_cell_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrCellView *self = THR_CELL_VIEW (widget);
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int x = is_rtl ? gtk_widget_get_width (widget) - SWATCH_SIZE : 0;
  int y = (gtk_widget_get_height (widget) - SWATCH_SIZE) / 2;

  if (self->has_task)
    thr_snapshot_fill_rounded (snapshot, (ThrBox){ x, y, SWATCH_SIZE, SWATCH_SIZE }, 2,
                               thr_palette_get_task_colour (thr_palette_get (), &self->task));
  gtk_widget_snapshot_child (widget, self->label, snapshot);
}

/* Only for text that does not fit. */
static gboolean
thr_cell_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  GtkLabel *label = GTK_LABEL (THR_CELL_VIEW (widget)->label);

  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

static void
thr_cell_view_dispose (GObject *object)
{
  g_clear_pointer (&THR_CELL_VIEW (object)->label, gtk_widget_unparent);
  G_OBJECT_CLASS (thr_cell_view_parent_class)->dispose (object);
}

static void
thr_cell_view_class_init (ThrCellViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_cell_view_dispose;
  widget_class->snapshot = thr_cell_view_snapshot;
  widget_class->query_tooltip = thr_cell_view_query_tooltip;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
}

static void
thr_cell_view_init (ThrCellView *self)
{
  self->label = gtk_label_new (NULL);
  gtk_widget_set_parent (self->label, GTK_WIDGET (self));
}

static GtkWidget *
cell_view_new (ThrCellKind kind)
{
  ThrCellView *self = g_object_new (THR_TYPE_CELL_VIEW, "has-tooltip", kind == THR_CELL_TEXT, NULL);

  self->kind = kind;
  if (kind == THR_CELL_TEXT)
    {
      g_object_set (self->label, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                    TEXT_CHARACTERS, "max-width-chars", TEXT_CHARACTERS, NULL);
      thr_palette_follow (GTK_WIDGET (self));
    }
  else
    gtk_label_set_xalign (GTK_LABEL (self->label), 1);
  return GTK_WIDGET (self);
}

/* Copies what it needs of @cell. @row is only kept for cell_view_get_row(). */
static void
cell_view_show (ThrCellView *self, const ThrCell *cell, guint row)
{
  g_autoptr (GString) text = g_string_new (NULL);

  cell_append (cell, self->kind, text);
  thr_string_shorten (text, MAX_TEXT_BYTES);
  gtk_label_set_text (GTK_LABEL (self->label), text->str);

  self->row = row;
  self->has_task = cell->task != NULL;
  if (self->has_task)
    self->task.pid = cell->task->pid;
  gtk_widget_set_margin_start (self->label, self->has_task ? SWATCH_ROOM : 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static guint
cell_view_get_row (ThrCellView *self)
{
  return self->row;
}

/* Copies and exports a table, and offers that in its context menu. */

static guint
count_rows (ThrTableView *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->sorted));
}

static void
append_headings (ThrTableView *self, gboolean as_csv, GString *text)
{
  for (guint column = 0; column < self->n_columns; column++)
    {
      const char *title = self->columns[column].title;
      const char *unit = cell_kind_get_csv_unit (self->columns[column].kind, self->time_unit);
      g_autofree char *with_unit = unit != NULL ? g_strdup_printf ("%s (%s)", title, unit) : g_strdup (title);

      if (column > 0)
        g_string_append_c (text, as_csv ? ',' : '\t');
      if (as_csv)
        thr_csv_append_text (text, thr_text_from_string (with_unit));
      else
        g_string_append (text, _ (title));
    }
  g_string_append_c (text, '\n');
}

static ThrCell table_get_cell (ThrTableView *self, guint row, guint column);

static void
append_row (ThrTableView *self, guint row, gboolean as_csv, GString *text)
{
  for (guint column = 0; column < self->n_columns; column++)
    {
      ThrCell cell = table_get_cell (self, row, column);

      if (column > 0)
        g_string_append_c (text, as_csv ? ',' : '\t');
      (as_csv ? cell_append_csv : cell_append) (&cell, self->columns[column].kind, text);
    }
  g_string_append_c (text, '\n');
}

static guint table_get_row_at (ThrTableView *self, guint position);

char *
thr_table_view_format_text (ThrTableView *self, gboolean only_selected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  ThrMemoryMeter meter = { 0 };

  append_headings (self, FALSE, text);
  for (guint position = 0; position < count_rows (self); position++)
    {
      gsize length = text->len;

      if (!only_selected || gtk_selection_model_is_selected (self->selection, position))
        append_row (self, table_get_row_at (self, position), FALSE, text);
      if (!thr_memory_meter_add (&meter, 2 * (text->len - length), NULL))
        return NULL;
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static gboolean
write_csv (ThrTableView *self, GOutputStream *stream, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_headings (self, TRUE, text);
  for (guint position = 0; position < count_rows (self); position++)
    {
      append_row (self, table_get_row_at (self, position), TRUE, text);
      if (text->len >= THR_OUTPUT_BLOCK_SIZE && !thr_string_write_out (text, stream, NULL, error))
        return FALSE;
    }
  return thr_string_write_out (text, stream, NULL, error);
}

gboolean
thr_table_view_export_csv (ThrTableView *self, const char *path, GError **error)
{
  g_autoptr (ThrInputSet) inputs = thr_widget_list_inputs (GTK_WIDGET (self));
  g_autoptr (ThrOutputFile) file = thr_output_file_open (path, inputs, error);

  if (file == NULL)
    return FALSE;
  if (write_csv (self, thr_output_file_get_stream (file), error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ThrTableView *self = THR_TABLE_VIEW (widget);
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  gboolean only_selected = g_str_equal (action, "table.copy") && !gtk_bitset_is_empty (selected);
  g_autofree char *text = thr_table_view_format_text (self, only_selected);

  if (text != NULL)
    thr_widget_copy_text (widget, text);
  else
    thr_widget_show_toast (widget, _ ("There is not enough memory to copy this table. Export it instead"));
}

static void
export_to (GtkWidget *widget, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_filename_display_basename (path);

  if (thr_table_view_export_csv (THR_TABLE_VIEW (widget), path, &error))
    thr_widget_show_toast (widget, _ ("Exported to %s"), name);
  else
    thr_widget_show_toast (widget, "%s", error->message);
}

static void
on_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *name = g_strconcat (THR_TABLE_VIEW (widget)->label, ".csv", NULL);

  thr_choose_save_path (widget, _ ("Export Table"), g_strdelimit (name, "/", '-'), export_to);
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_variant_get_uint32 (parameter) < THR_TABLE_VIEW (widget)->n_columns)
    thr_table_view_sort_by (THR_TABLE_VIEW (widget), g_variant_get_uint32 (parameter));
}

/* NULL unless one row is selected, and has commands. */
static GMenu *
create_row_menu (ThrTableView *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  if (self->make_row_menu == NULL || gtk_bitset_get_size (selected) != 1)
    return NULL;
  return self->make_row_menu (table_get_row_at (self, gtk_bitset_get_minimum (selected)),
                              self->row_menu_data);
}

void
thr_table_view_show_menu (ThrTableView *self, double x, double y)
{
  g_autoptr (GMenu) row_menu = create_row_menu (self);
  g_autoptr (GMenu) whole = g_menu_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) columns = g_menu_new ();

  /* Headings cannot be reached with the keyboard. */
  for (guint column = 0; column < self->n_columns; column++)
    thr_menu_append_target (columns, _ (self->columns[column].title), "table.sort", "u", column);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _Table"), "table.copy-all");
  g_menu_append (menu, _ ("_Export as CSV…"), "table.export");
  g_menu_append_submenu (menu, _ ("_Sort By"), G_MENU_MODEL (columns));

  if (row_menu != NULL)
    g_menu_append_section (whole, NULL, G_MENU_MODEL (row_menu));
  g_menu_append_section (whole, NULL, G_MENU_MODEL (menu));
  thr_menu_popup_at (G_MENU_MODEL (whole), GTK_WIDGET (self), x, y);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  thr_table_view_show_menu (THR_TABLE_VIEW (widget), gtk_widget_get_width (widget) / 3.0,
                            gtk_widget_get_height (widget) / 3.0);
  return TRUE;
}

/* In table-actions.c. */
static void
table_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.copy-all", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.export", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
}

/* More than this are sorted between frames. */
#define MAX_ROWS_SORTED_AT_ONCE 20000

#define MAX_ROW_NAME_BYTES 1000

#define THR_TYPE_TABLE_ROW (thr_table_view_row_get_type ())
G_DECLARE_FINAL_TYPE (ThrTableRow, thr_table_view_row, THR, TABLE_ROW, GObject)

struct _ThrTableRow
{
  GObject parent_instance;
  guint number;
};

/* What a column's factory and sorter are told. */
typedef struct
{
  ThrTableView *table;
  guint index;
} Column;

static guint row_activated_signal;

G_DEFINE_FINAL_TYPE (ThrTableRow, thr_table_view_row, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE (ThrTableView, thr_table_view, GTK_TYPE_BOX)

static void
thr_table_view_row_class_init (ThrTableRowClass *class)
{
}

static void
thr_table_view_row_init (ThrTableRow *self)
{
}

static ThrCell
table_get_cell (ThrTableView *self, guint row, guint column)
{
  ThrCell cell = { 0 };

  self->func (self->data, row, column, &cell);
  cell.time_unit = self->time_unit;
  return cell;
}

/* The row that is shown at @position. */
static guint
table_get_row_at (ThrTableView *self, guint position)
{
  g_autoptr (ThrTableRow) row = g_list_model_get_item (G_LIST_MODEL (self->sorted), position);

  return row->number;
}

static guint
find_position (ThrTableView *self, guint row)
{
  for (guint position = 0; position < g_list_model_get_n_items (G_LIST_MODEL (self->sorted)); position++)
    if (table_get_row_at (self, position) == row)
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
  ThrCell first = table_get_cell (column->table, ((const ThrTableRow *) a)->number, column->index);
  ThrCell second = table_get_cell (column->table, ((const ThrTableRow *) b)->number, column->index);
  int order = cell_compare (&first, &second, kind);

  return is_amount (kind) ? THR_COMPARE (0, order) : THR_COMPARE (order, 0);
}

static void
on_setup (const Column *column, GtkListItem *item)
{
  gtk_list_item_set_child (item, cell_view_new (column->table->columns[column->index].kind));
}

/* What a screen reader says for the row: "Task audio, PID 127, …". */
static char *
describe_row (ThrTableView *self, guint row)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < self->n_columns; column++)
    {
      ThrCell cell = table_get_cell (self, row, column);

      g_string_append_printf (text, "%s%s ", column > 0 ? ", " : "", _ (self->columns[column].title));
      cell_append (&cell, self->columns[column].kind, text);
    }
  thr_string_shorten (text, MAX_ROW_NAME_BYTES);
  return g_string_free (text, FALSE);
}

static void
on_bind (const Column *column, GtkListItem *item)
{
  guint row = THR_TABLE_ROW (gtk_list_item_get_item (item))->number;
  ThrCell cell = table_get_cell (column->table, row, column->index);
  g_autofree char *name = column->index == 0 ? describe_row (column->table, row) : NULL;

  cell_view_show (THR_CELL_VIEW (gtk_list_item_get_child (item)), &cell, row);
  if (name != NULL)
    thr_list_row_set_name (gtk_list_item_get_child (item), name);
}

/* GTK has no way to align a heading but to reach for its widget. */
static void
align_last_heading (ThrTableView *self, ThrCellKind kind)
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
add_column (ThrTableView *self, guint index)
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
on_activate (ThrTableView *self, guint position)
{
  g_signal_emit (self, row_activated_signal, 0, table_get_row_at (self, position));
}

static guint
find_row_at_point (ThrTableView *self, double x, double y)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *cell = widget != NULL ? gtk_widget_get_ancestor (widget, THR_TYPE_CELL_VIEW) : NULL;

  /* The padding of a cell or of a row is outside the cell's view. */
  for (int depth = 0; depth < 2 && cell == NULL && widget != NULL; depth++)
    {
      widget = gtk_widget_get_first_child (widget);
      cell = THR_IS_CELL_VIEW (widget) ? widget : NULL;
    }
  return cell != NULL ? cell_view_get_row (THR_CELL_VIEW (cell)) : THR_ROW_NONE;
}

/* Not GTK's single-click-activate, with which the selection would follow the pointer. */
static void
on_released (GtkGesture *click, int n_presses, double x, double y, ThrTableView *self)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (click));
  guint row = find_row_at_point (self, x, y);

  if (row != THR_ROW_NONE && n_presses == 1 && (modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) == 0)
    g_signal_emit (self, row_activated_signal, 0, row);
}

static void
on_menu_pressed (GtkGesture *click, int n_presses, double x, double y, ThrTableView *self)
{
  guint position = find_position (self, find_row_at_point (self, x, y));

  if (position != GTK_INVALID_LIST_POSITION && !gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  thr_table_view_show_menu (self, x, y);
}

static void
add_click (ThrTableView *self, guint button, const char *signal, GCallback handler)
{
  GtkEventController *click =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", button, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_signal_connect (click, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}

/* Tab leaves the table, where GTK would walk through every row. */
static gboolean
thr_table_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean is_tab = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD;

  if (is_tab && gtk_widget_get_focus_child (widget) != NULL)
    return FALSE;
  return GTK_WIDGET_CLASS (thr_table_view_parent_class)
      ->focus (widget, is_tab ? GTK_DIR_TAB_FORWARD : direction);
}

static void
thr_table_view_dispose (GObject *object)
{
  ThrTableView *self = THR_TABLE_VIEW (object);

  if (self->rows != NULL)
    thr_table_view_set_rows (self, 0, NULL, NULL, NULL);
  self->rows = NULL;
  g_clear_pointer (&self->label, g_free);
  g_clear_pointer (&self->search, g_free);
  G_OBJECT_CLASS (thr_table_view_parent_class)->dispose (object);
}

static void
thr_table_view_class_init (ThrTableViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_table_view_dispose;
  widget_class->focus = thr_table_view_focus;
  gtk_widget_class_set_css_name (widget_class, "thrtable");
  table_install_actions (widget_class);
  row_activated_signal = g_signal_new ("row-activated", THR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                       NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
thr_table_view_init (ThrTableView *self)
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

ThrTableView *
thr_table_view_new (const char *label, const ThrTableViewColumn *columns, guint n_columns)
{
  ThrTableView *self = g_object_new (THR_TYPE_TABLE_VIEW, NULL);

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
thr_table_view_set_time_unit (ThrTableView *self, ThrTimeUnit unit)
{
  self->time_unit = unit;
}

void
thr_table_view_set_rows (ThrTableView *self,
                         guint n_rows,
                         ThrCellFunc func,
                         gpointer data,
                         GDestroyNotify destroy)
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
thr_table_view_set_row_menu_func (ThrTableView *self, ThrRowMenuFunc func, gpointer data)
{
  self->make_row_menu = func;
  self->row_menu_data = data;
}

static gboolean
is_found (gpointer row, gpointer data)
{
  ThrTableView *self = data;
  g_autoptr (GString) words = g_string_new (NULL);
  g_autofree char *folded = NULL;

  for (guint column = 0; column < self->n_columns; column++)
    if (self->columns[column].kind == THR_CELL_TEXT || self->columns[column].kind == THR_CELL_ID)
      {
        ThrCell cell = table_get_cell (self, THR_TABLE_ROW (row)->number, column);

        cell_append (&cell, self->columns[column].kind, words);
        g_string_append_c (words, ' ');
      }
  folded = g_utf8_casefold (words->str, -1);
  return strstr (folded, self->search) != NULL;
}

void
thr_table_view_search (ThrTableView *self, const char *text)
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
thr_table_view_sort_by (ThrTableView *self, guint column)
{
  g_autoptr (GtkColumnViewColumn) view =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), column);

  gtk_column_view_sort_by_column (self->view, view, GTK_SORT_ASCENDING);
}

void
thr_table_view_select_row (ThrTableView *self, guint row)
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
