#include "core/import/perf-data/tasks.h"

#include "core/base/hash.h"
#include "core/base/order.h"

/* In bytes, with all that is made of one. */
#define CHANGE_COST 512

#define MAX_PATH_LENGTH 4096

typedef struct
{
  guint32 kind;
  gboolean is_exec; /* for a fork: perf made it up for a task that was there already */
  gint32 pid, tid, parent_pid, parent_tid;
  const char *name;
  ThrPerfMapping mapping; /* any kind has its `time` */
} Change;

struct _ThrPerfTasks
{
  ThrBuilder *builder;
  ThrPerfSymbols *symbols;
  GArray *changes;
  GArray *held; /* forks, by tid and time */
  ThrStringPool *names;
  GHashTable *present_names; /* by tid */
};

ThrPerfTasks *
thr_perf_tasks_new (ThrBuilder *builder, ThrPerfSymbols *symbols)
{
  ThrPerfTasks self = { builder,
                        symbols,
                        g_array_new (FALSE, FALSE, sizeof (Change)),
                        g_array_new (FALSE, FALSE, sizeof (Change)),
                        thr_string_pool_new (),
                        g_hash_table_new (thr_direct_hash, NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
thr_perf_tasks_free (ThrPerfTasks *self)
{
  g_array_unref (self->changes);
  g_array_unref (self->held);
  thr_string_pool_unref (self->names);
  g_hash_table_unref (self->present_names);
  g_free (self);
}

static gint32
take_id (ThrReader *body)
{
  return (gint32) thr_perf_take (body, 4);
}

static void
read_mapping (ThrPerfTasks *self, Change *change, const ThrPerfDataRecord *record, ThrReader body)
{
  enum
  {
    IDENTITY_SIZE = 32, /* of the file, and then of the protection */
    ID_OFFSET = 4
  };
  g_autofree char *build_id = NULL;
  ThrReader identity;

  change->mapping.start = thr_perf_take (&body, 8);
  if (!g_uint64_checked_add (&change->mapping.end, change->mapping.start, thr_perf_take (&body, 8)))
    change->mapping.end = G_MAXUINT64;
  change->mapping.offset = thr_perf_take (&body, 8);
  if (record->kind == PERF_RECORD_MMAP2 && thr_reader_take (&body, IDENTITY_SIZE, &identity)
      && record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
    build_id = thr_perf_format_build_id (identity.data + ID_OFFSET, identity.data[0]);

  thr_perf_symbols_add_object (self->symbols, &change->mapping, change->pid,
                               thr_text_cut (thr_perf_get_text (body), MAX_PATH_LENGTH), build_id);
}

static gboolean
maps_code_of_host (const ThrPerfDataRecord *record)
{
  return (record->kind == PERF_RECORD_MMAP || record->kind == PERF_RECORD_MMAP2)
         && !(record->misc & PERF_RECORD_MISC_MMAP_DATA)
         && (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) < PERF_RECORD_MISC_GUEST_KERNEL;
}

void
thr_perf_tasks_add (ThrPerfTasks *self, const ThrPerfDataRecord *record, const ThrPerfStamp *stamp)
{
  Change change = { record->kind, record->misc & PERF_RECORD_MISC_COMM_EXEC, .mapping.time = stamp->time };
  ThrReader body = record->body;

  if ((record->kind != PERF_RECORD_FORK && record->kind != PERF_RECORD_COMM && !maps_code_of_host (record))
      || !thr_builder_claim_memory (self->builder, CHANGE_COST + 4 * (guint64) record->size))
    return;

  change.pid = take_id (&body);
  change.parent_pid = record->kind == PERF_RECORD_FORK ? take_id (&body) : THR_PID_UNKNOWN;
  change.tid = take_id (&body);
  if (record->kind == PERF_RECORD_FORK)
    change.parent_tid = take_id (&body);
  else if (record->kind == PERF_RECORD_COMM)
    change.name =
        thr_string_pool_get (self->names, thr_string_pool_intern (self->names, thr_perf_get_text (body)))
            .data;
  else
    read_mapping (self, &change, record, body);
  g_array_append_val (self->changes, change);
}

static void
report_thread (const ThrPerfTasks *self, const Change *change, ThrTime time)
{
  if (change->tid <= 0 || change->pid <= 0)
    return;
  thr_builder_add_thread (self->builder, time, change->tid, change->pid,
                          thr_text_from_string (change->name != NULL ? change->name : ""));
  if (change->pid == change->tid && change->parent_pid > 0)
    thr_builder_add_process (self->builder, time, change->pid, change->parent_pid, THR_TEXT (""),
                             THR_TEXT (""));
}

static void
replay_task (ThrPerfTasks *self, Change change, gboolean has_fork_events)
{
  ThrPerfMemoryMap *map = thr_perf_symbols_get_map (self->symbols);
  guint64 time = change.mapping.time;
  gboolean is_new = change.kind == PERF_RECORD_FORK && !change.is_exec && time != 0;

  if (is_new)
    change.name = g_hash_table_lookup (self->present_names, GINT_TO_POINTER (change.parent_tid));
  g_hash_table_insert (self->present_names, GINT_TO_POINTER (change.tid), (gpointer) change.name);

  if (is_new && has_fork_events)
    g_array_append_val (self->held, change);
  else
    report_thread (self, &change, (ThrTime) MIN (time, THR_TIME_MAX));

  if (is_new && change.pid != change.parent_pid)
    thr_perf_memory_map_fork (map, time, change.pid, change.parent_pid);
  else if (change.kind == PERF_RECORD_COMM && change.is_exec)
    thr_perf_memory_map_exec (map, time, change.pid);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Change *) a)->mapping.time, ((const Change *) b)->mapping.time);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Change *) a)->tid, ((const Change *) b)->tid);
}

void
thr_perf_tasks_replay (ThrPerfTasks *self, gboolean has_fork_events)
{
  g_array_sort (self->changes, compare_times);
  for (guint i = 0; i < self->changes->len; i++)
    {
      const Change *change = &g_array_index (self->changes, Change, i);

      if (change->kind == PERF_RECORD_FORK || change->kind == PERF_RECORD_COMM)
        replay_task (self, *change, has_fork_events);
      else
        thr_perf_memory_map_add (thr_perf_symbols_get_map (self->symbols), change->pid, change->mapping);
    }
  g_array_sort (self->held, compare_threads);
}

static gboolean
has_lower_tid (gconstpointer changes, guint32 index, gint64 tid)
{
  return ((const Change *) changes)[index].tid < tid;
}

static gboolean
has_happened (gconstpointer changes, guint32 index, gint64 time)
{
  return ((const Change *) changes)[index].mapping.time <= (guint64) time;
}

void
thr_perf_tasks_release (const ThrPerfTasks *self, gint32 tid, ThrTime time)
{
  const Change *held = (gconstpointer) self->held->data;
  guint32 first = thr_bisect (held, 0, self->held->len, tid, has_lower_tid);
  guint32 end = thr_bisect (held, first, self->held->len, (gint64) tid + 1, has_lower_tid);

  end = thr_bisect (held, first, end, time, has_happened);
  if (end > first)
    report_thread (self, &held[end - 1], time);
}
