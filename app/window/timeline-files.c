/* Appends, removes and moves files, by editing the page's workspace and opening that. */

#include "app/window/timeline-files.h"

#include "app/window/keeper.h"
#include "app/window/page-workspace.h"
#include "app/window/window.h"
#include "ui/dialogs/files-dialog.h"
#include "ui/graph/time-axis.h"
#include "ui/widgets/file-chooser.h"

#include <glib/gi18n.h>

/* Carries the user's place over from one load of some files to the next. */

ThrOpenRequest *
thr_reload_request_new (ThrTracePage *page)
{
  ThrOpenRequest *request = thr_open_request_new ();

  thr_open_request_take_workspace (request, thr_page_capture_workspace (page));
  request->is_reload = TRUE;
  request->borrowed = thr_keeper_get_borrowed (page);
  return request;
}

gboolean
thr_reload_is_possible (ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = g_array_index (files, ThrSavedFile, i).path;

      if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
thr_reload_watch_files (ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;
  GPtrArray *monitors = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (g_array_index (files, ThrSavedFile, i).path);
      GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      g_signal_connect_object (monitor, "changed", G_CALLBACK (thr_trace_page_check_files), page,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (monitors, monitor);
    }
  return monitors;
}

#define DIALOG_NAME "files"

static ThrWindow *
get_window (ThrTracePage *page)
{
  return THR_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)));
}

static void
show_dialog (ThrTracePage *page, gpointer unused)
{
  ThrFilesDialog *dialog =
      thr_files_dialog_new (thr_trace_page_get_trace (page), thr_trace_page_get_inputs (page)->files->len);

  thr_trace_page_present_dialog (page, DIALOG_NAME, GTK_WINDOW (dialog));
}

/* Takes @workspace. The dialog goes with the old page, so the new one opens it again. */
static void
reopen (ThrTracePage *page, ThrWorkspace *workspace)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  thr_open_request_take_workspace (request, workspace);
  request->is_reload = TRUE;
  if (thr_trace_page_find_dialog (page, DIALOG_NAME) != NULL)
    request->opened = show_dialog;
  thr_window_open (get_window (page), request);
}

/* The range on screen is forgotten, so that the whole of the new timeline shows. */
static void
reopen_whole (ThrTracePage *page, ThrWorkspace *workspace)
{
  workspace->from = workspace->to = THR_NOT_SET;
  reopen (page, workspace);
}

static void
append_uri (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autofree char *path =
      thr_file_actions_find_path (get_window (page), g_variant_get_string (parameter, NULL));
  ThrWorkspace *workspace;

  if (path == NULL)
    return;

  workspace = thr_page_capture_workspace (page);
  thr_workspace_append_file (workspace, path);
  reopen_whole (page, workspace);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_choose_file_for_action (GTK_WIDGET (get_window (page)), _ ("Append Trace"), "win.append-uri");
}

static void
show_files (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  show_dialog (page, NULL);
}

static void
remove_file (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index = g_variant_get_uint32 (parameter);

  if (index >= workspace->files->len || workspace->files->len < 2)
    return;

  thr_workspace_remove_file (workspace, index);
  reopen (page, g_steal_pointer (&workspace));
}

/* Takes @workspace. */
static void
move_file (ThrTracePage *page, ThrWorkspace *workspace, guint index, ThrTime offset)
{
  thr_workspace_move_file (workspace, index, offset);
  reopen_whole (page, workspace);
}

static void
set_offset (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index;
  ThrTime offset;

  g_variant_get (parameter, "(ux)", &index, &offset);
  if (index < workspace->files->len)
    move_file (page, g_steal_pointer (&workspace), index, offset);
}

/* Marker B moves with the file, so it ends up on marker A. */
static void
line_up (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index = g_variant_get_uint32 (parameter);
  ThrTime a = workspace->markers[THR_TIME_MARKER_A], b = workspace->markers[THR_TIME_MARKER_B];
  ThrTime offset;

  if (index >= workspace->files->len || a == THR_NOT_SET || b == THR_NOT_SET)
    return;

  offset = g_array_index (workspace->files, ThrSavedFile, index).time_offset + (a - b);
  workspace->markers[THR_TIME_MARKER_B] = a;
  move_file (page, g_steal_pointer (&workspace), index, offset);
}

static void
update_line_up (ThrTracePage *page)
{
  ThrTime start, end;

  thr_trace_page_enable_action (
      page, "line-up",
      thr_time_markers_get_interval (thr_trace_page_get_view_state (page), &start, &end) && start != end);
}

void
thr_timeline_files_add_actions (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "files", show_files },
    { "append-files", choose_files },
    { "append-uri", append_uri, "s" },
    { "remove-file", remove_file, "u" },
    { "set-offset", set_offset, "(ux)" },
    { "line-up", line_up, "u" },
  };

  if (!thr_reload_is_possible (page))
    return;

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_trace_page_enable_action (page, "remove-file", thr_trace_page_get_inputs (page)->files->len > 1);
  g_signal_connect_object (thr_trace_page_get_view_state (page), "markers-changed",
                           G_CALLBACK (update_line_up), page, G_CONNECT_SWAPPED);
  update_line_up (page);
}
