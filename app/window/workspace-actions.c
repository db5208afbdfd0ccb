/* Saves workspaces, and saves and loads sets of rules. */

#include "app/window/workspace-actions.h"

#include "app/window/file-chooser.h"
#include "app/window/page-workspace.h"
#include "app/window/reload.h"
#include "app/window/window.h"
#include "ui/save-dialog.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

typedef struct
{
  char *path;
  ThrTrace *trace;
  ThrWorkspace *workspace; /* to save */
  gboolean is_whole;
  GPtrArray *warnings; /* of loading */
  GWeakRef page;       /* a worker must not be the one to free a widget */
} Job;

static Job *
job_new (ThrTracePage *page, const char *path)
{
  Job *job = g_new0 (Job, 1);

  job->path = g_strdup (path);
  job->trace = thr_trace_ref (thr_document_get_trace (thr_trace_page_get_document (page)));
  job->warnings = g_ptr_array_new_with_free_func (g_free);
  g_weak_ref_init (&job->page, page);
  return job;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_weak_ref_clear (&job->page);
  g_ptr_array_unref (job->warnings);
  g_clear_pointer (&job->workspace, thr_workspace_free);
  thr_trace_unref (job->trace);
  g_free (job->path);
  g_free (job);
}

/* The program outlasts the job, so closing the window right after Save loses nothing. */
static void
start_job (Job *job, GTaskThreadFunc work, GAsyncReadyCallback callback)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, job);

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, work);
}

/* Returns a reference to the page, unless there is an error to show or the page is gone. */
static ThrTracePage *
finish_job (Job *job, const GError *error)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));
  g_autoptr (ThrTracePage) page = g_weak_ref_get (&job->page);
  gpointer window = page != NULL ? gtk_widget_get_root (GTK_WIDGET (page)) : NULL;

  g_application_release (g_application_get_default ());
  if (error == NULL)
    return window != NULL ? g_steal_pointer (&page) : NULL;

  if (window != NULL || THR_IS_WINDOW (active))
    thr_window_show_error (window != NULL ? window : (gpointer) active, error->message);
  else
    g_message ("%s", error->message);
  return NULL;
}

static void
write_file (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;

  thr_workspace_take_fingerprints (job->workspace, job->trace);
  if ((job->is_whole ? thr_workspace_save : thr_workspace_save_rules) (job->workspace, job->path, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracePage) page = NULL;
  g_autofree char *name = g_filename_display_basename (job->path);

  g_task_propagate_boolean (G_TASK (result), &error);
  page = finish_job (job, error);
  if (page == NULL)
    return;

  if (job->is_whole)
    thr_page_set_workspace_path (page, job->path);
  thr_widget_show_toast (GTK_WIDGET (page), _ ("Saved “%s”"), name);
}

static void
start_saving (ThrTracePage *page, const char *path, gboolean is_whole)
{
  Job *job = job_new (page, path);

  job->workspace = thr_page_capture_workspace (page);
  job->is_whole = is_whole;
  start_job (job, write_file, on_written);
}

void
thr_page_save_workspace (ThrTracePage *page, const char *path)
{
  start_saving (page, path, TRUE);
}

void
thr_page_save_rules (ThrTracePage *page, const char *path)
{
  start_saving (page, path, FALSE);
}

static void
read_rules (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  g_autoptr (ThrWorkspace) rules = thr_workspace_read_rules (job->path, &error);

  if (rules != NULL)
    g_task_return_pointer (task, thr_workspace_apply (rules, job->trace, NULL, job->warnings),
                           (GDestroyNotify) thr_filter_unref);
  else
    g_task_return_error (task, error);
}

static void
on_rules_read (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrFilter) filter = g_task_propagate_pointer (G_TASK (result), &error);
  g_autoptr (ThrTracePage) page = finish_job (job, error);

  if (page == NULL)
    return;

  thr_document_set_filter (thr_trace_page_get_document (page), filter);
  if (job->warnings->len > 0)
    thr_trace_page_show_warnings (page, job->warnings);
}

void
thr_page_load_rules (ThrTracePage *page, const char *path)
{
  start_job (job_new (page, path), read_rules, on_rules_read);
}

/* "trace.workspace.json" for trace.dat. */
static char *
suggest_name (ThrTracePage *page, const char *suffix)
{
  const char *path = g_array_index (thr_trace_page_get_inputs (page)->files, ThrOpenFile, 0).path;
  g_autofree char *name = g_filename_display_basename (g_str_equal (path, "-") ? "trace" : path);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return g_strconcat (name, suffix, NULL);
}

static void
save_workspace_as (ThrTracePage *page)
{
  g_autofree char *name = suggest_name (page, ".workspace.json");

  thr_choose_save_path (GTK_WIDGET (page), _ ("Save Workspace"), name,
                        (ThrSavePathFunc) thr_page_save_workspace);
}

static void
save_workspace (ThrTracePage *page)
{
  if (thr_page_get_workspace_path (page) != NULL)
    thr_page_save_workspace (page, thr_page_get_workspace_path (page));
  else
    save_workspace_as (page);
}

static void
save_rules (ThrTracePage *page)
{
  g_autofree char *name = suggest_name (page, ".rules.json");

  thr_choose_save_path (GTK_WIDGET (page), _ ("Save Rules"), name, (ThrSavePathFunc) thr_page_save_rules);
}

static void
on_rules_chosen (GtkWindow *window, const GSList *files)
{
  if (files != NULL && g_file_peek_path (files->data) != NULL)
    thr_page_load_rules (thr_window_get_page (THR_WINDOW (window)), g_file_peek_path (files->data));
}

static void
load_rules (ThrTracePage *page)
{
  thr_choose_trace (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (page))), _ ("Load Rules"), on_rules_chosen);
}

void
thr_workspace_actions_add (ThrTracePage *page)
{
  static const struct
  {
    const char *name;
    void (*activate) (ThrTracePage *page);
    gboolean needs_files; /* a workspace cannot name a pipe */
  } commands[] = {
    { "save-workspace", save_workspace, TRUE },
    { "save-workspace-as", save_workspace_as, TRUE },
    { "save-rules", save_rules },
    { "load-rules", load_rules },
  };

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (commands[i].name, NULL);

      g_simple_action_set_enabled (action, !commands[i].needs_files || thr_reload_is_possible (page));
      g_signal_connect_object (action, "activate", G_CALLBACK (commands[i].activate), page,
                               G_CONNECT_SWAPPED);
      g_action_map_add_action (thr_trace_page_get_actions (page), G_ACTION (action));
    }
}
