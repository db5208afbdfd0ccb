/* Runs the desktop's file chooser. It has no filter: formats are told by content, and
 * traces go by any name. */

#include "ui/widgets/file-chooser.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "thr-file-chooser"
#define FOLDER_KEY "thr-file-chooser-folder"

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

/* It belongs to its widget. One of `open`, `save` and `action` is set. */
typedef struct
{
  GtkWidget *widget;
  GtkNativeDialog *dialog;
  ThrFilesFunc open;
  ThrSavePathFunc save;
  const char *action;
  gboolean wants_folder;
} Chooser;

static void
chooser_free (Chooser *self)
{
  g_signal_handlers_disconnect_by_data (self->dialog, self);
  gtk_native_dialog_destroy (self->dialog);
  g_object_unref (self->dialog);
  g_free (self);
}

static GObject *
find_main_window (GtkWidget *widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  while (gtk_window_get_transient_for (window) != NULL)
    window = gtk_window_get_transient_for (window);
  return G_OBJECT (window);
}

void
thr_file_chooser_start_beside (GtkWidget *widget, GFile *file)
{
  g_object_set_data_full (find_main_window (widget), FOLDER_KEY, g_file_get_parent (file), g_object_unref);
}

static void
deliver (const Chooser *self, const GSList *files)
{
  g_autofree char *uri = g_file_get_uri (files->data);

  thr_file_chooser_start_beside (self->widget, files->data);
  if (self->open != NULL)
    self->open (self->widget, files);
  else if (self->action != NULL)
    gtk_widget_activate_action (self->widget, self->action, "s", uri);
  else if (g_file_peek_path (files->data) != NULL)
    self->save (self->widget, g_file_peek_path (files->data));
}

static void
on_response (GtkFileChooser *dialog, int response, Chooser *self)
{
  g_autoptr (GListModel) model = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files (dialog) : NULL;
  g_autoslist (GFile) files = NULL;

  for (guint i = model != NULL ? g_list_model_get_n_items (model) : 0; i-- > 0;)
    files = g_slist_prepend (files, g_list_model_get_item (model, i));

  g_object_steal_data (G_OBJECT (self->widget), CHOOSER_KEY);
  if (files != NULL && gtk_widget_get_root (self->widget) != NULL)
    deliver (self, files);
  chooser_free (self);
}

static void
choose (Chooser chooser, const char *title, const char *name)
{
  Chooser *self = g_memdup2 (&chooser, sizeof chooser);
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (self->widget)),
                                   self->save != NULL   ? GTK_FILE_CHOOSER_ACTION_SAVE
                                   : self->wants_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                        : GTK_FILE_CHOOSER_ACTION_OPEN,
                                   NULL, NULL);
  GFile *folder = g_object_get_data (find_main_window (self->widget), FOLDER_KEY);

  self->dialog = GTK_NATIVE_DIALOG (dialog);
  g_object_set (dialog, "modal", TRUE, "select-multiple", self->open != NULL, NULL);
  if (folder != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), folder, NULL);
  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  g_object_set_data_full (G_OBJECT (self->widget), CHOOSER_KEY, self, (GDestroyNotify) chooser_free);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), self);
  gtk_native_dialog_show (self->dialog);
}

G_GNUC_END_IGNORE_DEPRECATIONS

void
thr_choose_files (GtkWidget *widget, const char *title, ThrFilesFunc chosen)
{
  choose ((Chooser){ widget, .open = chosen }, title, NULL);
}

void
thr_choose_folders (GtkWidget *widget, const char *title, ThrFilesFunc chosen)
{
  choose ((Chooser){ widget, .open = chosen, .wants_folder = TRUE }, title, NULL);
}

void
thr_choose_file_for_action (GtkWidget *widget, const char *title, const char *action)
{
  choose ((Chooser){ widget, .action = action }, title, NULL);
}

void
thr_choose_save_path (GtkWidget *widget, const char *title, const char *name, ThrSavePathFunc chosen)
{
  choose ((Chooser){ widget, .save = chosen }, title, name);
}

char *
thr_file_get_local_path (GFile *file, GError **error)
{
  char *path = g_file_get_path (file);
  g_autofree char *name = g_file_get_parse_name (file);

  if (path == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("%s: Only local files can be opened"), name);
  return path;
}

char *
thr_uri_get_local_path (const char *uri, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  return thr_file_get_local_path (file, error);
}
