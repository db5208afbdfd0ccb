/* Looks up the task of each pid in parallel, through a cache for each worker. */

#include "core/import/assemble/task-ids.h"

#include "core/base/parallel.h"

#define ENTRIES_PER_PIECE ((gsize) 256 << 10)
#define CACHE_BITS 12

/* The top bit of a pid is free, so idle tasks are told apart there. */
#define IDLE_FLAG 0x80000000u

typedef struct
{
  guint64 key; /* source << 32 | pid */
  ThrTime until;
  ThrTaskId task;
} CachedTask;

/* A worker's pieces come in time order, so only the end of a cached task needs a check. */
typedef struct
{
  CachedTask cache[1u << CACHE_BITS];
  guint32 *type_counts;
  guint32 *task_counts;
} Worker;

typedef struct
{
  guint64 source;
  guint32 idle;
} StreamKeys;

typedef struct
{
  ThrTrace *trace;
  StreamKeys *stream_keys;
  Worker **workers;
} Assignment;

G_GNUC_NO_INLINE static void
fill_cache (const ThrTrace *trace, CachedTask *cached, guint64 key, ThrTime time)
{
  const ThrSource *source = g_ptr_array_index (trace->sources, key >> 32);
  guint32 pid = (guint32) key;
  const ThrTask *next;

  *cached = (CachedTask){ .key = key, .until = G_MAXINT64 };
  if (pid != (guint32) THR_PID_UNKNOWN && (pid & IDLE_FLAG))
    {
      cached->task = trace->cpus[pid & ~IDLE_FLAG].idle_task;
      return;
    }

  cached->task = thr_trace_find_task (trace, source, (gint32) pid, time);
  if (cached->task == THR_TASK_NONE || cached->task + 1 == trace->n_tasks)
    return;

  next = &trace->tasks[cached->task + 1];
  if (next->source == source && next->pid == (gint32) pid)
    cached->until = next->born;
}

static inline ThrTaskId
find_task (const ThrTrace *trace, Worker *worker, StreamKeys keys, guint32 pid, ThrTime time)
{
  guint64 key = keys.source | (pid == 0 ? keys.idle : pid);
  CachedTask *cached = &worker->cache[(key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> (64 - CACHE_BITS)];

  if (G_UNLIKELY (cached->key != key || time >= cached->until))
    fill_cache (trace, cached, key, time);
  return cached->task;
}

static Worker *
worker_new (const ThrTrace *trace)
{
  Worker *worker = g_new0 (Worker, 1);

  worker->type_counts = g_new0 (guint32, trace->types->len);
  worker->task_counts = g_new0 (guint32, trace->n_tasks);
  return worker;
}

static void
assign_piece (gsize piece, guint worker_index, gpointer data)
{
  const Assignment *self = data;
  const ThrEntries entries = self->trace->entries;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, entries.length);
  Worker *worker;

  if (self->workers[worker_index] == NULL)
    self->workers[worker_index] = worker_new (self->trace);
  worker = self->workers[worker_index];

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end; entry++)
    {
      StreamKeys keys = self->stream_keys[entries.stream[entry]];
      ThrTaskId task = find_task (self->trace, worker, keys, entries.task[entry], entries.time[entry]);
      guint32 subject_pid = entries.subject[entry];
      ThrTaskId subject = find_task (self->trace, worker, keys, subject_pid, entries.time[entry]);

      entries.task[entry] = task;
      entries.subject[entry] = subject_pid == (guint32) THR_PID_UNKNOWN ? THR_TASK_NONE : subject;
      worker->task_counts[task]++;
      worker->type_counts[entries.type[entry]]++;
    }
}

static void
collect_and_free (ThrTrace *trace, Worker *worker)
{
  for (guint type = 0; type < trace->types->len; type++)
    ((ThrEventType *) g_ptr_array_index (trace->types, type))->n_entries += worker->type_counts[type];
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    trace->tasks[task].n_entries += worker->task_counts[task];

  g_free (worker->type_counts);
  g_free (worker->task_counts);
  g_free (worker);
}

gboolean
thr_task_ids_assign (ThrTrace *trace, GCancellable *cancellable, GError **error)
{
  guint n_workers = thr_parallel_count_workers ();
  g_autofree StreamKeys *stream_keys = g_new (StreamKeys, trace->n_streams);
  g_autofree Worker **workers = g_new0 (Worker *, n_workers);
  Assignment self = { trace, stream_keys, workers };
  gboolean assigned;

  for (guint i = 0; i < trace->n_streams; i++)
    stream_keys[i] =
        (StreamKeys){ (guint64) trace->streams[i].source->index << 32, IDLE_FLAG | trace->streams[i].cpu };

  assigned = thr_parallel_for (thr_count_pieces (trace->entries.length, ENTRIES_PER_PIECE), assign_piece,
                               &self, cancellable, error);

  for (guint i = 0; i < n_workers; i++)
    if (workers[i] != NULL)
      collect_and_free (trace, workers[i]);
  return assigned;
}
