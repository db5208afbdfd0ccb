/* Shows the invitation, the progress or the tables of a comparison. */

#include "ui/tabs/compare-view.h"

#include "core/analysis/comparison.h"
#include "core/session/loader.h"
#include "ui/inputs.h"
#include "ui/tabs/sheet-view.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/progress-view.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* Compares the open trace with another file, on a worker. */

/* A finished comparison. It never changes. */
typedef struct
{
  ThrDigest *open, *other;
  char *other_path;
  ThrInputSet *other_inputs;
  GPtrArray *warnings; /* from loading the other file */
  gboolean open_is_after;
  ThrSheet *sheets[THR_N_COMPARED];
} ThrComparison;

/* These start a task, which the caller owns. It has its own GCancellable, and no source object. */

static void comparison_unref (ThrComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrComparison, comparison_unref)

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

static ThrComparison *
comparison_ref (ThrComparison *self)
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

static void
comparison_unref (ThrComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

static void
job_free (gpointer data)
{
  Job *self = data;

  comparison_unref (self->result);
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
    g_task_return_pointer (task, comparison_ref (result), (GDestroyNotify) comparison_unref);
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

/* The open trace is the one before. */
static GTask *
compare_job_load (ThrDocument *document, const char *path, GAsyncReadyCallback callback, gpointer data)
{
  Job job = read_document (document);

  job.loader = thr_loader_new ();
  thr_loader_add_file (job.loader, path, 0);
  return start (job, (ThrComparison){ .other_path = g_strdup (path), .other_inputs = thr_input_set_new () },
                callback, data);
}

/* The other trace of @comparison, which is not read again, against that of @document. */
static GTask *
compare_job_renew (ThrDocument *document,
                   const ThrComparison *comparison,
                   GAsyncReadyCallback callback,
                   gpointer data)
{
  return start (read_document (document), keep_other (comparison), callback, data);
}

/* The same traces, the other way round. */
static GTask *
compare_job_swap (const ThrComparison *comparison, GAsyncReadyCallback callback, gpointer data)
{
  ThrComparison swapped = keep_other (comparison);

  swapped.open = thr_digest_ref (comparison->open);
  swapped.open_is_after = !comparison->open_is_after;
  return start ((Job){ NULL }, swapped, callback, data);
}

/* A ThrFractionFunc. */
static double
compare_job_get_fraction (gpointer task)
{
  const Job *self = g_task_get_task_data (task);

  if (self->loader == NULL)
    return 0;
  return LOADING_SHARE * thr_progress_get_fraction (thr_loader_get_progress (self->loader))
         + (1 - LOADING_SHARE) * thr_progress_get_fraction (&self->tracks_progress);
}

static ThrComparison *
compare_job_finish (GTask *task, GError **error)
{
  return g_task_propagate_pointer (task, error);
}

#define MAX_NAME_BYTES 300

struct _ThrCompareView
{
  GtkBox parent_instance;

  ThrBanner *banner;
  GtkStack *stack;
  GtkLabel *before_label, *after_label;
  ThrProgressView *progress;
  ThrSheetView *sheets;

  ThrDocument *document;
  char *name;
  ThrComparison *comparison; /* NULL until there is one */
  ThrComparison *inherited;  /* of the trace before a reload, until it has been renewed */
  GTask *job;                /* the one whose result is wanted */
};

G_DEFINE_FINAL_TYPE (ThrCompareView, thr_compare_view, GTK_TYPE_BOX)

static void
forget_job (ThrCompareView *self)
{
  if (self->job != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->job));
  g_clear_object (&self->job);
  g_clear_pointer (&self->inherited, comparison_unref);
}

static void
stop_loading (ThrCompareView *self)
{
  forget_job (self);
  thr_progress_view_stop (self->progress);
  gtk_stack_set_visible_child_name (self->stack, self->comparison != NULL ? "tables" : "invitation");
}

static void
show_chosen_sheet (ThrCompareView *self)
{
  const ThrComparison *comparison = self->comparison;

  if (comparison != NULL)
    thr_sheet_view_show_sheet (self->sheets, comparison->sheets[thr_sheet_view_get_chosen (self->sheets)],
                               thr_comparison_uses_rates (comparison->open, comparison->other)
                                   ? _ ("The lengths differ, so totals are per second")
                                   : "");
}

static void
show_side (GtkLabel *label, const ThrDigest *digest, const char *name)
{
  g_autofree char *description = thr_digest_describe (digest, name);

  gtk_label_set_text (label, description);
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), description);
}

static void
show_comparison (ThrCompareView *self, ThrComparison *comparison)
{
  g_autofree char *other_name = g_path_get_basename (comparison->other_path);
  gboolean open_is_after = comparison->open_is_after;

  g_clear_pointer (&self->comparison, comparison_unref);
  self->comparison = comparison_ref (comparison);
  thr_widget_forget_inputs (GTK_WIDGET (self));
  thr_input_set_add_all (thr_widget_get_inputs (GTK_WIDGET (self)), comparison->other_inputs, TRUE);

  show_side (open_is_after ? self->after_label : self->before_label, comparison->open, self->name);
  show_side (open_is_after ? self->before_label : self->after_label, comparison->other, other_name);
  show_chosen_sheet (self);
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrComparison) comparison = compare_job_finish (G_TASK (result), &error);
  ThrCompareView *self = data;

  /* Then the view may be gone. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  if (comparison == NULL)
    thr_banner_show (self->banner, error->message);
  else
    {
      const GPtrArray *warnings = comparison->warnings;

      if (self->comparison == NULL || self->comparison->warnings != warnings)
        thr_banner_show_all (self->banner, warnings);
      show_comparison (self, comparison);
    }
  stop_loading (self);
}

static void
show_progress (ThrCompareView *self, const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  g_autofree char *name = thr_short_text_new (base, MAX_NAME_BYTES);
  g_autofree char *title = g_strdup_printf (_ ("Comparing with %s"), name);

  thr_progress_view_start (self->progress, title, self->job != NULL ? compare_job_get_fraction : NULL,
                           self->job);
  thr_banner_dismiss (self->banner);
  gtk_stack_set_visible_child_name (self->stack, "loading");
}

void
thr_compare_view_load (ThrCompareView *self, GFile *file)
{
  const char *path = g_file_peek_path (file);

  if (path == NULL)
    {
      thr_banner_show (self->banner, _ ("Only local files can be compared"));
      return;
    }

  forget_job (self);
  self->job = compare_job_load (self->document, path, on_finished, self);
  show_progress (self, path);
}

/* It waits for the document's tracks, so that they are not built twice. */
static void
renew_inherited (ThrCompareView *self)
{
  if (self->inherited != NULL && self->job == NULL && thr_document_get_tracks (self->document) != NULL)
    self->job = compare_job_renew (self->document, self->inherited, on_finished, self);
}

void
thr_compare_view_inherit (ThrCompareView *self, ThrCompareView *earlier)
{
  ThrComparison *comparison = earlier->comparison != NULL ? earlier->comparison : earlier->inherited;

  if (comparison == NULL)
    return;

  forget_job (self);
  self->inherited = comparison_ref (comparison);
  thr_sheet_view_choose (self->sheets, thr_sheet_view_get_chosen (earlier->sheets));
  show_progress (self, comparison->other_path);
  renew_inherited (self);
}

gboolean
thr_compare_view_is_busy (ThrCompareView *self)
{
  return self->job != NULL || self->inherited != NULL;
}

static void
swap (ThrCompareView *self)
{
  if (self->comparison != NULL && self->job == NULL)
    self->job = compare_job_swap (self->comparison, on_finished, self);
}

void
thr_compare_view_add_actions (ThrCompareView *self, GActionMap *map)
{
  thr_action_map_add (map, "compare-swap", NULL, G_CALLBACK (swap), self);
  thr_action_map_add (map, "cancel-compare", NULL, G_CALLBACK (stop_loading), self);
  thr_sheet_view_add_action (self->sheets, map, "compare-table");
}

GtkWidget *
thr_compare_view_new (ThrDocument *document, const char *name)
{
  ThrCompareView *self = g_object_new (THR_TYPE_COMPARE_VIEW, NULL);

  self->document = g_object_ref (document);
  self->name = g_strdup (name);
  g_signal_connect_object (document, "tracks-ready", G_CALLBACK (renew_inherited), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "tracks-failed", G_CALLBACK (stop_loading), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
thr_compare_view_dispose (GObject *object)
{
  ThrCompareView *self = THR_COMPARE_VIEW (object);

  forget_job (self);
  g_clear_pointer (&self->comparison, comparison_unref);
  g_clear_pointer (&self->name, g_free);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_compare_view_parent_class)->dispose (object);
}

static void
thr_compare_view_class_init (ThrCompareViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_compare_view_dispose;

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_PROGRESS_VIEW);
  g_type_ensure (THR_TYPE_SHEET_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/compare-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, banner);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, before_label);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, after_label);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, progress);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, sheets);
}

static void
thr_compare_view_init (ThrCompareView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    thr_sheet_view_add_layout (self->sheets, thr_compared_get_layout (what));
  g_signal_connect_swapped (self->sheets, "chosen", G_CALLBACK (show_chosen_sheet), self);
}
