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
  ThrStringPool *names;
  GHashTable *present_names; /* by tid */
};

ThrPerfTasks *
thr_perf_tasks_new (ThrBuilder *builder, ThrPerfSymbols *symbols)
{
  ThrPerfTasks self = { builder, symbols, g_array_new (FALSE, FALSE, sizeof (Change)), thr_string_pool_new (),
                        g_hash_table_new (thr_direct_hash, NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
thr_perf_tasks_free (ThrPerfTasks *self)
{
  g_array_unref (self->changes);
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
name_thread (ThrPerfTasks *self, const Change *change, const char *name)
{
  ThrTime time = (ThrTime) MIN (change->mapping.time, THR_TIME_MAX);

  g_hash_table_insert (self->present_names, GINT_TO_POINTER (change->tid), (gpointer) name);
  if (change->tid <= 0 || change->pid <= 0)
    return;
  thr_builder_add_thread (self->builder, time, change->tid, change->pid,
                          thr_text_from_string (name != NULL ? name : ""));
  if (change->pid == change->tid && change->parent_pid > 0)
    thr_builder_add_process (self->builder, time, change->pid, change->parent_pid, THR_TEXT (""),
                             THR_TEXT (""));
}

static void
replay (ThrPerfTasks *self, const Change *change)
{
  ThrPerfMemoryMap *map = thr_perf_symbols_get_map (self->symbols);

  if (change->kind == PERF_RECORD_COMM)
    {
      name_thread (self, change, change->name);
      if (change->is_exec)
        thr_perf_memory_map_exec (map, change->mapping.time, change->pid);
    }
  else if (change->kind != PERF_RECORD_FORK)
    thr_perf_memory_map_add (map, change->pid, change->mapping);
  else if (change->is_exec || change->mapping.time == 0)
    name_thread (self, change, NULL);
  else
    {
      name_thread (self, change,
                   g_hash_table_lookup (self->present_names, GINT_TO_POINTER (change->parent_tid)));
      if (change->pid != change->parent_pid)
        thr_perf_memory_map_fork (map, change->mapping.time, change->pid, change->parent_pid);
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Change *) a)->mapping.time, ((const Change *) b)->mapping.time);
}

void
thr_perf_tasks_replay (ThrPerfTasks *self)
{
  g_array_sort (self->changes, compare_times);
  for (guint i = 0; i < self->changes->len; i++)
    replay (self, &g_array_index (self->changes, Change, i));
}
