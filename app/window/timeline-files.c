/* Appends, removes and moves files, by editing the page's workspace and opening that. */

#include "app/window/timeline-files.h"

#include "app/window/file-actions.h"
#include "app/window/file-chooser.h"
#include "app/window/page-workspace.h"
#include "app/window/reload.h"
#include "ui/files/files-dialog.h"

#include <glib/gi18n.h>

#define DIALOG_NAME "files"

static ThrWindow *
get_window (ThrTracePage *page)
{
  return THR_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)));
}

static void
show_dialog (ThrTracePage *page, gpointer unused)
{
  ThrFilesDialog *dialog = thr_files_dialog_new (thr_document_get_trace (thr_trace_page_get_document (page)),
                                                 thr_trace_page_get_inputs (page)->files->len);

  thr_trace_page_present_dialog (page, DIALOG_NAME, GTK_WINDOW (dialog));
}

/* Takes @workspace. The dialog goes with the old page, so the new one opens it again. */
static void
reopen (ThrTracePage *page, ThrWorkspace *workspace)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  thr_open_request_take_workspace (request, workspace);
  if (thr_trace_page_find_dialog (page, DIALOG_NAME) != NULL)
    request->opened = show_dialog;
  thr_window_open (get_window (page), request);
}

void
thr_timeline_files_append (GtkWindow *window, const GSList *files)
{
  ThrTracePage *page = thr_window_get_page (THR_WINDOW (window));
  ThrWorkspace *workspace;

  if (!thr_file_actions_check_local (THR_WINDOW (window), files))
    return;

  workspace = thr_page_capture_workspace (page);
  workspace->from = workspace->to = THR_NOT_SET;
  for (; files != NULL; files = files->next)
    thr_workspace_append_file (workspace, g_file_peek_path (files->data));
  reopen (page, workspace);
}

static void
choose_files (ThrTracePage *page, GVariant *parameter)
{
  thr_choose_trace (GTK_WINDOW (get_window (page)), _ ("Append Trace"), thr_timeline_files_append);
}

static void
show_files (ThrTracePage *page, GVariant *parameter)
{
  show_dialog (page, NULL);
}

static void
remove_file (ThrTracePage *page, GVariant *parameter)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index = g_variant_get_uint32 (parameter);

  if (index >= workspace->files->len || workspace->files->len < 2)
    return;

  thr_workspace_remove_file (workspace, index);
  reopen (page, g_steal_pointer (&workspace));
}

static void
set_offset (ThrTracePage *page, GVariant *parameter)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index;
  ThrTime offset;

  g_variant_get (parameter, "(ux)", &index, &offset);
  if (index >= workspace->files->len)
    return;

  g_array_index (workspace->files, ThrSavedFile, index).time_offset =
      CLAMP (offset, -THR_TIME_MAX, THR_TIME_MAX);
  workspace->from = workspace->to = THR_NOT_SET;
  reopen (page, g_steal_pointer (&workspace));
}

/* Marker B moves with the file, so it ends up on marker A. */
static void
line_up (ThrTracePage *page, GVariant *parameter)
{
  g_autoptr (ThrWorkspace) workspace = thr_page_capture_workspace (page);
  guint index = g_variant_get_uint32 (parameter);
  ThrTime a = workspace->markers[THR_MARKER_A], b = workspace->markers[THR_MARKER_B];
  ThrTime *offset;

  if (index >= workspace->files->len || a == THR_NOT_SET || b == THR_NOT_SET)
    return;

  offset = &g_array_index (workspace->files, ThrSavedFile, index).time_offset;
  *offset = CLAMP (*offset + (a - b), -THR_TIME_MAX, THR_TIME_MAX);
  workspace->markers[THR_MARKER_B] = a;
  workspace->from = workspace->to = THR_NOT_SET;
  reopen (page, g_steal_pointer (&workspace));
}

static void
set_enabled (ThrTracePage *page, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (thr_trace_page_get_actions (page), name)), enabled);
}

static void
update_line_up (ThrTracePage *page)
{
  ThrViewState *view = thr_trace_page_get_view_state (page);
  ThrTime a, b;

  set_enabled (page, "line-up",
               thr_view_state_get_marker (view, THR_MARKER_A, &a)
                   && thr_view_state_get_marker (view, THR_MARKER_B, &b) && a != b);
}

void
thr_timeline_files_add_actions (ThrTracePage *page)
{
  static const struct
  {
    const char *name;
    void (*activate) (ThrTracePage *page, GVariant *parameter);
    const char *parameter_type;
  } commands[] = {
    { "files", show_files },
    { "append-files", choose_files },
    { "remove-file", remove_file, "u" },
    { "set-offset", set_offset, "(ux)" },
    { "line-up", line_up, "u" },
  };
  gboolean is_possible = thr_reload_is_possible (page);

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (GSimpleAction) action =
          g_simple_action_new (commands[i].name, (const GVariantType *) commands[i].parameter_type);

      g_simple_action_set_enabled (action, is_possible);
      g_signal_connect_object (action, "activate", G_CALLBACK (commands[i].activate), page,
                               G_CONNECT_SWAPPED);
      g_action_map_add_action (thr_trace_page_get_actions (page), G_ACTION (action));
    }
  if (!is_possible)
    return;

  set_enabled (page, "remove-file", thr_trace_page_get_inputs (page)->files->len > 1);
  g_signal_connect_object (thr_trace_page_get_view_state (page), "markers-changed",
                           G_CALLBACK (update_line_up), page, G_CONNECT_SWAPPED);
  update_line_up (page);
}
