/* Opens the export dialog. */

#include "app/window/export-actions.h"

#include "app/window/page-job.h"
#include "app/window/page-workspace.h"
#include "core/export/crop.h"
#include "core/session/workspace-file.h"
#include "ui/dialogs/export-dialog.h"
#include "ui/inputs.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/progress-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* Runs a crop on a worker, with a dialog of its progress if it takes long. */

#define DIALOG_NAME "crop"
#define DIALOG_DELAY_MS 300

typedef struct
{
  ThrVisibility *visibility; /* holds the trace, and the entries */
  ThrCrop crop;
  ThrInputSet *inputs;
  char *path, *name;
  ThrWorkspace *workspace; /* to save beside the part */
  GPtrArray *warnings;
  ThrProgress progress;

  /* For the main thread alone. */
  ThrTracePage *page; /* weak */
  GCancellable *cancellable;
  guint dialog_source;
} Job;

static const char *const starting_actions[] = { "crop-range", "crop-range-to", "crop-listed",
                                                "crop-listed-to" };

static void
set_saving (ThrTracePage *page, gboolean is_saving)
{
  for (gsize i = 0; i < G_N_ELEMENTS (starting_actions); i++)
    thr_trace_page_enable_action (page, starting_actions[i], !is_saving);
  thr_trace_page_enable_action (page, "cancel-crop", is_saving);
}

/* Returns its name, or NULL. The part is whole even if this fails, so that is only a warning. */
static char *
write_workspace (Job *job)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  if (!g_file_test (job->path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  path = thr_workspace_save_for_part (job->workspace, job->path, &error);
  if (path == NULL)
    g_ptr_array_add (job->warnings, g_strdup (error->message));
  return path != NULL ? thr_path_describe (path) : NULL;
}

static char *
write_file (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  guint32 n_saved = thr_crop_count_entries (&job->crop, job->visibility->trace);
  g_autofree char *workspace = NULL;

  if (!thr_crop_save (&job->crop, job->visibility->trace, job->path, &job->progress, cancellable, error))
    return NULL;

  thr_crop_find_warnings (&job->crop, job->visibility->trace, job->warnings);
  workspace = write_workspace (job);
  if (workspace != NULL)
    /* Translators: the names of two files. */
    return g_strdup_printf (ngettext ("Saved %'u event as %s, and your view as %s",
                                      "Saved %'u events as %s, and your view as %s", n_saved),
                            n_saved, job->name, workspace);
  return g_strdup_printf (ngettext ("Saved %'u event as %s", "Saved %'u events as %s", n_saved), n_saved,
                          job->name);
}

static void
finish (ThrTracePage *page, gpointer data, gboolean succeeded)
{
  GtkWindow *dialog = thr_trace_page_find_dialog (page, DIALOG_NAME);
  const Job *job = data;

  if (job->warnings->len > 0)
    thr_trace_page_show_warnings (page, job->warnings);
  if (dialog != NULL)
    gtk_window_destroy (dialog);
  set_saving (page, FALSE);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_handle_id (&job->dialog_source, g_source_remove);
  g_clear_weak_pointer (&job->page);
  g_object_unref (job->cancellable);
  thr_visibility_unref (job->visibility);
  thr_input_set_free (job->inputs);
  thr_workspace_free (job->workspace);
  g_ptr_array_unref (job->warnings);
  g_free (job->path);
  g_free (job->name);
  g_free (job);
}

static double
get_fraction (gpointer job)
{
  return thr_progress_get_fraction (&((Job *) job)->progress);
}

static gboolean
on_close_request (GtkWidget *dialog)
{
  gtk_widget_activate_action (dialog, "win.cancel-crop", NULL);
  return GDK_EVENT_STOP;
}

static GtkWindow *
create_dialog (Job *job)
{
  g_autofree char *title = g_strdup_printf (_ ("Saving %s"), job->name);
  GtkWidget *view = g_object_new (THR_TYPE_PROGRESS_VIEW, "action-name", "win.cancel-crop", "margin-top", 24,
                                  "margin-bottom", 24, NULL);
  GtkWidget *dialog = g_object_new (ADW_TYPE_WINDOW, "title", title, "resizable", FALSE, "content",
                                    g_object_new (GTK_TYPE_WINDOW_HANDLE, "child", view, NULL), NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (keys),
                                        gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                          gtk_named_action_new ("win.cancel-crop")));
  gtk_widget_add_controller (dialog, keys);
  g_signal_connect (dialog, "close-request", G_CALLBACK (on_close_request), NULL);
  thr_progress_view_start (THR_PROGRESS_VIEW (view), title, get_fraction, job);
  return GTK_WINDOW (dialog);
}

static gboolean
show_dialog (gpointer data)
{
  Job *job = data;

  job->dialog_source = 0;
  if (job->page != NULL && gtk_widget_get_realized (GTK_WIDGET (job->page)))
    thr_trace_page_present_dialog (job->page, DIALOG_NAME, create_dialog (job));
  return G_SOURCE_REMOVE;
}

static void
save (ThrTracePage *page, const ThrCrop *crop, const char *path)
{
  static const ThrPageJobClass class = { write_file, finish, job_free };
  GAction *cancel = g_action_map_lookup_action (thr_trace_page_get_actions (page), "cancel-crop");
  Job *job = g_new (Job, 1);

  *job = (Job){ thr_visibility_ref (thr_trace_page_get_visibility (page)),
                *crop,
                thr_widget_list_inputs (GTK_WIDGET (page)),
                g_strdup (path),
                thr_path_describe (path),
                thr_page_capture_workspace (page),
                g_ptr_array_new_with_free_func (g_free),
                .cancellable = g_cancellable_new () };
  job->crop.inputs = job->inputs;
  g_set_weak_pointer (&job->page, page);
  job->dialog_source = g_timeout_add (DIALOG_DELAY_MS, show_dialog, job);
  g_signal_connect_object (cancel, "activate", G_CALLBACK (g_cancellable_cancel), job->cancellable,
                           G_CONNECT_SWAPPED);

  set_saving (page, TRUE);
  thr_page_job_start (page, &class, job, path, job->cancellable);
}

static void
save_range (GtkWidget *page, const char *path)
{
  ThrCrop crop = { 0 };

  thr_trace_page_get_chosen_range (THR_TRACE_PAGE (page), &crop.from, &crop.to);
  thr_crop_add_margins (&crop);
  save (THR_TRACE_PAGE (page), &crop, path);
}

static void
save_listed (GtkWidget *page, const char *path)
{
  const ThrVisibility *visibility = thr_trace_page_get_visibility (THR_TRACE_PAGE (page));

  save (THR_TRACE_PAGE (page), &(ThrCrop){ G_MININT64, G_MAXINT64, visibility->listed }, path);
}

/* Takes the path from @parameter, or else asks for one. */
static void
find_path (ThrTracePage *page, GVariant *parameter, const char *title, ThrSavePathFunc chosen)
{
  const char *suffix = thr_crop_is_text (thr_trace_page_get_trace (page)) ? "-part.txt" : "-part.dat";
  g_autofree char *name = thr_open_files_suggest_name (thr_trace_page_get_inputs (page)->files, suffix);

  if (parameter != NULL)
    chosen (GTK_WIDGET (page), g_variant_get_string (parameter, NULL));
  else
    thr_choose_save_path (GTK_WIDGET (page), title, name, chosen);
}

static void
crop_range (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrTime from, to;

  find_path (page, parameter,
             thr_trace_page_get_chosen_range (page, &from, &to) ? _ ("Save the Time Between the Markers")
                                                                : _ ("Save the Visible Range"),
             save_range);
}

static void
crop_listed (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  find_path (page, parameter, _ ("Save the Listed Events"), save_listed);
}

void
thr_crop_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "crop-range", crop_range },
    { "crop-range-to", crop_range, "s" },
    { "crop-listed", crop_listed },
    { "crop-listed-to", crop_listed, "s" },
    { "cancel-crop" },
  };

  if (!thr_crop_check_trace (thr_trace_page_get_trace (page), NULL))
    return;

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  set_saving (page, FALSE);
}

static ThrExportDialog *
open_dialog (ThrTracePage *page)
{
  ThrExportDialog *dialog =
      thr_export_dialog_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page),
                             THR_GRAPH (thr_trace_page_get_graph (page)));

  thr_trace_page_present_dialog (page, "export", GTK_WINDOW (dialog));
  return dialog;
}

/* A new dialog would cancel an export that the old one is busy with. */
static void
ask (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  GtkWindow *dialog = thr_trace_page_find_dialog (page, "export");

  if (dialog != NULL)
    gtk_window_present (dialog);
  else
    open_dialog (page);
}

static void
export_to (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrExportDialog *dialog = open_dialog (page);
  const char *subject, *format, *path;

  g_variant_get (parameter, "(&s&s&s)", &subject, &format, &path);
  if (thr_export_dialog_choose (dialog, subject, format))
    thr_export_dialog_start (dialog, path);
}

void
thr_export_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = { { "export", ask }, { "export-to", export_to, "(sss)" } };

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
}
