/* The start of a large trace, which is shown while the rest loads. */

#include "tests/support/scratch.h"
#include "tests/window/harness.h"

#include <unistd.h>

#define N_EVENTS 3000000
#define PART_NOTE "This is only the first * of the trace*"

/* A hole at its end makes the file look slow to load, so that a start is shown at once. */
static char *
generate (void)
{
  g_autofree char *generator = g_test_build_filename (G_TEST_BUILT, "gen-dat", NULL);
  g_autofree char *n_runs = g_strdup_printf ("%d", N_EVENTS / 2);
  char *path = g_build_filename (thr_test_get_scratch_folder (), "large.dat", NULL);
  char *words[] = { generator, (char *) "sched", n_runs, (char *) "4", path, NULL };
  int status = -1;

  g_assert_true (
      g_spawn_sync (NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  g_assert_no_errno (truncate (path, 1 << 30));
  return path;
}

static const ThrTrace *
get_trace (ThrWindow *window)
{
  return thr_trace_page_get_trace (thr_window_get_page (window));
}

/* Returns as soon as a part is shown. The whole cannot follow until the main loop runs again. */
static ThrWindow *
open_start (const char *path)
{
  ThrWindow *window = thr_test_window_new (NULL);
  g_autoptr (ThrSession) session = thr_session_new ();

  thr_session_add_file (session, path, 0);
  thr_window_open (window, session);
  thr_test_wait_until (thr_window_get_page (window) != NULL);
  g_assert_true (thr_trace_is_partial (get_trace (window)));
  g_assert_cmpuint (get_trace (window)->entries.length, <, N_EVENTS);
  return window;
}

static void
test_place_is_kept (void)
{
  g_autofree char *path = generate ();
  ThrWindow *window = open_start (path);
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrTime from = thr_trace_get_entry_time (get_trace (window), 100), to = from + 1000000, kept_from, kept_to;
  guint32 type = thr_trace_get_entry_type_id (get_trace (window), 0);
  g_autoptr (ThrRule) rule = thr_rule_new (THR_RULE_EVENT, THR_RULE_HIDE, THR_VISIBLE_ALL, &type, 1);
  ThrEntryId entry = 100;

  while (thr_trace_get_entry_type_id (get_trace (window), entry) == type)
    entry++;
  thr_view_state_select (state, entry);
  thr_view_state_set_range (state, from, to);
  thr_bookmarks_set (thr_view_state_get_bookmarks (state), from, "Here", "");
  thr_document_replace_rule (thr_test_window_get_document (window), NULL, rule);
  thr_test_window_settle (window);

  g_assert_true (thr_test_window_get_view_state (window) == state);
  g_assert_cmpuint (get_trace (window)->entries.length, ==, N_EVENTS);
  g_assert_false (thr_test_window_shows (window, PART_NOTE));
  thr_view_state_get_range (state, &kept_from, &kept_to);
  g_assert_cmpint (kept_from, ==, from);
  g_assert_cmpint (kept_to, ==, to);
  g_assert_cmpuint (thr_view_state_get_selected (state), ==, entry);
  g_assert_cmpuint (thr_bookmarks_get_length (thr_view_state_get_bookmarks (state)), ==, 1);
  g_assert_cmpuint (thr_document_get_visibility (thr_test_window_get_document (window))->listed->n_set, ==,
                    N_EVENTS / 2);
}

static void
test_untouched_view_grows (void)
{
  g_autofree char *path = generate ();
  ThrWindow *window = open_start (path);
  ThrTime from, to;

  thr_test_window_settle (window);
  thr_view_state_get_range (thr_test_window_get_view_state (window), &from, &to);
  g_assert_cmpuint (get_trace (window)->entries.length, ==, N_EVENTS);
  g_assert_cmpint (to, >=, get_trace (window)->end);
}

static void
test_stopped_part_says_so (void)
{
  g_autofree char *path = generate ();
  g_autofree char *output = g_build_filename (thr_test_get_scratch_folder (), "part.csv", NULL);
  ThrWindow *window = open_start (path);
  GtkWindow *dialog;

  thr_test_window_activate (window, "cancel-loading", NULL);
  g_assert_true (thr_trace_is_partial (get_trace (window)));
  g_assert_true (thr_test_window_shows (window, PART_NOTE));

  thr_test_window_activate (window, "export-to", "(sss)", "listed", "csv", output);
  dialog = thr_trace_page_find_dialog (thr_window_get_page (window), "export");
  thr_test_wait_until (thr_test_find_label (GTK_WIDGET (dialog), "*Only the start of the trace is loaded*")
                       != NULL);
  gtk_window_destroy (dialog);
  g_assert_false (g_file_test (output, G_FILE_TEST_EXISTS));

  thr_test_window_activate (window, "reload", NULL);
  g_assert_cmpuint (get_trace (window)->entries.length, ==, N_EVENTS);
  g_assert_false (thr_test_window_shows (window, PART_NOTE));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/preview/place-is-kept", test_place_is_kept);
  g_test_add_func ("/preview/untouched-view-grows", test_untouched_view_grows);
  g_test_add_func ("/preview/stopped-part-says-so", test_stopped_part_says_so);
  return thr_test_window_run ();
}
