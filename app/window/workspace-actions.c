/* Actions that save a workspace, and save and load rules. Loading replaces the present rules, as one
 * step to undo. */

#include "app/window/page-actions.h"

#include "core/base/error.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/file-chooser.h"
#include "ui/writes.h"

#include <adwaita.h>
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
  char *message; /* of success */
  ThrTrace *trace;

  /* For saving. */
  ThrWorkspace *workspace;
  ThrInputSet *open_traces;
  gboolean is_whole;

  /* From loading. */
  ThrFilter *filter;
  GPtrArray *warnings;
} Transfer;

static Transfer *
transfer_new (ThrTracePage *page, const char *path)
{
  Transfer transfer = { g_strdup (path), .trace = thr_trace_ref (thr_trace_page_get_trace (page)),
                        .warnings = g_ptr_array_new_with_free_func (g_free) };

  return g_memdup2 (&transfer, sizeof transfer);
}

static void
transfer_free (gpointer data)
{
  Transfer *transfer = data;

  g_ptr_array_unref (transfer->warnings);
  g_clear_pointer (&transfer->filter, thr_filter_unref);
  g_clear_pointer (&transfer->workspace, thr_workspace_free);
  g_clear_pointer (&transfer->open_traces, thr_input_set_free);
  thr_trace_unref (transfer->trace);
  g_free (transfer->message);
  g_free (transfer->path);
  g_free (transfer);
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

static gboolean
write_file (gpointer data, ThrJob *job, GError **error)
{
  Transfer *transfer = data;
  g_autofree char *name = thr_path_describe (transfer->path);

  transfer->message = g_strdup_printf (_ ("Saved “%s”"), name);
  return transfer->is_whole
             ? thr_workspace_save (transfer->workspace, transfer->path, transfer->open_traces, error)
             : thr_workspace_save_rules (transfer->workspace, transfer->path, transfer->open_traces, error);
}

static void start_saving (ThrTracePage *page, const char *path, Saving what);

static void
on_answer (ThrTracePage *page, const char *response)
{
  if (g_str_equal (response, "replace"))
    start_saving (page, thr_trace_page_get_workspace_path (page), SAVE_OVER_CHANGES);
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
  thr_follow (page, dialog, "response", on_answer);
  thr_trace_page_present_dialog (page, "replace-workspace", GTK_WINDOW (dialog));
}

static void
finish_writing (gpointer page, gpointer data, const GError *error)
{
  const Transfer *transfer = data;

  if (error == NULL && transfer->is_whole)
    {
      thr_trace_page_set_origin (page, transfer->workspace);
      thr_input_set_add_path (thr_widget_get_inputs (GTK_WIDGET (page)), transfer->path);
    }

  if (g_error_matches (error, THR_ERROR, THR_ERROR_CHANGED))
    ask_before_replacing (page, transfer->path);
  else
    thr_trace_page_show_outcome (page, transfer->message, error);
}

static void
start_saving (ThrTracePage *page, const char *path, Saving what)
{
  static const ThrJobClass class = { write_file, finish_writing, transfer_free };
  Transfer *transfer = transfer_new (page, path);

  transfer->workspace = thr_trace_page_capture (page);
  transfer->open_traces = list_open_traces ();
  transfer->is_whole = what != SAVE_RULES;
  if (what == SAVE_OVER_CHANGES)
    thr_workspace_set_origin (transfer->workspace, NULL, NULL);
  thr_widget_start_write (NULL, GTK_WIDGET (page), &class, transfer, path);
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

static gboolean
read_rules (gpointer data, ThrJob *job, GError **error)
{
  Transfer *transfer = data;
  g_autofree char *name = thr_path_describe (transfer->path);
  g_autoptr (ThrWorkspace) rules = thr_workspace_read_rules (transfer->path, error);

  if (rules == NULL)
    return FALSE;

  transfer->filter = thr_workspace_apply (rules, transfer->trace, NULL, transfer->warnings);
  transfer->message = g_strdup_printf (_ ("Loaded “%s”"), name);
  return TRUE;
}

static void
finish_reading (gpointer page, gpointer data, const GError *error)
{
  const Transfer *transfer = data;

  /* The rules hold ids, which mean nothing in a trace that has been swapped in since. */
  if (transfer->trace != thr_trace_page_get_trace (page))
    return;

  thr_trace_page_show_outcome (page, transfer->message, error);
  if (error == NULL)
    {
      thr_document_set_filter (thr_trace_page_get_document (page), transfer->filter);
      thr_input_set_add_path (thr_widget_get_inputs (GTK_WIDGET (page)), transfer->path);
    }
  if (transfer->warnings->len > 0)
    thr_trace_page_show_warnings (page, transfer->warnings);
}

static void
ask_where (ThrTracePage *page, const char *title, const char *suffix, ThrSavePathFunc chosen)
{
  g_autofree char *name = thr_trace_page_suggest_name (page, suffix);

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
      parameter != NULL ? g_variant_get_string (parameter, NULL) : thr_trace_page_get_workspace_path (page);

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
  static const ThrJobClass class = { read_rules, finish_reading, transfer_free };
  g_autoptr (GError) error = NULL;
  g_autofree char *path = thr_uri_get_local_path (g_variant_get_string (parameter, NULL), &error);

  if (path != NULL)
    thr_job_start (NULL, page, &class, transfer_new (page, path));
  else
    thr_trace_page_show_outcome (page, NULL, error);
}

static const GActionEntry workspace_actions[] = {
  { "save-workspace", save_workspace },
  { "save-workspace-as", save_workspace_as },
  { "save-workspace-to", save_workspace, "s" },
};

/* A workspace cannot name a pipe. */
static void
on_opened (ThrTracePage *page)
{
  for (gsize i = 0; i < G_N_ELEMENTS (workspace_actions); i++)
    thr_trace_page_enable_action (page, workspace_actions[i].name, thr_trace_page_can_reload (page));
}

void
thr_workspace_actions_add (ThrTracePage *page)
{
  static const GActionEntry rule_actions[] = {
    { "save-rules", save_rules },
    { "save-rules-to", save_rules, "s" },
    { "load-rules", load_rules },
    { "load-rules-uri", load_rules_uri, "s" },
  };

  thr_trace_page_add_actions (page, workspace_actions, G_N_ELEMENTS (workspace_actions));
  thr_trace_page_add_actions (page, rule_actions, G_N_ELEMENTS (rule_actions));
  g_signal_connect (page, "opened", G_CALLBACK (on_opened), NULL);
}
