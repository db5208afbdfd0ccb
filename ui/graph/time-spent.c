/* Sums up a thread's states, and its CPUs' frequencies, over an interval. */

#include "ui/graph/time-spent.h"

#include <glib/gi18n.h>

#define MAX_STEPS 200000 /* of states and frequency samples together */
#define MAX_NAMED_CPUS 8

typedef struct
{
  const ThrTracks *tracks;
  guint n_steps;

  ThrTime in_state[THR_N_THREAD_STATES];
  ThrTime *on_cpu;                /* by ThrCpuId */
  const ThrCounter **frequencies; /* likewise; looked up when the thread first runs there */

  const ThrCounter *unit; /* any of those that gave a value, or NULL */
  double frequency_sum;   /* weighted by time */
  ThrTime frequency_time;
} Sums;

static void
add_frequencies (Sums *self, const ThrCounter *counter, ThrTime start, ThrTime end)
{
  guint32 sample = MAX (thr_counter_count_before (counter, start + 1, 0), 1) - 1;

  for (; sample < counter->length && thr_counter_get_time (counter, sample) < end; sample++)
    {
      ThrTime until = sample + 1 < counter->length ? thr_counter_get_time (counter, sample + 1) : end;
      ThrTime duration = MIN (until, end) - MAX (thr_counter_get_time (counter, sample), start);

      if (++self->n_steps > MAX_STEPS)
        return;
      self->unit = counter;
      self->frequency_sum += thr_counter_get_real (counter, sample) * (double) duration;
      self->frequency_time += duration;
    }
}

static void
add_span (Sums *self, const ThrThreadSpan *span, ThrTime start, ThrTime end)
{
  self->in_state[span->state] += end - start;
  if (span->state != THR_THREAD_RUNNING)
    return;

  if (self->on_cpu[span->cpu] == 0)
    self->frequencies[span->cpu] =
        thr_tracks_find_cpu_counter (self->tracks, span->cpu, THR_COUNTER_CPU_FREQUENCY);
  self->on_cpu[span->cpu] += end - start;
  if (self->frequencies[span->cpu] != NULL)
    add_frequencies (self, self->frequencies[span->cpu], start, end);
}

/* Returns FALSE if there are too many. */
static gboolean
add_spans (Sums *self, const ThrHit *bar)
{
  const ThrThreadStates *states = self->tracks->states;
  guint32 first = thr_thread_states_find (states, bar->task, bar->start);

  for (guint32 i = first != THR_SPAN_NONE ? first : 0;
       i < states->threads[bar->task].length && ++self->n_steps <= MAX_STEPS; i++)
    {
      ThrThreadSpan span = thr_thread_states_get (states, bar->task, i);
      ThrTime start = MAX (span.start, bar->start), end = MIN (span.end, bar->end);

      if (span.start >= bar->end)
        break;
      if (start < end)
        add_span (self, &span, start, end);
    }
  return self->n_steps <= MAX_STEPS;
}

static void
describe_states (const Sums *self, ThrTime total, ThrHit *facts)
{
  for (ThrThreadState state = THR_THREAD_UNKNOWN; state < THR_N_THREAD_STATES; state++)
    if (self->in_state[state] > 0)
      {
        g_autofree char *duration = thr_time_format_duration (facts->time_unit, self->in_state[state]);

        /* Translators: a duration, and its share of a longer one. */
        thr_hit_add_fact (facts, thr_thread_state_get_label (state),
                          g_strdup_printf (_ ("%s (%.0f%%)"), duration,
                                           100.0 * (double) self->in_state[state] / (double) total));
      }
}

static void
describe_cpus (const Sums *self, ThrHit *facts)
{
  const ThrTrace *trace = self->tracks->trace;
  g_autoptr (GString) numbers = g_string_new (NULL);
  guint n_cpus = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (self->on_cpu[cpu] > 0 && ++n_cpus <= MAX_NAMED_CPUS)
      g_string_append_printf (numbers, "%s%u", n_cpus > 1 ? ", " : "", trace->cpus[cpu].number);
  if (n_cpus > 0)
    /* Translators: before the numbers of the CPUs that a thread ran on. */
    thr_hit_add_fact (facts, ngettext ("On CPU", "On CPUs", n_cpus),
                      g_strconcat (numbers->str, n_cpus > MAX_NAMED_CPUS ? ", …" : "", NULL));
}

void
thr_time_spent_describe (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts)
{
  g_autofree ThrTime *on_cpu = g_new0 (ThrTime, tracks->trace->n_cpus);
  g_autofree const ThrCounter **frequencies = g_new0 (const ThrCounter *, tracks->trace->n_cpus);
  Sums sums = { tracks, .on_cpu = on_cpu, .frequencies = frequencies };

  if (bar->task == THR_TASK_NONE || !add_spans (&sums, bar))
    return;

  /* The title of any other bar says its state and its CPU. */
  if (bar->is_slice)
    {
      describe_states (&sums, bar->end - bar->start, facts);
      describe_cpus (&sums, facts);
    }
  if (sums.frequency_time > 0)
    /* Translators: of the CPUs, while a thread ran on them. */
    thr_hit_add_fact (facts, _ ("Mean frequency"),
                      thr_counter_format_real (sums.unit, sums.frequency_sum / (double) sums.frequency_time));
}
