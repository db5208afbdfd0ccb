/* The Statistics and Compare tabs, in the real window. */

#include "core/analysis/statistics.h"
#include "tests/support/scratch.h"
#include "tests/window/harness.h"
#include "ui/tabs/compare-view.h"
#include "ui/tabs/statistics-view.h"
#include "ui/tabs/table-pane.h"
#include "ui/widgets/table-view.h"

#include <sys/resource.h>

static gpointer
find (ThrWindow *window, GType type)
{
  return thr_test_find_widget (GTK_WIDGET (window), type);
}

static void
settle (ThrWindow *window)
{
  ThrStatisticsView *statistics = find (window, THR_TYPE_STATISTICS_VIEW);
  ThrCompareView *compare = find (window, THR_TYPE_COMPARE_VIEW);

  thr_test_wait_until (statistics == NULL || !thr_statistics_view_is_busy (statistics));
  thr_test_wait_until (compare == NULL || !thr_compare_view_is_busy (compare));
  thr_test_window_settle (window);
}

static void
choose (ThrWindow *window, const char *action, const char *key)
{
  thr_test_window_activate (window, action, "s", key);
  settle (window);
}

static ThrWindow *
open_statistics (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  thr_tab_pane_show (thr_test_window_get_tabs (window), "statistics");
  settle (window);
  return window;
}

static void
assert_table (ThrWindow *window, const char *pattern)
{
  g_autofree char *text = thr_test_copy (find (window, THR_TYPE_TABLE_VIEW), "table.copy-all", NULL);

  if (!g_pattern_match_simple (pattern, text))
    g_error ("“%s” does not match:\n%s", pattern, text);
}

static ThrTime
activate_first_row (ThrWindow *window)
{
  ThrTime from, to;

  g_signal_emit_by_name (find (window, THR_TYPE_TABLE_VIEW), "row-activated", 0);
  settle (window);
  thr_view_state_get_range (thr_test_window_get_view_state (window), &from, &to);
  return to - from;
}

static void
test_rows_lead_to_places (void)
{
  ThrWindow *window = open_statistics ();
  ThrViewState *state = thr_test_window_get_view_state (window);

  assert_table (window, "Task\t*\nrt-app\t133\t76.2%\t1.777 s\t*");
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    {
      const ThrPlace *place;
      ThrTime from, to;

      choose (window, "statistics-table", thr_statistics[i]->layout.key);
      place = thr_table_get_stored_row (thr_table_pane_get_table (find (window, THR_TYPE_TABLE_PANE)), 0);
      activate_first_row (window);

      thr_view_state_get_range (state, &from, &to);
      g_assert_cmpint (from, <=, place->start);
      g_assert_cmpint (to, >=, place->end);
      if (place->end > place->start)
        g_assert_cmpint (to - from, <, 3 * (place->end - place->start));
      g_assert_cmpuint (thr_view_state_get_selected (state), ==, place->entry);
      if (thr_statistics[i] == &thr_slice_statistic || thr_statistics[i] == &thr_task_statistic)
        g_assert_cmpint (thr_view_state_get_bar (state)->start, ==, place->start);
    }
}

static void
test_ranges (void)
{
  ThrWindow *window = open_statistics ();
  ThrViewState *state = thr_test_window_get_view_state (window);

  choose (window, "statistics-range", "visible");
  thr_view_state_set_range (state, 10 * THR_NS_PER_SECOND, 11 * THR_NS_PER_SECOND);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "1.000 s, from 10.000000000 to 11.000000000"));

  /* Going to a row asks no new question. */
  g_assert_cmpint (activate_first_row (window), <, THR_NS_PER_SECOND);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "1.000 s, from 10.000000000 to 11.000000000"));

  choose (window, "statistics-range", "markers");
  g_assert_true (thr_test_window_shows (window, "Set markers A and B*"));
  thr_view_state_set_time_marker (state, THR_TIME_MARKER_A, 10500000000);
  thr_view_state_set_time_marker (state, THR_TIME_MARKER_B, 10250000000);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "250.000 ms, from 10.250000000 *"));
}

static void
test_rules (void)
{
  ThrWindow *window = open_statistics ();
  const ThrTrace *trace = thr_trace_page_get_trace (thr_window_get_page (window));

  thr_test_window_activate (window, "show-only", "(uu)", THR_RULE_TASK,
                            thr_trace_find_task (trace, trace->sources->pdata[0], 15, trace->start));
  settle (window);
  assert_table (window, "Task\t*\nrcu_preempt\t*");
  g_assert_null (thr_test_find_label (find (window, THR_TYPE_STATISTICS_VIEW), "rt-app"));

  thr_test_window_activate (window, "apply-rules", NULL);
  settle (window);
  g_assert_nonnull (thr_test_find_label (find (window, THR_TYPE_STATISTICS_VIEW), "rt-app"));
}

static void
test_search (void)
{
  ThrWindow *window = open_statistics ();
  GtkWidget *view = find (window, THR_TYPE_STATISTICS_VIEW);

  gtk_editable_set_text (thr_test_find_widget (view, GTK_TYPE_SEARCH_ENTRY), " RCU_pre");
  thr_test_wait_until (thr_test_find_label (view, "rt-app") == NULL);
  assert_table (window, "Task\t*\nrcu_preempt\t*");
}

static void
test_hidden_tab_rests (void)
{
  ThrWindow *window = open_statistics ();
  ThrStatisticsView *view = find (window, THR_TYPE_STATISTICS_VIEW);

  thr_tab_pane_show (thr_test_window_get_tabs (window), "events");
  g_action_group_activate_action (G_ACTION_GROUP (window), "statistics-table", g_variant_new_string ("cpus"));
  g_assert_false (thr_statistics_view_is_busy (view));

  thr_tab_pane_show (thr_test_window_get_tabs (window), "statistics");
  settle (window);
  assert_table (window, "CPU\tLoad\t*");
}

/* Returns before the worker has answered. */
static void
start_comparing (ThrWindow *window, const char *name)
{
  g_autoptr (GFile) file = g_file_new_for_path (thr_test_get_data_path (name));

  g_action_group_activate_action (G_ACTION_GROUP (window), "compare-uri",
                                  g_variant_new_take_string (g_file_get_uri (file)));
}

static void
test_compare (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  start_comparing (window, "lost-no-symbols.dat");
  g_assert_true (thr_test_window_shows (window, "Comparing with lost-no-symbols.dat"));
  thr_test_window_activate (window, "cancel-compare", NULL);
  g_assert_true (thr_test_window_shows (window, "See what changed*"));

  start_comparing (window, "lost-no-symbols.dat");
  settle (window);
  choose (window, "compare-table", "unmatched");
  assert_table (window, "*\nrt-app\tTask\tBefore\t*");
  thr_test_window_activate (window, "compare-swap", NULL);
  settle (window);
  assert_table (window, "*\nrt-app\tTask\tAfter\t*");

  thr_test_window_activate (window, "reload", NULL);
  settle (window);
  assert_table (window, "*\nrt-app\tTask\tAfter\t*");

  start_comparing (window, "missing.dat");
  settle (window);
  g_assert_true (thr_test_window_shows (window, "*missing.dat: *"));
  assert_table (window, "*\nrt-app\tTask\tAfter\t*");

  /* The page goes while its worker runs. */
  start_comparing (window, "small.dat");
  thr_test_window_open (window, thr_test_get_data_path ("lost-no-symbols.dat"));
}

/* Leaves the 64 MiB that are kept in reserve, and less than any analysis asks for. */
static void
run_short_of_memory (struct rlimit *usual)
{
  g_autofree char *status = NULL;
  guint64 kibibytes;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  kibibytes = g_ascii_strtoull (strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10);
  g_assert_no_errno (getrlimit (RLIMIT_DATA, usual));
  g_assert_no_errno (
      setrlimit (RLIMIT_DATA, &(struct rlimit){ (kibibytes << 10) + (60 << 20), usual->rlim_max }));
}

static void
test_short_of_memory (void)
{
  g_autofree char *path = g_build_filename (thr_test_get_scratch_folder (), "names.txt", NULL);
  g_autoptr (GString) text = g_string_new ("# tracer: nop\n");
  struct rlimit usual;
  ThrWindow *window;

#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("ASan keeps what is freed");
  return;
#endif

  for (guint i = 0; i < 120000; i++)
    g_string_append_printf (text, " a-7 [000] ..... 1.%06u: tracing_mark_write: %c|7|name%u\n", i,
                            "BE"[i % 2], i);
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  window = thr_test_window_new (path);

  run_short_of_memory (&usual);
  thr_tab_pane_show (thr_test_window_get_tabs (window), "statistics");
  thr_test_window_activate (window, "statistics-table", "s", "slices");
  thr_test_wait_until (thr_test_window_shows (window, "*more memory*"));

  /* Work that was under way may have freed some since. */
  run_short_of_memory (&(struct rlimit){ 0 });
  thr_tab_pane_show (thr_test_window_get_tabs (window), "flame");
  thr_test_wait_until (thr_test_window_shows (window, "The Flame Graph Cannot Be Built"));
  thr_test_window_give_file (window, "compare-uri", path);
  thr_test_wait_until (thr_test_window_shows (window, "*names.txt: *more memory*"));
  g_assert_no_errno (setrlimit (RLIMIT_DATA, &usual));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/statistics/rows-lead-to-places", test_rows_lead_to_places);
  g_test_add_func ("/window/statistics/ranges", test_ranges);
  g_test_add_func ("/window/statistics/search", test_search);
  g_test_add_func ("/window/statistics/hidden-tab-rests", test_hidden_tab_rests);
  g_test_add_func ("/window/compare", test_compare);
  g_test_add_func ("/window/statistics/short-of-memory", test_short_of_memory);
  g_test_add_func ("/window/statistics/rules", test_rules);
  return thr_test_window_run ();
}
