/* A loaded trace. It never changes, so threads share it without locks, and all of
 * its members are there to be read. */

#pragma once

#include "core/base/input-set.h"
#include "core/base/string-pool.h"
#include "core/model/cpu-runs.h"
#include "core/model/entries.h"
#include "core/model/source.h"
#include "core/model/task.h"

/* The events of a source that have no CPU are on a stand-in with this number, which comes after its
 * real CPUs. It has no runs and no lane, but rules can hide it, and tables by ThrCpuId need no special case.
 */
#define THR_NO_CPU_NUMBER G_MAXINT32

typedef struct
{
  const ThrSource *source;
  guint32 number;
  guint32 n_entries;
  ThrTaskId idle_task;
  ThrCpuRuns runs;
} ThrCpu;

static inline gboolean
thr_cpu_is_real (const ThrCpu *self)
{
  return self->number != THR_NO_CPU_NUMBER;
}

/* For people: "CPU 2", or "No CPU". */
char *thr_cpu_format (const ThrCpu *self);

/* A ring buffer: the top-level one, whose name is "", or an instance. */
typedef struct
{
  const ThrSource *source;
  const char *name;
  guint32 n_entries;
  gboolean has_switches;
} ThrBuffer;

typedef struct
{
  const ThrSource *source;
  guint index_in_source;
  guint buffer; /* in the trace's `buffers` */
  ThrCpuId cpu;
  guint32 n_entries;
  gboolean has_switches;
} ThrStream;

/* A stretch in which a stream lost events. */
typedef struct
{
  ThrStreamId stream;
  ThrTime start;  /* of the stream's last event before it, else of the trace */
  ThrTime end;    /* of its first event after it, else of the trace */
  guint64 n_lost; /* 0 if the input does not say */
} ThrGap;

/* What a track can belong to, in the order in which tracks are sorted. */
typedef enum
{
  THR_OWNER_CPU,
  THR_OWNER_DEVICES,
  THR_OWNER_CLOCKS,
  THR_OWNER_THERMAL,
  THR_OWNER_SYSTEM,
  THR_OWNER_PROCESS,
  THR_OWNER_THREAD,
  THR_OWNER_PLOTS, /* made by thr_field_plot_new() */
} ThrOwnerKind;

/* What a counter's values mean. */
typedef enum
{
  THR_COUNTER_PLAIN,
  THR_COUNTER_BYTES,
  THR_COUNTER_CPU_FREQUENCY,    /* kHz */
  THR_COUNTER_CPU_LIMIT,        /* kHz */
  THR_COUNTER_CPU_IDLE,         /* the idle state's index, or THR_IDLE_STATE_NONE */
  THR_COUNTER_DEVICE_FREQUENCY, /* the driver chooses the unit */
  THR_COUNTER_GPU_FREQUENCY,    /* kHz */
  THR_COUNTER_CLOCK_RATE,       /* the driver chooses the unit */
  THR_COUNTER_TEMPERATURE,      /* thousandths of a degree Celsius */
  THR_COUNTER_MEASURED,         /* by a battery or a GPU, in a unit that its name gives */
  THR_COUNTER_ENERGY,           /* microjoules so far */
  THR_COUNTER_POWER,            /* milliwatts */

  /* Nanoseconds. */
  THR_COUNTER_DURATION,
  THR_COUNTER_TIMER_DELAY, /* at a thread's wake event: since the timer that woke it expired */
  THR_COUNTER_TIMERLAT_IRQ,
  THR_COUNTER_TIMERLAT_THREAD,
  THR_COUNTER_LONGEST_NOISE, /* in one period of osnoise or hwlat */
  THR_COUNTER_TOTAL_NOISE,

  THR_COUNTER_PRIORITY, /* the kernel's prio, each time that priority inheritance changed it */
} ThrCounterKind;

typedef struct
{
  ThrTime time;
  union
  {
    gint64 value;
    double real;
  };
  gboolean is_real;
} ThrSample;

/* The samples of a counter that has no events, such as those that a recorder polled. */
typedef struct
{
  const ThrSource *source;
  ThrOwnerKind owner_kind;
  gint32 owner; /* the CPU's number, or the process's pid */
  ThrCounterKind kind;
  char *name;      /* of the device, for a frequency */
  GArray *samples; /* ThrSample, in time order */
} ThrSeries;

struct _ThrTrace
{
  ThrEntries entries;
  ThrTime start, end;    /* of the first and last entry or polled sample; 0 if there are none */
  ThrTimeUnit time_unit; /* ticks if any of its files counts them */
  double share_read;     /* of its files: below 1 if it is only their start, while the rest is loaded */

  GPtrArray *sources; /* ThrSource */
  GPtrArray *types;   /* ThrEventType by ThrTypeId; some may have no entries */
  ThrTask *tasks;     /* by ThrTaskId, ordered by source, key and birth */
  guint32 n_tasks;
  GPtrArray *processes;        /* ThrProcess */
  ThrStringPool *family_names; /* by a task's `family` */
  guint8 *family_hues;         /* likewise */
  ThrCpu *cpus;                /* by ThrCpuId, ordered by source and number */
  guint n_cpus;
  ThrBuffer *buffers;
  guint n_buffers;
  ThrStream *streams; /* by ThrStreamId */
  guint n_streams;
  GArray *gaps;        /* ThrGap, ordered by end and stream */
  GPtrArray *series;   /* ThrSeries */
  GPtrArray *warnings; /* printable strings, each naming its file: what is missing or doubtful */
  GPtrArray *notices;  /* likewise: what the files hold, but Thresher does not show */

  /* Storage for the members above. */
  ThrStringPool *strings;
  GArray *task_names;
  ThrRegion run_memory;
};

/* An empty trace, for the builder to fill. */
ThrTrace *thr_trace_new (void);
ThrTrace *thr_trace_ref (ThrTrace *self);
void thr_trace_unref (ThrTrace *self);

static inline gboolean
thr_trace_is_partial (const ThrTrace *self)
{
  return self->share_read < 1;
}

static inline const ThrEventType *
thr_trace_get_type (const ThrTrace *self, ThrTypeId type)
{
  return g_ptr_array_index (self->types, type);
}

/* The rest of the program reads entries through these, so that their storage can change. */

static inline ThrTime
thr_trace_get_entry_time (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_time (&self->entries, entry);
}

/* Who logged it. */
static inline ThrTaskId
thr_trace_get_entry_task_id (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_task (&self->entries, entry);
}

/* Whom it is about, or THR_TASK_NONE. */
static inline ThrTaskId
thr_trace_get_entry_subject (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_subject (&self->entries, entry);
}

static inline ThrTypeId
thr_trace_get_entry_type_id (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_kind (&self->entries, entry)->type;
}

static inline ThrStreamId
thr_trace_get_entry_stream (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_kind (&self->entries, entry)->stream;
}

/* The THR_DETAIL_* bits. */
static inline guint8
thr_trace_get_entry_detail (const ThrTrace *self, ThrEntryId entry)
{
  return thr_entries_get_kind (&self->entries, entry)->detail;
}

static inline const ThrEventType *
thr_trace_get_entry_type (const ThrTrace *self, ThrEntryId entry)
{
  return thr_trace_get_type (self, thr_trace_get_entry_type_id (self, entry));
}

static inline const ThrTask *
thr_trace_get_entry_task (const ThrTrace *self, ThrEntryId entry)
{
  return &self->tasks[thr_trace_get_entry_task_id (self, entry)];
}

static inline ThrCpuId
thr_trace_get_entry_cpu (const ThrTrace *self, ThrEntryId entry)
{
  return self->streams[thr_trace_get_entry_stream (self, entry)].cpu;
}

static inline gboolean
thr_trace_entry_has_cpu (const ThrTrace *self, ThrEntryId entry)
{
  return thr_cpu_is_real (&self->cpus[thr_trace_get_entry_cpu (self, entry)]);
}

/* The name that the entry's task had at the time. */
static inline const char *
thr_trace_get_entry_task_name (const ThrTrace *self, ThrEntryId entry)
{
  return thr_task_get_name_at (thr_trace_get_entry_task (self, entry),
                               thr_trace_get_entry_time (self, entry));
}

/* Whether @task has a real-time or deadline priority as @entry wakes it or takes it off a CPU. It reads no
 * payload. */
static inline gboolean
thr_task_is_real_time_at (const ThrTrace *trace, ThrTaskId task, ThrEntryId entry)
{
  return thr_task_is_real_time (&trace->tasks[task])
         && !(thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_NORMAL_PRIORITY);
}

/* Asks the processor to fetch what will soon be read of @entry. */
static inline void
thr_trace_prefetch_entry_time (const ThrTrace *self, ThrEntryId entry)
{
  __builtin_prefetch (&self->entries.time.heads[entry / THR_GROUP_LENGTH]);
  __builtin_prefetch (&self->entries.time.low[entry]);
}

/* Likewise for up to @count of the @length @entries, from @first on. */
static inline void
thr_trace_prefetch_entry_times (const ThrTrace *self,
                                const ThrEntryId *entries,
                                guint32 length,
                                gsize first,
                                guint count)
{
  for (gsize i = first; i < MIN (first + count, length); i++)
    thr_trace_prefetch_entry_time (self, entries[i]);
}

/* Likewise its type, stream and detail. */
static inline void
thr_trace_prefetch_entry_kind (const ThrTrace *self, ThrEntryId entry)
{
  __builtin_prefetch (&self->entries.kind[entry]);
}

/* The task that had @pid as its key at @time, or THR_TASK_NONE. For pid 0, any idle task. */
ThrTaskId thr_trace_find_task (const ThrTrace *self, const ThrSource *source, gint32 pid, ThrTime time);

/* The type of that source that has entries, and @name as from thr_event_type_format_name(); or NULL. */
const ThrEventType *thr_trace_find_type (const ThrTrace *self, guint source, const char *name);

/* Whether @source has any event whose name, without its system, matches the glob @pattern. */
gboolean thr_trace_has_event (const ThrTrace *self, const ThrSource *source, const char *pattern);

/* The next entry of the same stream if @direction is 1, or the last if it is -1. THR_ENTRY_NONE if that is
 * thousands of entries away, or events were lost in between. */
ThrEntryId thr_trace_find_neighbour (const ThrTrace *self, ThrEntryId entry, int direction);

/* So many of its `sources` are files. Any others are further machines that those files hold. */
guint thr_trace_count_files (const ThrTrace *self);

/* The time of the first event in the file that is @source, or THR_TIME_MAX if it has none. */
ThrTime thr_trace_find_file_start (const ThrTrace *self, const ThrSource *source);

/* Of the real ones. */
guint thr_trace_count_cpus (const ThrTrace *self);

/* NULL if the source has no such CPU. */
const ThrCpu *thr_trace_find_cpu (const ThrTrace *self, const ThrSource *source, guint32 number);

void thr_trace_get_run_times (const ThrTrace *self, ThrCpuId cpu, guint32 run, ThrTime *start, ThrTime *end);

/* Adds to @by_task how long each ran from @from up to @to, on the CPUs whose switches were recorded.
 * It may stop early if it is cancelled. */
void thr_trace_add_up_runs (const ThrTrace *self,
                            ThrTime from,
                            ThrTime to,
                            ThrTime *by_task,
                            GCancellable *cancellable);

/* The gap that ends at @entry, or NULL. */
const ThrGap *thr_trace_find_gap_before (const ThrTrace *self, ThrEntryId entry);

/* The sum of the counts that the files give for their gaps. */
guint64 thr_trace_count_lost_events (const ThrTrace *self);

/* Adds its files to @inputs. */
void thr_trace_add_inputs (const ThrTrace *self, ThrInputSet *inputs);

/* A new set of its files, for thr_output_file_open(). */
ThrInputSet *thr_trace_list_inputs (const ThrTrace *self);

/* Whether any of its files has been changed, replaced or removed since it was loaded. */
gboolean thr_trace_has_changed_files (const ThrTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTrace, thr_trace_unref)

/* What a file is called wherever the files of a trace must be told apart.
 * Printable, and unlike the name of any other source: "trace.dat" if that is enough, else
 * "guest/trace.dat", else "trace.dat (2)". */
char *thr_source_format_name (const ThrSource *self, const ThrTrace *trace);
