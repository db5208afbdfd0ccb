/* Turns the user's choice of files into a request to open them. */

#include "app/window/file-actions.h"

#include "app/installation.h"
#include "app/window/last-workspace.h"
#include "app/window/reload.h"
#include "ui/file-chooser.h"

#include <glib/gi18n.h>

static char *
find_path (ThrWindow *window, GFile *file)
{
  char *path = g_file_get_path (file);

  if (path == NULL)
    {
      g_autofree char *name = g_file_get_parse_name (file);
      g_autofree char *message = g_strdup_printf (_ ("%s: Only local files can be opened"), name);

      thr_window_show_error (window, message);
    }
  return path;
}

char *
thr_file_actions_find_path (ThrWindow *window, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  return find_path (window, file);
}

/* @files is a list of GFile. */
static void
open_files (GtkWidget *window, const GSList *files)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  for (; files != NULL; files = files->next)
    {
      g_autofree char *path = find_path (THR_WINDOW (window), files->data);

      if (path == NULL)
        return;
      thr_open_request_add_file (request, path, 0);
    }
  if (request->files->len > 0)
    thr_window_open (THR_WINDOW (window), request);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_choose_files (window, _ ("Open Traces"), open_files);
}

static void
open_uri (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  open_files (window, &(GSList){ .data = file });
}

static void
open_sample (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *path = thr_installation_find_sample ();
  g_autoptr (GFile) file = g_file_new_for_path (path);

  open_files (window, &(GSList){ .data = file });
}

static void
open_last (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();
  g_autoptr (GError) error = NULL;

  if (thr_last_workspace_request (request, &error))
    thr_window_open (window, request);
  else
    thr_window_show_error (window, error->message);
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (ThrOpenRequest) request = thr_reload_request_new (thr_window_get_page (window));

  thr_window_open (window, request);
}

static void
cancel_loading (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_window_cancel_loading (window);
}

static gboolean
on_drop (GtkWidget *window, const GValue *value)
{
  /* A GdkFileList is a GSList of GFile. */
  open_files (window, g_value_get_boxed (value));
  return TRUE;
}

void
thr_file_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = {
    { "open", choose_files },   { "open-uri", open_uri, "s" }, { "open-sample", open_sample },
    { "open-last", open_last }, { "reload", reload },          { "cancel-loading", cancel_loading },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}
