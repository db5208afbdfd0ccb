/* A table of a million rows, which the view must leave to its workers. */

#include "tests/support/scratch.h"
#include "tests/ui/widgets.h"
#include "ui/widgets/table-view.h"

#include <adwaita.h>

#define N_ROWS 1000000
#define STRIDE 7919 /* prime to N_ROWS, so that each count occurs once */

/* Many screens' worth, and a small part of the table. */
#define MAX_ROWS_READ 20000

typedef struct
{
  gint64 id, count;
} Row;

static const ThrTableColumn columns[] = {
  { "id", "Id", THR_CELL_ID, offsetof (Row, id) },
  { "count", "Count", THR_CELL_COUNT, offsetof (Row, count) },
};
static const ThrTableLayout layout = { "rows", "Rows", "None", THR_TABLE_COLUMNS (columns, Row) };

static void
fill_row (gpointer n_read_on_main_thread, guint index, gpointer row)
{
  if (g_main_context_is_owner (NULL))
    ++*(guint *) n_read_on_main_thread;
  *(Row *) row = (Row){ index, (gint64) index * STRIDE % N_ROWS };
}

static void
settle (ThrTableView *view)
{
  thr_test_wait_until (!thr_table_view_is_busy (view));
  thr_test_wait_for_frame (GTK_WIDGET (view));
}

static void
assert_largest_first (ThrTableView *view)
{
  g_autoptr (GArray) rows = thr_table_view_list_rows (view, FALSE);

  g_assert_cmpuint (rows->len, ==, N_ROWS);
  for (guint i = 0; i < N_ROWS; i++)
    g_assert_cmpint ((gint64) g_array_index (rows, guint, i) * STRIDE % N_ROWS, ==, N_ROWS - 1 - i);
}

static void
test_million_rows (void)
{
  static guint n_read;
  g_autoptr (ThrTable) table =
      thr_table_new_on_demand (&layout, THR_UNIT_NANOSECONDS, N_ROWS, fill_row, &n_read, NULL);
  g_autofree char *path = g_build_filename (thr_test_get_scratch_folder (), "rows.json", NULL);
  ThrTableView *view = thr_table_view_new ();
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", view, "default-height", 400, NULL);
  g_autoptr (GtkWidget) first_cell = NULL;
  g_autofree char *json = NULL;

  g_assert_true (g_main_context_acquire (NULL));
  gtk_window_present (window);
  thr_table_view_set_table (view, table);
  settle (view);

  /* Sorting refills the cells that are there, as making them anew stalls the window. */
  first_cell = g_object_ref (thr_test_find_label (GTK_WIDGET (view), "0"));
  thr_table_view_sort_by (view, 1);
  settle (view);
  g_assert_true (gtk_widget_get_mapped (first_cell));
  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (first_cell)), !=, "0");
  assert_largest_first (view);
  g_assert_nonnull (thr_test_find_label (GTK_WIDGET (view), "999*999"));

  thr_table_view_search (view, "987654");
  settle (view);
  g_assert_nonnull (thr_test_find_label (GTK_WIDGET (view), "987654"));
  g_assert_null (thr_test_find_label (GTK_WIDGET (view), "999*999"));
  gtk_widget_activate_action (GTK_WIDGET (view), "table.export-to", "s", path);
  settle (view);
  g_assert_true (g_file_get_contents (path, &json, NULL, NULL));
  g_assert_cmpstr (g_strchomp (json), ==, "[{\"id\":987654,\"count\":232026}]");

  g_assert_cmpuint (n_read, >, 0);
  g_assert_cmpuint (n_read, <, MAX_ROWS_READ);
  gtk_window_destroy (window);
  g_main_context_release (NULL);
}

int
main (int argc, char **argv)
{
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/table-view/million-rows", test_million_rows);
  return g_test_run ();
}
