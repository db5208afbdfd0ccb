/* Search, movement, columns and bookmarks in the real window. */

#include "tests/window/harness.h"
#include "ui/dialogs/go-to-dialog.h"
#include "ui/list/event-grid.h"
#include "ui/list/list-header.h"

enum
{
  TIME_COLUMN = 1,
  TASK_COLUMN = 3,
  FIRST_FIELD_COLUMN = 7,
};

/* In small.dat: workload wakes Render Thread, which runs 26 ms later. */
#define WAKE 23087
#define WAKE_TIME G_GINT64_CONSTANT (11277037892)
#define RUN_TIME G_GINT64_CONSTANT (11303001875)

static ThrWindow *window;

#define activate(...) thr_test_window_activate (window, __VA_ARGS__)
#define assert_shows(pattern) g_assert_true (thr_test_window_shows (window, pattern))

static ThrViewState *
get_view (void)
{
  return thr_test_window_get_view_state (window);
}

static const ThrTrace *
get_trace (void)
{
  return thr_document_get_trace (thr_test_window_get_document (window));
}

static ThrEntryId
get_selected (void)
{
  return thr_view_state_get_selected (get_view ());
}

static GtkWidget *
find_dialog (const char *name)
{
  return GTK_WIDGET (thr_trace_page_find_dialog (thr_window_get_page (window), name));
}

static ThrEventRow *
get_row (ThrEntryId entry)
{
  return thr_event_grid_find_row (thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_EVENT_GRID), entry);
}

static void
open_at_wake (void)
{
  window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  activate ("go-to-entry", "u", WAKE);
}

static guint32
wait_for_matches (void)
{
  thr_test_wait_until (!g_action_group_get_action_enabled (G_ACTION_GROUP (window), "cancel-search"));
  thr_test_window_settle (window);
  return thr_view_state_get_matches (get_view ())->listed->n_set;
}

static guint32
count_entries_named (const char *name)
{
  guint32 count = 0;

  for (ThrEntryId entry = 0; entry < get_trace ()->entries.length; entry++)
    count += g_str_equal (thr_trace_get_entry_task_name (get_trace (), entry), name);
  return count;
}

static void
test_search (void)
{
  ThrEntryId first;

  window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  activate ("search-column", "s", "task");
  activate ("search-for", "s", "render");
  g_assert_cmpuint (wait_for_matches (), ==, count_entries_named ("Render Thread"));
  assert_shows ("1 of *");
  first = get_selected ();
  g_assert_true (thr_event_row_is_highlighted (get_row (first), TASK_COLUMN));
  g_assert_cmpuint (thr_event_row_get_marks (get_row (first)), ==, THR_ROW_MATCH);

  activate ("previous-match", NULL);
  g_assert_cmpuint (get_selected (), >, first);
  activate ("next-match", NULL);
  activate ("next-match", NULL);
  assert_shows ("2 of *");

  activate ("hide", "(uu)", THR_RULE_TASK, thr_trace_get_entry_task_id (get_trace (), first));
  g_assert_cmpuint (wait_for_matches (), ==, 0);
  assert_shows ("No matches");
  activate ("undo", NULL);
  g_assert_cmpuint (wait_for_matches (), ==, count_entries_named ("Render Thread"));

  activate ("search-mode", "s", "lacks");
  g_assert_cmpuint (wait_for_matches (), ==,
                    get_trace ()->entries.length - count_entries_named ("Render Thread"));
  activate ("search-mode", "s", "regex");
  activate ("search-for", "s", "(");
  assert_shows ("Bad regex");
  g_assert_null (thr_view_state_get_matches (get_view ()));
}

static void
test_cancel_search (void)
{
  open_at_wake ();
  g_action_group_activate_action (G_ACTION_GROUP (window), "search-for", g_variant_new_string ("render"));
  activate ("cancel-search", NULL);
  assert_shows ("Cancelled");
  g_assert_null (thr_view_state_get_matches (get_view ()));

  activate ("next-match", NULL);
  g_assert_cmpuint (wait_for_matches (), >, 0);
  g_assert_cmpuint (get_selected (), ==, WAKE);
}

static void
test_overview_marks_matches (void)
{
  g_autoptr (GBytes) before = NULL, during = NULL, after = NULL;
  GtkWidget *graph;

  open_at_wake ();
  graph = thr_trace_page_get_graph (thr_window_get_page (window));
  before = thr_test_capture (graph);
  activate ("search-for", "s", "render");
  wait_for_matches ();
  during = thr_test_capture (graph);
  activate ("search-for", "s", "");
  after = thr_test_capture (graph);
  g_assert_false (g_bytes_equal (before, during));
  g_assert_true (g_bytes_equal (before, after));
}

static void
test_steps_and_history (void)
{
  open_at_wake ();
  activate ("next-run", NULL);
  g_assert_cmpint (thr_trace_get_entry_time (get_trace (), get_selected ()), ==, RUN_TIME);
  activate ("go-to-waker", NULL);
  g_assert_cmpuint (get_selected (), ==, WAKE);
  activate ("next-of-type", NULL);
  g_assert_cmpuint (get_selected (), ==, WAKE + 1);

  activate ("back", NULL);
  activate ("back", NULL);
  g_assert_cmpint (thr_trace_get_entry_time (get_trace (), get_selected ()), ==, RUN_TIME);
  activate ("forward", NULL);
  g_assert_cmpuint (get_selected (), ==, WAKE);

  activate ("go-to-entry", "u", 0);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "forward"));
  activate ("previous-of-cpu", NULL);
  assert_shows ("No earlier event on this CPU*");
}

static gboolean
graph_shows (ThrTime time)
{
  ThrTime from, to;

  thr_view_state_get_range (get_view (), &from, &to);
  return time >= from && time < to;
}

static void
test_graph_follows_list (void)
{
  open_at_wake ();
  thr_view_state_set_range (get_view (), WAKE_TIME, WAKE_TIME + 100);
  activate ("graph-follows-list", NULL);
  activate ("next-row", NULL);
  g_assert_true (graph_shows (WAKE_TIME));

  activate ("graph-follows-list", NULL);
  activate ("next-run", NULL);
  g_assert_false (graph_shows (WAKE_TIME));
  activate ("back", NULL);
  g_assert_true (graph_shows (WAKE_TIME));
}

static void
test_go_to (void)
{
  static const struct
  {
    const char *text;
    ThrTime time; /* 0 if it is refused */
  } cases[] = {
    { "23087", WAKE_TIME },
    { " #23087 ", WAKE_TIME },
    { "11.277037892", WAKE_TIME },
    { "+2 us", WAKE_TIME + 2000 },
    { "-1.5ms", WAKE_TIME - 1500000 },
    { "" },
    { "#" },
    { "26720" },
    { "1.0" },
    { "+1 h" },
    { "-4611686018 s" },
    { "99999999999999999999999" },
  };
  ThrDestination place;

  open_at_wake ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      place.time = 0;
      thr_destination_parse (&place, cases[i].text, get_trace (), get_view (), NULL);
      g_assert_cmpint (place.time, ==, cases[i].time);
    }
  g_assert_true (thr_destination_parse (&place, "15 ms", get_trace (), get_view (), NULL));
  g_assert_cmpint (place.time, ==, get_trace ()->start + 15000000);

  activate ("mark-row", "i", THR_TIME_MARKER_A);
  activate ("time-mode", "s", "marker");
  activate ("go-to", NULL);
  thr_test_wait_for_frame (find_dialog ("go-to"));
  gtk_editable_set_text (thr_test_find_widget (find_dialog ("go-to"), GTK_TYPE_ENTRY), "+0.025963983");
  thr_test_click (find_dialog ("go-to"), "Go");
  g_assert_cmpint (thr_trace_get_entry_time (get_trace (), get_selected ()), ==, RUN_TIME);
}

static void
test_times (void)
{
  g_autofree char *from_start = NULL;

  open_at_wake ();
  from_start = thr_time_format (THR_UNIT_NANOSECONDS, WAKE_TIME - get_trace ()->start);
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), TIME_COLUMN), ==, "11.277037892");
  activate ("time-mode", "s", "marker");
  assert_shows ("From Start");
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), TIME_COLUMN), ==, from_start);

  thr_view_state_set_time_marker (get_view (), THR_TIME_MARKER_A, WAKE_TIME + 5);
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), TIME_COLUMN), ==, "-0.000000005");

  activate ("time-mode", "s", "previous");
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), TIME_COLUMN), ==, "+0.000016150");
  activate ("hide", "(uu)", THR_RULE_EVENT, thr_trace_get_entry_type_id (get_trace (), WAKE - 1));
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), TIME_COLUMN), ==, "+0.000116037");
}

static void
test_field_columns (void)
{
  open_at_wake ();
  activate ("add-column", "s", "comm");
  activate ("add-column", "s", "event");
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), FIRST_FIELD_COLUMN), ==, "Render Thread");
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), FIRST_FIELD_COLUMN + 1), ==, "");

  /* A field of rt-app's markers. */
  activate ("search-column", "s", "field:event");
  activate ("search-for", "s", "end");
  g_assert_cmpuint (wait_for_matches (), >, 0);
  activate ("remove-column", "s", "comm");
  g_assert_cmpstr (thr_event_row_get_text (get_row (get_selected ()), FIRST_FIELD_COLUMN), ==, "end");
  g_assert_true (thr_event_row_is_highlighted (get_row (get_selected ()), FIRST_FIELD_COLUMN));
}

static void
test_resize_by_keys (void)
{
  GtkWidget *header, *title;
  int width;

  open_at_wake ();
  header = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_LIST_HEADER);
  title = thr_test_find_label (header, "Time");
  width = gtk_widget_get_width (title);
  g_assert_true (gtk_widget_grab_focus (header));
  g_assert_true (thr_test_press_key (header, GDK_KEY_Right, 0));
  g_assert_true (thr_test_press_key (header, GDK_KEY_Right, GDK_SHIFT_MASK));
  thr_test_window_settle (window);
  g_assert_cmpint (gtk_widget_get_width (title), >, width + 8);

  g_assert_true (thr_test_press_key (header, GDK_KEY_Return, 0));
  thr_test_window_settle (window);
  g_assert_cmpint (gtk_widget_get_width (title), <, width + 8);
}

static void
test_bookmarks (void)
{
  open_at_wake ();
  activate ("add-bookmark", NULL);
  thr_test_click (find_dialog ("edit-bookmark"), "Save");
  activate ("set-bookmark", "(xss)", RUN_TIME - 1, "<b>run", "late & long");
  activate ("set-bookmark", "(xss)", G_MAXINT64, "outside", "");
  g_assert_cmpuint (thr_bookmarks_get_length (thr_view_state_get_bookmarks (get_view ())), ==, 2);
  g_assert_cmpuint (thr_event_row_get_marks (get_row (WAKE)), ==, THR_ROW_BOOKMARK);

  for (guint i = 0; i < 2; i++)
    {
      activate (i == 0 ? "next-bookmark" : "previous-bookmark", NULL);
      g_assert_cmpint (thr_trace_get_entry_time (get_trace (), get_selected ()), ==, RUN_TIME);
      activate (i == 0 ? "next-bookmark" : "previous-bookmark", NULL);
      g_assert_cmpuint (get_selected (), ==, WAKE);
    }

  activate ("bookmarks", NULL);
  thr_test_wait_for_frame (find_dialog ("bookmarks"));
  g_assert_nonnull (thr_test_find_label (find_dialog ("bookmarks"), "*late & long"));
  activate ("remove-bookmark", "x", RUN_TIME - 1);
  thr_test_wait_until (thr_test_find_label (find_dialog ("bookmarks"), "<b>run*") == NULL);
  thr_test_click (GTK_WIDGET (window), "Undo");
  g_assert_cmpstr (thr_bookmarks_find (thr_view_state_get_bookmarks (get_view ()), RUN_TIME - 1)->note, ==,
                   "late & long");
}

static void
test_reload_keeps_choices (void)
{
  open_at_wake ();
  activate ("set-bookmark", "(xss)", WAKE_TIME, "wake", "note");
  activate ("add-column", "s", "comm");
  activate ("time-mode", "s", "previous");
  activate ("reload", NULL);

  assert_shows ("From Previous");
  g_assert_cmpstr (thr_event_row_get_text (get_row (WAKE), FIRST_FIELD_COLUMN), ==, "Render Thread");
  g_assert_cmpstr (thr_bookmarks_find (thr_view_state_get_bookmarks (get_view ()), WAKE_TIME)->name, ==,
                   "wake");
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/navigation/search", test_search);
  g_test_add_func ("/navigation/cancel-search", test_cancel_search);
  g_test_add_func ("/navigation/overview-marks-matches", test_overview_marks_matches);
  g_test_add_func ("/navigation/steps-and-history", test_steps_and_history);
  g_test_add_func ("/navigation/graph-follows-list", test_graph_follows_list);
  g_test_add_func ("/navigation/go-to", test_go_to);
  g_test_add_func ("/navigation/times", test_times);
  g_test_add_func ("/navigation/field-columns", test_field_columns);
  g_test_add_func ("/navigation/resize-by-keys", test_resize_by_keys);
  g_test_add_func ("/navigation/bookmarks", test_bookmarks);
  g_test_add_func ("/navigation/reload-keeps-choices", test_reload_keeps_choices);
  return thr_test_window_run ();
}
