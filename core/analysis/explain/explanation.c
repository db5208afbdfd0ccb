/* Gives each step of the path a cause, and then looks closer at the largest. */

#include "core/analysis/explain/explanation.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

/* A wait for a CPU is shown in full if its cause has one part in so many of the subject. */
#define MAX_PARTS 10

/* For the meter, with the holders that most have. */
#define BYTES_PER_CAUSE 1024

static const struct
{
  const char *name, *label;
} cause_kinds[THR_N_CAUSE_KINDS] = {
  [THR_CAUSE_RUNNING] = { "running", N_ ("Running") },
  [THR_CAUSE_CPU_WAIT] = { "cpu_wait", N_ ("Waiting for a CPU") },
  [THR_CAUSE_INVERSION] = { "priority_inversion", N_ ("Priority inversion") },
  [THR_CAUSE_THROTTLED] = { "throttled", N_ ("Throttled") },
  [THR_CAUSE_BLOCK_IO] = { "block_io", N_ ("Waiting for block I/O") },
  [THR_CAUSE_TIMER] = { "timer", N_ ("Waiting for a timer") },
  [THR_CAUSE_INTERRUPT] = { "interrupt", N_ ("Waiting for an interrupt") },
  [THR_CAUSE_SLEEP] = { "sleep", N_ ("Sleeping") },
  [THR_CAUSE_UNKNOWN] = { "unknown", N_ ("Unknown") },
};

const char *
thr_cause_kind_get_name (ThrCauseKind kind)
{
  return cause_kinds[kind].name;
}

const char *
thr_cause_kind_get_label (ThrCauseKind kind)
{
  return cause_kinds[kind].label;
}

const char *
thr_cause_get_state_name (const ThrCause *self)
{
  static const char *const names[THR_N_THREAD_STATES] = {
    [THR_THREAD_UNKNOWN] = "unknown",   [THR_THREAD_RUNNING] = "running", [THR_THREAD_RUNNABLE] = "runnable",
    [THR_THREAD_SLEEPING] = "sleeping", [THR_THREAD_BLOCKED] = "blocked",
  };

  return names[self->state];
}

typedef struct
{
  ThrExplanation *result;
  const ThrTracks *tracks;
  ThrRecordReader *reader;
  ThrStringPool *cause_ids;
  ThrMemoryMeter meter;
  GCancellable *cancellable;
  GError **error;
} Builder;

static ThrTime
get_middle (const ThrPathStep *step)
{
  return step->from + (step->to - step->from) / 2;
}

static ThrPriority
find_priority (const Builder *self, ThrSpanRef who, const ThrPathStep *step)
{
  return thr_priority_find (self->tracks, self->reader, who.task, who.span, get_middle (step));
}

/* Causes */

static ThrCause *
add_step (Builder *self, const ThrPathStep *step, ThrCauseKind kind, ThrThreadState state)
{
  GArray *causes = self->result->causes;
  const guint32 key[] = { step->node, kind, state };
  guint32 id = thr_string_pool_intern (self->cause_ids, (ThrText){ (const char *) key, sizeof key });
  ThrCause *cause;

  if (id == causes->len)
    g_array_append_vals (causes, &(ThrCause){ kind, step->own.task, state, step->node }, 1);
  g_array_append_vals (self->result->steps, &(ThrCauseStep){ step->from, step->to, id, step->own.span }, 1);

  cause = &g_array_index (causes, ThrCause, id);
  cause->duration += step->to - step->from;
  if (step->to - step->from > cause->longest.to - cause->longest.from)
    cause->longest = *step;
  return cause;
}

/* The sleep of the explained thread, or whatever else it did during @step. */
static ThrSpanRef
find_first (const Builder *self, const ThrPathStep *step)
{
  ThrTaskId task = self->result->subject.task;

  return (ThrSpanRef){ task, thr_thread_states_find (self->tracks->states, task, step->from) };
}

/* A thread waits for a less urgent one, which is kept off its CPU by a third that is also less urgent than
 * the first. Ordinary tasks take turns whatever their priority, so among them the third must outrank the
 * second. */
static gboolean
is_inversion (const Builder *self, const ThrPathStep *step, const ThrQueueing *wait)
{
  const ThrHolder *holder = thr_holders_get (wait->holders, 0);
  gboolean is_real_time = step->real_time.task != THR_TASK_NONE;
  int urgent, own, other;

  if (step->node == 0 || holder->kind != THR_HOLDER_TASK)
    return FALSE;

  urgent = find_priority (self, is_real_time ? step->real_time : find_first (self, step), step).value;
  own = find_priority (self, step->own, step).value;
  if (urgent >= own || own == THR_PRIORITY_UNKNOWN)
    return FALSE;

  other = thr_holder_find_priority (holder, self->tracks, self->reader).value;
  return urgent < other && other != THR_PRIORITY_UNKNOWN && (is_real_time || other < own);
}

static void
add_wait (Builder *self, const ThrPathStep *step)
{
  g_autoptr (ThrQueueing) wait =
      thr_queueing_new (self->tracks, self->reader, step->own.task, step->own.span, step->from, step->to);
  ThrCauseKind kind = thr_throttle_is_cause (wait, self->reader) ? THR_CAUSE_THROTTLED
                      : is_inversion (self, step, wait)          ? THR_CAUSE_INVERSION
                                                                 : THR_CAUSE_CPU_WAIT;
  ThrCause *cause = add_step (self, step, kind, THR_THREAD_RUNNABLE);

  if (cause->holders == NULL)
    cause->holders = thr_holders_new ();
  thr_holders_merge (cause->holders, wait->holders);
}

/* A thread that completes requests, such as that of an interrupt, sleeps for as long as the device takes. */
static ThrReason
find_reason (const Builder *self, const ThrPathStep *step)
{
  ThrReason own = thr_reason_find (self->tracks, self->reader, step->own.task, step->own.span), above;

  if (own.is_block_io || own.lock != NULL || own.syscall != NULL || step->parent.task == THR_TASK_NONE
      || step->parent.span == THR_SPAN_NONE)
    return own;

  above = thr_reason_find (self->tracks, self->reader, step->parent.task, step->parent.span);
  return above.is_block_io ? above : own;
}

static void
add_sleep (Builder *self, const ThrPathStep *step)
{
  ThrReason reason = find_reason (self, step);
  ThrCauseKind kind = reason.is_block_io ? THR_CAUSE_BLOCK_IO
                      : reason.is_timer  ? THR_CAUSE_TIMER
                      : reason.waker.entry != THR_ENTRY_NONE && reason.waker.context != THR_CONTEXT_TASK
                          ? THR_CAUSE_INTERRUPT
                          : THR_CAUSE_SLEEP;
  ThrCause *cause = add_step (self, step, kind,
                              step->state == THR_THREAD_BLOCKED ? THR_THREAD_BLOCKED : THR_THREAD_SLEEPING);

  if (kind == THR_CAUSE_TIMER && reason.timer_delay > 0)
    {
      ThrTime expiry =
          thr_trace_get_entry_time (self->tracks->trace, reason.waker.entry) - reason.timer_delay;

      cause->timer_delay += step->to - CLAMP (expiry, step->from, step->to);
    }
}

static gboolean
visit_step (const ThrPathStep *step, gpointer data)
{
  Builder *self = data;
  guint n_causes = self->result->causes->len;

  if (step->state == THR_THREAD_RUNNING)
    add_step (self, step, THR_CAUSE_RUNNING, step->state);
  else if (thr_thread_state_is_waiting (step->state))
    add_wait (self, step);
  else if (thr_thread_state_is_asleep (step->state))
    add_sleep (self, step);
  else if (step->state == THR_THREAD_THROTTLED)
    add_step (self, step, THR_CAUSE_THROTTLED, THR_THREAD_RUNNABLE);
  else
    add_step (self, step, THR_CAUSE_UNKNOWN, THR_THREAD_UNKNOWN);

  return !g_cancellable_set_error_if_cancelled (self->cancellable, self->error)
         && thr_memory_meter_add (&self->meter,
                                  sizeof (ThrCauseStep)
                                      + (self->result->causes->len > n_causes ? BYTES_PER_CAUSE : 0),
                                  self->error);
}

static int
compare_causes (gconstpointer a, gconstpointer b, gpointer causes)
{
  const ThrCause *all = causes;

  return THR_COMPARE (all[*(const guint32 *) b].duration, all[*(const guint32 *) a].duration);
}

static void
sort_causes (ThrExplanation *self)
{
  guint n_causes = self->causes->len;
  g_autofree ThrCause *unsorted = g_memdup2 (self->causes->data, n_causes * sizeof (ThrCause));
  g_autofree guint32 *order = g_new (guint32, n_causes);
  g_autofree guint32 *places = g_new0 (guint32, n_causes);

  for (guint32 i = 0; i < n_causes; i++)
    order[i] = i;
  thr_sort_stable (order, n_causes, sizeof *order, compare_causes, unsorted);
  for (guint32 i = 0; i < n_causes; i++)
    {
      g_array_index (self->causes, ThrCause, i) = unsorted[order[i]];
      places[order[i]] = i;
    }
  for (guint i = 0; i < self->steps->len && n_causes > 0; i++)
    g_array_index (self->steps, ThrCauseStep, i).cause =
        places[g_array_index (self->steps, ThrCauseStep, i).cause];
}

/* Time by name */

typedef struct
{
  GArray *shares;
  GHashTable *places; /* from a name's address to its place plus one */
} Shares;

static Shares
shares_start (void)
{
  return (Shares){ g_array_new (FALSE, FALSE, sizeof (ThrShare)), g_hash_table_new (NULL, NULL) };
}

static void
shares_add_row (Shares *self, const ThrSliceTrack *track, guint32 depth, ThrTime from, ThrTime to)
{
  for (guint32 i = thr_slice_track_skip_to (track, depth, from); i < track->rows[depth].length; i++)
    {
      ThrSlice slice = thr_slice_track_get (track, depth, i);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, slice.name));

      if (slice.start >= to)
        break;
      if (slice.end <= from)
        continue;
      if (place == 0)
        {
          place = g_array_append_vals (self->shares, &(ThrShare){ slice.name }, 1)->len;
          g_hash_table_insert (self->places, (gpointer) slice.name, GUINT_TO_POINTER (place));
        }
      g_array_index (self->shares, ThrShare, place - 1).duration +=
          MIN (slice.end, to) - MAX (slice.start, from);
    }
}

static int
compare_shares (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrShare *) b)->duration, ((const ThrShare *) a)->duration);
}

/* Largest first. */
static GArray *
shares_finish (Shares *self)
{
  g_hash_table_unref (self->places);
  g_array_sort (self->shares, compare_shares);
  return self->shares;
}

/* Details */

/* The steps of one cause. */
static GArray *
list_steps (const ThrExplanation *self, guint32 cause)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (ThrCauseStep));

  for (guint i = 0; i < self->steps->len; i++)
    if (g_array_index (self->steps, ThrCauseStep, i).cause == cause)
      g_array_append_val (steps, g_array_index (self->steps, ThrCauseStep, i));
  return steps;
}

static ThrShare
find_main_slice (const Builder *self, ThrTaskId task, const GArray *steps, const ThrTrackClass *class)
{
  const ThrSliceTrack *track = thr_tracks_find_thread_slices (self->tracks, task, class);
  Shares shares = shares_start ();
  g_autoptr (GArray) all = NULL;

  for (guint i = 0; i < steps->len && track != NULL; i++)
    shares_add_row (&shares, track, 0, g_array_index (steps, ThrCauseStep, i).from,
                    g_array_index (steps, ThrCauseStep, i).to);
  all = shares_finish (&shares);
  return all->len > 0 ? g_array_index (all, ThrShare, 0) : (ThrShare){ NULL };
}

/* A task that waits for a lock logs the raising of its owner's priority. */
static ThrTaskId
find_borrower (const Builder *self, ThrEntryId change, ThrTaskId task)
{
  const ThrRecord *record = thr_record_reader_read (self->reader, change);
  gint64 pid = thr_record_get_int (record, thr_event_type_find_field (record->type, "pid"), 0);
  ThrTaskId owner =
      pid > 0 && pid <= G_MAXINT32
          ? thr_trace_find_task (self->tracks->trace, record->type->source, (gint32) pid, record->time)
          : THR_TASK_NONE;

  return owner != task ? owner : THR_TASK_NONE;
}

typedef enum
{
  NOTE_NONE,
  NOTE_PAGE_FAULT,
  NOTE_PRIORITY,
} Note;

/* Reads the events that the thread logged as it ran. */
static void
note_own_events (const Builder *self, ThrCause *cause, const GArray *steps)
{
  const ThrTrace *trace = self->tracks->trace;
  g_autofree guint8 *notes = g_new0 (guint8, trace->types->len + 1);
  gboolean has_any = FALSE;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0)
        notes[id] = g_str_has_prefix (type->name, "page_fault_")   ? NOTE_PAGE_FAULT
                    : g_str_equal (type->name, "sched_pi_setprio") ? NOTE_PRIORITY
                                                                   : NOTE_NONE;
      has_any |= notes[id] != NOTE_NONE;
    }

  for (guint i = 0; i < steps->len && has_any; i++)
    {
      const ThrCauseStep *step = &g_array_index (steps, ThrCauseStep, i);
      ThrEntryId end = thr_entries_find_time (&trace->entries, step->to);

      for (ThrEntryId entry = thr_entries_find_time (&trace->entries, step->from); entry < end; entry++)
        {
          Note note = notes[thr_trace_get_entry_type_id (trace, entry)];

          if (note == NOTE_NONE || thr_trace_get_entry_task_id (trace, entry) != cause->task)
            continue;
          if (note == NOTE_PAGE_FAULT)
            cause->details->n_page_faults++;
          else if (cause->details->borrower == THR_TASK_NONE)
            cause->details->borrower = find_borrower (self, entry, cause->task);
        }
    }
}

/* The innermost around the middle half of the longest step. */
static const char *
find_marker_slice (const Builder *self, const ThrCause *cause)
{
  const ThrSubject *subject = &self->result->subject;
  ThrTime quarter = (cause->longest.to - cause->longest.from) / 4;
  ThrSliceRef slice = thr_tracks_find_code_around (self->tracks, cause->task, cause->longest.from + quarter,
                                                   cause->longest.to - quarter);

  if (slice.track == NULL || (slice.track == subject->slice.track && slice.depth <= subject->slice.depth))
    return NULL;
  return thr_slice_ref_get (slice).name;
}

static void
describe_running (const Builder *self, ThrCause *cause, guint32 index)
{
  g_autoptr (GArray) steps = list_steps (self->result, index);
  ThrCauseDetails *details = cause->details;

  cause->holders = thr_holders_new ();
  for (guint i = 0; i < steps->len && !thr_should_stop (i, self->cancellable); i++)
    {
      const ThrCauseStep *step = &g_array_index (steps, ThrCauseStep, i);
      ThrCpuId cpu = thr_thread_states_get (self->tracks->states, cause->task, step->span).cpu;
      const ThrCounter *frequency =
          thr_tracks_find_cpu_counter (self->tracks, cpu, THR_COUNTER_CPU_FREQUENCY);

      thr_holders_add_leg (cause->holders, self->tracks, &(ThrLeg){ cpu, step->from, step->to });
      if (frequency != NULL)
        thr_counter_add_to_mean (frequency, step->from, step->to, &details->frequency);
    }
  thr_holders_finish (cause->holders);

  note_own_events (self, cause, steps);
  details->reclaim = find_main_slice (self, cause->task, steps, &thr_reclaim_track);
  details->lock = find_main_slice (self, cause->task, steps, &thr_lock_track);
  details->call = find_main_slice (self, cause->task, steps, &thr_syscall_track);
  if (details->call.name == NULL)
    details->call = find_main_slice (self, cause->task, steps, &thr_work_track);
  details->slice = find_marker_slice (self, cause);
}

static void
describe_waiting (const Builder *self, ThrCause *cause)
{
  const ThrPathStep *step = &cause->longest;
  const ThrSubject *subject = &self->result->subject;
  g_autoptr (ThrQueueing) wait =
      thr_queueing_new (self->tracks, self->reader, cause->task, step->own.span, step->from, step->to);

  cause->details->throttle = thr_throttle_find (wait, self->reader);
  if (cause->held_by != NULL)
    cause->details->held_by_priority = thr_holder_find_priority (cause->held_by, self->tracks, self->reader);

  if (self->result->queueing == NULL && cause->duration >= (subject->to - subject->from) / MAX_PARTS)
    self->result->queueing = g_steal_pointer (&wait);
}

static void
add_details (const Builder *self, ThrCause *cause, guint32 index)
{
  const ThrPathStep *step = &cause->longest;
  ThrSpanRef first = find_first (self, step);
  ThrCauseDetails *details = cause->details = g_new0 (ThrCauseDetails, 1);

  details->reason.waker = details->first_reason.waker = thr_waker_find (self->tracks, THR_ENTRY_NONE);
  details->throttle.refill = THR_ENTRY_NONE;
  details->borrower = THR_TASK_NONE;
  details->priority = find_priority (self, step->own, step);
  details->first_priority = find_priority (self, first, step);
  if (cause->node != 0 && first.span != THR_SPAN_NONE)
    details->first_reason = thr_reason_find (self->tracks, self->reader, first.task, first.span);

  if (step->state == THR_THREAD_RUNNING)
    describe_running (self, cause, index);
  else if (thr_thread_state_is_waiting (step->state))
    describe_waiting (self, cause);
  else if (thr_thread_state_is_asleep (step->state))
    details->reason = find_reason (self, step);
  else if (cause->kind == THR_CAUSE_UNKNOWN)
    details->slice = find_marker_slice (self, cause);
}

static void
describe_sample (ThrExplanation *self)
{
  const ThrSubject *subject = &self->subject;
  ThrCpuId cpu = thr_trace_get_entry_cpu (self->tracks->trace,
                                          thr_counter_get_entry (subject->counter, subject->sample));
  const ThrSliceTrack *noise = thr_tracks_find_cpu_slices (self->tracks, cpu, &thr_noise_track);
  const ThrCounter *irqs = thr_tracks_find_cpu_counter (self->tracks, cpu, THR_COUNTER_TIMERLAT_IRQ);
  guint32 irq = irqs != NULL ? thr_counter_find (irqs, subject->to) : THR_SAMPLE_NONE;
  Shares shares = shares_start ();

  for (guint32 depth = 0; noise != NULL && depth < noise->n_rows; depth++)
    shares_add_row (&shares, noise, depth, subject->from, subject->to);
  self->noises = shares_finish (&shares);
  if (irq != THR_SAMPLE_NONE && thr_counter_get_time (irqs, irq) >= subject->from)
    self->irq_delay = thr_counter_get_value (irqs, irq).as_signed;
}

/* Of a subject that is a wait. */
static ThrTime
find_wake_time (const ThrTracks *tracks, const ThrSubject *subject)
{
  ThrThreadSpan span = thr_thread_states_get (tracks->states, subject->task, subject->span);
  const ThrCounter *delays = thr_tracks_find_thread_counter (tracks, subject->task, THR_COUNTER_TIMER_DELAY);

  return span.state == THR_THREAD_RUNNING
             ? MAX (thr_counter_get_time (delays, thr_counter_find (delays, subject->to)), subject->from)
             : span.start;
}

static void
read_steps (const ThrIntervals *intervals, guint32 first, guint count, ThrInterval *read)
{
  const ThrExplanation *self = intervals->data;

  for (guint i = 0; i < count; i++)
    {
      const ThrCauseStep *step = &g_array_index (self->steps, ThrCauseStep, first + i);

      read[i] = (ThrInterval){ step->from, step->to, step->cause,
                               thr_explanation_get_cause (self, step->cause)->kind == THR_CAUSE_UNKNOWN
                                   ? THR_USE_UNKNOWN
                                   : THR_USE_BUSY };
    }
}

ThrIntervals
thr_explanation_get_intervals (const ThrExplanation *self)
{
  return (ThrIntervals){ read_steps, NULL, self->steps->len, self->usage, self };
}

static void
clear_cause (gpointer data)
{
  ThrCause *cause = data;

  g_clear_pointer (&cause->holders, thr_holders_free);
  g_free (cause->details);
}

ThrExplanation *
thr_explanation_new (ThrTracks *tracks, const ThrSubject *subject, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrExplanation) self = g_atomic_rc_box_new (ThrExplanation);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (tracks->trace);
  g_autoptr (ThrStringPool) cause_ids = thr_string_pool_new ();
  Builder builder = { self, tracks, reader, cause_ids, .cancellable = cancellable, .error = error };
  ThrIntervals intervals;
  ThrStore store = { 0 };

  *self = (ThrExplanation){ thr_tracks_ref (tracks),
                            *subject,
                            g_array_new (FALSE, FALSE, sizeof (ThrCauseStep)),
                            g_array_new (FALSE, FALSE, sizeof (ThrCause)),
                            g_array_new (FALSE, FALSE, sizeof (ThrPathNode)),
                            .irq_delay = -1 };
  g_array_set_clear_func (self->causes, clear_cause);
  if (!thr_path_walk (tracks, subject->task, subject->from, subject->to, self->nodes, visit_step, &builder))
    return NULL;
  sort_causes (self);
  intervals = thr_explanation_get_intervals (self);
  /* Without a tree, it is only slower to draw. */
  self->usage = thr_usage_tree_new (&intervals, &store);
  thr_store_clear (&store);

  if (subject->kind == THR_SUBJECT_WAIT)
    self->queueing = thr_queueing_new (tracks, reader, subject->task, subject->span,
                                       find_wake_time (tracks, subject), subject->to);
  for (guint32 i = 0; i < self->causes->len; i++)
    {
      ThrCause *cause = &g_array_index (self->causes, ThrCause, i);

      if (cause->holders != NULL)
        {
          thr_holders_finish (cause->holders);
          cause->held_by = thr_holders_find_main_task (cause->holders);
        }
      if (i < THR_MAX_DETAILED_CAUSES)
        add_details (&builder, cause, i);
    }

  if (self->queueing != NULL)
    thr_queueing_add_details (self->queueing, reader);
  if (subject->kind == THR_SUBJECT_SAMPLE)
    describe_sample (self);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

static void
explanation_clear (gpointer data)
{
  ThrExplanation *self = data;

  g_array_unref (self->steps);
  g_array_unref (self->causes);
  g_array_unref (self->nodes);
  thr_usage_tree_free (self->usage);
  g_clear_pointer (&self->queueing, thr_queueing_free);
  g_clear_pointer (&self->noises, g_array_unref);
  thr_tracks_unref (self->tracks);
}

THR_DEFINE_SHARED (ThrExplanation, thr_explanation, explanation_clear)

GArray *
thr_explanation_list_via (const ThrExplanation *self, const ThrCause *cause)
{
  const ThrPathNode *nodes = &g_array_index (self->nodes, ThrPathNode, 0);
  GArray *via = g_array_new (FALSE, FALSE, sizeof (ThrTaskId));
  guint length = 0;

  for (guint32 node = nodes[cause->node].parent; node != 0; node = nodes[node].parent)
    length++;
  g_array_set_size (via, length);
  for (guint32 node = nodes[cause->node].parent; node != 0; node = nodes[node].parent)
    g_array_index (via, ThrTaskId, --length) = nodes[node].task;
  return via;
}

/* The run before a span has the system call and the request that led to it, and its end names the waker. */
static void
widen_to_span (const ThrExplanation *self, ThrTaskId task, guint32 span, ThrTime *from, ThrTime *to)
{
  if (span == THR_SPAN_NONE)
    return;
  *from =
      MIN (*from,
           thr_thread_states_get (
               self->tracks->states, task,
               span - (span > 0 && self->tracks->states->threads[task].state[span - 1] == THR_THREAD_RUNNING))
               .start);
  *to = MAX (*to, thr_thread_states_get (self->tracks->states, task, span).end);
}

void
thr_explanation_get_extent (const ThrExplanation *self, ThrTime *from, ThrTime *to)
{
  *from = self->subject.from;
  *to = self->subject.to;
  for (guint i = 0; i < self->steps->len; i++)
    {
      const ThrCauseStep *step = &g_array_index (self->steps, ThrCauseStep, i);

      widen_to_span (self, thr_explanation_get_cause (self, step->cause)->task, step->span, from, to);
    }

  for (guint i = 0; i < MIN (self->causes->len, THR_MAX_DETAILED_CAUSES); i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (self, i);
      const ThrThrottle *throttle = &cause->details->throttle;

      if (cause->held_by != NULL)
        *from = MIN (*from, thr_trace_get_entry_time (self->tracks->trace, cause->held_by->entry));
      if (throttle->kind != THR_THROTTLE_NONE)
        {
          ThrTime start = cause->longest.to - throttle->period;
          guint32 span = thr_thread_states_find (self->tracks->states, throttle->spender, start);

          *from = MIN (*from, start);
          if (span != THR_SPAN_NONE
              && self->tracks->states->threads[throttle->spender].state[span] == THR_THREAD_RUNNING)
            widen_to_span (self, throttle->spender, span, from, to);
        }
    }
  (*to)++;
}
