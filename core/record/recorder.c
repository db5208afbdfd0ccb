/* Sends the recipe, and follows the replies until the recording is over. */

#include "core/record/recorder.h"

#include "core/base/error.h"
#include "core/model/dat.h"
#include "core/record/metadata.h"
#include "core/record/recording-file.h"
#include "core/record/workload.h"

#include <glib/gi18n.h>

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
  g_clear_pointer (&self->workload, thr_workload_free);
  g_clear_pointer (&self->connection, thr_connection_free);
  g_clear_pointer (&self->file, thr_recording_file_free);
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

  self->recorder->status.size = thr_recording_file_get_size (self->file) + self->held_size;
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
    g_string_append_printf (lines, "set pid %s\n", thr_workload_get_pid (self->workload));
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

  self->workload = thr_workload_new ((const char *const *) recipe->command, user,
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
      || (self->file = thr_recording_file_open (recipe->output, invoker, error)) == NULL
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
    thr_workload_release (self->workload);
}

static void
on_stopped (Run *self)
{
  GError *failure = NULL;

  if (self->has_started)
    set_phase (self->recorder, THR_RECORDER_SAVING);

  /* A signal that stops us may well make the command fail too. */
  if (self->workload != NULL && !thr_workload_check (self->workload, &failure))
    {
      if (g_atomic_int_get (&self->recorder->is_stopped_by_user))
        g_error_free (failure);
      else
        note_failure (self, failure);
    }
  g_clear_pointer (&self->workload, thr_workload_free);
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
  if (check_system (self, reply, &failure) && thr_recording_file_add (self->file, reply, &failure))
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
  if (!thr_recording_file_save (self->file, &failure))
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

static void
record_in_thread (GTask *task, gpointer recorder, gpointer data, GCancellable *cancellable)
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
    g_task_return_error (task, failure);
  else
    g_task_return_boolean (task, TRUE);
}

ThrRecorder *
thr_recorder_start (ThrRecipe *recipe, ThrRights rights, GAsyncReadyCallback callback, gpointer data)
{
  ThrRecorder *self = g_object_new (THR_TYPE_RECORDER, NULL);
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, data);

  self->recipe = recipe;
  self->rights = rights;
  g_task_run_in_thread (task, record_in_thread);
  return self;
}

gboolean
thr_recorder_finish (ThrRecorder *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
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
