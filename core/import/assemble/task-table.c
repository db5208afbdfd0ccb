/* Splits the facts about each pid into lives, and names each life. */

#include "core/import/assemble/task-table.h"

#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/import/assemble/stream-writer-private.h"

static gboolean
is_life_born_by (gconstpointer data, guint32 index, gint64 time)
{
  const ThrTask *first = data;

  return first[index].source == first->source && first[index].pid == first->pid && first[index].born <= time;
}

/* Of the tasks that had the pid of @first, which was the first to: the last born by @time, or else @first. */
static inline ThrTaskId
find_life (const ThrTrace *trace, ThrTaskId first, ThrTime time)
{
  if (first == THR_TASK_NONE || trace->tasks[first].pid <= 0)
    return first;
  return first + thr_bisect_from (&trace->tasks[first], trace->n_tasks - first, 1, time, is_life_born_by) - 1;
}

/* A fact that bears on processes, with the tasks that it is about. */
typedef struct
{
  guint32 fact;
  ThrTaskId task, other;
} Link;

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
  const ThrTaskFact *facts;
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
visit_facts (Grouping *self, const GArray *links, FactHandler handler)
{
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = &g_array_index (links, Link, i);

      handler (self, &self->facts[link->fact], link->task, link->other);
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

/* @links are ordered by source, pid and time. */
static void
process_table_build (ThrTrace *trace, const ThrTaskFact *facts, const GArray *links)
{
  g_autofree Member *members = g_new0 (Member, trace->n_tasks + 1);
  Grouping self = { trace, members, facts };

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    members[task] = (Member){ .parent = task, .main_thread = THR_TASK_NONE };

  visit_facts (&self, links, apply_certain);
  visit_facts (&self, links, apply_hint);
  visit_facts (&self, links, apply_marker);
  create_processes (&self);
  visit_facts (&self, links, describe_process);
}

#define IDLE_NAME "<idle>"

/* In bytes, with its process and its place in other tables. */
#define TASK_COST 256

/* Some facts about one pid, in order. */
typedef struct
{
  const ThrTaskFact *const *items;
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
  ThrSightings *sightings;
  ThrTrace *trace;
  GArray *tasks;
  GPtrArray *facts; /* of one pid */
  GArray *links;    /* until all tasks are known, with the number of the sighting as `task` */
} Table;

/* The rest keep the order in which they were noted. */
static int
compare_facts (gconstpointer a, gconstpointer b)
{
  const ThrTaskFact *left = *(const ThrTaskFact *const *) a, *right = *(const ThrTaskFact *const *) b;

  if (left->time != right->time)
    return THR_COMPARE (left->time, right->time);
  return left->kind != right->kind ? THR_COMPARE (left->kind, right->kind) : THR_COMPARE (left, right);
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
    best = MAX (best, get_name_trust (facts.items[i]));

  if (best == TRUST_NONE)
    {
      add_name (self, task, 0, thr_task_is_idle (task) ? IDLE_NAME : THR_TASK_NO_NAME);
      return;
    }

  for (guint i = 0; i < facts.length; i++)
    if (get_name_trust (facts.items[i]) == best)
      {
        const char *name = thr_string_pool_get (self->trace->strings, facts.items[i]->name).data;

        /* A process is named by its path, and a thread by the last part of that. */
        if (best == TRUST_PROCESS_NAME && name[0] == '/')
          name = strrchr (name, '/') + 1;
        add_name (self, task, facts.items[i]->time, name);
      }
}

static void
add_task (Table *self, const ThrSource *source, gint32 pid, ThrTime born, Facts facts)
{
  ThrTask task = {
    .source = source,
    .pid = pid,
    .key = pid,
    .best_priority = THR_PRIORITY_UNKNOWN,
    .born = born,
    .freed = G_MAXINT64,
    .successor = THR_TASK_NONE,
  };

  if (!thr_assembly_claim_memory (self->sightings->assembly, TASK_COST))
    return;

  for (guint i = 0; i < facts.length; i++)
    {
      if (facts.items[i]->priority != THR_PACKED_PRIORITY_UNKNOWN)
        task.best_priority = MIN (task.best_priority, facts.items[i]->priority - 1);
      if (facts.items[i]->kind == THR_FACT_FREED)
        task.freed = facts.items[i]->time;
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
get_stated_tgid (const ThrTaskFact *fact, gint32 pid)
{
  if (fact->kind == THR_FACT_PROCESS)
    return pid;
  return fact->kind == THR_FACT_THREAD ? fact->other_pid : THR_PID_UNKNOWN;
}

/* How many of the facts about one pid, from the first, are about the same task. */
static guint
measure_life (Facts facts, gint32 pid)
{
  gboolean fork_is_due = facts.items[0]->kind < THR_FACT_FORKED;
  gboolean freed = FALSE;
  gint32 tgid = THR_PID_UNKNOWN;

  for (guint i = 0; i < facts.length; i++)
    {
      const ThrTaskFact *fact = facts.items[i];
      gint32 stated_tgid = get_stated_tgid (fact, pid);
      gboolean is_twin = fork_is_due && fact->kind == THR_FACT_FORKED && !freed;
      gboolean changes_process = tgid > 0 && stated_tgid > 0 && stated_tgid != tgid;

      /* Entries find their task by time, so two tasks cannot begin at once. */
      if (fact->time > facts.items[0]->time && !is_twin && shows_life (fact)
          && (is_birth (fact) || freed || changes_process))
        return i;

      fork_is_due &= !is_twin;
      freed |= fact->kind == THR_FACT_FREED;
      tgid = stated_tgid > 0 ? stated_tgid : tgid;
    }
  return facts.length;
}

static Facts
list_facts (Table *self, guint32 number)
{
  const ThrSightings *sightings = self->sightings;
  gboolean is_sorted = TRUE;
  guint length = 0;

  for (guint32 index = sightings->all[number].last_fact; index != THR_FACT_NONE;
       index = sightings->facts[index].earlier)
    length++;
  if (length > self->facts->len)
    g_ptr_array_set_size (self->facts, (int) length);

  for (guint32 index = sightings->all[number].last_fact, i = length; i-- > 0;
       index = sightings->facts[index].earlier)
    {
      self->facts->pdata[i] = &sightings->facts[index];
      is_sorted &= i + 1 == length || compare_facts (&self->facts->pdata[i], &self->facts->pdata[i + 1]) < 0;
    }
  if (!is_sorted)
    qsort (self->facts->pdata, length, sizeof (gpointer), compare_facts);
  return (Facts){ (gconstpointer) self->facts->pdata, length };
}

static void
add_tasks_of_pid (Table *self, const ThrSource *source, guint32 number)
{
  gint32 pid = thr_sightings_get_pid (self->sightings, number);
  Facts facts = list_facts (self, number);

  if (facts.length == 0 || facts.items[0]->kind == THR_FACT_FALLBACK_NAME)
    return;

  for (guint i = 0; i < facts.length; i++)
    if (facts.items[i]->kind != THR_FACT_SEEN && facts.items[i]->kind < THR_FACT_REFERRED_TO)
      g_array_append_vals (self->links, &(Link){ facts.items[i] - self->sightings->facts, number }, 1);

  self->sightings->all[number].first_task = self->tasks->len;
  for (gboolean is_first = TRUE; facts.length > 0; is_first = FALSE)
    {
      Facts life = { facts.items, measure_life (facts, pid) };

      add_task (self, source, pid, is_first && !is_birth (life.items[0]) ? G_MININT64 : life.items[0]->time,
                life);
      facts = (Facts){ facts.items + life.length, facts.length - life.length };
    }
}

/* A sighting, in the order of tasks. */
typedef struct
{
  guint32 source;
  gint32 pid;
  guint32 number;
} Place;

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const Place *left = a, *right = b;

  return left->source != right->source ? THR_COMPARE (left->source, right->source)
                                       : THR_COMPARE (left->pid, right->pid);
}

static GArray *
list_places (const ThrSightings *sightings)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (Place));

  for (guint32 number = 0; number < sightings->length; number++)
    {
      Place place = { thr_sightings_get_builder (sightings, number)->source->index,
                      thr_sightings_get_pid (sightings, number), number };

      if (place.pid >= THR_PID_UNKNOWN)
        g_array_append_val (places, place);
    }
  g_array_sort (places, compare_places);
  return places;
}

/* Returns the first place of a later source. */
static const Place *
add_tasks_of_source (Table *self, const ThrSource *source, const Place *place, const Place *end)
{
  const Facts none = { 0 };

  if (place < end && place->source == source->index && place->pid == THR_PID_UNKNOWN)
    {
      self->sightings->all[place++->number].first_task = self->tasks->len;
      add_task (self, source, THR_PID_UNKNOWN, G_MININT64, none);
    }
  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    if (self->trace->cpus[cpu].source == source)
      {
        self->trace->cpus[cpu].idle_task = self->tasks->len;
        add_task (self, source, 0, G_MININT64, none);
      }
  for (; place < end && place->source == source->index; place++)
    add_tasks_of_pid (self, source, place->number);
  return place;
}

static void
find_idle_tasks (ThrSightings *sightings)
{
  const ThrAssembly *assembly = sightings->assembly;
  const ThrTrace *trace = assembly->trace;
  g_autofree ThrTaskId *idle_tasks = g_new0 (ThrTaskId, trace->n_streams + 1);

  for (guint i = 0; i < trace->n_streams; i++)
    idle_tasks[((ThrStreamWriter *) assembly->writers->pdata[i])->id] =
        trace->cpus[trace->streams[i].cpu].idle_task;
  for (guint32 number = 0; number < sightings->length; number++)
    if (thr_sightings_get_pid (sightings, number) < THR_PID_NO_SUBJECT)
      sightings->all[number].first_task =
          idle_tasks[thr_sightings_get_pid (sightings, number) - THR_PID_FIRST_IDLE];
}

static void
list_tasks (Table *self)
{
  ThrTrace *trace = self->trace;
  g_autoptr (GArray) places = list_places (self->sightings);
  const Place *first = (gconstpointer) places->data, *next = first;
  guint first_name = 0;

  self->tasks = g_array_sized_new (FALSE, FALSE, sizeof (ThrTask), 1); /* never NULL, like the trace's CPUs */
  for (guint i = 0; i < trace->sources->len; i++)
    next = add_tasks_of_source (self, trace->sources->pdata[i], next,
                                places->len > 0 ? first + places->len : first);
  trace->n_tasks = self->tasks->len;
  trace->tasks = (gpointer) g_array_free (self->tasks, FALSE);
  find_idle_tasks (self->sightings);

  /* The names have stopped moving. */
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      trace->tasks[task].names = &g_array_index (trace->task_names, ThrTaskName, first_name);
      first_name += trace->tasks[task].n_names;
    }
}

static void
resolve_links (const Table *self)
{
  ThrSightings *sightings = self->sightings;

  for (guint i = 0; i < self->links->len; i++)
    {
      Link *link = &g_array_index (self->links, Link, i);
      const ThrTaskFact *fact = &sightings->facts[link->fact];
      guint32 other =
          fact->other_pid > 0 ? thr_sightings_find_beside (sightings, link->task, fact->other_pid) : 0;

      link->other = fact->other_pid > 0
                        ? find_life (self->trace, sightings->all[other].first_task, fact->time)
                        : THR_TASK_NONE;
      link->task = find_life (self->trace, sightings->all[link->task].first_task, fact->time);
    }
}

/* Gives the entries their tasks. That changes only a block's table, unless a pid passes to another task
 * within the block. */

typedef struct
{
  ThrTrace *trace;
  ThrTaskId *first_tasks; /* by the number of a sighting */
  guint8 *is_reused;      /* likewise: several tasks had its pid */
  ThrStore store;
} Assignment;

static gboolean
shares_pid (const ThrTrace *trace, ThrTaskId id)
{
  const ThrTask *task = &trace->tasks[id];

  return task->pid > 0
         && ((id > 0 && task[-1].pid == task->pid && task[-1].source == task->source)
             || find_life (trace, id, THR_TIME_MAX) != id);
}

/* For each code of a block. */
typedef struct
{
  guint8 changes_hands[THR_MAX_CODES];
  guint8 is_used[THR_MAX_CODES];
  guint16 successors[THR_MAX_CODES]; /* the code of the task that has its pid by now */
  ThrTaskId tasks[THR_MAX_CODES];
  guint32 n_tasks;
} Split;

static guint16
find_successor (const ThrTrace *trace, Split *split, guint16 code, ThrEntryId entry)
{
  guint16 successor = split->is_used[code] ? split->successors[code] : code;
  ThrTaskId task = find_life (trace, split->tasks[successor], thr_trace_get_entry_time (trace, entry));

  if (split->is_used[code] && task != split->tasks[successor])
    successor = split->n_tasks++;
  split->is_used[code] = TRUE;
  split->tasks[successor] = task;
  return split->successors[code] = successor;
}

static void
split_lives (Assignment *self, gsize index, ThrTime end)
{
  const ThrEntries *entries = &self->trace->entries;
  ThrEntryBlock block = thr_entries_get_block (entries, index);
  guint16 *task_codes = entries->task + block.first, *subject_codes = entries->subject + block.first;
  g_autofree Split *split = g_new (Split, 1);
  ThrTaskId *tasks;

  for (guint code = 0; code < block.n_tasks; code++)
    {
      split->tasks[code] = block.tasks[code];
      split->changes_hands[code] = find_life (self->trace, block.tasks[code], end) != block.tasks[code];
      split->is_used[code] = FALSE;
    }
  split->n_tasks = block.n_tasks;

  for (gsize i = 0; i < block.length; i++)
    {
      if (split->changes_hands[task_codes[i]])
        task_codes[i] = find_successor (self->trace, split, task_codes[i], block.first + i);
      if (split->changes_hands[subject_codes[i]])
        subject_codes[i] = find_successor (self->trace, split, subject_codes[i], block.first + i);
    }

  tasks = thr_store_resize (&self->store, entries->tables[index].tasks, block.n_tasks * sizeof *tasks,
                            split->n_tasks * sizeof *tasks);
  if (tasks == NULL)
    return;
  entries->tables[index].tasks = memcpy (tasks, split->tasks, split->n_tasks * sizeof *tasks);
  entries->tables[index].n_tasks = split->n_tasks;
}

/* The sighting of a pid that was used again has only the sum. */
static void
count_entries_by_life (const Assignment *self, ThrEntryBlock block)
{
  g_autofree guint32 *counts = g_new0 (guint32, (gsize) 4 * block.n_tasks);
  ThrTask *tasks = self->trace->tasks;

  /* In four sets, as adding to one counter over and over is slow. */
  for (gsize i = 0; i < block.length; i++)
    counts[(gsize) 4 * block.task[i] + i % 4]++;
  for (gsize i = 0; i < (gsize) 4 * block.n_tasks; i++)
    if (counts[i] > 0 && shares_pid (self->trace, block.tasks[i / 4]))
      g_atomic_int_add (&tasks[block.tasks[i / 4]].n_entries, counts[i]);
}

static void
assign_block (gsize index, guint worker, gpointer data)
{
  Assignment *self = data;
  const ThrEntries *entries = &self->trace->entries;
  ThrEntryBlock block = thr_entries_get_block (entries, index);
  ThrTime start = thr_entries_get_time (entries, block.first);
  ThrTime end = thr_entries_get_time (entries, block.first + block.length - 1);
  ThrTaskId *tasks = entries->tables[index].tasks;
  gboolean has_reused = FALSE, changes_hands = FALSE;

  for (guint code = 0; code < block.n_tasks; code++)
    {
      guint32 number = tasks[code];

      tasks[code] = self->first_tasks[number];
      if (!self->is_reused[number])
        continue;
      has_reused = TRUE;
      tasks[code] = find_life (self->trace, tasks[code], start);
      changes_hands |= find_life (self->trace, tasks[code], end) != tasks[code];
    }
  if (changes_hands)
    split_lives (self, index, end);
  if (has_reused && thr_store_check (&self->store, NULL))
    count_entries_by_life (self, thr_entries_get_block (entries, index));
}

static gboolean
assign_tasks (const ThrSightings *sightings, GError **error)
{
  ThrTrace *trace = sightings->assembly->trace;
  g_autofree ThrTaskId *first_tasks = g_new (ThrTaskId, sightings->length);
  g_autofree guint8 *is_reused = g_new (guint8, sightings->length);
  Assignment self = { trace, first_tasks, is_reused };
  gboolean is_done;

  for (guint32 number = 0; number < sightings->length; number++)
    {
      ThrTaskId task = first_tasks[number] = sightings->all[number].first_task;

      is_reused[number] = task != THR_TASK_NONE && shares_pid (trace, task);
      if (task != THR_TASK_NONE && !is_reused[number])
        trace->tasks[task].n_entries += sightings->all[number].n_entries;
    }
  is_done = thr_parallel_for (thr_entries_count_blocks (&trace->entries), assign_block, &self,
                              sightings->assembly->cancellable, error)
            && thr_store_check (&self.store, error);
  thr_store_clear (&self.store);
  return is_done;
}

static void
label_processes (const ThrAssembly *assembly)
{
  const ThrTrace *trace = assembly->trace;

  for (guint i = 0; i < assembly->labels->len; i++)
    {
      const ThrGivenFact *label = &g_array_index (assembly->labels, ThrGivenFact, i);
      const ThrBuilder *builder = assembly->builders->pdata[label->builder];
      ThrTaskId task = thr_trace_find_task (trace, builder->source, label->pid, THR_TIME_MAX);

      if (task != THR_TASK_NONE && trace->tasks[task].process != NULL)
        ((ThrProcess *) trace->tasks[task].process)->label =
            thr_string_pool_get (trace->strings, label->fact.name).data;
    }
}

static void
replace_stand_ins (const ThrAssembly *assembly)
{
  const GArray *pids = assembly->stood_in_for;
  ThrTrace *trace = assembly->trace;

  for (ThrTaskId id = 0; id < trace->n_tasks && pids->len > 0; id++)
    {
      ThrTask *task = &trace->tasks[id];

      if (task->key < THR_FIRST_STAND_IN || (guint) (task->key - THR_FIRST_STAND_IN) >= pids->len)
        continue;
      task->pid = g_array_index (pids, gint32, task->key - THR_FIRST_STAND_IN);
      if (task->process != NULL && task->process->main_thread == id)
        ((ThrProcess *) task->process)->pid = task->pid;
    }
}

gboolean
thr_task_table_build (ThrSightings *sightings, GError **error)
{
  GCancellable *cancellable = sightings->assembly->cancellable;
  g_autoptr (GPtrArray) facts = g_ptr_array_new ();
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  Table self = { sightings, sightings->assembly->trace, .facts = facts, .links = links };

  if (!g_cancellable_is_cancelled (cancellable))
    list_tasks (&self);
  if (!g_cancellable_is_cancelled (cancellable))
    resolve_links (&self);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  process_table_build (self.trace, sightings->facts, links);
  if (!assign_tasks (sightings, error))
    return FALSE;
  label_processes (sightings->assembly);
  replace_stand_ins (sightings->assembly);
  return TRUE;
}
