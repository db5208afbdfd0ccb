/* Puts the facts of an explanation into sentences. */

#include "core/analysis/explain/account.h"

#include "core/base/shared.h"
#include "core/track/android-links.h"

#include <glib/gi18n.h>

/* Writes and reads the marks around links. */

/* A link is OPEN number SEPARATOR text CLOSE. */
#define OPEN "\001"
#define SEPARATOR "\002"
#define CLOSE "\003"

/* @text as a link to the ThrLink numbered @link. */
static char *
phrase_new_link (const char *text, guint link)
{
  return g_strdup_printf (OPEN "%u" SEPARATOR "%s" CLOSE, link, text);
}

gboolean
thr_phrase_next (const char **phrase, ThrText *piece, guint *link)
{
  const char *start = *phrase;
  char *separator;

  if (*start == '\0')
    return FALSE;

  *link = THR_LINK_NONE;
  if (*start == *OPEN)
    {
      *link = g_ascii_strtoull (start + 1, &separator, 10);
      start = separator + (*separator == *SEPARATOR);
    }

  *piece = (ThrText){ start, strcspn (start, OPEN CLOSE) };
  *phrase = start + piece->length + (start[piece->length] == *CLOSE);
  return TRUE;
}

/* Appends it without its links. */
static void
phrase_append_plain (const char *phrase, GString *string)
{
  ThrText piece;
  guint link;

  while (thr_phrase_next (&phrase, &piece, &link))
    thr_string_append (string, piece);
}

char *
thr_phrase_to_text (const char *phrase)
{
  GString *text = g_string_new (NULL);

  phrase_append_plain (phrase, text);
  return g_string_free (text, FALSE);
}

#define MAX_MIGRATION_LINES 4

#define MAX_NAMED_THREADS 3

/* Fewer are not worth a place in a sentence, and nor is a timer that is less late. */
#define MIN_PAGE_FAULTS 50
#define MIN_TIMER_DELAY 100000

static const ThrTrace *
get_trace (const ThrAccount *self)
{
  return self->explanation->tracks->trace;
}

/* All of these return strings that the account owns. */

static const char *
keep (ThrAccount *self, char *string)
{
  g_ptr_array_add (self->strings, string);
  return string;
}

#define SAY(self, ...) keep ((self), g_strdup_printf (__VA_ARGS__))

static const char *
say_link (ThrAccount *self, const char *text, ThrLink link)
{
  g_array_append_val (self->links, link);
  return keep (self, phrase_new_link (text, self->links->len - 1));
}

static const char *
say_duration (ThrAccount *self, ThrTime duration)
{
  return keep (self, thr_time_format_duration (get_trace (self)->time_unit, duration));
}

static const char *
say_time (ThrAccount *self, ThrEntryId entry)
{
  return say_link (self,
                   keep (self, thr_time_format (get_trace (self)->time_unit,
                                                thr_trace_get_entry_time (get_trace (self), entry))),
                   (ThrLink){ THR_LINK_EVENT, .entry = entry });
}

static const char *
say_cpu (ThrAccount *self, ThrCpuId cpu)
{
  return say_link (self, SAY (self, _ ("CPU %u"), get_trace (self)->cpus[cpu].number),
                   (ThrLink){ THR_LINK_CPU, .cpu = cpu });
}

static const char *
say_task (ThrAccount *self, ThrTaskId id, ThrTime time)
{
  const ThrTask *task = &get_trace (self)->tasks[id];

  if (task->pid == THR_PID_UNKNOWN)
    return C_ ("woken by", "an unknown task");
  return say_link (self, SAY (self, "%s %d", thr_task_get_name_at (task, time), task->pid),
                   (ThrLink){ THR_LINK_TASK, .task = id, .time = time });
}

static const char *
say_waker (ThrAccount *self, const ThrWaker *waker)
{
  const ThrTrace *trace = get_trace (self);

  if (waker->task != THR_TASK_NONE && trace->tasks[waker->task].pid > 0)
    return say_task (self, waker->task, thr_trace_get_entry_time (trace, waker->entry));
  return say_link (self, keep (self, thr_waker_format (waker, trace)),
                   (ThrLink){ THR_LINK_EVENT, .entry = waker->entry });
}

/* The kernel's number, and that of chrt. */
static const char *
say_priority_value (ThrAccount *self, int priority)
{
  if (priority == THR_PRIORITY_UNKNOWN)
    return NULL;
  if (priority < 0)
    /* Translators: the scheduling class SCHED_DEADLINE, in place of a priority. */
    return _ ("deadline");
  if (priority < THR_FIRST_NORMAL_PRIORITY)
    /* Translators: the kernel's priority, then the real-time priority that stands for it. */
    return SAY (self, _ ("prio %d (RT %d)"), priority, THR_FIRST_NORMAL_PRIORITY - 1 - priority);
  return SAY (self, _ ("prio %d"), priority);
}

static const char *
say_priority (ThrAccount *self, ThrPriority priority, ThrTime time)
{
  const char *value = say_priority_value (self, priority.value);

  if (value == NULL || priority.lender == THR_TASK_NONE)
    return value;
  /* Translators: a priority, and the task that it was inherited from. */
  return SAY (self, _ ("%s lent by %s"), value, say_task (self, priority.lender, time));
}

/* With the priority as briefly as a sentence needs it. */
static const char *
say_ranked_task (ThrAccount *self, ThrTaskId task, ThrTime time, ThrPriority priority)
{
  const char *name = say_task (self, task, time);

  if (priority.value >= 0 && thr_priority_is_real_time (priority))
    /* Translators: a task, and its real-time priority. */
    return SAY (self, _ ("%s (RT %d)"), name, THR_FIRST_NORMAL_PRIORITY - 1 - priority.value);
  return priority.value != THR_PRIORITY_UNKNOWN
             ? SAY (self, "%s (%s)", name, say_priority_value (self, priority.value))
             : name;
}

/* Either may be NULL. */
static const char *
say_both (ThrAccount *self, const char *first, const char *second)
{
  if (first == NULL || second == NULL)
    return first != NULL ? first : second;
  return SAY (self, "%s, %s", first, second);
}

static const char *
say_slice (ThrAccount *self, const char *name)
{
  /* Translators: after a task, the name of the slice of its work that it was busy with. */
  return name != NULL ? SAY (self, _ ("in “%s”"), name) : NULL;
}

static const char *
say_on_cpu (ThrAccount *self, const char *what, ThrCpuId cpu)
{
  /* Translators: as in "11.303001875, on CPU 3". */
  return SAY (self, _ ("%s, on %s"), what, say_cpu (self, cpu));
}

static const char *
say_holder (ThrAccount *self, const ThrHolder *holder)
{
  ThrLink link = { THR_LINK_EVENT, .entry = holder->entry };

  switch (holder->kind)
    {
    case THR_HOLDER_TASK:
      return say_task (self, holder->task, holder->longest_start);
    case THR_HOLDER_IRQ:
      return say_link (self, SAY (self, _ ("interrupt %s"), holder->name), link);
    case THR_HOLDER_SOFTIRQ:
      return say_link (self, SAY (self, _ ("softirq %s"), holder->name), link);
    case THR_HOLDER_IDLE:
      return say_link (self, _ ("Idle"), link);
    default:
      return _ ("Not in the trace");
    }
}

static ThrAccountLine *
add_line (ThrAccount *self, ThrSectionId id, const char *text, const char *value)
{
  GArray *lines = g_array_append_vals (self->sections[id].lines, &(ThrAccountLine){ text, value }, 1);

  return &g_array_index (lines, ThrAccountLine, lines->len - 1);
}

static void
add_note (ThrAccount *self, const char *sentence)
{
  add_line (self, THR_SECTION_NOTES, sentence, NULL);
}

/* Causes */

static gboolean
is_large_part (ThrTime part, ThrTime whole, int n_parts)
{
  return part > 0 && part >= whole / n_parts;
}

/* The interrupt that took most of a running cause's time, and the time of all of them. NULL if none did. */
static const ThrHolder *
find_interrupts (const ThrCause *cause, ThrTime *total)
{
  *total =
      thr_holders_sum (cause->holders, THR_HOLDER_IRQ) + thr_holders_sum (cause->holders, THR_HOLDER_SOFTIRQ);
  for (guint i = 0; i < cause->holders->all->len; i++)
    if (thr_holders_get (cause->holders, i)->kind == THR_HOLDER_IRQ
        || thr_holders_get (cause->holders, i)->kind == THR_HOLDER_SOFTIRQ)
      return thr_holders_get (cause->holders, i);
  return NULL;
}

static const char *
say_page_faults (ThrAccount *self, guint32 count)
{
  return SAY (self, ngettext ("%'u page fault", "%'u page faults", count), count);
}

/* Translators: from here on come clauses about a task, whose name is the first %s. They go into sentences
 * such as “For 3 ms, audio ran.” */
static const char *
say_running (ThrAccount *self, const ThrCause *cause, const char *who)
{
  const ThrCauseDetails *details = cause->details;
  ThrTime interrupted;
  const ThrHolder *interrupt = find_interrupts (cause, &interrupted);
  const char *clause = SAY (self, _ ("%s ran"), who);

  if (is_large_part (details->lock.duration, cause->duration, 3))
    clause = SAY (self, _ ("%s spun on a kernel lock (%s)"), who, details->lock.name);
  else if (is_large_part (details->reclaim.duration, cause->duration, 3))
    clause = SAY (self, _ ("%s ran in %s"), who, details->reclaim.name);
  else if (is_large_part (details->call.duration, cause->duration, 2))
    clause = SAY (self, _ ("%s ran in %s"), who, details->call.name);
  else if (details->slice != NULL)
    clause = SAY (self, _ ("%s ran in “%s”"), who, details->slice);

  if (details->n_page_faults >= MIN_PAGE_FAULTS)
    /* Translators: “audio ran”, and “90 page faults”. */
    clause = SAY (self, _ ("%s, with %s"), clause, say_page_faults (self, details->n_page_faults));
  if (interrupt != NULL && is_large_part (interrupted, cause->duration, 5))
    /* Translators: “audio ran”, a duration, and an interrupt. */
    clause = SAY (self, _ ("%s, and lost %s of that to %s"), clause, say_duration (self, interrupt->duration),
                  say_holder (self, interrupt));
  if (details->borrower != THR_TASK_NONE
      && is_large_part (details->call.duration + details->lock.duration, cause->duration, 2))
    /* Translators: “audio ran”, and another task. */
    clause = SAY (self, _ ("%s, wanting a lock that %s held"), clause,
                  say_task (self, details->borrower, cause->longest.from));
  if (details->priority.lender != THR_TASK_NONE)
    /* Translators: “audio ran”, and another task. */
    clause = SAY (self, _ ("%s, at a priority lent by %s"), clause,
                  say_task (self, details->priority.lender, cause->longest.from));
  return clause;
}

static const char *
say_waiting (ThrAccount *self, const ThrCause *cause, const char *who)
{
  const ThrHolder *holder = thr_holders_get (cause->holders, 0);
  const char *cpu = say_cpu (self, holder->cpu);

  if (holder->kind == THR_HOLDER_UNKNOWN)
    return SAY (self, _ ("%s waited for a CPU"), who);
  if (holder->kind == THR_HOLDER_IDLE)
    return SAY (self, _ ("%s waited for %s, which was idle"), who, cpu);
  if (cause->kind == THR_CAUSE_INVERSION && cause->held_by != NULL)
    return SAY (self, _ ("%s waited for %s, behind %s"), who, say_cpu (self, cause->held_by->cpu),
                say_ranked_task (self, cause->held_by->task, cause->held_by->longest_start,
                                 cause->details->held_by_priority));
  return SAY (self,
              is_large_part (holder->duration, cause->duration, 2)
                  ? _ ("%s waited for %s, behind %s")
                  : _ ("%s waited for %s, behind %s and others"),
              who, cpu, say_holder (self, holder));
}

static const char *
say_throttled (ThrAccount *self, const ThrCause *cause, const char *who)
{
  const ThrThrottle *throttle = &cause->details->throttle;
  const char *clause;

  if (throttle->kind == THR_THROTTLE_NONE)
    return SAY (self, _ ("%s was throttled until its next deadline period"), who);

  clause = SAY (self,
                throttle->kind == THR_THROTTLE_BUDGET ? _ ("%s was throttled by the real-time budget")
                : throttle->refill != THR_ENTRY_NONE  ? _ ("%s was throttled by its cgroup’s CPU quota")
                                                     : _ ("%s was throttled, likely by a cgroup’s CPU quota"),
                who);
  if (throttle->spent == 0)
    return clause;
  if (throttle->spender == cause->task)
    /* Translators: “audio was throttled”, and two durations. */
    return SAY (self, _ ("%s, after it had run for %s of the last %s"), clause,
                say_duration (self, throttle->spent), say_duration (self, throttle->period));
  /* Translators: “audio was throttled”, a task, and two durations. */
  return SAY (self, _ ("%s, after %s had run for %s of the last %s"), clause,
              say_task (self, throttle->spender, cause->longest.from), say_duration (self, throttle->spent),
              say_duration (self, throttle->period));
}

static const char *
say_asleep (ThrAccount *self, const ThrReason *reason, const char *who)
{
  const char *phrase = keep (self, thr_reason_format (reason, get_trace (self)));

  /* Translators: a task, and a phrase such as “on a futex”. */
  return phrase != NULL ? SAY (self, C_ ("task, reason", "%s waited %s"), who, phrase)
                        : SAY (self, _ ("%s waited"), who);
}

static const char *
say_cause (ThrAccount *self, const ThrCause *cause)
{
  const ThrCauseDetails *details = cause->details;
  const char *who = cause->kind == THR_CAUSE_INVERSION
                        ? say_ranked_task (self, cause->task, cause->longest.from, details->priority)
                        : say_task (self, cause->task, cause->longest.from);

  switch (cause->kind)
    {
    case THR_CAUSE_RUNNING:
      return say_running (self, cause, who);
    case THR_CAUSE_CPU_WAIT:
    case THR_CAUSE_INVERSION:
      return say_waiting (self, cause, who);
    case THR_CAUSE_THROTTLED:
      return say_throttled (self, cause, who);
    case THR_CAUSE_UNKNOWN:
      if (details->slice != NULL)
        /* Translators: a task, and the name of a slice. */
        return SAY (self, _ ("%s was mostly in “%s”, and the trace does not show if it ran or waited"), who,
                    details->slice);
      return SAY (self, _ ("the trace does not show what %s did"), who);
    default:
      if (cause->timer_delay >= MIN_TIMER_DELAY && is_large_part (cause->timer_delay, cause->duration, 4))
        /* Translators: “audio waited for a timer”, and a duration. */
        return SAY (self, _ ("%s, and the timer fired %s late"), say_asleep (self, &details->reason, who),
                    say_duration (self, details->reason.timer_delay));
      return say_asleep (self, &details->reason, who);
    }
}

/* NULL if there are no threads between the explained one and that of @cause. */
static const char *
say_via (ThrAccount *self, const ThrCause *cause)
{
  g_autoptr (GArray) via = thr_explanation_list_via (self->explanation, cause);
  const char *names = NULL;

  for (guint i = 0; i < MIN (via->len, MAX_NAMED_THREADS); i++)
    names = say_both (self, names, say_task (self, g_array_index (via, ThrTaskId, i), cause->longest.from));
  if (via->len > MAX_NAMED_THREADS)
    names = say_both (self, names, "…");
  /* Translators: the tasks through which one waited for another. */
  return names != NULL ? SAY (self, _ ("through %s"), names) : NULL;
}

static const char *
say_remark (ThrAccount *self, const ThrCause *cause)
{
  const ThrCauseDetails *details = cause->details;
  const char *remark = say_via (self, cause);
  ThrTime interrupted;

  if (cause->kind != THR_CAUSE_INVERSION && thr_priority_is_real_time (details->priority))
    remark = say_both (self, remark, say_priority (self, details->priority, cause->longest.from));
  if (cause->kind != THR_CAUSE_RUNNING)
    return remark;

  if (find_interrupts (cause, &interrupted) != NULL)
    remark = say_both (self, remark, SAY (self, _ ("%s in interrupts"), say_duration (self, interrupted)));
  if (details->n_page_faults > 0 && details->n_page_faults < MIN_PAGE_FAULTS)
    remark = say_both (self, remark, say_page_faults (self, details->n_page_faults));
  return say_both (self, remark, keep (self, thr_counter_mean_format (&details->frequency)));
}

static ThrAccountLine *
add_share (ThrAccount *self, ThrSectionId id, const char *text, ThrTime duration)
{
  ThrAccountLine *line = add_line (self, id, text, say_duration (self, duration));

  line->duration = duration;
  return line;
}

/* How many of @count get a line of their own. */
static guint
count_alone (guint count)
{
  return count > THR_MAX_SHARE_LINES ? THR_MAX_SHARE_LINES - 1 : count;
}

/* One line for those of @count that have none yet, with what is left of @whole. */
static void
add_rest (ThrAccount *self, ThrSectionId id, guint count, ThrTime whole)
{
  const GArray *lines = self->sections[id].lines;
  guint n_left = count - lines->len;

  for (guint i = 0; i < lines->len; i++)
    whole -= g_array_index (lines, ThrAccountLine, i).duration;
  if (n_left > 0)
    /* Translators: the other causes of a delay, or the other tasks and interrupts that held a CPU. */
    add_share (self, id, SAY (self, ngettext ("%u other", "%u others", n_left), n_left), whole);
}

static void
add_causes (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;

  for (guint i = 0; i < count_alone (facts->causes->len); i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (facts, i);
      ThrAccountLine *line = add_share (self, THR_SECTION_CAUSES, self->clauses[i], cause->duration);

      line->cause = cause;
      line->remark = say_remark (self, cause);
    }
  add_rest (self, THR_SECTION_CAUSES, facts->causes->len, facts->subject.to - facts->subject.from);
}

/* The summary */

/* The clause of a cause, and before that of another thread, what the explained one waited for. */
static const char *
say_whole_cause (ThrAccount *self, guint index)
{
  const ThrSubject *subject = &self->explanation->subject;
  const ThrCause *cause = thr_explanation_get_cause (self->explanation, index);
  const char *clause = self->clauses[index], *who, *via;

  if (cause->node == 0)
    return clause;

  who = cause->kind == THR_CAUSE_INVERSION
            ? say_ranked_task (self, subject->task, cause->longest.from, cause->details->first_priority)
            : say_task (self, subject->task, cause->longest.from);
  via = say_via (self, cause);
  who = say_asleep (self, &cause->details->first_reason, who);
  if (via != NULL)
    /* Translators: “audio waited on a futex”, “through mixer”, and “decoder ran”. */
    return SAY (self, _ ("%s, %s, while %s"), who, via, clause);
  /* Translators: “audio waited on a futex”, and “decoder ran”. */
  return SAY (self, _ ("%s while %s"), who, clause);
}

static const char *
say_main_causes (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;
  const ThrCause *first = thr_explanation_get_cause (facts, 0);
  const char *duration = say_duration (self, first->duration), *clause = say_whole_cause (self, 0);

  if (first->kind == THR_CAUSE_INVERSION)
    /* Translators: in these three, each duration is followed by a clause such as “audio ran”. */
    return SAY (self, _ ("Priority inversion: for %s, %s."), duration, clause);
  if (facts->causes->len > 1 && !is_large_part (first->duration, facts->subject.to - facts->subject.from, 2))
    return SAY (self, _ ("For %s, %s; for %s, %s."), duration, clause,
                say_duration (self, thr_explanation_get_cause (facts, 1)->duration), self->clauses[1]);
  return SAY (self, _ ("For %s, %s."), duration, clause);
}

static ThrCpuId
get_sample_cpu (const ThrAccount *self)
{
  const ThrSubject *subject = &self->explanation->subject;

  return thr_trace_get_entry_cpu (get_trace (self),
                                  thr_counter_get_entry (subject->counter, subject->sample));
}

/* NULL if the tracer's own events do not account for the sample. */
static const char *
say_sample_cause (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;
  const ThrSubject *subject = &facts->subject;
  const ThrShare *noise = facts->noises->len > 0 ? &g_array_index (facts->noises, ThrShare, 0) : NULL;
  ThrTime value = thr_counter_get_value (subject->counter, subject->sample).as_signed;
  const char *cpu = say_cpu (self, get_sample_cpu (self));

  if (g_str_equal (thr_trace_get_entry_type (get_trace (self),
                                             thr_counter_get_entry (subject->counter, subject->sample))
                       ->name,
                   "hwlat"))
    return SAY (self, _ ("Interrupts were off, so firmware, a hypervisor or an NMI took %s."), cpu);
  if (is_large_part (facts->irq_delay, value, 2))
    return SAY (
        self,
        _ ("The timer’s interrupt came %s late, so %s had interrupts off, was slow to wake, or was held by firmware or a hypervisor."),
        say_duration (self, facts->irq_delay), cpu);
  if (noise != NULL && is_large_part (noise->duration, value, 4))
    /* Translators: a duration, a task or an interrupt, and a CPU. */
    return SAY (self, _ ("For %s, %s held %s."), say_duration (self, noise->duration), noise->name, cpu);
  if (subject->counter->kind == THR_COUNTER_LONGEST_NOISE)
    return _ ("No recorded noise accounts for it.");
  return NULL;
}

static const char *
say_summary (ThrAccount *self)
{
  const ThrQueueing *wait = self->explanation->queueing;
  const char *sentence =
      self->explanation->subject.kind == THR_SUBJECT_SAMPLE ? say_sample_cause (self) : NULL;

  if (sentence != NULL)
    return sentence;
  if (wait != NULL && wait->span.state == THR_THREAD_RUNNING)
    return SAY (self, _ ("The timer fired %s late, before the task had left its CPU."),
                say_duration (self, wait->from - self->explanation->subject.from));
  return self->explanation->causes->len > 0 ? say_main_causes (self) : _ ("It took no time.");
}

/* Its name is its verdict and its token. */
static const char *
say_frame_title (ThrAccount *self, const ThrSlice *frame)
{
  const ThrSliceTrack *track = self->explanation->subject.slice.track;
  const char *token = strrchr (frame->name, ' ');
  const char *owner = keep (self, thr_owner_format (&track->owner, track->trace));
  const char *duration = say_duration (self, frame->end - frame->start);

  if (thr_slice_track_get_tone (track, frame->name_id) == THR_TONE_GOOD)
    /* Translators: the number of a frame, a process, and a duration. The second ends with a reason. */
    return SAY (self, _ ("Frame %s of %s took %s"), token + 1, owner, duration);
  return SAY (self, _ ("Frame %s of %s took %s: %s"), token + 1, owner, duration,
              keep (self, g_strndup (frame->name, token - frame->name)));
}

static const char *
say_slice_title (ThrAccount *self, const char *duration)
{
  const ThrSubject *subject = &self->explanation->subject;
  ThrSlice slice = thr_slice_ref_get (subject->slice);
  ThrTime factor = subject->median > 0 ? (slice.end - slice.start) / subject->median : 0;

  if (slice.ending != THR_SLICE_CLOSED)
    /* Translators: in these three, a slice and a duration. */
    return SAY (self, _ ("%s had not ended after %s"), slice.name, duration);
  if (subject->slice.track->class == &thr_actual_frame_track)
    return say_frame_title (self, &slice);
  if (thr_track_get_launched_package (subject->slice.track) != NULL)
    /* Translators: the package of an Android app, and a duration. */
    return SAY (self, _ ("The launch of %s took %s"), thr_track_get_launched_package (subject->slice.track),
                duration);
  if (factor >= 2)
    return SAY (self, _ ("%s took %s, %'lld times its median"), slice.name, duration, (long long) factor);
  return SAY (self, _ ("%s took %s"), slice.name, duration);
}

static const char *
say_title (ThrAccount *self)
{
  const ThrSubject *subject = &self->explanation->subject;
  const ThrQueueing *wait = self->explanation->queueing;
  const char *name = thr_task_get_name_at (&get_trace (self)->tasks[subject->task], subject->from);
  const char *duration = say_duration (self, subject->to - subject->from);

  switch (subject->kind)
    {
    case THR_SUBJECT_SLICE:
      return say_slice_title (self, duration);
    case THR_SUBJECT_SAMPLE:
      /* Translators: a tracer such as timerlat, a duration, and a CPU's number. */
      return SAY (self, _ ("%s measured %s on CPU %u"),
                  thr_trace_get_entry_type (get_trace (self),
                                            thr_counter_get_entry (subject->counter, subject->sample))
                      ->name,
                  keep (self, thr_counter_format_sample (subject->counter, subject->sample)),
                  get_trace (self)->cpus[get_sample_cpu (self)].number);
    case THR_SUBJECT_WAIT:
      /* Translators: in these four, a task and a duration. */
      return SAY (self,
                  subject->from < wait->from || wait->span.state == THR_THREAD_RUNNING
                      ? _ ("%s ran %s after its timer expired")
                  : wait->span.state == THR_THREAD_RUNNABLE ? _ ("%s waited %s")
                                                            : _ ("%s was preempted for %s"),
                  name, duration);
    default:
      return SAY (self, _ ("%s over %s"), name, duration);
    }
}

static void
add_noises (ThrAccount *self)
{
  const GArray *noises = self->explanation->noises;

  self->sections[THR_SECTION_NOISES].heading = _ ("Noise meanwhile");
  for (guint i = 0; i < MIN (noises->len, THR_MAX_SHARE_LINES); i++)
    add_share (self, THR_SECTION_NOISES, g_array_index (noises, ThrShare, i).name,
               g_array_index (noises, ThrShare, i).duration);
  if (self->explanation->irq_delay >= 0)
    add_note (self, SAY (self, _ ("The timer’s interrupt came %s late."),
                         say_duration (self, self->explanation->irq_delay)));
}

/* One wait for a CPU */

static void
add_facts (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;
  const ThrThreadSpan *span = &facts->span;
  const char *priority = say_priority (self, facts->priority, span->start);
  const char *task = say_task (self, facts->task, span->start);

  add_line (self, THR_SECTION_FACTS, _ ("Task"), say_both (self, task, priority));
  if (facts->waker.entry != THR_ENTRY_NONE)
    add_line (self, THR_SECTION_FACTS, facts->waker.assumed ? _ ("Likely woken by") : _ ("Woken by"),
              say_on_cpu (self, say_waker (self, &facts->waker), facts->waker.cpu));

  if (span->state == THR_THREAD_PREEMPTED)
    add_line (self, THR_SECTION_FACTS, _ ("Preempted at"),
              say_on_cpu (self, say_time (self, span->start_entry), span->cpu));
  else
    add_line (self, THR_SECTION_FACTS, _ ("Woken at"), say_time (self, span->start_entry));
  add_line (self, THR_SECTION_FACTS, _ ("Ran at"),
            say_on_cpu (self, say_time (self, span->end_entry), facts->cpu));

  if (facts->waker.entry != THR_ENTRY_NONE && facts->waker.entry != span->start_entry)
    add_note (self, SAY (self, _ ("The wake-up began at %s, before the task had left its CPU."),
                         say_time (self, facts->waker.entry)));
}

static void
add_holders (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;
  const ThrLeg *leg = &g_array_index (facts->legs, ThrLeg, 0);
  const char *heading = facts->legs->len > 1 || leg->is_unknown
                            ? _ ("The CPUs that it queued on")
                            : SAY (self, _ ("CPU %u meanwhile"), get_trace (self)->cpus[leg->cpu].number);

  if (self->explanation->subject.kind != THR_SUBJECT_WAIT)
    heading = SAY (self, _ ("The longest wait of %s for a CPU"),
                   thr_task_get_name_at (&get_trace (self)->tasks[facts->task], facts->from));
  self->sections[THR_SECTION_HOLDERS].heading = heading;

  for (guint i = 0; i < count_alone (facts->holders->all->len); i++)
    {
      const ThrHolder *holder = thr_holders_get (facts->holders, i);
      ThrAccountLine *line =
          add_share (self, THR_SECTION_HOLDERS, say_holder (self, holder), holder->duration);

      line->holder = holder;
      line->remark = say_both (self, say_priority (self, facts->priorities[i], holder->longest_start),
                               say_slice (self, facts->slices[i]));
      if (facts->legs->len > 1)
        line->remark = say_both (self, line->remark, say_cpu (self, holder->cpu));
    }
  add_rest (self, THR_SECTION_HOLDERS, facts->holders->all->len, facts->to - facts->from);
}

static const char *
say_any_cpu (ThrAccount *self, const ThrCpu *cpu)
{
  return cpu != NULL ? say_cpu (self, cpu - get_trace (self)->cpus)
                     : C_ ("moved from, moved to", "a CPU that is not in the trace");
}

static void
add_migrations (ThrAccount *self)
{
  const GArray *migrations = self->explanation->queueing->migrations;
  guint n_shown = MIN (migrations->len, MAX_MIGRATION_LINES);
  guint n_more = migrations->len - n_shown;

  for (guint i = 0; i < n_shown; i++)
    {
      const ThrMigration *migration = &g_array_index (migrations, ThrMigration, i);

      add_note (self, SAY (self,
                           /* Translators: “it” is a task. Then come two CPUs, and a time in seconds. */
                           migration->is_placement ? _ ("The wake-up moved it from %s to %s at %s.")
                                                   : _ ("It was migrated from %s to %s at %s."),
                           say_any_cpu (self, migration->from), say_any_cpu (self, migration->to),
                           say_time (self, migration->entry)));
    }

  if (n_more > 0)
    add_note (self,
              SAY (self, ngettext ("It was migrated %u more time.", "It was migrated %u more times.", n_more),
                   n_more));
}

static void
add_idle_exit (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;
  const ThrCounter *states = facts->idle_states;
  guint32 exit = facts->idle_exit;

  if (states != NULL)
    /* Translators: a CPU, the number of a state, a time in seconds, and a duration. */
    add_note (self, SAY (self, _ ("%s left idle state %.0f at %s, after %s in it."),
                         say_cpu (self, facts->cpu), thr_counter_get_real (states, exit - 1),
                         say_time (self, thr_counter_get_entry (states, exit)),
                         say_duration (self, thr_counter_get_time (states, exit)
                                                 - thr_counter_get_time (states, exit - 1))));
}

static void
add_frequency (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;
  const ThrCounter *counter = facts->frequency;
  const char *cpu, *last;
  ThrValueRange range;

  if (counter == NULL)
    return;

  cpu = say_cpu (self, facts->cpu);
  last = keep (self, thr_counter_format_sample (counter, facts->last_frequency));
  range = thr_counter_get_range (counter, facts->first_frequency, facts->last_frequency + 1);
  if (range.min < range.max)
    /* Translators: a CPU, and three frequencies. */
    add_note (self, SAY (self, _ ("%s ran at between %s and %s, and at %s in the end."), cpu,
                         keep (self, thr_counter_format_real (counter, range.min)),
                         keep (self, thr_counter_format_real (counter, range.max)), last));
  else
    /* Translators: a CPU, and a frequency. */
    add_note (self, SAY (self, counter->polled ? _ ("%s was at %s when last polled.") : _ ("%s was at %s."),
                         cpu, last));
}

static void
add_spare_cpu (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;

  if (facts->spare_time > 0)
    add_note (self,
              SAY (self,
                   /* Translators: a CPU, and a duration. */
                   _ ("%s stood idle for %s of the wait. The trace does not say if the task may run there."),
                   say_cpu (self, facts->spare_cpu), say_duration (self, facts->spare_time)));
}

/* What it waited for before it was woken is another question. */
static void
add_sleep_link (ThrAccount *self)
{
  const ThrQueueing *facts = self->explanation->queueing;
  ThrThreadSpan sleep;

  if (facts->span_index == 0)
    return;

  sleep = thr_thread_states_get (facts->tracks->states, facts->task, facts->span_index - 1);
  if (thr_thread_state_is_asleep (sleep.state))
    /* Translators: %s is a duration, which is a link to the explanation of that sleep. */
    add_note (self, SAY (self, _ ("Before that it had slept for %s."),
                         say_link (self, say_duration (self, sleep.end - sleep.start),
                                   (ThrLink){ THR_LINK_SUBJECT,
                                              .subject = thr_subject_for_range (get_trace (self), facts->task,
                                                                                sleep.start, sleep.end) })));
}

static void
add_queueing (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;

  if (facts->subject.kind == THR_SUBJECT_WAIT && facts->queueing->span.state != THR_THREAD_RUNNING)
    {
      add_facts (self);
      add_sleep_link (self);
    }
  add_holders (self);
  add_migrations (self);
  add_idle_exit (self);
  add_frequency (self);
  add_spare_cpu (self);

  for (guint i = 0; i < MIN (facts->causes->len, THR_MAX_DETAILED_CAUSES); i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (facts, i);

      if (cause->kind == THR_CAUSE_CPU_WAIT && cause->longest.from == facts->queueing->from
          && cause->details->throttle.refill != THR_ENTRY_NONE)
        add_note (
            self,
            SAY (
                self,
                _ ("A CPU quota or budget was renewed at %s, just before it ran, so it may have been throttled."),
                say_time (self, cause->details->throttle.refill)));
    }
}

/* Events that would have told more */

/* Says @sentence if it @would_help, and the trace has no event that matches the glob @pattern. */
static void
add_if_missing (ThrAccount *self, gboolean would_help, const char *pattern, const char *sentence)
{
  if (would_help
      && !thr_trace_has_event (get_trace (self),
                               get_trace (self)->tasks[self->explanation->subject.task].source, pattern))
    add_line (self, THR_SECTION_MISSING, sentence, NULL);
}

static void
add_missing_for_causes (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;
  const ThrQueueing *wait = facts->queueing;
  gboolean has[THR_N_CAUSE_KINDS] = { FALSE }, sleeps = FALSE, is_blocked = FALSE;

  for (guint i = 0; i < MIN (facts->causes->len, THR_MAX_DETAILED_CAUSES); i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (facts, i);

      if (!is_large_part (cause->duration, facts->subject.to - facts->subject.from, 10))
        break;
      has[cause->kind] = TRUE;
      sleeps |=
          cause->node != 0 || (thr_thread_state_is_asleep (cause->state) && cause->kind != THR_CAUSE_TIMER);
      is_blocked |= cause->state == THR_THREAD_BLOCKED && cause->kind != THR_CAUSE_BLOCK_IO;
    }

  add_if_missing (self, has[THR_CAUSE_UNKNOWN], "sched_switch", _ ("sched_switch would show when it ran."));
  add_if_missing (
      self, sleeps || has[THR_CAUSE_UNKNOWN] || (wait != NULL && wait->span.state == THR_THREAD_RUNNABLE),
      "sched_waking", _ ("sched_waking would show when and by whom the wake-up began."));
  add_if_missing (self, sleeps, "sys_enter*", _ ("raw_syscalls/* would show which system call waited."));
  add_if_missing (self, sleeps, "kernel_stack",
                  _ ("A stack at each sched_switch would show where in the kernel it waited."));
  add_if_missing (self, is_blocked || has[THR_CAUSE_BLOCK_IO], "block_*",
                  _ ("block_rq_issue, block_rq_complete would show requests to disks."));
  add_if_missing (self, is_blocked, "contention_begin",
                  _ ("contention_begin, contention_end would show waits for kernel locks."));
  add_if_missing (self, has[THR_CAUSE_TIMER] || has[THR_CAUSE_INTERRUPT], "hrtimer_start",
                  _ ("hrtimer_start, hrtimer_expire_entry would show whether a timer fired late."));
  add_if_missing (self, has[THR_CAUSE_THROTTLED], "hrtimer_expire_entry",
                  _ ("hrtimer_expire_entry would show the timer that renews a quota."));
  add_if_missing (self, has[THR_CAUSE_RUNNING], "page_fault_*",
                  _ ("page_fault_user would show page faults."));
  add_if_missing (self, facts->subject.kind == THR_SUBJECT_SAMPLE, "*_noise",
                  _ ("osnoise/* would show each noise."));
  add_if_missing (self, has[THR_CAUSE_RUNNING] || wait != NULL, "irq_handler_exit",
                  _ ("irq_handler_entry, irq_handler_exit would show time in device interrupts."));
  add_if_missing (self, has[THR_CAUSE_RUNNING] || wait != NULL, "softirq_exit",
                  _ ("softirq_entry, softirq_exit would show time in softirqs."));
}

static void
add_missing_for_queueing (ThrAccount *self)
{
  const ThrQueueing *wait = self->explanation->queueing;
  const char *architecture = get_trace (self)->tasks[wait->task].source->architecture;

  add_if_missing (self,
                  wait->waker.context == THR_CONTEXT_IRQ && wait->waker.handler == NULL
                      && architecture != NULL && g_str_has_prefix (architecture, "x86"),
                  "local_timer_entry",
                  _ ("irq_vectors/* would show timer interrupts, and those between CPUs."));
  add_if_missing (self, thr_trace_count_cpus (get_trace (self)) > 1, "sched_migrate_task",
                  _ ("sched_migrate_task would show whether it first queued on another CPU."));
  add_if_missing (self, thr_holders_sum (wait->holders, THR_HOLDER_IDLE) > 0, "cpu_idle",
                  _ ("cpu_idle would show which idle state the CPU had to leave."));
  add_if_missing (self, wait->frequency == NULL, "cpu_frequency",
                  _ ("cpu_frequency would show how fast the CPU ran."));
}

/* A wait with one cause is told by its holders, and a sample with no scheduler events by its noises. */
static gboolean
are_causes_telling (const ThrExplanation *facts)
{
  if (facts->subject.kind == THR_SUBJECT_SAMPLE
      && facts->subject.counter->kind != THR_COUNTER_TIMERLAT_THREAD)
    return FALSE;
  return facts->causes->len > 1 || facts->subject.kind == THR_SUBJECT_RANGE
         || facts->subject.kind == THR_SUBJECT_SLICE;
}

ThrAccount *
thr_account_new (ThrExplanation *explanation)
{
  ThrAccount *self = g_atomic_rc_box_new0 (ThrAccount);

  self->explanation = thr_explanation_ref (explanation);
  self->links = g_array_new (FALSE, FALSE, sizeof (ThrLink));
  self->strings = g_ptr_array_new_with_free_func (g_free);
  for (ThrSectionId id = 0; id < THR_N_SECTIONS; id++)
    self->sections[id].lines = g_array_new (FALSE, FALSE, sizeof (ThrAccountLine));
  self->sections[THR_SECTION_NOTES].heading = _ ("Also in the trace");
  self->sections[THR_SECTION_MISSING].heading = _ ("Events that the trace lacks");

  for (guint i = 0; i < MIN (explanation->causes->len, THR_MAX_DETAILED_CAUSES); i++)
    self->clauses[i] = say_cause (self, thr_explanation_get_cause (explanation, i));
  self->title = say_title (self);
  self->summary = say_summary (self);

  if (are_causes_telling (explanation))
    add_causes (self);
  if (explanation->noises != NULL)
    add_noises (self);
  add_missing_for_causes (self);
  if (explanation->queueing != NULL)
    {
      add_queueing (self);
      add_missing_for_queueing (self);
    }
  return self;
}

static void
account_clear (gpointer data)
{
  ThrAccount *self = data;

  for (ThrSectionId id = 0; id < THR_N_SECTIONS; id++)
    g_array_unref (self->sections[id].lines);
  g_array_unref (self->links);
  g_ptr_array_unref (self->strings);
  thr_explanation_unref (self->explanation);
}

THR_DEFINE_SHARED (ThrAccount, thr_account, account_clear)

void
thr_account_append_section (const ThrAccount *self, ThrSectionId id, GString *string)
{
  const ThrSection *section = &self->sections[id];

  if (section->heading != NULL && section->lines->len > 0)
    g_string_append_printf (string, "  %s:\n", section->heading);

  for (guint i = 0; i < section->lines->len; i++)
    {
      const ThrAccountLine *line = &g_array_index (section->lines, ThrAccountLine, i);
      g_autofree char *phrase = NULL;

      if (id == THR_SECTION_FACTS)
        phrase = g_strdup_printf ("  %s: %s\n", line->text, line->value);
      else if (id < THR_SECTION_FACTS)
        phrase = g_strdup_printf ("%*s%s  %s%s%s\n", MAX (14 - (int) g_utf8_strlen (line->value, -1), 0), "",
                                  line->value, line->text, line->remark != NULL ? ", " : "",
                                  line->remark != NULL ? line->remark : "");
      else
        phrase = g_strdup_printf ("    %s\n", line->text);
      phrase_append_plain (phrase, string);
    }
}

void
thr_account_append (const ThrAccount *self, ThrSectionId end, GString *string)
{
  g_string_append_printf (string, "%s\n  ", self->title);
  phrase_append_plain (self->summary, string);
  g_string_append_c (string, '\n');
  for (ThrSectionId id = 0; id < end; id++)
    thr_account_append_section (self, id, string);
}
