/* Loads the other trace, keeps only its digest, and fills the tables. */

#include "ui/compare/compare-job.h"

#include "core/loader.h"
#include "ui/trace-messages.h"

/* Of the progress; building tracks takes the rest. */
#define LOADING_SHARE 0.6

typedef struct
{
  ThrComparison *result;

  /* For the digests that the result lacks at the start, and otherwise NULL. */
  ThrLoader *loader;
  ThrTrace *open_trace;
  ThrTracks *open_tracks; /* also NULL if they were not ready */

  ThrProgress tracks_progress;
} Job;

ThrComparison *
thr_comparison_ref (ThrComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
comparison_clear (gpointer data)
{
  ThrComparison *self = data;

  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    g_clear_pointer (&self->sheets[what], thr_sheet_unref);
  g_clear_pointer (&self->open, thr_digest_unref);
  g_clear_pointer (&self->other, thr_digest_unref);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
  thr_input_set_free (self->other_inputs);
  g_free (self->other_path);
}

void
thr_comparison_unref (ThrComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

static void
job_free (gpointer data)
{
  Job *self = data;

  thr_comparison_unref (self->result);
  g_clear_pointer (&self->loader, thr_loader_free);
  g_clear_pointer (&self->open_trace, thr_trace_unref);
  g_clear_pointer (&self->open_tracks, thr_tracks_unref);
  g_free (self);
}

static gboolean
digest_other (Job *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrTrace) trace = thr_loader_run (self->loader, cancellable, error);

  if (trace == NULL)
    return FALSE;

  self->result->warnings = thr_trace_shorten_messages (trace, trace->warnings);
  thr_trace_add_inputs (trace, self->result->other_inputs);

  self->result->other = thr_digest_new_for_trace (trace, &self->tracks_progress, cancellable, error);
  return self->result->other != NULL && thr_input_set_check (self->result->other_inputs, error);
}

static gboolean
digest_open (Job *self, GCancellable *cancellable, GError **error)
{
  self->result->open = self->open_tracks != NULL
                           ? thr_digest_new (self->open_tracks, cancellable, error)
                           : thr_digest_new_for_trace (self->open_trace, NULL, cancellable, error);
  return self->result->open != NULL;
}

static gboolean
fill_sheets (ThrComparison *result, GError **error)
{
  const ThrDigest *before = result->open_is_after ? result->other : result->open;
  const ThrDigest *after = result->open_is_after ? result->open : result->other;

  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    if ((result->sheets[what] = thr_comparison_compute (what, before, after, error)) == NULL)
      return FALSE;
  return TRUE;
}

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *self = data;
  ThrComparison *result = self->result;
  GError *error = NULL;

  if ((result->other != NULL || digest_other (self, cancellable, &error))
      && (result->open != NULL || digest_open (self, cancellable, &error)) && fill_sheets (result, &error))
    g_task_return_pointer (task, thr_comparison_ref (result), (GDestroyNotify) thr_comparison_unref);
  else
    g_task_return_error (task, error);
}

static GTask *
start (Job job, ThrComparison result, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GTask *task = g_task_new (NULL, cancellable, callback, data);

  job.result = g_atomic_rc_box_dup (sizeof result, &result);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, run);
  return task;
}

static Job
read_document (ThrDocument *document)
{
  ThrTracks *tracks = thr_document_get_tracks (document);

  return (Job){ .open_trace = thr_trace_ref (thr_document_get_trace (document)),
                .open_tracks = tracks != NULL ? thr_tracks_ref (tracks) : NULL };
}

static ThrComparison
keep_other (const ThrComparison *comparison)
{
  ThrInputSet *inputs = thr_input_set_new ();

  thr_input_set_add_all (inputs, comparison->other_inputs, TRUE);
  return (ThrComparison){ .other = thr_digest_ref (comparison->other),
                          .other_inputs = inputs,
                          .other_path = g_strdup (comparison->other_path),
                          .warnings = g_ptr_array_ref (comparison->warnings),
                          .open_is_after = comparison->open_is_after };
}

GTask *
thr_compare_job_load (ThrDocument *document, const char *path, GAsyncReadyCallback callback, gpointer data)
{
  Job job = read_document (document);

  job.loader = thr_loader_new ();
  thr_loader_add_file (job.loader, path, 0);
  return start (job, (ThrComparison){ .other_path = g_strdup (path), .other_inputs = thr_input_set_new () },
                callback, data);
}

GTask *
thr_compare_job_renew (ThrDocument *document,
                       const ThrComparison *comparison,
                       GAsyncReadyCallback callback,
                       gpointer data)
{
  return start (read_document (document), keep_other (comparison), callback, data);
}

GTask *
thr_compare_job_swap (const ThrComparison *comparison, GAsyncReadyCallback callback, gpointer data)
{
  ThrComparison swapped = keep_other (comparison);

  swapped.open = thr_digest_ref (comparison->open);
  swapped.open_is_after = !comparison->open_is_after;
  return start ((Job){ NULL }, swapped, callback, data);
}

double
thr_compare_job_get_fraction (gpointer task)
{
  const Job *self = g_task_get_task_data (task);

  if (self->loader == NULL)
    return 0;
  return LOADING_SHARE * thr_progress_get_fraction (thr_loader_get_progress (self->loader))
         + (1 - LOADING_SHARE) * thr_progress_get_fraction (&self->tracks_progress);
}

ThrComparison *
thr_compare_job_finish (GTask *task, GError **error)
{
  return g_task_propagate_pointer (task, error);
}
