/* Starts the application, and drives its windows through their actions. */

#include "tests/window/harness.h"

#include "app/window/keeper.h"

static ThrApplication *application;
static char *state_folder; /* NULL in a subprocess, which shares that of its parent */
static gboolean will_forget_work;

static void
remove_folder (const char *path)
{
  const char *command[] = { "rm", "-rf", "--", path, NULL };
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                               &status, NULL));
  g_assert_cmpint (status, ==, 0);
}

static void
forget_kept_work (gpointer unused)
{
  g_autofree char *folder = thr_get_kept_work_folder ();

  thr_keeper_wait ();
  remove_folder (folder);
  will_forget_work = FALSE;
}

void
thr_test_window_init (int *argc, char ***argv)
{
  g_autoptr (GError) error = NULL;

  g_test_init (argc, argv, NULL);
  if (!g_test_subprocess ())
    {
      state_folder = g_dir_make_tmp ("thresher-state-XXXXXX", &error);
      g_assert_no_error (error);
      g_setenv ("XDG_STATE_HOME", state_folder, TRUE);
      g_assert_cmpstr (g_get_user_state_dir (), ==, state_folder);
    }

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
  thr_keeper_wait ();
  if (state_folder != NULL)
    remove_folder (state_folder);
  g_clear_pointer (&state_folder, g_free);
  return status;
}

ThrWindow *
thr_test_window_new (const char *path)
{
  ThrWindow *window = thr_window_new (GTK_APPLICATION (application));

  /* It runs after what is queued later, and so once the test's windows have gone. */
  if (!will_forget_work)
    g_test_queue_destroy (forget_kept_work, NULL);
  will_forget_work = TRUE;

  /* A test may close it itself. */
  g_test_queue_unref (g_object_ref (window));
  g_test_queue_destroy ((GDestroyNotify) gtk_window_destroy, window);
  gtk_window_present (GTK_WINDOW (window));
  if (path != NULL)
    thr_test_window_open (window, path);
  thr_test_window_settle (window);
  return window;
}

ThrWindow *
thr_test_window_start (ThrCommandLine *options, const char *line)
{
  ThrWindow *window = thr_test_window_new (NULL);
  g_autoptr (GString) command = g_string_new (line);
  g_autofree char *data = g_shell_quote (thr_test_get_data_path (""));
  g_autoptr (ThrSession) session = NULL;
  g_auto (GStrv) words = NULL;
  g_autofree char **argv = NULL;
  int argc;

  g_string_replace (command, "DATA", data, 0);
  g_assert_true (g_shell_parse_argv (command->str, &argc, &words, NULL));
  argv = g_memdup2 (words, (argc + 1) * sizeof *words);
  g_assert_true (thr_command_line_parse (options, &argc, &argv, NULL));

  session = thr_command_line_make_session (options, NULL);
  thr_window_open (window, session);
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
