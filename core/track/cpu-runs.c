/* Lists the runs of each CPU in parallel, and marks as unknown those that other events contradict. */

#include "core/track/cpu-runs.h"

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <glib/gi18n.h>

/* Finds the runs that an event contradicts, and then judges from them how each file was narrowed. */

#define BLOCKS_PER_PIECE 8

/* A whole recording has a contradiction only by a rare accident, such as a damaged
 * page. These many, and this share of the runs or of the followed tasks, are no accident. */
#define MIN_FREQUENT_CONTRADICTIONS 3
#define RUNS_PER_FREQUENT_CONTRADICTION 100
#define FOLLOWED_TASKS_PER_CONTRADICTION 10

enum
{
  TASK_CONTRADICTED = 1 << 0, /* a switch to it or from it is missing */
  TASK_FOLLOWED = 1 << 1,     /* if the file kept only the switches of some tasks, it is one of them */
};

/* What is found in one file. */
typedef struct
{
  guint64 n_runs;
  guint64 n_contradictions;
  guint64 n_followed;
  ThrEntryId first_contradiction;
  ThrCpuId first_cpu;
  gboolean fits_task_filter; /* each switch has a task that nothing contradicts */
  gboolean is_narrowed;
  gboolean is_surely_narrowed; /* and not just explained by that as well as by an accident */
} Findings;

typedef struct
{
  ThrTrace *trace;
  guint8 *is_switch;  /* by ThrTypeId */
  guint *task_flags;  /* by ThrTaskId */
  Findings *findings; /* by source */
  gboolean has_taskless_runs;
} Audit;

static Findings *
get_findings (const Audit *self, const ThrSource *source)
{
  return &self->findings[source->index];
}

static gboolean
is_switch (const Audit *self, ThrEntryId entry)
{
  return self->is_switch[thr_trace_get_entry_type_id (self->trace, entry)];
}

static gboolean
names_a_task (const ThrTrace *trace, ThrTaskId task)
{
  return task < trace->n_tasks && trace->tasks[task].pid != THR_PID_UNKNOWN;
}

/* The first run of a CPU, and the first after lost events, are only inferred. That one of them
 * is wrong says nothing about the rest of the file. */
static gboolean
began_with_switch (const Audit *self, const ThrCpuRuns *runs, guint32 run)
{
  return is_switch (self, runs->start[run]) && thr_cpu_runs_get_task (runs, run) != THR_TASK_LOST;
}

/* @intruder was seen where the task of @run should have been. */
static void
contradict (const Audit *self, const ThrCpuRuns *runs, guint32 run, ThrTaskId intruder)
{
  __atomic_fetch_or (&runs->unknown->words[run / 64], G_GUINT64_CONSTANT (1) << run % 64, __ATOMIC_RELAXED);
  if (!began_with_switch (self, runs, run))
    return;

  g_atomic_int_or (&self->task_flags[thr_cpu_runs_get_task (runs, run)], TASK_CONTRADICTED);
  g_atomic_int_or (&self->task_flags[intruder], TASK_CONTRADICTED);
}

/* A task logs events until the kernel has finished switching away from it, as at @start. */
static gboolean
belongs_to_switch (const Audit *self, ThrEntryId start, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;

  if (!is_switch (self, start))
    return FALSE;
  if (is_switch (self, entry))
    return thr_switch_is_repeated (self->trace, start, entry);
  return thr_trace_get_entry_task_id (trace, entry) == thr_trace_get_entry_task_id (trace, start);
}

/* Only the scheduler's own stream is sure to be in step with its switches, and some tools
 * add markers under any pid. */
static gboolean
shows_who_ran (const ThrTrace *trace, ThrEntryId entry)
{
  return trace->streams[thr_trace_get_entry_stream (trace, entry)].has_switches
         && thr_trace_get_entry_type (trace, entry)->role != THR_ROLE_PRINT
         && names_a_task (trace, thr_trace_get_entry_task_id (trace, entry));
}

/* Checks @entry against the run that it falls in. Returns whether further events of its task
 * need no check, until the next switch. */
G_GNUC_NO_INLINE static gboolean
check_entry (const Audit *self, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  const ThrCpuRuns *runs = &trace->cpus[thr_trace_get_entry_cpu (trace, entry)].runs;
  ThrTaskId task = thr_trace_get_entry_task_id (trace, entry);
  guint32 run;

  if (runs->inferred || (thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_AFTER_GAP))
    return runs->inferred;
  if (!is_switch (self, entry) && !shows_who_ran (trace, entry))
    return FALSE;

  run = thr_cpu_runs_count_before (runs, entry) - 1;
  if (run == THR_RUN_NONE || !names_a_task (trace, thr_cpu_runs_get_task (runs, run))
      || trace->tasks[thr_cpu_runs_get_task (runs, run)].pid == trace->tasks[task].pid
      || trace->tasks[thr_cpu_runs_get_task (runs, run)].successor == task)
    return TRUE;
  if (belongs_to_switch (self, runs->start[run], entry)
      || (!names_a_task (trace, task) && !began_with_switch (self, runs, run)))
    return FALSE;

  contradict (self, runs, run, task);
  return TRUE;
}

/* What the loop below needs of a kind of entry. */
typedef struct
{
  guint32 cpu;
  ThrTaskId switch_mask;
} Step;

/* @checked has the task of each CPU whose events need no check. */
G_GNUC_NO_INLINE static void
check_block (const Audit *self, ThrEntryBlock block, ThrTaskId *restrict checked)
{
  g_autofree Step *steps = g_new0 (Step, block.n_kinds);

  for (guint code = 0; code < block.n_kinds; code++)
    steps[code] = (Step){ self->trace->streams[block.kinds[code].stream].cpu,
                          -(ThrTaskId) self->is_switch[block.kinds[code].type] };

  for (gsize i = 0; i < block.length; i++)
    {
      const Step *step = &steps[block.kind[i]];
      ThrTaskId task = block.tasks[block.task[i]];

      if (G_UNLIKELY (task != checked[step->cpu]) && !check_entry (self, block.first + i))
        task = THR_TASK_NONE;
      /* Without a branch, which the data would mispredict. */
      checked[step->cpu] = task ^ ((task ^ block.tasks[block.subject[i]]) & step->switch_mask);
    }
}

static void
check_piece (gsize piece, guint worker, gpointer data)
{
  const Audit *self = data;
  const ThrEntries *entries = &self->trace->entries;
  gsize end = MIN ((piece + 1) * BLOCKS_PER_PIECE, thr_entries_count_blocks (entries));
  g_autofree ThrTaskId *checked = g_new (ThrTaskId, self->trace->n_cpus);

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    checked[cpu] = THR_TASK_NONE;
  for (gsize index = piece * BLOCKS_PER_PIECE; index < end; index++)
    check_block (self, thr_entries_get_block (entries, index), checked);
}

/* No later switch confirms a CPU's last run, but its task may turn up on another CPU. */
static void
check_last_runs (const Audit *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree const ThrCpuRuns **last_runs = g_new0 (const ThrCpuRuns *, trace->n_tasks);
  ThrEntryId earliest = trace->entries.length;

  for (const ThrCpu *cpu = trace->cpus; cpu < trace->cpus + trace->n_cpus; cpu++)
    {
      guint32 last = cpu->runs.length - 1;
      ThrTaskId task = cpu->runs.length > 0 && !cpu->runs.inferred ? thr_cpu_runs_get_task (&cpu->runs, last)
                                                                   : THR_TASK_NONE;

      if (!names_a_task (trace, task) || task == cpu->idle_task)
        continue;
      if (last_runs[task] == NULL
          || last_runs[task]->start[last_runs[task]->length - 1] > cpu->runs.start[last])
        last_runs[task] = &cpu->runs;
      earliest = MIN (earliest, cpu->runs.start[last]);
    }

  for (const ThrCpu *cpu = trace->cpus; cpu < trace->cpus + trace->n_cpus; cpu++)
    for (guint32 run = cpu->runs.length; run-- > 0 && cpu->runs.start[run] > earliest;)
      {
        ThrTaskId task = thr_cpu_runs_get_task (&cpu->runs, run);
        const ThrCpuRuns *other = task < trace->n_tasks ? last_runs[task] : NULL;

        if (other != NULL && other != &cpu->runs && began_with_switch (self, &cpu->runs, run)
            && thr_trace_get_entry_time (trace, cpu->runs.start[run])
                   > thr_trace_get_entry_time (trace, other->start[other->length - 1]))
          contradict (self, other, other->length - 1, task);
      }
}

static void
note_contradiction (const Audit *self, ThrCpuId cpu, ThrEntryId entry)
{
  Findings *findings = get_findings (self, self->trace->cpus[cpu].source);

  if (findings->n_contradictions++ == 0 || entry < findings->first_contradiction)
    {
      findings->first_contradiction = entry;
      findings->first_cpu = cpu;
    }
}

/* A CPU that logs no switch, into a buffer that records them, was held by one task all along.
 * If it changes tasks, its switches are missing, and its runs stay inferred. */
static void
check_cpu_without_switches (const Audit *self, ThrCpuId cpu)
{
  ThrCpuRuns *runs = &self->trace->cpus[cpu].runs;

  for (guint32 run = 1; run < runs->length; run++)
    if (thr_cpu_runs_get_task (runs, run) != thr_cpu_runs_get_task (runs, run - 1)
        && names_a_task (self->trace, thr_cpu_runs_get_task (runs, run))
        && names_a_task (self->trace, thr_cpu_runs_get_task (runs, run - 1)))
      {
        note_contradiction (self, cpu, runs->start[run - 1]);
        return;
      }
  runs->inferred = FALSE;
}

static void
check_cpus_without_switches (const Audit *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree guint8 *is_recorded = g_new0 (guint8, trace->n_cpus);

  for (const ThrStream *stream = trace->streams; stream < trace->streams + trace->n_streams; stream++)
    is_recorded[stream->cpu] |= stream->n_entries > 0 && trace->buffers[stream->buffer].has_switches;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (is_recorded[cpu] && thr_cpu_is_real (&trace->cpus[cpu]) && trace->cpus[cpu].runs.inferred)
      check_cpu_without_switches (self, cpu);
}

static void
count_contradictions (const Audit *self, ThrCpuId cpu)
{
  const ThrCpuRuns *runs = &self->trace->cpus[cpu].runs;

  get_findings (self, self->trace->cpus[cpu].source)->n_runs += runs->inferred ? 0 : runs->length;
  thr_bitmap_index (runs->unknown);
  for (guint32 run = thr_bitmap_next (runs->unknown, 0); run != THR_BITMAP_NONE;
       run = thr_bitmap_next (runs->unknown, run + 1))
    if (began_with_switch (self, runs, run))
      note_contradiction (self, cpu, runs->start[run]);
}

static gboolean
says_it_lacks_switches (const ThrSource *source)
{
  return (source->narrowing & (THR_NARROWED_BY_TASK | THR_NARROWED_BY_FILTER)) != 0;
}

static gboolean
may_be_followed (const Audit *self, ThrTaskId task)
{
  return task < self->trace->n_tasks && self->trace->tasks[task].pid > 0
         && !(self->task_flags[task] & TASK_CONTRADICTED);
}

/* A filter by task keeps each switch that has a followed task on either side, and the events that
 * such a task logs. So a followed task is never contradicted. Returns FALSE if no such filter can
 * have made @source. */
static gboolean
find_followed_tasks (const Audit *self, const ThrSource *source)
{
  const ThrTrace *trace = self->trace;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      const ThrEventType *type = thr_trace_get_entry_type (trace, entry);
      ThrRole role = type->source == source ? type->role : THR_ROLE_NONE;
      ThrTaskId task = thr_trace_get_entry_task_id (trace, entry);

      if (role == THR_ROLE_SWITCH)
        {
          ThrTaskId next = thr_trace_get_entry_subject (trace, entry);

          /* Of two that may be followed, this does not show which is. */
          if (may_be_followed (self, task) && may_be_followed (self, next))
            continue;
          if (!may_be_followed (self, task) && !may_be_followed (self, next))
            return FALSE;
          task = may_be_followed (self, task) ? task : next;
        }
      else if ((role != THR_ROLE_EXEC && role != THR_ROLE_EXIT) || !may_be_followed (self, task))
        continue;

      get_findings (self, source)->n_followed += !(self->task_flags[task] & TASK_FOLLOWED);
      self->task_flags[task] |= TASK_FOLLOWED;
    }
  return TRUE;
}

static gboolean
is_narrowed (const Findings *findings, const ThrSource *source)
{
  guint64 count = findings->n_contradictions;

  if (says_it_lacks_switches (source)
      || (count >= MIN_FREQUENT_CONTRADICTIONS
          && count * RUNS_PER_FREQUENT_CONTRADICTION >= findings->n_runs))
    return TRUE;
  return count > 0 && findings->fits_task_filter
         && count * FOLLOWED_TASKS_PER_CONTRADICTION >= findings->n_followed;
}

static void
add_message (GPtrArray *messages, const ThrSource *source, const char *text)
{
  g_ptr_array_add (messages, thr_format_file_message (thr_input_get_path (source->input), text));
}

static void
tell_user (const Audit *self, const ThrSource *source)
{
  const Findings *findings = get_findings (self, source);
  const ThrTrace *trace = self->trace;
  g_autofree char *time = NULL, *text = NULL;

  if (findings->is_narrowed)
    {
      add_message (trace->notices, source,
                   findings->fits_task_filter
                       ? _ ("It has the switches of only some tasks, so when the others ran is not known")
                       : _ ("It has only some of the switches, so when tasks ran is not known"));
      return;
    }

  if (source->narrowing & THR_NARROWED_BY_CPU)
    add_message (trace->notices, source,
                 _ ("It has only some of the CPUs, so what tasks did on the others is not known"));
  if (findings->n_contradictions == 0)
    return;

  time = thr_time_format (trace->time_unit, thr_trace_get_entry_time (trace, findings->first_contradiction));
  text = g_strdup_printf (
      ngettext ("A switch is missing in %llu place, on CPU %u after %s",
                "Switches are missing in %llu places, first on CPU %u after %s", findings->n_contradictions),
      (unsigned long long) findings->n_contradictions, trace->cpus[findings->first_cpu].number, time);
  add_message (trace->warnings, source, text);
}

static void
judge_files (const Audit *self)
{
  ThrTrace *trace = self->trace;

  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (trace->sources, i);
      Findings *findings = &self->findings[i];

      /* Where all CPUs are mixed as one, contradictions mean nothing. */
      if (!source->scheduler.has_switches || source->lacks_cpus)
        continue;

      if (findings->n_contradictions > 0 || says_it_lacks_switches (source))
        {
          findings->fits_task_filter = find_followed_tasks (self, source);
          findings->is_narrowed = is_narrowed (findings, source);
          findings->is_surely_narrowed = findings->is_narrowed
                                         && (says_it_lacks_switches (source)
                                             || findings->n_contradictions >= MIN_FREQUENT_CONTRADICTIONS);
        }
      tell_user (self, source);
    }

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      const Findings *findings = get_findings (self, trace->tasks[task].source);

      trace->tasks[task].is_partly_seen =
          findings->is_narrowed && !(findings->fits_task_filter && (self->task_flags[task] & TASK_FOLLOWED));
    }
}

static void
erase_unknown_runs (gsize id, guint worker, gpointer data)
{
  const Audit *self = data;
  const ThrTrace *trace = self->trace;
  const ThrSource *source = trace->cpus[id].source;
  ThrCpuRuns *runs = &trace->cpus[id].runs;
  gboolean distrusts_all = source->lacks_cpus && !runs->inferred;
  gboolean distrusts_some = get_findings (self, source)->is_narrowed && !runs->inferred;
  g_autoptr (ThrBitmap) contradicted = g_steal_pointer (&runs->unknown);

  runs->unknown = thr_bitmap_new (runs->length);
  for (guint32 run = 0; run < runs->length; run++)
    {
      ThrTaskId task;

      /* Usually only the contradicted ones need a look. */
      if (!distrusts_all && !distrusts_some && !self->has_taskless_runs
          && (run = thr_bitmap_next (contradicted, run)) == THR_BITMAP_NONE)
        break;

      task = thr_cpu_runs_get_task (runs, run);

      if (task >= trace->n_tasks)
        thr_bitmap_set (runs->unknown, run);
      else if (distrusts_all || (distrusts_some && trace->tasks[task].is_partly_seen)
               || thr_bitmap_get (contradicted, run))
        {
          thr_bitmap_set (runs->unknown, run);
          thr_cpu_runs_set_task (runs, run, THR_TASK_NONE);
        }
    }
  thr_bitmap_index (runs->unknown);

  if (contradicted->n_set > 0 && !source->lacks_cpus && !get_findings (self, source)->is_surely_narrowed)
    runs->contradicted = g_steal_pointer (&contradicted);
}

/* The last step of making the runs. It fills in their `unknown` and the tasks' `is_partly_seen`,
 * and warns of a file that lacks switches. */
static gboolean
audit_runs (ThrTrace *trace, gboolean has_taskless_runs, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *switches = g_new (guint8, trace->types->len);
  g_autofree guint *task_flags = g_new0 (guint, trace->n_tasks);
  g_autofree Findings *findings = g_new0 (Findings, trace->sources->len);
  Audit self = { trace, switches, task_flags, findings, has_taskless_runs };

  for (guint type = 0; type < trace->types->len; type++)
    switches[type] = thr_trace_get_type (trace, type)->role == THR_ROLE_SWITCH;
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    trace->cpus[cpu].runs.unknown = thr_bitmap_new (trace->cpus[cpu].runs.length);

  if (!thr_parallel_for (thr_count_pieces (thr_entries_count_blocks (&trace->entries), BLOCKS_PER_PIECE),
                         check_piece, &self, cancellable, error))
    return FALSE;

  check_cpus_without_switches (&self);
  check_last_runs (&self);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    count_contradictions (&self, cpu);

  judge_files (&self);
  return thr_parallel_for (trace->n_cpus, erase_unknown_runs, &self, cancellable, error);
}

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
  gint has_switch_to_nobody;
  GArray **extra_runs; /* for each CPU */

  /* Each piece of the entries is visited twice: to count its runs, and to write them. */
  gsize blocks_per_piece;
  gboolean is_writing;
  guint32 *positions; /* for each piece, for each CPU */
} Tracker;

/* One worker's, for one block at a time. */
typedef struct
{
  guint8 reasons[THR_BLOCK_LENGTH]; /* by the code of a kind */
  ThrCpuId cpus[THR_BLOCK_LENGTH];  /* likewise */
  guint16 starts[THR_BLOCK_LENGTH];
  ThrTaskId last_tasks[]; /* by CPU */
} Scratch;

/* Lists the entries that start runs, without a branch that the data could mispredict. */
static guint
find_inferred_starts (ThrEntryBlock block, Scratch *scratch)
{
  guint n_starts = 0;

  for (guint i = 0; i < block.length; i++)
    {
      ThrTaskId *last_task = &scratch->last_tasks[scratch->cpus[block.kind[i]]];
      ThrTaskId task = block.tasks[block.task[i]];

      scratch->starts[n_starts] = i;
      n_starts += (scratch->reasons[block.kind[i]] & ~(*last_task == task ? REASON_NEW_TASK : 0)) != 0;
      *last_task = task;
    }
  return n_starts;
}

static void
write_runs (Tracker *self, ThrEntryBlock block, const Scratch *scratch, guint n_starts, guint32 *positions)
{
  const ThrCpu *cpus = self->trace->cpus;

  for (guint i = 0; i < n_starts; i++)
    {
      guint place = scratch->starts[i], kind = block.kind[place];
      const ThrCpuRuns *runs = &cpus[scratch->cpus[kind]].runs;
      guint32 run = positions[scratch->cpus[kind]]++;
      ThrTaskId task =
          block.tasks[(scratch->reasons[kind] & REASON_SWITCH ? block.subject : block.task)[place]];

      runs->start[run] = block.first + place;
      thr_cpu_runs_set_task (runs, run, task);
      if (G_UNLIKELY (task == THR_TASK_NONE))
        g_atomic_int_set (&self->has_switch_to_nobody, TRUE);
    }
}

static void
scan_block (Tracker *self, ThrEntryBlock block, Scratch *scratch, guint32 *positions)
{
  guint n_starts;

  for (guint code = 0; code < block.n_kinds; code++)
    {
      const ThrEntryKind *kind = &block.kinds[code];

      scratch->cpus[code] = self->trace->streams[kind->stream].cpu;
      scratch->reasons[code] =
          (self->type_reasons[kind->type] | REASON_NEW_TASK | (kind->detail & REASON_AFTER_GAP))
          & self->stream_reasons[kind->stream];
    }

  if (!self->is_writing && !self->infers_runs)
    {
      for (guint code = 0; code < block.n_kinds; code++)
        positions[scratch->cpus[code]] += scratch->reasons[code] != 0 ? block.kinds[code].n_entries : 0;
      return;
    }

  n_starts = self->infers_runs ? find_inferred_starts (block, scratch)
                               : thr_entry_block_select (&block, scratch->reasons, scratch->starts);
  if (self->is_writing)
    write_runs (self, block, scratch, n_starts, positions);
  else
    for (guint i = 0; i < n_starts; i++)
      positions[scratch->cpus[block.kind[scratch->starts[i]]]]++;
}

static void
scan_piece (gsize piece, guint worker, gpointer data)
{
  Tracker *self = data;
  const ThrTrace *trace = self->trace;
  gsize end = MIN ((piece + 1) * self->blocks_per_piece, thr_entries_count_blocks (&trace->entries));
  gsize row_size = trace->n_cpus * sizeof (guint32);
  g_autofree guint32 *positions = g_memdup2 (&self->positions[piece * trace->n_cpus], row_size);
  g_autofree Scratch *scratch = g_malloc (sizeof *scratch + row_size);

  memset (scratch->last_tasks, 0xff, row_size);
  for (gsize index = piece * self->blocks_per_piece; index < end; index++)
    scan_block (self, thr_entries_get_block (&trace->entries, index), scratch, positions);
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
    else if (trace->cpus[trace->streams[i].cpu].runs.inferred
             && thr_cpu_is_real (&trace->cpus[trace->streams[i].cpu]))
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

  /* Kinds are listed in the order of their first entries. */
  for (gsize index = 0; n_wanted > 0; index++)
    {
      ThrEntryBlock block = thr_entries_get_block (&trace->entries, index);

      for (guint code = 0, place = 0; code < block.n_kinds; code++)
        {
          const ThrEntryKind *kind = &block.kinds[code];
          ThrCpuId cpu = trace->streams[kind->stream].cpu;

          if (!is_wanted[cpu])
            continue;

          is_wanted[cpu] = FALSE;
          n_wanted--;
          while (block.kind[place] != code)
            place++;
          if (!self->type_reasons[kind->type] && !(kind->detail & REASON_AFTER_GAP))
            add_extra_run (self, cpu, block.first + place, block.tasks[block.task[place]]);
        }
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

      if (self->stream_reasons[gap->stream] != 0 && thr_trace_get_entry_time (trace, start) < gap->end)
        add_extra_run (self, trace->streams[gap->stream].cpu, start, THR_TASK_LOST);
    }
}

/* Turns the counts into positions, which leave room for the extra runs at the front. */
static gboolean
allocate_runs (Tracker *self, gsize n_pieces, GError **error)
{
  ThrTrace *trace = self->trace;
  gboolean is_narrow = trace->n_tasks + THR_TASK_BIAS <= G_MAXUINT16;
  ThrEntryId *starts;
  gsize total = 0, first = 0;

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

  if (!thr_region_reserve (&trace->run_memory,
                           total * (sizeof (ThrEntryId) + (is_narrow ? sizeof (guint16) : sizeof (guint32))),
                           error))
    return FALSE;

  starts = trace->run_memory.data;
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrCpuRuns *runs = &trace->cpus[cpu].runs;

      runs->start = starts + first;
      runs->narrow_tasks = is_narrow ? (guint16 *) (starts + total) + first : NULL;
      runs->wide_tasks = is_narrow ? NULL : starts + total + first;
      first += runs->length;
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
          thr_cpu_runs_set_task (runs, to, thr_cpu_runs_get_task (runs, from));
        }
      runs->start[to] = extra.start;
      thr_cpu_runs_set_task (runs, to, extra.task);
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
  gsize n_blocks = thr_entries_count_blocks (&trace->entries);
  gsize blocks_per_piece = MAX (n_blocks / MAX_PIECES, 2);
  gsize n_pieces = thr_count_pieces (n_blocks, blocks_per_piece);
  g_autofree guint8 *type_reasons = g_new0 (guint8, trace->types->len);
  g_autofree guint8 *stream_reasons = g_new0 (guint8, trace->n_streams);
  g_autofree guint32 *positions = g_new0 (guint32, n_pieces * trace->n_cpus);
  g_autoptr (GPtrArray) extra_runs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Tracker self = {
    .trace = trace,
    .type_reasons = type_reasons,
    .stream_reasons = stream_reasons,
    .blocks_per_piece = blocks_per_piece,
    .positions = positions,
  };

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    g_ptr_array_add (extra_runs, g_array_new (FALSE, FALSE, sizeof (ExtraRun)));
  self.extra_runs = (GArray **) extra_runs->pdata;

  return track (&self, n_pieces, cancellable, error)
         && audit_runs (trace, trace->gaps->len > 0 || self.has_switch_to_nobody, cancellable, error);
}
