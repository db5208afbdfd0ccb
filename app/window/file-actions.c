/* Actions that append, remove and move files. Each edits the page's workspace, and opens that. */

#include "app/window/page-actions.h"

#include "ui/dialogs/files-dialog.h"
#include "ui/signals.h"
#include "ui/widgets/file-chooser.h"

#include <glib/gi18n.h>

/* Takes @workspace. */
static void
reopen (ThrTracePage *page, ThrWorkspace *workspace)
{
  g_autoptr (ThrSession) session = thr_session_new ();

  thr_session_take_workspace (session, workspace);
  thr_trace_page_reopen (page, session);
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
  g_autoptr (GError) error = NULL;
  g_autofree char *path = thr_uri_get_local_path (g_variant_get_string (parameter, NULL), &error);
  ThrWorkspace *workspace;

  if (path == NULL)
    {
      thr_trace_page_show_outcome (page, NULL, error);
      return;
    }

  workspace = thr_trace_page_capture (page);
  thr_workspace_append_file (workspace, path);
  reopen_whole (page, workspace);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_choose_file_for_action (GTK_WIDGET (gtk_widget_get_root (page)), _ ("Append Trace"), "win.append-uri");
}

static void
show_files (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_trace_page_present_dialog (page, "files",
                                 GTK_WINDOW (thr_files_dialog_new (thr_trace_page_get_document (page))));
}

static void
remove_file (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (ThrWorkspace) workspace = thr_trace_page_capture (page);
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
  g_autoptr (ThrWorkspace) workspace = thr_trace_page_capture (page);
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
  g_autoptr (ThrWorkspace) workspace = thr_trace_page_capture (page);
  guint index = g_variant_get_uint32 (parameter);
  ThrTime a = workspace->markers[THR_TIME_MARKER_A], b = workspace->markers[THR_TIME_MARKER_B];
  ThrTime offset;

  if (index >= workspace->files->len || a == THR_NOT_SET || b == THR_NOT_SET)
    return;

  offset = g_array_index (workspace->files, ThrSavedFile, index).time_offset + (a - b);
  workspace->markers[THR_TIME_MARKER_B] = a;
  move_file (page, g_steal_pointer (&workspace), index, offset);
}

/* Each later file moves so that its first event meets that of the first file. */
static void
align_starts (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  ThrWorkspace *workspace = thr_trace_page_capture (page);
  ThrTime target = thr_trace_find_file_start (trace, trace->sources->pdata[0]);

  for (guint i = 1; i < workspace->files->len && target != THR_TIME_MAX; i++)
    {
      ThrTime start = thr_trace_find_file_start (trace, trace->sources->pdata[i]);

      if (start != THR_TIME_MAX)
        thr_workspace_move_file (
            workspace, i, g_array_index (workspace->files, ThrSavedFile, i).time_offset + (target - start));
    }
  reopen_whole (page, workspace);
}

static void
update_line_up (ThrTracePage *page)
{
  ThrTime start, end;

  thr_trace_page_enable_action (
      page, "line-up",
      thr_trace_page_can_reload (page)
          && thr_view_state_get_marked_interval (thr_trace_page_get_view_state (page), &start, &end)
          && start != end);
}

static const GActionEntry actions[] = {
  { "files", show_files },
  { "append-files", choose_files },
  { "append-uri", append_uri, "s" },
  { "remove-file", remove_file, "u" },
  { "set-offset", set_offset, "(ux)" },
  { "line-up", line_up, "u" },
  { "align-starts", align_starts },
};

static void
on_opened (ThrTracePage *page)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    thr_trace_page_enable_action (page, actions[i].name, thr_trace_page_can_reload (page));
  if (thr_trace_page_get_files (page)->len < 2)
    {
      thr_trace_page_enable_action (page, "remove-file", FALSE);
      thr_trace_page_enable_action (page, "align-starts", FALSE);
    }
  update_line_up (page);
}

void
thr_file_actions_add (ThrTracePage *page)
{
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_signal_connect (page, "opened", G_CALLBACK (on_opened), NULL);
  thr_follow (page, thr_trace_page_get_view_state (page), "markers-changed", update_line_up);
}
