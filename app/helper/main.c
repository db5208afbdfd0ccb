/* thresher-record-helper: serves one recorder on standard input and output, usually as root. */

#include "app/installation.h"
#include "core/recorder/service.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* How long a recorder has to take the last events, once we are told to end. */
#define GRACE_SECONDS 10

/* To the service, the other side has then simply gone, and it cleans up as usual. */
static void
disconnect (int fd)
{
  int saved = errno;
  int nothing = open ("/dev/null", O_RDWR);

  dup2 (nothing, fd);
  close (nothing);
  errno = saved;
}

static void
on_end (int number)
{
  disconnect (STDIN_FILENO);
  alarm (GRACE_SECONDS);
}

static void
on_alarm (int number)
{
  disconnect (STDOUT_FILENO);
}

/* A call that is interrupted starts again, and finds the new file. */
static void
handle (int number, void (*handler) (int))
{
  sigaction (number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
}

/* Whoever started us chose our limits and signal mask, and has the terminal. None of those
 * may end us with tracing on, or keep us from ending. */
static void
handle_signals (void)
{
  sigset_t none;

  handle (SIGPIPE, SIG_IGN);
  handle (SIGXFSZ, SIG_IGN);
  handle (SIGHUP, on_end);
  handle (SIGINT, on_end);
  handle (SIGQUIT, on_end);
  handle (SIGTERM, on_end);
  handle (SIGXCPU, on_end);
  handle (SIGALRM, on_alarm);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
}

/* If one were closed, a file of tracefs would take its number, and be sent our replies. */
static gboolean
has_standard_files (void)
{
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      return FALSE;
  return TRUE;
}

int
main (int argc, char **argv)
{
  if (!has_standard_files ())
    return 2;

  thr_installation_set_up_locale ();

  if (argc > 1)
    {
      fputs (
          _ ("thresher-record-helper takes no arguments. Thresher starts it, or “thresher-cli record --helper”.\n"),
          stderr);
      return 2;
    }

  handle_signals ();
  return thr_service_run (STDIN_FILENO, STDOUT_FILENO) ? 0 : 2;
}
