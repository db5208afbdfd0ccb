/* Adds up how long each CPU was busy, idle, and in interrupts. */

#include "core/base/parallel.h"
#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrPlace place; /* the longest run of a task */
  gint64 number, source;
  double load;
  ThrTime busy, idle, unknown;
  ThrTime irq, softirq;
  gint64 switches;
} Row;

typedef struct
{
  const ThrTracks *tracks;
  ThrScope scope;
  GCancellable *cancellable;
  Row *rows; /* by ThrCpuId */
} Job;

/* A run also starts where a CPU is first seen, and after lost events. */
static gboolean
starts_with_switch (const ThrTrace *trace, const ThrCpuRuns *runs, guint32 run)
{
  return runs->task[run] != THR_TASK_LOST
         && thr_trace_get_entry_type (trace, runs->start[run])->role == THR_ROLE_SWITCH;
}

static void
add_runs (const Job *job, ThrCpuId cpu, Row *row)
{
  const ThrTrace *trace = job->scope.trace;
  const ThrCpuRuns *runs = &trace->cpus[cpu].runs;
  guint32 first = thr_cpu_runs_count_before (runs, job->scope.first_entry);
  guint32 end = thr_cpu_runs_count_before (runs, job->scope.end_entry);

  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrTaskId task = runs->task[i];
      ThrTime start, stop;

      row->switches += i >= first && starts_with_switch (trace, runs, i);
      if (task >= trace->n_tasks || trace->tasks[task].pid == THR_PID_UNKNOWN)
        continue;

      thr_trace_get_run_times (trace, cpu, i, &start, &stop);
      if (thr_task_is_idle (&trace->tasks[task]))
        row->idle += thr_scope_overlap (&job->scope, start, stop);
      else
        {
          row->busy += thr_scope_overlap (&job->scope, start, stop);
          thr_scope_offer_place (&job->scope, &row->place, start, stop, runs->start[i]);
        }
    }
}

/* THR_SHEET_NONE if the CPU logged none of that kind. */
static ThrTime
add_up_interrupts (const Job *job, ThrCpuId cpu, ThrSliceKind kind)
{
  const ThrSliceTrack *track = thr_tracks_find_cpu_slices (job->tracks, cpu, kind);
  ThrTime total = 0;
  guint32 first, end;

  if (track == NULL)
    return THR_SHEET_NONE;

  first = thr_slice_track_count_before (track, 0, job->scope.from, 0);
  end = thr_slice_track_count_before (track, 0, job->scope.to, first);
  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrSlice slice = thr_slice_track_get (track, 0, i);

      if (slice.ending == THR_SLICE_CLOSED)
        total += thr_scope_overlap (&job->scope, slice.start, slice.end);
    }
  return total;
}

static void
measure_cpu (gsize id, guint worker, gpointer data)
{
  const Job *job = data;
  const ThrCpu *cpu = &job->scope.trace->cpus[id];
  Row row = { .place = THR_PLACE_NONE, .number = cpu->number, .source = cpu->source->index };

  if (!cpu->runs.inferred && cpu->runs.length > 0)
    add_runs (job, id, &row);

  thr_scope_offer_place (&job->scope, &row.place, job->scope.from, job->scope.from, THR_ENTRY_NONE);
  row.place.cpu = (int) id;
  row.unknown = job->scope.to - job->scope.from - row.busy - row.idle;

  /* Of a recording of some tasks, the known time is only theirs, and no sample of the rest. */
  row.load =
      thr_share (row.busy, job->scope.trace->tasks[cpu->idle_task].is_partly_seen ? 0 : row.busy + row.idle);
  row.irq = add_up_interrupts (job, id, THR_SLICE_IRQ);
  row.softirq = add_up_interrupts (job, id, THR_SLICE_SOFTIRQ);
  job->rows[id] = row;
}

static void
fill_cpus (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  g_autofree Row *rows = g_new0 (Row, trace->n_cpus);
  Job job = { query->tracks, thr_scope_for_query (query), cancellable, rows };

  if (thr_parallel_for (trace->n_cpus, measure_cpu, &job, cancellable, NULL))
    g_array_append_vals (sheet->rows, rows, trace->n_cpus);
}

static const ThrSheetColumn columns[] = {
  { "cpu", N_ ("CPU"), THR_SHEET_ID, offsetof (Row, number) },
  /* Translators: a noun: the share of its time in which a CPU was busy. */
  { "load", N_ ("Load"), THR_SHEET_SHARE, offsetof (Row, load) },
  { "busy", N_ ("Busy"), THR_SHEET_DURATION, offsetof (Row, busy) },
  { "idle", N_ ("Idle"), THR_SHEET_DURATION, offsetof (Row, idle) },
  { "unknown", N_ ("Unknown"), THR_SHEET_DURATION, offsetof (Row, unknown) },
  { "switches", N_ ("Switches"), THR_SHEET_COUNT, offsetof (Row, switches) },
  { "irq", N_ ("In Interrupts"), THR_SHEET_DURATION, offsetof (Row, irq) },
  { "softirq", N_ ("In Softirqs"), THR_SHEET_DURATION, offsetof (Row, softirq) },
  { "source", NULL, THR_SHEET_ID, offsetof (Row, source) },
};

const ThrStatistic thr_cpu_statistic = {
  { "cpus", N_ ("CPUs"), N_ ("The trace names no CPU."), columns, G_N_ELEMENTS (columns), sizeof (Row) },
  THR_TRACKS_INTERRUPTS,
  fill_cpus,
};
