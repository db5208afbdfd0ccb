/* Explains waits on a worker, and moves the timeline to what they name. */

#include "ui/tabs/explainer.h"

#include "core/analysis/latency/explanation.h"
#include "core/base/job.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

/* A CPU is worth a lane if the task queued there for one part in this many. */
#define MAX_PARTS 10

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
} Work;

struct _ThrExplainer
{
  GObject parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  guint n_navigations; /* that are under way, one within the other */
  GArray *visits;      /* oldest first */

  ThrEntryId awaited; /* ends the wait to explain once there are lanes, or is THR_ENTRY_NONE */
  ThrJob *explaining;
  Work shown; /* all zeros while nothing is explained */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (ThrExplainer, thr_explainer, G_TYPE_OBJECT)

static void
set_navigating (ThrExplainer *self, gboolean is_navigating)
{
  self->n_navigations += is_navigating ? 1 : -1;
  (is_navigating ? thr_view_state_begin_guiding : thr_view_state_end_guiding) (self->view_state);
}

static void
work_clear (Work *work)
{
  g_clear_pointer (&work->account, thr_account_free);
  g_clear_pointer (&work->explanation, thr_explanation_free);
  g_clear_pointer (&work->standing, g_free);
  g_clear_pointer (&work->tracks, thr_tracks_unref);
}

static void
work_free (gpointer work)
{
  work_clear (work);
  g_free (work);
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

static gboolean
make_account (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  if (g_cancellable_set_error_if_cancelled (thr_job_get_cancellable (job), error))
    return FALSE;

  work->explanation = thr_explanation_new (work->tracks, &work->wait);
  work->account = thr_account_new (work->explanation);
  work->standing = describe_standing (work->explanation);
  return TRUE;
}

/* Takes what @work holds. */
static void
show (ThrExplainer *self, Work work)
{
  Work old = self->shown;

  thr_job_cancel (&self->explaining);
  self->shown = work;
  if (old.account != work.account)
    g_signal_emit (self, changed_signal, 0);
  work_clear (&old);
}

static ThrPlace
place_on_cpu (ThrCpuId cpu)
{
  ThrPlace place = THR_PLACE_NONE;

  place.cpu = cpu;
  return place;
}

/* The CPUs on which the task queued, longest first, and then its waker. */
static GArray *
list_places (const ThrExplanation *explanation)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (ThrPlace));
  guint n_cpus = explanation->tracks->trace->n_cpus;
  g_autofree ThrTime *times = g_new0 (ThrTime, n_cpus);
  ThrPlace place;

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
      if (places->len > 0 && times[longest] <= explanation->wait.duration / MAX_PARTS)
        break;

      place = place_on_cpu (longest);
      g_array_append_val (places, place);
      times[longest] = 0;
    }

  place = THR_PLACE_NONE;
  place.task = explanation->waker.task;
  if (explanation->waker.entry != THR_ENTRY_NONE && explanation->waker.context == THR_CONTEXT_TASK)
    g_array_append_val (places, place);
  return places;
}

static void
on_explained (gpointer owner, gpointer data, const GError *error)
{
  ThrExplainer *self = owner;
  Work work = *(Work *) data;

  *(Work *) data = (Work){ NULL };

  /* The task's own lane may be far below those that explain its wait. */
  if (work.pins_lanes)
    {
      g_autoptr (GArray) places = list_places (work.explanation);

      thr_view_state_pin_places (self->view_state, places);
      thr_view_state_show_task (self->view_state, work.wait.task, THR_TIME_NONE);
    }
  show (self, work);
}

static void
explain (ThrExplainer *self, const ThrWait *wait, gboolean pins_lanes)
{
  static const ThrJobClass class = { make_account, on_explained, work_free };
  Work work = { thr_tracks_ref (thr_document_get_tracks (self->document)), *wait, pins_lanes };

  thr_job_start (&self->explaining, self, &class, g_memdup2 (&work, sizeof work));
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

  if (self->n_navigations > 0)
    return;

  if (find_selected_wait (self, &wait))
    explain (self, &wait, FALSE);
  else
    show (self, (Work){ NULL });
}

static void
show_cpu (ThrExplainer *self, ThrCpuId cpu)
{
  ThrPlace place = place_on_cpu (cpu);

  thr_view_state_show_place (self->view_state, &place);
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

  set_navigating (self, TRUE);
  thr_view_state_show_task (self->view_state, wait->task, span.start);
  thr_view_state_frame (self->view_state, span.start, span.end);
  thr_view_state_mark_interval (self->view_state, span.start, span.end);
  set_navigating (self, FALSE);
  explain (self, wait, TRUE);
  remember_visit (self, wait);
}

/* Opens a wait again, if Back or Forward has led to the view that opening it once left. */
static void
recall (ThrExplainer *self)
{
  Visit now = read_view (self);

  for (guint i = self->n_navigations > 0 ? 0 : self->visits->len; i-- > 0;)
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

  if (account == NULL || link >= account->links->len)
    return;

  target = g_array_index (account->links, ThrLink, link);
  set_navigating (self, TRUE);
  switch (target.kind)
    {
    case THR_LINK_EVENT:
      show_event (self, target.entry);
      break;
    case THR_LINK_TASK:
      thr_view_state_show_task (self->view_state, target.task, target.time);
      break;
    case THR_LINK_CPU:
      show_cpu (self, target.cpu);
      break;
    case THR_LINK_WAIT:
      thr_explainer_open (self, &target.wait);
      break;
    }
  set_navigating (self, FALSE);
}

static void
explain_awaited (ThrExplainer *self)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrWait wait;

  if (tracks == NULL || !thr_view_state_has_lanes (self->view_state))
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

static void
forget_trace (ThrExplainer *self)
{
  forget_awaited (self);
  g_array_set_size (self->visits, 0);
  show (self, (Work){ NULL });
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

const ThrAccount *
thr_explainer_get_account (ThrExplainer *self)
{
  return self->shown.account;
}

const char *
thr_explainer_get_standing (ThrExplainer *self)
{
  return self->shown.standing;
}

static void
thr_explainer_finalize (GObject *object)
{
  ThrExplainer *self = THR_EXPLAINER (object);

  work_clear (&self->shown);
  g_array_unref (self->visits);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_explainer_parent_class)->finalize (object);
}

static void
thr_explainer_class_init (ThrExplainerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_explainer_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
}

static void
thr_explainer_init (ThrExplainer *self)
{
  self->awaited = THR_ENTRY_NONE;
  self->visits = g_array_new (FALSE, FALSE, sizeof (Visit));
}

ThrExplainer *
thr_explainer_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrExplainer *self = g_object_new (THR_TYPE_EXPLAINER, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);

  /* After the graph has restored its selection, which would end the explanation. */
  thr_follow (self, view_state, "lanes-settled", explain_awaited);
  thr_follow (self, view_state, "step-taken", recall);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, view_state, "selection-changed", forget_awaited);
  thr_follow (self, view_state, "selection-changed", on_selection_changed);
  thr_follow (self, view_state, "bar-changed", on_selection_changed);
  return self;
}
