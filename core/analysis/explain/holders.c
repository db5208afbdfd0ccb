/* Cuts a CPU's time by its runs, then by its softirqs, then by each depth of its interrupts. */

#include "core/analysis/explain/holders.h"

#include "core/base/hash.h"
#include "core/base/order.h"

typedef struct
{
  const ThrTrace *trace;
  const ThrSliceTrack *softirqs, *irqs; /* of the CPU at hand; may be NULL */
  ThrTaskId running;
  ThrHolders *holders;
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

/* Adds the time of @more to that of the same holder. */
static void
credit (ThrHolders *self, const ThrHolder *more)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, more));
  ThrHolder *holder;

  if (place == 0)
    {
      g_array_append_vals (self->all, more, 1);
      g_hash_table_insert (self->places, g_memdup2 (more, sizeof *more), GUINT_TO_POINTER (self->all->len));
      return;
    }

  holder = &g_array_index (self->all, ThrHolder, place - 1);
  holder->duration += more->duration;
  if (more->longest_duration > holder->longest_duration)
    {
      holder->longest_start = more->longest_start;
      holder->longest_duration = more->longest_duration;
      holder->entry = more->entry;
      holder->name = more->name;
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
      credit (self->holders, &(ThrHolder){ who->kind, who->cpu, who->task, who->name, to - from, from,
                                           to - from, who->entry });
      return;
    }

  first = length > 0 ? thr_slice_track_skip_to (track, depth, from) : 0;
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
  task = next > 0 && !runs->inferred && !part->is_unknown ? thr_cpu_runs_get_task (runs, next - 1)
                                                          : THR_TASK_NONE;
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

ThrHolders *
thr_holders_new (void)
{
  ThrHolders *self = g_new (ThrHolders, 1);

  self->all = g_array_new (FALSE, FALSE, sizeof (ThrHolder));
  self->places = g_hash_table_new_full (hash_holder, is_same_holder, g_free, NULL);
  return self;
}

void
thr_holders_free (ThrHolders *self)
{
  g_array_unref (self->all);
  g_clear_pointer (&self->places, g_hash_table_unref);
  g_free (self);
}

void
thr_holders_add_leg (ThrHolders *self, const ThrTracks *tracks, const ThrLeg *leg)
{
  RunCursor cursor = run_cursor_new (tracks->trace, leg);
  Sweep sweep = { tracks->trace, .holders = self };
  ThrHolder who;
  ThrLeg part;

  if (!leg->is_unknown)
    {
      sweep.softirqs = thr_tracks_find_cpu_slices (tracks, leg->cpu, &thr_softirq_track);
      sweep.irqs = thr_tracks_find_cpu_slices (tracks, leg->cpu, &thr_irq_track);
    }
  while (run_cursor_next (&cursor, &part, &who))
    {
      sweep.running = who.kind == THR_HOLDER_IDLE ? tracks->trace->cpus[leg->cpu].idle_task : who.task;
      share_out (&sweep, 0, &who, part.from, part.to);
    }
}

void
thr_holders_merge (ThrHolders *self, const ThrHolders *other)
{
  for (guint i = 0; i < other->all->len; i++)
    credit (self, thr_holders_get (other, i));
}

void
thr_holders_finish (ThrHolders *self)
{
  g_clear_pointer (&self->places, g_hash_table_unref);
  g_array_sort (self->all, compare_holders);
}

ThrTime
thr_holders_sum (const ThrHolders *self, ThrHolderKind kind)
{
  ThrTime sum = 0;

  for (guint i = 0; i < self->all->len; i++)
    if (thr_holders_get (self, i)->kind == kind)
      sum += thr_holders_get (self, i)->duration;
  return sum;
}

/* A task is one holder for each CPU that it held. */
const ThrHolder *
thr_holders_find_main_task (const ThrHolders *self)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (thr_direct_hash, NULL);
  g_autofree ThrTime *sums = g_new0 (ThrTime, self->all->len);
  guint best = G_MAXUINT;

  for (guint i = 0; i < self->all->len; i++)
    {
      const ThrHolder *holder = thr_holders_get (self, i);
      gpointer first;

      if (holder->kind != THR_HOLDER_TASK)
        continue;
      if (!g_hash_table_lookup_extended (firsts, GUINT_TO_POINTER (holder->task), NULL, &first))
        g_hash_table_insert (firsts, GUINT_TO_POINTER (holder->task), first = GUINT_TO_POINTER (i));
      sums[GPOINTER_TO_UINT (first)] += holder->duration;
      if (best == G_MAXUINT || sums[GPOINTER_TO_UINT (first)] > sums[best])
        best = GPOINTER_TO_UINT (first);
    }
  return best != G_MAXUINT ? thr_holders_get (self, best) : NULL;
}

ThrPriority
thr_holder_find_priority (const ThrHolder *self, const ThrTracks *tracks, ThrRecordReader *reader)
{
  ThrTime middle = self->longest_start + self->longest_duration / 2;

  if (self->kind != THR_HOLDER_TASK)
    return THR_PRIORITY_NONE;
  return thr_priority_find (tracks, reader, self->task,
                            thr_thread_states_find (tracks->states, self->task, middle), middle);
}

ThrTime
thr_leg_measure_idle (const ThrLeg *leg, const ThrTrace *trace)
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
