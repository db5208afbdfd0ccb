/* Keeps one Record dialog for each window. */

#include "app/window/record-actions.h"

#include "ui/record/record-dialog.h"

#define DIALOG_KEY "record-dialog"

/* The recorder's warnings are shown with the file's own. */
static ThrFilter *
add_warnings (const ThrTrace *trace, GPtrArray *warnings, gpointer data, GError **error)
{
  for (GStrv warning = data; *warning != NULL; warning++)
    g_ptr_array_insert (warnings, (int) (warning - (GStrv) data), g_strdup (*warning));
  return thr_filter_new (NULL, 0);
}

static void
on_recorded (ThrWindow *window, const char *path, GStrv warnings)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  thr_open_request_add_file (request, path, 0);
  request->make_filter = add_warnings;
  request->data = g_strdupv (warnings);
  request->free_data = (GDestroyNotify) g_strfreev;
  thr_window_open (window, request);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrRecordDialog *dialog = g_object_get_data (window, DIALOG_KEY);

  if (dialog == NULL)
    {
      dialog = thr_record_dialog_new (window);
      g_object_set_data (window, DIALOG_KEY, dialog);
      g_signal_connect_object (dialog, "recorded", G_CALLBACK (on_recorded), window, G_CONNECT_SWAPPED);
    }
  thr_record_dialog_present (dialog);
}

void
thr_record_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = { { "record", record } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}
