/* Runs a command behind a gate: a shell that waits for a line, and then becomes the command. */

#include "core/record/workload.h"

#include "core/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <grp.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define CANNOT_RUN_STATUS 126
#define GATE_FD 3
#define GATE_SCRIPT "read -r _ <&3 && exec \"$@\" 3<&-"

struct _ThrWorkload
{
  char *name;
  char *pid;
  GSubprocess *process;
  int gate;
  GThread *watcher;
  GCancellable *on_exit;
  GCancellable *stop_watching;
  gint has_ended;
};

static gpointer
watch (gpointer data)
{
  ThrWorkload *self = data;

  if (g_subprocess_wait (self->process, self->stop_watching, NULL))
    {
      g_atomic_int_set (&self->has_ended, TRUE);
      g_cancellable_cancel (self->on_exit);
    }
  return NULL;
}

/* In the child. If it fails, the command must not run with our rights instead. */
static void
become_user (gpointer data)
{
  const ThrUser *user = data;

  if (setgroups (user->n_groups, user->groups) != 0 || setgid (user->gid) != 0 || setuid (user->uid) != 0)
    _exit (CANNOT_RUN_STATUS);
}

static void
set_user (GSubprocessLauncher *launcher, const ThrUser *user)
{
  g_subprocess_launcher_setenv (launcher, "HOME", user->home, TRUE);
  g_subprocess_launcher_setenv (launcher, "USER", user->name, TRUE);
  g_subprocess_launcher_setenv (launcher, "LOGNAME", user->name, TRUE);
  if (user->uid != geteuid ())
    g_subprocess_launcher_set_child_setup (launcher, become_user, (gpointer) user, NULL);
}

/* Takes @gate. */
static GSubprocess *
spawn (const char *const *command, const ThrUser *user, gboolean keeps_off_stdout, int gate, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_INHERIT);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) arguments = NULL;

  g_strv_builder_add_many (builder, "/bin/sh", "-c", GATE_SCRIPT, "sh", NULL);
  g_strv_builder_addv (builder, (const char **) command);
  arguments = g_strv_builder_end (builder);

  g_subprocess_launcher_take_fd (launcher, gate, GATE_FD);
  if (user != NULL)
    set_user (launcher, user);
  if (keeps_off_stdout)
    g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments, error);
}

ThrWorkload *
thr_workload_new (const char *const *command,
                  const ThrUser *user,
                  gboolean keeps_off_stdout,
                  GCancellable *on_exit,
                  GError **error)
{
  g_autofree char *program = g_find_program_in_path (command[0]);
  GSubprocess *process;
  ThrWorkload *self;
  int fds[2];

  if (program == NULL)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_USAGE, _ ("There is no program “%s” to run"), command[0]);
      return NULL;
    }
  if (user != NULL && user->uid != geteuid () && geteuid () != 0)
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE,
                           _ ("Only root can run a command as another user"));
      return NULL;
    }
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
      return NULL;
    }

  process = spawn (command, user, keeps_off_stdout, fds[1], error);
  if (process == NULL)
    {
      close (fds[0]);
      return NULL;
    }

  self = g_new (ThrWorkload, 1);
  *self = (ThrWorkload){
    .name = g_strdup (command[0]),
    .pid = g_strdup (g_subprocess_get_identifier (process)),
    .process = process,
    .gate = fds[0],
    .on_exit = g_object_ref (on_exit),
    .stop_watching = g_cancellable_new (),
  };
  self->watcher = g_thread_new ("thresher-watch", watch, self);
  return self;
}

void
thr_workload_free (ThrWorkload *self)
{
  g_cancellable_cancel (self->stop_watching);
  g_thread_join (self->watcher);
  g_subprocess_send_signal (self->process, SIGTERM);
  close (self->gate);

  g_object_unref (self->process);
  g_object_unref (self->on_exit);
  g_object_unref (self->stop_watching);
  g_free (self->name);
  g_free (self->pid);
  g_free (self);
}

const char *
thr_workload_get_pid (const ThrWorkload *self)
{
  return self->pid != NULL ? self->pid : "";
}

void
thr_workload_release (ThrWorkload *self)
{
  send (self->gate, "\n", 1, MSG_NOSIGNAL);
}

gboolean
thr_workload_check (const ThrWorkload *self, GError **error)
{
  if (!g_atomic_int_get (&self->has_ended) || g_subprocess_get_successful (self->process))
    return TRUE;

  /* Ctrl+C reaches the command too, and perhaps first. */
  if (g_subprocess_get_if_signaled (self->process) && g_subprocess_get_term_sig (self->process) == SIGINT)
    return TRUE;

  if (g_subprocess_get_if_exited (self->process))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” ended with status %d"), self->name,
                 g_subprocess_get_exit_status (self->process));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” was ended by a signal: %s"), self->name,
                 g_strsignal (g_subprocess_get_term_sig (self->process)));
  return FALSE;
}
