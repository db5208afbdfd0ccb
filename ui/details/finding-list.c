/* Has a worker make the findings, and lays them out as cards. */

#include "ui/details/finding-list.h"

#include "core/analysis/explain/findings.h"
#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

#define INDEX_KEY "thr-finding"

typedef struct
{
  ThrFindingsQuery query;
  GArray *findings;
} Work;

struct _ThrFindingList
{
  GtkBox parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  gboolean is_brief;

  ThrTime from, to;
  ThrFilter *filter;
  const char *advice;
  gboolean is_stale; /* what is shown, or on its way, is not what is wanted */
  ThrJob *finding;
  GArray *findings; /* that are shown, or NULL */
};

G_DEFINE_FINAL_TYPE (ThrFindingList, thr_finding_list, GTK_TYPE_BOX)

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->findings, g_array_unref);
  g_free ((guint8 *) work->query.tasks);
  thr_tracks_unref (work->query.tracks);
}

static gboolean
find (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->findings = thr_findings_find (&work->query, thr_job_get_cancellable (job), error);
  return work->findings != NULL;
}

/* @notice may be NULL. */
static void
clear (ThrFindingList *self, const char *notice)
{
  GtkWidget *child;

  thr_widget_give_up_focus (GTK_WIDGET (self));
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);
  g_clear_pointer (&self->findings, g_array_unref);
  if (notice != NULL && !self->is_brief)
    gtk_box_append (GTK_BOX (self), thr_wrapping_label_new_with_text (notice, "dim-label"));
}

static void
on_clicked (ThrFindingList *self, GtkButton *button)
{
  const ThrFinding finding = g_array_index (
      self->findings, ThrFinding, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), INDEX_KEY)));
  const ThrSubject *subject = &finding.subject;

  thr_view_state_announce_jump (self->view_state);
  if (subject->task != THR_TASK_NONE)
    {
      thr_view_state_explain (self->view_state, subject);
      return;
    }

  thr_view_state_begin_guiding (self->view_state);
  thr_view_state_frame (self->view_state, subject->from, subject->to);
  thr_view_state_mark_interval (self->view_state, subject->from, subject->to);
  thr_view_state_show_place (self->view_state, &(ThrPlace){ subject->from, subject->to, THR_ENTRY_NONE,
                                                            THR_TASK_NONE, finding.cpu });
  thr_view_state_end_guiding (self->view_state);
}

static void
add_card (ThrFindingList *self, guint index)
{
  const ThrFinding *finding = &g_array_index (self->findings, ThrFinding, index);
  GtkGrid *card = g_object_new (GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 2, NULL);
  GtkWidget *title = thr_wrapping_label_new_with_text (finding->title, "heading");
  /* Translators: two verbs, on the button of a finding. */
  GtkWidget *button = gtk_button_new_with_label (
      finding->subject.task != THR_TASK_NONE ? _ ("Explain") : C_ ("finding", "Show"));

  gtk_widget_set_hexpand (title, TRUE);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, title, NULL,
                                  -1);
  g_object_set_data (G_OBJECT (button), INDEX_KEY, GUINT_TO_POINTER (index));
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_clicked), self);

  gtk_widget_add_css_class (GTK_WIDGET (card), "finding");
  gtk_grid_attach (card, title, 0, 0, 1, 1);
  gtk_grid_attach (card, button, 1, 0, 1, self->is_brief ? 1 : 2);
  gtk_grid_attach (card, thr_wrapping_label_new_with_text (finding->summary, NULL), 0, 1,
                   self->is_brief ? 2 : 1, 1);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (card));
}

static void
on_found (gpointer owner, gpointer data, const GError *error)
{
  ThrFindingList *self = owner;
  Work *work = data;

  if (error != NULL || work->findings->len == 0)
    {
      clear (self, error != NULL ? error->message : thr_findings_describe_none (work->query.tracks->trace));
      return;
    }

  clear (self, NULL);
  self->findings = g_steal_pointer (&work->findings);
  for (guint i = 0; i < (self->is_brief ? 1 : self->findings->len); i++)
    add_card (self, i);
}

static void
update (ThrFindingList *self)
{
  static const ThrJobClass class = { find, on_found, work_free };
  ThrTracks *tracks = thr_document_get_tracks (self->document);
  const GError *error = thr_document_get_tracks_error (self->document);

  if (!self->is_stale || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (self->advice != NULL || self->findings == NULL)
    clear (self, self->advice != NULL ? self->advice : error != NULL ? error->message : _ ("Looking…"));
  if (!self->is_brief)
    thr_document_build_tracks (self->document);
  if (self->advice != NULL || tracks == NULL)
    return;

  self->is_stale = FALSE;
  thr_job_start (
      &self->finding, self, &class,
      g_memdup2 (
          &(Work){ { thr_tracks_ref (tracks), self->from, self->to,
                     self->filter != NULL ? thr_filter_choose_tasks (self->filter, tracks->trace) : NULL } },
          sizeof (Work)));
}

static void
forget_trace (ThrFindingList *self)
{
  thr_job_cancel (&self->finding);
  g_clear_pointer (&self->filter, thr_filter_unref);
  self->is_stale = TRUE;
  clear (self, NULL);
}

void
thr_finding_list_set_scope (ThrFindingList *self,
                            ThrTime from,
                            ThrTime to,
                            ThrFilter *filter,
                            const char *advice)
{
  g_autoptr (ThrFilter) old = self->filter;

  thr_job_cancel (&self->finding);
  self->from = from;
  self->to = to;
  self->filter = filter != NULL ? thr_filter_ref (filter) : NULL;
  self->advice = advice;
  self->is_stale = TRUE;
  update (self);
}

static void
thr_finding_list_dispose (GObject *object)
{
  ThrFindingList *self = THR_FINDING_LIST (object);

  g_clear_pointer (&self->findings, g_array_unref);
  g_clear_pointer (&self->filter, thr_filter_unref);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_finding_list_parent_class)->dispose (object);
}

static void
thr_finding_list_class_init (ThrFindingListClass *class)
{
  G_OBJECT_CLASS (class)->dispose = thr_finding_list_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "thrfindings");
}

static void
thr_finding_list_init (ThrFindingList *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->from = G_MININT64;
  self->to = G_MAXINT64;
  self->is_stale = TRUE;
}

ThrFindingList *
thr_finding_list_new (ThrDocument *document, ThrViewState *view_state, gboolean is_brief)
{
  ThrFindingList *self = g_object_new (THR_TYPE_FINDING_LIST, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->is_brief = is_brief;
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", update);
  thr_follow (self, document, "tracks-ready", update);
  thr_follow (self, document, "tracks-failed", update);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  return self;
}
