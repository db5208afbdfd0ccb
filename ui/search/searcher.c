/* Keeps at most one wanted search under way. */

#include "ui/search/searcher.h"

#define PROGRESS_INTERVAL_MS 150

typedef struct
{
  ThrSearch *search;
  ThrVisibility *visibility;
  ThrMatches *earlier;
  ThrProgress progress;
} Job;

struct _ThrSearcher
{
  GObject parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrSearch *search;
  GTask *task;
  guint progress_source;
};

G_DEFINE_FINAL_TYPE (ThrSearcher, thr_searcher, G_TYPE_OBJECT)

static guint changed_signal;

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_search_unref (job->search);
  thr_visibility_unref (job->visibility);
  g_clear_pointer (&job->earlier, thr_matches_unref);
  g_free (job);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  ThrMatches *matches =
      thr_matches_new (job->search, job->visibility, job->earlier, &job->progress, cancellable, &error);

  if (matches != NULL)
    g_task_return_pointer (task, matches, (GDestroyNotify) thr_matches_unref);
  else
    g_task_return_error (task, error);
}

static gboolean
announce (gpointer self)
{
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_CONTINUE;
}

static void
forget_task (ThrSearcher *self)
{
  if (self->task != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->task));
  g_clear_object (&self->task);
  g_clear_handle_id (&self->progress_source, g_source_remove);
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (ThrMatches) matches = g_task_propagate_pointer (G_TASK (result), NULL);
  ThrSearcher *self = data;

  /* If it was cancelled, @self may be gone. */
  if (matches == NULL)
    return;

  forget_task (self);
  thr_view_state_set_matches (self->view_state, matches);
  announce (self);
}

static void
restart (ThrSearcher *self)
{
  ThrMatches *earlier = thr_view_state_get_matches (self->view_state);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  forget_task (self);
  if (self->search != NULL)
    {
      Job *job = g_new0 (Job, 1);

      job->search = thr_search_ref (self->search);
      job->visibility = thr_visibility_ref (thr_document_get_visibility (self->document));
      job->earlier = earlier != NULL ? thr_matches_ref (earlier) : NULL;
      self->task = g_task_new (NULL, cancellable, on_finished, self);
      self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, announce, self);
      g_task_set_task_data (self->task, job, job_free);
      g_task_run_in_thread (self->task, run_job);
    }
  announce (self);
}

static void
thr_searcher_finalize (GObject *object)
{
  ThrSearcher *self = THR_SEARCHER (object);

  forget_task (self);
  g_clear_pointer (&self->search, thr_search_unref);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_searcher_parent_class)->finalize (object);
}

static void
thr_searcher_class_init (ThrSearcherClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_searcher_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
thr_searcher_init (ThrSearcher *self)
{
}

ThrSearcher *
thr_searcher_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrSearcher *self = g_object_new (THR_TYPE_SEARCHER, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  g_signal_connect_object (document, "visibility-changed", G_CALLBACK (restart), self, G_CONNECT_SWAPPED);
  return self;
}

void
thr_searcher_set_search (ThrSearcher *self, ThrSearch *search)
{
  g_autoptr (ThrSearch) old = self->search;

  self->search = search != NULL ? thr_search_ref (search) : NULL;
  thr_view_state_set_matches (self->view_state, NULL);
  restart (self);
}

gboolean
thr_searcher_is_running (ThrSearcher *self)
{
  return self->task != NULL;
}

double
thr_searcher_get_fraction (ThrSearcher *self)
{
  const Job *job = self->task != NULL ? g_task_get_task_data (self->task) : NULL;

  return job != NULL ? thr_progress_get_fraction (&job->progress) : 0;
}
