/* The Flame Graph tab in the real window. */

#include "tests/window/harness.h"
#include "ui/graph/graph.h"
#include "ui/list/event-list.h"
#include "ui/tabs/flame-panel.h"
#include "ui/tabs/flame-view.h"

#include <glib/gstdio.h>

static gpointer
find (ThrWindow *window, GType type)
{
  return thr_test_find_widget (GTK_WIDGET (window), type);
}

static void
settle (ThrWindow *window)
{
  ThrFlamePanel *panel;

  thr_test_window_settle (window);
  panel = find (window, THR_TYPE_FLAME_PANEL);
  thr_test_wait_until (panel == NULL || !thr_flame_panel_is_busy (panel));
  thr_test_wait_for_frame (GTK_WIDGET (window));
}

static ThrWindow *
open_tab (const char *name)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path (name));

  thr_tab_pane_show (thr_test_window_get_tabs (window), "flame");
  settle (window);
  return window;
}

static void
zoom_to (ThrWindow *window, const char *name)
{
  ThrFlameView *view = find (window, THR_TYPE_FLAME_VIEW);
  const ThrCallTree *tree = thr_flame_view_get_scene (view)->tree;
  ThrNodeId node = 0;

  while (!g_str_equal (thr_call_tree_get_frame (tree, node)->name.data, name))
    g_assert_cmpuint (++node, <, tree->n_nodes);
  thr_flame_view_zoom (view, node);
}

static void
assert_saves (ThrWindow *window, const char *action, const char *pattern)
{
  g_autofree char *folder = g_dir_make_tmp ("flame-XXXXXX", NULL);
  g_autofree char *path = g_build_filename (folder, "saved", NULL);
  g_autofree char *contents = NULL;

  thr_test_window_activate (window, action, "s", path);
  settle (window);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_true (g_pattern_match_simple (pattern, contents));
  g_remove (path);
  g_rmdir (folder);
}

static void
test_folded_file (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("stacks/folded_rust_array.folded"));

  settle (window);
  g_assert_nonnull (find (window, THR_TYPE_FLAME_VIEW));
  g_assert_null (find (window, THR_TYPE_GRAPH));
  g_assert_true (thr_test_window_shows (window, "core::ptr::drop_in_place<[u8; 3]>"));
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "flame-show-entries"));

  gtk_editable_set_text (find (window, GTK_TYPE_SEARCH_ENTRY), "[U8;");
  settle (window);
  g_assert_true (thr_test_window_shows (window, "Matched: 4 (57.14%)"));
  g_assert_false (thr_test_window_shows (window, "dot"));
  assert_saves (window, "flame-save-svg", "*<svg*Matched: 4*</svg>\n");

  thr_test_window_activate (window, "flame-reverse", NULL);
  settle (window);
  assert_saves (window, "flame-save-folded", "core::ptr::drop_in_place<[u8: 3]>;main 4\n*");
}

static void
test_follows_range_and_rules (void)
{
  ThrWindow *window = open_tab ("stacks/perf_system_wide.perf");
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrDocument *document = thr_test_window_get_document (window);
  const ThrTrace *trace = thr_document_get_trace (document);
  g_autoptr (ThrRule) rule = thr_rule_new (THR_RULE_CPU, THR_RULE_HIDE, THR_VISIBLE_ALL, (guint32[]){ 0 }, 1);

  g_assert_true (thr_test_window_shows (window, "Whole Trace · all: 1*ms (100.00%)"));
  zoom_to (window, "blend");
  g_assert_true (thr_test_window_shows (window, "*blend: 500*(50.00%)"));

  thr_test_window_activate (window, "statistics-range", "s", "visible");
  thr_view_state_set_range (state, thr_trace_get_entry_time (trace, 0), thr_trace_get_entry_time (trace, 2));
  settle (window);
  g_assert_true (thr_test_window_shows (window, "Visible Range · blend: 250*(50.00%)"));

  thr_test_window_activate (window, "statistics-range", "s", "markers");
  thr_view_state_set_time_marker (state, THR_TIME_MARKER_A, thr_trace_get_entry_time (trace, 3));
  thr_view_state_set_time_marker (state, THR_TIME_MARKER_B, thr_trace_get_entry_time (trace, 0));
  settle (window);
  g_assert_true (thr_test_window_shows (window, "Between Markers · blend: 500*(66.67%)"));

  thr_document_replace_rule (document, NULL, rule);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "*blend: 250*(100.00%)"));
  thr_test_window_activate (window, "apply-rules", NULL);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "*blend: 500*(66.67%)"));
  thr_test_window_activate (window, "apply-rules", NULL);

  thr_view_state_set_time_marker (state, THR_TIME_MARKER_A, thr_trace_get_entry_time (trace, 1));
  settle (window);
  g_assert_true (thr_test_window_shows (window, "No Stacks Here"));
}

static void
test_leads_to_entries (void)
{
  ThrWindow *window = open_tab ("stacks/perf_system_wide.perf");
  ThrViewState *state = thr_test_window_get_view_state (window);

  zoom_to (window, "blend");
  thr_test_window_activate (window, "flame-show-entries", NULL);
  settle (window);
  g_assert_nonnull (find (window, THR_TYPE_EVENT_LIST));
  g_assert_cmpuint (thr_view_state_get_selected (state), ==, 0);

  thr_test_window_activate (window, "flame-next-entry", NULL);
  g_assert_cmpuint (thr_view_state_get_selected (state), ==, 2);
  thr_test_window_activate (window, "flame-next-entry", NULL);
  g_assert_cmpuint (thr_view_state_get_selected (state), ==, 0);
  thr_test_window_activate (window, "flame-previous-entry", NULL);
  g_assert_cmpuint (thr_view_state_get_selected (state), ==, 2);
}

static void
test_sources (void)
{
  ThrWindow *window = open_tab ("stacks/perf_two_events.perf");

  g_assert_true (thr_test_window_shows (window, "*all: 1*850 (*"));
  thr_test_window_activate (window, "flame-source", "u", 1);
  settle (window);
  g_assert_true (thr_test_window_shows (window, "*all: 700 (*"));

  g_assert_true (
      thr_test_window_shows (open_tab ("stacks/perf_tracepoints.perf"), "No Stacks in This Trace"));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/flame/folded-file", test_folded_file);
  g_test_add_func ("/window/flame/follows-range-and-rules", test_follows_range_and_rules);
  g_test_add_func ("/window/flame/leads-to-entries", test_leads_to_entries);
  g_test_add_func ("/window/flame/sources", test_sources);
  return thr_test_window_run ();
}
