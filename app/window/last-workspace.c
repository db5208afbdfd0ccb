/* Saves a page's workspace as its window closes. */

#include "app/window/last-workspace.h"

#include "app/window/page-workspace.h"
#include "app/window/timeline-files.h"
#include "core/session/trace-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

char *
thr_last_workspace_get_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "thresher", "last-workspace.json", NULL);
}

gboolean
thr_last_workspace_is_at (const char *path)
{
  g_autofree char *last = thr_last_workspace_get_path ();

  return thr_path_is_same_file (path, last);
}

gboolean
thr_last_workspace_request (ThrOpenRequest *request, GError **error)
{
  g_autofree char *path = thr_last_workspace_get_path ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("There is no last workspace yet. One is saved when a window with a trace is closed."));
      return FALSE;
    }

  thr_open_request_add_file (request, path, 0);
  request->is_saved_work = TRUE;
  return TRUE;
}

/* One that cannot be read may be a newer Thresher's, so it is moved aside, not overwritten. */
static gboolean
make_way (const char *path)
{
  g_autoptr (ThrWorkspace) old = thr_workspace_read (path, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *aside = NULL;

  if (old != NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
    return g_mkdir_with_parents (folder, 0700) == 0;

  aside = thr_workspace_set_aside (path);
  return aside != NULL;
}

/* This blocks, as the program may be about to end. */
void
thr_last_workspace_save (ThrTracePage *page)
{
  g_autofree char *path = thr_last_workspace_get_path ();
  g_autoptr (ThrWorkspace) workspace = NULL;
  g_autoptr (GError) error = NULL;

  if (!thr_reload_is_possible (page) || !make_way (path))
    return;

  workspace = thr_page_capture_workspace (page);
  if (!thr_workspace_save_privately (workspace, path, &error))
    g_printerr ("thresher: %s\n", error->message);
}
