/* Splits the facts about each pid into lives, and names each life. */

#include "core/import/assemble/task-table.h"

#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/import/assemble/sightings.h"

/* Groups the trace's tasks into processes. */

/* Threads can be known to share a process long before anything says which, so they
 * are first joined into groups, as a union-find forest. */
typedef struct
{
  ThrTaskId parent;      /* itself at the root */
  ThrTaskId main_thread; /* at the root, once it is known */
} Member;

typedef struct
{
  ThrTrace *trace;
  Member *members; /* by ThrTaskId */
} Grouping;

typedef void (*FactHandler) (Grouping *self, const ThrTaskFact *fact, ThrTaskId task, ThrTaskId other);

static Member *
find_group (Grouping *self, ThrTaskId task)
{
  while (self->members[task].parent != task)
    task = self->members[task].parent = self->members[self->members[task].parent].parent;
  return &self->members[task];
}

/* Two processes are never joined, so what was learnt first stands. */
static void
join (Grouping *self, ThrTaskId task, ThrTaskId other)
{
  Member *group = find_group (self, task);
  Member *other_group = find_group (self, other);

  if (group->main_thread == THR_TASK_NONE)
    group->parent = other_group->parent;
  else if (other_group->main_thread == THR_TASK_NONE)
    other_group->parent = group->parent;
}

static void
make_main_thread (Grouping *self, ThrTaskId task)
{
  Member *group = find_group (self, task);

  if (group->main_thread == THR_TASK_NONE)
    group->main_thread = task;
}

static void
set_main_thread (Grouping *self, ThrTaskId task, ThrTaskId main_thread)
{
  if (main_thread == THR_TASK_NONE || find_group (self, task)->main_thread != THR_TASK_NONE)
    return;

  make_main_thread (self, main_thread);
  join (self, task, main_thread);
}

static void
apply_certain (Grouping *self, const ThrTaskFact *fact, ThrTaskId task, ThrTaskId other)
{
  if (fact->kind == THR_FACT_NEW_PROCESS || fact->kind == THR_FACT_PROCESS || fact->kind == THR_FACT_EXECUTED)
    make_main_thread (self, task);
  if (other != THR_TASK_NONE && (fact->kind == THR_FACT_NEW_THREAD || fact->kind == THR_FACT_EXECUTED))
    join (self, task, other);
  if (fact->kind == THR_FACT_EXECUTED && other != THR_TASK_NONE && other != task)
    self->trace->tasks[other].successor = task;
  if (fact->kind == THR_FACT_THREAD)
    set_main_thread (self, task, other);
}

static void
apply_hint (Grouping *self, const ThrTaskFact *fact, ThrTaskId task, ThrTaskId other)
{
  if (fact->kind == THR_FACT_HINT)
    set_main_thread (self, task, other);
}

static void
apply_marker (Grouping *self, const ThrTaskFact *fact, ThrTaskId task, ThrTaskId other)
{
  if (fact->kind == THR_FACT_MARKED)
    set_main_thread (self, task, other);
}

static const char *
get_string (const Grouping *self, guint32 id, const char *fallback)
{
  return id != THR_STRING_NONE ? thr_string_pool_get (self->trace->strings, id).data : fallback;
}

static void
describe_process (Grouping *self, const ThrTaskFact *fact, ThrTaskId task, ThrTaskId other)
{
  ThrProcess *process = (ThrProcess *) self->trace->tasks[task].process;
  gint32 parent_pid = THR_PID_UNKNOWN;

  if (process == NULL || process->main_thread != task)
    return;

  if (fact->kind == THR_FACT_PROCESS || fact->kind == THR_FACT_RENAMED)
    {
      process->name = get_string (self, fact->name, process->name);
      process->command_line = get_string (self, fact->command_line, process->command_line);
    }

  if (fact->kind == THR_FACT_PROCESS)
    parent_pid = fact->other_pid;
  else if (other != THR_TASK_NONE && (fact->kind == THR_FACT_NEW_PROCESS || fact->kind == THR_FACT_FORKED))
    parent_pid =
        self->trace->tasks[other].process != NULL ? self->trace->tasks[other].process->pid : fact->other_pid;

  /* A later parent only adopted it. */
  if (process->parent_pid == THR_PID_UNKNOWN)
    process->parent_pid = parent_pid;
}

static void
visit_facts (Grouping *self, const GArray *facts, FactHandler handler)
{
  for (guint i = 0; i < facts->len; i++)
    {
      const ThrTaskFact *fact = &g_array_index (facts, ThrTaskFact, i);
      const ThrSource *source = g_ptr_array_index (self->trace->sources, fact->source);

      if (fact->pid > 0 && fact->kind != THR_FACT_SEEN && fact->kind != THR_FACT_FALLBACK_NAME)
        handler (self, fact, thr_trace_find_task (self->trace, source, fact->pid, fact->time),
                 fact->other_pid > 0 ? thr_trace_find_task (self->trace, source, fact->other_pid, fact->time)
                                     : THR_TASK_NONE);
    }
}

static void
create_processes (Grouping *self)
{
  ThrTask *tasks = self->trace->tasks;

  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    if (find_group (self, task)->main_thread == task)
      {
        ThrProcess *process = g_new (ThrProcess, 1);

        *process = (ThrProcess){
          .source = tasks[task].source,
          .pid = tasks[task].pid,
          .parent_pid = THR_PID_UNKNOWN,
          .name = g_str_equal (tasks[task].name, THR_TASK_NO_NAME) ? NULL : tasks[task].name,
          .main_thread = task,
        };
        g_ptr_array_add (self->trace->processes, process);
        tasks[task].process = process;
      }

  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    if (find_group (self, task)->main_thread != THR_TASK_NONE)
      tasks[task].process = tasks[find_group (self, task)->main_thread].process;
}

/* @facts are those that the tasks were made from, ordered by source, pid and time. */
static void
process_table_build (ThrTrace *trace, const GArray *facts)
{
  g_autofree Member *members = g_new0 (Member, trace->n_tasks + 1);
  Grouping self = { trace, members };

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    members[task] = (Member){ .parent = task, .main_thread = THR_TASK_NONE };

  visit_facts (&self, facts, apply_certain);
  visit_facts (&self, facts, apply_hint);
  visit_facts (&self, facts, apply_marker);
  create_processes (&self);
  visit_facts (&self, facts, describe_process);
}

#define IDLE_NAME "<idle>"

/* In bytes, with its process and its place in other tables. */
#define TASK_COST 256

/* Some consecutive facts. */
typedef struct
{
  const ThrTaskFact *items;
  guint length;
} Facts;

/* A task takes its names only from the most trusted kind of fact that gives any. */
typedef enum
{
  TRUST_NONE,
  TRUST_PROCESS_NAME,
  TRUST_FALLBACK,
  TRUST_HINT,
  TRUST_EVENT,
} Trust;

typedef struct
{
  ThrAssembly *assembly;
  ThrTrace *trace;
  GArray *tasks;
} Table;

static int
compare_facts (gconstpointer a, gconstpointer b)
{
  const ThrTaskFact *left = a;
  const ThrTaskFact *right = b;

  if (left->source != right->source)
    return THR_COMPARE (left->source, right->source);
  if (left->pid != right->pid)
    return THR_COMPARE (left->pid, right->pid);
  return left->time != right->time ? THR_COMPARE (left->time, right->time)
                                   : THR_COMPARE (left->kind, right->kind);
}

static Trust
get_name_trust (const ThrTaskFact *fact)
{
  if (fact->name == THR_STRING_NONE)
    return TRUST_NONE;
  if (fact->kind == THR_FACT_PROCESS)
    return TRUST_PROCESS_NAME;
  if (fact->kind == THR_FACT_FALLBACK_NAME)
    return TRUST_FALLBACK;
  return fact->kind == THR_FACT_HINT ? TRUST_HINT : TRUST_EVENT;
}

static void
add_name (Table *self, ThrTask *task, ThrTime since, const char *name)
{
  ThrTaskName entry = { since, name };

  if (name == task->name)
    return;

  g_array_append_val (self->trace->task_names, entry);
  task->name = name;
  task->n_names++;
}

static void
add_names (Table *self, ThrTask *task, Facts facts)
{
  Trust best = TRUST_NONE;

  for (guint i = 0; i < facts.length; i++)
    best = MAX (best, get_name_trust (&facts.items[i]));

  if (best == TRUST_NONE)
    {
      add_name (self, task, 0, thr_task_is_idle (task) ? IDLE_NAME : THR_TASK_NO_NAME);
      return;
    }

  for (guint i = 0; i < facts.length; i++)
    if (get_name_trust (&facts.items[i]) == best)
      {
        const char *name = thr_string_pool_get (self->trace->strings, facts.items[i].name).data;

        /* A process is named by its path, and a thread by the last part of that. */
        if (best == TRUST_PROCESS_NAME && name[0] == '/')
          name = strrchr (name, '/') + 1;
        add_name (self, task, facts.items[i].time, name);
      }
}

static void
add_task (Table *self, const ThrSource *source, gint32 pid, ThrTime born, Facts facts)
{
  ThrTask task = {
    .source = source,
    .pid = pid,
    .best_priority = THR_PRIORITY_UNKNOWN,
    .born = born,
    .freed = G_MAXINT64,
    .successor = THR_TASK_NONE,
  };

  if (!thr_assembly_claim_memory (self->assembly, TASK_COST))
    return;

  for (guint i = 0; i < facts.length; i++)
    {
      task.best_priority = MIN (task.best_priority, facts.items[i].priority);
      if (facts.items[i].kind == THR_FACT_FREED)
        task.freed = facts.items[i].time;
    }

  add_names (self, &task, facts);
  g_array_append_val (self->tasks, task);
}

static gboolean
is_birth (const ThrTaskFact *fact)
{
  return fact->kind <= THR_FACT_FORKED;
}

/* Whether @fact shows a task alive at its time, as opposed to mentioning its pid. */
static gboolean
shows_life (const ThrTaskFact *fact)
{
  return fact->time != THR_TIME_AT_END && fact->kind != THR_FACT_REFERRED_TO;
}

static gint32
get_stated_tgid (const ThrTaskFact *fact)
{
  if (fact->kind == THR_FACT_PROCESS)
    return fact->pid;
  return fact->kind == THR_FACT_THREAD ? fact->other_pid : THR_PID_UNKNOWN;
}

/* How many of the facts about one pid, from the first, are about the same task. */
static guint
measure_life (Facts facts)
{
  gboolean fork_is_due = facts.items[0].kind < THR_FACT_FORKED;
  gboolean freed = FALSE;
  gint32 tgid = THR_PID_UNKNOWN;

  for (guint i = 0; i < facts.length; i++)
    {
      const ThrTaskFact *fact = &facts.items[i];
      gint32 stated_tgid = get_stated_tgid (fact);
      gboolean is_twin = fork_is_due && fact->kind == THR_FACT_FORKED && !freed;
      gboolean changes_process = tgid > 0 && stated_tgid > 0 && stated_tgid != tgid;

      /* Entries find their task by time, so two tasks cannot begin at once. */
      if (fact->time > facts.items[0].time && !is_twin && shows_life (fact)
          && (is_birth (fact) || freed || changes_process))
        return i;

      fork_is_due &= !is_twin;
      freed |= fact->kind == THR_FACT_FREED;
      tgid = stated_tgid > 0 ? stated_tgid : tgid;
    }
  return facts.length;
}

static void
add_tasks_of_pid (Table *self, const ThrSource *source, Facts facts)
{
  if (facts.items[0].kind == THR_FACT_FALLBACK_NAME)
    return;

  for (gboolean is_first = TRUE; facts.length > 0; is_first = FALSE)
    {
      Facts life = { facts.items, measure_life (facts) };

      add_task (self, source, life.items->pid,
                is_first && !is_birth (life.items) ? G_MININT64 : life.items->time, life);
      facts = (Facts){ facts.items + life.length, facts.length - life.length };
    }
}

/* Removes the first facts of @rest, as far as they are about one pid. */
static Facts
take_facts_of_pid (Facts *rest)
{
  Facts taken = { rest->items, 1 };

  while (taken.length < rest->length && rest->items[taken.length].source == taken.items->source
         && rest->items[taken.length].pid == taken.items->pid)
    taken.length++;

  *rest = (Facts){ rest->items + taken.length, rest->length - taken.length };
  return taken;
}

static void
add_tasks_of_source (Table *self, const ThrSource *source, Facts *rest)
{
  const Facts none = { 0 };

  if (rest->length > 0 && rest->items->source == source->index && rest->items->pid == THR_PID_UNKNOWN)
    add_task (self, source, THR_PID_UNKNOWN, G_MININT64, none);

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    if (self->trace->cpus[cpu].source == source)
      {
        self->trace->cpus[cpu].idle_task = self->tasks->len;
        add_task (self, source, 0, G_MININT64, none);
      }

  while (rest->length > 0 && rest->items->source == source->index)
    {
      Facts facts = take_facts_of_pid (rest);

      if (facts.items->pid > 0)
        add_tasks_of_pid (self, source, facts);
    }
}

/* A process needs its main thread to exist, even if that never appears. */
static void
refer_to_main_threads (ThrAssembly *assembly)
{
  GArray *facts = assembly->facts;

  for (guint i = 0, n_facts = facts->len; i < n_facts; i++)
    {
      ThrTaskFact fact = g_array_index (facts, ThrTaskFact, i);

      if (fact.pid > 0 && fact.other_pid > 0 && thr_task_fact_gives_tgid (&fact)
          && thr_assembly_claim_memory (assembly, THR_TASK_FACT_COST))
        {
          fact = thr_task_fact_make (THR_FACT_REFERRED_TO,
                                     g_ptr_array_index (assembly->trace->sources, fact.source), fact.time,
                                     fact.other_pid);
          g_array_append_val (facts, fact);
        }
    }
}

static void
list_tasks (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;
  Table self = { assembly, trace, g_array_new (FALSE, FALSE, sizeof (ThrTask)) };
  Facts rest = { (gconstpointer) assembly->facts->data, assembly->facts->len };
  guint first_name = 0;

  for (guint i = 0; i < trace->sources->len; i++)
    add_tasks_of_source (&self, g_ptr_array_index (trace->sources, i), &rest);

  trace->n_tasks = self.tasks->len;
  trace->tasks = (gpointer) g_array_free (self.tasks, FALSE);

  /* The names have stopped moving. */
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      trace->tasks[task].names = &g_array_index (trace->task_names, ThrTaskName, first_name);
      first_name += trace->tasks[task].n_names;
    }
}

gboolean
thr_task_table_build (ThrAssembly *assembly, GError **error)
{
  refer_to_main_threads (assembly);
  if (g_cancellable_set_error_if_cancelled (assembly->cancellable, error))
    return FALSE;

  g_array_sort (assembly->facts, compare_facts);
  list_tasks (assembly);
  if (g_cancellable_set_error_if_cancelled (assembly->cancellable, error))
    return FALSE;

  process_table_build (assembly->trace, assembly->facts);
  return TRUE;
}

/* Looks up the task of each pid in parallel, through a cache for each worker. */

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
