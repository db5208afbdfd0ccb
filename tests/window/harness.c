/* Starts the application, and drives its windows through their actions. */

#include "tests/window/harness.h"

static ThrApplication *application;

void
thr_test_window_init (int *argc, char ***argv)
{
  g_autoptr (GError) error = NULL;

  g_test_init (argc, argv, NULL);
  application = thr_application_new (&error);
  g_assert_no_error (error);
  g_application_register (G_APPLICATION (application), NULL, &error);
  g_assert_no_error (error);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
}

int
thr_test_window_run (void)
{
  int status = g_test_run ();

  g_clear_object (&application);
  return status;
}

ThrWindow *
thr_test_window_new (const char *path)
{
  ThrWindow *window = thr_window_new (GTK_APPLICATION (application));

  g_test_queue_destroy ((GDestroyNotify) gtk_window_destroy, window);
  gtk_window_present (GTK_WINDOW (window));
  if (path != NULL)
    thr_test_window_open (window, path);
  thr_test_window_settle (window);
  return window;
}

void
thr_test_window_open (ThrWindow *window, const char *path)
{
  thr_test_window_give_file (window, "open-uri", path);
}

void
thr_test_window_give_file (ThrWindow *window, const char *action, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);

  thr_test_window_activate (window, action, "s", uri);
}

void
thr_test_window_activate (ThrWindow *window, const char *action, const char *format, ...)
{
  GVariant *parameter = NULL;
  va_list arguments;

  va_start (arguments, format);
  if (format != NULL)
    parameter = g_variant_new_va (format, NULL, &arguments);
  va_end (arguments);

  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), action));
  g_action_group_activate_action (G_ACTION_GROUP (window), action, parameter);
  thr_test_window_settle (window);
}

void
thr_test_window_settle (ThrWindow *window)
{
  thr_test_wait_until (!thr_window_is_loading (window));
  if (thr_window_get_page (window) != NULL)
    {
      ThrDocument *document = thr_test_window_get_document (window);

      thr_document_build_tracks (document);
      thr_test_wait_until (!thr_document_is_applying (document)
                           && thr_document_get_tracks (document) != NULL);
    }
  thr_test_wait_for_frame (GTK_WIDGET (window));
}

ThrDocument *
thr_test_window_get_document (ThrWindow *window)
{
  return thr_trace_page_get_document (thr_window_get_page (window));
}

ThrTabPane *
thr_test_window_get_tabs (ThrWindow *window)
{
  return thr_trace_page_get_tabs (thr_window_get_page (window));
}

ThrViewState *
thr_test_window_get_view_state (ThrWindow *window)
{
  return thr_trace_page_get_view_state (thr_window_get_page (window));
}

gboolean
thr_test_window_shows (ThrWindow *window, const char *pattern)
{
  return thr_test_find_label (GTK_WIDGET (window), pattern) != NULL;
}
