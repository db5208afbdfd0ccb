/* Saves workspaces, and saves and loads sets of rules. */

#include "app/window/workspace-actions.h"

#include "app/window/page-job.h"
#include "app/window/page-workspace.h"
#include "app/window/timeline-files.h"
#include "app/window/window.h"
#include "core/base/error.h"
#include "ui/inputs.h"
#include "ui/widgets/file-chooser.h"

#include <glib/gi18n.h>

typedef enum
{
  SAVE_RULES,
  SAVE_WORKSPACE,
  SAVE_OVER_CHANGES, /* a workspace, once the user has agreed to that */
} Saving;

typedef struct
{
  char *path;
  ThrTrace *trace;

  /* For saving. */
  ThrWorkspace *workspace;
  ThrInputSet *open_traces;
  gboolean is_whole;
  gboolean has_changed_on_disk;

  /* From loading. */
  ThrFilter *filter;
  GPtrArray *warnings;
} Job;

static Job *
job_new (ThrTracePage *page, const char *path)
{
  Job job = { g_strdup (path), thr_trace_ref (thr_trace_page_get_trace (page)),
              .warnings = g_ptr_array_new_with_free_func (g_free) };

  return g_memdup2 (&job, sizeof job);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_ptr_array_unref (job->warnings);
  g_clear_pointer (&job->filter, thr_filter_unref);
  g_clear_pointer (&job->workspace, thr_workspace_free);
  g_clear_pointer (&job->open_traces, thr_input_set_free);
  thr_trace_unref (job->trace);
  g_free (job->path);
  g_free (job);
}

/* Those of every window. */
static ThrInputSet *
list_open_traces (void)
{
  const GList *link = gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ()));
  ThrInputSet *traces = thr_input_set_new ();

  for (; link != NULL; link = link->next)
    {
      g_autoptr (ThrInputSet) inputs = thr_widget_list_inputs (link->data);

      thr_input_set_add_all (traces, inputs, FALSE);
    }

  /* Workspaces and rule files are among the inputs, and are there to be saved again. */
  thr_input_set_keep_opened (traces);
  return traces;
}

static char *
write_file (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  g_autofree char *name = thr_path_describe (job->path);

  if (job->is_whole ? thr_workspace_save (job->workspace, job->path, job->open_traces, error)
                    : thr_workspace_save_rules (job->workspace, job->path, job->open_traces, error))
    return g_strdup_printf (_ ("Saved “%s”"), name);

  /* That is a question for the user, and no error to show. */
  job->has_changed_on_disk = g_error_matches (*error, THR_ERROR, THR_ERROR_CHANGED);
  if (job->has_changed_on_disk)
    {
      g_clear_error (error);
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
    }
  return NULL;
}

static void start_saving (ThrTracePage *page, const char *path, Saving what);

static void
on_answer (ThrTracePage *page, const char *response)
{
  if (g_str_equal (response, "replace"))
    start_saving (page, thr_page_get_workspace_path (page), SAVE_OVER_CHANGES);
  else if (g_str_equal (response, "save-as"))
    gtk_widget_activate_action (GTK_WIDGET (page), "win.save-workspace-as", NULL);
}

static void
ask_before_replacing (ThrTracePage *page, const char *path)
{
  g_autofree char *name = thr_path_describe (path);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (NULL, _ ("Replace Changed Workspace?"), NULL));

  adw_message_dialog_format_body (
      dialog,
      _ ("“%s” has changed on disk since you opened or saved it. Replacing it discards those changes."),
      name);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "replace", _ ("_Replace"), "save-as",
                                    _ ("Save _As…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "save-as");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answer), page, G_CONNECT_SWAPPED);
  thr_trace_page_present_dialog (page, "replace-workspace", GTK_WINDOW (dialog));
}

static void
finish_writing (ThrTracePage *page, gpointer data, gboolean succeeded)
{
  const Job *job = data;

  if (succeeded && job->is_whole)
    {
      thr_page_set_origin (page, job->workspace);
      thr_input_set_add_path (thr_widget_get_inputs (GTK_WIDGET (page)), job->path);
    }
  else if (job->has_changed_on_disk)
    ask_before_replacing (page, job->path);
}

static void
start_saving (ThrTracePage *page, const char *path, Saving what)
{
  static const ThrPageJobClass class = { write_file, finish_writing, job_free };
  Job *job = job_new (page, path);

  job->workspace = thr_page_capture_workspace (page);
  job->open_traces = list_open_traces ();
  job->is_whole = what != SAVE_RULES;
  if (what == SAVE_OVER_CHANGES)
    thr_workspace_set_origin (job->workspace, NULL, NULL);
  thr_page_job_start (page, &class, job, path, NULL);
}

static void
start_saving_workspace (GtkWidget *page, const char *path)
{
  start_saving (THR_TRACE_PAGE (page), path, SAVE_WORKSPACE);
}

static void
start_saving_rules (GtkWidget *page, const char *path)
{
  start_saving (THR_TRACE_PAGE (page), path, SAVE_RULES);
}

static char *
read_rules (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  g_autofree char *name = thr_path_describe (job->path);
  g_autoptr (ThrWorkspace) rules = thr_workspace_read_rules (job->path, error);

  if (rules == NULL)
    return NULL;

  job->filter = thr_workspace_apply (rules, job->trace, NULL, job->warnings);
  return g_strdup_printf (_ ("Loaded “%s”"), name);
}

static void
finish_reading (ThrTracePage *page, gpointer data, gboolean succeeded)
{
  const Job *job = data;

  if (succeeded)
    {
      thr_document_set_filter (thr_trace_page_get_document (page), job->filter);
      thr_input_set_add_path (thr_widget_get_inputs (GTK_WIDGET (page)), job->path);
    }
  if (job->warnings->len > 0)
    thr_trace_page_show_warnings (page, job->warnings);
}

static void
ask_where (ThrTracePage *page, const char *title, const char *suffix, ThrSavePathFunc chosen)
{
  g_autofree char *name = thr_open_files_suggest_name (thr_trace_page_get_inputs (page)->files, suffix);

  thr_choose_save_path (GTK_WIDGET (page), title, name, chosen);
}

static void
save_workspace_as (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ask_where (page, _ ("Save Workspace"), ".workspace.json", start_saving_workspace);
}

static void
save_workspace (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const char *path =
      parameter != NULL ? g_variant_get_string (parameter, NULL) : thr_page_get_workspace_path (page);

  if (path != NULL)
    start_saving_workspace (page, path);
  else
    save_workspace_as (action, NULL, page);
}

static void
save_rules (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  if (parameter != NULL)
    start_saving_rules (page, g_variant_get_string (parameter, NULL));
  else
    ask_where (page, _ ("Save Rules"), ".rules.json", start_saving_rules);
}

static void
load_rules (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_choose_file_for_action (GTK_WIDGET (gtk_widget_get_root (page)), _ ("Load Rules"),
                              "win.load-rules-uri");
}

static void
load_rules_uri (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  static const ThrPageJobClass class = { read_rules, finish_reading, job_free };
  g_autofree char *path = thr_file_actions_find_path (THR_WINDOW (gtk_widget_get_root (page)),
                                                      g_variant_get_string (parameter, NULL));

  if (path != NULL)
    thr_page_job_start (page, &class, job_new (page, path), NULL, NULL);
}

void
thr_workspace_actions_add (ThrTracePage *page)
{
  static const GActionEntry workspace_actions[] = {
    { "save-workspace", save_workspace },
    { "save-workspace-as", save_workspace_as },
    { "save-workspace-to", save_workspace, "s" },
  };
  static const GActionEntry rule_actions[] = {
    { "save-rules", save_rules },
    { "save-rules-to", save_rules, "s" },
    { "load-rules", load_rules },
    { "load-rules-uri", load_rules_uri, "s" },
  };

  /* A workspace cannot name a pipe. */
  if (thr_reload_is_possible (page))
    thr_trace_page_add_actions (page, workspace_actions, G_N_ELEMENTS (workspace_actions));
  thr_trace_page_add_actions (page, rule_actions, G_N_ELEMENTS (rule_actions));
}
