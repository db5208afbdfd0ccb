/* The Slices tab: a table of names, and for the chosen one a histogram and its longest instances or its late
 * starts. It computes nothing until it is shown. Its actions are next-longest and the switch slices-late. */

#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/tabs/tab.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/histogram.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

#define N_CASES 100

#define THR_TYPE_SLICES_VIEW (thr_slices_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrSlicesView, thr_slices_view, THR, SLICES_VIEW, GtkBox)

typedef struct
{
  ThrSliceQuery query;
  ThrSliceCaseQuery choice;
  ThrSliceRanking *ranking; /* may be there already, if only the choice is new */
  ThrSliceCases *cases;
} Work;

struct _ThrSlicesView
{
  GtkBox parent_instance;

  GtkWidget *results, *notice, *late;
  ThrTableView *group_table, *case_table;
  ThrHistogramView *histogram;
  GSimpleAction *next;

  ThrDocument *document;
  ThrScope *scope;
  ThrViewState *view_state;

  ThrSliceCaseQuery choice;
  gboolean groups_are_stale, cases_are_stale;
  ThrJob *ranking;
  ThrSliceCases *shown; /* may be NULL */
  guint next_case;
};

G_DEFINE_FINAL_TYPE (ThrSlicesView, thr_slices_view, GTK_TYPE_BOX)

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->cases, thr_slice_cases_unref);
  g_clear_pointer (&work->ranking, thr_slice_ranking_unref);
  g_free ((guint8 *) work->query.tasks);
  g_free ((char *) work->choice.name);
  thr_tracks_unref (work->query.tracks);
}

/* After a new ranking, the group with the stem that was chosen is chosen again. */
static gboolean
rank (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;
  g_autofree char *stem = (char *) g_steal_pointer (&work->choice.name);

  if (work->ranking == NULL)
    {
      work->ranking = thr_slice_ranking_new (&work->query, thr_job_get_cancellable (job), error);
      if (work->ranking == NULL)
        return FALSE;

      work->choice.group = 0;
      for (guint i = work->ranking->groups->len; i-- > 0;)
        if (g_strcmp0 (thr_slice_ranking_get (work->ranking, i)->stem, stem) == 0)
          work->choice.group = i;
    }

  work->cases = thr_slice_cases_new (work->ranking, &work->choice, thr_job_get_cancellable (job), error);
  return work->cases != NULL;
}

/* In place of the results, unless @text is NULL. */
static void
show_notice (ThrSlicesView *self, const char *text)
{
  gtk_label_set_text (GTK_LABEL (self->notice), text != NULL ? text : "");
  gtk_widget_set_visible (self->notice, text != NULL);
  gtk_widget_set_visible (self->results, text == NULL);
}

static void
set_next_case (ThrSlicesView *self, guint next)
{
  self->next_case = next;
  g_simple_action_set_enabled (self->next, self->shown != NULL && next < self->shown->worst->len);
}

/* Marks the case that is being explained, if it is in the list. */
static void
mark_explained (ThrSlicesView *self)
{
  const ThrAccount *account = thr_view_state_get_account (self->view_state);
  guint row = THR_ROW_NONE;

  for (guint i = 0; account != NULL && self->shown != NULL && i < self->shown->worst->len; i++)
    {
      ThrSubject subject = thr_subject_for_case (self->shown, i);

      if (thr_subject_equal (&subject, &account->explanation->subject))
        row = i;
    }

  thr_table_view_select_row (self->case_table, row);
  if (row != THR_ROW_NONE)
    set_next_case (self, row + 1);
}

static void
on_ranked (gpointer owner, gpointer data, const GError *error)
{
  ThrSlicesView *self = owner;
  Work *work = data;
  g_autoptr (ThrTable) groups = NULL, cases = NULL;

  if (error != NULL)
    {
      show_notice (self, error->message);
      return;
    }

  if (self->shown == NULL || self->shown->ranking != work->ranking)
    thr_table_view_set_table (self->group_table, groups = thr_slice_ranking_tabulate (work->ranking));
  g_clear_pointer (&self->shown, thr_slice_cases_unref);
  self->shown = g_steal_pointer (&work->cases);
  self->choice = work->choice;
  self->groups_are_stale = self->cases_are_stale = FALSE;

  thr_table_view_set_table (self->case_table, cases = thr_slice_cases_tabulate (self->shown));
  thr_table_view_select_row (self->group_table,
                             work->ranking->groups->len > 0 ? self->choice.group : THR_ROW_NONE);
  thr_histogram_view_set (self->histogram, &self->shown->histogram, work->query.tracks->trace->time_unit);
  thr_histogram_view_set_last_filled (self->histogram, self->choice.worst_below != 0
                                                           ? thr_bucket_find (self->choice.worst_below - 1)
                                                           : THR_BUCKET_NONE);
  set_next_case (self, 0);
  mark_explained (self);
  show_notice (
      self,
      work->ranking->groups->len > 0
          ? NULL
          : _ (
              "There are no slices here. A program makes one by writing “B|PID|name” and then “E” to trace_marker."));
}

static void
refresh (ThrSlicesView *self)
{
  static const ThrJobClass class = { rank, on_ranked, work_free };
  Work work = { { thr_document_get_tracks (self->document), .takes_track = thr_track_is_explainable },
                self->choice };
  const char *advice = thr_scope_get_listed_range (self->scope, &work.query.from, &work.query.to);
  const GError *error = thr_document_get_tracks_error (self->document);

  thr_job_cancel (&self->ranking);
  if (!self->cases_are_stale || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  thr_document_build_tracks (self->document);
  if (advice != NULL || self->shown == NULL)
    show_notice (self, advice != NULL ? advice : error != NULL ? error->message : _ ("Ranking the slices…"));
  if (advice != NULL || work.query.tracks == NULL)
    return;

  thr_tracks_ref (work.query.tracks);
  work.query.tasks = thr_filter_choose_tasks (thr_scope_get_filter (self->scope), work.query.tracks->trace);
  if (self->shown != NULL && self->choice.group < self->shown->ranking->groups->len)
    work.choice.name = g_strdup (thr_slice_ranking_get (self->shown->ranking, self->choice.group)->stem);
  if (self->shown != NULL && !self->groups_are_stale)
    work.ranking = thr_slice_ranking_ref (self->shown->ranking);
  thr_job_start (&self->ranking, self, &class, g_memdup2 (&work, sizeof work));
}

static void
choose (ThrSlicesView *self, guint32 group, ThrTime worst_below)
{
  self->choice = (ThrSliceCaseQuery){ group, N_CASES, worst_below,
                                      gtk_check_button_get_active (GTK_CHECK_BUTTON (self->late)) };
  self->cases_are_stale = TRUE;
  refresh (self);
}

static void
choose_group (ThrSlicesView *self, guint row)
{
  choose (self, row, 0);
}

static void
choose_again (ThrSlicesView *self)
{
  choose (self, self->choice.group, 0);
}

static void
choose_bucket (ThrSlicesView *self, guint bucket)
{
  ThrTime limit = thr_bucket_get_start (bucket + 1);

  choose (self, self->choice.group, limit != self->choice.worst_below ? limit : 0);
}

static void
renew (ThrSlicesView *self)
{
  self->groups_are_stale = TRUE;
  choose_again (self);
}

static void
open_case (ThrSlicesView *self, guint row)
{
  ThrSubject subject = thr_subject_for_case (self->shown, row);

  set_next_case (self, row + 1);
  thr_view_state_explain (self->view_state, &subject);
}

static void
open_next (ThrSlicesView *self)
{
  open_case (self, self->next_case);
}

static void
forget_trace (ThrSlicesView *self)
{
  thr_job_cancel (&self->ranking);
  thr_table_view_set_table (self->group_table, NULL);
  thr_table_view_set_table (self->case_table, NULL);
  g_clear_pointer (&self->shown, thr_slice_cases_unref);
  set_next_case (self, 0);
  show_notice (self, "");
}

static void
thr_slices_view_dispose (GObject *object)
{
  ThrSlicesView *self = THR_SLICES_VIEW (object);

  g_clear_pointer (&self->shown, thr_slice_cases_unref);
  g_clear_object (&self->next);
  g_clear_object (&self->view_state);
  g_clear_object (&self->scope);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_slices_view_parent_class)->dispose (object);
}

static void
thr_slices_view_class_init (ThrSlicesViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_slices_view_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/slices-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrSlicesView, results);
  gtk_widget_class_bind_template_child (widget_class, ThrSlicesView, notice);
  gtk_widget_class_bind_template_child (widget_class, ThrSlicesView, late);
  gtk_widget_class_bind_template_callback (widget_class, choose_again);
}

static void
thr_slices_view_init (ThrSlicesView *self)
{
  GtkBox *cases;

  gtk_widget_init_template (GTK_WIDGET (self));
  cases = GTK_BOX (gtk_widget_get_parent (self->late));
  self->group_table = thr_table_view_new ();
  self->case_table = thr_table_view_new ();
  self->histogram = thr_histogram_view_new (_ ("Histogram of the slices"));
  gtk_box_prepend (GTK_BOX (self->results), GTK_WIDGET (self->group_table));
  gtk_box_prepend (cases, GTK_WIDGET (self->histogram));
  gtk_box_append (cases, GTK_WIDGET (self->case_table));
  g_signal_connect_swapped (self->group_table, "row-activated", G_CALLBACK (choose_group), self);
  g_signal_connect_swapped (self->case_table, "row-activated", G_CALLBACK (open_case), self);
  g_signal_connect_swapped (self->histogram, "bucket-activated", G_CALLBACK (choose_bucket), self);

  self->next = thr_action_new ("next-longest", NULL, G_CALLBACK (open_next), self);
  set_next_case (self, 0);
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrSlicesView *self = g_object_new (THR_TYPE_SLICES_VIEW, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  self->view_state = g_object_ref (view_state);
  g_signal_connect_after (self, "map", G_CALLBACK (refresh), NULL);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", renew);
  thr_follow (self, document, "tracks-ready", refresh);
  thr_follow (self, document, "tracks-failed", refresh);
  thr_follow (self, scope, "changed", renew);
  thr_follow (self, view_state, "account-changed", mark_explained);
  renew (self);
  return GTK_WIDGET (self);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  g_action_map_add_action (map, G_ACTION (THR_SLICES_VIEW (tab)->next));
  thr_action_map_add_property (map, "slices-late", THR_SLICES_VIEW (tab)->late, "active");
}

const ThrTabClass thr_slices_tab = { "slices", N_ ("Slices"), create, add_actions };
