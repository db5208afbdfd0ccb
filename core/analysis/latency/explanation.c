/* Gathers the facts of one wait. */

#include "core/analysis/latency/explanation.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/model/record.h"

/* Cuts a CPU's time by its runs, then by its softirqs, then by each depth of its interrupts. */

typedef struct
{
  const ThrTrace *trace;
  const ThrSliceTrack *softirqs, *irqs; /* of the CPU at hand; may be NULL */
  ThrTaskId running;
  GArray *holders;
  GHashTable *places; /* from a holder, by who it is, to its place in `holders` plus one */
} Sweep;

/* Walks the runs of a leg. */
typedef struct
{
  const ThrTrace *trace;
  ThrLeg rest;
  guint32 n_started;
} RunCursor;

static guint
hash_holder (gconstpointer data)
{
  const ThrHolder *holder = data;
  guint64 who = holder->kind == THR_HOLDER_TASK ? holder->task : GPOINTER_TO_SIZE (holder->name);

  return thr_hash_number ((guint64) holder->cpu << 48 ^ who);
}

static gboolean
is_same_holder (gconstpointer a, gconstpointer b)
{
  const ThrHolder *first = a, *second = b;

  return first->kind == second->kind && first->cpu == second->cpu && first->task == second->task
         && (first->kind == THR_HOLDER_TASK || first->name == second->name);
}

static void
credit (Sweep *self, const ThrHolder *who, ThrTime from, ThrTime to)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, who));
  ThrHolder *holder;

  if (place == 0)
    {
      place = g_array_append_vals (self->holders, who, 1)->len;
      g_hash_table_insert (self->places, g_memdup2 (who, sizeof *who), GUINT_TO_POINTER (place));
    }

  holder = &g_array_index (self->holders, ThrHolder, place - 1);
  holder->duration += to - from;
  if (to - from > holder->longest_duration)
    {
      holder->longest_start = from;
      holder->longest_duration = to - from;
      holder->entry = who->entry;
      holder->name = who->name;
    }
}

/* An interrupt with no exit has no known length. On a real-time kernel, another task
 * can preempt a softirq. */
static gboolean
holds_cpu (const Sweep *self, const ThrSliceTrack *track, const ThrSlice *slice)
{
  return slice->ending == THR_SLICE_CLOSED
         && (track == self->irqs
             || thr_trace_get_entry_task_id (self->trace, slice->start_entry) == self->running);
}

/* Gives @who the time from @from to @to, but for what the slices of @layer and above
 * take of it. Layer 0 is the softirqs, and each further one a depth of interrupts. */
static void
share_out (Sweep *self, guint layer, const ThrHolder *who, ThrTime from, ThrTime to)
{
  const ThrSliceTrack *track = layer == 0 ? self->softirqs : self->irqs;
  guint32 depth = layer == 0 ? 0 : layer - 1;
  guint32 length = track != NULL && depth < track->n_rows ? track->rows[depth].length : 0;
  guint32 first;

  if (from >= to)
    return;
  if (layer > 0 && length == 0)
    {
      credit (self, who, from, to);
      return;
    }

  first = length > 0 ? MAX (thr_slice_track_count_before (track, depth, from, 0), 1) - 1 : 0;
  for (guint32 i = first; i < length; i++)
    {
      ThrSlice slice = thr_slice_track_get (track, depth, i);
      ThrHolder interrupt = { layer == 0 ? THR_HOLDER_SOFTIRQ : THR_HOLDER_IRQ, who->cpu, THR_TASK_NONE,
                              slice.name, .entry = slice.start_entry };
      ThrTime start = MAX (slice.start, from), end = MIN (slice.end, to);

      if (slice.start >= to)
        break;
      if (start >= end || !holds_cpu (self, track, &slice))
        continue;

      share_out (self, layer + 1, who, from, start);
      share_out (self, layer + 1, &interrupt, start, end);
      from = end;
    }
  share_out (self, layer + 1, who, from, to);
}

static RunCursor
run_cursor_new (const ThrTrace *trace, const ThrLeg *leg)
{
  ThrEntryId after = thr_entries_find_time (&trace->entries, leg->from + 1);
  const ThrCpuRuns *runs = &trace->cpus[leg->cpu].runs;

  return (RunCursor){ trace, *leg, runs->length > 0 ? thr_cpu_runs_count_before (runs, after) : 0 };
}

/* The next part of the leg, and whose run it is. Returns FALSE after the last. */
static gboolean
run_cursor_next (RunCursor *self, ThrLeg *part, ThrHolder *who)
{
  const ThrTrace *trace = self->trace;
  const ThrCpuRuns *runs = &trace->cpus[self->rest.cpu].runs;
  guint32 next = self->n_started++;
  ThrTaskId task;

  if (self->rest.from >= self->rest.to)
    return FALSE;

  *part = self->rest;
  if (next < runs->length)
    part->to = CLAMP (thr_trace_get_entry_time (trace, runs->start[next]), part->from, part->to);
  self->rest.from = part->to;

  *who = (ThrHolder){ THR_HOLDER_UNKNOWN, part->cpu, THR_TASK_NONE, .entry = THR_ENTRY_NONE };
  task = next > 0 && !runs->inferred && !part->is_unknown ? runs->task[next - 1] : THR_TASK_NONE;
  if (task >= trace->n_tasks || trace->tasks[task].pid == THR_PID_UNKNOWN)
    return TRUE;

  who->entry = runs->start[next - 1];
  who->kind = thr_task_is_idle (&trace->tasks[task]) ? THR_HOLDER_IDLE : THR_HOLDER_TASK;
  if (who->kind == THR_HOLDER_TASK)
    {
      who->task = task;
      who->name = thr_task_get_name_at (&trace->tasks[task], part->from);
    }
  return TRUE;
}

static int
compare_holders (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrHolder *) b)->duration, ((const ThrHolder *) a)->duration);
}

/* An array of ThrHolder, longest first, whose durations add up to those of @legs. */
static GArray *
holders_find (const ThrTracks *tracks, const ThrLeg *legs, guint n_legs)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (hash_holder, is_same_holder, g_free, NULL);
  Sweep sweep = { tracks->trace, .holders = g_array_new (FALSE, FALSE, sizeof (ThrHolder)),
                  .places = places };

  for (const ThrLeg *leg = legs; leg < legs + n_legs; leg++)
    {
      RunCursor cursor = run_cursor_new (tracks->trace, leg);
      ThrHolder who;
      ThrLeg part;

      sweep.softirqs =
          leg->is_unknown ? NULL : thr_tracks_find_cpu_slices (tracks, leg->cpu, &thr_softirq_track);
      sweep.irqs = leg->is_unknown ? NULL : thr_tracks_find_cpu_slices (tracks, leg->cpu, &thr_irq_track);
      while (run_cursor_next (&cursor, &part, &who))
        {
          sweep.running = who.kind == THR_HOLDER_IDLE ? tracks->trace->cpus[leg->cpu].idle_task : who.task;
          share_out (&sweep, 0, &who, part.from, part.to);
        }
    }

  g_array_sort (sweep.holders, compare_holders);
  return sweep.holders;
}

/* For how much of @leg its CPU ran the idle task, interrupts included. */
static ThrTime
leg_measure_idle (const ThrLeg *leg, const ThrTrace *trace)
{
  RunCursor cursor = run_cursor_new (trace, leg);
  ThrTime idle = 0;
  ThrHolder who;
  ThrLeg part;

  while (run_cursor_next (&cursor, &part, &who))
    if (who.kind == THR_HOLDER_IDLE)
      idle += part.to - part.from;
  return idle;
}

const char *
thr_holder_kind_get_name (ThrHolderKind kind)
{
  static const char *const names[] = {
    [THR_HOLDER_TASK] = "task", [THR_HOLDER_IRQ] = "irq",         [THR_HOLDER_SOFTIRQ] = "softirq",
    [THR_HOLDER_IDLE] = "idle", [THR_HOLDER_UNKNOWN] = "unknown",
  };

  return names[kind];
}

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

  while (previous > earlier
         && thr_trace_get_entry_stream (trace, previous) != thr_trace_get_entry_stream (trace, entry))
    previous--;
  return previous == earlier
         && thr_trace_get_entry_stream (trace, earlier) == thr_trace_get_entry_stream (trace, entry);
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

      if (thr_trace_get_entry_subject (trace, entry) != self->wait.task)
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
    if (thr_trace_get_entry_subject (trace, entry) == self->wait.task)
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
      leg.to = thr_trace_get_entry_time (trace, migration->entry);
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
  if (thr_trace_get_entry_subject (trace, holder->entry) == holder->task)
    return read_priority (reader, holder->entry, THR_KEY_SUBJECT_PRIORITY);

  next_run = thr_cpu_runs_count_before (runs, holder->entry + 1);
  if (next_run < runs->length && thr_trace_get_entry_task_id (trace, runs->start[next_run]) == holder->task)
    return read_priority (reader, runs->start[next_run], THR_KEY_OWN_PRIORITY);
  return THR_PRIORITY_UNKNOWN;
}

/* Its markers are written a little after it gets the CPU and before it leaves, so a slice
 * need only cover the middle half of the stretch. */
static const char *
find_slice (const ThrTracks *tracks, const ThrHolder *holder)
{
  const ThrSliceTrack *track = holder->kind == THR_HOLDER_TASK
                                   ? thr_tracks_find_thread_slices (tracks, holder->task, &thr_marker_track)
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
  self->holders = holders_find (self->tracks, &g_array_index (self->legs, ThrLeg, 0), self->legs->len);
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

      for (guint i = 0; i < self->legs->len && thr_cpu_is_real (&trace->cpus[cpu])
                        && trace->cpus[cpu].source == get_source (self);
           i++)
        {
          const ThrLeg *leg = &g_array_index (self->legs, ThrLeg, i);

          if (leg->cpu != cpu && !leg->is_unknown)
            idle += leg_measure_idle (&(ThrLeg){ cpu, leg->from, leg->to }, trace);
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
  missing[THR_MISSING_MIGRATIONS] =
      thr_trace_count_cpus (trace) > 1 && lacks_event (self, "sched_migrate_task");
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
