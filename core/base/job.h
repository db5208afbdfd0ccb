/* Work on another thread, for an owner on this one. Nothing else starts background work.
 *
 * The owner keeps a ThrJob pointer, its slot, which is NULL whenever no job of that kind is
 * under way. Starting a job cancels the one in the slot, so the latest wins. A job whose owner
 * has been disposed is cancelled too. Nobody hears of a cancelled job again. */

#pragma once

#include "core/base/parallel.h"

typedef struct _ThrJob ThrJob;

/* On the worker. It may touch only @data, which holds both what it needs and what it finds. */
typedef gboolean (*ThrJobFunc) (gpointer data, ThrJob *job, GError **error);

typedef struct
{
  ThrJobFunc run;

  /* The rest is called from the main loop of the thread that started the job, and is optional. */

  /* @error is NULL if `run` succeeded. The slot is empty by now. Steal from @data what is to last. */
  void (*done) (gpointer owner, gpointer data, const GError *error);
  GDestroyNotify free_data;
} ThrJobClass;

/* @owner is a GObject, of which no reference is taken, and @slot lasts as long as it does. With no
 * @slot, jobs run side by side. With no @owner, whoever has the slot cancels it before it goes.
 * Takes @data. The result lasts until `done` has returned or the job is cancelled. */
ThrJob *thr_job_start (ThrJob **slot, gpointer owner, const ThrJobClass *class, gpointer data);

/* Cancels the job in @slot, if there is one, and empties the slot. */
void thr_job_cancel (ThrJob **slot);

/* Asks the work to end early, but still calls `done`: with G_IO_ERROR_CANCELLED, unless `run`
 * was too far on. For a Cancel button, and for work that writes a file. */
void thr_job_stop (ThrJob *self);

/* Blocks until `run` has returned, and calls `done` at once. */
void thr_job_wait (ThrJob *self);

/* A job for an owner that is itself a worker, and so has no main loop. It starts at once, on a thread
 * of its own. thr_job_join() stops it, waits for it and frees it. Its error is dropped. */
ThrJob *thr_job_fork (const char *name, ThrJobFunc func, gpointer data);
void thr_job_join (ThrJob *self);

/* Calls @free_func on a worker, as giving gigabytes back to the system takes long enough to be felt. */
void thr_job_free_later (gpointer data, GDestroyNotify free_func);

/* Any thread may use these. */
GCancellable *thr_job_get_cancellable (const ThrJob *self);
ThrProgress *thr_job_get_progress (ThrJob *self);
double thr_job_get_fraction (gpointer self);
