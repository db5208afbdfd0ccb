/* Finds the runs that an event contradicts, and then judges from them how each file was narrowed. */

#include "core/track/run-audit.h"

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <glib/gi18n.h>

#define ENTRIES_PER_PIECE ((gsize) 256 << 10)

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
} Audit;

static Findings *
get_findings (const Audit *self, const ThrSource *source)
{
  return &self->findings[source->index];
}

static gboolean
is_switch (const Audit *self, ThrEntryId entry)
{
  return self->is_switch[self->trace->entries.type[entry]];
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
  return is_switch (self, runs->start[run]) && runs->task[run] != THR_TASK_LOST;
}

/* @intruder was seen where the task of @run should have been. */
static void
contradict (const Audit *self, const ThrCpuRuns *runs, guint32 run, ThrTaskId intruder)
{
  __atomic_fetch_or (&runs->unknown->words[run / 64], G_GUINT64_CONSTANT (1) << run % 64, __ATOMIC_RELAXED);
  if (!began_with_switch (self, runs, run))
    return;

  g_atomic_int_or (&self->task_flags[runs->task[run]], TASK_CONTRADICTED);
  g_atomic_int_or (&self->task_flags[intruder], TASK_CONTRADICTED);
}

/* A task logs events until the kernel has finished switching away from it, as at @start. */
static gboolean
belongs_to_switch (const Audit *self, ThrEntryId start, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;

  if (!is_switch (self, start))
    return FALSE;
  if (is_switch (self, entry))
    return thr_switch_is_repeated (self->trace, start, entry);
  return entries->task[entry] == entries->task[start];
}

/* Only the scheduler's own stream is sure to be in step with its switches, and some tools
 * add markers under any pid. */
static gboolean
shows_who_ran (const ThrTrace *trace, ThrEntryId entry)
{
  return trace->streams[trace->entries.stream[entry]].has_switches
         && thr_trace_get_entry_type (trace, entry)->role != THR_ROLE_PRINT
         && names_a_task (trace, trace->entries.task[entry]);
}

/* Checks @entry against the run that it falls in. Returns whether further events of its task
 * need no check, until the next switch. */
G_GNUC_NO_INLINE static gboolean
check_entry (const Audit *self, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  const ThrCpuRuns *runs = &trace->cpus[thr_trace_get_entry_cpu (trace, entry)].runs;
  ThrTaskId task = trace->entries.task[entry];
  guint32 run;

  if (runs->inferred || (trace->entries.detail[entry] & THR_DETAIL_AFTER_GAP))
    return runs->inferred;
  if (!is_switch (self, entry) && !shows_who_ran (trace, entry))
    return FALSE;

  run = thr_cpu_runs_count_before (runs, entry) - 1;
  if (run == THR_RUN_NONE || !names_a_task (trace, runs->task[run])
      || trace->tasks[runs->task[run]].pid == trace->tasks[task].pid
      || trace->tasks[runs->task[run]].successor == task)
    return TRUE;
  if (belongs_to_switch (self, runs->start[run], entry)
      || (!names_a_task (trace, task) && !began_with_switch (self, runs, run)))
    return FALSE;

  contradict (self, runs, run, task);
  return TRUE;
}

static void
check_piece (gsize piece, guint worker, gpointer data)
{
  const Audit *self = data;
  const ThrEntries entries = self->trace->entries;
  const ThrStream *streams = self->trace->streams;
  const guint8 *switches = self->is_switch;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, entries.length);
  g_autofree ThrTaskId *checked = g_new (ThrTaskId, self->trace->n_cpus);

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    checked[cpu] = THR_TASK_NONE;

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end; entry++)
    {
      ThrCpuId cpu = streams[entries.stream[entry]].cpu;
      ThrTaskId task = checked[cpu];
      ThrTaskId switch_mask = -(ThrTaskId) switches[entries.type[entry]];

      if (G_UNLIKELY (entries.task[entry] != task))
        task = check_entry (self, entry) ? entries.task[entry] : THR_TASK_NONE;

      /* Without a branch, which the data would mispredict. */
      checked[cpu] = (entries.subject[entry] & switch_mask) | (task & ~switch_mask);
    }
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
      ThrTaskId task = cpu->runs.length > 0 && !cpu->runs.inferred ? cpu->runs.task[last] : THR_TASK_NONE;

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
        ThrTaskId task = cpu->runs.task[run];
        const ThrCpuRuns *other = task < trace->n_tasks ? last_runs[task] : NULL;

        if (other != NULL && other != &cpu->runs && began_with_switch (self, &cpu->runs, run)
            && trace->entries.time[cpu->runs.start[run]]
                   > trace->entries.time[other->start[other->length - 1]])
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
    if (runs->task[run] != runs->task[run - 1] && names_a_task (self->trace, runs->task[run])
        && names_a_task (self->trace, runs->task[run - 1]))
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
    if (is_recorded[cpu] && trace->cpus[cpu].runs.inferred)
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
      ThrTaskId task = trace->entries.task[entry];

      if (role == THR_ROLE_SWITCH)
        {
          ThrTaskId next = trace->entries.subject[entry];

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

  time = thr_time_format (trace->time_unit, trace->entries.time[findings->first_contradiction]);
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
      ThrTaskId task = runs->task[run];

      if (task >= trace->n_tasks)
        thr_bitmap_set (runs->unknown, run);
      else if (distrusts_all || (distrusts_some && trace->tasks[task].is_partly_seen)
               || thr_bitmap_get (contradicted, run))
        {
          thr_bitmap_set (runs->unknown, run);
          runs->task[run] = THR_TASK_NONE;
        }
    }
  thr_bitmap_index (runs->unknown);

  if (contradicted->n_set > 0 && !source->lacks_cpus && !get_findings (self, source)->is_surely_narrowed)
    runs->contradicted = g_steal_pointer (&contradicted);
}

gboolean
thr_audit_runs (ThrTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *switches = g_new (guint8, trace->types->len);
  g_autofree guint *task_flags = g_new0 (guint, trace->n_tasks);
  g_autofree Findings *findings = g_new0 (Findings, trace->sources->len);
  Audit self = { trace, switches, task_flags, findings };

  for (guint type = 0; type < trace->types->len; type++)
    switches[type] = thr_trace_get_type (trace, type)->role == THR_ROLE_SWITCH;
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    trace->cpus[cpu].runs.unknown = thr_bitmap_new (trace->cpus[cpu].runs.length);

  if (!thr_parallel_for (thr_count_pieces (trace->entries.length, ENTRIES_PER_PIECE), check_piece, &self,
                         cancellable, error))
    return FALSE;

  check_cpus_without_switches (&self);
  check_last_runs (&self);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    count_contradictions (&self, cpu);

  judge_files (&self);
  return thr_parallel_for (trace->n_cpus, erase_unknown_runs, &self, cancellable, error);
}
