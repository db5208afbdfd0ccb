/* Opens the export dialog. */

#include "app/window/export-actions.h"

#include "ui/export/export-dialog.h"

#define DIALOG_NAME "export"

static ThrExportDialog *
open_dialog (ThrTracePage *page)
{
  ThrExportDialog *dialog =
      thr_export_dialog_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page),
                             THR_GRAPH (thr_trace_page_get_graph (page)));

  thr_trace_page_present_dialog (page, DIALOG_NAME, GTK_WINDOW (dialog));
  return dialog;
}

/* A new dialog would cancel an export that the old one is busy with. */
static void
ask (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  GtkWindow *dialog = thr_trace_page_find_dialog (page, DIALOG_NAME);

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
