/* Explains subjects on a worker, and moves the timeline to what they name. */

#include "ui/details/explainer.h"

#include "core/base/job.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

/* A CPU or a thread is worth a lane if it has one part in this many of the time. */
#define MAX_PARTS 10

#define MAX_VISITS 200

/* A subject that was opened, and the view that this led to. */
typedef struct
{
  ThrSubject subject;
  ThrTime from, to;
  ThrEntryId selected;
} Visit;

typedef struct
{
  ThrTracks *tracks;
  ThrSubject subject;
  gboolean pins_lanes;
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

  ThrEntryId
      awaited; /* ends the wait or begins the slice to explain once there are lanes, or is THR_ENTRY_NONE */
  ThrJob *explaining;
  ThrAccount *on_path; /* the one that the path lane shows, or NULL */
  char *standing;      /* of the view state's account, if that is a wait */
};

static guint failed_signal;

G_DEFINE_FINAL_TYPE (ThrExplainer, thr_explainer, G_TYPE_OBJECT)

static void
set_navigating (ThrExplainer *self, gboolean is_navigating)
{
  self->n_navigations += is_navigating ? 1 : -1;
  (is_navigating ? thr_view_state_begin_guiding : thr_view_state_end_guiding) (self->view_state);
}

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->account, thr_account_unref);
  g_free (work->standing);
  thr_tracks_unref (work->tracks);
}

static char *
describe_standing (const ThrThreadStates *states, const ThrWait *wait)
{
  gboolean is_wake_up = thr_wait_get_kind (wait, states) == THR_WAIT_WAKE_UP;
  guint32 n_waits;
  guint32 n_longer = thr_wait_count_longer (wait, states, &n_waits);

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
  const ThrSubject *subject = &work->subject;
  g_autoptr (ThrExplanation) explanation = NULL;
  ThrWait wait;

  if (!thr_subject_find_median (&work->subject, work->tracks, thr_job_get_cancellable (job), error))
    return FALSE;

  explanation = thr_explanation_new (work->tracks, subject, thr_job_get_cancellable (job), error);
  if (explanation == NULL)
    return FALSE;

  work->account = thr_account_new (explanation);
  if (subject->kind == THR_SUBJECT_WAIT
      && thr_wait_from_span (work->tracks->states, subject->task, subject->span, &wait)
      && wait.duration == subject->to - subject->from)
    work->standing = describe_standing (work->tracks->states, &wait);
  return TRUE;
}

/* Takes @standing. */
static void
show (ThrExplainer *self, ThrAccount *account, char *standing)
{
  thr_job_cancel (&self->explaining);
  g_free (self->standing);
  self->standing = standing;
  thr_view_state_set_account (self->view_state, account);
}

static ThrPlace
place_on_cpu (ThrCpuId cpu)
{
  ThrPlace place = THR_PLACE_NONE;

  place.cpu = cpu;
  return place;
}

static void
add_task_place (GArray *places, ThrTaskId task)
{
  ThrPlace place = THR_PLACE_NONE;

  place.task = task;
  g_array_append_val (places, place);
}

/* The CPUs on which the task queued, longest first. */
static void
add_cpu_places (GArray *places, const ThrQueueing *wait)
{
  guint n_cpus = wait->tracks->trace->n_cpus;
  g_autofree ThrTime *times = g_new0 (ThrTime, n_cpus);

  for (guint i = 0; i < wait->legs->len; i++)
    {
      const ThrLeg *leg = &g_array_index (wait->legs, ThrLeg, i);

      times[leg->cpu] += leg->to - leg->from;
    }

  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      ThrCpuId longest = wait->cpu;
      ThrPlace place;

      for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (times[cpu] > times[longest])
          longest = cpu;
      if (!is_first && times[longest] <= (wait->to - wait->from) / MAX_PARTS)
        break;

      place = place_on_cpu (longest);
      g_array_append_val (places, place);
      times[longest] = 0;
    }
}

/* The threads on the path, and what they waited behind. The most telling come first, as room is short. */
static void
add_path_places (GArray *places, const ThrExplanation *explanation)
{
  const ThrSubject *subject = &explanation->subject;

  add_task_place (places, subject->task);
  for (guint i = 0; i < explanation->causes->len; i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (explanation, i);
      g_autoptr (GArray) via = NULL;

      if (cause->duration <= (subject->to - subject->from) / MAX_PARTS)
        break;
      add_task_place (places, cause->task);
      if (cause->held_by != NULL && cause->held_by->duration > cause->duration / MAX_PARTS)
        add_task_place (places, cause->held_by->task);
      via = thr_explanation_list_via (explanation, cause);
      for (guint k = 0; k < MIN (via->len, MAX_PARTS); k++)
        add_task_place (places, g_array_index (via, ThrTaskId, k));
    }
}

static void
add_sample_places (GArray *places, const ThrExplanation *explanation)
{
  ThrPlace place = THR_PLACE_NONE;

  place.counter = explanation->subject.counter;
  g_array_append_val (places, place);
  place = THR_PLACE_NONE;
  place.track = thr_tracks_find_cpu_slices (
      explanation->tracks, explanation->subject.counter->owner.cpu - explanation->tracks->trace->cpus,
      &thr_noise_track);
  g_array_append_val (places, place);
}

/* A path with no causes to show needs no lane. */
static void
show_path (ThrExplainer *self, ThrAccount *account)
{
  g_clear_pointer (&self->on_path, thr_account_unref);
  if (account->sections[THR_SECTION_CAUSES].lines->len > 0)
    self->on_path = thr_account_ref (account);
  thr_view_state_show_path (self->view_state, self->on_path);
}

static void
pin_lanes (ThrExplainer *self, ThrAccount *account)
{
  const ThrExplanation *explanation = account->explanation;
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (ThrPlace));

  if (explanation->subject.kind == THR_SUBJECT_SAMPLE)
    add_sample_places (places, explanation);
  else if (explanation->subject.kind != THR_SUBJECT_WAIT)
    add_path_places (places, explanation);
  if (explanation->queueing != NULL)
    {
      add_cpu_places (places, explanation->queueing);
      if (explanation->subject.kind == THR_SUBJECT_WAIT
          && explanation->queueing->waker.context == THR_CONTEXT_TASK)
        add_task_place (places, explanation->queueing->waker.task);
    }

  thr_view_state_pin_places (self->view_state, places);

  /* The task's own lane may be far below those that explain its wait. */
  if (explanation->subject.kind == THR_SUBJECT_WAIT)
    thr_view_state_show_task (self->view_state, explanation->subject.task, THR_TIME_NONE);
}

static void
on_explained (gpointer owner, gpointer data, const GError *error)
{
  ThrExplainer *self = owner;
  Work *work = data;

  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error->message);

  /* A workspace has the other lanes of a restored slice. */
  if (error == NULL && (work->pins_lanes || work->subject.kind == THR_SUBJECT_SLICE))
    show_path (self, work->account);
  if (error == NULL && work->pins_lanes)
    pin_lanes (self, work->account);
  show (self, work->account, g_steal_pointer (&work->standing));
}

static void
explain (ThrExplainer *self, const ThrSubject *subject, gboolean pins_lanes)
{
  static const ThrJobClass class = { make_account, on_explained, work_free };
  Work work = { thr_tracks_ref (thr_document_get_tracks (self->document)), *subject, pins_lanes };

  thr_job_start (&self->explaining, self, &class, g_memdup2 (&work, sizeof work));
}

static void
on_selection_changed (ThrExplainer *self)
{
  const ThrHit *bar = thr_view_state_get_bar (self->view_state);
  ThrSubject subject;

  if (self->n_navigations > 0)
    return;

  if (bar != NULL && bar->is_on_path)
    show (self, self->on_path, NULL);
  else if (bar != NULL && thr_hit_get_subject (bar, thr_document_get_tracks (self->document), &subject)
           && subject.kind == THR_SUBJECT_WAIT)
    explain (self, &subject, FALSE);
  else
    show (self, NULL, NULL);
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
remember_visit (ThrExplainer *self, const ThrSubject *subject)
{
  Visit visit = read_view (self);

  visit.subject = *subject;
  if (self->visits->len == MAX_VISITS)
    g_array_remove_index (self->visits, 0);
  g_array_append_val (self->visits, visit);
}

static void
select_subject (ThrExplainer *self, const ThrSubject *subject)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);

  switch (subject->kind)
    {
    case THR_SUBJECT_SLICE:
      thr_view_state_show_place (self->view_state,
                                 &(ThrPlace){ subject->from, subject->to,
                                              thr_slice_ref_get (subject->slice).start_entry, THR_TASK_NONE,
                                              THR_PLACE_NO_CPU, subject->slice.track });
      break;
    case THR_SUBJECT_SAMPLE:
      show_event (self, thr_counter_get_entry (subject->counter, subject->sample));
      break;
    case THR_SUBJECT_WAIT:
      thr_view_state_show_task (
          self->view_state, subject->task,
          MAX (thr_thread_states_get (tracks->states, subject->task, subject->span).start, subject->from));
      break;
    case THR_SUBJECT_RANGE:
      thr_view_state_show_task (self->view_state, subject->task, subject->from);
      break;
    }
}

/* Zooms to it, sets the markers, shows the lanes that it involves, and has a worker explain it. */
static void
open_subject (ThrExplainer *self, const ThrSubject *subject)
{
  set_navigating (self, TRUE);
  select_subject (self, subject);
  thr_view_state_frame (self->view_state, subject->from, subject->to);
  thr_view_state_mark_interval (self->view_state, subject->from, subject->to);
  set_navigating (self, FALSE);
  explain (self, subject, TRUE);
  remember_visit (self, subject);
}

/* Opens a subject again, if Back or Forward has led to the view that opening it once left. */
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
          open_subject (self, &visit.subject);
          return;
        }
    }
}

void
thr_explainer_follow (ThrExplainer *self, guint link)
{
  const ThrAccount *account = thr_view_state_get_account (self->view_state);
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
    case THR_LINK_SUBJECT:
      open_subject (self, &target.subject);
      break;
    }
  set_navigating (self, FALSE);
}

static void
explain_awaited (ThrExplainer *self)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrSubject subject = { .task = THR_TASK_NONE };
  ThrSliceRef slice;
  ThrWait wait;

  if (tracks == NULL || !thr_view_state_has_lanes (self->view_state))
    return;

  slice = self->awaited != THR_ENTRY_NONE ? thr_tracks_find_begun_by (tracks, self->awaited)
                                          : (ThrSliceRef){ NULL };
  if (thr_wait_from_switch (tracks->states, self->awaited, &wait))
    subject = thr_subject_for_wait (tracks->states, &wait);
  else if (slice.track != NULL && thr_track_is_explainable (slice.track))
    subject = thr_subject_for_slice (tracks, slice);

  if (subject.task != THR_TASK_NONE)
    explain (self, &subject, FALSE);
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
  g_clear_pointer (&self->on_path, thr_account_unref);
  show (self, NULL, NULL);
}

void
thr_explainer_restore (ThrExplainer *self, const ThrWorkspace *workspace)
{
  self->awaited = thr_saved_entry_find (workspace->explained, thr_document_get_trace (self->document));
  explain_awaited (self);
}

void
thr_explainer_save (ThrExplainer *self, ThrWorkspace *workspace)
{
  const ThrAccount *account = thr_view_state_get_account (self->view_state);
  const ThrSubject *subject = account != NULL ? &account->explanation->subject : NULL;
  ThrEntryId entry = self->awaited;

  if (subject != NULL && subject->kind == THR_SUBJECT_SLICE)
    entry = thr_slice_ref_get (subject->slice).start_entry;
  else if (subject != NULL && subject->kind == THR_SUBJECT_WAIT
           && account->explanation->queueing->is_finished)
    entry = account->explanation->queueing->span.end_entry;
  workspace->explained = thr_saved_entry_from_id (thr_document_get_trace (self->document), entry);
}

const char *
thr_explainer_get_standing (ThrExplainer *self)
{
  return self->standing;
}

static void
thr_explainer_finalize (GObject *object)
{
  ThrExplainer *self = THR_EXPLAINER (object);

  g_clear_pointer (&self->on_path, thr_account_unref);
  g_free (self->standing);
  g_array_unref (self->visits);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_explainer_parent_class)->finalize (object);
}

static void
thr_explainer_class_init (ThrExplainerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_explainer_finalize;
  failed_signal = thr_signal_new (class, "failed", 1, G_TYPE_STRING);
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
  thr_follow (self, view_state, "explanation-wanted", open_subject);
  thr_follow (self, view_state, "step-taken", recall);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, view_state, "selection-changed", forget_awaited);
  thr_follow (self, view_state, "selection-changed", on_selection_changed);
  thr_follow (self, view_state, "bar-changed", on_selection_changed);
  return self;
}
