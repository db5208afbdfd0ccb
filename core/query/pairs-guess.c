/* Knows the kernel's common pairs, and its habits in naming the rest. */

#include "core/query/pairs-guess.h"

static const struct
{
  const char *start, *end;
  const char *start_field, *end_field;
} known_pairs[] = {
  { "block_rq_issue", "block_rq_complete", "sector", "sector" },
  { "block_rq_insert", "block_rq_complete", "sector", "sector" },
  { "workqueue_queue_work", "workqueue_execute_start", "work", "work" },
  { "workqueue_execute_start", "workqueue_execute_end", "work", "work" },
  { "hrtimer_expire_entry", "hrtimer_expire_exit", "hrtimer", "hrtimer" },
  { "hrtimer_start", "hrtimer_expire_entry", "hrtimer", "hrtimer" },
  { "sched_waking", "sched_switch", "pid", "next_pid" },
  { "sched_wakeup", "sched_switch", "pid", "next_pid" },
  { "sched_process_fork", "sched_process_exit", "child_pid", "pid" },
};

/* Interrupts stay on their CPU, while a task may move. */
static const struct
{
  const char *start, *end;
  const char *field;
} habits[] = {
  { "_entry", "_exit", "CPU" },
  { "_enter", "_exit", "PID" },
  { "_begin", "_end", "PID" },
  { "_start", "_end", "PID" },
};

/* With no @source, in any. */
static const ThrEventType *
find_type (const ThrTrace *trace, const ThrSource *source, const char *name)
{
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if ((source == NULL || type->source == source) && type->n_entries > 0 && g_str_equal (type->name, name))
        return type;
    }
  return NULL;
}

gboolean
thr_pairs_guess (const ThrTrace *trace, const ThrEventType *start, ThrPairGuess *guess)
{
  guess->end = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (known_pairs) && guess->end == NULL; i++)
    if (g_str_equal (start->name, known_pairs[i].start))
      *guess = (ThrPairGuess){ find_type (trace, start->source, known_pairs[i].end),
                               known_pairs[i].start_field, known_pairs[i].end_field };

  for (gsize i = 0; i < G_N_ELEMENTS (habits) && guess->end == NULL; i++)
    {
      g_autoptr (GString) name = g_string_new (start->name);

      if (g_string_replace (name, habits[i].start, habits[i].end, 1) > 0)
        *guess =
            (ThrPairGuess){ find_type (trace, start->source, name->str), habits[i].field, habits[i].field };
    }
  return guess->end != NULL;
}

const ThrEventType *
thr_pairs_guess_start (const ThrTrace *trace)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_pairs); i++)
    {
      const ThrEventType *start = find_type (trace, NULL, known_pairs[i].start);

      if (start != NULL && find_type (trace, start->source, known_pairs[i].end) != NULL)
        return start;
    }
  return NULL;
}
