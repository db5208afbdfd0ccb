/* The tables of statistics, a section each, over a range of time. */

#include "core/analysis/statistics.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/base/parallel.h"

#include <glib/gi18n.h>

/* A query's range, as times and as entries. */
typedef struct
{
  const ThrTrace *trace;
  ThrTime from, to; /* within the trace */
  ThrEntryId first_entry, end_entry;
} Scope;

static inline ThrTime
place_get_length (const ThrPlace *self)
{
  return self->end - self->start;
}

/* How much of the interval from @start to @end is in the range. */
static inline ThrTime
scope_overlap (const Scope *self, ThrTime start, ThrTime end)
{
  return MAX (MIN (end, self->to) - MAX (start, self->from), 0);
}

/* Moves @place to that part of the interval if it is longer, and returns whether it did. */
static inline gboolean
scope_offer_place (const Scope *self, ThrPlace *place, ThrTime start, ThrTime end, ThrEntryId entry)
{
  ThrTime length = scope_overlap (self, start, end);

  if (length <= place_get_length (place))
    return FALSE;

  place->start = CLAMP (start, self->from, self->to);
  place->end = place->start + length;
  place->entry = entry;
  return TRUE;
}

static inline gboolean
query_lists_task (const ThrStatisticsQuery *query, ThrTaskId task)
{
  return query->tasks == NULL || task == THR_TASK_NONE || query->tasks[task] != 0;
}

/* Adds up how long each CPU was busy, idle, and in interrupts. */

typedef struct
{
  ThrPlace place; /* the longest run of a task */
  gint64 number, source;
  double load;
  ThrTime busy, idle, unknown;
  ThrTime irq, softirq;
  gint64 switches;
} CpusRow;

typedef struct
{
  const ThrTracks *tracks;
  Scope scope;
  GCancellable *cancellable;
  CpusRow *rows; /* by ThrCpuId */
} CpusJob;

/* A run also starts where a CPU is first seen, and after lost events. */
static gboolean
starts_with_switch (const ThrTrace *trace, const ThrCpuRuns *runs, guint32 run)
{
  return thr_cpu_runs_get_task (runs, run) != THR_TASK_LOST
         && thr_trace_get_entry_type (trace, runs->start[run])->role == THR_ROLE_SWITCH;
}

static void
add_runs (const CpusJob *job, ThrCpuId cpu, CpusRow *row)
{
  const ThrTrace *trace = job->scope.trace;
  const ThrCpuRuns *runs = &trace->cpus[cpu].runs;
  guint32 first = thr_cpu_runs_count_before (runs, job->scope.first_entry);
  guint32 end = thr_cpu_runs_count_before (runs, job->scope.end_entry);

  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrTaskId task = thr_cpu_runs_get_task (runs, i);
      ThrTime start, stop;

      row->switches += i >= first && starts_with_switch (trace, runs, i);
      if (task >= trace->n_tasks || trace->tasks[task].pid == THR_PID_UNKNOWN)
        continue;

      thr_trace_get_run_times (trace, cpu, i, &start, &stop);
      if (thr_task_is_idle (&trace->tasks[task]))
        row->idle += scope_overlap (&job->scope, start, stop);
      else
        {
          row->busy += scope_overlap (&job->scope, start, stop);
          scope_offer_place (&job->scope, &row->place, start, stop, runs->start[i]);
        }
    }
}

/* THR_CELL_EMPTY if the CPU logged none of that kind. */
static ThrTime
add_up_interrupts (const CpusJob *job, ThrCpuId cpu, const ThrTrackClass *class)
{
  const ThrSliceTrack *track = thr_tracks_find_cpu_slices (job->tracks, cpu, class);
  ThrTime total = 0;
  guint32 first, end;

  if (track == NULL)
    return THR_CELL_EMPTY;

  first = thr_slice_track_count_before (track, 0, job->scope.from, 0);
  end = thr_slice_track_count_before (track, 0, job->scope.to, first);
  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrSlice slice = thr_slice_track_get (track, 0, i);

      if (slice.ending == THR_SLICE_CLOSED)
        total += scope_overlap (&job->scope, slice.start, slice.end);
    }
  return total;
}

static void
measure_cpu (gsize id, guint worker, gpointer data)
{
  const CpusJob *job = data;
  const ThrCpu *cpu = &job->scope.trace->cpus[id];
  CpusRow row = { .place = THR_PLACE_NONE, .number = cpu->number, .source = cpu->source->index };

  if (!cpu->runs.inferred && cpu->runs.length > 0)
    add_runs (job, id, &row);

  scope_offer_place (&job->scope, &row.place, job->scope.from, job->scope.from, THR_ENTRY_NONE);
  row.place.cpu = (int) id;
  row.unknown = job->scope.to - job->scope.from - row.busy - row.idle;

  /* Of a recording of some tasks, the known time is only theirs, and no sample of the rest. */
  row.load =
      thr_share (row.busy, job->scope.trace->tasks[cpu->idle_task].is_partly_seen ? 0 : row.busy + row.idle);
  row.irq = add_up_interrupts (job, id, &thr_irq_track);
  row.softirq = add_up_interrupts (job, id, &thr_softirq_track);
  job->rows[id] = row;
}

static Scope
scope_for_query (const ThrStatisticsQuery *query)
{
  Scope self = { .trace = query->tracks->trace };

  thr_statistics_query_get_times (query, &self.from, &self.to);
  self.first_entry = thr_entries_find_time (&self.trace->entries, query->from);
  self.end_entry = thr_entries_find_time (&self.trace->entries, MAX (query->from, query->to));
  return self;
}

static void
fill_cpus (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  g_autofree CpusRow *rows = g_new0 (CpusRow, trace->n_cpus);
  CpusJob job = { query->tracks, scope_for_query (query), cancellable, rows };

  if (thr_parallel_for (trace->n_cpus, measure_cpu, &job, cancellable, NULL))
    for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
      if (thr_cpu_is_real (&trace->cpus[cpu]))
        g_array_append_val (table->rows, rows[cpu]);
}

static const ThrTableColumn cpus_columns[] = {
  { "cpu", N_ ("CPU"), THR_CELL_ID, offsetof (CpusRow, number) },
  /* Translators: a noun: the share of its time in which a CPU was busy. */
  { "load", N_ ("Load"), THR_CELL_SHARE, offsetof (CpusRow, load), .has_bars = TRUE },
  { "busy", N_ ("Busy"), THR_CELL_DURATION, offsetof (CpusRow, busy) },
  { "idle", N_ ("Idle"), THR_CELL_DURATION, offsetof (CpusRow, idle) },
  { "unknown", N_ ("Unknown"), THR_CELL_DURATION, offsetof (CpusRow, unknown) },
  { "switches", N_ ("Switches"), THR_CELL_COUNT, offsetof (CpusRow, switches) },
  { "irq", N_ ("In Interrupts"), THR_CELL_DURATION, offsetof (CpusRow, irq) },
  { "softirq", N_ ("In Softirqs"), THR_CELL_DURATION, offsetof (CpusRow, softirq) },
  { "source", NULL, THR_CELL_ID, offsetof (CpusRow, source) },
};

const ThrStatistic thr_cpu_statistic = {
  { "cpus", N_ ("CPUs"), N_ ("The trace names no CPU."), cpus_columns, G_N_ELEMENTS (cpus_columns),
    sizeof (CpusRow) },
  THR_TRACKS_INTERRUPTS,
  fill_cpus,
};

/* Counts the events of each type. */

typedef struct
{
  ThrPlace place; /* the first of them */
  const char *name, *system;
  gint64 count, source;
  double share;
  ThrCell rate;
} Row;

typedef struct
{
  guint32 count;
  ThrEntryId first;
} Tally;

/* Returns how many there are in all. */
static guint32
count_events (const ThrStatisticsQuery *query, const Scope *scope, Tally *tallies, GCancellable *cancellable)
{
  const ThrTrace *trace = scope->trace;
  guint32 total = 0;

  for (ThrEntryId entry = scope->first_entry;
       entry < scope->end_entry && !thr_should_stop (entry, cancellable); entry++)
    {
      Tally *tally = &tallies[thr_trace_get_entry_type_id (trace, entry)];

      if (query->tasks != NULL && query->tasks[thr_trace_get_entry_task_id (trace, entry)] == 0)
        continue;
      if (tally->count++ == 0)
        tally->first = entry;
      total++;
    }
  return total;
}

static ThrCell
label_rate (ThrTable *table, double rate)
{
  if (isnan (rate))
    return (ThrCell){ { THR_VALUE_NONE } };
  return (ThrCell){ { THR_VALUE_REAL, .as_real = rate },
                    thr_table_take_text (table, g_strdup_printf ("%'.1f", rate)) };
}

/* Type ids may differ from one load to the next. */
static int
compare_first_entries (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Row *) a)->place.entry, ((const Row *) b)->place.entry);
}

static int
compare_members (gconstpointer a, gconstpointer b, gpointer data)
{
  gsize offset = *(const gsize *) data;

  return THR_COMPARE (G_STRUCT_MEMBER (gint64, b, offset), G_STRUCT_MEMBER (gint64, a, offset));
}

/* Puts the rows with the largest gint64 at @offset first, keeping the order of equal ones. */
static void
rows_sort_largest_first (GArray *rows, gsize offset)
{
  g_array_sort_with_data (rows, compare_members, &offset);
}

static void
fill_events (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  Scope scope = scope_for_query (query);
  g_autofree Tally *tallies = g_new0 (Tally, MAX (trace->types->len, 1));
  guint32 total = count_events (query, &scope, tallies, cancellable);

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, i);
      Row row = { .place = THR_PLACE_NONE, .count = tallies[i].count, .source = type->source->index };

      if (row.count == 0)
        continue;

      row.place.entry = tallies[i].first;
      row.place.start = row.place.end = thr_trace_get_entry_time (trace, row.place.entry);
      row.name = thr_table_copy_text (table, type->name);
      row.system = thr_table_copy_text (table, type->system);
      row.share = thr_share (row.count, total);
      if (trace->time_unit == THR_UNIT_NANOSECONDS)
        row.rate = label_rate (table, thr_share (row.count, scope.to - scope.from) * THR_NS_PER_SECOND);
      thr_table_add_row (table, &row);
    }
  g_array_sort (table->rows, compare_first_entries);
  rows_sort_largest_first (table->rows, offsetof (Row, count));
}

static const ThrTableColumn events_columns[] = {
  { "name", N_ ("Event"), THR_CELL_TEXT, offsetof (Row, name) },
  { "system", N_ ("System"), THR_CELL_TEXT, offsetof (Row, system) },
  { "count", N_ ("Count"), THR_CELL_COUNT, offsetof (Row, count), .has_bars = TRUE },
  { "share", N_ ("Share"), THR_CELL_SHARE, offsetof (Row, share) },
  { "rate", N_ ("Per Second"), THR_CELL_QUANTITY, offsetof (Row, rate) },
  { "source", NULL, THR_CELL_ID, offsetof (Row, source) },
};

const ThrStatistic thr_event_statistic = {
  { "events", N_ ("Events"), N_ ("There are no events here."), events_columns, G_N_ELEMENTS (events_columns),
    sizeof (Row) },
  0,
  fill_events,
};

/* Weighs a counter's values by how long each was held. */

/* Of one counter. The values held for less long share one more row. */
#define MAX_LISTED_VALUES 50

/* Its stay and its place in a hash table, while a counter's values are being told apart. */
#define BYTES_PER_VALUE 96

/* What both tables begin with. */
typedef struct
{
  ThrPlace place;
  const char *name, *owner;
  gint64 pid; /* of the process that it belongs to, if any */
  gint64 source;
} Heading;

typedef struct
{
  Heading heading; /* leads to the maximum */
  gint64 n_samples;
  ThrCell min, mean, max;
} CounterRow;

typedef struct
{
  Heading heading; /* leads to the longest stay */
  ThrCell value;
  ThrTime time;
  double share;
} ValueRow;

/* The samples that hold at some time in the range. */
typedef struct
{
  const ThrCounter *counter;
  Scope scope;
  guint32 first, end;
  guint32 n_taken; /* in the range */
  GCancellable *cancellable;
} Samples;

/* All the time at one value. */
typedef struct
{
  ThrTime time;
  guint32 longest; /* a sample */
} Stay;

static ThrTime
get_end_time (const Samples *self, guint32 sample)
{
  return sample + 1 < self->counter->length ? thr_counter_get_time (self->counter, sample + 1)
                                            : self->counter->owner.source->end;
}

static ThrTime
get_length (const Samples *self, guint32 sample)
{
  return scope_overlap (&self->scope, thr_counter_get_time (self->counter, sample),
                        get_end_time (self, sample));
}

static Heading
make_heading (ThrTable *table, const Samples *samples, guint32 sample)
{
  const ThrCounter *counter = samples->counter;
  Heading heading = {
    THR_PLACE_NONE,
    thr_table_copy_text (table, counter->name),
    thr_table_take_text (table, thr_owner_format (&counter->owner, counter->trace)),
    counter->owner.kind == THR_OWNER_PROCESS ? counter->owner.number : THR_CELL_EMPTY,
    counter->owner.source->index,
  };

  heading.place.counter = counter;
  scope_offer_place (&samples->scope, &heading.place, thr_counter_get_time (counter, sample),
                     get_end_time (samples, sample), thr_counter_get_entry (counter, sample));
  return heading;
}

static ThrCell
label_sample (ThrTable *table, const ThrCounter *counter, guint32 sample)
{
  return (ThrCell){ thr_counter_get_value (counter, sample),
                    thr_table_take_text (table, thr_counter_format_sample (counter, sample)) };
}

/* Idle states are names, and have no mean. */
static ThrCell
label_mean (ThrTable *table, const ThrCounter *counter, double mean)
{
  char *label;

  if (!isfinite (mean) || counter->kind == THR_COUNTER_CPU_IDLE)
    return (ThrCell){ { THR_VALUE_NONE } };

  if (thr_counter_has_unit (counter) || fabs (mean) < 1 || fabs (mean) >= 1e18)
    label = thr_counter_format_real (counter, mean);
  else
    label = g_strdup_printf ("%'.*f", fabs (mean) < 1000 ? 2 : 0, mean);
  return (ThrCell){ { THR_VALUE_REAL, .as_real = mean }, thr_table_take_text (table, label) };
}

static void
add_counter (ThrTable *table, const Samples *samples)
{
  const ThrCounter *counter = samples->counter;
  guint32 lowest = samples->first, highest = samples->first;
  long double weighted = 0;
  ThrTime total = 0;
  CounterRow row;

  for (guint32 i = samples->first; i < samples->end && !thr_should_stop (i, samples->cancellable); i++)
    {
      double value = thr_counter_get_real (counter, i);
      ThrTime length = get_length (samples, i);

      weighted += (long double) value * length;
      total += length;
      lowest = value < thr_counter_get_real (counter, lowest) ? i : lowest;
      highest = value > thr_counter_get_real (counter, highest) ? i : highest;
    }

  row = (CounterRow){
    .heading = make_heading (table, samples, highest),
    .n_samples = samples->n_taken,
    .min = label_sample (table, counter, lowest),
    .mean = label_mean (table, counter, total > 0 ? (double) (weighted / total) : NAN),
    .max = label_sample (table, counter, highest),
  };
  thr_table_add_row (table, &row);
}

/* An array of Stay, longest first. */
static GArray *
find_stays (ThrTable *table, const Samples *samples)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (thr_int64_hash, g_int64_equal); /* each plus 1 */
  GArray *stays = g_array_new (FALSE, FALSE, sizeof (Stay));

  for (guint32 i = samples->first; i < samples->end && !thr_should_stop (i, samples->cancellable); i++)
    {
      ThrNumber *value = &samples->counter->values[i];
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, value));
      Stay visit = { get_length (samples, i), i };

      if (position > 0)
        {
          Stay *stay = &g_array_index (stays, Stay, position - 1);

          stay->time += visit.time;
          stay->longest = visit.time > get_length (samples, stay->longest) ? i : stay->longest;
        }
      else if (visit.time > 0 && thr_table_reserve (table, BYTES_PER_VALUE))
        g_hash_table_insert (positions, value, GUINT_TO_POINTER (g_array_append_val (stays, visit)->len));
    }

  rows_sort_largest_first (stays, offsetof (Stay, time));
  return stays;
}

static void
add_values (ThrTable *table, const Samples *samples)
{
  g_autoptr (GArray) stays = find_stays (table, samples);
  ThrTime total = scope_overlap (&samples->scope, thr_counter_get_time (samples->counter, samples->first),
                                 samples->counter->owner.source->end);
  ThrTime unlisted = total;

  for (guint i = 0; i < stays->len && i <= MAX_LISTED_VALUES; i++)
    {
      const Stay *stay = &g_array_index (stays, Stay, i);
      ValueRow row = { make_heading (table, samples, stay->longest), .time = stay->time };
      guint n_left = stays->len - i;

      if (i < MAX_LISTED_VALUES)
        row.value = label_sample (table, samples->counter, stay->longest);
      else
        {
          row.value.label = thr_table_take_text (
              table, g_strdup_printf (ngettext ("%'u other", "%'u others", n_left), n_left));
          row.time = unlisted;
        }

      unlisted -= row.time;
      row.share = thr_share (row.time, total);
      thr_table_add_row (table, &row);
    }
}

/* Tracks that belong to no thread or process are always listed. */
static gboolean
query_lists_owner (const ThrStatisticsQuery *query, const ThrOwner *owner)
{
  if (owner->kind == THR_OWNER_PROCESS)
    return owner->process != NULL ? query_lists_task (query, owner->process->main_thread)
                                  : query->tasks == NULL;
  return query_lists_task (query, owner->task);
}

static void
counters_fill (ThrTable *table,
               const ThrStatisticsQuery *query,
               void (*add_rows) (ThrTable *, const Samples *),
               GCancellable *cancellable)
{
  Samples samples = { .scope = scope_for_query (query), .cancellable = cancellable };

  if (query->from >= query->to)
    return;

  for (guint i = 0; i < query->tracks->counters->len && table->error == NULL; i++)
    {
      const ThrCounter *counter = g_ptr_array_index (query->tracks->counters, i);
      guint32 n_before = thr_counter_count_before (counter, query->from, 0);

      samples.counter = counter;
      samples.end = thr_counter_count_before (counter, query->to, n_before);
      samples.n_taken = samples.end - n_before;
      samples.first = n_before;
      if (n_before > 0 && (samples.n_taken == 0 || get_length (&samples, n_before - 1) > 0))
        samples.first--;

      if (samples.end > 0 && query->from <= counter->owner.source->end
          && query_lists_owner (query, &counter->owner))
        add_rows (table, &samples);
    }
}

static void
fill_counters (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  counters_fill (table, query, add_counter, cancellable);
}

static void
fill_values (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  counters_fill (table, query, add_values, cancellable);
}

static const ThrTableColumn counter_columns[] = {
  { "track", N_ ("Counter"), THR_CELL_TEXT, offsetof (CounterRow, heading.name) },
  { NULL, N_ ("Group"), THR_CELL_TEXT, offsetof (CounterRow, heading.owner) },
  /* Translators: how many values of a counter, or how many cases of a task or slice, there are. */
  { "samples", N_ ("Samples"), THR_CELL_COUNT, offsetof (CounterRow, n_samples) },
  { "min", N_ ("Minimum"), THR_CELL_QUANTITY, offsetof (CounterRow, min) },
  { "mean", N_ ("Mean"), THR_CELL_QUANTITY, offsetof (CounterRow, mean) },
  { "max", N_ ("Maximum"), THR_CELL_QUANTITY, offsetof (CounterRow, max) },
  { "pid", NULL, THR_CELL_ID, offsetof (CounterRow, heading.pid) },
  { "source", NULL, THR_CELL_ID, offsetof (CounterRow, heading.source) },
};

static const ThrTableColumn value_columns[] = {
  { "track", N_ ("Counter"), THR_CELL_TEXT, offsetof (ValueRow, heading.name) },
  { NULL, N_ ("Group"), THR_CELL_TEXT, offsetof (ValueRow, heading.owner) },
  { "value", N_ ("Value"), THR_CELL_QUANTITY, offsetof (ValueRow, value) },
  { "time", N_ ("Time"), THR_CELL_DURATION, offsetof (ValueRow, time), .has_bars = TRUE },
  { "share", N_ ("Share"), THR_CELL_SHARE, offsetof (ValueRow, share) },
  { "pid", NULL, THR_CELL_ID, offsetof (ValueRow, heading.pid) },
  { "source", NULL, THR_CELL_ID, offsetof (ValueRow, heading.source) },
};

#define NO_COUNTERS                                                                                          \
  N_ ("No counter has a value here. They come from power, devfreq, clock and atrace events.")

const ThrStatistic thr_counter_statistic = {
  { "counters", N_ ("Counters"), NO_COUNTERS, counter_columns, G_N_ELEMENTS (counter_columns),
    sizeof (CounterRow) },
  THR_TRACKS_COUNTERS | THR_TRACKS_MARKERS,
  fill_counters,
};

const ThrStatistic thr_counter_value_statistic = {
  { "counter_values", N_ ("Time at Each Value"), NO_COUNTERS, value_columns, G_N_ELEMENTS (value_columns),
    sizeof (ValueRow) },
  THR_TRACKS_COUNTERS | THR_TRACKS_MARKERS,
  fill_values,
};

/* The rows of the statistics of slices and of interrupts: one for each kind and name. */

/* A slice whose end is not in the trace adds to `unfinished`, and to nothing else. */
typedef struct
{
  ThrPlace place; /* the longest */
  const char *name;
  ThrCell category;
  gint64 count, unfinished;
  gint64 n_timed; /* `count`, and those that reach into the range */
  ThrTime total, self, mean, max;
  const char *longest_in, *longest_in_label; /* the thread, process or CPU of the longest */
} ThrSliceSummary;

typedef struct
{
  const ThrStatisticsQuery *query;
  Scope scope;
  GCancellable *cancellable;
  ThrTable *table;
  GHashTable *rows_by_name; /* of one kind: name -> its place in the table, plus 1 */
  ThrTime whole_length;     /* of the last slice, with those that it resumes */
} SlicesJob;

/* The row of slices that lie inside those of another, and the first of it that may still matter. */
typedef struct
{
  const ThrSliceTrack *track; /* NULL if nothing is nested */
  guint32 depth;
  guint32 next;
} Children;

/* The last that starts before the range may reach into it. */
static guint32
find_first (const SlicesJob *job, const ThrSliceTrack *track, guint32 depth)
{
  guint32 n_before = thr_slice_track_count_before (track, depth, job->scope.from, 0);

  return n_before > 0 ? n_before - 1 : 0;
}

static Children
find_children (const SlicesJob *job, const ThrSliceTrack *track, guint32 depth)
{
  Children children = { NULL };

  if (track->class->nests && depth + 1 < track->n_rows)
    children = (Children){ track, depth + 1 };
  else if (track->class->interrupted_by != NULL && track->owner.cpu != NULL)
    children.track = thr_tracks_find_cpu_slices (
        job->query->tracks, track->owner.cpu - job->scope.trace->cpus, track->class->interrupted_by);

  if (children.track != NULL)
    children.next = find_first (job, children.track, children.depth);
  return children;
}

/* How much of @parent, in the range, its children take. Parents must come in time order. */
static ThrTime
add_up_children (const SlicesJob *job, Children *children, const ThrSlice *parent)
{
  ThrTime total = 0;

  for (; children->track != NULL && children->next < children->track->rows[children->depth].length;
       children->next++)
    {
      ThrSlice child = thr_slice_track_get (children->track, children->depth, children->next);

      total += scope_overlap (&job->scope, MAX (child.start, parent->start), MIN (child.end, parent->end));
      if (child.end > MIN (parent->end, job->scope.to))
        break;
    }
  return total;
}

/* Tracks of one kind share their names, so a name's address identifies it. NULL if memory has run short. */
static ThrSliceSummary *
get_summary (SlicesJob *job, const ThrTrackClass *class, const char *name)
{
  GArray *rows = job->table->rows;
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (job->rows_by_name, name));

  if (position == 0)
    {
      ThrSliceSummary summary = {
        .place = THR_PLACE_NONE,
        .name = thr_table_copy_text (job->table, name),
        .category = thr_cell_from_term (class->category, class->label),
      };

      if (!thr_table_add_row (job->table, &summary))
        return NULL;

      position = rows->len;
      g_hash_table_insert (job->rows_by_name, (gpointer) name, GUINT_TO_POINTER (position));
    }
  return &g_array_index (rows, ThrSliceSummary, position - 1);
}

static void
add_slice (SlicesJob *job, const ThrSliceTrack *track, const ThrSlice *slice, Children *children)
{
  gboolean starts_here = slice->start >= job->query->from;
  gboolean is_closed = slice->ending == THR_SLICE_CLOSED;
  ThrTime length = is_closed ? scope_overlap (&job->scope, slice->start, slice->end) : 0;
  gboolean is_resumed = thr_slice_track_is_resumed (track, slice);
  ThrSliceSummary *summary;

  if (!starts_here && length == 0)
    return;

  summary = get_summary (job, track->class, slice->name);
  if (summary == NULL)
    return;

  summary->count += starts_here && is_closed && !is_resumed;
  summary->n_timed += is_closed && (!is_resumed || job->whole_length == 0);
  job->whole_length = (is_resumed ? job->whole_length : 0) + length;
  summary->max = MAX (summary->max, job->whole_length);
  summary->unfinished += !is_closed;
  if (length > 0)
    {
      thr_total_add (&summary->total, length);
      thr_total_add (&summary->self, length - add_up_children (job, children, slice));
    }

  if (scope_offer_place (&job->scope, &summary->place, slice->start, is_closed ? slice->end : slice->start,
                         slice->start_entry))
    {
      summary->place.task = track->owner.task;
      summary->place.cpu =
          track->owner.cpu != NULL ? (int) (track->owner.cpu - job->scope.trace->cpus) : THR_PLACE_NO_CPU;
      summary->place.track = track;
    }
}

static void
add_track (SlicesJob *job, const ThrSliceTrack *track)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    {
      Children children = find_children (job, track, depth);

      job->whole_length = 0;
      for (guint32 i = find_first (job, track, depth);
           i < track->rows[depth].length && !thr_should_stop (i, job->cancellable); i++)
        {
          ThrSlice slice = thr_slice_track_get (track, depth, i);

          if (slice.start >= job->query->to)
            break;
          add_slice (job, track, &slice, &children);
        }
    }
}

static void
slices_fill (ThrTable *table,
             const ThrStatisticsQuery *query,
             gboolean of_interrupts,
             GCancellable *cancellable)
{
  g_autoptr (GHashTable) rows_by_name = g_hash_table_new (NULL, NULL);
  SlicesJob job = { query, scope_for_query (query), cancellable, table, rows_by_name };

  for (guint rank = 0; rank < query->tracks->classes->len; rank++)
    {
      const ThrTrackClass *class = g_ptr_array_index (query->tracks->classes, rank);

      if (class->is_flags || (class->placement == THR_IN_CPU_LANE) != of_interrupts)
        continue;

      g_hash_table_remove_all (rows_by_name);
      for (guint i = 0; i < query->tracks->slices->len; i++)
        {
          const ThrSliceTrack *track = g_ptr_array_index (query->tracks->slices, i);

          if (track->class == class && query_lists_owner (query, &track->owner))
            add_track (&job, track);
        }
    }

  for (guint i = 0; i < table->rows->len; i++)
    {
      ThrSliceSummary *summary = &g_array_index (table->rows, ThrSliceSummary, i);

      if (summary->n_timed > 0)
        {
          summary->mean = summary->total / summary->n_timed;
          summary->longest_in = thr_table_take_text (
              table, thr_owner_format_untranslated (&summary->place.track->owner, job.scope.trace));
          summary->longest_in_label =
              thr_table_take_text (table, thr_owner_format (&summary->place.track->owner, job.scope.trace));
        }
      else
        summary->mean = summary->max = THR_CELL_EMPTY;
    }
  rows_sort_largest_first (table->rows, offsetof (ThrSliceSummary, total));
}

static void
fill_slices (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  slices_fill (table, query, FALSE, cancellable);
}

static void
fill_interrupts (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  slices_fill (table, query, TRUE, cancellable);
}

static ThrCell
compute_longest_in (gconstpointer row, GString *scratch)
{
  const ThrSliceSummary *summary = row;

  return (ThrCell){ thr_cell_from_text (summary->longest_in).value, summary->longest_in_label };
}

static const ThrTableColumn columns[] = {
  { "name", N_ ("Name"), THR_CELL_TEXT, offsetof (ThrSliceSummary, name) },
  { "category", N_ ("Kind"), THR_CELL_TERM, offsetof (ThrSliceSummary, category) },
  { "count", N_ ("Count"), THR_CELL_COUNT, offsetof (ThrSliceSummary, count) },
  { "total", N_ ("Total"), THR_CELL_DURATION, offsetof (ThrSliceSummary, total), .has_bars = TRUE },
  /* Translators: the time of a slice without those that are nested in it. */
  { "self", N_ ("Self"), THR_CELL_DURATION, offsetof (ThrSliceSummary, self) },
  { "mean", N_ ("Mean"), THR_CELL_DURATION, offsetof (ThrSliceSummary, mean) },
  { "max", N_ ("Maximum"), THR_CELL_DURATION, offsetof (ThrSliceSummary, max) },
  { "unfinished", N_ ("Unfinished"), THR_CELL_COUNT, offsetof (ThrSliceSummary, unfinished) },
  /* Translators: a column for the thread or CPU that had the longest case. */
  { NULL, N_ ("Longest In"), THR_CELL_TEXT, .compute = compute_longest_in },
};

const ThrStatistic thr_slice_statistic = {
  { "slices", N_ ("Slices"),
    N_ ("There are no slices here. They come from atrace markers, system calls and function_graph."), columns,
    G_N_ELEMENTS (columns), sizeof (ThrSliceSummary) },
  THR_TRACKS_SLICES & ~THR_TRACKS_INTERRUPTS,
  fill_slices,
};

const ThrStatistic thr_interrupt_statistic = {
  { "interrupts", N_ ("Interrupts"),
    N_ ("There are no interrupts here. They come from irq and irq_vectors events."), columns,
    G_N_ELEMENTS (columns), sizeof (ThrSliceSummary) },
  THR_TRACKS_INTERRUPTS,
  fill_interrupts,
};

/* Adds up the time that each thread, and each process, spent in each state. */

/* One thread's entries are far apart, so they are fetched this many spans early. */
#define LOOKAHEAD 24

#define NO_CPU (-1)

typedef struct
{
  const ThrStatisticsQuery *query;
  Scope scope;
  GCancellable *cancellable;
  ThrTaskRow *rows; /* by ThrTaskId */
} Job;

/* The range, narrowed to the life of @task. A death that was lost shows only in its being freed. */
static Scope
get_life (const Job *job, ThrTaskId task)
{
  const ThrThreadSpans *spans = &job->query->tracks->states->threads[task];
  const ThrTask *facts = &job->scope.trace->tasks[task];
  const ThrTrace *trace = job->scope.trace;
  Scope life = job->scope;

  life.from =
      CLAMP (MIN (facts->born, thr_trace_get_entry_time (trace, spans->start[0])), life.from, life.to);
  life.to = CLAMP (MAX (MIN (facts->freed, facts->source->end),
                        thr_trace_get_entry_time (trace, spans->start[spans->length - 1])),
                   life.from, life.to);
  return life;
}

static int
find_cpu_before (const ThrTrace *trace, const ThrThreadSpans *spans, guint32 span)
{
  while (span-- > 0)
    if (spans->state[span] == THR_THREAD_RUNNING)
      return thr_trace_get_entry_cpu (trace, spans->start[span]);
  return NO_CPU;
}

/* Counts a span that starts in the range. */
static inline void
count_span (ThrTaskTimes *times, const ThrTrace *trace, guint8 state, ThrEntryId entry, int *last_cpu)
{
  int cpu;

  times->preemptions += state == THR_THREAD_PREEMPTED;
  if (state != THR_THREAD_RUNNING)
    return;

  cpu = thr_trace_get_entry_cpu (trace, entry);
  times->switches += thr_trace_get_entry_type (trace, entry)->role == THR_ROLE_SWITCH;
  times->migrations += *last_cpu != NO_CPU && *last_cpu != cpu;
  *last_cpu = cpu;
}

static inline void
prefetch_span (const ThrTrace *trace, const ThrThreadSpans *spans, guint32 span)
{
  thr_trace_prefetch_entry_time (trace, spans->start[span]);
  if (spans->state[span] == THR_THREAD_RUNNING)
    thr_trace_prefetch_entry_kind (trace, spans->start[span]);
}

/* Fills the counts and the place of @row, and the time in each of the @states. */
static void
walk_spans (const Job *job, ThrTaskId task, ThrTaskRow *row, ThrTime *states)
{
  const ThrTrace *trace = job->scope.trace;
  const ThrThreadSpans *spans = &job->query->tracks->states->threads[task];
  Scope life = get_life (job, task);
  guint32 first = thr_thread_spans_count_before (spans, life.first_entry);
  guint32 end = thr_thread_spans_count_before (spans, life.end_entry);
  int last_cpu = find_cpu_before (trace, spans, first);

  states[THR_THREAD_UNKNOWN] =
      scope_overlap (&life, life.from, thr_trace_get_entry_time (trace, spans->start[0]));

  for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, job->cancellable); i++)
    {
      ThrTime start = thr_trace_get_entry_time (trace, spans->start[i]);
      ThrTime stop = i + 1 < spans->length ? thr_trace_get_entry_time (trace, spans->start[i + 1]) : life.to;

      if (end - i > LOOKAHEAD)
        prefetch_span (trace, spans, i + LOOKAHEAD);

      states[spans->state[i]] += scope_overlap (&life, start, stop);
      if (spans->state[i] == THR_THREAD_RUNNING)
        scope_offer_place (&life, &row->place, start, stop, spans->start[i]);
      if (i >= first)
        count_span (&row->times, trace, spans->state[i], spans->start[i], &last_cpu);
    }

  row->times.lifetime = life.to - life.from - states[THR_THREAD_ABSENT];
  scope_offer_place (&life, &row->place, life.from, life.from, THR_ENTRY_NONE);
}

static void
measure_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  ThrTime states[THR_N_THREAD_STATES] = { 0 };
  ThrTaskRow row = { .place = THR_PLACE_NONE, .n_threads.value.as_signed = 1 };

  if (job->query->tracks->states->threads[task].length == 0 || !query_lists_task (job->query, task))
    return;

  walk_spans (job, task, &row, states);
  row.place.task = task;
  row.is_partly_seen = job->scope.trace->tasks[task].is_partly_seen;
  row.times.running = states[THR_THREAD_RUNNING];
  row.times.runnable = states[THR_THREAD_RUNNABLE] + states[THR_THREAD_PREEMPTED];
  row.times.sleeping = states[THR_THREAD_SLEEPING] + states[THR_THREAD_THROTTLED];
  row.times.blocked = states[THR_THREAD_BLOCKED];
  row.times.stopped = states[THR_THREAD_STOPPED];
  row.times.unknown = states[THR_THREAD_UNKNOWN];
  job->rows[task] = row;
}

static void
add_times (ThrTaskTimes *sum, const ThrTaskTimes *times)
{
  thr_total_add (&sum->lifetime, times->lifetime);
  thr_total_add (&sum->running, times->running);
  thr_total_add (&sum->runnable, times->runnable);
  thr_total_add (&sum->sleeping, times->sleeping);
  thr_total_add (&sum->blocked, times->blocked);
  thr_total_add (&sum->stopped, times->stopped);
  thr_total_add (&sum->unknown, times->unknown);
  sum->switches += times->switches;
  sum->preemptions += times->preemptions;
  sum->migrations += times->migrations;
}

static gboolean
is_in_range (const ThrTaskRow *row)
{
  return row->times.lifetime > 0 || row->times.switches > 0 || row->times.preemptions > 0
         || row->times.migrations > 0;
}

/* A thread whose process is not known stands for itself. */
static void
merge_processes (ThrTaskRow *rows, const ThrTrace *trace)
{
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      const ThrProcess *process = trace->tasks[task].process;
      ThrTaskRow *sum;

      if (process == NULL || process->main_thread == task || !is_in_range (&rows[task]))
        continue;

      sum = &rows[process->main_thread];
      if (!is_in_range (sum))
        *sum = (ThrTaskRow){ .place = rows[task].place };
      else if (place_get_length (&rows[task].place) > place_get_length (&sum->place))
        sum->place = rows[task].place;

      sum->n_threads.value.as_signed++;
      sum->is_partly_seen |= rows[task].is_partly_seen;
      add_times (&sum->times, &rows[task].times);
      rows[task] = (ThrTaskRow){ 0 };
    }
}

static ThrCell
label_threads (ThrTable *table, const ThrProcess *process, gint64 count)
{
  if (process == NULL)
    return (ThrCell){ { THR_VALUE_NONE }, _ ("Process not known") };
  return (ThrCell){ { THR_VALUE_SIGNED, .as_signed = count },
                    thr_table_take_text (table, g_strdup_printf ("%'lld", (long long) count)) };
}

static void
name_row (ThrTable *table, ThrTaskRow *row, const ThrTask *task, gboolean by_process)
{
  const ThrProcess *process = task->process;

  row->process_name = process != NULL ? thr_table_copy_text (table, process->name) : NULL;
  row->process_pid = process != NULL ? process->pid : THR_CELL_EMPTY;
  row->name =
      by_process && row->process_name != NULL ? row->process_name : thr_table_copy_text (table, task->name);
  row->pid = by_process && process != NULL ? process->pid : task->pid;
  row->tint = task->tint;
  row->n_threads = label_threads (table, process, row->n_threads.value.as_signed);
  row->source = task->source->index;
}

static void
fill (ThrTable *table, const ThrStatisticsQuery *query, gboolean by_process, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  g_autofree ThrTaskRow *rows = NULL;
  Job job;

  if (!thr_table_reserve (table, (guint64) trace->n_tasks * sizeof *rows))
    return;

  rows = g_new0 (ThrTaskRow, trace->n_tasks);
  job = (Job){ query, scope_for_query (query), cancellable, rows };
  if (!thr_parallel_for (trace->n_tasks, measure_task, &job, cancellable, NULL))
    return;
  if (by_process)
    merge_processes (rows, trace);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_in_range (&rows[task]))
      {
        name_row (table, &rows[task], &trace->tasks[task], by_process);
        rows[task].cpu_share = thr_share (rows[task].times.running,
                                          rows[task].is_partly_seen ? 0 : job.scope.to - job.scope.from);
        thr_table_add_row (table, &rows[task]);
      }
  rows_sort_largest_first (table->rows, offsetof (ThrTaskRow, times.running));
}

static void
fill_tasks (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (table, query, FALSE, cancellable);
}

static void
fill_processes (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (table, query, TRUE, cancellable);
}

/* clang-format off */
#define COMMON_COLUMNS \
  { "cpu_share", N_ ("CPU"), THR_CELL_SHARE, offsetof (ThrTaskRow, cpu_share) }, \
  { "running", N_ ("Running"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.running), .has_bars = TRUE }, \
  { "runnable", N_ ("Runnable"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.runnable) }, \
  { "sleeping", N_ ("Sleeping"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.sleeping) }, \
  { "blocked", N_ ("Blocked"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.blocked) }, \
  { "switches", N_ ("Switches"), THR_CELL_COUNT, offsetof (ThrTaskRow, times.switches) }, \
  { "migrations", N_ ("Migrations"), THR_CELL_COUNT, offsetof (ThrTaskRow, times.migrations) }, \
  { "preemptions", N_ ("Preempted"), THR_CELL_COUNT, offsetof (ThrTaskRow, times.preemptions) }, \
  { "stopped", N_ ("Stopped"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.stopped) }, \
  { "unknown", N_ ("Unknown"), THR_CELL_DURATION, offsetof (ThrTaskRow, times.unknown) }, \
  { "lifetime", NULL, THR_CELL_DURATION, offsetof (ThrTaskRow, times.lifetime) }, \
  { "source", NULL, THR_CELL_ID, offsetof (ThrTaskRow, source) }
/* clang-format on */

static const ThrTableColumn task_columns[] = {
  { "name", N_ ("Task"), THR_CELL_TEXT, offsetof (ThrTaskRow, name),
    .tint_offset = offsetof (ThrTaskRow, tint) },
  { "tid", N_ ("TID"), THR_CELL_ID, offsetof (ThrTaskRow, pid) },
  COMMON_COLUMNS,
  { "process", N_ ("Process"), THR_CELL_TEXT, offsetof (ThrTaskRow, process_name) },
  { "tgid", NULL, THR_CELL_ID, offsetof (ThrTaskRow, process_pid) },
};

static const ThrTableColumn process_columns[] = {
  { "name", N_ ("Process"), THR_CELL_TEXT, offsetof (ThrTaskRow, name),
    .tint_offset = offsetof (ThrTaskRow, tint) },
  { "pid", N_ ("PID"), THR_CELL_ID, offsetof (ThrTaskRow, pid) },
  { "threads", N_ ("Threads"), THR_CELL_QUANTITY, offsetof (ThrTaskRow, n_threads) },
  COMMON_COLUMNS,
};

#define NO_TASKS N_ ("No task’s state is known here. States come from sched_switch events.")

const ThrStatistic thr_task_statistic = {
  { "tasks", N_ ("Tasks"), NO_TASKS, task_columns, G_N_ELEMENTS (task_columns), sizeof (ThrTaskRow) },
  THR_TRACKS_THREAD_STATES,
  fill_tasks,
};

const ThrStatistic thr_process_statistic = {
  { "processes", N_ ("Processes"), NO_TASKS, process_columns, G_N_ELEMENTS (process_columns),
    sizeof (ThrTaskRow) },
  THR_TRACKS_THREAD_STATES,
  fill_processes,
};

const ThrStatistic *const thr_statistics[THR_N_STATISTICS] = {
  &thr_task_statistic,  &thr_process_statistic,   &thr_cpu_statistic,     &thr_event_statistic,
  &thr_slice_statistic, &thr_interrupt_statistic, &thr_counter_statistic, &thr_counter_value_statistic,
};

ThrTable *
thr_statistic_compute (const ThrStatistic *self,
                       const ThrStatisticsQuery *query,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (ThrTable) table = thr_table_new (&self->layout, query->tracks->trace->time_unit);

  table->data = thr_tracks_ref ((ThrTracks *) query->tracks);
  table->free_data = (GDestroyNotify) thr_tracks_unref;
  self->fill (table, query, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !thr_table_check (table, error))
    return NULL;
  return g_steal_pointer (&table);
}

void
thr_statistics_query_get_times (const ThrStatisticsQuery *self, ThrTime *from, ThrTime *to)
{
  const ThrTrace *trace = self->tracks->trace;

  *from = CLAMP (self->from, trace->start, trace->end);
  *to = CLAMP (self->to, *from, trace->end);
}

char *
thr_statistics_query_describe (const ThrStatisticsQuery *self)
{
  Scope scope = scope_for_query (self);
  g_autofree char *length = thr_time_format_duration (scope.trace->time_unit, scope.to - scope.from);
  g_autofree char *from = thr_time_format (scope.trace->time_unit, scope.from);
  g_autofree char *to = thr_time_format (scope.trace->time_unit, scope.to);

  /* Translators: a duration, then two times in seconds. */
  return g_strdup_printf (_ ("%s, from %s to %s"), length, from, to);
}
