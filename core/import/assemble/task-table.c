/* Splits the facts about each pid into lives, and names each life. */

#include "core/import/assemble/task-table.h"

#include "core/base/compare.h"
#include "core/import/assemble/process-table.h"
#include "core/import/assemble/task-fact.h"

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

  thr_process_table_build (assembly->trace, assembly->facts);
  return TRUE;
}
