/* Gathers candidates of each kind, ranks them by the time that they lost, and explains the best. One that an
 * earlier finding already explains is dropped. */

#include "core/analysis/explain/findings.h"

#include "core/analysis/latency/ranking.h"
#include "core/base/order.h"
#include "core/track/android-links.h"

#include <glib/gi18n.h>

/* An outlier takes one of these factors times its median, among so many at least. */
#define MIN_SAMPLES 5
#define SLICE_FACTOR 3
#define WAIT_FACTOR 10

#define MIN_SLICE_EXCESS (5 * THR_NS_PER_MS)
#define MIN_REAL_TIME_WAIT THR_NS_PER_MS
#define ALWAYS_LATE (10 * THR_NS_PER_MS) /* for a real-time task, whatever its median */
#define MIN_THROTTLING (2 * THR_NS_PER_MS)
#define MIN_DEVICE_IRQ THR_NS_PER_MS
#define MIN_VECTOR (5 * THR_NS_PER_MS) /* such as the tick, in which the stalls of a hypervisor also show */
#define MIN_SOFTIRQ (10 * THR_NS_PER_MS)
#define MIN_BLOCK (30 * THR_NS_PER_MS)
#define MIN_WAIT (100 * THR_NS_PER_MS)
#define MIN_LAUNCH (500 * THR_NS_PER_MS)

/* A new thread faults its pages in and moves to its CPU, and a dying one has no more deadlines. */
#define START_UP_TIME (50 * THR_NS_PER_MS)
#define END_TIME (5 * THR_NS_PER_MS)

#define MAX_EXPLAINED 24

/* A program's own slices and real-time work matter most. */
static const struct
{
  const char *name;
  double weight;
  guint limit; /* so that there is room for other kinds */
} kinds[THR_N_FINDING_KINDS] = {
  [THR_FINDING_NOISE] = { "noise", 1000, 1 },
  [THR_FINDING_SLOW_SLICE] = { "slow_slice", 8, 5 },
  [THR_FINDING_SLOW_LAUNCH] = { "slow_launch", 16, 2 },
  [THR_FINDING_JANKY_FRAME] = { "janky_frame", 64, 3 },
  [THR_FINDING_LATE_REAL_TIME] = { "late_real_time", 6, 3 },
  [THR_FINDING_THROTTLED] = { "throttled", 2, 2 },
  [THR_FINDING_LONG_INTERRUPT] = { "long_interrupt", 2, 2 },
  [THR_FINDING_LONG_BLOCK] = { "long_block", 0.5, 2 },
  [THR_FINDING_LONG_WAIT] = { "long_wait", 0.25, 1 },
  [THR_FINDING_LOST_EVENTS] = { "lost_events" },
};

const char *
thr_finding_kind_get_name (ThrFindingKind kind)
{
  return kinds[kind].name;
}

typedef struct
{
  ThrFindingKind kind;
  double importance;
  ThrSubject subject;
} Candidate;

typedef struct
{
  const ThrFindingsQuery *query;
  const ThrTrace *trace;
  const ThrThreadStates *states;
  guint8 *tasks; /* that count */
  GArray *candidates;
  GCancellable *cancellable;
} Search;

static void
offer (Search *self, ThrFindingKind kind, ThrTime lost, ThrSubject subject)
{
  g_array_append_vals (self->candidates, &(Candidate){ kind, kinds[kind].weight * (double) lost, subject },
                       1);
}

/* The recorder's own delays are of no interest, and some kernel threads are meant to give way to any other
 * real-time task. */
static gboolean
is_bystander (const ThrTask *task)
{
  static const char *const prefixes[] = { "trace-cmd",  "thresher-", "traced",    "rtla", "timerlat",
                                          "migration/", "ktimers/",  "irq_work/", "rcu" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (task->name, prefixes[i]))
      return TRUE;
  return task->key <= 0;
}

static gboolean
is_starting_or_ending (const Search *self, ThrTaskId task, ThrTime start, ThrTime end)
{
  const ThrThreadSpans *spans = &self->states->threads[task];

  return self->trace->tasks[task].born > start - START_UP_TIME
         || (spans->state[spans->length - 1] == THR_THREAD_ABSENT
             && thr_trace_get_entry_time (self->trace, spans->start[spans->length - 1]) < end + END_TIME);
}

static gboolean
is_outlier (ThrTime duration, const ThrDurationSummary *all, int factor)
{
  return all->count >= MIN_SAMPLES && duration / factor >= all->p50;
}

static gboolean
is_watched (const ThrSliceTrack *track)
{
  return track->class->is_annotation && track->class != &thr_actual_frame_track
         && thr_track_is_explainable (track);
}

static void
offer_group (Search *self, const ThrSliceGroup *group)
{
  ThrSliceRef ref = group->longest_later;
  ThrSubject subject;
  ThrSlice slice;

  if (ref.track == NULL || (slice = thr_slice_ref_get (ref)).ending == THR_SLICE_CUT)
    return;

  subject = thr_subject_for_slice (self->query->tracks, ref);
  subject.median = group->durations.p50;
  if (subject.median > 0 && is_outlier (slice.end - slice.start, &group->durations, SLICE_FACTOR)
      && slice.end - slice.start - subject.median >= MIN_SLICE_EXCESS)
    offer (self, THR_FINDING_SLOW_SLICE, slice.end - slice.start - subject.median, subject);
}

static gboolean
offer_slices (Search *self, GError **error)
{
  const ThrFindingsQuery *query = self->query;
  g_autoptr (ThrSliceRanking) ranking = thr_slice_ranking_new (
      &(ThrSliceQuery){ query->tracks, query->from, query->to, query->tasks, is_watched }, self->cancellable,
      error);

  for (guint i = 0; ranking != NULL && i < ranking->groups->len; i++)
    offer_group (self, thr_slice_ranking_get (ranking, i));
  return ranking != NULL;
}

/* The longest janky frame or slow launch of @track. */
static void
offer_android_track (Search *self, const ThrSliceTrack *track)
{
  gboolean is_of_frames = track->class == &thr_actual_frame_track;
  ThrTime longest = is_of_frames ? 0 : MIN_LAUNCH - 1;
  ThrSliceRef worst = { NULL };
  ThrSubject subject;

  for (ThrSliceRef ref = { track }; ref.depth < track->n_rows; ref.depth++)
    for (ref.index = 0; ref.index < track->rows[ref.depth].length; ref.index++)
      {
        ThrSlice slice = thr_slice_ref_get (ref);

        if (slice.ending == THR_SLICE_CLOSED && slice.end - slice.start > longest
            && slice.end > self->query->from && slice.start < self->query->to
            && (!is_of_frames || thr_slice_track_get_tone (track, slice.name_id) == THR_TONE_BAD))
          {
            worst = ref;
            longest = slice.end - slice.start;
          }
      }
  if (worst.track == NULL)
    return;

  subject = thr_subject_for_slice (self->query->tracks, worst);
  if (self->tasks[subject.task])
    offer (self, is_of_frames ? THR_FINDING_JANKY_FRAME : THR_FINDING_SLOW_LAUNCH, longest, subject);
}

static void
offer_android (Search *self)
{
  for (guint i = 0; i < self->query->tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = self->query->tracks->slices->pdata[i];

      if (track->class == &thr_actual_frame_track || thr_track_get_launched_package (track) != NULL)
        offer_android_track (self, track);
    }
}

static ThrTime
get_interrupt_limit (const ThrSliceTrack *track, const ThrSlice *slice)
{
  if (track->class != &thr_irq_track)
    return MIN_SOFTIRQ;
  return g_str_equal (thr_trace_get_entry_type (track->trace, slice->start_entry)->name, "irq_handler_entry")
             ? MIN_DEVICE_IRQ
             : MIN_VECTOR;
}

typedef struct
{
  const Search *search;
  ThrSubject *longest; /* of each slice track */
} InterruptSurvey;

static void
survey_interrupts (gsize index, guint worker, gpointer data)
{
  const InterruptSurvey *survey = data;
  const ThrFindingsQuery *query = survey->search->query;
  ThrSubject *longest = &survey->longest[index];
  ThrSliceRef ref = { query->tracks->slices->pdata[index] };

  for (; ref.track->class->placement == THR_IN_CPU_LANE && ref.index < ref.track->rows[0].length
         && !thr_should_stop (ref.index, survey->search->cancellable);
       ref.index++)
    {
      ThrSlice slice = thr_slice_ref_get (ref);

      thr_slice_track_look_ahead (ref.track, 0, ref.index);
      if (slice.end - slice.start >= MAX (MIN_DEVICE_IRQ, longest->to - longest->from)
          && slice.ending == THR_SLICE_CLOSED && slice.end > query->from && slice.start < query->to
          && slice.end - slice.start >= get_interrupt_limit (ref.track, &slice))
        *longest = (ThrSubject){ THR_SUBJECT_SLICE, THR_TASK_NONE, slice.start, slice.end, ref };
    }
}

static gboolean
offer_interrupts (Search *self, GError **error)
{
  guint n_tracks = self->query->tracks->slices->len;
  g_autofree ThrSubject *longest = g_new0 (ThrSubject, n_tracks);

  if (!thr_parallel_for (n_tracks, survey_interrupts, &(InterruptSurvey){ self, longest }, self->cancellable,
                         error))
    return FALSE;

  for (guint i = 0; i < n_tracks; i++)
    if (longest[i].slice.track != NULL)
      offer (self, THR_FINDING_LONG_INTERRUPT, longest[i].to - longest[i].from, longest[i]);
  return TRUE;
}

static void
keep_later (const Search *self, const ThrWait *wait, ThrSubject *worst)
{
  ThrSubject subject;

  if (wait->duration <= worst->to - worst->from)
    return;

  subject = thr_subject_for_wait (self->states, wait);
  if (!is_starting_or_ending (self, wait->task, subject.from, subject.to))
    *worst = subject;
}

/* Counted from its timer, if it has one. */
static void
offer_late_real_time (Search *self, ThrTaskId task, const ThrDurationSummary *all)
{
  const ThrCounter *delays =
      thr_tracks_find_thread_counter (self->query->tracks, task, THR_COUNTER_TIMER_DELAY);
  ThrWaitScope scope = { THR_WAIT_WAKE_UP, self->query->from, self->query->to, TRUE };
  ThrSubject worst = { 0 };
  ThrWaitCursor cursor;
  ThrWait wait;

  thr_wait_cursor_init (&cursor, self->states, task, &scope);
  while (thr_wait_cursor_next (&cursor, &wait))
    {
      ThrTime delay = thr_wait_find_timer_delay (&wait, self->states, delays);

      wait.duration += MAX (delay, 0);
      if (thr_task_is_real_time_at (self->trace, task, self->states->threads[task].start[wait.span]))
        keep_later (self, &wait, &worst);
    }
  for (guint32 sample = 0; delays != NULL && sample < delays->length; sample++)
    if (thr_wait_from_timer_alone (self->query->tracks, delays, sample, &scope, &wait))
      keep_later (self, &wait, &worst);

  if (worst.to - worst.from >= ALWAYS_LATE
      || (worst.to - worst.from >= MIN_REAL_TIME_WAIT
          && is_outlier (worst.to - worst.from, all, WAIT_FACTOR)))
    offer (self, THR_FINDING_LATE_REAL_TIME, worst.to - worst.from, worst);
}

static gboolean
offer_real_time (Search *self, GError **error)
{
  const ThrFindingsQuery *query = self->query;
  g_autoptr (ThrRanking) ranking =
      thr_ranking_new (query->tracks->states,
                       &(ThrRankingQuery){ { THR_WAIT_WAKE_UP, query->from, query->to, TRUE },
                                           self->tasks,
                                           .tracks = query->tracks,
                                           .from_timer = TRUE },
                       self->cancellable, error);

  for (guint i = 0; ranking != NULL && i < ranking->tasks->len; i++)
    {
      const ThrTaskWaits *waits = &g_array_index (ranking->tasks, ThrTaskWaits, i);

      if (waits->summary.max >= MIN_REAL_TIME_WAIT)
        offer_late_real_time (self, waits->task, &waits->summary);
    }
  return ranking != NULL;
}

typedef struct
{
  guint32 span;
  ThrTime duration;
} Longest;

/* Of one thread. */
typedef struct
{
  Longest throttled, blocked, waiting;
  ThrTime all_blocked;
} Extremes;

typedef struct
{
  const Search *search;
  Extremes *threads; /* by ThrTaskId */
} Survey;

#define LOOKAHEAD 24

static void
survey_thread (gsize task, guint worker, gpointer data)
{
  const Survey *survey = data;
  const Search *self = survey->search;
  const ThrThreadSpans *spans = &self->states->threads[task];
  Extremes *extremes = &survey->threads[task];

  for (guint32 i = 0; self->tasks[task] && i + 1 < spans->length && !thr_should_stop (i, self->cancellable);
       i++)
    {
      ThrThreadState state = spans->state[i];
      Longest *longest = state == THR_THREAD_BLOCKED ? &extremes->blocked : &extremes->waiting;
      ThrTime start, end;

      thr_trace_prefetch_entry_times (self->trace, spans->start, spans->length, (gsize) i + LOOKAHEAD, 1);
      if ((state != THR_THREAD_BLOCKED && !thr_thread_state_is_waiting (state))
          || spans->state[i + 1] == THR_THREAD_UNKNOWN)
        continue;

      start = thr_trace_get_entry_time (self->trace, spans->start[i]);
      end = thr_trace_get_entry_time (self->trace, spans->start[i + 1]);
      if (state == THR_THREAD_BLOCKED)
        extremes->all_blocked += end - start;
      if (end - start < MIN_THROTTLING || end <= self->query->from || start >= self->query->to
          || is_starting_or_ending (self, task, start, end))
        continue;

      if (state == THR_THREAD_PREEMPTED && thr_switch_passes_over (self->trace, spans->start[i]))
        longest = &extremes->throttled;
      if (end - start > longest->duration)
        *longest = (Longest){ i, end - start };
    }
}

static void
offer_span (Search *self, ThrFindingKind kind, ThrTaskId task, Longest longest)
{
  ThrThreadSpan span = thr_thread_states_get (self->states, task, longest.span);
  ThrWait wait;

  offer (self, kind, longest.duration,
         thr_wait_from_span (self->states, task, longest.span, &wait)
             ? thr_subject_for_wait (self->states, &wait)
             : thr_subject_for_range (self->trace, task, span.start, span.end));
}

/* Some kernel threads spend their idle time blocked, and a thread with a low priority has asked to wait. */
static gboolean
offer_spans (Search *self, GError **error)
{
  g_autofree Extremes *threads = g_new0 (Extremes, self->trace->n_tasks);

  if (!thr_parallel_for (self->trace->n_tasks, survey_thread, &(Survey){ self, threads }, self->cancellable,
                         error))
    return FALSE;

  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    {
      const Extremes *extremes = &threads[task];

      if (extremes->throttled.duration >= MIN_THROTTLING)
        offer_span (self, THR_FINDING_THROTTLED, task, extremes->throttled);
      if (extremes->blocked.duration >= MIN_BLOCK
          && extremes->all_blocked < (self->trace->end - self->trace->start) / 2)
        offer_span (self, THR_FINDING_LONG_BLOCK, task, extremes->blocked);
      if (extremes->waiting.duration >= MIN_WAIT
          && self->trace->tasks[task].best_priority <= THR_DEFAULT_PRIORITY)
        offer_span (self, THR_FINDING_LONG_WAIT, task, extremes->waiting);
    }
  return TRUE;
}

/* Whoever runs these tracers wants to hear of the worst sample, however good it is. */
static void
offer_worst_sample (Search *self)
{
  const GPtrArray *counters = self->query->tracks->counters;
  const ThrCounter *worst = NULL;
  guint32 worst_sample = 0;

  for (guint i = 0; i < counters->len; i++)
    {
      const ThrCounter *counter = counters->pdata[i];

      if (counter->kind != THR_COUNTER_TIMERLAT_IRQ && counter->kind != THR_COUNTER_TIMERLAT_THREAD
          && counter->kind != THR_COUNTER_LONGEST_NOISE)
        continue;
      for (guint32 sample = thr_counter_count_before (counter, self->query->from, 0);
           sample < counter->length && thr_counter_get_time (counter, sample) < self->query->to; sample++)
        if (thr_counter_get_real (counter, sample)
            > (worst != NULL ? thr_counter_get_real (worst, worst_sample) : 0))
          {
            worst = counter;
            worst_sample = sample;
          }
    }

  if (worst != NULL)
    offer (self, THR_FINDING_NOISE, thr_counter_get_value (worst, worst_sample).as_signed,
           thr_subject_for_sample (worst, worst_sample));
}

/* Choosing */

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Candidate *) b)->importance, ((const Candidate *) a)->importance);
}

static gboolean
is_on_path (const ThrExplanation *explanation, ThrTaskId task)
{
  for (guint i = 0; i < explanation->nodes->len; i++)
    if (g_array_index (explanation->nodes, ThrPathNode, i).task == task)
      return TRUE;
  return FALSE;
}

/* Whether most of @subject lies within an earlier finding that involves its thread. */
static gboolean
is_explained (const GPtrArray *explanations, const ThrSubject *subject)
{
  for (guint i = 0; i < explanations->len; i++)
    {
      const ThrExplanation *earlier = explanations->pdata[i];
      ThrTime overlap = MIN (earlier->subject.to, subject->to) - MAX (earlier->subject.from, subject->from);

      if (overlap > (subject->to - subject->from) / 2 && subject->task != THR_TASK_NONE
          && is_on_path (earlier, subject->task))
        return TRUE;
    }
  return FALSE;
}

static ThrFinding
describe_interrupt (const Search *self, const ThrSubject *subject)
{
  ThrSlice slice = thr_slice_ref_get (subject->slice);
  ThrCpuId cpu = thr_trace_get_entry_cpu (self->trace, slice.start_entry);
  const ThrTask *task = thr_trace_get_entry_task (self->trace, slice.start_entry);
  g_autofree char *duration = thr_time_format_duration (self->trace->time_unit, slice.end - slice.start);

  return (ThrFinding){ THR_FINDING_LONG_INTERRUPT,
                       /* Translators: in these two, a name, the number of a CPU, and a duration. */
                       g_strdup_printf (subject->slice.track->class == &thr_irq_track
                                            ? _ ("The interrupt %s held CPU %u for %s")
                                            : _ ("The softirq %s held CPU %u for %s"),
                                        slice.name, self->trace->cpus[cpu].number, duration),
                       task->pid > 0 ? g_strdup_printf (_ ("It held up %s %d."),
                                                        thr_task_get_name_at (task, slice.start), task->pid)
                                     : g_strdup (_ ("No task was running there.")),
                       *subject, cpu };
}

static ThrFinding
describe_explained (ThrFindingKind kind, ThrExplanation *explanation)
{
  g_autoptr (ThrAccount) account = thr_account_new (explanation);
  const ThrSubject *subject = &explanation->subject;
  const ThrTrace *trace = explanation->tracks->trace;
  g_autofree char *duration = thr_time_format_duration (trace->time_unit, subject->to - subject->from);

  return (ThrFinding){ kind,
                       /* Translators: a task, and a duration. */
                       kind == THR_FINDING_LONG_BLOCK ? g_strdup_printf (
                           _ ("%s was blocked for %s"),
                           thr_task_get_name_at (&trace->tasks[subject->task], subject->from), duration)
                                                      : g_strdup (account->title),
                       thr_phrase_to_text (account->summary), *subject };
}

/* Whether a closer look shows a candidate to be a thread that is parked or pausing, or not what it seemed. */
static gboolean
is_false_alarm (ThrFindingKind kind, const ThrExplanation *explanation)
{
  const ThrCause *cause = thr_explanation_get_cause (explanation, 0);

  if (kind == THR_FINDING_SLOW_SLICE)
    return thr_slice_ref_get (explanation->subject.slice).ending == THR_SLICE_OPEN
           && (cause->state == THR_THREAD_SLEEPING
               || explanation->tracks->states->threads[cause->task].length == 0);
  if (kind == THR_FINDING_LONG_BLOCK)
    return cause->kind == THR_CAUSE_UNKNOWN || (cause->kind == THR_CAUSE_TIMER && cause->node == 0);
  return kind == THR_FINDING_THROTTLED && cause->kind != THR_CAUSE_THROTTLED;
}

static gboolean
choose (Search *self, GArray *findings, guint limit, GError **error)
{
  g_autoptr (GPtrArray) explanations =
      g_ptr_array_new_with_free_func ((GDestroyNotify) thr_explanation_unref);
  guint counts[THR_N_FINDING_KINDS] = { 0 };

  g_array_sort (self->candidates, compare_candidates);
  for (guint i = 0; i < self->candidates->len && findings->len < limit && explanations->len < MAX_EXPLAINED;
       i++)
    {
      const Candidate *candidate = &g_array_index (self->candidates, Candidate, i);
      ThrExplanation *explanation = NULL;
      ThrFinding finding;

      if (counts[candidate->kind] == kinds[candidate->kind].limit
          || (candidate->kind != THR_FINDING_JANKY_FRAME && is_explained (explanations, &candidate->subject)))
        continue;

      if (candidate->subject.task != THR_TASK_NONE)
        {
          explanation =
              thr_explanation_new (self->query->tracks, &candidate->subject, self->cancellable, error);
          if (explanation == NULL)
            return FALSE;
          g_ptr_array_add (explanations, explanation);
          if (explanation->causes->len > 0 && is_false_alarm (candidate->kind, explanation))
            continue;
        }

      finding = explanation != NULL ? describe_explained (candidate->kind, explanation)
                                    : describe_interrupt (self, &candidate->subject);
      g_array_append_val (findings, finding);
      counts[candidate->kind]++;
    }
  return TRUE;
}

/* One finding for all gaps, at the longest. Returns FALSE if there is none. */
static gboolean
describe_losses (const Search *self, ThrFinding *finding)
{
  const ThrGap *longest = NULL;
  g_autofree char *duration = NULL;
  guint n_gaps = 0;
  ThrCpuId cpu;

  for (guint i = 0; i < self->trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (self->trace->gaps, ThrGap, i);

      if (gap->end < self->query->from || gap->start >= self->query->to)
        continue;
      n_gaps++;
      if (longest == NULL || gap->end - gap->start > longest->end - longest->start)
        longest = gap;
    }
  if (longest == NULL)
    return FALSE;

  cpu = self->trace->streams[longest->stream].cpu;
  duration = thr_time_format_duration (self->trace->time_unit, longest->end - longest->start);
  *finding = (ThrFinding){
    THR_FINDING_LOST_EVENTS,
    g_strdup_printf (ngettext ("Events were lost in %'u place", "Events were lost in %'u places", n_gaps),
                     n_gaps),
    g_strdup_printf (_ ("The longest gap hides %s, so record with a larger buffer or fewer events."),
                     duration),
    { THR_SUBJECT_RANGE, THR_TASK_NONE, longest->start, longest->end },
    cpu
  };
  return TRUE;
}

static void
clear_finding (gpointer data)
{
  g_free (((ThrFinding *) data)->title);
  g_free (((ThrFinding *) data)->summary);
}

GArray *
thr_findings_find (const ThrFindingsQuery *query, GCancellable *cancellable, GError **error)
{
  const ThrTrace *trace = query->tracks->trace;
  g_autoptr (GArray) findings = g_array_new (FALSE, FALSE, sizeof (ThrFinding));
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autofree guint8 *tasks = g_new (guint8, trace->n_tasks);
  Search search = { query, trace, query->tracks->states, tasks, candidates, cancellable };
  ThrFinding losses;
  gboolean has_losses, is_whole;

  g_array_set_clear_func (findings, clear_finding);
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    tasks[task] = (query->tasks == NULL || query->tasks[task]) && !is_bystander (&trace->tasks[task]);

  /* Ticks of no known length cannot be held against a limit. */
  offer_worst_sample (&search);
  offer_android (&search);
  if (trace->time_unit == THR_UNIT_NANOSECONDS
      && !(offer_slices (&search, error) && offer_interrupts (&search, error)
           && offer_real_time (&search, error) && offer_spans (&search, error)))
    return NULL;

  has_losses = describe_losses (&search, &losses);
  is_whole = choose (&search, findings, THR_MAX_FINDINGS - has_losses, error);
  if (has_losses)
    g_array_append_val (findings, losses);
  return is_whole ? g_steal_pointer (&findings) : NULL;
}

const char *
thr_findings_describe_none (const ThrTrace *trace)
{
  if (trace->time_unit != THR_UNIT_NANOSECONDS)
    return _ ("No findings, as the trace’s clock counts ticks of no known length.");
  if (!thr_waits_check_recorded (trace, THR_WAIT_WAKE_UP, NULL))
    return _ (
        "No findings, but without sched_switch and sched_waking the trace cannot show late or blocked tasks.");
  return _ ("No findings: nothing stands out.");
}
