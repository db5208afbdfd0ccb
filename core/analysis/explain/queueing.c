/* Follows a waiting thread from queue to queue. */

#include "core/analysis/explain/queueing.h"

static const ThrSource *
get_source (const ThrQueueing *self)
{
  return self->tracks->trace->tasks[self->task].source;
}

static const ThrCpu *
read_cpu (const ThrQueueing *self, ThrRecordReader *reader, ThrEntryId entry, const char *field)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  gint64 number = thr_record_get_int (record, thr_event_type_find_field (record->type, field), -1);

  if (number < 0 || number >= THR_MAX_CPUS)
    return NULL;
  return thr_trace_find_cpu (self->tracks->trace, get_source (self), number);
}

static ThrEntryId
get_end_entry (const ThrQueueing *self)
{
  return MIN (self->span.end_entry, self->tracks->trace->entries.length);
}

/* The kernel chooses a CPU between sched_waking and sched_wakeup. */
static void
find_migrations (ThrQueueing *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId start = self->span.start_entry;
  gboolean is_waking = thr_trace_get_entry_type (trace, start)->role == THR_ROLE_WAKING;

  for (ThrEntryId entry = start + 1; entry < get_end_entry (self); entry++)
    {
      ThrRole role;

      if (thr_trace_get_entry_subject (trace, entry) != self->task)
        continue;

      role = thr_trace_get_entry_type (trace, entry)->role;
      if (role == THR_ROLE_MIGRATE)
        {
          ThrMigration migration = {
            entry,
            read_cpu (self, reader, entry, "orig_cpu"),
            read_cpu (self, reader, entry, "dest_cpu"),
            is_waking && self->migrations->len == 0 && thr_trace_find_neighbour (trace, entry, -1) == start,
          };

          g_array_append_val (self->migrations, migration);
        }
      else if (role == THR_ROLE_WAKEUP && is_waking)
        {
          for (guint i = 0; i < self->migrations->len; i++)
            g_array_index (self->migrations, ThrMigration, i).is_placement = TRUE;
          is_waking = FALSE;
        }
    }
}

/* The CPU on whose queue the wait began, or NULL if the events do not say. */
static const ThrCpu *
find_first_queue (const ThrQueueing *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;

  if (self->span.state != THR_THREAD_RUNNABLE)
    return &trace->cpus[self->span.cpu];

  for (ThrEntryId entry = self->span.start_entry; entry < get_end_entry (self); entry++)
    if (thr_trace_get_entry_subject (trace, entry) == self->task)
      {
        ThrRole role = thr_trace_get_entry_type (trace, entry)->role;
        const ThrCpu *queue = role == THR_ROLE_WAKEUP || role == THR_ROLE_WAKEUP_NEW
                                  ? read_cpu (self, reader, entry, "target_cpu")
                                  : NULL;

        if (queue != NULL)
          return queue;
      }
  return NULL;
}

/* Cuts @leg to the part that is of interest. A wait of no length still has one. */
static void
add_leg (ThrQueueing *self, ThrLeg leg)
{
  leg.from = MAX (leg.from, self->from);
  leg.to = MIN (leg.to, self->to);
  if (leg.from < leg.to || (leg.to == self->to && self->legs->len == 0))
    g_array_append_val (self->legs, leg);
}

static void
find_legs (ThrQueueing *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrLeg leg = { .from = self->span.start };
  const ThrCpu *queue = self->migrations->len > 0
                            ? g_array_index (self->migrations, ThrMigration, self->migrations->len - 1).to
                            : find_first_queue (self, reader);

  for (guint i = 0; i < self->migrations->len; i++)
    {
      const ThrMigration *migration = &g_array_index (self->migrations, ThrMigration, i);

      if (migration->is_placement || migration->from == NULL)
        continue;
      leg.cpu = migration->from - trace->cpus;
      leg.to = thr_trace_get_entry_time (trace, migration->entry);
      add_leg (self, leg);
      leg.from = leg.to;
    }

  self->cpu = self->is_finished ? thr_trace_get_entry_cpu (trace, self->span.end_entry)
              : queue != NULL   ? queue - trace->cpus
                                : self->span.cpu;

  /* It may have run on another CPU than it was queued on, with no event to say when it moved. */
  add_leg (self, (ThrLeg){ self->cpu, leg.from, self->span.end,
                           queue != NULL ? self->migrations->len == 0 && queue != &trace->cpus[self->cpu]
                                         : !self->is_finished });
}

/* Its markers are written a little after it gets the CPU and before it leaves, so a slice
 * need only cover the middle half of the stretch. */
static const char *
find_slice (const ThrTracks *tracks, const ThrHolder *holder)
{
  ThrTime from = holder->longest_start + holder->longest_duration / 4;
  ThrSliceRef slice =
      holder->kind == THR_HOLDER_TASK
          ? thr_tracks_find_code_around (tracks, holder->task, from, from + holder->longest_duration / 2)
          : (ThrSliceRef){ NULL };

  return slice.track != NULL ? thr_slice_ref_get (slice).name : NULL;
}

static void
describe_holders (ThrQueueing *self, ThrRecordReader *reader)
{
  self->priorities = g_new (ThrPriority, self->holders->all->len);
  self->slices = g_new (const char *, self->holders->all->len);
  for (guint i = 0; i < self->holders->all->len; i++)
    {
      self->priorities[i] =
          thr_holder_find_priority (thr_holders_get (self->holders, i), self->tracks, reader);
      self->slices[i] = find_slice (self->tracks, thr_holders_get (self->holders, i));
    }
}

static void
find_idle_exit (ThrQueueing *self)
{
  const ThrCounter *counter = thr_tracks_find_cpu_counter (self->tracks, self->cpu, THR_COUNTER_CPU_IDLE);
  guint32 sample = counter != NULL ? thr_counter_find (counter, self->to) : THR_SAMPLE_NONE;

  if (sample != THR_SAMPLE_NONE && sample > 0 && thr_counter_get_time (counter, sample) >= self->from
      && thr_counter_get_real (counter, sample) < 0 && thr_counter_get_real (counter, sample - 1) >= 0)
    {
      self->idle_states = counter;
      self->idle_exit = sample;
    }
}

static void
find_frequency (ThrQueueing *self)
{
  const ThrCounter *counter =
      thr_tracks_find_cpu_counter (self->tracks, self->cpu, THR_COUNTER_CPU_FREQUENCY);

  self->last_frequency = counter != NULL ? thr_counter_find (counter, self->to) : THR_SAMPLE_NONE;
  if (self->last_frequency == THR_SAMPLE_NONE)
    return;

  self->frequency = counter;
  self->first_frequency = MAX (thr_counter_count_before (counter, self->from + 1, 0), 1) - 1;
}

static void
find_spare_cpu (ThrQueueing *self)
{
  const ThrTrace *trace = self->tracks->trace;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrTime idle = 0;

      for (guint i = 0; i < self->legs->len && thr_cpu_is_real (&trace->cpus[cpu])
                        && trace->cpus[cpu].source == get_source (self);
           i++)
        {
          const ThrLeg *leg = &g_array_index (self->legs, ThrLeg, i);

          if (leg->cpu != cpu && !leg->is_unknown)
            idle += thr_leg_measure_idle (&(ThrLeg){ cpu, leg->from, leg->to }, trace);
        }

      if (idle > self->spare_time)
        {
          self->spare_cpu = cpu;
          self->spare_time = idle;
        }
    }
}

ThrQueueing *
thr_queueing_new (const ThrTracks *tracks,
                  ThrRecordReader *reader,
                  ThrTaskId task,
                  guint32 span,
                  ThrTime from,
                  ThrTime to)
{
  const ThrThreadSpans *spans = &tracks->states->threads[task];
  ThrQueueing *self = g_new (ThrQueueing, 1);

  *self = (ThrQueueing){ tracks,
                         task,
                         span,
                         thr_thread_states_get (tracks->states, task, span),
                         from,
                         to,
                         .is_finished = span + 1 < spans->length && spans->state[span] != THR_THREAD_RUNNING
                                        && spans->state[span + 1] == THR_THREAD_RUNNING,
                         .migrations = g_array_new (FALSE, FALSE, sizeof (ThrMigration)),
                         .legs = g_array_new (FALSE, FALSE, sizeof (ThrLeg)),
                         .holders = thr_holders_new () };

  if (self->span.state != THR_THREAD_RUNNING)
    find_migrations (self, reader);
  find_legs (self, reader);
  for (guint i = 0; i < self->legs->len; i++)
    thr_holders_add_leg (self->holders, tracks, &g_array_index (self->legs, ThrLeg, i));
  thr_holders_finish (self->holders);
  return self;
}

void
thr_queueing_add_details (ThrQueueing *self, ThrRecordReader *reader)
{
  ThrEntryId wake = self->span.state == THR_THREAD_RUNNING
                        ? THR_ENTRY_NONE
                        : thr_thread_states_find_wake (self->tracks->states, self->task, self->span_index);

  self->priority =
      thr_priority_find (self->tracks, reader, self->task, self->span_index + self->is_finished, self->to);
  self->waker = thr_waker_find (self->tracks, wake);
  describe_holders (self, reader);
  find_idle_exit (self);
  find_frequency (self);
  if (self->span.state != THR_THREAD_RUNNING)
    find_spare_cpu (self);
}

void
thr_queueing_free (ThrQueueing *self)
{
  g_array_unref (self->migrations);
  g_array_unref (self->legs);
  thr_holders_free (self->holders);
  g_free (self->priorities);
  g_free (self->slices);
  g_free (self);
}
