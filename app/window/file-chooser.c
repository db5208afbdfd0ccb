/* Runs the desktop's file chooser. */

#include "app/window/file-chooser.h"

#include <glib/gi18n.h>

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static void
on_response (GtkNativeDialog *dialog, int response, gpointer chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (dialog);
  g_autoptr (GListModel) model = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog));
  g_autoslist (GFile) files = NULL;

  for (guint i = g_list_model_get_n_items (model); i-- > 0;)
    files = g_slist_prepend (files, g_list_model_get_item (model, i));
  if (response == GTK_RESPONSE_ACCEPT)
    ((ThrFilesFunc) chosen) (parent, files);
  g_object_set_data (G_OBJECT (parent), "file-chooser", NULL);
}

/* There is no filter: formats are told by content, and traces go by any name. */
static void
choose (GtkWindow *parent, const char *title, gboolean several, ThrFilesFunc chosen)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  g_object_set (dialog, "modal", TRUE, "select-multiple", several, NULL);
  g_object_set_data_full (G_OBJECT (parent), "file-chooser", dialog, g_object_unref);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), chosen);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

G_GNUC_END_IGNORE_DEPRECATIONS

void
thr_choose_traces (GtkWindow *parent, ThrFilesFunc chosen)
{
  choose (parent, _ ("Open Traces"), TRUE, chosen);
}

void
thr_choose_trace (GtkWindow *parent, const char *title, ThrFilesFunc chosen)
{
  choose (parent, title, FALSE, chosen);
}
