/* Saved work and several files, in the real window. */

#include "core/session/workspace-json.h"
#include "tests/window/harness.h"
#include "ui/graph/graph.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

/* Shared with the program that the restart starts. */
static const char *
get_scratch_path (const char *name)
{
  char *path = g_build_filename (g_get_user_state_dir (), name, NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_user_state_dir (), 0700), ==, 0);
  g_test_queue_free (path);
  return path;
}

static char *
read_text (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static ThrLaneCatalog *
get_catalog (ThrWindow *window)
{
  return thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window))));
}

/* The keys of the rows of the graph. It lasts until the test function returns. */
static const char *
list_lanes (ThrWindow *window)
{
  GString *text = g_string_new (NULL);
  const ThrRows *rows;

  thr_test_wait_until (thr_lane_catalog_is_settled (get_catalog (window)));
  rows = thr_lane_model_get_rows (thr_lane_catalog_get_model (get_catalog (window)));
  for (guint i = 0; i < rows->n_rows; i++)
    g_string_append_printf (text, "%s ", rows->rows[i].lane->key);
  g_test_queue_free (text->str);
  return g_string_free (text, FALSE);
}

static void
assert_lanes (ThrWindow *window, const char *pattern)
{
  const char *lanes = list_lanes (window);

  g_assert_cmpstr (g_pattern_match_simple (pattern, lanes) ? pattern : lanes, ==, pattern);
}

/* All that a workspace holds, and beside it what is really on screen. */
static char *
describe (ThrWindow *window)
{
  ThrTracePage *page = thr_window_get_page (window);
  const char *lanes = list_lanes (window);
  const ThrVisibility *visibility = thr_document_get_visibility (thr_test_window_get_document (window));
  g_autoptr (ThrWorkspace) workspace = thr_trace_page_capture (page);
  g_autofree char *json = thr_workspace_write_json (workspace, "/");
  g_autoptr (GChecksum) flags = g_checksum_new (G_CHECKSUM_SHA256);

  for (ThrEntryId entry = 0; entry < visibility->trace->entries.length; entry++)
    g_checksum_update (flags, &(guint8){ thr_visibility_get_flags (visibility, entry) }, 1);

  return g_strdup_printf ("%s%s\n%s selected %u", json, lanes, g_checksum_get_string (flags),

                          thr_view_state_get_selected (thr_test_window_get_view_state (window)));
}

static void
save (ThrWindow *window, const char *path)
{
  thr_test_window_activate (window, "save-workspace-to", "s", path);
  thr_test_wait_until (g_strcmp0 (thr_trace_page_get_workspace_path (thr_window_get_page (window)), path)
                       == 0);
}

static void
assert_as_before (ThrWindow *window)
{
  g_autofree char *before = read_text (get_scratch_path ("before"));
  g_autofree char *now = describe (window);

  g_assert_cmpstr (now, ==, before);
}

static void
test_after_restart (void)
{
  ThrWindow *window = thr_test_window_new (get_scratch_path ("saved"));

  assert_as_before (window);
  g_assert_true (thr_test_window_shows (window, "Hide CPU 1 of small.dat"));

  thr_test_window_activate (window, "reload", NULL);
  assert_as_before (window);
  g_assert_cmpstr (thr_trace_page_get_workspace_path (thr_window_get_page (window)), ==,
                   get_scratch_path ("saved"));

  window = thr_test_window_new (NULL);
  thr_test_window_activate (window, "open-last", NULL);
  assert_as_before (window);
  g_assert_null (thr_trace_page_get_workspace_path (thr_window_get_page (window)));
}

static void
on_plotted (gpointer catalog, gpointer plot, const GError *error)
{
  g_assert_no_error (error);
  thr_lane_catalog_show_plot (catalog, plot);
}

static void
test_restart (void)
{
  static const ThrJobClass plotting = { thr_plot_compute, on_plotted, thr_plot_unref };
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("saved/version-1.workspace.json"));
  ThrViewState *view = thr_test_window_get_view_state (window);
  const ThrBitmap *listed;
  ThrJob *plot = NULL;
  g_autofree char *before = NULL;

  assert_lanes (window, "0/thread/Render Thread#126 0/group/cpus 0/cpu/3 0/cpu/1 1/group/cpus ");
  g_assert_cmpstr (thr_bookmarks_get (thr_view_state_get_bookmarks (view), 0)->name, ==, "Late frame");

  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);
  listed = thr_document_get_visibility (thr_test_window_get_document (window))->listed;
  thr_job_start (&plot, get_catalog (window), &plotting,
                 thr_plot_new (thr_trace_page_get_trace (thr_window_get_page (window)),
                               &(ThrSavedPlot){ 0, "sched/sched_waking", "pid" }));
  thr_test_wait_until (plot == NULL);
  thr_view_state_select (view, thr_bitmap_select (listed, listed->n_set / 2));
  thr_view_state_set_time_marker (view, THR_TIME_MARKER_B, 11300000001);
  thr_view_state_set_range (view, 11000000001, 11500000001);
  thr_test_window_settle (window);

  before = describe (window);
  g_assert_true (g_file_set_contents (get_scratch_path ("before"), before, -1, NULL));
  save (window, get_scratch_path ("saved"));
  g_signal_emit_by_name (window, "close-request", &(gboolean){ FALSE });

  g_test_trap_subprocess ("/window/workspaces/restart/subprocess", 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

static void
test_failure_overwrites_nothing (void)
{
  static const char newer[] = "{\"format\": \"thresher-workspace\", \"version\": 2}";
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  g_autoptr (ThrWorkspace) work = thr_trace_page_capture (thr_window_get_page (window));
  g_autofree char *last = thr_last_workspace_get_path ();
  g_autofree char *aside = g_strconcat (last, ".unreadable", NULL);
  g_autofree char *kept = NULL;

  g_assert_true (thr_last_workspace_save (work, NULL));
  g_assert_true (g_file_set_contents (last, newer, -1, NULL));
  thr_test_window_open (window, last);
  g_assert_true (thr_test_window_shows (window, "*newer Thresher*"));
  g_assert_null (thr_trace_page_get_workspace_path (thr_window_get_page (window)));

  g_assert_true (thr_last_workspace_save (work, NULL));
  kept = read_text (aside);
  g_assert_cmpstr (kept, ==, newer);

  thr_test_window_activate (window, "save-workspace-to", "s", get_scratch_path ("nowhere/saved"));
  thr_test_wait_until (thr_test_window_shows (window, "*nowhere/saved: *"));
}

static void
test_rules (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);
  thr_test_window_activate (window, "save-rules-to", "s", get_scratch_path ("<rules>"));
  thr_test_wait_until (thr_test_window_shows (window, "Saved “<rules>”"));

  thr_test_window_open (window, thr_test_get_data_path ("instances-no-symbols.dat"));
  thr_test_window_give_file (window, "load-rules-uri", get_scratch_path ("<rules>"));
  thr_test_wait_until (thr_test_window_shows (window, "Hide CPU 1"));
}

static void
test_append_line_up_and_remove (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  const ThrTrace *trace;
  GtkWidget *dialog;

  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);
  list_lanes (window);
  thr_test_window_give_file (window, "append-uri", thr_test_get_data_path ("small.dat"));
  assert_lanes (window, "*0/cpu/3 *1/cpu/3 *");

  thr_test_window_activate (window, "set-offset", "(ux)", 1, (gint64) 500);
  thr_view_state_set_time_marker (thr_test_window_get_view_state (window), THR_TIME_MARKER_A, 11000000000);
  thr_view_state_set_time_marker (thr_test_window_get_view_state (window), THR_TIME_MARKER_B, 10000000000);
  thr_test_window_activate (window, "files", NULL);
  thr_test_window_activate (window, "line-up", "u", 1);
  trace = thr_document_get_trace (thr_test_window_get_document (window));
  g_assert_cmpint (((const ThrSource *) trace->sources->pdata[1])->time_offset, ==, 1000000500);

  dialog = GTK_WIDGET (thr_trace_page_find_dialog (thr_window_get_page (window), "files"));
  thr_test_wait_until (thr_test_find_label (dialog, "small.dat (2)") != NULL);

  thr_test_window_activate (window, "remove-file", "u", 0);
  g_assert_cmpuint (thr_document_get_filter (thr_test_window_get_document (window))->n_rules, ==, 0);
  assert_lanes (window, "0/group/cpus 0/cpu/0 0/cpu/1 0/cpu/2 0/cpu/3 ");
}

static void
test_offset_moves_bookmarks (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  GtkWidget *dialog, *row;

  thr_test_window_activate (window, "set-bookmark", "(xss)", (gint64) 10000000000, "Late", "");
  thr_test_window_activate (window, "files", NULL);
  dialog = GTK_WIDGET (thr_trace_page_find_dialog (thr_window_get_page (window), "files"));
  thr_test_wait_until ((row = thr_test_find_widget (dialog, ADW_TYPE_ENTRY_ROW)) != NULL);

  gtk_editable_set_text (GTK_EDITABLE (row), "soon");
  g_assert_nonnull (thr_test_find_label (dialog, "Give an offset*"));
  gtk_editable_set_text (GTK_EDITABLE (row), "-150 us");
  g_signal_emit_by_name (row, "apply");
  thr_test_window_settle (window);
  g_assert_cmpint (
      thr_bookmarks_get (thr_view_state_get_bookmarks (thr_test_window_get_view_state (window)), 0)->time, ==,
      9999850000);
}

static void
test_share_a_part (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("../../data/sample/sample.dat"));

  thr_test_window_activate (window, "show-tab", "s", "latency");
  thr_test_wait_until (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "next-worst"));
  thr_test_window_activate (window, "next-worst", NULL);
  thr_test_wait_until (thr_test_window_shows (window, "audio waited 18.058 ms"));
  thr_test_window_activate (window, "crop-range-to", "s", get_scratch_path ("late.dat"));
  thr_test_wait_until (
      thr_test_window_shows (window, "Saved * as late.dat, and your view as late.workspace.json"));

  window = thr_test_window_new (get_scratch_path ("late.workspace.json"));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "late.dat – Thresher");
  g_assert_cmpuint (thr_trace_page_get_trace (thr_window_get_page (window))->entries.length, <, 5000);
  g_assert_cmpstr (thr_tab_pane_get_shown (thr_test_window_get_tabs (window)), ==, "latency");
  thr_test_wait_until (thr_test_window_shows (window, "audio waited 18.058 ms"));

  thr_test_window_activate (window, "crop-listed-to", "s", "/nonexistent/part.dat");
  thr_test_wait_until (thr_test_window_shows (window, "Cannot write /nonexistent/part.dat*"));
}

/* Opening a pipe to write blocks until someone reads it. */
static void
test_cancel_a_part (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  const char *path = get_scratch_path ("pipe");
  g_autofree char *written = NULL;
  GtkWindow *dialog;

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  thr_test_window_activate (window, "crop-listed-to", "s", path);
  thr_test_wait_until ((dialog = thr_trace_page_find_dialog (thr_window_get_page (window), "crop")) != NULL);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "crop-listed"));
  thr_test_click (GTK_WIDGET (dialog), "Cancel");

  written = read_text (path);
  thr_test_wait_until (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "crop-listed"));
  g_assert_null (thr_trace_page_find_dialog (thr_window_get_page (window), "crop"));
  g_assert_false (thr_test_window_shows (window, "Saved *"));
}

static void
test_kernelshark_options (void)
{
  static ThrCommandLine plots, session;
  ThrWindow *window = thr_test_window_start (
      &plots,
      "thresher -a DATA/instances-no-symbols.dat -i DATA/small.dat --cpu 1-2 --pid 141 --task 'Render Thread,nosuch'");

  assert_lanes (window,
                "0/group/cpus 0/cpu/1 0/cpu/2 1/group/cpus 1/cpu/0 *#126 *#141 *1/thread/Render Thread#157 ");
  g_assert_true (thr_test_window_shows (window, "*no task “nosuch”*"));

  window = thr_test_window_start (&session, "thresher -s DATA/kernelshark-session.json");
  assert_lanes (window, "0/group/cpus 0/cpu/1 0/cpu/3 *0/thread/Render Thread#126 ");
  g_assert_null (thr_trace_page_get_workspace_path (thr_window_get_page (window)));
}

/* With ' for ". */
static const char *
write_json (const char *name, const char *json)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');

  g_assert_true (g_file_set_contents (get_scratch_path (name), text, -1, NULL));
  return get_scratch_path (name);
}

static gboolean
offers_to_locate (ThrWindow *window)
{
  return thr_test_window_shows (window, "Locate Trace…");
}

static void
test_locate_missing_traces (void)
{
  ThrWindow *window = thr_test_window_new (write_json (
      "moved",
      "{'format':'thresher-workspace','version':1,'markers':{'a':'10'},"
      "'files':[{'path':'a/small.dat'},{'path':'a/instances-no-symbols.dat'},{'path':'b/small.dat'}]}"));
  ThrTime marker;

  g_assert_true (thr_test_window_shows (window, "*a/small.dat is missing*"));
  g_assert_true (offers_to_locate (window));

  /* The second is beside the first. The third has the first one's name, and so is asked for. */
  thr_test_window_give_file (window, "locate-trace-uri", thr_test_get_data_path ("small.dat"));
  g_assert_true (thr_test_window_shows (window, "*b/small.dat*"));
  g_assert_true (offers_to_locate (window));

  thr_test_window_give_file (window, "locate-trace-uri", thr_test_get_data_path ("small.dat"));
  g_assert_cmpuint (thr_trace_page_get_files (thr_window_get_page (window))->len, ==, 3);
  g_assert_true (
      thr_view_state_get_time_marker (thr_test_window_get_view_state (window), THR_TIME_MARKER_A, &marker));
  g_assert_cmpint (marker, ==, 10000000000);
  g_assert_cmpstr (thr_trace_page_get_workspace_path (thr_window_get_page (window)), ==,
                   get_scratch_path ("moved"));

  thr_test_window_open (window, get_scratch_path ("no-such.dat"));
  g_assert_true (thr_test_window_shows (window, "*no-such.dat*"));
  g_assert_false (offers_to_locate (window));
}

static void
test_unknown_rule_is_not_overwritten (void)
{
  g_autofree char *json = g_strdup_printf ("{'format':'thresher-workspace','version':1,"
                                           "'files':[{'path':'%s'}],'rules':[{'kind':'future'}]}",
                                           thr_test_get_data_path ("small.dat"));
  ThrWindow *window = thr_test_window_new (write_json ("newer", json));

  g_assert_true (thr_test_window_shows (window, "*unknown kind “future”*"));
  g_assert_null (thr_trace_page_get_workspace_path (thr_window_get_page (window)));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/workspaces/restart", test_restart);
  g_test_add_func ("/window/workspaces/restart/subprocess", test_after_restart);
  g_test_add_func ("/window/workspaces/failure-overwrites-nothing", test_failure_overwrites_nothing);
  g_test_add_func ("/window/workspaces/locate-missing-traces", test_locate_missing_traces);
  g_test_add_func ("/window/workspaces/unknown-rule-is-not-overwritten",
                   test_unknown_rule_is_not_overwritten);
  g_test_add_func ("/window/workspaces/rules", test_rules);
  g_test_add_func ("/window/workspaces/append-line-up-and-remove", test_append_line_up_and_remove);
  g_test_add_func ("/window/workspaces/offset-moves-bookmarks", test_offset_moves_bookmarks);
  g_test_add_func ("/window/workspaces/share-a-part", test_share_a_part);
  g_test_add_func ("/window/workspaces/cancel-a-part", test_cancel_a_part);
  g_test_add_func ("/window/workspaces/kernelshark-options", test_kernelshark_options);
  return thr_test_window_run ();
}
