/* From the Latency tab to the cause of the sample's late wake-up, in the real window. */

#include "tests/window/harness.h"
#include "ui/details/explanation-pane.h"
#include "ui/graph/graph.h"
#include "ui/tabs/latency-view.h"
#include "ui/widgets/histogram.h"
#include "ui/widgets/table-view.h"

#define WOKEN G_GINT64_CONSTANT (9421559345)
#define RAN G_GINT64_CONSTANT (9439616849)

static void
wait_for (ThrWindow *window, const char *pattern)
{
  thr_test_wait_until (thr_test_window_shows (window, pattern));
}

static void
click_row (ThrWindow *window, const char *cell)
{
  GtkWidget *view = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_LATENCY_VIEW);
  GtkWidget *widget;

  thr_test_wait_until ((widget = thr_test_find_label (view, cell)) != NULL);
  while (!GTK_IS_LIST_VIEW (gtk_widget_get_parent (widget)))
    widget = gtk_widget_get_parent (widget);
  g_assert_true (gtk_widget_activate (widget));
}

/* Follows the first link of the explanation's label that matches @pattern. */
static void
follow_link (ThrWindow *window, const char *pattern)
{
  GtkWidget *label =
      thr_test_find_label (thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_EXPLANATION_PANE), pattern);
  g_auto (GStrv) parts = g_strsplit (gtk_label_get_label (GTK_LABEL (label)), "\"", 3);
  gboolean handled;

  g_signal_emit_by_name (label, "activate-link", parts[1], &handled);
  g_assert_true (handled);
}

static ThrWindow *
open_tab (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("../../data/sample/sample.dat"));

  thr_tab_pane_show (thr_test_window_get_tabs (window), "latency");
  wait_for (window, "* wake-ups");
  return window;
}

static ThrWindow *
open_worst_case (void)
{
  ThrWindow *window = open_tab ();

  click_row (window, "9.421559345");
  wait_for (window, "audio waited 18.058 ms");
  return window;
}

static void
on_text_read (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_explain (void)
{
  ThrWindow *window = open_worst_case ();
  ThrViewState *state = thr_test_window_get_view_state (window);
  g_autofree char *copied = NULL;
  ThrTime from, to;

  g_assert_true (thr_view_state_get_marked_interval (state, &from, &to));
  g_assert_true (from == WOKEN && to == RAN);
  thr_view_state_get_range (state, &from, &to);
  g_assert_true (from < WOKEN && to > RAN && to - from < 2 * (RAN - WOKEN));
  g_assert_cmpint (thr_view_state_get_bar (state)->start, ==, WOKEN);
  g_assert_true (thr_test_window_shows (window, "Its worst wake-up in this trace"));
  g_assert_true (thr_test_window_shows (window, "interrupt local_timer, on CPU 2"));

  thr_test_window_activate (window, "copy-explanation", NULL);
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL, on_text_read, &copied);
  thr_test_wait_until (copied != NULL);
  g_assert_true (
      g_pattern_match_simple ("audio waited 18.058 ms\n*sensor-poll 131, prio 9 (RT 90)*", copied));

  thr_test_click (GTK_WIDGET (window), "Next Worst");
  wait_for (window, "khugepaged waited 1.968 ms");
}

static void
test_links (void)
{
  ThrWindow *window = open_worst_case ();
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  ThrViewState *state = thr_test_window_get_view_state (window);

  follow_link (window, "9.439616849, on CPU 2");
  g_assert_cmpint (thr_trace_get_entry_time (trace, thr_view_state_get_selected (state)), ==, RAN);
  follow_link (window, "sensor-poll 131 *");
  g_assert_cmpint (trace->tasks[thr_view_state_get_bar (state)->task].pid, ==, 131);
  g_assert_true (thr_test_window_shows (window, "audio waited *"));

  /* The explanation makes way for any other selection, and comes back with the wait's bar. */
  thr_view_state_select (state, 0);
  g_assert_false (thr_test_window_shows (window, "audio waited *"));
  thr_view_state_show_task (state, thr_trace_find_task (trace, trace->sources->pdata[0], 127, WOKEN),
                            WOKEN + 1);
  wait_for (window, "audio waited 18.058 ms");
}

static void
test_sleep_and_back (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  ThrTracePage *page = thr_window_get_page (window);
  ThrLaneCatalog *catalog = thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page)));
  ThrTime from, to;

  /* It ran on CPU 1 in the end, but queued on CPU 0 for most of the time. */
  thr_test_window_activate (window, "show-tab", "s", "latency");
  wait_for (window, "* wake-ups");
  thr_test_window_activate (window, "next-worst", NULL);
  wait_for (window, "rcu_preempt waited 67.*");
  g_assert_true (thr_lane_catalog_get_cpu_lane (catalog, 0)->pinned);
  g_assert_false (thr_lane_catalog_get_cpu_lane (catalog, 1)->pinned);

  click_row (window, "Render Thread");
  wait_for (window, "Render Thread 126");
  thr_test_wait_until (!thr_test_window_shows (window, "1*297 wake-ups"));
  thr_test_window_activate (window, "next-worst", NULL);
  wait_for (window, "Render Thread waited 25.964 ms");

  thr_view_state_announce_jump (thr_trace_page_get_view_state (page));
  follow_link (window, "Before that it had slept for *");
  wait_for (window, "Render Thread over *");

  thr_test_window_activate (window, "back", NULL);
  wait_for (window, "Render Thread waited 25.964 ms");
  g_assert_true (thr_view_state_get_marked_interval (thr_test_window_get_view_state (window), &from, &to));
  g_assert_cmpint ((to - from + 500) / 1000, ==, 25964);
}

static void
test_narrow (void)
{
  ThrWindow *window = open_tab ();
  ThrViewState *state = thr_test_window_get_view_state (window);

  click_row (window, "audio");
  wait_for (window, "audio 127");
  g_signal_emit_by_name (thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_HISTOGRAM_VIEW),
                         "bucket-activated", thr_bucket_find (90000));
  wait_for (window, "audio 127 · Cases below 100 µs");
  thr_test_wait_until (!thr_test_window_shows (window, "9.421559345"));
  thr_test_window_activate (window, "latency-all", NULL);

  thr_test_window_activate (window, "latency-real-time", NULL);
  thr_test_wait_until (!thr_test_window_shows (window, "khugepaged"));

  thr_test_window_activate (window, "latency-between-markers", NULL);
  wait_for (window, "Set markers A and B*");
  thr_view_state_mark_interval (state, WOKEN - 1, WOKEN + 1);
  wait_for (window, "1 wake-up · 9.421559344 – 9.421559346");
  click_row (window, "9.421559345");
  wait_for (window, "audio waited *");
  g_assert_true (thr_test_window_shows (window, "1 wake-up · 9.421559344 – 9.421559346"));
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "next-worst"));

  thr_test_window_activate (window, "latency-preempted", NULL);
  wait_for (window, "No real-time task has such a wait");
}

static void
test_table (void)
{
  ThrTableView *table = thr_test_find_widget (GTK_WIDGET (open_tab ()), THR_TYPE_TABLE_VIEW);
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "tasks.csv", NULL);
  g_autofree char *selected = NULL, *by_name = NULL, *csv = NULL;

  gtk_widget_activate_action (GTK_WIDGET (table), "table.export-to", "s", path);
  thr_test_wait_until (!thr_table_view_is_busy (table));
  g_assert_true (g_file_get_contents (path, &csv, NULL, NULL));
  g_assert_true (g_pattern_match_simple (
      "\"Task\",\"PID\",\"Maximum (ns)\",*\n\"audio\",127,18057504,26460,25268,299\n*", csv));
  g_assert_cmpint (remove (path) + remove (folder), ==, 0);

  thr_table_view_sort_by (table, 0);
  thr_table_view_select_row (table, 1);
  by_name = thr_test_copy (GTK_WIDGET (table), "table.copy-all", NULL);
  selected = thr_test_copy (GTK_WIDGET (table), "table.copy", NULL);
  g_assert_true (g_pattern_match_simple ("Task\t*\naudio\t*\ndecoder\t*\nkhugepaged\t*\nrender\t*", by_name));
  g_assert_true (
      g_pattern_match_simple ("Task\tPID\tMaximum\t*\nkhugepaged\t30\t1.968 ms\t*\t4\n", selected));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/latency/explain", test_explain);
  g_test_add_func ("/latency/links", test_links);
  g_test_add_func ("/latency/sleep-and-back", test_sleep_and_back);
  g_test_add_func ("/latency/narrow", test_narrow);
  g_test_add_func ("/latency/table", test_table);
  return thr_test_window_run ();
}
