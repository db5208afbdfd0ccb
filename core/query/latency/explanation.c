/* Gathers the facts of one wait. */

#include "core/query/latency/explanation.h"

#include "core/model/record-reader.h"

#define MAX_CHAIN_LENGTH 4

static const ThrSource *
get_source (const ThrExplanation *self)
{
  return self->tracks->trace->tasks[self->wait.task].source;
}

static int
read_priority (ThrRecordReader *reader, ThrEntryId entry, ThrKey key)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  gint64 priority = thr_record_get_int (record, record->type->keys[key], THR_PRIORITY_UNKNOWN);

  return priority >= -1 && priority < THR_PRIORITY_UNKNOWN ? (int) priority : THR_PRIORITY_UNKNOWN;
}

static const ThrCpu *
read_cpu (const ThrExplanation *self, ThrRecordReader *reader, ThrEntryId entry, const char *field)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  gint64 number = thr_record_get_int (record, thr_event_type_find_field (record->type, field), -1);

  if (number < 0 || number >= THR_MAX_CPUS)
    return NULL;
  return thr_trace_find_cpu (self->tracks->trace, get_source (self), number);
}

static ThrWaker
find_waker (const ThrTracks *tracks, const ThrWait *wait)
{
  ThrEntryId wake = thr_thread_states_find_wake (tracks->states, wait->task, wait->span);

  return wake != THR_ENTRY_NONE ? thr_waker_find (tracks, wake)
                                : (ThrWaker){ .entry = THR_ENTRY_NONE, .task = THR_TASK_NONE };
}

/* The wake-up since which the waker had not slept. */
static gboolean
find_own_wake_up (const ThrThreadStates *states, const ThrWaker *waker, ThrWait *wait)
{
  const ThrThreadSpans *spans = &states->threads[waker->task];
  guint32 count = thr_thread_spans_count_before (spans, waker->entry);

  while (
      count > 0
      && (spans->state[count - 1] == THR_THREAD_RUNNING || spans->state[count - 1] == THR_THREAD_PREEMPTED))
    count--;
  return count > 0 && thr_wait_from_span (states, waker->task, count - 1, wait);
}

static void
find_chain (ThrExplanation *self)
{
  ThrChainLink link = { .waker = self->waker };

  while (self->chain->len < MAX_CHAIN_LENGTH && link.waker.task != THR_TASK_NONE
         && find_own_wake_up (self->tracks->states, &link.waker, &link.wait))
    {
      link.waker = find_waker (self->tracks, &link.wait);
      if (link.waker.entry == THR_ENTRY_NONE)
        break;
      g_array_append_val (self->chain, link);
    }
}

/* Whether its CPU logged nothing between @earlier and @entry. */
static gboolean
directly_follows (const ThrTrace *trace, ThrEntryId earlier, ThrEntryId entry)
{
  ThrEntryId previous = entry - 1;

  while (previous > earlier && trace->entries.stream[previous] != trace->entries.stream[entry])
    previous--;
  return previous == earlier && trace->entries.stream[earlier] == trace->entries.stream[entry];
}

/* The kernel chooses a CPU between sched_waking and sched_wakeup. */
static void
find_migrations (ThrExplanation *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId start = self->span.start_entry;
  gboolean is_waking = thr_trace_get_entry_type (trace, start)->role == THR_ROLE_WAKING;

  for (ThrEntryId entry = start + 1; entry < self->span.end_entry; entry++)
    {
      ThrRole role;

      if (trace->entries.subject[entry] != self->wait.task)
        continue;

      role = thr_trace_get_entry_type (trace, entry)->role;
      if (role == THR_ROLE_MIGRATE)
        {
          ThrMigration migration = {
            entry,
            read_cpu (self, reader, entry, "orig_cpu"),
            read_cpu (self, reader, entry, "dest_cpu"),
            is_waking && self->migrations->len == 0 && directly_follows (trace, start, entry),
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

/* Whether it was queued on another CPU than the one that ran it, and no event says when it moved. */
static gboolean
moved_unseen (const ThrExplanation *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;

  if (self->migrations->len > 0)
    return FALSE;
  if (self->kind == THR_WAIT_PREEMPTION)
    return self->span.cpu != self->cpu;

  for (ThrEntryId entry = self->span.start_entry; entry < self->span.end_entry; entry++)
    if (trace->entries.subject[entry] == self->wait.task)
      {
        ThrRole role = thr_trace_get_entry_type (trace, entry)->role;
        const ThrCpu *queue = role == THR_ROLE_WAKEUP || role == THR_ROLE_WAKEUP_NEW
                                  ? read_cpu (self, reader, entry, "target_cpu")
                                  : NULL;

        if (queue != NULL)
          return queue != &trace->cpus[self->cpu];
      }
  return FALSE;
}

static void
find_legs (ThrExplanation *self, ThrRecordReader *reader)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrLeg leg = { .from = self->span.start };

  for (guint i = 0; i < self->migrations->len; i++)
    {
      const ThrMigration *migration = &g_array_index (self->migrations, ThrMigration, i);

      if (migration->is_placement || migration->from == NULL)
        continue;
      leg.cpu = migration->from - trace->cpus;
      leg.to = trace->entries.time[migration->entry];
      g_array_append_val (self->legs, leg);
      leg.from = leg.to;
    }

  leg.cpu = self->cpu;
  leg.to = self->span.end;
  leg.is_unknown = moved_unseen (self, reader);
  g_array_append_val (self->legs, leg);
}

/* From the switch that began the holder's run, or else the one that ended it. */
static int
find_priority (const ThrTrace *trace, ThrRecordReader *reader, const ThrHolder *holder)
{
  const ThrCpuRuns *runs = &trace->cpus[holder->cpu].runs;
  guint32 next_run;

  if (holder->kind != THR_HOLDER_TASK)
    return THR_PRIORITY_UNKNOWN;
  if (trace->entries.subject[holder->entry] == holder->task)
    return read_priority (reader, holder->entry, THR_KEY_SUBJECT_PRIORITY);

  next_run = thr_cpu_runs_count_before (runs, holder->entry + 1);
  if (next_run < runs->length && trace->entries.task[runs->start[next_run]] == holder->task)
    return read_priority (reader, runs->start[next_run], THR_KEY_OWN_PRIORITY);
  return THR_PRIORITY_UNKNOWN;
}

/* Its markers are written a little after it gets the CPU and before it leaves, so a slice
 * need only cover the middle half of the stretch. */
static const char *
find_slice (const ThrTracks *tracks, const ThrHolder *holder)
{
  const ThrSliceTrack *track = holder->kind == THR_HOLDER_TASK
                                   ? thr_tracks_find_thread_slices (tracks, holder->task, THR_SLICE_MARKER)
                                   : NULL;
  ThrTime from = holder->longest_start + holder->longest_duration / 4;
  const char *name = NULL;

  for (guint32 depth = 0; track != NULL && depth < track->n_rows; depth++)
    {
      guint32 index = thr_slice_track_find (track, depth, from, 0);

      if (index == THR_SLICE_NONE
          || thr_slice_track_get (track, depth, index).end < from + holder->longest_duration / 2)
        break;
      name = thr_slice_track_get (track, depth, index).name;
    }
  return name;
}

static void
find_holders (ThrExplanation *self, ThrRecordReader *reader)
{
  self->holders = thr_holders_find (self->tracks, &g_array_index (self->legs, ThrLeg, 0), self->legs->len);
  self->priorities = g_new (int, self->holders->len);
  self->slices = g_new (const char *, self->holders->len);
  for (guint i = 0; i < self->holders->len; i++)
    {
      const ThrHolder *holder = &g_array_index (self->holders, ThrHolder, i);

      self->priorities[i] = find_priority (self->tracks->trace, reader, holder);
      self->slices[i] = find_slice (self->tracks, holder);
    }
}

static void
find_idle_exit (ThrExplanation *self)
{
  const ThrCounter *counter = thr_tracks_find_cpu_counter (self->tracks, self->cpu, THR_COUNTER_CPU_IDLE);
  guint32 sample = counter != NULL ? thr_counter_find (counter, self->span.end) : THR_SAMPLE_NONE;

  if (sample != THR_SAMPLE_NONE && sample > 0 && thr_counter_get_time (counter, sample) >= self->span.start
      && thr_counter_get_real (counter, sample) < 0 && thr_counter_get_real (counter, sample - 1) >= 0)
    {
      self->idle_states = counter;
      self->idle_exit = sample;
    }
}

static void
find_frequency (ThrExplanation *self)
{
  const ThrCounter *counter =
      thr_tracks_find_cpu_counter (self->tracks, self->cpu, THR_COUNTER_CPU_FREQUENCY);

  self->last_frequency = counter != NULL ? thr_counter_find (counter, self->span.end) : THR_SAMPLE_NONE;
  if (self->last_frequency == THR_SAMPLE_NONE)
    return;

  self->frequency = counter;
  self->first_frequency = MAX (thr_counter_count_before (counter, self->span.start + 1, 0), 1) - 1;
}

static void
find_spare_cpu (ThrExplanation *self)
{
  const ThrTrace *trace = self->tracks->trace;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrTime idle = 0;

      for (guint i = 0; i < self->legs->len && trace->cpus[cpu].source == get_source (self); i++)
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

static gboolean
lacks_event (const ThrExplanation *self, const char *name)
{
  const ThrTrace *trace = self->tracks->trace;

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, i);

      if (type->n_entries > 0 && type->source == get_source (self) && g_str_equal (type->name, name))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_idle_holder (const ThrExplanation *self)
{
  for (guint i = 0; i < self->holders->len; i++)
    if (g_array_index (self->holders, ThrHolder, i).kind == THR_HOLDER_IDLE)
      return TRUE;
  return FALSE;
}

static void
find_missing (ThrExplanation *self)
{
  const ThrTrace *trace = self->tracks->trace;
  const char *architecture = get_source (self)->architecture;
  gboolean has_unnamed_irq = self->waker.context == THR_CONTEXT_IRQ && self->waker.handler == NULL;
  gboolean *missing = self->missing;

  missing[THR_MISSING_WAKING] = self->kind == THR_WAIT_WAKE_UP && lacks_event (self, "sched_waking");
  missing[THR_MISSING_IRQS] =
      lacks_event (self, "irq_handler_entry") || lacks_event (self, "irq_handler_exit");
  missing[THR_MISSING_VECTORS] = has_unnamed_irq && architecture != NULL
                                 && g_str_has_prefix (architecture, "x86")
                                 && lacks_event (self, "local_timer_entry");
  missing[THR_MISSING_SOFTIRQS] = lacks_event (self, "softirq_entry") || lacks_event (self, "softirq_exit");
  missing[THR_MISSING_MIGRATIONS] = trace->n_cpus > 1 && lacks_event (self, "sched_migrate_task");
  missing[THR_MISSING_IDLE_STATES] = has_idle_holder (self) && lacks_event (self, "cpu_idle");
  missing[THR_MISSING_FREQUENCY] = self->frequency == NULL && lacks_event (self, "cpu_frequency");
}

ThrExplanation *
thr_explanation_new (ThrTracks *tracks, const ThrWait *wait)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (tracks->trace);
  ThrExplanation *self = g_new0 (ThrExplanation, 1);

  self->tracks = thr_tracks_ref (tracks);
  self->wait = *wait;
  self->kind = thr_wait_get_kind (wait, tracks->states);
  self->span = thr_thread_states_get (tracks->states, wait->task, wait->span);
  self->cpu = thr_trace_get_entry_cpu (tracks->trace, self->span.end_entry);
  self->priority = read_priority (reader, self->span.end_entry, THR_KEY_SUBJECT_PRIORITY);
  self->waker = find_waker (tracks, wait);
  self->chain = g_array_new (FALSE, FALSE, sizeof (ThrChainLink));
  self->migrations = g_array_new (FALSE, FALSE, sizeof (ThrMigration));
  self->legs = g_array_new (FALSE, FALSE, sizeof (ThrLeg));

  find_chain (self);
  find_migrations (self, reader);
  find_legs (self, reader);
  find_holders (self, reader);
  find_idle_exit (self);
  find_frequency (self);
  find_spare_cpu (self);
  find_missing (self);
  return self;
}

void
thr_explanation_free (ThrExplanation *self)
{
  g_array_unref (self->chain);
  g_array_unref (self->migrations);
  g_array_unref (self->legs);
  g_array_unref (self->holders);
  g_free (self->priorities);
  g_free (self->slices);
  thr_tracks_unref (self->tracks);
  g_free (self);
}
