/* Puts the facts of a wait into sentences. */

#include "core/analysis/latency/account.h"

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

#define MAX_MIGRATION_LINES 4

static const char *const missing_events[THR_N_MISSING] = {
  [THR_MISSING_WAKING] = N_ ("sched_waking would show when and by whom the wake-up began."),
  [THR_MISSING_IRQS] = N_ ("irq_handler_entry, irq_handler_exit would show time in device interrupts."),
  [THR_MISSING_VECTORS] = N_ ("irq_vectors/* would show timer interrupts, and those between CPUs."),
  [THR_MISSING_SOFTIRQS] = N_ ("softirq_entry, softirq_exit would show time in softirqs."),
  [THR_MISSING_MIGRATIONS] = N_ ("sched_migrate_task would show whether it first queued on another CPU."),
  [THR_MISSING_IDLE_STATES] = N_ ("cpu_idle would show which idle state the CPU had to leave."),
  [THR_MISSING_FREQUENCY] = N_ ("cpu_frequency would show how fast the CPU ran."),
};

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
say_priority (ThrAccount *self, int priority)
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

static void
add_facts (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;
  const ThrThreadSpan *span = &facts->span;
  const char *priority = say_priority (self, facts->priority);
  const char *task = say_task (self, facts->wait.task, span->start);

  add_line (self, THR_SECTION_FACTS, _ ("Task"), say_both (self, task, priority));
  if (facts->waker.entry != THR_ENTRY_NONE)
    add_line (self, THR_SECTION_FACTS, facts->waker.assumed ? _ ("Likely woken by") : _ ("Woken by"),
              say_on_cpu (self, say_waker (self, &facts->waker), facts->waker.cpu));

  if (facts->kind == THR_WAIT_PREEMPTION)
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
  const ThrExplanation *facts = self->explanation;
  guint n_holders = facts->holders->len;
  guint n_alone = n_holders > THR_MAX_HOLDER_LINES ? THR_MAX_HOLDER_LINES - 1 : n_holders;
  ThrTime rest = facts->wait.duration;

  self->sections[THR_SECTION_HOLDERS].heading =
      facts->legs->len > 1 || g_array_index (facts->legs, ThrLeg, 0).is_unknown
          ? _ ("The CPUs that it queued on")
          : SAY (self, _ ("CPU %u meanwhile"), get_trace (self)->cpus[facts->cpu].number);

  for (guint i = 0; i < n_alone; i++)
    {
      const ThrHolder *holder = &g_array_index (facts->holders, ThrHolder, i);
      ThrAccountLine *line = add_line (self, THR_SECTION_HOLDERS, say_holder (self, holder),
                                       say_duration (self, holder->duration));

      line->holder = holder;
      line->remark =
          say_both (self, say_priority (self, facts->priorities[i]), say_slice (self, facts->slices[i]));
      if (facts->legs->len > 1)
        line->remark = say_both (self, line->remark, say_cpu (self, holder->cpu));
      rest -= holder->duration;
    }

  if (n_alone < n_holders)
    add_line (self, THR_SECTION_HOLDERS,
              /* Translators: the other tasks and interrupts that held a CPU. */
              SAY (self, ngettext ("%u other", "%u others", n_holders - n_alone), n_holders - n_alone),
              say_duration (self, rest));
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
  const GArray *migrations = self->explanation->migrations;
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
  const ThrExplanation *facts = self->explanation;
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
  const ThrExplanation *facts = self->explanation;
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
  const ThrExplanation *facts = self->explanation;

  if (facts->spare_time > 0)
    add_note (self,
              SAY (self,
                   /* Translators: a CPU, and a duration. */
                   _ ("%s stood idle for %s of the wait. The trace does not say if the task may run there."),
                   say_cpu (self, facts->spare_cpu), say_duration (self, facts->spare_time)));
}

static void
add_chain (ThrAccount *self)
{
  const ThrExplanation *facts = self->explanation;

  for (guint i = 0; i < facts->chain->len; i++)
    {
      const ThrChainLink *link = &g_array_index (facts->chain, ThrChainLink, i);
      ThrThreadSpan span = thr_thread_states_get (facts->tracks->states, link->wait.task, link->wait.span);
      const char *wait = say_link (self, say_duration (self, link->wait.duration),
                                   (ThrLink){ THR_LINK_WAIT, .wait = link->wait });

      add_line (self, THR_SECTION_CHAIN,
                /* Translators: a task; a task or “an interrupt”; a time in seconds; a duration. */
                SAY (self, _ ("%s was woken by %s at %s, and waited %s."),
                     say_task (self, link->wait.task, span.end), say_waker (self, &link->waker),
                     say_time (self, span.start_entry), wait),
                NULL);
    }
}

static void
add_missing (ThrAccount *self)
{
  for (ThrMissing i = 0; i < THR_N_MISSING; i++)
    if (self->explanation->missing[i])
      add_line (self, THR_SECTION_MISSING, _ (missing_events[i]), NULL);
}

ThrAccount *
thr_account_new (const ThrExplanation *explanation)
{
  const ThrTask *task = &explanation->tracks->trace->tasks[explanation->wait.task];
  ThrAccount *self = g_new0 (ThrAccount, 1);

  self->explanation = explanation;
  self->links = g_array_new (FALSE, FALSE, sizeof (ThrLink));
  self->strings = g_ptr_array_new_with_free_func (g_free);
  for (ThrSectionId id = 0; id < THR_N_SECTIONS; id++)
    self->sections[id].lines = g_array_new (FALSE, FALSE, sizeof (ThrAccountLine));

  self->title = SAY (
      /* Translators: a task, and a duration. */
      self, explanation->kind == THR_WAIT_WAKE_UP ? _ ("%s waited %s") : _ ("%s was preempted for %s"),
      thr_task_get_name_at (task, explanation->span.start), say_duration (self, explanation->wait.duration));
  self->sections[THR_SECTION_NOTES].heading = _ ("Also in the trace");
  self->sections[THR_SECTION_CHAIN].heading = _ ("Chain of wakers");
  self->sections[THR_SECTION_MISSING].heading = _ ("Events that the trace lacks");

  add_facts (self);
  add_holders (self);
  add_migrations (self);
  add_idle_exit (self);
  add_frequency (self);
  add_spare_cpu (self);
  add_chain (self);
  add_missing (self);
  return self;
}

void
thr_account_free (ThrAccount *self)
{
  for (ThrSectionId id = 0; id < THR_N_SECTIONS; id++)
    g_array_unref (self->sections[id].lines);
  g_array_unref (self->links);
  g_ptr_array_unref (self->strings);
  g_free (self);
}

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
      else if (id == THR_SECTION_HOLDERS)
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
  g_string_append_printf (string, "%s\n", self->title);
  for (ThrSectionId id = 0; id < end; id++)
    thr_account_append_section (self, id, string);
}

char *
thr_left_out_describe (const ThrLeftOut *self, ThrTimeUnit unit)
{
  g_autofree char *longest = thr_time_format_duration (unit, self->longest_unfinished.duration);
  GString *text = g_string_new (NULL);

  if (self->n_lost > 0)
    g_string_append_printf (text,
                            ngettext ("Left out: %'llu wait that crosses lost or missing events.",
                                      "Left out: %'llu waits that cross lost or missing events.",
                                      self->n_lost),
                            (unsigned long long) self->n_lost);
  if (self->n_lost > 0 && self->n_unfinished > 0)
    g_string_append_c (text, ' ');
  if (self->n_unfinished > 0)
    g_string_append_printf (text,
                            ngettext ("The trace ends during %'llu wait, after %s.",
                                      "The trace ends during %'llu waits, after up to %s.",
                                      self->n_unfinished),
                            (unsigned long long) self->n_unfinished, longest);
  return g_string_free (text, FALSE);
}
