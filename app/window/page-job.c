/* Runs the job, and finds a place to say how it went. */

#include "app/window/page-job.h"

#include "app/window/window.h"
#include "ui/widgets/toast.h"
#include "ui/writes.h"

typedef struct
{
  const ThrPageJobClass *class;
  gpointer data;
  GWeakRef page, window;
} Job;

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  char *message = job->class->work (job->data, cancellable, &error);

  if (message != NULL)
    g_task_return_pointer (task, message, g_free);
  else
    g_task_return_error (task, error);
}

/* @window is NULL if it has been closed. */
static void
show_error (ThrWindow *window, const GError *error)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));

  if (window != NULL || THR_IS_WINDOW (active))
    thr_window_show_error (window != NULL ? window : THR_WINDOW (active), error->message);
  else
    g_printerr ("thresher: %s\n", error->message);
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Job *job = data;
  g_autoptr (ThrTracePage) page = g_weak_ref_get (&job->page);
  g_autoptr (ThrWindow) window = g_weak_ref_get (&job->window);
  g_autoptr (GError) error = NULL;
  g_autofree char *message = g_task_propagate_pointer (G_TASK (result), &error);
  ThrWindow *open = window != NULL && gtk_widget_get_realized (GTK_WIDGET (window)) ? window : NULL;

  if (open != NULL && page != NULL && page == thr_window_get_page (open))
    job->class->finish (page, job->data, message != NULL);

  if (message != NULL && open != NULL)
    thr_widget_show_toast (GTK_WIDGET (thr_window_get_page (open)), "%s", message);
  else if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_error (open, error);

  job->class->free (job->data);
  g_weak_ref_clear (&job->page);
  g_weak_ref_clear (&job->window);
  g_application_release (g_application_get_default ());
}

void
thr_page_job_start (ThrTracePage *page,
                    const ThrPageJobClass *class,
                    gpointer data,
                    const char *output,
                    GCancellable *cancellable)
{
  Job *job = g_new (Job, 1);
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, on_done, job);

  *job = (Job){ class, data };
  g_weak_ref_init (&job->page, page);
  g_weak_ref_init (&job->window, gtk_widget_get_root (GTK_WIDGET (page)));

  /* A file that is whole has been saved, even if Cancel came just after. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, job, NULL);
  g_application_hold (g_application_get_default ());
  if (output != NULL)
    thr_widget_add_write (GTK_WIDGET (page), task, output);
  g_task_run_in_thread (task, run);
}
