/* Joins threads into processes, from the surest facts to the weakest. */

#include "core/import/assemble/process-table.h"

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

void
thr_process_table_build (ThrTrace *trace, const GArray *facts)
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
