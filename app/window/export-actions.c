/* Actions that save a part of the trace as a smaller one, and that open the export dialog. */

#include "app/window/page-actions.h"

#include "core/export/crop.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"
#include "ui/dialogs/export-dialog.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/progress-view.h"
#include "ui/writes.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* One crop runs at a time, with a dialog of its progress if it takes long. */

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
  char *message;

  /* For the main thread alone. */
  ThrTracePage *page;
  ThrJob *job;
  guint dialog_source;
} Saving;

static const char *const starting_actions[] = { "crop-range", "crop-range-to", "crop-listed",
                                                "crop-listed-to" };

static void
set_saving (ThrTracePage *page, gboolean is_saving)
{
  gboolean can_start = !is_saving && thr_crop_check_trace (thr_trace_page_get_trace (page), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (starting_actions); i++)
    thr_trace_page_enable_action (page, starting_actions[i], can_start);
  thr_trace_page_enable_action (page, "cancel-crop", is_saving);
}

/* Returns its name, or NULL. The part is whole even if this fails, so that is only a warning. */
static char *
write_workspace (Saving *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  if (!g_file_test (self->path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  path = thr_workspace_save_for_part (self->workspace, self->path, &error);
  if (path == NULL)
    g_ptr_array_add (self->warnings, g_strdup (error->message));
  return path != NULL ? thr_path_describe (path) : NULL;
}

static gboolean
write_file (gpointer data, ThrJob *job, GError **error)
{
  Saving *self = data;
  guint32 n_saved = thr_crop_count_entries (&self->crop, self->visibility->trace);
  g_autofree char *workspace = NULL;

  if (!thr_crop_save (&self->crop, self->visibility->trace, self->path, thr_job_get_progress (job),
                      thr_job_get_cancellable (job), error))
    return FALSE;

  thr_crop_find_warnings (&self->crop, self->visibility->trace, self->warnings);
  workspace = write_workspace (self);
  if (workspace != NULL)
    /* Translators: the names of two files. */
    self->message = g_strdup_printf (ngettext ("Saved %'u event as %s, and your view as %s",
                                               "Saved %'u events as %s, and your view as %s", n_saved),
                                     n_saved, self->name, workspace);
  else
    self->message = g_strdup_printf (ngettext ("Saved %'u event as %s", "Saved %'u events as %s", n_saved),
                                     n_saved, self->name);
  return TRUE;
}

static void
finish (gpointer page, gpointer data, const GError *error)
{
  GtkWindow *dialog = thr_trace_page_find_dialog (page, DIALOG_NAME);
  const Saving *self = data;

  if (self->warnings->len > 0)
    thr_trace_page_show_warnings (page, self->warnings);
  if (dialog != NULL)
    gtk_window_destroy (dialog);
  set_saving (page, FALSE);
  thr_trace_page_show_outcome (page, self->message, error);
}

static void
saving_free (gpointer data)
{
  Saving *self = data;

  g_clear_handle_id (&self->dialog_source, g_source_remove);
  thr_visibility_unref (self->visibility);
  thr_input_set_free (self->inputs);
  thr_workspace_free (self->workspace);
  g_ptr_array_unref (self->warnings);
  g_free (self->path);
  g_free (self->name);
  g_free (self->message);
  g_free (self);
}

static gboolean
on_close_request (GtkWidget *dialog)
{
  gtk_widget_activate_action (dialog, "win.cancel-crop", NULL);
  return GDK_EVENT_STOP;
}

static GtkWindow *
create_dialog (Saving *self)
{
  g_autofree char *title = g_strdup_printf (_ ("Saving %s"), self->name);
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
  thr_progress_view_start (THR_PROGRESS_VIEW (view), title, thr_job_get_fraction, self->job);
  return GTK_WINDOW (dialog);
}

static gboolean
show_dialog (gpointer data)
{
  Saving *self = data;

  self->dialog_source = 0;
  if (!g_cancellable_is_cancelled (thr_job_get_cancellable (self->job))
      && gtk_widget_get_realized (GTK_WIDGET (self->page)))
    thr_trace_page_present_dialog (self->page, DIALOG_NAME, create_dialog (self));
  return G_SOURCE_REMOVE;
}

static void
save (ThrTracePage *page, const ThrCrop *crop, const char *path)
{
  static const ThrJobClass class = { write_file, finish, saving_free };
  GAction *cancel = g_action_map_lookup_action (thr_trace_page_get_actions (page), "cancel-crop");
  Saving *self = g_new (Saving, 1);

  *self = (Saving){ thr_visibility_ref (thr_trace_page_get_visibility (page)),
                    *crop,
                    thr_widget_list_inputs (GTK_WIDGET (page)),
                    g_strdup (path),
                    thr_path_describe (path),
                    thr_trace_page_capture (page),
                    g_ptr_array_new_with_free_func (g_free),
                    .page = page };
  self->crop.inputs = self->inputs;
  self->job = thr_widget_start_write (NULL, GTK_WIDGET (page), &class, self, path);
  self->dialog_source = g_timeout_add (DIALOG_DELAY_MS, show_dialog, self);
  thr_follow (thr_job_get_cancellable (self->job), cancel, "activate", g_cancellable_cancel);

  set_saving (page, TRUE);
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
  g_autofree char *name = thr_trace_page_suggest_name (page, suffix);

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

static void
on_opened (ThrTracePage *page)
{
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
  static const GActionEntry actions[] = {
    { "crop-range", crop_range },
    { "crop-range-to", crop_range, "s" },
    { "crop-listed", crop_listed },
    { "crop-listed-to", crop_listed, "s" },
    { "cancel-crop" },
    { "export", ask },
    { "export-to", export_to, "(sss)" },
  };

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_signal_connect (page, "opened", G_CALLBACK (on_opened), NULL);
}
