/* The Record dialog, against a mock helper. */

#include "tests/window/harness.h"
#include "ui/dialogs/recorder-dialog.h"

#include <glib/gstdio.h>

static const char *
make_scratch_path (void)
{
  char *path = NULL;

  g_close (g_file_open_tmp ("thresher-XXXXXX.dat", &path, NULL), NULL);
  g_test_queue_free (path);
  g_test_queue_destroy ((GDestroyNotify) (GCallback) g_unlink, path);
  return path;
}

static void
fill_in (GtkWidget *dialog, const char *title, const char *text)
{
  GtkWidget *row;

  thr_test_wait_until ((row = thr_test_find_label (dialog, title)) != NULL);
  gtk_editable_set_text (GTK_EDITABLE (gtk_widget_get_ancestor (row, ADW_TYPE_ENTRY_ROW)), text);
}

static void
show_page (GtkWidget *dialog, const char *name)
{
  adw_view_stack_set_visible_child_name (thr_test_find_widget (dialog, ADW_TYPE_VIEW_STACK), name);
  thr_test_wait_for_frame (dialog);
}

static void
wait_for_label (GtkWidget *root, const char *pattern)
{
  thr_test_wait_until (thr_test_find_label (root, pattern) != NULL);
}

/* With a helper command, nothing looks at this machine's tracefs. */
static GtkWidget *
open_dialog (ThrWindow *window, const char *fault)
{
  g_autofree char *script =
      g_shell_quote (g_test_get_filename (G_TEST_DIST, "core/recorder/mock-helper.py", NULL));
  g_autofree char *helper = g_strdup_printf ("python3 %s %s", script, fault);
  g_autoptr (GList) windows = NULL;
  GtkWidget *dialog = NULL;

  thr_test_window_activate (window, "record", NULL);
  windows = gtk_window_list_toplevels ();
  for (const GList *link = windows; link != NULL; link = link->next)
    if (THR_IS_RECORDER_DIALOG (link->data))
      dialog = link->data;

  thr_test_wait_for_frame (dialog);
  show_page (dialog, "options");
  fill_in (dialog, "Helper command*", helper);
  fill_in (dialog, "Save as", make_scratch_path ());
  return dialog;
}

static void
test_record (void)
{
  ThrWindow *window = thr_test_window_new (NULL);
  GtkWidget *dialog = open_dialog (window, "");

  fill_in (dialog, "Only these CPUs*", "3-1");
  g_assert_nonnull (thr_test_find_label (dialog, "*is not a list of CPUs*"));
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "start-recording"));
  fill_in (dialog, "Only these CPUs*", "0");

  show_page (dialog, "events");
  thr_test_click (dialog, "List Events");
  wait_for_label (dialog, "irq");
  gtk_check_button_set_active (GTK_CHECK_BUTTON (gtk_widget_get_parent (thr_test_find_label (dialog, "irq"))),
                               TRUE);
  gtk_editable_set_text (thr_test_find_widget (dialog, GTK_TYPE_SEARCH_ENTRY), "TIC");
  wait_for_label (dialog, "tick");
  g_assert_null (thr_test_find_label (dialog, "tock"));
  gtk_check_button_set_active (
      GTK_CHECK_BUTTON (gtk_widget_get_parent (thr_test_find_label (dialog, "tick"))), TRUE);
  g_assert_nonnull (thr_test_find_label (
      dialog, "thresher-cli record --preset scheduling --cpus 0 -e 'irq:*' -e mock:tick"));

  thr_test_window_activate (window, "start-recording", NULL);
  wait_for_label (dialog, "5");
  thr_test_window_activate (window, "stop-recording", NULL);
  thr_test_wait_until (thr_window_get_page (window) != NULL);
  thr_test_window_settle (window);

  g_assert_false (gtk_widget_get_visible (dialog));
  g_assert_cmpuint (thr_document_get_trace (thr_test_window_get_document (window))->entries.length, ==, 2);
  g_assert_true (thr_test_window_shows (window, "preset scheduling; cpus 0; event irq:*; event mock:tick*"));
}

static void
test_refusal (void)
{
  ThrWindow *window = thr_test_window_new (NULL);
  GtkWidget *dialog = open_dialog (window, "refuse");

  thr_test_window_activate (window, "start-recording", NULL);
  wait_for_label (dialog, "No such <event>");
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "start-recording"));
}

int
main (int argc, char **argv)
{
  /* In case a test fails to fill in its own. */
  g_setenv ("THRESHER_RECORD_HELPER", "false", TRUE);
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/record/record", test_record);
  g_test_add_func ("/record/refusal", test_refusal);
  return thr_test_window_run ();
}
