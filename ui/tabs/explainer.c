/* Explains waits on a worker, and moves the timeline to what they name. */

#include "ui/tabs/explainer.h"

#include "core/analysis/latency/explanation.h"
#include "ui/graph/time-axis.h"

#include <glib/gi18n.h>

/* Puts the lanes that explain a wait at the top of the graph, as its task's may be far below. */

/* A CPU is worth a lane if the task queued there for one part in this many. */
#define MAX_PARTS 10

/* Of the graph's height, beyond the first lane. */
#define PINNED_SHARE 0.45

static void
add_cpu_lanes (GPtrArray *lanes, ThrLaneCatalog *catalog, const ThrExplanation *explanation)
{
  guint n_cpus = explanation->tracks->trace->n_cpus;
  g_autofree ThrTime *times = g_new0 (ThrTime, n_cpus);

  for (guint i = 0; i < explanation->legs->len; i++)
    {
      const ThrLeg *leg = &g_array_index (explanation->legs, ThrLeg, i);

      times[leg->cpu] += leg->to - leg->from;
    }

  while (TRUE)
    {
      ThrCpuId longest = explanation->cpu;

      for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (times[cpu] > times[longest])
          longest = cpu;
      if (lanes->len > 0 && times[longest] <= explanation->wait.duration / MAX_PARTS)
        return;

      g_ptr_array_add (lanes, thr_lane_catalog_get_cpu_lane (catalog, longest));
      times[longest] = 0;
    }
}

/* Pins the CPUs on which the task queued, longest first, and then its waker, as far as there
 * is room. @pinned holds the lanes that the last call pinned, and gets the new ones instead. */
static void
wait_lanes_pin (ThrGraph *graph, const ThrExplanation *explanation, GPtrArray *pinned)
{
  ThrLaneCatalog *catalog = thr_graph_get_catalog (graph);
  ThrLaneModel *model = thr_lane_catalog_get_model (catalog);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  double room = PINNED_SHARE * gtk_widget_get_height (GTK_WIDGET (graph));

  add_cpu_lanes (wanted, catalog, explanation);
  if (explanation->waker.entry != THR_ENTRY_NONE && explanation->waker.context == THR_CONTEXT_TASK)
    g_ptr_array_add (wanted, thr_lane_catalog_get_thread_lane (catalog, explanation->waker.task));

  thr_lane_model_freeze (model);
  while (pinned->len > 0)
    thr_lane_model_set_pinned (model, g_ptr_array_steal_index (pinned, pinned->len - 1), FALSE);

  for (guint i = 0; i < wanted->len; i++)
    {
      ThrLane *lane = g_ptr_array_index (wanted, i);

      if (lane == NULL)
        continue;
      room -= lane->height != 0 ? lane->height : lane->natural_height;
      if (lane->pinned || (i > 0 && room < 0))
        continue;

      thr_lane_model_expose (model, lane);
      thr_lane_model_set_pinned (model, lane, TRUE);
      g_ptr_array_add (pinned, lane);
    }
  thr_lane_model_thaw (model);
}

#define MAX_VISITS 200

/* A wait that was opened, and the view that this led to. */
typedef struct
{
  ThrWait wait;
  ThrTime from, to;
  ThrEntryId selected;
} Visit;

typedef struct
{
  ThrTracks *tracks;
  ThrWait wait;
  gboolean pins_lanes;

  ThrExplanation *explanation;
  ThrAccount *account;
  char *standing;
} Job;

struct _ThrExplainer
{
  GObject parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrGraph *graph; /* weak */
  gboolean is_navigating;
  GPtrArray *pinned; /* the lanes that were pinned for the last case */
  GArray *visits;    /* oldest first */

  ThrEntryId awaited;        /* ends the wait to explain once there are lanes, or is THR_ENTRY_NONE */
  GCancellable *cancellable; /* of the job under way */
  GTask *finished;           /* holds the Job that is shown, or is NULL */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (ThrExplainer, thr_explainer, G_TYPE_OBJECT)

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->account, thr_account_free);
  g_clear_pointer (&job->explanation, thr_explanation_free);
  g_free (job->standing);
  thr_tracks_unref (job->tracks);
  g_free (job);
}

static char *
describe_standing (const ThrExplanation *explanation)
{
  gboolean is_wake_up = explanation->kind == THR_WAIT_WAKE_UP;
  guint32 n_waits;
  guint32 n_longer = thr_wait_count_longer (&explanation->wait, explanation->tracks->states, &n_waits);

  /* Translators: in these four, "its" is a task's. */
  if (n_longer == 0)
    return g_strdup (is_wake_up ? _ ("Its worst wake-up in this trace")
                                : _ ("Its worst preemption in this trace"));
  return g_strdup_printf (is_wake_up ? ngettext ("Number %'u of its %'u wake-up, worst first",
                                                 "Number %'u of its %'u wake-ups, worst first", n_waits)
                                     : ngettext ("Number %'u of its %'u preemption, worst first",
                                                 "Number %'u of its %'u preemptions, worst first", n_waits),
                          n_longer + 1, n_waits);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (g_task_return_error_if_cancelled (task))
    return;

  job->explanation = thr_explanation_new (job->tracks, &job->wait);
  job->account = thr_account_new (job->explanation);
  job->standing = describe_standing (job->explanation);
  g_task_return_boolean (task, TRUE);
}

static void
cancel (ThrExplainer *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
show (ThrExplainer *self, GTask *finished)
{
  g_autoptr (GTask) old = self->finished;

  cancel (self);
  self->finished = finished != NULL ? g_object_ref (finished) : NULL;
  if (old != finished)
    g_signal_emit (self, changed_signal, 0);
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  const Job *job = g_task_get_task_data (G_TASK (result));
  ThrExplainer *self = data;

  /* If it was cancelled, @self may be gone. */
  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  if (job->pins_lanes && self->graph != NULL)
    {
      wait_lanes_pin (self->graph, job->explanation, self->pinned);
      thr_graph_show_task (self->graph, job->wait.task, THR_TIME_NONE);
    }
  show (self, G_TASK (result));
}

static void
explain (ThrExplainer *self, const ThrWait *wait, gboolean pins_lanes)
{
  Job job = { thr_tracks_ref (thr_document_get_tracks (self->document)), *wait, pins_lanes };
  g_autoptr (GTask) task = NULL;

  cancel (self);
  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_job_done, self);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, run_job);
}

static gboolean
find_selected_wait (ThrExplainer *self, ThrWait *wait)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  const ThrHit *bar = thr_view_state_get_bar (self->view_state);
  guint32 span;

  if (tracks == NULL || bar == NULL || bar->task == THR_TASK_NONE)
    return FALSE;

  span = thr_thread_states_find (tracks->states, bar->task, bar->start);
  return thr_wait_from_span (tracks->states, bar->task, span, wait)
         && wait->duration == bar->end - bar->start;
}

static void
on_selection_changed (ThrExplainer *self)
{
  ThrWait wait;

  if (self->is_navigating)
    return;

  if (find_selected_wait (self, &wait))
    explain (self, &wait, FALSE);
  else
    show (self, NULL);
}

static void
show_cpu (ThrExplainer *self, ThrCpuId cpu)
{
  ThrLane *lane = thr_lane_catalog_get_cpu_lane (thr_graph_get_catalog (self->graph), cpu);

  if (lane != NULL)
    thr_graph_show_lane (self->graph, lane);
}

static void
show_event (ThrExplainer *self, ThrEntryId entry)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);

  thr_view_state_select (self->view_state, thr_visibility_find_nearest_listed (visibility, entry));
  thr_view_state_reveal (self->view_state, thr_trace_get_entry_time (visibility->trace, entry));
  show_cpu (self, thr_trace_get_entry_cpu (visibility->trace, entry));
}

static Visit
read_view (ThrExplainer *self)
{
  Visit visit = { .selected = thr_view_state_get_selected (self->view_state) };

  thr_view_state_get_range (self->view_state, &visit.from, &visit.to);
  return visit;
}

static void
remember_visit (ThrExplainer *self, const ThrWait *wait)
{
  Visit visit = read_view (self);

  visit.wait = *wait;
  if (self->visits->len == MAX_VISITS)
    g_array_remove_index (self->visits, 0);
  g_array_append_val (self->visits, visit);
}

void
thr_explainer_open (ThrExplainer *self, const ThrWait *wait)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrThreadSpan span = thr_thread_states_get (tracks->states, wait->task, wait->span);

  if (self->graph == NULL)
    return;

  self->is_navigating = TRUE;
  thr_graph_show_task (self->graph, wait->task, span.start);
  thr_view_state_frame (self->view_state, span.start, span.end);
  thr_time_markers_set_interval (self->view_state, span.start, span.end);
  self->is_navigating = FALSE;
  explain (self, wait, TRUE);
  remember_visit (self, wait);
}

void
thr_explainer_recall (ThrExplainer *self)
{
  Visit now = read_view (self);

  for (guint i = self->is_navigating ? 0 : self->visits->len; i-- > 0;)
    {
      Visit visit = g_array_index (self->visits, Visit, i);

      if (visit.from == now.from && visit.to == now.to && visit.selected == now.selected)
        {
          g_array_remove_index (self->visits, i);
          thr_explainer_open (self, &visit.wait);
          return;
        }
    }
}

void
thr_explainer_follow (ThrExplainer *self, guint link)
{
  const ThrAccount *account = thr_explainer_get_account (self);
  ThrLink target;

  if (account == NULL || link >= account->links->len || self->graph == NULL)
    return;

  target = g_array_index (account->links, ThrLink, link);
  self->is_navigating = TRUE;
  switch (target.kind)
    {
    case THR_LINK_EVENT:
      show_event (self, target.entry);
      break;
    case THR_LINK_TASK:
      thr_graph_show_task (self->graph, target.task, target.time);
      break;
    case THR_LINK_CPU:
      show_cpu (self, target.cpu);
      break;
    case THR_LINK_WAIT:
      thr_explainer_open (self, &target.wait);
      break;
    }
  self->is_navigating = FALSE;
}

static void
explain_awaited (ThrExplainer *self)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrWait wait;

  if (tracks == NULL || self->graph == NULL
      || !thr_lane_catalog_is_settled (thr_graph_get_catalog (self->graph)))
    return;
  if (thr_wait_from_switch (tracks->states, self->awaited, &wait))
    explain (self, &wait, FALSE);
  self->awaited = THR_ENTRY_NONE;
}

static void
forget_awaited (ThrExplainer *self)
{
  self->awaited = THR_ENTRY_NONE;
}

void
thr_explainer_set_switch (ThrExplainer *self, ThrEntryId entry)
{
  self->awaited = entry;
  explain_awaited (self);
}

ThrEntryId
thr_explainer_get_switch (ThrExplainer *self)
{
  const ThrAccount *account = thr_explainer_get_account (self);

  return account != NULL ? account->explanation->span.end_entry : self->awaited;
}

gboolean
thr_explainer_is_navigating (ThrExplainer *self)
{
  return self->is_navigating;
}

const ThrAccount *
thr_explainer_get_account (ThrExplainer *self)
{
  return self->finished != NULL ? ((Job *) g_task_get_task_data (self->finished))->account : NULL;
}

const char *
thr_explainer_get_standing (ThrExplainer *self)
{
  return self->finished != NULL ? ((Job *) g_task_get_task_data (self->finished))->standing : NULL;
}

static void
thr_explainer_finalize (GObject *object)
{
  ThrExplainer *self = THR_EXPLAINER (object);

  cancel (self);
  g_clear_object (&self->finished);
  g_ptr_array_unref (self->pinned);
  g_array_unref (self->visits);
  g_clear_weak_pointer (&self->graph);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_explainer_parent_class)->finalize (object);
}

static void
thr_explainer_class_init (ThrExplainerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_explainer_finalize;
  changed_signal =
      g_signal_new ("changed", THR_TYPE_EXPLAINER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
thr_explainer_init (ThrExplainer *self)
{
  self->awaited = THR_ENTRY_NONE;
  self->pinned = g_ptr_array_new ();
  self->visits = g_array_new (FALSE, FALSE, sizeof (Visit));
}

ThrExplainer *
thr_explainer_new (ThrDocument *document, ThrViewState *view_state, ThrGraph *graph)
{
  ThrExplainer *self = g_object_new (THR_TYPE_EXPLAINER, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  g_set_weak_pointer (&self->graph, graph);

  /* After the graph has restored its selection, which would end the explanation. */
  g_signal_connect_object (thr_graph_get_catalog (graph), "settled", G_CALLBACK (explain_awaited), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (view_state, "selection-changed", G_CALLBACK (forget_awaited), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view_state, "selection-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view_state, "bar-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}
