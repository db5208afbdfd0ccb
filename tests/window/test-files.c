/* Opening, failing to open, cancelling and reloading in the real window. */

#include "core/session/loader.h"
#include "tests/support/scratch.h"
#include "tests/window/harness.h"
#include "ui/widgets/dialogs.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static void
remove_file (gpointer path)
{
  g_unlink (path);
  g_free (path);
}

/* In place, as a recorder would. */
static void
overwrite (const char *path, const char *contents, gsize length)
{
  FILE *file = fopen (path, "wb");

  g_assert_cmpuint (fwrite (contents, 1, length, file), ==, length);
  g_assert_cmpint (fclose (file), ==, 0);
}

static void
overwrite_with_small (const char *path, guint percent)
{
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (thr_test_get_data_path ("small.dat"), &contents, &length, NULL));
  overwrite (path, contents, length * percent / 100);
}

/* It lasts until the test function returns. */
static const char *
create_file (void)
{
  char *path = NULL;

  g_assert_true (g_close (g_file_open_tmp ("thresher-<&>-XXXXXX", &path, NULL), NULL));
  g_test_queue_destroy (remove_file, path);
  return path;
}

static void
test_sample_and_recent (void)
{
  ThrWindow *window = thr_test_window_new (NULL);
  ThrWindow *second;

  thr_test_click (GTK_WIDGET (window), "Open Sample");
  thr_test_window_settle (window);
  g_assert_true (thr_test_window_shows (window, "* events listed"));

  second = thr_test_window_new (NULL);
  g_assert_true (gtk_widget_activate (gtk_widget_get_ancestor (
      thr_test_find_label (GTK_WIDGET (second), "sample.dat"), GTK_TYPE_LIST_BOX_ROW)));
  thr_test_window_settle (second);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (second)), ==, "sample.dat – Thresher");
}

static void
test_bad_file_keeps_the_trace (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  ThrTracePage *page = thr_window_get_page (window);
  const char *path = create_file ();

  overwrite (path, "\x17\x08\x44tracing6", 11);
  thr_test_window_open (window, path);
  g_assert_true (thr_window_get_page (window) == page);
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (page)));
  g_assert_true (thr_test_window_shows (window, "*thresher-<&>-*"));
}

static void
test_cut_file_warns (void)
{
  const char *path = create_file ();
  ThrWindow *window;

  overwrite_with_small (path, 90);
  window = thr_test_window_new (path);
  g_assert_nonnull (thr_window_get_page (window));
  g_assert_true (thr_test_window_shows (window, "*thresher-<&>-*: *"));
}

static void
test_overwrite_and_reload (void)
{
  const char *path = create_file ();
  ThrWindow *window;
  ThrTime from, to;

  overwrite_with_small (path, 100);
  window = thr_test_window_new (path);
  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);

  /* Rows that were never drawn now have nothing to be read from. */
  overwrite (path, "", 0);
  thr_view_state_select (thr_test_window_get_view_state (window), 20000);
  thr_test_wait_until (thr_test_window_shows (window, "*changed on disk*"));
  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 2);
  thr_test_window_activate (window, "undo", NULL);
  thr_view_state_select (thr_test_window_get_view_state (window), 21000);
  thr_view_state_set_range (thr_test_window_get_view_state (window), 11270000000, 11320000000);

  overwrite_with_small (path, 100);
  thr_test_click (GTK_WIDGET (window), "Reload");
  thr_test_window_settle (window);
  g_assert_false (thr_test_window_shows (window, "*changed on disk*"));
  g_assert_true (thr_test_window_shows (window, "Hide CPU 1"));
  g_assert_cmpuint (thr_view_state_get_selected (thr_test_window_get_view_state (window)), ==, 21000);
  thr_view_state_get_range (thr_test_window_get_view_state (window), &from, &to);
  g_assert_cmpint (from, ==, 11270000000);
  g_assert_cmpint (to, ==, 11320000000);
}

static void
test_next_trace_frees_the_last (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  gpointer document = thr_test_window_get_document (window);

  g_object_add_weak_pointer (document, &document);
  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_CPU, 1);
  thr_test_window_activate (window, "filter-tasks", NULL);
  thr_test_window_activate (window, "open-sample", NULL);

  thr_test_wait_until (document == NULL);
  g_assert_cmpuint (thr_document_get_filter (thr_test_window_get_document (window))->n_rules, ==, 0);
}

/* The search bar is hidden twice before GTK has moved the focus out of it. */
static void
test_hidden_focus_keeps_no_trace (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  gpointer document = thr_test_window_get_document (window);
  const char *const tabs[] = { "statistics", "events", "statistics" };

  g_object_add_weak_pointer (document, &document);
  thr_test_window_activate (window, "search", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    g_assert_true (thr_tab_pane_show (thr_test_window_get_tabs (window), tabs[i]));
  thr_test_window_activate (window, "open-sample", NULL);

  thr_test_wait_until (document == NULL);
}

/* A pipe holds the load on its worker until the test has written to it. */
static void
test_cancel (void)
{
  static const char line[] = "sh-1 [000] 1.000000: sched_process_exit: comm=sh pid=1 prio=120\n";
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  ThrTracePage *page = thr_window_get_page (window);
  g_autoptr (ThrSession) session = thr_session_new ();
  g_autofree char *path = g_build_filename (thr_test_get_scratch_folder (), "pipe", NULL);
  int fd;

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  fd = open (path, O_RDWR | O_CLOEXEC);
  thr_session_add_file (session, path, 0);
  thr_window_open (window, session);

  thr_test_wait_until (thr_test_window_shows (window, "Opening pipe"));
  thr_test_click (GTK_WIDGET (window), "Cancel");
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (page)));

  g_assert_cmpint (write (fd, line, strlen (line)), ==, strlen (line));
  close (fd);
  thr_test_window_new (thr_test_get_data_path ("small.dat"));
  g_assert_true (thr_window_get_page (window) == page);
  g_assert_false (thr_test_window_shows (window, "*ancelled*"));
}

/* Each dialog is open through every kind of swap, and then still works on the new trace. */
static void
test_swap_keeps_dialogs (void)
{
  static const char *const dialogs[] = { "filter-time", "go-to", "bookmarks", "files", "export" };
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  ThrTracePage *page = thr_window_get_page (window);
  g_autoptr (ThrTrace) first = thr_trace_ref (thr_trace_page_get_trace (page));
  GtkWindow *before[G_N_ELEMENTS (dialogs)];

  for (gsize i = 0; i < G_N_ELEMENTS (dialogs); i++)
    {
      thr_test_window_activate (window, dialogs[i], NULL);
      before[i] = thr_trace_page_find_dialog (page, dialogs[i]);
      g_assert_nonnull (before[i]);
    }

  thr_test_window_activate (window, "filter-cpus", NULL);
  thr_test_window_activate (window, "reload", NULL);
  g_assert_true (thr_trace_page_get_trace (page) != first);
  thr_test_window_give_file (window, "append-uri", thr_test_get_data_path ("small.dat"));
  thr_test_window_activate (window, "set-offset", "(ux)", 1, (gint64) 1000);
  g_assert_cmpuint (thr_trace_page_get_trace (page)->entries.length, ==, 2 * first->entries.length);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "small.dat and 1 more file – Thresher");
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "crop-range"));
  g_assert_cmpint (thr_trace_page_get_trace (page)->end, ==, first->end + 1000);
  thr_test_window_activate (window, "align-starts", NULL);
  g_assert_cmpint (thr_trace_page_get_trace (page)->end, ==, first->end);
  thr_test_window_activate (window, "remove-file", "u", 0);
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "crop-range"));

  g_assert_true (thr_window_get_page (window) == page);
  for (gsize i = 0; i < G_N_ELEMENTS (dialogs); i++)
    g_assert_true (thr_trace_page_find_dialog (page, dialogs[i]) == before[i]);

  gtk_check_button_set_active (thr_test_find_tick (thr_trace_page_get_filters (page), "CPU 1", 0), FALSE);
  thr_test_wait_until (thr_trace_page_get_visibility (page)->listed->n_set < first->entries.length);
}

static void
replace_with (const char *path, const char *data_name)
{
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (thr_test_get_data_path (data_name), &contents, &length, NULL));
  g_assert_true (g_file_set_contents (path, contents, (gssize) length, NULL));
}

static void
visit_tabs (ThrWindow *window)
{
  static const char *const tabs[] = { "latency", "statistics", "flame", "compare", "pairs", "events" };

  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    thr_test_window_activate (window, "show-tab", "s", tabs[i]);
}

/* Every view holds something of the trace, and the next has none of its ids. */
static void
test_swap_to_other_recording (void)
{
  static const char *const recordings[] = { "text/cases/atrace_clock_sync.txt",
                                            "perfetto/v49-lost-events.pftrace", "small.dat" };
  const char *path = create_file ();
  ThrWindow *window;
  ThrTracePage *page;
  GtkWidget *tabs;

  replace_with (path, "small.dat");
  window = thr_test_window_new (path);
  page = thr_window_get_page (window);
  tabs = gtk_widget_get_parent (thr_tab_pane_find (thr_trace_page_get_tabs (page), "pairs"));

  thr_test_window_give_file (window, "compare-uri", thr_test_get_data_path ("small.dat"));
  thr_test_window_activate (window, "go-to-entry", "u", 22);
  thr_test_window_activate (window, "pair-events", NULL);
  thr_test_wait_until (
      thr_test_find_label (GTK_WIDGET (thr_widget_find_dialog (tabs, "pair-events")), "next_pid") != NULL);
  thr_test_click (GTK_WIDGET (thr_widget_find_dialog (tabs, "pair-events")), "Pair");
  thr_test_wait_until (thr_view_state_get_pairs (thr_trace_page_get_view_state (page))->len == 1);
  thr_test_window_activate (window, "show-tab", "s", "latency");
  thr_test_wait_until (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "next-worst"));
  thr_test_window_activate (window, "next-worst", NULL);
  thr_test_window_activate (window, "search-for", "s", "render");
  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_TASK,
                            thr_trace_page_get_trace (page)->n_tasks - 1);
  thr_test_window_activate (window, "filter-tasks", NULL);
  thr_test_window_activate (window, "lanes", NULL);
  thr_test_window_activate (window, "pair-events", NULL);
  thr_test_window_activate (window, "plot-field", "(us)",
                            thr_trace_get_entry_type_id (thr_trace_page_get_trace (page), 22), "pid");

  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    {
      g_autoptr (ThrTrace) expected = thr_load_file (thr_test_get_data_path (recordings[i]), NULL, NULL);

      visit_tabs (window);
      replace_with (path, recordings[i]);
      thr_test_window_activate (window, "reload", NULL);
      g_assert_true (thr_window_get_page (window) == page);
      g_assert_cmpuint (thr_trace_page_get_trace (page)->entries.length, ==, expected->entries.length);
      g_assert_nonnull (thr_widget_find_dialog (tabs, "pair-events"));
    }

  /* Folded stacks need other views, and then swap among themselves. */
  replace_with (path, "stacks/folded_basic.folded");
  thr_test_window_activate (window, "reload", NULL);
  page = thr_window_get_page (window);
  g_assert_false (thr_trace_page_has_timeline (page));
  g_assert_true (g_file_set_contents (path, "sunrise;noon 3\n", -1, NULL));
  thr_test_window_activate (window, "reload", NULL);
  g_assert_true (thr_window_get_page (window) == page);
  thr_test_wait_until (thr_test_window_shows (window, "sunrise"));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/files/sample-and-recent", test_sample_and_recent);
  g_test_add_func ("/window/files/bad-file-keeps-the-trace", test_bad_file_keeps_the_trace);
  g_test_add_func ("/window/files/swap-keeps-dialogs", test_swap_keeps_dialogs);
  g_test_add_func ("/window/files/swap-to-other-recording", test_swap_to_other_recording);
  g_test_add_func ("/window/files/cut-file-warns", test_cut_file_warns);
  g_test_add_func ("/window/files/overwrite-and-reload", test_overwrite_and_reload);
  g_test_add_func ("/window/files/next-trace-frees-the-last", test_next_trace_frees_the_last);
  g_test_add_func ("/window/files/hidden-focus-keeps-no-trace", test_hidden_focus_keeps_no_trace);
  g_test_add_func ("/window/files/cancel", test_cancel);
  return thr_test_window_run ();
}
