/* The thresher program: reads the command line, then opens a window. */

#include "app/installation.h"
#include "app/window/application.h"
#include "app/window/command-line.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "ui/writes.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>

enum
{
  STATUS_DONE = 0,
  STATUS_UNREADABLE = 1,
  STATUS_USAGE = 2,
};

typedef struct
{
  ThrCommandLine options;
  gboolean has_started;
  int status;
} Invocation;

/* A signal that asks the program to end. */
typedef struct
{
  int number;
  guint n_received;
  guint source;
} Ending;

/* The window shows the error too, and stays open. */
static void
report_failure (const GError *error, Invocation *self)
{
  g_printerr ("thresher: %s\n", error->message);
  self->status = g_error_matches (error, THR_ERROR, THR_ERROR_USAGE) ? STATUS_USAGE : STATUS_UNREADABLE;
}

static void
on_open_failed (Invocation *self, const ThrSession *session, const GError *error)
{
  if (session->filter_options == self->options.filters)
    report_failure (error, self);
}

static void
open_first (Invocation *self, ThrWindow *window)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrSession) session = thr_command_line_make_session (&self->options, &error);

  if (session == NULL)
    {
      thr_window_show_error (window, error->message);
      report_failure (error, self);
    }
  else if (session->files->len > 0)
    {
      g_signal_connect_swapped (window, "open-failed", G_CALLBACK (on_open_failed), self);
      thr_window_open (window, session);
    }
}

static void
on_activate (ThrApplication *application, Invocation *self)
{
  ThrWindow *window = thr_window_new (GTK_APPLICATION (application));

  /* Any later activation gets an empty window. */
  if (!self->has_started)
    open_first (self, window);
  self->has_started = TRUE;
  gtk_window_present (GTK_WINDOW (window));
}

/* The windows keep their work and finish their files. If the signal is repeated, the files are
 * given up, and a third time it kills. A hang-up often comes twice, so it is never impatient. */
static gboolean
on_signal (gpointer data)
{
  ThrApplication *application = THR_APPLICATION (g_application_get_default ());
  Ending *ending = data;

  if (++ending->n_received == 1 || ending->number == SIGHUP)
    {
      thr_application_close_windows (application, thr_window_close_after_writes);
      return G_SOURCE_CONTINUE;
    }

  thr_application_close_windows (application, thr_window_stop_writes_and_close);
  ending->source = 0;
  return G_SOURCE_REMOVE;
}

/* Returns FALSE if it could not start. After a signal it dies of that, for the parent to see. */
static gboolean
run_application (ThrApplication *application)
{
  Ending endings[] = { { SIGINT }, { SIGTERM }, { SIGHUP } };
  gboolean has_run;

  /* One that is ignored, as under nohup, must stay so. */
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (signal (endings[i].number, SIG_IGN) != SIG_IGN)
      endings[i].source = g_unix_signal_add (endings[i].number, on_signal, &endings[i]);

  has_run = g_application_run (G_APPLICATION (application), 0, NULL) == 0;

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_clear_handle_id (&endings[i].source, g_source_remove);
      if (endings[i].n_received > 0)
        raise (endings[i].number);
    }
  return has_run;
}

static int
run (Invocation *self)
{
  g_autoptr (ThrApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  if (!gtk_init_check ())
    {
      g_printerr ("thresher: %s\n", _ ("Cannot open a display. thresher-cli works without one."));
      return STATUS_UNREADABLE;
    }

  application = thr_application_new (&error);
  if (application == NULL)
    {
      report_failure (error, self);
      return self->status;
    }

  g_signal_connect (application, "activate", G_CALLBACK (on_activate), self);
  return run_application (application) ? self->status : STATUS_UNREADABLE;
}

int
main (int argc, char **argv)
{
  /* Static, because a cancelled load may still be using it while the program exits. */
  static Invocation self;
  g_autoptr (GError) error = NULL;

  thr_memory_set_up ();
  thr_installation_set_up_locale ();
  thr_installation_set_up_ctf ();
  thr_installation_group_digits ();
  gtk_disable_setlocale ();
  g_set_application_name (_ ("Thresher"));

  if (!thr_command_line_parse (&self.options, &argc, &argv, &error))
    {
      report_failure (error, &self);
      if (error->domain != G_OPTION_ERROR && self.status != STATUS_USAGE)
        return self.status;

      g_printerr ("%s\n", _ ("Try “thresher --help”."));
      return STATUS_USAGE;
    }
  if (self.options.version)
    {
      g_print ("thresher %s\n", PACKAGE_VERSION);
      return STATUS_DONE;
    }
  return run (&self);
}
