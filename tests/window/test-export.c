/* What the real window writes to files, and what it leaves when it cannot. */

#include "tests/window/harness.h"
#include "ui/graph/graph.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#define OLDER_CONTENTS "an older export\n"
#define TEXT_TRACE "# tracer: nop\n  a-7  [000] ..... 1.000001: tracing_mark_write: hello\n"

typedef struct
{
  char *directory, *path;
} Fixture;

static void
set_up (Fixture *self, gconstpointer data)
{
  self->directory = g_dir_make_tmp ("thresher-export-XXXXXX", NULL);
  self->path = g_build_filename (self->directory, "out", NULL);
  g_assert_true (g_file_set_contents (self->path, OLDER_CONTENTS, -1, NULL));
}

/* Removing the directory fails if a temporary file was left in it. */
static void
tear_down (Fixture *self, gconstpointer data)
{
  g_assert_no_errno (g_remove (self->path));
  g_assert_no_errno (g_rmdir (self->directory));
  g_free (self->path);
  g_free (self->directory);
}

static GtkWindow *
find_dialog (ThrWindow *window)
{
  return thr_trace_page_find_dialog (thr_window_get_page (window), "export");
}

static void
start_export (ThrWindow *window, const char *subject, const char *format, const char *path)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), "export-to",
                                  g_variant_new ("(sss)", subject, format, path));
}

static char *
read_file (Fixture *self)
{
  char *contents = NULL;

  g_assert_true (g_file_get_contents (self->path, &contents, NULL, NULL));
  return contents;
}

static char *
run_export (Fixture *self, ThrWindow *window, const char *subject, const char *format)
{
  start_export (window, subject, format, self->path);
  thr_test_wait_until (find_dialog (window) == NULL);
  return read_file (self);
}

static guint
count_lines (const char *text)
{
  guint count = 0;

  for (; *text != '\0'; text++)
    count += *text == '\n';
  return count;
}

static void
test_listed_and_selected (Fixture *self, gconstpointer data)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  ThrDocument *document = thr_test_window_get_document (window);
  g_autofree char *listed = NULL, *selected = NULL, *text = NULL;

  /* Entries 23085 and 23086 are markers, and the next two are wake-ups. */
  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_EVENT,
                            thr_trace_get_entry_type_id (thr_document_get_trace (document), 23085));
  listed = run_export (self, window, "listed", "csv");
  g_assert_cmpuint (count_lines (listed), ==, 1 + thr_document_get_visibility (document)->listed->n_set);

  thr_view_state_select (thr_test_window_get_view_state (window), 23088);
  thr_view_state_extend_selection (thr_test_window_get_view_state (window), 23084);
  selected = run_export (self, window, "selected", "jsonl");
  g_assert_true (g_pattern_match_simple ("{*23084,*}\n{*23087,*}\n{*23088,*}\n", selected));
  g_assert_cmpuint (count_lines (selected), ==, 3);

  text = run_export (self, window, "selected", "text");
  g_assert_true (g_pattern_match_simple ("*11.277037892: sched_waking:*comm=Render Thread*", text));
}

static void
test_formulas_stay_text (Fixture *self, gconstpointer data)
{
  g_autofree char *trace = g_build_filename (self->directory, "trace", NULL);
  g_autofree char *csv = NULL;

  g_assert_true (g_file_set_contents (trace,
                                      "# tracer: nop\n"
                                      "  =1+2-7  [000] ..... 1.000001: tracing_mark_write: =SUM(\"a\")\n",
                                      -1, NULL));
  csv = run_export (self, thr_test_window_new (trace), "listed", "csv");
  g_assert_no_errno (g_remove (trace));
  g_assert_nonnull (strstr (csv, ",\"'=1+2\","));
  g_assert_nonnull (strstr (csv, ",\"'=SUM(\"\"a\"\")\"\n"));
}

static void
test_pictures (Fixture *self, gconstpointer data)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  g_autofree char *svg = run_export (self, window, "graph", "svg");
  g_autofree char *png = run_export (self, window, "graph", "png");
  g_autoptr (GdkTexture) picture = gdk_texture_new_from_filename (self->path, NULL);
  int width, height;

  thr_graph_get_picture_size (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window))), &width,
                              &height);
  g_assert_true (g_str_has_prefix (png, "\x89PNG"));
  g_assert_cmpint (gdk_texture_get_width (picture), ==, width);
  g_assert_cmpint (gdk_texture_get_height (picture), ==, height);
  g_assert_true (g_pattern_match_simple ("<?xml*<svg*<path*</svg>\n", svg));
}

static gboolean
shows_failure (ThrWindow *window, const char *pattern)
{
  g_assert_nonnull (find_dialog (window));
  return thr_test_find_label (GTK_WIDGET (find_dialog (window)), pattern) != NULL;
}

/* A limit on the size of files stops a write partway, as a full disk does. */
static void
test_failed_write (Fixture *self, gconstpointer data)
{
  static const char *const cases[][2] = { { "listed", "csv" }, { "graph", "png" }, { "graph", "svg" } };
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  struct rlimit usual;

  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &usual));
  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *contents = NULL;

      g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 4096, usual.rlim_max }));
      start_export (window, cases[i][0], cases[i][1], self->path);
      thr_test_wait_until (shows_failure (window, "*/out: *"));
      g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &usual));

      contents = read_file (self);
      g_assert_cmpstr (contents, ==, OLDER_CONTENTS);
    }
}

static void
test_spares_the_trace (Fixture *self, gconstpointer data)
{
  g_autofree char *contents = NULL;
  ThrWindow *window;

  g_assert_true (g_file_set_contents (self->path, TEXT_TRACE, -1, NULL));
  window = thr_test_window_new (self->path);
  start_export (window, "listed", "csv", self->path);
  thr_test_wait_until (shows_failure (window, "*/out: It is one of the files being read*"));

  /* The other side of a comparison is an input too. */
  thr_test_window_open (window, thr_test_get_data_path ("small.dat"));
  thr_test_window_give_file (window, "compare-uri", self->path);
  thr_test_wait_until (thr_test_window_shows (window, "out (*1 event)"));
  start_export (window, "graph", "png", self->path);
  thr_test_wait_until (shows_failure (window, "*/out: It is one of the files being read*"));

  contents = read_file (self);
  g_assert_cmpstr (contents, ==, TEXT_TRACE);
}

static void
test_follows_the_trace (Fixture *self, gconstpointer data)
{
  g_autofree char *trace = g_build_filename (self->directory, "trace", NULL);
  g_autofree char *exported = NULL, *kept = NULL;
  ThrWindow *window;
  GStatBuf status;

  g_assert_true (g_file_set_contents_full (trace, TEXT_TRACE, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  window = thr_test_window_new (trace);
  exported = run_export (self, window, "listed", "csv");
  g_assert_no_errno (g_stat (self->path, &status));
  g_assert_cmphex (status.st_mode & 0777, ==, 0600);

  g_assert_no_errno (truncate (trace, 20));
  start_export (window, "listed", "text", self->path);
  thr_test_wait_until (shows_failure (window, "*/trace: It has changed since it was opened"));
  kept = read_file (self);
  g_assert_cmpstr (kept, ==, exported);

  thr_view_state_select (thr_test_window_get_view_state (window), 0);
  thr_test_window_activate (window, "copy-rows", NULL);
  thr_test_wait_until (thr_test_window_shows (window, "*/trace: It has changed since it was opened"));
  g_assert_no_errno (g_remove (trace));
}

static void
test_crop_of_a_deleted_trace (Fixture *self, gconstpointer data)
{
  g_autofree char *trace = g_build_filename (self->directory, "trace", NULL);
  g_autofree char *workspace = g_strconcat (self->path, ".workspace.json", NULL);
  g_autofree char *part = NULL;
  ThrWindow *window;

  g_assert_true (g_file_set_contents (trace, TEXT_TRACE, -1, NULL));
  window = thr_test_window_new (trace);
  g_assert_no_errno (g_remove (trace));
  thr_test_window_activate (window, "crop-listed-to", "s", self->path);
  thr_test_wait_until (thr_test_window_shows (window, "Saved 1 event as out*"));

  part = read_file (self);
  g_assert_nonnull (strstr (part, "hello"));
  g_assert_no_errno (g_remove (workspace));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add ("/export/listed-and-selected", Fixture, NULL, set_up, test_listed_and_selected, tear_down);
  g_test_add ("/export/formulas-stay-text", Fixture, NULL, set_up, test_formulas_stay_text, tear_down);
  g_test_add ("/export/pictures", Fixture, NULL, set_up, test_pictures, tear_down);
  g_test_add ("/export/failed-write", Fixture, NULL, set_up, test_failed_write, tear_down);
  g_test_add ("/export/spares-the-trace", Fixture, NULL, set_up, test_spares_the_trace, tear_down);
  g_test_add ("/export/follows-the-trace", Fixture, NULL, set_up, test_follows_the_trace, tear_down);
  g_test_add ("/export/crop-of-a-deleted-trace", Fixture, NULL, set_up, test_crop_of_a_deleted_trace,
              tear_down);
  return thr_test_window_run ();
}
