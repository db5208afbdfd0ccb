/* Work that is kept without being asked, and files that must not be lost, in the real window. */

#include "app/window/keeper.h"
#include "tests/support/scratch.h"
#include "tests/window/harness.h"
#include "ui/graph/graph.h"
#include "ui/tabs/compare-view.h"
#include "ui/widgets/dialogs.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TIME G_GINT64_CONSTANT (10000000000)
#define OTHER_TRACE "instances-no-symbols.dat"

/* These three last until the test function returns. */

static const char *
get_path (const char *name)
{
  char *path = g_build_filename (thr_test_get_scratch_folder (), name, NULL);

  g_test_queue_free (path);
  return path;
}

static const char *
read_text (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_test_queue_free (text);
  return text;
}

/* In place, as a recorder would. */
static const char *
record (const char *name, const char *data_name)
{
  g_autoptr (GMappedFile) data = g_mapped_file_new (thr_test_get_data_path (data_name), FALSE, NULL);
  FILE *file = fopen (get_path (name), "wb");

  g_assert_cmpuint (fwrite (g_mapped_file_get_contents (data), g_mapped_file_get_length (data), 1, file), ==,
                    1);
  g_assert_cmpint (fclose (file), ==, 0);
  return get_path (name);
}

static void
append_text (const char *path, const char *text)
{
  FILE *file = fopen (path, "a");

  g_assert_cmpint (fputs (text, file), >=, 0);
  g_assert_cmpint (fclose (file), ==, 0);
}

static ThrBookmarks *
get_bookmarks (ThrWindow *window)
{
  return thr_view_state_get_bookmarks (thr_test_window_get_view_state (window));
}

#define assert_work(window, rules, bookmarks)                                                                \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_assert_cmpuint (thr_document_get_filter (thr_test_window_get_document (window))->n_rules, ==, rules);  \
    g_assert_cmpuint (thr_bookmarks_get_length (get_bookmarks (window)), ==, bookmarks);                     \
  }                                                                                                          \
  G_STMT_END

/* A window on a copy of small.dat, with a rule and a bookmark. */
static ThrWindow *
start_working (void)
{
  ThrWindow *window = thr_test_window_new (record ("a.dat", "small.dat"));

  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);
  thr_test_window_activate (window, "set-bookmark", "(xss)", TIME, "Late", "Why?");
  return window;
}

static ThrWindow *
start_with (ThrCommandLine *options, const char *arguments, const char *path)
{
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *line = g_strjoin (" ", "thresher", arguments, quoted, NULL);

  return thr_test_window_start (options, line);
}

static void
click (ThrWindow *window, const char *label)
{
  thr_test_click (GTK_WIDGET (window), label);
  thr_test_window_settle (window);
}

static ThrLane *
get_first_cpu_lane (ThrWindow *window, ThrLaneModel **model)
{
  ThrLaneCatalog *catalog =
      thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window))));

  *model = thr_lane_catalog_get_model (catalog);
  return thr_lane_catalog_get_cpu_lane (catalog, 0);
}

static void
test_comes_back (void)
{
  ThrWindow *window = start_working ();
  ThrLaneModel *model;
  ThrLane *lane = get_first_cpu_lane (window, &model);
  ThrTime from, to;

  thr_lane_model_set_pinned (model, lane, TRUE);
  thr_view_state_set_range (thr_test_window_get_view_state (window), TIME, TIME + 1000);
  thr_test_window_open (window, thr_test_get_data_path (OTHER_TRACE));
  assert_work (window, 0, 0);

  /* By another name, with the original gone. */
  g_assert_cmpint (g_unlink (get_path ("a.dat")), ==, 0);
  thr_test_window_open (window, record ("copy.dat", "small.dat"));
  assert_work (window, 1, 1);
  g_assert_true (thr_test_window_shows (window, "Hide CPU 1"));
  g_assert_true (thr_test_window_shows (window, "Restored 1 rule*"));
  g_assert_cmpstr (thr_bookmarks_find (get_bookmarks (window), TIME)->note, ==, "Why?");
  g_assert_true (get_first_cpu_lane (window, &model)->pinned);
  thr_view_state_get_range (thr_test_window_get_view_state (window), &from, &to);
  g_assert_cmpint (to, ==, TIME + 1000);
}

static GtkWidget *
type_note (ThrWindow *window, ThrTime time, const char *note)
{
  GtkWidget *dialog;

  thr_test_window_activate (window, "edit-bookmark", "x", time);
  dialog = GTK_WIDGET (thr_trace_page_find_dialog (thr_window_get_page (window), "edit-bookmark"));
  thr_test_wait_for_frame (dialog);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (thr_test_find_widget (dialog, GTK_TYPE_TEXT_VIEW)),
                            note, -1);
  return dialog;
}

static void
test_unfinished_note (void)
{
  ThrWindow *window = start_working ();

  thr_test_click (type_note (window, TIME, "Mistake"), "Cancel");
  thr_test_click (type_note (window, TIME + 1, "Mistake"), "Cancel");
  type_note (window, TIME + 2, "Half a tho");
  gtk_window_close (GTK_WINDOW (window));

  window = thr_test_window_new (get_path ("a.dat"));
  assert_work (window, 1, 2);
  g_assert_cmpstr (thr_bookmarks_find (get_bookmarks (window), TIME)->note, ==, "Why?");
  g_assert_cmpstr (thr_bookmarks_find (get_bookmarks (window), TIME + 2)->note, ==, "Half a tho");
}

static void
test_looking_leaves_nothing_to_announce (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  thr_test_window_open (window, thr_test_get_data_path ("small.dat"));
  g_assert_false (thr_test_window_shows (window, "Restored*"));
}

static void
test_start_afresh (void)
{
  ThrWindow *window = start_working ();
  ThrLaneModel *model;
  ThrLane *lane = get_first_cpu_lane (window, &model);

  thr_lane_model_set_pinned (model, lane, TRUE);
  thr_test_window_open (window, get_path ("a.dat"));
  click (window, "Start Afresh");
  assert_work (window, 0, 1);
  g_assert_false (get_first_cpu_lane (window, &model)->pinned);

  click (window, "Undo");
  assert_work (window, 1, 1);
  g_assert_true (get_first_cpu_lane (window, &model)->pinned);

  thr_test_window_activate (window, "start-afresh", NULL);
  thr_test_window_activate (window, "undo", NULL);
  assert_work (window, 1, 1);

  /* The mistake is noticed only the next time. */
  thr_test_window_activate (window, "start-afresh", NULL);
  window = thr_test_window_new (get_path ("a.dat"));
  assert_work (window, 0, 1);
  thr_test_window_activate (window, "restore-earlier-work", NULL);
  assert_work (window, 1, 1);
}

static void
test_filter_options (void)
{
  static ThrCommandLine first, second;
  ThrWindow *window;

  start_working ();
  window = start_with (&first, "--hide-cpu 2", get_path ("a.dat"));
  assert_work (window, 1, 1);
  g_assert_true (thr_test_window_shows (window, "Hide CPU 2"));
  g_assert_true (thr_test_window_shows (window, "The options take the place of 1 rule*"));
  thr_test_window_activate (window, "set-bookmark", "(xss)", TIME + 1, "More", "");
  thr_test_window_activate (window, "reload", NULL);

  window = thr_test_window_new (get_path ("a.dat"));
  assert_work (window, 1, 2);
  g_assert_true (thr_test_window_shows (window, "Hide CPU 1"));

  window = start_with (&second, "--hide-cpu 2", get_path ("a.dat"));
  click (window, "Use Kept Rules");
  assert_work (window, 1, 2);
  g_assert_true (thr_test_window_shows (window, "Hide CPU 1"));
}

static void
test_part_keeps_other_bookmarks (void)
{
  static ThrCommandLine options;
  ThrWindow *window;

  start_working ();
  window = start_with (&options, "--load-from 11", get_path ("a.dat"));
  thr_test_window_activate (window, "reload", NULL);
  thr_test_window_activate (window, "remove-bookmark", "x", TIME);
  click (window, "Undo");
  thr_test_window_activate (window, "set-bookmark", "(xss)", TIME + 1100000000, "In the part", "");

  window = thr_test_window_new (get_path ("a.dat"));
  assert_work (window, 1, 2);
  g_assert_cmpint (thr_trace_page_get_trace (thr_window_get_page (window))->start, <, TIME);
}

static void
test_new_recording (void)
{
  ThrWindow *old = start_working ();
  ThrWindow *window = thr_test_window_new (record ("a.dat", OTHER_TRACE));

  assert_work (window, 0, 0);
  g_assert_true (thr_test_window_shows (window, "*new recording. 1 bookmark stays*"));
  thr_test_click (GTK_WIDGET (window), "Details");
  thr_test_wait_until (thr_test_window_shows (window, "10.000000000  Late\nWhy?\n\nThey are kept in *"));
  click (window, "Use Its Rules");
  assert_work (window, 1, 0);

  /* What is written after the file has gone is still of the old recording. */
  thr_test_window_activate (old, "set-bookmark", "(xss)", TIME + 1, "More", "");
  thr_test_window_activate (old, "save-workspace-to", "s", get_path ("notes"));
  thr_test_wait_until (thr_test_window_shows (old, "Saved “notes”"));

  thr_test_window_activate (old, "reload", NULL);
  assert_work (old, 1, 0);
  g_assert_true (thr_test_window_shows (old, "*2 bookmarks stay*"));
  g_assert_null (thr_trace_page_get_workspace_path (thr_window_get_page (old)));

  thr_test_window_open (window, thr_test_get_data_path ("small.dat"));
  assert_work (window, 1, 2);
}

static void
test_growing_file (void)
{
  const char *path = get_path ("trace.txt");
  ThrWindow *window;

  append_text (path, "a-1 [000] 9.000000: e: n=1\na-1 [000] 11.000000: e: n=2\n");
  window = thr_test_window_new (path);
  thr_test_window_activate (window, "set-bookmark", "(xss)", TIME, "Late", "");

  append_text (path, "a-1 [000] 12.000000: e: n=3\n");
  thr_test_wait_until (thr_test_window_shows (window, "*You see it as it was opened."));
  thr_test_window_activate (window, "reload", NULL);
  assert_work (window, 0, 1);

  append_text (path, "a-1 [000] 13.000000: e: n=4\n");
  assert_work (thr_test_window_new (path), 0, 1);
}

static void
test_merged_files (void)
{
  static ThrCommandLine first, turned;
  g_autofree char *other = g_shell_quote (record ("b.dat", OTHER_TRACE));
  g_autofree char *input = g_strconcat ("--append ", other, NULL);
  ThrWindow *window;
  const ThrSource *source;

  start_working ();
  window = start_with (&first, input, get_path ("a.dat"));
  assert_work (window, 0, 1);
  thr_test_window_activate (window, "set-offset", "(ux)", 0, (gint64) 500);

  window = start_with (&turned, other, get_path ("a.dat"));
  source = thr_trace_page_get_trace (thr_window_get_page (window))->sources->pdata[1];
  g_assert_cmpint (source->time_offset, ==, 500);
  g_assert_true (thr_test_window_shows (window, "The files have the offsets*"));
  assert_work (window, 0, 1);
  g_assert_nonnull (thr_bookmarks_find (get_bookmarks (window), TIME + 500));

  g_assert_nonnull (thr_bookmarks_find (get_bookmarks (thr_test_window_new (get_path ("a.dat"))), TIME));
}

static void
save (ThrWindow *window, const char *name)
{
  thr_test_window_activate (window, "save-workspace-to", "s", get_path (name));
  thr_test_wait_until (
      g_strcmp0 (thr_trace_page_get_workspace_path (thr_window_get_page (window)), get_path (name)) == 0);
}

static void
test_workspace_of_a_kept_trace (void)
{
  ThrWindow *window = thr_test_window_new (record ("a.dat", "small.dat"));

  save (window, "bare");
  start_working ();
  window = thr_test_window_new (get_path ("bare"));
  thr_test_window_activate (window, "reload", NULL);
  assert_work (window, 0, 0);
  assert_work (thr_test_window_new (get_path ("a.dat")), 1, 1);

  thr_test_window_open (window, get_path ("bare"));
  click (window, "Use Kept Work");
  assert_work (window, 1, 1);
  g_assert_cmpstr (thr_trace_page_get_workspace_path (thr_window_get_page (window)), ==, get_path ("bare"));
}

static void
test_unwritable_folder (void)
{
  g_autofree char *folder = thr_get_kept_work_folder ();
  g_autofree char *parent = g_path_get_dirname (folder);
  ThrWindow *window;

  g_assert_cmpint (g_mkdir_with_parents (parent, 0700), ==, 0);
  append_text (folder, "in the way");
  window = start_working ();
  thr_test_wait_until (thr_test_window_shows (window, "Your work is not being kept.*"));

  g_assert_cmpint (g_unlink (folder), ==, 0);
  thr_keeper_flush (thr_window_get_page (window));
  thr_test_wait_until (!thr_test_window_shows (window, "Your work is not being kept.*"));
  assert_work (thr_test_window_new (get_path ("a.dat")), 1, 1);
}

static void
answer (ThrWindow *window, const char *name, const char *label)
{
  GtkWindow *dialog;

  thr_test_wait_until ((dialog = thr_trace_page_find_dialog (thr_window_get_page (window), name)) != NULL
                       || (dialog = thr_widget_find_dialog (GTK_WIDGET (window), name)) != NULL);
  thr_test_wait_for_frame (GTK_WIDGET (dialog));
  thr_test_click (GTK_WIDGET (dialog), label);
}

static void
test_changed_workspace_asks (void)
{
  ThrWindow *window = start_working ();

  save (window, "w");
  thr_test_window_open (window, get_path ("w"));
  append_text (get_path ("w"), "\t");
  thr_test_window_activate (window, "reload", NULL);

  thr_test_window_activate (window, "save-workspace", NULL);
  answer (window, "replace-workspace", "Cancel");
  g_assert_true (g_str_has_suffix (read_text (get_path ("w")), "\t"));

  thr_test_window_activate (window, "save-workspace", NULL);
  answer (window, "replace-workspace", "Replace");
  thr_test_wait_until (thr_test_window_shows (window, "Saved “w”"));
  g_assert_false (g_str_has_suffix (read_text (get_path ("w")), "\t"));

  /* Our own change is none to ask about. */
  thr_test_window_activate (window, "remove-bookmark", "x", TIME);
  thr_test_window_activate (window, "save-workspace", NULL);
  thr_test_wait_until (thr_test_window_shows (window, "Saved “w”"));
}

static void
test_rules_spare_their_workspace (void)
{
  ThrWindow *window = start_working ();

  save (window, "w");
  thr_test_window_activate (window, "save-rules-to", "s", get_path ("w"));
  thr_test_wait_until (thr_test_window_shows (window, "*one of the files being read*"));
  g_assert_nonnull (strstr (read_text (get_path ("w")), "Late"));

  /* A rule file that was loaded can be brought up to date. */
  thr_test_window_activate (window, "save-rules-to", "s", get_path ("r"));
  thr_test_wait_until (thr_test_window_shows (window, "Saved “r”"));
  thr_test_window_give_file (window, "load-rules-uri", get_path ("r"));
  thr_test_wait_until (thr_test_window_shows (window, "Loaded “r”"));
  thr_test_window_activate (window, "save-rules-to", "s", get_path ("r"));
  thr_test_wait_until (thr_test_window_shows (window, "Saved “r”"));
}

static void
test_saving_spares_open_traces (void)
{
  static const char *const names[] = { "renamed.dat", "hard", "soft", "other-window.dat", "compared.dat" };
  ThrWindow *window = start_working ();

  g_assert_cmpint (g_rename (get_path ("a.dat"), get_path ("renamed.dat")), ==, 0);
  g_assert_cmpint (link (get_path ("renamed.dat"), get_path ("hard")), ==, 0);
  g_assert_cmpint (symlink ("renamed.dat", get_path ("soft")), ==, 0);
  thr_test_window_new (record ("other-window.dat", OTHER_TRACE));
  thr_test_window_give_file (window, "compare-uri", record ("compared.dat", OTHER_TRACE));
  thr_test_wait_until (!thr_compare_view_is_busy (
      THR_COMPARE_VIEW (thr_tab_pane_find (thr_test_window_get_tabs (window), "compare"))));

  for (guint i = 0; i < 2 * G_N_ELEMENTS (names); i++)
    {
      const char *name = names[i % G_N_ELEMENTS (names)];
      g_autofree char *refusal = g_strdup_printf ("*/%s: This is an open trace*", name);

      thr_test_window_activate (window, i < G_N_ELEMENTS (names) ? "save-workspace-to" : "save-rules-to", "s",
                                get_path (name));
      thr_test_wait_until (thr_test_window_shows (window, refusal));
      g_assert_true (g_str_has_prefix (read_text (get_path (name)), THR_DAT_MAGIC));
    }
}

/* Opening a pipe to write blocks until someone reads it. */
static ThrWindow *
start_exporting (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  g_assert_cmpint (mkfifo (get_path ("pipe"), 0600), ==, 0);
  thr_test_window_activate (window, "export-to", "(sss)", "listed", "csv", get_path ("pipe"));
  return window;
}

static void
assert_export_is_whole (void)
{
  guint n_lines = 0;

  for (const char *c = read_text (get_path ("pipe")); *c != '\0'; c++)
    n_lines += *c == '\n';
  g_assert_cmpuint (n_lines, ==, 26720 + 1);
}

static void
test_opening_lets_an_export_finish (void)
{
  ThrWindow *window = start_exporting ();
  g_autofree char *uri = g_filename_to_uri (record ("b.dat", OTHER_TRACE), NULL, NULL);

  g_action_group_activate_action (G_ACTION_GROUP (window), "open-uri", g_variant_new_string (uri));
  thr_test_wait_until (thr_test_window_shows (window, "Waiting for a File*"));
  assert_export_is_whole ();
  thr_test_window_settle (window);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "b.dat – Thresher");
}

static void
test_closing_finishes_an_export (void)
{
  ThrWindow *window = start_exporting ();

  gtk_window_close (GTK_WINDOW (window));
  answer (window, "writes", "Keep Window Open");
  gtk_window_close (GTK_WINDOW (window));
  g_assert_true (gtk_widget_get_realized (GTK_WIDGET (window)));

  assert_export_is_whole ();
  thr_test_wait_until (!gtk_widget_get_realized (GTK_WIDGET (window)));
}

static void
test_closing_stops_an_export (void)
{
  ThrWindow *window = start_exporting ();

  gtk_window_close (GTK_WINDOW (window));
  answer (window, "writes", "Stop and Close");
  g_assert_false (gtk_widget_get_realized (GTK_WIDGET (window)));
  g_assert_cmpstr (read_text (get_path ("pipe")), ==, "");
}

static void
test_failed_write_keeps_the_window (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  g_action_group_activate_action (G_ACTION_GROUP (window), "crop-listed-to",
                                  g_variant_new_string (get_path ("nowhere/part.dat")));
  gtk_window_close (GTK_WINDOW (window));
  thr_test_wait_until (thr_test_window_shows (window, "Cannot write *part.dat*"));
  thr_test_window_settle (window);
  g_assert_true (gtk_widget_get_realized (GTK_WIDGET (window)));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/kept-work/comes-back", test_comes_back);
  g_test_add_func ("/window/kept-work/unfinished-note", test_unfinished_note);
  g_test_add_func ("/window/kept-work/looking-leaves-nothing-to-announce",
                   test_looking_leaves_nothing_to_announce);
  g_test_add_func ("/window/kept-work/start-afresh", test_start_afresh);
  g_test_add_func ("/window/kept-work/filter-options", test_filter_options);
  g_test_add_func ("/window/kept-work/part-keeps-other-bookmarks", test_part_keeps_other_bookmarks);
  g_test_add_func ("/window/kept-work/new-recording", test_new_recording);
  g_test_add_func ("/window/kept-work/growing-file", test_growing_file);
  g_test_add_func ("/window/kept-work/merged-files", test_merged_files);
  g_test_add_func ("/window/kept-work/workspace-of-a-kept-trace", test_workspace_of_a_kept_trace);
  g_test_add_func ("/window/kept-work/unwritable-folder", test_unwritable_folder);
  g_test_add_func ("/window/saving/changed-workspace-asks", test_changed_workspace_asks);
  g_test_add_func ("/window/saving/rules-spare-their-workspace", test_rules_spare_their_workspace);
  g_test_add_func ("/window/saving/spares-open-traces", test_saving_spares_open_traces);
  g_test_add_func ("/window/saving/opening-lets-an-export-finish", test_opening_lets_an_export_finish);
  g_test_add_func ("/window/closing/finishes-an-export", test_closing_finishes_an_export);
  g_test_add_func ("/window/closing/stops-an-export", test_closing_stops_an_export);
  g_test_add_func ("/window/closing/failed-write-keeps-the-window", test_failed_write_keeps_the_window);
  return thr_test_window_run ();
}
