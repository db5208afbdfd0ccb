/* A GtkColumnView over an array of row numbers. It has no object for a row that is not on screen. */

#include "ui/widgets/table-view.h"

#include "core/base/bitmap.h"
#include "core/export/table-writer.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/cell-view.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/toast.h"
#include "ui/writes.h"

#include <glib/gi18n.h>

/* So few take less time to arrange than a frame, and a worker would only make them flicker. */
#define MAX_ROWS_ARRANGED_AT_ONCE 2000

#define MAX_ROW_NAME_BYTES 1000
#define CELLS_PER_STEP 300
#define POSITION_KEY "thr-position"

struct _ThrTableView
{
  GtkBox parent_instance;

  GtkColumnView *view;
  ThrPositions *positions;
  GHashTable *cells;       /* the Binding of each GtkListItem that shows a cell */
  GHashTable *stale_cells; /* those of them that are out of sight, and still to be filled again */
  guint refiller;
  const ThrTableLayout *layout; /* of the last table */
  GPtrArray *columns;           /* ThrTableColumn, those that are shown */
  ThrRowMenuFunc make_row_menu; /* may be NULL */
  gpointer row_menu_data;

  ThrTable *table;
  ThrArrangement arrangement;        /* owns its `search` */
  const ThrTableColumn *main_column; /* which has bars, or NULL */
  double largest;                    /* in that */
  GArray *order;                     /* the row at each position; NULL for the table's own order */
  guint awaited_row;                 /* to select once the rows are arranged, or THR_ROW_NONE */
  ThrJob *arranging, *copying;
  guint n_exports;
};

/* What a column's factory and sorter are told. */
typedef struct
{
  ThrTableView *view;
  const ThrTableColumn *column;
} Binding;

/* For a worker. */
typedef struct
{
  ThrTable *table;
  ThrArrangement arrangement;
  GArray *rows;
  char *text, *path;
  ThrInputSet *inputs;
} Work;

static guint row_activated_signal;

G_DEFINE_FINAL_TYPE (ThrTableView, thr_table_view, GTK_TYPE_BOX)

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  thr_table_unref (work->table);
  g_free ((char *) work->arrangement.search);
  g_clear_pointer (&work->rows, g_array_unref);
  g_clear_pointer (&work->inputs, thr_input_set_free);
  g_free (work->text);
  g_free (work->path);
}

static guint
get_row_at (ThrTableView *self, guint position)
{
  return self->order != NULL ? g_array_index (self->order, guint, position) : position;
}

GArray *
thr_table_view_list_rows (ThrTableView *self, gboolean only_selected)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_rows = 0, position = 0;
  GtkBitsetIter iter;

  g_array_set_size (rows, only_selected ? gtk_bitset_get_size (self->positions->selected)
                                        : self->positions->length);
  if (only_selected)
    for (gtk_bitset_iter_init_first (&iter, self->positions->selected, &position); n_rows < rows->len;
         gtk_bitset_iter_next (&iter, &position))
      g_array_index (rows, guint, n_rows++) = get_row_at (self, position);
  for (; n_rows < rows->len; n_rows++)
    g_array_index (rows, guint, n_rows) = get_row_at (self, n_rows);
  return rows;
}

void
thr_table_view_select_row (ThrTableView *self, guint row)
{
  guint position = 0;

  self->awaited_row = self->arranging != NULL ? row : THR_ROW_NONE;
  while (position < self->positions->length && get_row_at (self, position) != row)
    position++;
  if (position == self->positions->length)
    {
      gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->positions));
      return;
    }

  thr_positions_reach (self->positions, position);
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->positions), position, TRUE);
#if GTK_CHECK_VERSION(4, 12, 0)
  gtk_column_view_scroll_to (self->view, position, NULL, GTK_LIST_SCROLL_NONE, NULL);
#else
  gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->view)), "list.scroll-to-item", "u",
                              position);
#endif
}

/* Sorting and searching */

/* What a screen reader says for the row: "Task audio, PID 127, …". */
static void
name_row (ThrTableView *self, ThrRowReader *reader, GtkWidget *cell)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const ThrTableColumn *column = self->columns->pdata[i];

      g_string_append_printf (text, "%s%s ", i > 0 ? ", " : "", _ (column->title));
      thr_row_reader_append_label (reader, column, text);
    }
  thr_string_shorten (text, MAX_ROW_NAME_BYTES);
  thr_list_row_set_name (cell, text->str);
}

static double
read_amount (ThrRowReader *reader, const ThrTableColumn *column)
{
  ThrValue value = thr_row_reader_get_cell (reader, column).value;

  return value.kind == THR_VALUE_REAL     ? value.as_real
         : value.kind == THR_VALUE_SIGNED ? (double) value.as_signed
                                          : 0;
}

static void
fill_cell (GtkListItem *item, const Binding *binding)
{
  ThrTableView *self = binding->view;
  const ThrTableColumn *column = binding->column;
  ThrCellView *cell = THR_CELL_VIEW (gtk_list_item_get_child (item));
  g_auto (ThrRowReader) reader = thr_row_reader_start (self->table);
  g_autoptr (GString) text = g_string_new (NULL);
  guint position = gtk_list_item_get_position (item);

  g_object_set_data (G_OBJECT (cell), POSITION_KEY, GUINT_TO_POINTER (position));
  thr_row_reader_seek (&reader, get_row_at (self, position));
  thr_row_reader_append_label (&reader, column, text);
  thr_cell_view_set (
      cell, text->str, column->tint_offset != 0 ? G_STRUCT_MEMBER_P (reader.row, column->tint_offset) : NULL,
      column == self->main_column && self->largest > 0 ? read_amount (&reader, column) / self->largest : 0);
  if (column == self->columns->pdata[0])
    name_row (self, &reader, GTK_WIDGET (cell));
}

/* Tables come with their most significant rows first, so the largest is among the first few. */
static void
find_main_column (ThrTableView *self)
{
  g_auto (ThrRowReader) reader = thr_row_reader_start (self->table);

  self->main_column = NULL;
  self->largest = 0;
  for (guint i = 0; i < self->columns->len; i++)
    if (((const ThrTableColumn *) self->columns->pdata[i])->has_bars)
      self->main_column = self->columns->pdata[i];

  for (guint row = 0;
       self->main_column != NULL && row < MIN (thr_table_count_rows (self->table), MAX_ROWS_ARRANGED_AT_ONCE);
       row++)
    {
      thr_row_reader_seek (&reader, row);
      self->largest = MAX (self->largest, read_amount (&reader, self->main_column));
    }
}

static gboolean
refill_more (gpointer data)
{
  ThrTableView *self = data;
  GHashTableIter iterator;
  gpointer item;

  g_hash_table_iter_init (&iterator, self->stale_cells);
  for (guint i = 0; i < CELLS_PER_STEP && g_hash_table_iter_next (&iterator, &item, NULL); i++)
    {
      if (g_hash_table_contains (self->cells, item))
        fill_cell (item, g_hash_table_lookup (self->cells, item));
      g_hash_table_iter_remove (&iterator);
    }
  if (g_hash_table_size (self->stale_cells) == 0)
    self->refiller = 0;
  return self->refiller != 0;
}

static gboolean
is_in_sight (ThrTableView *self, GtkListItem *item)
{
  graphene_rect_t bounds;

  return !gtk_widget_compute_bounds (gtk_list_item_get_child (item), GTK_WIDGET (self), &bounds)
         || (bounds.origin.y + bounds.size.height >= 0
             && bounds.origin.y <= (float) gtk_widget_get_height (GTK_WIDGET (self)));
}

/* GTK keeps and measures the cells of 200 rows. All at once, that is a stall. */
static void
refill_cells (ThrTableView *self)
{
  GHashTableIter iterator;
  gpointer item, binding;

  g_hash_table_iter_init (&iterator, self->cells);
  while (g_hash_table_iter_next (&iterator, &item, &binding))
    if (is_in_sight (self, item))
      fill_cell (item, binding);
    else
      g_hash_table_add (self->stale_cells, item);
  if (self->refiller == 0)
    self->refiller = g_idle_add (refill_more, self);
}

/* Takes @order. The same rows stay selected, as far as they are still shown. */
static void
show_order (ThrTableView *self, GArray *order)
{
  g_autoptr (GArray) selected = thr_table_view_list_rows (self, TRUE);
  g_autoptr (ThrBitmap) was_selected = thr_bitmap_new (thr_table_count_rows (self->table));
  g_autoptr (GtkBitset) positions = gtk_bitset_new_empty ();
  gboolean had_rows = self->positions->length > 0;

  for (guint i = 0; i < selected->len; i++)
    thr_bitmap_set (was_selected, g_array_index (selected, guint, i));

  /* First, as GTK binds those rows again, which needs the old order. */
  gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->positions));
  g_clear_pointer (&self->order, g_array_unref);
  self->order = order;
  thr_positions_reset (self->positions, order != NULL ? order->len : thr_table_count_rows (self->table));
  if (had_rows)
    refill_cells (self);

  for (guint position = 0; position < self->positions->length && selected->len > 0; position++)
    if (thr_bitmap_get (was_selected, get_row_at (self, position)))
      gtk_bitset_add (positions, position);
  gtk_selection_model_set_selection (GTK_SELECTION_MODEL (self->positions), positions, positions);
  if (self->awaited_row != THR_ROW_NONE)
    thr_table_view_select_row (self, self->awaited_row);
}

static gboolean
find_order (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->rows = thr_table_arrange (work->table, &work->arrangement, thr_job_get_cancellable (job), error);
  return work->rows != NULL;
}

static void
on_arranged (gpointer self, gpointer data, const GError *error)
{
  if (error == NULL)
    show_order (self, g_steal_pointer (&((Work *) data)->rows));
  else
    thr_widget_show_toast (self, "%s", error->message);
}

static void
arrange (ThrTableView *self)
{
  static const ThrJobClass class = { find_order, on_arranged, work_free };
  Work work = { self->table, self->arrangement };
  const ThrTableColumn *sort_by = self->arrangement.sort_by;

  thr_job_cancel (&self->arranging);
  if (self->table == NULL)
    return;

  if (sort_by != NULL && sort_by->is_sorted_at_first && !work.arrangement.is_reversed)
    work.arrangement.sort_by = NULL;

  if (work.arrangement.sort_by == NULL && work.arrangement.search == NULL)
    show_order (self, NULL);
  else if (thr_table_count_rows (self->table) <= MAX_ROWS_ARRANGED_AT_ONCE)
    show_order (self, thr_table_arrange (self->table, &work.arrangement, NULL, NULL));
  else
    {
      thr_table_ref (work.table);
      work.arrangement.search = g_strdup (work.arrangement.search);
      thr_job_start (&self->arranging, self, &class, g_memdup2 (&work, sizeof work));
    }
}

/* GTK 4.8 does not say which heading was clicked. But its sorter asks that column's sorter first, and
 * turns the answer round if the order is reversed. So each sorter only reports that it was asked. */
static int
note_sort_column (gconstpointer a, gconstpointer b, gpointer data)
{
  const Binding *binding = data;

  binding->view->arrangement.sort_by = binding->column;
  return GTK_ORDERING_SMALLER;
}

static void
on_sorter_changed (ThrTableView *self)
{
  self->arrangement.sort_by = NULL;
  self->arrangement.is_reversed =
      gtk_sorter_compare (gtk_column_view_get_sorter (self->view), self, self->view) == GTK_ORDERING_LARGER;
  arrange (self);
}

void
thr_table_view_sort_by (ThrTableView *self, guint column)
{
  g_autoptr (GtkColumnViewColumn) view =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), column);

  gtk_column_view_sort_by_column (self->view, view, GTK_SORT_ASCENDING);
}

void
thr_table_view_search (ThrTableView *self, const char *text)
{
  const char *search = *text != '\0' ? text : NULL;

  if (g_strcmp0 (search, self->arrangement.search) == 0)
    return;

  g_free ((char *) self->arrangement.search);
  self->arrangement.search = g_strdup (search);
  arrange (self);
}

/* Copying and exporting */

static gboolean
format_rows (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->text =
      thr_table_to_string (work->table, work->rows, THR_TABLE_TABS, thr_job_get_cancellable (job), error);
  return work->text != NULL;
}

static void
on_formatted (gpointer self, gpointer data, const GError *error)
{
  if (error == NULL)
    thr_widget_copy_text (self, ((Work *) data)->text);
  else
    thr_widget_show_toast (self, _ ("There is not enough memory to copy this table. Export it instead"));
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const ThrJobClass class = { format_rows, on_formatted, work_free };
  ThrTableView *self = THR_TABLE_VIEW (widget);
  gboolean only_selected =
      g_str_equal (action, "table.copy") && !gtk_bitset_is_empty (self->positions->selected);

  if (self->table != NULL)
    thr_job_start (&self->copying, self, &class,
                   g_memdup2 (&(Work){ thr_table_ref (self->table),
                                       .rows = thr_table_view_list_rows (self, only_selected) },
                              sizeof (Work)));
}

static gboolean
write_rows (gpointer data, ThrJob *job, GError **error)
{
  const Work *work = data;

  return thr_table_save (work->table, work->rows,
                         g_str_has_suffix (work->path, ".json") ? THR_TABLE_JSON : THR_TABLE_CSV, work->path,
                         work->inputs, thr_job_get_cancellable (job), error);
}

static void
on_written (gpointer self, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((Work *) data)->path);

  THR_TABLE_VIEW (self)->n_exports--;
  if (error == NULL)
    thr_widget_show_toast (self, _ ("Exported to “%s”"), name);
  else
    thr_widget_show_toast (self, "%s", error->message);
}

static void
export_to (GtkWidget *widget, const char *path)
{
  static const ThrJobClass class = { write_rows, on_written, work_free };
  ThrTableView *self = THR_TABLE_VIEW (widget);
  Work work;

  if (self->table == NULL)
    return;

  work = (Work){ thr_table_ref (self->table), .rows = thr_table_view_list_rows (self, FALSE),
                 .path = g_strdup (path), .inputs = thr_widget_list_inputs (widget) };
  self->n_exports++;
  thr_widget_start_write (NULL, widget, &class, g_memdup2 (&work, sizeof work), path);
}

static void
on_export_to (GtkWidget *widget, const char *action, GVariant *path)
{
  export_to (widget, g_variant_get_string (path, NULL));
}

static void
on_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const ThrTableLayout *layout = THR_TABLE_VIEW (widget)->layout;
  g_autofree char *name = NULL;

  if (layout == NULL)
    return;

  name = g_strconcat (_ (layout->title), g_str_equal (action, "table.export") ? ".csv" : ".json", NULL);
  thr_choose_save_path (widget, _ ("Export Table"), g_strdelimit (name, "/", '-'), export_to);
}

gboolean
thr_table_view_is_busy (ThrTableView *self)
{
  return self->arranging != NULL || self->positions->announcer != 0 || self->copying != NULL
         || self->n_exports > 0 || self->refiller != 0;
}

/* The context menu */

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_variant_get_uint32 (parameter) < THR_TABLE_VIEW (widget)->columns->len)
    thr_table_view_sort_by (THR_TABLE_VIEW (widget), g_variant_get_uint32 (parameter));
}

/* NULL unless one row is selected, and has commands. */
static GMenu *
create_row_menu (ThrTableView *self)
{
  const GtkBitset *selected = self->positions->selected;

  if (self->make_row_menu == NULL || gtk_bitset_get_size (selected) != 1)
    return NULL;
  return self->make_row_menu (get_row_at (self, gtk_bitset_get_minimum (selected)), self->row_menu_data);
}

void
thr_table_view_show_menu (ThrTableView *self, double x, double y)
{
  g_autoptr (GMenu) row_menu = create_row_menu (self);
  g_autoptr (GMenu) whole = g_menu_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) columns = g_menu_new ();

  /* Headings cannot be reached with the keyboard. */
  for (guint column = 0; column < self->columns->len; column++)
    thr_menu_append_target (columns, _ (((const ThrTableColumn *) self->columns->pdata[column])->title),
                            "table.sort", "u", column);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _Table"), "table.copy-all");
  g_menu_append (menu, _ ("_Export as CSV…"), "table.export");
  g_menu_append (menu, _ ("Export as _JSON…"), "table.export-json");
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

void
thr_table_view_set_row_menu_func (ThrTableView *self, ThrRowMenuFunc func, gpointer data)
{
  self->make_row_menu = func;
  self->row_menu_data = data;
}

/* Columns and cells */

static void
on_setup (const Binding *binding, GtkListItem *item)
{
  gtk_list_item_set_child (item, thr_cell_view_new (thr_cell_kind_is_text (binding->column->kind)));
}

static void
on_bind (Binding *binding, GtkListItem *item)
{
  g_hash_table_insert (binding->view->cells, item, binding);
  fill_cell (item, binding);
}

static void
on_unbind (const Binding *binding, GtkListItem *item)
{
  g_hash_table_remove (binding->view->cells, item);
}

/* GTK has no way to align a heading but to reach for its widget. */
static void
align_last_heading (ThrTableView *self, ThrCellKind kind)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkWidget *heading = gtk_widget_get_last_child (header);
  GtkWidget *content = heading != NULL ? gtk_widget_get_first_child (heading) : NULL;

  /* Backwards, so that the arrow leaves the title in line with the numbers. Amounts start largest
   * first, so the style sheet turns their arrow over. */
  if (GTK_IS_BOX (content))
    {
      gtk_widget_set_halign (content, GTK_ALIGN_END);
      gtk_widget_add_css_class (content, thr_cell_kind_is_amount (kind) ? "amount" : "ordinal");
      gtk_box_reorder_child_after (GTK_BOX (content), gtk_widget_get_last_child (content), NULL);
    }
}

static void
add_column (ThrTableView *self, const ThrTableColumn *column)
{
  gboolean is_text = thr_cell_kind_is_text (column->kind);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) view = gtk_column_view_column_new (_ (column->title), factory);
  Binding *binding = g_memdup2 (&(Binding){ self, column }, sizeof (Binding));
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_sort_column, binding, g_free);

  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), binding);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), binding);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (on_unbind), binding);
  g_object_set (view, "sorter", sorter, "expand", column->kind == THR_CELL_TEXT, "resizable", is_text, NULL);
  gtk_column_view_append_column (self->view, view);
  if (!is_text)
    align_last_heading (self, column->kind);
  if (column->is_sorted_at_first)
    gtk_column_view_sort_by_column (self->view, view, GTK_SORT_ASCENDING);
}

/* GTK's own children of the view are its headings and its rows. */
static void
set_name (ThrTableView *self, const char *name)
{
  thr_widget_set_accessible_name (GTK_WIDGET (self->view), name);
  thr_widget_set_accessible_name (gtk_widget_get_first_child (GTK_WIDGET (self->view)),
                                  _ ("Column headings"));
  thr_widget_set_accessible_name (gtk_widget_get_last_child (GTK_WIDGET (self->view)), name);
}

static void
set_layout (ThrTableView *self, const ThrTableLayout *layout)
{
  GListModel *views = gtk_column_view_get_columns (self->view);

  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (views) > 0)
    {
      g_autoptr (GtkColumnViewColumn) view = g_list_model_get_item (views, 0);

      gtk_column_view_remove_column (self->view, view);
    }

  g_ptr_array_unref (self->columns);
  self->columns = thr_table_layout_list_shown (layout);
  self->layout = layout;
  for (guint i = 0; i < self->columns->len; i++)
    add_column (self, self->columns->pdata[i]);
  set_name (self, _ (layout->title));
}

void
thr_table_view_set_table (ThrTableView *self, ThrTable *table)
{
  g_autoptr (ThrTable) old = self->table;

  /* A table like the last takes over its rows, which cost more to make than to fill. */
  if (table != NULL && table->layout == self->layout)
    {
      gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->positions));
      thr_positions_reset (self->positions, MIN (self->positions->length, thr_table_count_rows (table)));
      gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), 0);
    }
  else
    thr_positions_reset (self->positions, 0);
  thr_job_cancel (&self->arranging);
  g_clear_pointer (&self->order, g_array_unref);
  self->awaited_row = THR_ROW_NONE;
  self->table = NULL;
  if (table == NULL)
    return;

  if (table->layout != self->layout)
    set_layout (self, table->layout);
  self->table = thr_table_ref (table);
  find_main_column (self);
  arrange (self);
  if (self->arranging != NULL)
    refill_cells (self);
}

/* The pointer and the keys */

static void
on_activate (ThrTableView *self, guint position)
{
  g_signal_emit (self, row_activated_signal, 0, get_row_at (self, position));
}

static guint
find_position (ThrTableView *self, double x, double y)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *cell = widget != NULL ? gtk_widget_get_ancestor (widget, THR_TYPE_CELL_VIEW) : NULL;

  /* The padding of a cell or of a row is outside the cell's view. */
  for (int depth = 0; depth < 2 && cell == NULL && widget != NULL; depth++)
    {
      widget = gtk_widget_get_first_child (widget);
      cell = THR_IS_CELL_VIEW (widget) ? widget : NULL;
    }
  return cell != NULL ? GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (cell), POSITION_KEY))
                      : GTK_INVALID_LIST_POSITION;
}

/* Not GTK's single-click-activate, with which the selection would follow the pointer. */
static void
on_released (GtkGesture *click, int n_presses, double x, double y, ThrTableView *self)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (click));
  guint position = find_position (self, x, y);

  if (position < self->positions->length && n_presses == 1
      && (modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) == 0)
    on_activate (self, position);
}

static void
on_menu_pressed (GtkGesture *click, int n_presses, double x, double y, ThrTableView *self)
{
  guint position = find_position (self, x, y);

  if (position < self->positions->length
      && !gtk_selection_model_is_selected (GTK_SELECTION_MODEL (self->positions), position))
    gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->positions), position, TRUE);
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

  thr_table_view_set_table (self, NULL);
  g_clear_handle_id (&self->refiller, g_source_remove);
  G_OBJECT_CLASS (thr_table_view_parent_class)->dispose (object);
}

static void
thr_table_view_finalize (GObject *object)
{
  ThrTableView *self = THR_TABLE_VIEW (object);

  g_object_unref (self->positions);
  g_hash_table_unref (self->cells);
  g_hash_table_unref (self->stale_cells);
  g_ptr_array_unref (self->columns);
  g_free ((char *) self->arrangement.search);
  G_OBJECT_CLASS (thr_table_view_parent_class)->finalize (object);
}

static void
thr_table_view_class_init (ThrTableViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_table_view_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_table_view_finalize;
  widget_class->focus = thr_table_view_focus;
  gtk_widget_class_set_css_name (widget_class, "thrtable");
  row_activated_signal = thr_signal_new (class, "row-activated", 1, G_TYPE_UINT);

  gtk_widget_class_install_action (widget_class, "table.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.copy-all", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.export", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "table.export-json", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "table.export-to", "s", on_export_to);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
}

static void
thr_table_view_init (ThrTableView *self)
{
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  self->positions = g_object_new (THR_TYPE_POSITIONS, NULL);
  self->cells = g_hash_table_new (NULL, NULL);
  self->stale_cells = g_hash_table_new (NULL, NULL);
  self->columns = g_ptr_array_new ();
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (self->positions));
  thr_follow (self, gtk_column_view_get_sorter (self->view), "changed", on_sorter_changed);

  set_name (self, _ ("Table"));
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "numeric");
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activate), self);
  add_click (self, GDK_BUTTON_PRIMARY, "released", G_CALLBACK (on_released));
  add_click (self, GDK_BUTTON_SECONDARY, "pressed", G_CALLBACK (on_menu_pressed));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE, "vexpand",
                                TRUE, "propagate-natural-width", TRUE, NULL));
}

ThrTableView *
thr_table_view_new (void)
{
  return g_object_new (THR_TYPE_TABLE_VIEW, NULL);
}
