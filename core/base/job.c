/* Runs a job as a GTask, which holds nothing that must be let go of on one thread. */

#include "core/base/job.h"

struct _ThrJob
{
  const ThrJobClass *class;
  gpointer data;
  GCancellable *cancellable;
  ThrProgress progress;

  /* Only the starting thread uses these. */
  ThrJob **slot;
  GObject *owner;
  gboolean is_awaited; /* `done` is still to be called */

  GMutex mutex;
  GCond ran;
  gboolean has_run;
  GError *error;

  /* A forked job has these in place of a class. */
  ThrJobFunc func;
  GThread *thread;
};

static void on_owner_gone (gpointer data, GObject *owner);

static void
detach (ThrJob *self)
{
  if (self->slot != NULL)
    *self->slot = NULL;
  if (self->owner != NULL)
    g_object_weak_unref (self->owner, on_owner_gone, self);
  self->slot = NULL;
  self->owner = NULL;
  self->is_awaited = FALSE;
}

static void
on_owner_gone (gpointer data, GObject *owner)
{
  ThrJob *self = data;

  self->owner = NULL;
  detach (self);
  thr_job_stop (self);
}

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  ThrJob *self = data;
  GError *error = NULL;
  gboolean succeeded = self->class->run (self->data, self, &error);

  g_warn_if_fail (succeeded == (error == NULL));

  g_mutex_lock (&self->mutex);
  self->error = error;
  self->has_run = TRUE;
  g_cond_signal (&self->ran);
  g_mutex_unlock (&self->mutex);

  g_task_return_boolean (task, TRUE);
}

static void
wait_for_worker (ThrJob *self)
{
  g_mutex_lock (&self->mutex);
  while (!self->has_run)
    g_cond_wait (&self->ran, &self->mutex);
  g_mutex_unlock (&self->mutex);
}

void
thr_job_wait (ThrJob *self)
{
  /* `done` may drop the last other reference to the owner. */
  g_autoptr (GObject) owner = self->owner != NULL ? g_object_ref (self->owner) : NULL;
  gboolean is_awaited = self->is_awaited;

  wait_for_worker (self);
  detach (self);
  if (is_awaited && self->class->done != NULL)
    self->class->done (owner, self->data, self->error);
}

static void
on_task_done (GObject *source, GAsyncResult *result, gpointer data)
{
  ThrJob *self = data;

  thr_job_wait (self);

  if (self->class->free_data != NULL)
    self->class->free_data (self->data);
  g_clear_error (&self->error);
  g_object_unref (self->cancellable);
  g_cond_clear (&self->ran);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

ThrJob *
thr_job_start (ThrJob **slot, gpointer owner, const ThrJobClass *class, gpointer data)
{
  ThrJob *self = g_new (ThrJob, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_task_done, self);

  *self = (ThrJob){ class, data, g_cancellable_new (), .slot = slot, .owner = owner, .is_awaited = TRUE };
  g_mutex_init (&self->mutex);
  g_cond_init (&self->ran);

  if (slot != NULL)
    {
      thr_job_cancel (slot);
      *slot = self;
    }
  if (owner != NULL)
    g_object_weak_ref (owner, on_owner_gone, self);

  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, run);
  return self;
}

void
thr_job_cancel (ThrJob **slot)
{
  ThrJob *self = *slot;

  if (self == NULL)
    return;
  detach (self);
  thr_job_stop (self);
}

void
thr_job_stop (ThrJob *self)
{
  g_cancellable_cancel (self->cancellable);
}

static gpointer
run_forked (gpointer data)
{
  ThrJob *self = data;

  self->func (self->data, self, NULL);
  return NULL;
}

ThrJob *
thr_job_fork (const char *name, ThrJobFunc func, gpointer data)
{
  ThrJob *self = g_new (ThrJob, 1);

  *self = (ThrJob){ .data = data, .cancellable = g_cancellable_new (), .func = func };
  self->thread = g_thread_new (name, run_forked, self);
  return self;
}

void
thr_job_join (ThrJob *self)
{
  thr_job_stop (self);
  g_thread_join (self->thread);
  g_object_unref (self->cancellable);
  g_free (self);
}

typedef struct
{
  gpointer data;
  GDestroyNotify free_func;
} Garbage;

static gboolean
free_garbage (gpointer data, ThrJob *job, GError **error)
{
  const Garbage *garbage = data;

  garbage->free_func (garbage->data);
  return TRUE;
}

void
thr_job_free_later (gpointer data, GDestroyNotify free_func)
{
  static const ThrJobClass class = { free_garbage, .free_data = g_free };
  Garbage garbage = { data, free_func };

  if (data != NULL)
    thr_job_start (NULL, NULL, &class, g_memdup2 (&garbage, sizeof garbage));
}

GCancellable *
thr_job_get_cancellable (const ThrJob *self)
{
  return self->cancellable;
}

ThrProgress *
thr_job_get_progress (ThrJob *self)
{
  return &self->progress;
}

double
thr_job_get_fraction (gpointer self)
{
  return thr_progress_get_fraction (thr_job_get_progress (self));
}
