/* Keeps the history of a trace's rules, and applies the present ones on a worker. */

#include "ui/document.h"

#include "core/base/job.h"
#include "core/base/memory.h"
#include "ui/signals.h"

#define MAX_HISTORY 1000

struct _ThrDocument
{
  GObject parent_instance;

  GPtrArray *history; /* ThrFilter, oldest first; never empty */
  guint position;     /* of the present filter in `history` */
  ThrVisibility *visibility;
  ThrJob *applying, *completing;

  ThrTracks *tracks;
  GError *tracks_error;
  ThrJob *building;

  ThrFieldCatalog *fields;
  ThrJob *listing;
};

typedef struct
{
  ThrTrace *trace;
  ThrFilter *filter; /* NULL unless it is to be applied */
  ThrVisibility *earlier, *visibility;
  ThrTracks *tracks;
  ThrFieldCatalog *fields;
} Work;

enum
{
  TRACE_CHANGING,
  TRACE_CHANGED,
  FILTER_CHANGED,
  VISIBILITY_CHANGED,
  USAGE_COMPLETED,
  APPLY_FAILED,
  TRACKS_READY,
  TRACKS_FAILED,
  FIELDS_READY,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ThrDocument, thr_document, G_TYPE_OBJECT)

static void apply_filter (ThrDocument *self);

static Work *
work_new (ThrDocument *self, ThrFilter *filter)
{
  Work work = { thr_trace_ref (thr_document_get_trace (self)),
                filter != NULL ? thr_filter_ref (filter) : NULL };

  return g_memdup2 (&work, sizeof work);
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_clear_pointer (&work->fields, thr_field_catalog_free);
  g_clear_pointer (&work->tracks, thr_tracks_unref);
  g_clear_pointer (&work->visibility, thr_visibility_unref);
  g_clear_pointer (&work->earlier, thr_visibility_unref);
  g_clear_pointer (&work->filter, thr_filter_unref);
  thr_trace_unref (work->trace);
  g_free (work);
}

/* It may hold the last reference to a trace. */
static void
work_free_later (gpointer data)
{
  thr_job_free_later (data, work_free);
}

static gboolean
compute_visibility (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->visibility = thr_visibility_new (work->trace, work->filter, thr_job_get_cancellable (job), error);
  return work->visibility != NULL
         && thr_cpu_usage_index (work->visibility->cpu_usage, work->tracks, work->earlier->cpu_usage,
                                 thr_job_get_cancellable (job), error);
}

/* Rules that were applied before there were tracks have not reached the interrupts. */
static void
apply_filter_to_tracks (ThrDocument *self)
{
  if (self->tracks != NULL && self->applying == NULL
      && thr_cpu_usage_lacks_tracks (self->visibility->cpu_usage, self->tracks))
    apply_filter (self);
}

static gboolean
complete_usage (gpointer data, ThrJob *job, GError **error)
{
  return thr_cpu_usage_complete (((Work *) data)->visibility->cpu_usage, thr_job_get_cancellable (job),
                                 error);
}

static void
on_completed (gpointer self, gpointer data, const GError *error)
{
  if (error != NULL)
    g_signal_emit (self, signals[APPLY_FAILED], 0, error->message);
  else
    g_signal_emit (self, signals[USAGE_COMPLETED], 0);
}

static void
start_completing (ThrDocument *self)
{
  static const ThrJobClass class = { complete_usage, on_completed, work_free_later };
  Work *work;

  if (!thr_cpu_usage_is_draft (self->visibility->cpu_usage))
    return;

  work = work_new (self, NULL);
  work->visibility = thr_visibility_ref (self->visibility);
  thr_job_start (&self->completing, self, &class, work);
}

static void
on_applied (gpointer owner, gpointer data, const GError *error)
{
  ThrDocument *self = owner;
  Work *work = data;

  if (work->filter != thr_document_get_filter (self)
      || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    apply_filter (self);
  else if (error != NULL)
    g_signal_emit (self, signals[APPLY_FAILED], 0, error->message);
  else
    {
      /* The old one outlives the signal, for views that compare the two. */
      g_autoptr (ThrVisibility) old = self->visibility;

      self->visibility = g_steal_pointer (&work->visibility);
      start_completing (self);
      apply_filter_to_tracks (self);
      g_signal_emit (self, signals[VISIBILITY_CHANGED], 0);
    }
}

/* One worker at a time, because each holds bitmaps of all entries: a running one is
 * stopped, and its end starts the next. */
static void
apply_filter (ThrDocument *self)
{
  static const ThrJobClass class = { compute_visibility, on_applied, work_free_later };
  Work *work;

  if (self->applying != NULL)
    {
      thr_job_stop (self->applying);
      return;
    }
  thr_job_cancel (&self->completing);
  work = work_new (self, thr_document_get_filter (self));
  work->earlier = thr_visibility_ref (self->visibility);
  work->tracks = self->tracks != NULL ? thr_tracks_ref (self->tracks) : NULL;
  thr_job_start (&self->applying, self, &class, work);
}

static void
move_to (ThrDocument *self, guint position)
{
  self->position = position;
  apply_filter (self);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

/* Takes from @self all that was derived from its trace. */
static Work *
steal_results (ThrDocument *self)
{
  Work *results = work_new (self, NULL);

  results->visibility = g_steal_pointer (&self->visibility);
  results->tracks = g_steal_pointer (&self->tracks);
  results->fields = g_steal_pointer (&self->fields);
  g_clear_error (&self->tracks_error);
  return results;
}

static void
thr_document_finalize (GObject *object)
{
  ThrDocument *self = THR_DOCUMENT (object);

  work_free_later (steal_results (self));
  g_ptr_array_unref (self->history);

  G_OBJECT_CLASS (thr_document_parent_class)->finalize (object);
}

static void
thr_document_class_init (ThrDocumentClass *class)
{
  static const char *const names[N_SIGNALS] = { "trace-changing",     "trace-changed",   "filter-changed",
                                                "visibility-changed", "usage-completed", "apply-failed",
                                                "tracks-ready",       "tracks-failed",   "fields-ready" };

  G_OBJECT_CLASS (class)->finalize = thr_document_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = thr_signal_new (class, names[i], i == APPLY_FAILED || i == TRACKS_FAILED, G_TYPE_STRING);
}

static void
thr_document_init (ThrDocument *self)
{
  self->history = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_filter_unref);
}

static void
take_visibility (ThrDocument *self, ThrVisibility *visibility)
{
  ThrFilter *filter = visibility->filter;

  self->visibility = thr_visibility_ref (visibility);
  self->position = self->history->len;
  g_ptr_array_add (self->history, filter != NULL ? thr_filter_ref (filter) : thr_filter_new (NULL, 0));
}

ThrDocument *
thr_document_new (ThrVisibility *visibility)
{
  ThrDocument *self = g_object_new (THR_TYPE_DOCUMENT, NULL);

  take_visibility (self, visibility);
  return self;
}

void
thr_document_set_trace (ThrDocument *self, ThrVisibility *visibility)
{
  /* Rules hold ids, so those of another trace cannot be gone back to. */
  gboolean keeps_history = visibility->trace == thr_document_get_trace (self);
  Work *old;

  g_signal_emit (self, signals[TRACE_CHANGING], 0);

  thr_job_cancel (&self->applying);
  thr_job_cancel (&self->completing);
  thr_job_cancel (&self->building);
  thr_job_cancel (&self->listing);
  old = steal_results (self);
  g_ptr_array_set_size (self->history, keeps_history ? MIN (self->position + 1, MAX_HISTORY - 1) : 0);
  take_visibility (self, visibility);

  g_signal_emit (self, signals[TRACE_CHANGED], 0);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
  g_signal_emit (self, signals[VISIBILITY_CHANGED], 0);
  work_free_later (old);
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

static gboolean
build_tracks (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  thr_memory_give_back ();
  work->tracks = thr_tracks_new (work->trace, NULL, thr_job_get_cancellable (job), error);
  thr_memory_give_back ();
  return work->tracks != NULL && thr_tracks_index (work->tracks, thr_job_get_cancellable (job), error);
}

static void
on_tracks_built (gpointer owner, gpointer data, const GError *error)
{
  ThrDocument *self = owner;
  Work *work = data;

  self->tracks = error == NULL ? g_steal_pointer (&work->tracks) : NULL;
  apply_filter_to_tracks (self);
  self->tracks_error = error != NULL ? g_error_copy (error) : NULL;
  if (error == NULL)
    g_signal_emit (self, signals[TRACKS_READY], 0);
  else
    g_signal_emit (self, signals[TRACKS_FAILED], 0, error->message);
}

void
thr_document_build_tracks (ThrDocument *self)
{
  static const ThrJobClass class = { build_tracks, on_tracks_built, work_free_later };

  if (self->building == NULL && self->tracks == NULL && self->tracks_error == NULL)
    thr_job_start (&self->building, self, &class, work_new (self, NULL));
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

static gboolean
list_fields (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->fields = thr_field_catalog_new (work->trace, NULL, thr_job_get_cancellable (job), error);
  return work->fields != NULL;
}

static void
on_fields_listed (gpointer owner, gpointer data, const GError *error)
{
  THR_DOCUMENT (owner)->fields = g_steal_pointer (&((Work *) data)->fields);
  g_signal_emit (owner, signals[FIELDS_READY], 0);
}

const ThrFieldCatalog *
thr_document_get_fields (ThrDocument *self)
{
  static const ThrJobClass class = { list_fields, on_fields_listed, work_free_later };

  if (self->fields == NULL && self->listing == NULL)
    thr_job_start (&self->listing, self, &class, work_new (self, NULL));
  return self->fields;
}

gboolean
thr_document_is_applying (ThrDocument *self)
{
  return self->applying != NULL || self->completing != NULL;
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
