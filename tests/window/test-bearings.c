/* What tells the user where they are: the palette, the summary, and views that follow the graph. */

#include "app/installation.h"
#include "core/analysis/summary.h"
#include "tests/window/harness.h"
#include "ui/details/summary-pane.h"
#include "ui/graph/graph.h"
#include "ui/graph/lane-view.h"
#include "ui/list/event-grid.h"
#include "ui/widgets/dialogs.h"

#define FROM G_GINT64_CONSTANT (11270000000)
#define TO G_GINT64_CONSTANT (11320000000)

static ThrWindow *
open_small (void)
{
  return thr_test_window_new (thr_test_get_data_path ("small.dat"));
}

static const ThrTrace *
get_trace (ThrWindow *window)
{
  return thr_trace_page_get_trace (thr_window_get_page (window));
}

static ThrTime
get_selected_time (ThrWindow *window)
{
  return thr_trace_get_entry_time (get_trace (window),
                                   thr_view_state_get_selected (thr_test_window_get_view_state (window)));
}

static void
run_palette (ThrWindow *window, const char *text)
{
  GtkWidget *palette, *entry;

  thr_test_window_activate (window, "palette", NULL);
  palette = GTK_WIDGET (thr_widget_find_dialog (GTK_WIDGET (window), "palette"));
  entry = thr_test_find_widget (palette, GTK_TYPE_SEARCH_ENTRY);
  gtk_editable_set_text (GTK_EDITABLE (entry), text);
  g_signal_emit_by_name (entry, "activate");
  g_assert_null (thr_widget_find_dialog (GTK_WIDGET (window), "palette"));
  thr_test_window_settle (window);
}

static void
test_palette (void)
{
  ThrWindow *window = open_small ();
  ThrLaneModel *lanes = thr_lane_catalog_get_model (
      thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window)))));
  ThrLaneView *view = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_LANE_VIEW);

  run_palette (window, "11.27");
  g_assert_cmpint (get_selected_time (window), >=, FROM);
  g_assert_cmpint (get_selected_time (window), <, TO);

  run_palette (window, "kcompact");
  g_assert_cmpstr (thr_lane_view_get_current (view)->title, ==, "kcompactd0");
  run_palette (window, "sched_waking");
  g_assert_cmpstr (thr_lane_view_get_current (view)->title, ==, "sched_waking");
  run_palette (window, "cpu 2");
  run_palette (window, "pin the lane");
  g_assert_cmpstr (((const ThrLane *) thr_lane_model_get_pinned (lanes)->pdata[0])->title, ==, "CPU 2");

  run_palette (window, "statist");
  g_assert_cmpstr (thr_tab_pane_get_shown (thr_test_window_get_tabs (window)), ==, "statistics");
}

/* Entries 1 to 4 are in the range: app runs for 300 of its 400 ns, and has one slice. */
static void
test_summary (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("0 0 0 sched_switch prev_state=R next_comm=app next_pid=7\n"
                          "100 0 7 print buf=B|7|frame\n"
                          "300 0 7 print buf=E|7\n"
                          "350 0 7 tick\n"
                          "400 0 7 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                          "900 0 0 sched_switch prev_state=R next_comm=late next_pid=8\n"
                          "999 0 8 tick\n");
  g_autoptr (ThrTracks) tracks = thr_tracks_new_for_set (trace, THR_TRACKS_ALL, NULL, NULL, NULL);
  g_autoptr (ThrSummary) summary = thr_summary_new (tracks, 100, 500, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (ThrSummaryPart part = 0; part < THR_N_SUMMARY_PARTS; part++)
    for (guint i = 0; i < summary->parts[part]->len; i++)
      {
        const ThrSummaryLine *line = &g_array_index (summary->parts[part], ThrSummaryLine, i);

        g_string_append_printf (text, "%s: %s|", line->name, line->amount);
      }
  g_assert_cmpstr (text->str, ==, "app 7: 300 ns|frame: 200 ns|print: 2|tick: 1|sched_switch: 1|");
  g_assert_cmpfloat (summary->load, ==, 0.75);
  g_assert_cmpuint (summary->n_events, ==, 4);
}

static void
test_summary_follows_markers (void)
{
  ThrWindow *window = open_small ();
  ThrViewState *state = thr_test_window_get_view_state (window);
  GtkWidget *pane = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_SUMMARY_PANE);
  const ThrEntries *entries = &get_trace (window)->entries;

  thr_test_wait_until (thr_test_find_label (pane, "* · 26720 events") != NULL);
  thr_view_state_select (state, 5);
  g_assert_false (gtk_widget_get_visible (pane));

  thr_view_state_mark_interval (state, FROM, TO);
  thr_test_wait_until (thr_test_find_label (pane, "50.000 ms · *") != NULL);
  thr_test_click (pane, "List Only These");
  thr_test_window_settle (window);
  g_assert_cmpuint (thr_trace_page_get_visibility (thr_window_get_page (window))->listed->n_set, ==,
                    thr_entries_find_time (entries, TO + 1) - thr_entries_find_time (entries, FROM));

  thr_test_click (pane, "Flame Graph");
  g_assert_cmpstr (thr_tab_pane_get_shown (thr_test_window_get_tabs (window)), ==, "flame");
  g_assert_true (thr_test_window_shows (window, "Between Markers"));
}

static void
test_list_and_search_follow_graph (void)
{
  ThrWindow *window = open_small ();
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrEventGrid *grid = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_EVENT_GRID);
  ThrEntryId top;

  thr_view_state_select (state, 5);
  thr_view_state_set_range (state, FROM, TO);
  g_assert_cmpuint (thr_event_grid_find_entry (grid, 1), ==,
                    thr_entries_find_time (&get_trace (window)->entries, FROM));

  thr_test_window_activate (window, "search-for", "s", "sched_switch");
  thr_test_wait_until (thr_view_state_get_selected (state) != 5);
  g_assert_cmpint (get_selected_time (window), >=, FROM);
  g_assert_cmpint (get_selected_time (window), <, TO);

  /* With the selection in the graph, the list stays. */
  top = thr_event_grid_find_entry (grid, 1);
  thr_view_state_set_range (state, FROM - THR_NS_PER_SECOND, TO);
  g_assert_cmpuint (thr_event_grid_find_entry (grid, 1), ==, top);
}

static void
test_maximize (void)
{
  ThrWindow *window = open_small ();
  GtkWidget *graph = thr_trace_page_get_graph (thr_window_get_page (window));
  GtkWidget *tabs = GTK_WIDGET (thr_test_window_get_tabs (window));
  int height = gtk_widget_get_height (graph);

  thr_test_window_activate (window, "maximize-graph", NULL);
  g_assert_false (gtk_widget_get_mapped (tabs));
  g_assert_cmpint (gtk_widget_get_height (graph), >, height);

  thr_test_window_activate (window, "maximize-tab", NULL);
  g_assert_true (gtk_widget_get_mapped (tabs) && !gtk_widget_get_mapped (graph));

  thr_test_window_activate (window, "focus-graph", NULL);
  g_assert_cmpint (gtk_widget_get_height (graph), ==, height);
}

/* Last, as it changes the locale. */
static void
test_counts_are_grouped (void)
{
  thr_installation_group_digits ();
  g_assert_true (thr_test_window_shows (open_small (), "26\u202f720 of 26\u202f720 events listed"));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/bearings/palette", test_palette);
  g_test_add_func ("/window/bearings/summary", test_summary);
  g_test_add_func ("/window/bearings/summary-follows-markers", test_summary_follows_markers);
  g_test_add_func ("/window/bearings/list-and-search-follow-graph", test_list_and_search_follow_graph);
  g_test_add_func ("/window/bearings/maximize", test_maximize);
  g_test_add_func ("/window/bearings/counts-are-grouped", test_counts_are_grouped);
  return thr_test_window_run ();
}
