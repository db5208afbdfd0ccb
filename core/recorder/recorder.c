/* Sends the recipe to the service, runs the command, and writes the replies to a trace.dat. */

#include "core/recorder/recorder.h"

#include "core/base/error.h"
#include "core/base/reader.h"
#include "core/export/dat/writer.h"
#include "core/model/dat.h"
#include "core/model/ids.h"
#include "core/recorder/channel.h"
#include "core/recorder/metadata.h"
#include "core/recorder/user.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <grp.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes a trace.dat of the service's replies, which it does not trust. */

typedef struct _ThrRecordingFile ThrRecordingFile;

static void recording_file_free (ThrRecordingFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRecordingFile, recording_file_free)

#define MAX_BUFFERS 2
#define MIN_PAGE_SIZE 1024
#define MAX_PAGE_SIZE (1u << 20)
#define MAX_OPTIONS_SIZE (16u << 20)

struct _ThrRecordingFile
{
  ThrOutputFile *output;
  ThrDatWriter *writer; /* NULL until the machine is known */
  guint32 n_cpus;
  guint32 page_sizes[MAX_BUFFERS];
  guint n_buffers;
  gsize options_size;
};

/* For "-o - >FILE", where the shell has made the file. */
static void
make_standard_output_private (void)
{
  struct stat status;

  if (fstat (STDOUT_FILENO, &status) == 0 && S_ISREG (status.st_mode))
    fchmod (STDOUT_FILENO, 0600);
}

/* @path is as for thr_output_file_open(). A recording holds the kernel's addresses, so only
 * its @owner may read it. That is NULL for ourselves. */
static ThrRecordingFile *
recording_file_open (const char *path, const ThrUser *owner, GError **error)
{
  g_autoptr (ThrRecordingFile) self = g_new0 (ThrRecordingFile, 1);

  if (g_str_equal (path, "-"))
    make_standard_output_private ();
  self->output = owner != NULL ? thr_output_file_open_private (path, owner->uid, owner->gid, error)
                               : thr_output_file_open_private (path, -1, -1, error);
  return self->output != NULL ? g_steal_pointer (&self) : NULL;
}

/* Unless it was saved, an older file is left as it was. */
static void
recording_file_free (ThrRecordingFile *self)
{
  g_clear_pointer (&self->writer, thr_dat_writer_free);
  g_clear_pointer (&self->output, thr_output_file_free);
  g_free (self);
}

static gboolean
check_writing (const ThrRecordingFile *self, gboolean is_written, GError **error)
{
  if (!is_written)
    thr_output_file_name_error (self->output, error);
  return is_written;
}

static gboolean
is_page_size (guint64 size)
{
  return size >= MIN_PAGE_SIZE && size <= MAX_PAGE_SIZE && (size & (size - 1)) == 0;
}

static gboolean
add_machine (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  const guint8 *traits = (const guint8 *) reply->bytes.data;

  if (self->writer != NULL || !is_page_size (reply->a) || reply->b > THR_MAX_CPUS || reply->bytes.length != 2)
    return thr_channel_fail_as_garbled (error);

  self->n_cpus = reply->b;
  self->writer = thr_dat_writer_new (
      self->output, &(ThrDatMachine){ traits[0] != 0, traits[1], reply->a, reply->b }, error);
  return check_writing (self, self->writer != NULL, error);
}

static gboolean
add_buffer (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  ThrReader reader = thr_reader_make (reply->bytes.data, reply->bytes.length, FALSE);
  const char *name, *clock;

  if (self->n_buffers == MAX_BUFFERS || !is_page_size (reply->a) || !thr_reader_string (&reader, &name)
      || !thr_reader_string (&reader, &clock)
      || thr_dat_writer_add_buffer (self->writer, name, clock, reply->a) != self->n_buffers)
    return thr_channel_fail_as_garbled (error);

  self->page_sizes[self->n_buffers++] = reply->a;
  return TRUE;
}

static gboolean
add_section (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  if (reply->a < THR_DAT_ID_HEADERS || reply->a > THR_DAT_ID_COMMAND_LINES)
    return thr_channel_fail_as_garbled (error);
  return check_writing (self, thr_dat_writer_set_section (self->writer, reply->a, reply->bytes, error),
                        error);
}

static gboolean
add_option (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  self->options_size += reply->bytes.length;
  if ((reply->a != THR_DAT_ID_UNAME && reply->a != THR_DAT_ID_VERSION
       && reply->a != THR_DAT_ID_CPU_STATISTICS)
      || reply->bytes.length == 0 || self->options_size > MAX_OPTIONS_SIZE)
    return thr_channel_fail_as_garbled (error);

  thr_dat_writer_add_option (self->writer, reply->a, reply->bytes);
  return TRUE;
}

static gboolean
add_pages (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  if (reply->a >= self->n_buffers || reply->b >= self->n_cpus
      || reply->bytes.length % self->page_sizes[reply->a] != 0)
    return thr_channel_fail_as_garbled (error);
  return check_writing (
      self, thr_dat_writer_add_pages (self->writer, reply->a, reply->b, reply->bytes, error), error);
}

/* For a reply of machine, buffer, section, option or pages. After a failure, what came before can still be
 * saved. */
static gboolean
recording_file_add (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  static gboolean (*const handlers[THR_N_REPLY_KINDS]) (ThrRecordingFile *, const ThrReply *, GError **) = {
    [THR_REPLY_MACHINE] = add_machine, [THR_REPLY_BUFFER] = add_buffer, [THR_REPLY_SECTION] = add_section,
    [THR_REPLY_OPTION] = add_option,   [THR_REPLY_PAGES] = add_pages,
  };

  if (handlers[reply->kind] == NULL || (self->writer == NULL && reply->kind != THR_REPLY_MACHINE))
    return thr_channel_fail_as_garbled (error);
  return handlers[reply->kind](self, reply, error);
}

static guint64
recording_file_get_size (const ThrRecordingFile *self)
{
  return self->writer != NULL ? thr_dat_writer_get_size (self->writer) : 0;
}

static gboolean
recording_file_save (ThrRecordingFile *self, GError **error)
{
  if (self->writer == NULL)
    return thr_channel_fail_as_garbled (error);
  return check_writing (self, thr_dat_writer_finish (self->writer, NULL, error), error)
         && thr_output_file_commit (self->output, error);
}

/* The user's command. It is started at once, so that its pid can be followed, but it waits
 * to run its program until tracing is on. */

typedef struct _ThrWorkload ThrWorkload;

static void workload_free (ThrWorkload *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrWorkload, workload_free)

#define CANNOT_RUN_STATUS 126
#define GATE_FD 3
#define GATE_SCRIPT "read -r _ <&3 && exec \"$@\" 3<&-"

struct _ThrWorkload
{
  char *name;
  char *pid;
  GSubprocess *process;
  int gate;
  ThrJob *watcher;
  GCancellable *on_exit;
  gint has_ended;
};

static gboolean
watch (gpointer data, ThrJob *job, GError **error)
{
  ThrWorkload *self = data;

  if (!g_subprocess_wait (self->process, thr_job_get_cancellable (job), error))
    return FALSE;

  g_atomic_int_set (&self->has_ended, TRUE);
  g_cancellable_cancel (self->on_exit);
  return TRUE;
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

/* It runs as @user, or as we do if that is NULL. @on_exit is cancelled when the command
 * ends. With @keeps_off_stdout, what it prints goes to standard error. */
static ThrWorkload *
workload_new (const char *const *command,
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
  };
  self->watcher = thr_job_fork ("thresher-watch", watch, self);
  return self;
}

/* A command that is still running gets SIGTERM, and one that was never released does not run. */
static void
workload_free (ThrWorkload *self)
{
  thr_job_join (self->watcher);
  g_subprocess_send_signal (self->process, SIGTERM);
  close (self->gate);

  g_object_unref (self->process);
  g_object_unref (self->on_exit);
  g_free (self->name);
  g_free (self->pid);
  g_free (self);
}

static const char *
workload_get_pid (const ThrWorkload *self)
{
  return self->pid != NULL ? self->pid : "";
}

static void
workload_release (ThrWorkload *self)
{
  send (self->gate, "\n", 1, MSG_NOSIGNAL);
}

/* Fails if the command has ended, and neither succeeded nor was interrupted. */
static gboolean
workload_check (const ThrWorkload *self, GError **error)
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

#define MAX_WARNINGS 32
#define MAX_WARNING_LENGTH 4096

struct _ThrRecorder
{
  GObject parent_instance;

  ThrRecipe *recipe;
  ThrRights rights;
  GCancellable *stop; /* by the user, the command's end or a failure */
  GCancellable *abandon;
  gint is_stopped_by_user;
  GAsyncQueue *warnings;

  GMutex lock; /* for the rest */
  ThrRecorderStatus status;
  gint64 start_time;
};

/* What only the worker touches. */
typedef struct
{
  ThrRecorder *recorder;
  ThrRecordingFile *file;
  ThrConnection *connection;
  ThrWorkload *workload;
  gboolean has_started;
  gboolean is_stopping;
  gboolean is_file_full;
  guint64 n_lost, held_size;
  guint n_warnings;
  GError *failure; /* the first */
} Run;

G_DEFINE_FINAL_TYPE (ThrRecorder, thr_recorder, G_TYPE_OBJECT)

static void
run_clear (Run *self)
{
  g_clear_pointer (&self->workload, workload_free);
  g_clear_pointer (&self->connection, thr_connection_free);
  g_clear_pointer (&self->file, recording_file_free);
  g_clear_error (&self->failure);
}

static void
update_elapsed (ThrRecorder *self)
{
  if (self->status.phase == THR_RECORDER_RECORDING)
    self->status.elapsed = (g_get_monotonic_time () - self->start_time) * 1000;
}

static void
set_phase (ThrRecorder *self, ThrRecorderPhase phase)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  update_elapsed (self);
  self->status.phase = phase;
  self->start_time = g_get_monotonic_time ();
}

static void
publish_counts (const Run *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->recorder->lock);

  self->recorder->status.size = recording_file_get_size (self->file) + self->held_size;
  self->recorder->status.n_lost = self->n_lost;
}

/* Takes @failure. */
static void
note_failure (Run *self, GError *failure)
{
  if (self->failure == NULL)
    self->failure = failure;
  else
    g_error_free (failure);
  g_cancellable_cancel (self->recorder->stop);
}

static gboolean
send_recipe (Run *self, GError **error)
{
  const ThrRecipe *recipe = self->recorder->recipe;
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < recipe->settings->len; i++)
    {
      const ThrSetting *setting = &g_array_index (recipe->settings, ThrSetting, i);

      if (setting->option->is_for_kernel)
        g_string_append_printf (lines, "set %s %s\n", setting->option->name, setting->value);
    }

  if (recipe->follows_command)
    g_string_append_printf (lines, "set pid %s\n", workload_get_pid (self->workload));
  return thr_channel_send_requests (&self->connection->channel, g_string_append (lines, "start\n")->str,
                                    error);
}

static gboolean
prepare_command (Run *self, const ThrUser *invoker, GError **error)
{
  const ThrRecipe *recipe = self->recorder->recipe;
  g_autoptr (ThrUser) user = NULL;

  if (recipe->user != NULL && (user = thr_user_find (recipe->user, error)) == NULL)
    return FALSE;

  self->workload = workload_new ((const char *const *) recipe->command, user,
                                 g_str_equal (recipe->output, "-"), self->recorder->stop, error);
  if (self->workload != NULL && user == NULL && invoker != NULL)
    g_async_queue_push (self->recorder->warnings,
                        g_strdup_printf (_ ("The command runs as root. To run it as yourself, add --user %s"),
                                         invoker->name));
  return self->workload != NULL;
}

/* What the user can put right comes before any password is asked for. */
static gboolean
begin (Run *self, GError **error)
{
  ThrRecorder *recorder = self->recorder;
  const ThrRecipe *recipe = recorder->recipe;
  g_autoptr (ThrUser) invoker = thr_user_find_invoker ();

  if (!thr_recipe_check (recipe, error)
      || (self->file = recording_file_open (recipe->output, invoker, error)) == NULL
      || (recipe->command != NULL && !prepare_command (self, invoker, error)))
    return FALSE;

  self->connection = thr_connection_open (recipe->helper, recorder->rights, recorder->stop, error);
  return self->connection != NULL && send_recipe (self, error);
}

/* A recording that was stopped before it began is not one. */
static void
on_started (Run *self)
{
  if (self->has_started || g_cancellable_is_cancelled (self->recorder->stop))
    return;

  self->has_started = TRUE;
  set_phase (self->recorder, THR_RECORDER_RECORDING);
  if (self->workload != NULL)
    workload_release (self->workload);
}

static void
on_stopped (Run *self)
{
  GError *failure = NULL;

  if (self->has_started)
    set_phase (self->recorder, THR_RECORDER_SAVING);

  /* A signal that stops us may well make the command fail too. */
  if (self->workload != NULL && !workload_check (self->workload, &failure))
    {
      if (g_atomic_int_get (&self->recorder->is_stopped_by_user))
        g_error_free (failure);
      else
        note_failure (self, failure);
    }
  g_clear_pointer (&self->workload, workload_free);
}

/* On another machine, the command's pid would be that of some other task. */
static gboolean
check_system (const Run *self, const ThrReply *reply, GError **error)
{
  g_autofree char *system = NULL;

  if (!self->recorder->recipe->follows_command || reply->kind != THR_REPLY_OPTION
      || reply->a != THR_DAT_ID_UNAME)
    return TRUE;

  system = thr_metadata_name_system ();
  return thr_text_equal (reply->bytes, (ThrText){ system, strlen (system) + 1 })
         || thr_fail (error, THR_ERROR_USAGE,
                      _ ("The command runs here, so a helper on another machine cannot follow it"));
}

static void
add_to_file (Run *self, const ThrReply *reply)
{
  GError *failure = NULL;

  /* Pages after some that did not fit would hide a gap. */
  if (reply->kind == THR_REPLY_PAGES && self->is_file_full)
    return;
  if (check_system (self, reply, &failure) && recording_file_add (self->file, reply, &failure))
    return;

  self->is_file_full |= reply->kind == THR_REPLY_PAGES;
  note_failure (self, failure);
}

static void
handle_reply (Run *self, const ThrReply *reply)
{
  switch (reply->kind)
    {
    case THR_REPLY_STARTED:
      on_started (self);
      break;
    case THR_REPLY_STOPPED:
      on_stopped (self);
      break;
    case THR_REPLY_STATUS:
      self->n_lost = reply->a;
      self->held_size = reply->b;
      break;
    case THR_REPLY_WARNING:
      if (self->n_warnings++ < MAX_WARNINGS)
        g_async_queue_push (self->recorder->warnings,
                            thr_text_to_printable ((ThrText){
                                reply->bytes.data, MIN (reply->bytes.length, MAX_WARNING_LENGTH) }));
      break;
    default:
      add_to_file (self, reply);
    }
  publish_counts (self);
}

/* A stop is passed on, and then the rest is still waited for. */
static gboolean
follow_replies (Run *self, GError **error)
{
  ThrChannel *channel = &self->connection->channel;

  for (;;)
    {
      g_autoptr (GError) failure = NULL;
      ThrReply reply;

      if (thr_channel_receive_reply (
              channel, &reply, self->is_stopping ? self->recorder->abandon : self->recorder->stop, &failure))
        {
          if (reply.kind == THR_REPLY_DONE)
            return TRUE;
          handle_reply (self, &reply);
        }
      else if (!self->is_stopping && g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        {
          /* If the service has gone, its last replies may still be there to read. */
          self->is_stopping = TRUE;
          thr_channel_send_requests (channel, "stop\n", NULL);
        }
      else
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
}

static void
save (Run *self)
{
  GError *failure = NULL;

  set_phase (self->recorder, THR_RECORDER_SAVING);
  if (!recording_file_save (self->file, &failure))
    {
      g_clear_error (&self->failure);
      self->failure = failure;
      return;
    }

  if (g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_clear_error (&self->failure);
      g_set_error_literal (&self->failure, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("The last events were not waited for"));
    }

  /* A flight recorder is meant to lose its older events. */
  if (self->n_lost > 0 && !self->recorder->recipe->is_flight_recorder)
    g_async_queue_push (
        self->recorder->warnings,
        g_strdup_printf (ngettext ("%'llu event was lost. Use a larger buffer, or record less",
                                   "%'llu events were lost. Use a larger buffer, or record less",
                                   self->n_lost),
                         (unsigned long long) self->n_lost));

  self->held_size = 0;
  publish_counts (self);
  set_phase (self->recorder, THR_RECORDER_SAVED);
}

gboolean
thr_recorder_run (gpointer recorder, ThrJob *job, GError **error)
{
  Run run = { recorder };
  GError *failure = NULL;

  if (!begin (&run, &failure) || !follow_replies (&run, &failure))
    note_failure (&run, g_steal_pointer (&failure));

  /* Tracing must not go on while a large file is being saved. */
  g_clear_pointer (&run.connection, thr_connection_free);
  if (run.has_started)
    save (&run);
  else if (run.failure == NULL)
    g_set_error_literal (&run.failure, G_IO_ERROR, G_IO_ERROR_CANCELLED,
                         _ ("It was stopped before anything was recorded"));

  failure = g_steal_pointer (&run.failure);
  run_clear (&run);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

ThrRecorder *
thr_recorder_new (ThrRecipe *recipe, ThrRights rights)
{
  ThrRecorder *self = g_object_new (THR_TYPE_RECORDER, NULL);

  self->recipe = recipe;
  self->rights = rights;
  return self;
}

void
thr_recorder_stop (ThrRecorder *self)
{
  g_atomic_int_set (&self->is_stopped_by_user, TRUE);
  g_cancellable_cancel (self->stop);
}

void
thr_recorder_abandon (ThrRecorder *self)
{
  thr_recorder_stop (self);
  g_cancellable_cancel (self->abandon);
}

const ThrRecipe *
thr_recorder_get_recipe (ThrRecorder *self)
{
  return self->recipe;
}

ThrRecorderStatus
thr_recorder_get_status (ThrRecorder *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  update_elapsed (self);
  return self->status;
}

char *
thr_recorder_take_warning (ThrRecorder *self)
{
  return g_async_queue_try_pop (self->warnings);
}

static void
thr_recorder_finalize (GObject *object)
{
  ThrRecorder *self = THR_RECORDER (object);

  thr_recipe_free (self->recipe);
  g_object_unref (self->stop);
  g_object_unref (self->abandon);
  g_async_queue_unref (self->warnings);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (thr_recorder_parent_class)->finalize (object);
}

static void
thr_recorder_class_init (ThrRecorderClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_recorder_finalize;
}

static void
thr_recorder_init (ThrRecorder *self)
{
  self->stop = g_cancellable_new ();
  self->abandon = g_cancellable_new ();
  self->warnings = g_async_queue_new_full (g_free);
  g_mutex_init (&self->lock);
}
