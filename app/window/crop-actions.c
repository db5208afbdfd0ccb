/* Runs a crop on a worker, and says how it went. */

#include "app/window/crop-actions.h"

#include "app/window/window.h"
#include "core/export/dat/crop.h"
#include "ui/save-dialog.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrVisibility *visibility; /* holds the trace, and the entries */
  ThrCrop crop;
  char *path;
  GWeakRef window;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  thr_visibility_unref (job->visibility);
  g_free (job->path);
  g_weak_ref_clear (&job->window);
  g_free (job);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;

  if (thr_crop_save (&job->crop, job->visibility->trace, job->path, NULL, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (ThrWindow) window = g_weak_ref_get (&job->window);
  g_autofree char *name = g_filename_display_basename (job->path);
  guint32 n_saved = thr_crop_count_entries (&job->crop, job->visibility->trace);
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (window == NULL || thr_window_get_page (window) == NULL)
    return;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    thr_widget_show_toast (GTK_WIDGET (thr_window_get_page (window)),
                           ngettext ("Saved %'u event as %s", "Saved %'u events as %s", n_saved), n_saved,
                           name);
  else
    thr_window_show_error (window, error->message);
}

static void
save (ThrTracePage *page, const ThrCrop *crop, const char *path)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_saved, NULL);
  Job *job = g_new (Job, 1);

  *job = (Job){ thr_visibility_ref (thr_document_get_visibility (thr_trace_page_get_document (page))), *crop,
                g_strdup (path) };
  g_weak_ref_init (&job->window, gtk_widget_get_root (GTK_WIDGET (page)));
  g_task_set_task_data (task, job, free_job);

  /* Closing the window must not lose the file. */
  g_application_hold (g_application_get_default ());
  thr_widget_show_toast (GTK_WIDGET (page), "%s", _ ("Saving…"));
  g_task_run_in_thread (task, save_in_thread);
}

/* Returns whether it is the markers' range. */
static gboolean
get_range (ThrTracePage *page, ThrCrop *crop)
{
  ThrViewState *state = thr_trace_page_get_view_state (page);
  ThrTime a, b;

  *crop = (ThrCrop){ 0 };
  thr_view_state_get_range (state, &crop->from, &crop->to);
  if (!thr_view_state_get_marker (state, THR_MARKER_A, &a)
      || !thr_view_state_get_marker (state, THR_MARKER_B, &b))
    return FALSE;

  /* Markers are often set on events, and both of those belong. */
  *crop = (ThrCrop){ MIN (a, b), MAX (a, b) + 1 };
  return TRUE;
}

static void
save_range (GtkWidget *page, const char *path)
{
  ThrCrop crop;

  get_range (THR_TRACE_PAGE (page), &crop);
  save (THR_TRACE_PAGE (page), &crop, path);
}

static void
save_listed (GtkWidget *page, const char *path)
{
  const ThrVisibility *visibility =
      thr_document_get_visibility (thr_trace_page_get_document (THR_TRACE_PAGE (page)));

  save (THR_TRACE_PAGE (page), &(ThrCrop){ G_MININT64, G_MAXINT64, visibility->listed }, path);
}

static void
choose_path (ThrTracePage *page, const char *title, ThrSavePathFunc chosen)
{
  const ThrOpenFile *file = &g_array_index (thr_trace_page_get_inputs (page)->files, ThrOpenFile, 0);
  g_autofree char *whole = g_filename_display_basename (file->path);
  g_autofree char *name = g_strdup_printf ("%.*s-part.dat", (int) strcspn (whole, "."), whole);

  thr_choose_save_path (GTK_WIDGET (page), title, name, chosen);
}

static void
crop_range (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrCrop crop;

  if (parameter != NULL)
    save_range (page, g_variant_get_string (parameter, NULL));
  else
    choose_path (page,
                 get_range (page, &crop) ? _ ("Save the Time Between the Markers")
                                         : _ ("Save the Time on Screen"),
                 save_range);
}

static void
crop_listed (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  if (parameter != NULL)
    save_listed (page, g_variant_get_string (parameter, NULL));
  else
    choose_path (page, _ ("Save the Listed Events"), save_listed);
}

void
thr_crop_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "crop-range", crop_range },
    { "crop-range-to", crop_range, "s" },
    { "crop-listed", crop_listed },
    { "crop-listed-to", crop_listed, "s" },
  };

  if (thr_crop_check_trace (thr_document_get_trace (thr_trace_page_get_document (page)), NULL))
    g_action_map_add_action_entries (thr_trace_page_get_actions (page), actions, G_N_ELEMENTS (actions),
                                     page);
}
