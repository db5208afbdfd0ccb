/* Starts the service at the far end of a socket pair. */

#include "core/recorder/connection.h"

#include "core/base/error.h"
#include "core/recorder/helper-path.h"
#include "core/recorder/recipe.h"
#include "core/recorder/service.h"
#include "core/recorder/tracing-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define PKEXEC_DISMISSED 126
#define PKEXEC_REFUSED 127

static gboolean
serve (gpointer data, ThrJob *job, GError **error)
{
  int fd = GPOINTER_TO_INT (data);

  thr_service_run (fd, fd);
  close (fd);
  return TRUE;
}

/* Ctrl+C reaches the whole process group, and would cut ssh off before the last events. */
static void
ignore_interrupts (gpointer data)
{
  signal (SIGINT, SIG_IGN);
}

/* Takes @fd. */
static gboolean
spawn_helper (ThrConnection *self, char **arguments, int fd, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);

  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (fd, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_child_setup (launcher, ignore_interrupts, NULL, NULL);
  self->helper = g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments, error);
  return self->helper != NULL;
}

/* A program that runs from its build directory has its helper there. */
static char *
find_helper (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built =
      program != NULL ? g_canonicalize_filename ("../../helper/thresher-record-helper", program) : NULL;
  g_autofree char *marker = program != NULL ? g_canonicalize_filename ("../../../meson-info", program) : NULL;

  if (marker != NULL && g_file_test (marker, G_FILE_TEST_IS_DIR)
      && g_file_test (built, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer (&built);
  return g_strdup (THR_HELPER_PATH);
}

/* Leaves @arguments NULL if no helper is called for. */
static gboolean
choose_command (const char *helper, ThrRights rights, GStrv *arguments, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  g_autoptr (ThrTracefs) top_level = NULL;
  g_autofree char *pkexec = NULL;
  g_autofree char *path = NULL;

  if (helper != NULL)
    return g_shell_parse_argv (helper, NULL, arguments, error);
  if (rights == THR_RIGHTS_OWN)
    return TRUE;

  top_level = thr_tracefs_open_top_level (&refusal);
  if (!g_error_matches (refusal, THR_TRACEFS_REFUSAL, 0))
    return TRUE;

  pkexec = g_find_program_in_path ("pkexec");
  if (pkexec == NULL)
    return thr_fail (
        error, THR_ERROR_UNSUPPORTED,
        _ ("Recording needs root’s rights, and pkexec is not installed to ask for them. Install it, or "
           "run the command line with sudo"));

  path = find_helper ();
  *arguments = g_strdupv ((GStrv) (const char *[]){ pkexec, "--disable-internal-agent", path, NULL });
  return TRUE;
}

/* Why the helper's command ended without a word. */
static void
explain_silence (ThrConnection *self, const char *program, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_path_get_basename (program);
  gboolean is_pkexec = g_str_equal (name, "pkexec");
  int status;

  if (!g_subprocess_wait (self->helper, cancellable, error))
    return;

  status = g_subprocess_get_if_exited (self->helper) ? g_subprocess_get_exit_status (self->helper)
                                                     : 128 + g_subprocess_get_term_sig (self->helper);
  if (is_pkexec && status == PKEXEC_DISMISSED)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("No password was given"));
  else if (is_pkexec && status == PKEXEC_REFUSED)
    g_set_error_literal (
        error, G_IO_ERROR, G_IO_ERROR_FAILED,
        _ ("pkexec did not start the helper. It needs an administrator’s password, and a desktop "
           "that can ask for it"));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("“%s” ended with status %d before the helper answered"), name, status);
}

static gboolean
greet (ThrConnection *self, GCancellable *cancellable, GError **error)
{
  ThrReply reply;

  if (!thr_channel_send_requests (&self->channel, "hello\n", error)
      || !thr_channel_receive_reply (&self->channel, &reply, cancellable, error))
    return FALSE;
  if (reply.kind != THR_REPLY_HELLO)
    return thr_channel_fail_as_garbled (error);
  if (reply.a != THR_PROTOCOL_VERSION)
    return thr_fail (error, THR_ERROR_UNSUPPORTED, _ ("The helper is of another version of Thresher"));
  return TRUE;
}

ThrConnection *
thr_connection_open (const char *helper, ThrRights rights, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrConnection) self = NULL;
  g_autoptr (GError) failure = NULL;
  g_auto (GStrv) arguments = NULL;
  int fds[2];

  if (!choose_command (helper, rights, &arguments, error))
    return NULL;
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
      return NULL;
    }

  self = g_new0 (ThrConnection, 1);
  thr_channel_init (&self->channel, fds[0], fds[0]);
  if (arguments == NULL)
    self->service = thr_job_fork ("thresher-drain", serve, GINT_TO_POINTER (fds[1]));
  else if (!spawn_helper (self, arguments, fds[1], error))
    return NULL;

  if (greet (self, cancellable, &failure))
    return g_steal_pointer (&self);

  if (arguments != NULL && g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    explain_silence (self, arguments[0], cancellable, error);
  else
    g_propagate_error (error, g_steal_pointer (&failure));

  /* It may still be asking for a password. */
  if (self->helper != NULL)
    g_subprocess_send_signal (self->helper, SIGTERM);
  return NULL;
}

void
thr_connection_free (ThrConnection *self)
{
  shutdown (self->channel.input, SHUT_RDWR);
  close (self->channel.input);
  thr_channel_clear (&self->channel);
  g_clear_pointer (&self->service, thr_job_join);
  g_clear_object (&self->helper);
  g_free (self);
}

/* Asks the service for its lists. */

#define MAX_NAMES (1u << 17)
#define MAX_NAME_LENGTH 512

/* Of @lines, the names that the recipe's @option would take. */
static GStrv
parse_names (ThrText lines, const char *option)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < MAX_NAMES && lines.length > 0; i++)
    {
      ThrText line = thr_text_split (&lines, '\n');
      g_autofree char *name = g_strndup (line.data, MIN (line.length, MAX_NAME_LENGTH));
      g_autoptr (ThrRecipe) recipe = thr_recipe_new ();

      if (thr_recipe_set (recipe, option, name, NULL) && !g_str_equal (name, "nop"))
        g_strv_builder_add (builder, name);
    }
  return g_strv_builder_end (builder);
}

static gboolean
receive (ThrChannel *channel, ThrReplyKind kind, ThrReply *reply, GCancellable *cancellable, GError **error)
{
  return thr_channel_receive_reply (channel, reply, cancellable, error)
         && (reply->kind == kind || thr_channel_fail_as_garbled (error));
}

ThrOffer *
thr_offer_fetch (const char *helper, ThrRights rights, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrConnection) connection = thr_connection_open (helper, rights, cancellable, error);
  g_autoptr (ThrOffer) self = g_new0 (ThrOffer, 1);
  const struct
  {
    ThrReplyKind kind;
    const char *option;
    GStrv *names;
  } lists[] = {
    { THR_REPLY_EVENTS, "event", &self->events },
    { THR_REPLY_TRACERS, "tracer", &self->tracers },
    { THR_REPLY_CLOCKS, "clock", &self->clocks },
  };
  ThrReply reply;

  if (connection == NULL || !thr_channel_send_requests (&connection->channel, "list\n", error))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      if (!receive (&connection->channel, lists[i].kind, &reply, cancellable, error))
        return NULL;
      *lists[i].names = parse_names (reply.bytes, lists[i].option);
    }
  return receive (&connection->channel, THR_REPLY_DONE, &reply, cancellable, error) ? g_steal_pointer (&self)
                                                                                    : NULL;
}

void
thr_offer_free (ThrOffer *self)
{
  g_strfreev (self->events);
  g_strfreev (self->tracers);
  g_strfreev (self->clocks);
  g_free (self);
}
