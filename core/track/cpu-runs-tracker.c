/* Counts the runs of each CPU in one parallel pass, and writes them in a second. */

#include "core/track/cpu-runs-tracker.h"

#include "core/base/parallel.h"
#include "core/track/run-audit.h"

#define ENTRIES_PER_BATCH 4096
#define MAX_PIECES 256

/* What can make an entry start a run. A stream's reasons are masked with the entry's. */
enum
{
  REASON_SWITCH = 0x01,
  REASON_NEW_TASK = 0x02, /* on a CPU with no switches */
  REASON_AFTER_GAP = THR_DETAIL_AFTER_GAP,
};

/* A run that no entry of the CPU announces: its first, or a stretch of lost events. */
typedef struct
{
  ThrEntryId start;
  ThrTaskId task;
} ExtraRun;

typedef struct
{
  ThrTrace *trace;
  guint8 *type_reasons;
  guint8 *stream_reasons;
  gboolean infers_runs;
  GArray **extra_runs; /* for each CPU */

  /* Each piece of the entries is scanned twice: to count its runs, and to write them. */
  gsize entries_per_piece;
  gboolean is_writing;
  guint32 *positions; /* for each piece, for each CPU */
} Tracker;

/* Lists the entries that start runs, without a branch that the data could mispredict. */
static guint
find_starts (const Tracker *self, gsize first, gsize end, ThrTaskId *last_tasks, ThrEntryId *starts)
{
  const ThrEntries entries = self->trace->entries;
  const guint8 *type_reasons = self->type_reasons;
  guint n_starts = 0;

  if (!self->infers_runs && self->trace->gaps->len == 0)
    {
      for (gsize entry = first; entry < end; entry++)
        {
          starts[n_starts] = entry;
          n_starts += type_reasons[entries.type[entry]] & REASON_SWITCH;
        }
      return n_starts;
    }

  for (gsize entry = first; entry < end; entry++)
    {
      guint reasons = type_reasons[entries.type[entry]] | (entries.detail[entry] & REASON_AFTER_GAP);

      if (self->infers_runs)
        {
          ThrTaskId *last_task = &last_tasks[thr_trace_get_entry_cpu (self->trace, entry)];

          reasons |= *last_task != entries.task[entry] ? REASON_NEW_TASK : 0;
          *last_task = entries.task[entry];
        }

      starts[n_starts] = entry;
      n_starts += (reasons & self->stream_reasons[entries.stream[entry]]) != 0;
    }
  return n_starts;
}

static ThrTaskId
get_task_after (const Tracker *self, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;

  return self->type_reasons[entries->type[entry]] ? entries->subject[entry] : entries->task[entry];
}

static void
scan_piece (gsize piece, guint worker, gpointer data)
{
  const Tracker *self = data;
  const ThrTrace *trace = self->trace;
  gsize end = MIN ((piece + 1) * self->entries_per_piece, trace->entries.length);
  gsize row_size = trace->n_cpus * sizeof (guint32);
  g_autofree guint32 *positions = g_memdup2 (&self->positions[piece * trace->n_cpus], row_size);
  g_autofree ThrTaskId *last_tasks = memset (g_malloc (row_size), 0xff, row_size);
  ThrEntryId starts[ENTRIES_PER_BATCH];

  for (gsize first = piece * self->entries_per_piece; first < end; first += ENTRIES_PER_BATCH)
    {
      guint n_starts = find_starts (self, first, MIN (first + ENTRIES_PER_BATCH, end), last_tasks, starts);

      for (guint i = 0; i < n_starts; i++)
        {
          ThrCpuId cpu = thr_trace_get_entry_cpu (trace, starts[i]);
          guint32 run = positions[cpu]++;

          if (self->is_writing)
            {
              trace->cpus[cpu].runs.start[run] = starts[i];
              trace->cpus[cpu].runs.task[run] = get_task_after (self, starts[i]);
            }
        }
    }

  memcpy (&self->positions[piece * trace->n_cpus], positions, row_size);
}

static void
find_reasons (Tracker *self)
{
  ThrTrace *trace = self->trace;

  for (guint type = 0; type < trace->types->len; type++)
    self->type_reasons[type] = thr_trace_get_type (trace, type)->role == THR_ROLE_SWITCH ? REASON_SWITCH : 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    trace->cpus[cpu].runs.inferred = TRUE;
  for (guint i = 0; i < trace->n_streams; i++)
    trace->cpus[trace->streams[i].cpu].runs.inferred &= !trace->streams[i].has_switches;

  /* What an instance without switches loses says nothing about who ran. */
  for (guint i = 0; i < trace->n_streams; i++)
    if (trace->streams[i].has_switches)
      self->stream_reasons[i] = REASON_SWITCH | REASON_AFTER_GAP;
    else if (trace->cpus[trace->streams[i].cpu].runs.inferred)
      {
        self->stream_reasons[i] = REASON_NEW_TASK | REASON_AFTER_GAP;
        self->infers_runs |= trace->streams[i].n_entries > 0;
      }
}

static void
add_extra_run (Tracker *self, ThrCpuId cpu, ThrEntryId start, ThrTaskId task)
{
  GArray *runs = self->extra_runs[cpu];
  ExtraRun run = { start, task };

  /* Gaps of several instances can overlap. */
  if (runs->len == 0 || g_array_index (runs, ExtraRun, runs->len - 1).start <= start)
    g_array_append_val (runs, run);
}

/* Whoever logs a CPU's first event is running then. */
static void
add_first_runs (Tracker *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree gboolean *is_wanted = g_new0 (gboolean, trace->n_cpus);
  guint n_wanted = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      is_wanted[cpu] = trace->cpus[cpu].n_entries > 0 && !trace->cpus[cpu].runs.inferred;
      n_wanted += is_wanted[cpu];
    }

  for (ThrEntryId entry = 0; n_wanted > 0; entry++)
    {
      ThrCpuId cpu = thr_trace_get_entry_cpu (trace, entry);

      if (!is_wanted[cpu])
        continue;

      is_wanted[cpu] = FALSE;
      n_wanted--;
      if (!self->type_reasons[trace->entries.type[entry]]
          && !(trace->entries.detail[entry] & REASON_AFTER_GAP))
        add_extra_run (self, cpu, entry, trace->entries.task[entry]);
    }
}

static void
add_lost_runs (Tracker *self)
{
  const ThrTrace *trace = self->trace;

  for (guint i = 0; i < trace->gaps->len && trace->entries.length > 0; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);
      ThrEntryId after_start = thr_entries_find_time (&trace->entries, gap->start + 1);
      ThrEntryId start = after_start > 0 ? after_start - 1 : 0;

      if (self->stream_reasons[gap->stream] != 0 && trace->entries.time[start] < gap->end)
        add_extra_run (self, trace->streams[gap->stream].cpu, start, THR_TASK_LOST);
    }
}

/* Turns the counts into positions, which leave room for the extra runs at the front. */
static gboolean
allocate_runs (Tracker *self, gsize n_pieces, GError **error)
{
  ThrTrace *trace = self->trace;
  guint32 *memory;
  gsize total = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      guint32 length = self->extra_runs[cpu]->len;

      for (gsize piece = 0; piece < n_pieces; piece++)
        {
          guint32 count = self->positions[piece * trace->n_cpus + cpu];

          self->positions[piece * trace->n_cpus + cpu] = length;
          length += count;
        }
      trace->cpus[cpu].runs.length = length;
      total += length;
    }

  if (!thr_region_reserve (&trace->run_memory, total * (sizeof (ThrEntryId) + sizeof (ThrTaskId)), error))
    return FALSE;

  memory = trace->run_memory.data;
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrCpuRuns *runs = &trace->cpus[cpu].runs;

      runs->start = memory;
      runs->task = memory + runs->length;
      memory += 2 * (gsize) runs->length;
    }
  return TRUE;
}

static void
finish_cpu (gsize cpu, guint worker, gpointer data)
{
  const Tracker *self = data;
  const GArray *extra_runs = self->extra_runs[cpu];
  ThrCpuRuns *runs = &self->trace->cpus[cpu].runs;
  guint32 from = extra_runs->len;
  guint32 to = 0;

  for (guint i = 0; i < extra_runs->len; i++, to++)
    {
      ExtraRun extra = g_array_index (extra_runs, ExtraRun, i);

      for (; from < runs->length && runs->start[from] <= extra.start; from++, to++)
        {
          runs->start[to] = runs->start[from];
          runs->task[to] = runs->task[from];
        }
      runs->start[to] = extra.start;
      runs->task[to] = extra.task;
    }

  thr_cpu_runs_index (runs, self->trace->entries.length);
}

static gboolean
track (Tracker *self, gsize n_pieces, GCancellable *cancellable, GError **error)
{
  find_reasons (self);
  add_first_runs (self);
  add_lost_runs (self);
  if (!thr_parallel_for (n_pieces, scan_piece, self, cancellable, error)
      || !allocate_runs (self, n_pieces, error))
    return FALSE;

  self->is_writing = TRUE;
  return thr_parallel_for (n_pieces, scan_piece, self, cancellable, error)
         && thr_parallel_for (self->trace->n_cpus, finish_cpu, self, cancellable, error);
}

gboolean
thr_track_cpu_runs (ThrTrace *trace, GCancellable *cancellable, GError **error)
{
  gsize entries_per_piece = MAX (trace->entries.length / MAX_PIECES, 16 * ENTRIES_PER_BATCH);
  gsize n_pieces = thr_count_pieces (trace->entries.length, entries_per_piece);
  g_autofree guint8 *type_reasons = g_new0 (guint8, trace->types->len);
  g_autofree guint8 *stream_reasons = g_new0 (guint8, trace->n_streams);
  g_autofree guint32 *positions = g_new0 (guint32, n_pieces * trace->n_cpus);
  g_autoptr (GPtrArray) extra_runs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Tracker self = {
    .trace = trace,
    .type_reasons = type_reasons,
    .stream_reasons = stream_reasons,
    .entries_per_piece = entries_per_piece,
    .positions = positions,
  };

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    g_ptr_array_add (extra_runs, g_array_new (FALSE, FALSE, sizeof (ExtraRun)));
  self.extra_runs = (GArray **) extra_runs->pdata;

  return track (&self, n_pieces, cancellable, error) && thr_audit_runs (trace, cancellable, error);
}
