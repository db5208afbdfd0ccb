/* Keeps the history of a trace's rules, and applies the present ones on a worker. */

#include "ui/document.h"

#define MAX_HISTORY 1000

struct _ThrDocument
{
  GObject parent_instance;

  GPtrArray *history; /* ThrFilter, oldest first; never empty */
  guint position;     /* of the present filter in `history` */
  ThrVisibility *visibility;
  GCancellable *applying; /* set while a worker runs */

  ThrTracks *tracks;
  GError *tracks_error;
  GCancellable *building; /* set once the tracks have been asked for */
};

typedef struct
{
  GWeakRef document; /* weak, so that closing a trace cancels the work on it */
  ThrTrace *trace;
  ThrFilter *filter;
} Job;

typedef struct
{
  ThrVisibility *visibility;
  ThrTracks *tracks;
} Results;

enum
{
  FILTER_CHANGED,
  VISIBILITY_CHANGED,
  APPLY_FAILED,
  TRACKS_READY,
  TRACKS_FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ThrDocument, thr_document, G_TYPE_OBJECT)

static void apply_filter (ThrDocument *self);

static Job *
job_new (ThrDocument *self)
{
  Job *job = g_new0 (Job, 1);

  g_weak_ref_init (&job->document, self);
  job->trace = thr_trace_ref (thr_document_get_trace (self));
  return job;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_weak_ref_clear (&job->document);
  g_clear_pointer (&job->filter, thr_filter_unref);
  thr_trace_unref (job->trace);
  g_free (job);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  ThrVisibility *visibility = thr_visibility_new (job->trace, job->filter, cancellable, &error);

  if (visibility != NULL)
    g_task_return_pointer (task, visibility, (GDestroyNotify) thr_visibility_unref);
  else
    g_task_return_error (task, error);
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (ThrDocument) self = g_weak_ref_get (&job->document);
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrVisibility) visibility = g_task_propagate_pointer (G_TASK (result), &error);

  if (self == NULL)
    return;
  g_clear_object (&self->applying);

  if (visibility != NULL)
    {
      /* The old one outlives the signal, for views that compare the two. */
      g_autoptr (ThrVisibility) old = self->visibility;

      self->visibility = g_steal_pointer (&visibility);
      g_signal_emit (self, signals[VISIBILITY_CHANGED], 0);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    apply_filter (self);
  else
    g_signal_emit (self, signals[APPLY_FAILED], 0, error->message);
}

/* One worker at a time, because each holds a byte an entry: a running one is
 * cancelled, and its end starts the next. */
static void
apply_filter (ThrDocument *self)
{
  g_autoptr (GTask) task = NULL;
  Job *job;

  if (self->applying != NULL)
    {
      g_cancellable_cancel (self->applying);
      return;
    }

  job = job_new (self);
  job->filter = thr_filter_ref (thr_document_get_filter (self));

  self->applying = g_cancellable_new ();
  task = g_task_new (NULL, self->applying, on_job_done, NULL);
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, run_job);
}

static void
move_to (ThrDocument *self, guint position)
{
  self->position = position;
  apply_filter (self);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

static void
release_results (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Results *results = data;

  g_clear_pointer (&results->tracks, thr_tracks_unref);
  thr_visibility_unref (results->visibility);
  g_task_return_boolean (task, TRUE);
}

/* Giving gigabytes back to the system takes long enough to be felt. */
static void
release_on_worker (Results results)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, g_memdup2 (&results, sizeof results), g_free);
  g_task_run_in_thread (task, release_results);
}

static void
thr_document_finalize (GObject *object)
{
  ThrDocument *self = THR_DOCUMENT (object);

  g_cancellable_cancel (self->applying);
  g_clear_object (&self->applying);
  g_cancellable_cancel (self->building);
  g_clear_object (&self->building);
  g_clear_error (&self->tracks_error);
  g_ptr_array_unref (self->history);
  release_on_worker ((Results){ self->visibility, self->tracks });

  G_OBJECT_CLASS (thr_document_parent_class)->finalize (object);
}

static void
thr_document_class_init (ThrDocumentClass *class)
{
  GType type = G_TYPE_FROM_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_document_finalize;

  signals[FILTER_CHANGED] =
      g_signal_new ("filter-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[VISIBILITY_CHANGED] =
      g_signal_new ("visibility-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[TRACKS_READY] =
      g_signal_new ("tracks-ready", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[TRACKS_FAILED] = g_signal_new ("tracks-failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[APPLY_FAILED] = g_signal_new ("apply-failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
thr_document_init (ThrDocument *self)
{
  self->history = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_filter_unref);
}

ThrDocument *
thr_document_new (ThrVisibility *visibility)
{
  ThrDocument *self = g_object_new (THR_TYPE_DOCUMENT, NULL);
  ThrFilter *filter = visibility->filter;

  self->visibility = thr_visibility_ref (visibility);
  g_ptr_array_add (self->history, filter != NULL ? thr_filter_ref (filter) : thr_filter_new (NULL, 0));
  return self;
}

ThrTrace *
thr_document_get_trace (ThrDocument *self)
{
  return self->visibility->trace;
}

ThrFilter *
thr_document_get_filter (ThrDocument *self)
{
  return g_ptr_array_index (self->history, self->position);
}

ThrVisibility *
thr_document_get_visibility (ThrDocument *self)
{
  return self->visibility;
}

static void
build_tracks (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  ThrTracks *tracks = thr_tracks_new (job->trace, NULL, cancellable, &error);

  if (tracks != NULL)
    g_task_return_pointer (task, tracks, (GDestroyNotify) thr_tracks_unref);
  else
    g_task_return_error (task, error);
}

static void
on_tracks_built (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (ThrDocument) self = g_weak_ref_get (&job->document);

  if (self == NULL)
    return;

  self->tracks = g_task_propagate_pointer (G_TASK (result), &self->tracks_error);
  if (self->tracks != NULL)
    g_signal_emit (self, signals[TRACKS_READY], 0);
  else
    g_signal_emit (self, signals[TRACKS_FAILED], 0, self->tracks_error->message);
}

void
thr_document_build_tracks (ThrDocument *self)
{
  g_autoptr (GTask) task = NULL;

  if (self->building != NULL)
    return;

  self->building = g_cancellable_new ();
  task = g_task_new (NULL, self->building, on_tracks_built, NULL);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, job_new (self), job_free);
  g_task_run_in_thread (task, build_tracks);
}

ThrTracks *
thr_document_get_tracks (ThrDocument *self)
{
  return self->tracks;
}

const GError *
thr_document_get_tracks_error (ThrDocument *self)
{
  return self->tracks_error;
}

gboolean
thr_document_is_applying (ThrDocument *self)
{
  return self->applying != NULL;
}

void
thr_document_set_filter (ThrDocument *self, ThrFilter *filter)
{
  thr_filter_ref (filter);
  g_ptr_array_set_size (self->history, self->position + 1);
  if (self->history->len == MAX_HISTORY)
    g_ptr_array_remove_index (self->history, 0);
  g_ptr_array_add (self->history, filter);
  move_to (self, self->history->len - 1);
}

void
thr_document_replace_rule (ThrDocument *self, const ThrRule *old_rule, ThrRule *new_rule)
{
  g_autoptr (ThrFilter) filter = thr_filter_replace (thr_document_get_filter (self), old_rule, new_rule);

  thr_document_set_filter (self, filter);
}

void
thr_document_inherit_history (ThrDocument *self, ThrDocument *earlier)
{
  for (guint i = earlier->position + 1; i-- > 0 && self->history->len < MAX_HISTORY; self->position++)
    g_ptr_array_insert (self->history, 0, thr_filter_ref (g_ptr_array_index (earlier->history, i)));
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

gboolean
thr_document_can_undo (ThrDocument *self)
{
  return self->position > 0;
}

gboolean
thr_document_can_redo (ThrDocument *self)
{
  return self->position + 1 < self->history->len;
}

void
thr_document_undo (ThrDocument *self)
{
  if (thr_document_can_undo (self))
    move_to (self, self->position - 1);
}

void
thr_document_redo (ThrDocument *self)
{
  if (thr_document_can_redo (self))
    move_to (self, self->position + 1);
}
