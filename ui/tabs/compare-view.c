/* Shows the invitation, the progress or the tables of a comparison. */

#include "ui/tabs/compare-view.h"

#include "core/analysis/comparison.h"
#include "core/base/job.h"
#include "core/session/session.h"
#include "core/session/trace-files.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/tabs/table-pane.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/progress-view.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

#define MAX_NAME_BYTES 300

/* The file that the open trace is compared with. Its trace is not kept. It never changes once loaded. */
typedef struct
{
  char *name;
  ThrDigest *digest;
  ThrInputSet *inputs;
  GPtrArray *warnings;
} Other;

/* All zeros is no comparison. */
typedef struct
{
  Other *other;
  ThrDigest *open;
  gboolean open_is_after;
  ThrTimeRange range; /* of the open trace */
  ThrTable *tables[THR_N_COMPARED];
} Comparison;

/* Completes a comparison. The rest is for the digests that it lacks, and otherwise NULL. */
typedef struct
{
  Comparison result;
  ThrSession *session;
  ThrTrace *open_trace;
  ThrTracks *open_tracks; /* also NULL if they were not ready */
} Work;

struct _ThrCompareView
{
  GtkBox parent_instance;

  ThrBanner *banner;
  GtkStack *stack;
  GtkLabel *before_label, *after_label;
  ThrProgressView *progress;
  ThrTablePane *tables;

  ThrDocument *document;
  ThrScope *scope;
  Comparison shown; /* after a swap of the trace it has only `other`, until it is renewed */
  ThrJob *comparing;
};

G_DEFINE_FINAL_TYPE (ThrCompareView, thr_compare_view, GTK_TYPE_BOX)

static void
other_clear (gpointer data)
{
  Other *self = data;

  g_free (self->name);
  g_clear_pointer (&self->digest, thr_digest_unref);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
  thr_input_set_free (self->inputs);
}

static void
forget_open_trace (Comparison *self)
{
  g_clear_pointer (&self->open, thr_digest_unref);
  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    g_clear_pointer (&self->tables[what], thr_table_unref);
}

static void
comparison_clear (Comparison *self)
{
  forget_open_trace (self);
  if (self->other != NULL)
    g_atomic_rc_box_release_full (g_steal_pointer (&self->other), other_clear);
}

static void
work_free (gpointer data)
{
  g_autofree Work *self = data;

  comparison_clear (&self->result);
  g_clear_pointer (&self->session, thr_session_unref);
  g_clear_pointer (&self->open_trace, thr_trace_unref);
  g_clear_pointer (&self->open_tracks, thr_tracks_unref);
}

static gboolean
digest_other (Work *self, ThrJob *job, GError **error)
{
  g_autoptr (ThrSession) session = g_steal_pointer (&self->session);
  Other *other = self->result.other;

  if (!thr_session_open (session, thr_job_get_progress (job), thr_job_get_cancellable (job), error))
    return FALSE;

  other->warnings = thr_trace_shorten_messages (session->trace, session->trace->warnings);
  thr_input_set_add_all (other->inputs, session->inputs, TRUE);
  other->digest = thr_digest_new_for_trace (session->trace, thr_job_get_progress (job),
                                            thr_job_get_cancellable (job), error);
  return other->digest != NULL && thr_input_set_check (other->inputs, error);
}

static gboolean
digest_open (Work *self, ThrJob *job, GError **error)
{
  GCancellable *cancellable = thr_job_get_cancellable (job);

  if (self->open_tracks == NULL)
    self->open_tracks = thr_tracks_new (self->open_trace, NULL, cancellable, error);
  if (self->open_tracks != NULL)
    self->result.open = thr_digest_new (self->open_tracks, self->result.range.from, self->result.range.to,
                                        cancellable, error);
  return self->result.open != NULL;
}

static gboolean
compare (gpointer data, ThrJob *job, GError **error)
{
  Work *self = data;
  Comparison *result = &self->result;

  if ((self->session != NULL && !digest_other (self, job, error))
      || (result->open == NULL && !digest_open (self, job, error)))
    return FALSE;

  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    {
      result->tables[what] = result->open_is_after
                                 ? thr_comparison_compute (what, result->other->digest, result->open, error)
                                 : thr_comparison_compute (what, result->open, result->other->digest, error);
      if (result->tables[what] == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
stop_loading (ThrCompareView *self)
{
  thr_job_cancel (&self->comparing);
  if (self->shown.open == NULL)
    comparison_clear (&self->shown);
  thr_progress_view_stop (self->progress);
  gtk_stack_set_visible_child_name (self->stack, self->shown.open != NULL ? "tables" : "invitation");
}

static void
show_chosen_table (ThrCompareView *self)
{
  const Comparison *shown = &self->shown;

  if (shown->open != NULL)
    thr_table_pane_show_table (self->tables, shown->tables[thr_table_pane_get_chosen (self->tables)],
                               thr_comparison_uses_rates (shown->open, shown->other->digest)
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

/* Takes what @comparison holds. */
static void
show_comparison (ThrCompareView *self, Comparison *comparison)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autofree char *name =
      thr_paths_describe (thr_input_get_path (((const ThrSource *) trace->sources->pdata[0])->input),
                          thr_trace_count_files (trace));
  const Other *other = comparison->other;
  gboolean open_is_after = comparison->open_is_after;

  if (other != self->shown.other || self->shown.open == NULL)
    thr_banner_show_all (self->banner, other->warnings);
  comparison_clear (&self->shown);
  self->shown = *comparison;
  *comparison = (Comparison){ NULL };

  thr_widget_forget_inputs (GTK_WIDGET (self));
  thr_input_set_add_all (thr_widget_get_inputs (GTK_WIDGET (self)), other->inputs, TRUE);
  show_side (open_is_after ? self->after_label : self->before_label, self->shown.open, name);
  show_side (open_is_after ? self->before_label : self->after_label, other->digest, other->name);
  show_chosen_table (self);
}

static void follow_scope (ThrCompareView *self);

static void
on_compared (gpointer owner, gpointer data, const GError *error)
{
  ThrCompareView *self = owner;

  if (error == NULL)
    show_comparison (self, &((Work *) data)->result);
  else
    thr_banner_show (self->banner, error->message);
  stop_loading (self);
  if (error == NULL)
    follow_scope (self);
}

/* Takes what @work holds. */
static void
start (ThrCompareView *self, Work work)
{
  static const ThrJobClass class = { compare, on_compared, work_free };
  ThrTracks *tracks = thr_document_get_tracks (self->document);

  if (work.result.open == NULL)
    thr_scope_get_range (self->scope, &work.result.range.from, &work.result.range.to);
  work.open_trace = thr_trace_ref (thr_document_get_trace (self->document));
  work.open_tracks = tracks != NULL ? thr_tracks_ref (tracks) : NULL;
  thr_job_start (&self->comparing, self, &class, g_memdup2 (&work, sizeof work));
}

static void
show_progress (ThrCompareView *self, const Other *other)
{
  g_autofree char *name = thr_short_text_new (other->name, MAX_NAME_BYTES);
  g_autofree char *title = g_strdup_printf (_ ("Comparing with %s"), name);

  thr_progress_view_start (self->progress, title, self->comparing != NULL ? thr_job_get_fraction : NULL,
                           self->comparing);
  thr_banner_dismiss (self->banner);
  gtk_stack_set_visible_child_name (self->stack, "loading");
}

/* The open trace is the one before. */
static void
compare_uri (ThrCompareView *self, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));
  const char *path = g_file_peek_path (file);
  Work work;

  thr_tab_show (GTK_WIDGET (self), &thr_compare_tab);
  if (path == NULL)
    {
      thr_banner_show (self->banner, _ ("Only local files can be compared"));
      return;
    }

  work = (Work){ { g_atomic_rc_box_dup (sizeof (Other), (&(Other){ thr_paths_describe (path, 1),
                                                                   .inputs = thr_input_set_new () })) },
                 thr_session_new () };
  thr_session_add_file (work.session, path, 0);
  start (self, work);
  show_progress (self, work.result.other);
}

/* For the window, as it may have another page by the time a file is chosen. */
static void
choose_file (GtkWidget *self)
{
  thr_choose_file_for_action (GTK_WIDGET (gtk_widget_get_root (self)), _ ("Compare With"), "win.compare-uri");
}

static void
swap_sides (ThrCompareView *self)
{
  const Comparison *shown = &self->shown;

  if (shown->open != NULL && self->comparing == NULL)
    start (self, (Work){ { g_atomic_rc_box_acquire (shown->other), thr_digest_ref (shown->open),
                           !shown->open_is_after, shown->range } });
}

/* One that is under way looks again when it is done. Without both markers it takes the whole trace. */
static void
follow_scope (ThrCompareView *self)
{
  const Comparison *shown = &self->shown;
  ThrTimeRange range;

  thr_scope_get_range (self->scope, &range.from, &range.to);
  if (shown->open != NULL && self->comparing == NULL && gtk_widget_get_mapped (GTK_WIDGET (self))
      && (range.from != shown->range.from || range.to != shown->range.to))
    start (self, (Work){ { g_atomic_rc_box_acquire (shown->other), .open_is_after = shown->open_is_after } });
}

static void
forget_trace (ThrCompareView *self)
{
  thr_job_cancel (&self->comparing);
  forget_open_trace (&self->shown);
  thr_table_pane_clear (self->tables);
  if (self->shown.other != NULL)
    show_progress (self, self->shown.other);
  else
    stop_loading (self);
}

/* The other file is not read again. This waits for the document's tracks, so that they are not built twice.
 */
static void
renew (ThrCompareView *self)
{
  const Comparison *shown = &self->shown;

  if (shown->other != NULL && shown->open == NULL && self->comparing == NULL)
    start (self, (Work){ { g_atomic_rc_box_acquire (shown->other), .open_is_after = shown->open_is_after } });
}

gboolean
thr_compare_view_is_busy (ThrCompareView *self)
{
  return self->comparing != NULL || (self->shown.other != NULL && self->shown.open == NULL);
}

static void
thr_compare_view_dispose (GObject *object)
{
  ThrCompareView *self = THR_COMPARE_VIEW (object);

  comparison_clear (&self->shown);
  g_clear_object (&self->scope);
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
  g_type_ensure (THR_TYPE_TABLE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/compare-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, banner);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, before_label);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, after_label);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, progress);
  gtk_widget_class_bind_template_child (widget_class, ThrCompareView, tables);
}

static void
thr_compare_view_init (ThrCompareView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (ThrCompared what = 0; what < THR_N_COMPARED; what++)
    thr_table_pane_add_layout (self->tables, thr_compared_get_layout (what));
  g_signal_connect_swapped (self->tables, "chosen", G_CALLBACK (show_chosen_table), self);
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrCompareView *self = g_object_new (THR_TYPE_COMPARE_VIEW, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "tracks-ready", renew);
  thr_follow (self, document, "tracks-failed", stop_loading);
  thr_follow (self, scope, "changed", follow_scope);
  g_signal_connect_after (self, "map", G_CALLBACK (follow_scope), NULL);
  return GTK_WIDGET (self);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  thr_action_map_add (map, "compare", NULL, G_CALLBACK (choose_file), tab);
  thr_action_map_add (map, "compare-uri", "s", G_CALLBACK (compare_uri), tab);
  thr_action_map_add (map, "compare-swap", NULL, G_CALLBACK (swap_sides), tab);
  thr_action_map_add (map, "cancel-compare", NULL, G_CALLBACK (stop_loading), tab);
  thr_table_pane_add_action (THR_COMPARE_VIEW (tab)->tables, map, "compare-table");
}

/* Translators: the name of a tab. */
const ThrTabClass thr_compare_tab = { "compare", N_ ("Compare"), create, add_actions, .ignores_rules = TRUE };
