/* From opening a file to the sentence, in the real window. */

#include "tests/window/harness.h"
#include "ui/graph/graph.h"

static void
wait_for (ThrWindow *window, const char *pattern)
{
  thr_test_wait_until (thr_test_window_shows (window, pattern));
}

static ThrWindow *
open_planted (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("causes/ordinary.dat"));

  wait_for (window, "* 12 took *");
  return window;
}

static const ThrSubject *
wait_for_subject (ThrWindow *window)
{
  ThrViewState *state = thr_test_window_get_view_state (window);

  thr_test_wait_until (thr_view_state_get_account (state) != NULL);
  return &thr_view_state_get_account (state)->explanation->subject;
}

static void
assert_pinned (ThrWindow *window, const char *pattern)
{
  ThrLaneCatalog *catalog =
      thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window))));
  const GPtrArray *pinned = thr_lane_model_get_pinned (thr_lane_catalog_get_model (catalog));
  g_autoptr (GString) titles = g_string_new (NULL);

  for (guint i = 0; i < pinned->len; i++)
    g_string_append_printf (titles, "%s, ", ((const ThrLane *) pinned->pdata[i])->title);
  if (!g_pattern_match_simple (pattern, titles->str))
    g_assert_cmpstr (titles->str, ==, pattern);
}

static void
test_first_screen (void)
{
  ThrWindow *window = open_planted ();
  g_autoptr (ThrTrace) old = NULL;
  const ThrSubject *subject;
  ThrTime from;

  g_assert_true (thr_test_window_shows (window, "For * ms, *"));
  thr_test_click (GTK_WIDGET (window), "Explain");
  subject = wait_for_subject (window);
  g_assert_true (thr_slice_ref_equal (thr_view_state_get_bar (thr_test_window_get_view_state (window))->slice,
                                      subject->slice));
  assert_pinned (window, "Critical path, *");

  /* It is part of the view that a reload keeps. */
  from = subject->from;
  old = thr_trace_ref (thr_document_get_trace (thr_test_window_get_document (window)));
  thr_test_window_activate (window, "reload", NULL);
  thr_test_wait_until (thr_document_get_trace (thr_test_window_get_document (window)) != old);
  g_assert_cmpint (wait_for_subject (window)->from, ==, from);
  assert_pinned (window, "Critical path, *");
}

static void
test_sleep (void)
{
  ThrWindow *window = open_planted ();
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrTracks *tracks = thr_document_get_tracks (thr_test_window_get_document (window));
  g_autoptr (ThrSliceRanking) ranking = thr_slice_ranking_new (
      &(ThrSliceQuery){ tracks, G_MININT64, G_MAXINT64, .name = "mapping" }, NULL, NULL);
  ThrSubject slice =
      thr_subject_for_slice (ranking->query.tracks, thr_slice_ranking_get (ranking, 0)->longest);

  thr_view_state_show_task (state, slice.task, slice.from + (slice.to - slice.from) / 2);
  wait_for (window, "for a kernel lock (mmap_lock) in mmap");
  g_assert_null (thr_view_state_get_account (state));
  thr_test_window_activate (window, "explain", NULL);
  wait_for (window, "mapping over *");
  assert_pinned (window, "Critical path, mapping, mapper, *");
}

static void
test_findings_tab (void)
{
  ThrWindow *window = open_planted ();

  thr_test_window_activate (window, "show-tab", "s", "findings");
  wait_for (window, "*throttled by the real-time budget*");

  thr_test_window_activate (window, "statistics-range", "s", "markers");
  wait_for (window, "Set markers A and B*");
  thr_view_state_mark_interval (thr_test_window_get_view_state (window), 0,
                                thr_document_get_trace (thr_test_window_get_document (window))->start + 1000);
  wait_for (window, "No findings*");
}

static void
test_slices_tab (void)
{
  ThrWindow *window = open_planted ();
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrSubject longest;

  thr_test_window_activate (window, "show-tab", "s", "slices");
  thr_test_wait_until (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "next-longest"));
  thr_test_window_activate (window, "next-longest", NULL);
  longest = *wait_for_subject (window);
  g_assert_true (g_str_has_suffix (thr_slice_ref_get (longest.slice).name, " 12"));

  thr_test_click (GTK_WIDGET (window), "Next Longest");
  thr_test_wait_until (wait_for_subject (window)->from != longest.from);

  /* A menu gives only a thread and times. */
  thr_view_state_select (state, 0);
  thr_test_window_activate (window, "explain-range", "(uxx)", longest.task, longest.from, longest.to);
  g_assert_true (thr_subject_equal (wait_for_subject (window), &longest));
  g_assert_cmpint (wait_for_subject (window)->median, ==, longest.median);

  thr_test_window_activate (window, "slices-late", NULL);
  wait_for (window, "Late By*");
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/explain/first-screen", test_first_screen);
  g_test_add_func ("/explain/sleep", test_sleep);
  g_test_add_func ("/explain/findings-tab", test_findings_tab);
  g_test_add_func ("/explain/slices-tab", test_slices_tab);
  return thr_test_window_run ();
}
