/* Keeps the writes as data of their window, and holds back its close requests. */

#include "ui/writes.h"

#include "core/base/text.h"
#include "ui/widgets/dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define WRITES_KEY "thr-writes"
#define DIALOG_NAME "writes"
#define DIALOG_DELAY_MS 300

typedef enum
{
  STAY_OPEN,
  CLOSE_IF_WRITTEN,
  CLOSE_WHEN_ENDED,
  CLOSE_NOW,
} Intent;

typedef struct
{
  GtkWindow *window;
  GPtrArray *running; /* Write */
  ThrWrittenFunc written;
  Intent intent;
  guint dialog_source;
} Writes;

typedef struct
{
  GtkWindow *window;
  GApplication *application; /* held; NULL if the window has none */
  GCancellable *cancellable;
  char *name;

  const ThrJobClass *class; /* of the caller's job, which a Write wraps */
  gpointer data;
  gboolean succeeded;
} Write;

static void
writes_free (gpointer data)
{
  Writes *self = data;

  g_clear_handle_id (&self->dialog_source, g_source_remove);
  g_ptr_array_unref (self->running);
  g_free (self);
}

static void
stop_asking (Writes *self)
{
  GtkWindow *dialog = thr_widget_find_dialog (GTK_WIDGET (self->window), DIALOG_NAME);

  g_clear_handle_id (&self->dialog_source, g_source_remove);
  if (dialog != NULL)
    gtk_window_destroy (dialog);
}

static void
on_response (Writes *self, const char *response)
{
  if (g_str_equal (response, "stop"))
    thr_window_stop_writes_and_close (self->window);
  else if (self->intent == CLOSE_IF_WRITTEN)
    self->intent = STAY_OPEN;
}

static gboolean
ask (gpointer data)
{
  Writes *self = data;
  const Write *first = g_ptr_array_index (self->running, 0);
  AdwMessageDialog *dialog;

  self->dialog_source = 0;
  if (!gtk_widget_get_realized (GTK_WIDGET (self->window)))
    return G_SOURCE_REMOVE;

  dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (self->window, _ ("Still Saving"), NULL));
  adw_message_dialog_format_body (dialog, _ ("The window will close as soon as “%s” is complete."),
                                  first->name);
  adw_message_dialog_add_responses (dialog, "stay", _ ("_Keep Window Open"), "stop", _ ("_Stop and Close"),
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "stop", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_enabled (dialog, "stay", self->intent == CLOSE_IF_WRITTEN);
  adw_message_dialog_set_close_response (dialog, "stay");
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_response), self);
  thr_widget_present_dialog (GTK_WIDGET (self->window), DIALOG_NAME, GTK_WINDOW (dialog));
  return G_SOURCE_REMOVE;
}

static gboolean
on_close_request (Writes *self)
{
  if (self->running->len == 0 || self->intent == CLOSE_NOW)
    return GDK_EVENT_PROPAGATE;

  self->intent = MAX (self->intent, CLOSE_IF_WRITTEN);
  if (self->dialog_source == 0)
    self->dialog_source = g_timeout_add (DIALOG_DELAY_MS, ask, self);
  return GDK_EVENT_STOP;
}

static Writes *
get_writes (GtkWindow *window)
{
  Writes *self = g_object_get_data (G_OBJECT (window), WRITES_KEY);

  if (self != NULL)
    return self;

  self = g_new (Writes, 1);
  *self = (Writes){ window, g_ptr_array_new () };
  g_object_set_data_full (G_OBJECT (window), WRITES_KEY, self, writes_free);
  g_signal_connect_swapped (window, "close-request", G_CALLBACK (on_close_request), self);
  return self;
}

/* The window is about to close, and its own message with it. */
static void
report_loss (const Write *write)
{
  g_autofree char *message = g_strdup_printf (_ ("“%s” was not saved"), write->name);

  g_printerr ("thresher: %s\n", message);
}

static gboolean
run_write (gpointer data, ThrJob *job, GError **error)
{
  Write *write = data;

  write->succeeded = write->class->run (write->data, job, error);
  return write->succeeded;
}

static void
on_write_done (gpointer owner, gpointer data, const GError *error)
{
  const Write *write = data;

  if (write->class->done != NULL)
    write->class->done (owner, write->data, error);
}

/* Unlike on_write_done(), this is also called for a job that was cancelled. */
static void
end_write (gpointer data)
{
  Write *write = data;
  Writes *self = get_writes (write->window);

  g_ptr_array_remove (self->running, write);
  if (write->class->free_data != NULL)
    write->class->free_data (write->data);

  if (!write->succeeded && self->intent == CLOSE_IF_WRITTEN)
    self->intent = STAY_OPEN;
  else if (!write->succeeded && self->intent != STAY_OPEN)
    report_loss (write);

  if (self->written != NULL && self->intent == STAY_OPEN)
    self->written (self->window, write->succeeded);
  if (self->running->len == 0 || self->intent == STAY_OPEN)
    stop_asking (self);
  if (self->running->len == 0 && self->intent != STAY_OPEN)
    gtk_window_close (self->window);

  if (write->application != NULL)
    g_application_release (write->application);
  g_object_unref (write->window);
  g_free (write->name);
  g_free (write);
}

static Write *
begin_write (GtkWidget *widget, const char *path)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  g_autofree char *name = g_path_get_basename (path);
  Write *write = g_new (Write, 1);

  while (gtk_window_get_transient_for (window) != NULL)
    window = gtk_window_get_transient_for (window);

  *write = (Write){ g_object_ref (window), (GApplication *) gtk_window_get_application (window),
                    .name = thr_text_to_printable (thr_text_from_string (name)) };
  if (write->application != NULL)
    g_application_hold (write->application);
  g_ptr_array_add (get_writes (window)->running, write);
  return write;
}

ThrJob *
thr_widget_start_write (ThrJob **slot,
                        GtkWidget *owner,
                        const ThrJobClass *class,
                        gpointer data,
                        const char *path)
{
  static const ThrJobClass wrapper = { run_write, on_write_done, end_write };
  Write *write = begin_write (owner, path);
  ThrJob *job;

  write->class = class;
  write->data = data;
  job = thr_job_start (slot, owner, &wrapper, write);
  write->cancellable = thr_job_get_cancellable (job);
  return job;
}

gboolean
thr_window_is_writing (GtkWindow *window)
{
  return get_writes (window)->running->len > 0;
}

void
thr_window_set_written_func (GtkWindow *window, ThrWrittenFunc func)
{
  get_writes (window)->written = func;
}

void
thr_window_close_after_writes (GtkWindow *window)
{
  Writes *self = get_writes (window);

  self->intent = MAX (self->intent, CLOSE_WHEN_ENDED);
  gtk_window_close (window);
}

void
thr_window_stop_writes_and_close (GtkWindow *window)
{
  Writes *self = get_writes (window);

  self->intent = CLOSE_NOW;
  for (guint i = 0; i < self->running->len; i++)
    g_cancellable_cancel (((Write *) g_ptr_array_index (self->running, i))->cancellable);
  gtk_window_close (window);
}
