/* Lets a thread go by its tid where that is unambiguous, and gives any other a stand-in. */

#include "core/import/app/threads.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/numbering.h"

#include <glib/gi18n.h>

/* In bytes, in tables that may be about to double. */
#define THREAD_COST 256

struct _ThrAppThreads
{
  ThrBuilder *builder;
  GArray *all;
  ThrNumbering pairs; /* of a pid and a tid */
  GArray *current;    /* the thread for each of those */
  ThrNumbering inner_pairs;
  GArray *host_tids; /* for each of those */
  gboolean is_past_limit;
  ThrAppThread spare;
};

ThrAppThreads *
thr_app_threads_new (ThrBuilder *builder)
{
  ThrAppThreads *self = g_new0 (ThrAppThreads, 1);

  self->builder = builder;
  self->all = g_array_new (FALSE, FALSE, sizeof (ThrAppThread));
  self->current = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->host_tids = g_array_new (FALSE, TRUE, sizeof (gint32));
  thr_numbering_init (&self->pairs);
  thr_numbering_init (&self->inner_pairs);
  return self;
}

void
thr_app_threads_free (ThrAppThreads *self)
{
  g_array_unref (self->all);
  g_array_unref (self->current);
  g_array_unref (self->host_tids);
  thr_numbering_clear (&self->pairs);
  thr_numbering_clear (&self->inner_pairs);
  g_free (self);
}

ThrAppThread *
thr_app_threads_get (ThrAppThreads *self, guint32 thread)
{
  return thread != THR_APP_NONE ? &g_array_index (self->all, ThrAppThread, thread) : &self->spare;
}

static guint64
pair (gint32 pid, gint32 tid)
{
  return (guint64) pid << 32 | (guint32) tid;
}

static gboolean
has_room (ThrAppThreads *self)
{
  self->is_past_limit |= self->all->len >= THR_APP_MAX_THREADS;
  return !self->is_past_limit && thr_builder_claim_memory (self->builder, THREAD_COST);
}

/* With THR_APP_NONE as @main_thread, it is its own. */
static guint32
add_thread (ThrAppThreads *self, gint32 pid, gint32 tid, guint32 main_thread)
{
  guint32 thread = self->all->len, number = thr_numbering_get (&self->pairs, pair (pid, tid));
  ThrAppThread facts = { pid,          tid,         MIN (main_thread, thread), THR_APP_NONE, THR_APP_NONE,
                         THR_APP_NONE, THR_APP_NONE };

  g_array_append_val (self->all, facts);
  g_array_set_size (self->current, self->pairs.length);
  return g_array_index (self->current, guint32, number) = thread;
}

guint32
thr_app_threads_find (ThrAppThreads *self, gint32 pid, gint32 tid)
{
  guint32 number = thr_numbering_get (&self->pairs, pair (pid, tid)), main_thread;

  if (G_LIKELY (number < self->current->len))
    return g_array_index (self->current, guint32, number);

  thr_numbering_forget_last (&self->pairs);
  main_thread = tid != pid ? thr_app_threads_find (self, pid, pid) : THR_APP_NONE;
  return has_room (self) ? add_thread (self, pid, tid, main_thread) : THR_APP_NONE;
}

guint32
thr_app_threads_renew (ThrAppThreads *self, guint32 thread, gboolean is_process)
{
  ThrAppThread old = *thr_app_threads_get (self, thread);
  guint32 main_thread = is_process ? THR_APP_NONE : thr_app_threads_find (self, old.pid, old.pid);

  return has_room (self) ? add_thread (self, old.pid, old.tid, main_thread) : THR_APP_NONE;
}

static gint32 *
find_host_tid (ThrAppThreads *self, gint32 host_pid, gint32 inner_tid)
{
  guint32 number = thr_numbering_get (&self->inner_pairs, pair (host_pid, inner_tid));

  g_array_set_size (self->host_tids, self->inner_pairs.length);
  return &g_array_index (self->host_tids, gint32, number);
}

void
thr_app_threads_add_translation (ThrAppThreads *self, gint32 host_pid, gint32 inner_tid, gint32 host_tid)
{
  if (host_pid > 0 && inner_tid > 0 && thr_builder_claim_memory (self->builder, THREAD_COST))
    *find_host_tid (self, host_pid, inner_tid) = host_tid;
}

/* Reporting */

static ThrAppThread *
find_by_tid (GHashTable *table, gint32 tid)
{
  return g_hash_table_lookup (table, GINT_TO_POINTER (tid));
}

/* uftrace names a thread as if its tid were a pid. Such a process is dropped, by a `key` of -1. */
static void
mend_misplaced_names (ThrAppThreads *self)
{
  g_autoptr (GHashTable) lonely = g_hash_table_new (thr_direct_hash, NULL);
  ThrAppThread *all = (ThrAppThread *) self->all->data;

  for (guint32 i = 0; i < self->all->len; i++)
    if (all[i].main_thread == i && !all[i].has_events && all[i].process_uuid == 0)
      g_hash_table_insert (lonely, GINT_TO_POINTER (all[i].pid), &all[i]);
    else
      g_hash_table_remove (lonely, GINT_TO_POINTER (all[i].pid));

  for (guint32 i = 0; i < self->all->len; i++)
    {
      ThrAppThread *process = find_by_tid (lonely, all[i].tid);

      if (process == NULL || all[i].main_thread == i || all[i].name != THR_APP_NONE || !all[i].has_events)
        continue;
      all[i].name = process->name != THR_APP_NONE ? process->name : process->process_name;
      process->key = THR_PID_UNKNOWN;
    }
}

/* The kernel's number for it, or 0 if it has none that is known. */
static gint32
translate (ThrAppThreads *self, const ThrAppThread *thread, GHashTable *shared_tids)
{
  gint32 host_pid = MAX (thread->host_pid, thr_app_threads_get (self, thread->main_thread)->host_pid);

  if (host_pid > 0 && (host_pid != thread->pid || thread->is_sandboxed))
    return thread->tid == thread->pid ? host_pid : *find_host_tid (self, host_pid, thread->tid);
  if (thread->tid != thread->pid && (thread->is_sandboxed || find_by_tid (shared_tids, thread->tid) != NULL))
    return 0;
  return thread->tid;
}

static void
choose_keys (ThrAppThreads *self, gboolean has_kernel)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (thr_direct_hash, NULL);
  g_autoptr (GHashTable) shared_tids = g_hash_table_new (thr_direct_hash, NULL);
  ThrAppThread *all = (ThrAppThread *) self->all->data;
  gint32 highest = 0;

  for (guint32 i = 0; i < self->all->len; i++)
    {
      const ThrAppThread *first = find_by_tid (firsts, all[i].tid);

      if (all[i].tid < THR_APP_FIRST_MADE_UP)
        highest = MAX (highest, all[i].tid);
      if (all[i].key == 0 && first == NULL)
        g_hash_table_insert (firsts, GINT_TO_POINTER (all[i].tid), &all[i]);
      else if (all[i].key == 0 && first->pid != all[i].pid)
        g_hash_table_insert (shared_tids, GINT_TO_POINTER (all[i].tid), &all[i]);
    }

  for (guint32 i = 0; i < self->all->len; i++)
    {
      if (all[i].key != 0)
        continue;
      if (has_kernel)
        all[i].key = translate (self, &all[i], shared_tids);
      else if (find_by_tid (firsts, all[i].tid) == &all[i])
        all[i].key = all[i].tid;

      /* People need not read numbers longer than the real ones. */
      if (all[i].tid >= THR_APP_FIRST_MADE_UP)
        all[i].key =
            thr_builder_add_stand_in (self->builder, all[i].tid - THR_APP_FIRST_MADE_UP + highest + 1);
      else if (all[i].key <= 0)
        all[i].key = thr_builder_add_stand_in (self->builder, all[i].tid);
    }
}

gboolean
thr_app_threads_report (ThrAppThreads *self,
                        const ThrAppStore *store,
                        ThrAppClockFunc convert,
                        gboolean has_kernel,
                        GError **error)
{
  if (self->is_past_limit)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("It has more than %u threads"), THR_APP_MAX_THREADS);

  mend_misplaced_names (self);
  choose_keys (self, has_kernel);
  for (guint32 i = 0; i < self->all->len; i++)
    {
      const ThrAppThread *thread = thr_app_threads_get (self, i);
      ThrTime time = thread->has_events ? convert (thread->first_event, &(guint64){ 0 }) : THR_TIME_AT_END;

      thr_builder_add_thread (self->builder, time, thread->key,
                              thr_app_threads_get (self, thread->main_thread)->key,
                              thr_app_store_get_string (store, thread->name));
      if (thread->process_name != THR_APP_NONE || thread->command_line != THR_APP_NONE)
        thr_builder_add_process (self->builder, time, thread->key, THR_PID_UNKNOWN,
                                 thr_app_store_get_string (store, thread->process_name),
                                 thr_app_store_get_string (store, thread->command_line));
      thr_builder_add_process_label (self->builder, thread->key,
                                     thr_app_store_get_string (store, thread->label));
    }
  return TRUE;
}
