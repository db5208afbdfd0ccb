/* The event list in a window of its own. */

#include "tests/ui/list/widget-fixture.h"
#include "tests/ui/widgets.h"
#include "ui/list/event-grid.h"
#include "ui/list/event-list.h"

static GtkWidget *
new_list (ThrDocument *document, ThrViewState *view_state)
{
  GtkWidget *list = thr_event_list_new (document, view_state);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  thr_event_list_add_actions (THR_EVENT_LIST (list), G_ACTION_MAP (actions));
  gtk_widget_insert_action_group (list, "win", G_ACTION_GROUP (actions));
  return list;
}

/* Entry i is at 1000 + 10 i ns, and logged by pid 10 + i % 3. */
static Fixture *
open_ticks (guint n_entries)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < n_entries; i++)
    g_string_append_printf (lines, "%u 0 %u tick n=%u\n", 1000 + 10 * i, 10 + i % 3, i);
  return fixture_new (thr_test_trace_new (lines->str), new_list);
}

static ThrEventGrid *
get_grid (Fixture *f)
{
  g_autoptr (GPtrArray) grids = fixture_find_widgets (f, THR_TYPE_EVENT_GRID);

  return g_ptr_array_index (grids, 0);
}

static GtkAdjustment *
get_vertical (Fixture *f)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (get_grid (f)));
}

static ThrEventRow *
get_row (Fixture *f, ThrEntryId entry)
{
  ThrEventRow *row = thr_event_grid_find_row (get_grid (f), entry);

  g_assert_nonnull (row);
  return row;
}

static double
get_row_y (Fixture *f, ThrEntryId entry)
{
  graphene_rect_t bounds;

  fixture_wait_for_frame (f);
  g_assert_true (gtk_widget_compute_bounds (GTK_WIDGET (get_row (f, entry)), f->view, &bounds));
  return bounds.origin.y;
}

static gboolean
is_selected (Fixture *f, ThrEntryId entry)
{
  return (gtk_widget_get_state_flags (GTK_WIDGET (get_row (f, entry))) & GTK_STATE_FLAG_SELECTED) != 0;
}

static void
press (Fixture *f, guint key, GdkModifierType modifiers)
{
  g_assert_true (thr_test_press_key (GTK_WIDGET (get_grid (f)), key, modifiers));
}

static void
assert_selection (Fixture *f, ThrEntryId expected_first, ThrEntryId expected_last)
{
  ThrEntryId first, last;

  g_assert_true (thr_view_state_get_selection (f->view_state, &first, &last));
  g_assert_cmpuint (first, ==, expected_first);
  g_assert_cmpuint (last, ==, expected_last);
}

static char *
join_labels (Fixture *f)
{
  g_autoptr (GPtrArray) labels = fixture_find_widgets (f, GTK_TYPE_LABEL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < labels->len; i++)
    g_string_append_printf (text, "%s|", gtk_label_get_text (g_ptr_array_index (labels, i)));
  return g_string_free (text, FALSE);
}

static void
test_only_rows_on_screen (void)
{
  g_autoptr (Fixture) f = open_ticks (1000);
  const double tops[] = { 0, 500.5, 502, 499, 7, 2000 };

  g_assert_cmpfloat (gtk_adjustment_get_upper (get_vertical (f)), ==, 1000);
  gtk_test_accessible_assert_role (gtk_widget_get_parent (GTK_WIDGET (get_grid (f))),
                                   GTK_ACCESSIBLE_ROLE_GRID);

  for (gsize i = 0; i < G_N_ELEMENTS (tops); i++)
    {
      g_autoptr (GPtrArray) rows = NULL;
      guint first;

      gtk_adjustment_set_value (get_vertical (f), tops[i]);
      first = (guint) gtk_adjustment_get_value (get_vertical (f));
      rows = fixture_find_widgets (f, THR_TYPE_EVENT_ROW);

      g_assert_cmpfloat (rows->len, >=, gtk_adjustment_get_page_size (get_vertical (f)));
      g_assert_cmpfloat (rows->len, <, gtk_adjustment_get_page_size (get_vertical (f)) + 2);
      for (guint j = 0; j < rows->len; j++)
        g_assert_cmpuint (g_ascii_strtoull (thr_event_row_get_text (rows->pdata[j], 0), NULL, 10), ==,
                          first + j);
    }
  gtk_test_accessible_assert_role (get_row (f, 999), GTK_ACCESSIBLE_ROLE_ROW);
}

static void
test_keys (void)
{
  g_autoptr (Fixture) f = open_ticks (1000);
  guint page = (guint) gtk_adjustment_get_page_increment (get_vertical (f));

  gtk_widget_grab_focus (f->view);
  press (f, GDK_KEY_Down, 0);
  press (f, GDK_KEY_Up, 0);
  assert_selection (f, 0, 0);
  press (f, GDK_KEY_Page_Down, 0);
  assert_selection (f, page, page);

  press (f, GDK_KEY_End, 0);
  press (f, GDK_KEY_Up, GDK_SHIFT_MASK);
  press (f, GDK_KEY_Up, GDK_SHIFT_MASK);
  assert_selection (f, 997, 999);
  g_assert_true (is_selected (f, 998));
  g_assert_false (is_selected (f, 996));
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (get_row (f, 997))));

  /* The keys still work after the focused row has scrolled away. */
  gtk_adjustment_set_value (get_vertical (f), 0);
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (get_grid (f))));

  fixture_hide_pid (f, 10);
  press (f, GDK_KEY_Home, 0);
  press (f, GDK_KEY_Down, 0);
  press (f, GDK_KEY_Down, 0);
  assert_selection (f, 4, 4);
}

static void
test_follows_view_state (void)
{
  g_autoptr (Fixture) f = open_ticks (1000);

  thr_view_state_select (f->view_state, 700);
  g_assert_true (is_selected (f, 700));

  gtk_widget_activate_action (f->view, "win.next-row", NULL);
  g_assert_cmpuint (thr_view_state_get_selected (f->view_state), ==, 701);
}

static void
test_filter_keeps_place (void)
{
  g_autoptr (Fixture) f = open_ticks (1000);
  double y;

  thr_view_state_select (f->view_state, 600);
  y = get_row_y (f, 600);

  fixture_hide_pid (f, 11);
  assert_selection (f, 600, 600);
  g_assert_cmpfloat (get_row_y (f, 600), ==, y);

  fixture_hide_pid (f, 10);
  g_assert_cmpint (ABS ((int) thr_view_state_get_selected (f->view_state) - 600), ==, 1);
  g_assert_true (is_selected (f, thr_view_state_get_selected (f->view_state)));

  /* A selection that is off screen does not pull the list back to it. */
  gtk_adjustment_set_value (get_vertical (f), 100);
  g_assert_cmpuint (thr_event_grid_find_entry (get_grid (f), 0), ==, 151);
  fixture_hide_pid (f, 12);
  g_assert_cmpuint (thr_event_grid_find_entry (get_grid (f), 0), ==, 151);

  thr_view_state_select (f->view_state, 301);
  thr_view_state_extend_selection (f->view_state, 309);
  fixture_hide_pid (f, 10);
  assert_selection (f, 301, 308);
}

static void
test_nothing_listed (void)
{
  g_autoptr (Fixture) f = open_ticks (1);

  thr_view_state_select (f->view_state, 0);
  fixture_hide_pid (f, 10);
  fixture_wait_for_frame (f);
  press (f, GDK_KEY_End, 0);
  press (f, GDK_KEY_Menu, 0);
  gtk_widget_activate_action (f->view, "win.select-all-rows", NULL);
  g_assert_null (gtk_widget_get_first_child (GTK_WIDGET (get_grid (f))));

  fixture_hide_pid (f, -1);
  g_assert_true (is_selected (f, 0));
}

static void
test_marks (void)
{
  g_autoptr (Fixture) f =
      fixture_new (thr_test_trace_new ("100 0 1 a\nlost 0 5\n200 0 2 b\n300 0 1 c\n400 0 1 d\n"), new_list);

  thr_view_state_select (f->view_state, 0);
  gtk_widget_activate_action (f->view, "win.mark-row", "i", THR_TIME_MARKER_A);
  thr_view_state_set_time_marker (f->view_state, THR_TIME_MARKER_B, 350);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (f, 0)), ==, THR_ROW_TIME_MARKER_A);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (f, 1)), ==, THR_ROW_AFTER_GAP);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (f, 2)), ==, 0);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (f, 3)), ==, THR_ROW_TIME_MARKER_B);

  fixture_hide_pid (f, 2);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (f, 2)), ==, THR_ROW_AFTER_GAP);
}

static void
test_copy (void)
{
  g_autoptr (Fixture) f = open_ticks (100);
  g_autofree char *text = NULL;

  fixture_hide_pid (f, 11);
  thr_view_state_select (f->view_state, 5);
  thr_view_state_extend_selection (f->view_state, 3);
  text = thr_test_copy (f->view, "win.copy-rows", NULL);
  g_assert_cmpstr (text, ==,
                   "3\t0.000001030\t0\t<...>\t10\ttick\tn=3\n"
                   "5\t0.000001050\t0\t<...>\t12\ttick\tn=5\n");
}

static void
test_copy_too_many (void)
{
  g_autoptr (Fixture) f = open_ticks (THR_COPY_MAX_ROWS + 1);
  g_autofree char *text = NULL, *labels = NULL;

  gtk_widget_activate_action (f->view, "win.select-all-rows", NULL);
  text = thr_test_copy (f->view, "win.copy-rows", NULL);
  g_assert_true (g_str_has_suffix (text, "\tn=99999\n"));
  labels = join_labels (f);
  g_assert_nonnull (strstr (labels, "first 100000 of 100001 rows"));

  /* The list is destroyed while this one is running. */
  gtk_widget_activate_action (f->view, "win.copy-rows", NULL);
}

static void
test_hostile_text (void)
{
  g_autofree char *filler = g_strnfill (3000, 'x');
  g_autofree char *lines = g_strdup_printf ("1 0 1 print buf=<b>\xff\t%%n%s\n", filler);
  g_autoptr (Fixture) f = fixture_new (thr_test_trace_new (lines), new_list);
  const char *info = thr_event_row_get_text (get_row (f, 0), 6);

  g_assert_nonnull (strstr (info, "<b>\xef\xbf\xbd\\t%nxx"));
  g_assert_true (g_str_has_suffix (info, "x…"));
}

static void
test_columns_suit_the_trace (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (Fixture) real = fixture_new (thr_test_load ("instances-no-symbols.dat"), new_list);
  g_autoptr (Fixture) merged = NULL;
  g_autofree char *real_titles = join_labels (real), *merged_titles = NULL;

  g_assert_cmpstr (real_titles, ==, "#|Time|Buffer|CPU|Task|PID|Flags|Event|Info|");

  thr_test_trace_add_to_loader (loader, "1 0 1 a\n", 0);
  thr_test_trace_add_to_loader (loader, "2 0 1 b\n", 0);
  merged = fixture_new (thr_loader_run (loader, NULL, NULL), new_list);
  merged_titles = join_labels (merged);
  g_assert_cmpstr (merged_titles, ==, "#|Time|File|CPU|Task|PID|Event|Info|");
}

static void
test_resize_columns (void)
{
  g_autoptr (Fixture) f = open_ticks (1);
  g_autoptr (ThrColumnLayout) layout =
      thr_column_layout_new (thr_document_get_trace (f->document), f->view_state);
  const ThrListColumn *time = thr_column_layout_get_column (layout, 1);

  thr_column_layout_allocate (layout, 7.2, 1000);
  thr_column_layout_resize (layout, 1, 200);
  g_assert_cmpint (time->width, ==, 200);
  g_assert_cmpint (thr_column_layout_get_width (layout), ==, 1000);
  g_assert_cmpint (thr_column_layout_find_edge (layout, time->x + 202), ==, 1);
  g_assert_cmpint (thr_column_layout_find_column (layout, time->x + 202), ==, 2);

  thr_column_layout_resize (layout, 1, 2000);
  g_assert_cmpint (thr_column_layout_get_width (layout), >, 2000);
  thr_column_layout_resize (layout, 1, -50);
  g_assert_cmpint (time->width, >, 2 * THR_COLUMN_PADDING);
}

static void
test_cells_have_names (void)
{
  g_autoptr (Fixture) f = open_ticks (3);
  GtkWidget *row = GTK_WIDGET (get_row (f, 2));

  gtk_test_accessible_assert_role (gtk_widget_get_last_child (row), GTK_ACCESSIBLE_ROLE_GRID_CELL);
  gtk_test_accessible_assert_property (gtk_widget_get_last_child (row), GTK_ACCESSIBLE_PROPERTY_LABEL, "n=2");
  gtk_test_accessible_assert_property (
      row, GTK_ACCESSIBLE_PROPERTY_LABEL,
      "# 2, Time 0.000001020, CPU 0, Task <...>, PID 12, Event tick, Info n=2");
}

static void
test_widths_are_kept (void)
{
  g_autoptr (Fixture) f = open_ticks (3);
  ThrListOptions *options = thr_view_state_get_list_options (f->view_state);
  const GArray *widths = thr_list_options_get_widths (options);

  /* A width may come before its column, and be of any size. */
  thr_list_options_set_width (options, "field:n", 1e300);
  thr_list_options_add_field (options, "n");
  fixture_wait_for_frame (f);
  gtk_widget_activate_action (f->view, "win.resize-column", "(ui)", 6, -400);

  g_assert_cmpuint (widths->len, ==, 1);
  g_assert_cmpstr (g_array_index (widths, ThrColumnWidth, 0).column, ==, "field:n");
  g_assert_cmpfloat_with_epsilon (g_array_index (widths, ThrColumnWidth, 0).n_chars, 600, 1);
}

int
main (int argc, char **argv)
{
  /* This one keeps accessible names, to be checked. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/event-list/only-rows-on-screen", test_only_rows_on_screen);
  g_test_add_func ("/event-list/keys", test_keys);
  g_test_add_func ("/event-list/follows-view-state", test_follows_view_state);
  g_test_add_func ("/event-list/filter-keeps-place", test_filter_keeps_place);
  g_test_add_func ("/event-list/nothing-listed", test_nothing_listed);
  g_test_add_func ("/event-list/marks", test_marks);
  g_test_add_func ("/event-list/copy", test_copy);
  g_test_add_func ("/event-list/copy-too-many", test_copy_too_many);
  g_test_add_func ("/event-list/hostile-text", test_hostile_text);
  g_test_add_func ("/event-list/columns-suit-the-trace", test_columns_suit_the_trace);
  g_test_add_func ("/event-list/resize-columns", test_resize_columns);
  g_test_add_func ("/event-list/cells-have-names", test_cells_have_names);
  g_test_add_func ("/event-list/widths-are-kept", test_widths_are_kept);
  return g_test_run ();
}
