/* thresher-cli tasks: the processes of a trace, and their threads. */

#include "app/cli/commands.h"
#include "core/base/order.h"
#include "core/export/json.h"
#include "core/export/sheet-writer.h"

#include <glib/gi18n.h>

#define THREAD_WIDTH 9
#define COUNT_WIDTH 12

/* Neither an idle task, nor the one that stands for an unknown logger. */
static gboolean
is_thread (const ThrTask *task)
{
  return task->pid > 0;
}

static void
write_process (ThrJson *json, const ThrProcess *process)
{
  thr_json_begin_object (json, NULL);
  thr_json_pid (json, "pid", process->pid);
  thr_json_pid (json, "ppid", process->parent_pid);
  thr_json_string (json, "name", process->name);
  thr_json_string (json, "command_line", process->command_line);
  thr_json_int (json, "source", process->source->index);
  thr_json_end_object (json);
}

static void
write_thread (ThrJson *json, const ThrTask *task)
{
  thr_json_begin_object (json, NULL);
  thr_json_pid (json, "tid", task->pid);
  thr_json_pid (json, "tgid", task->process != NULL ? task->process->pid : THR_PID_UNKNOWN);
  thr_json_string (json, "name", task->name);
  thr_json_begin_array (json, "names");
  for (guint i = 0; i < task->n_names; i++)
    thr_json_string (json, NULL, task->names[i].name);
  thr_json_end_array (json);
  thr_json_int (json, "events", task->n_entries);
  thr_json_int (json, "source", task->source->index);
  thr_json_end_object (json);
}

static void
print_json (ThrInvocation *invocation)
{
  const ThrTrace *trace = invocation->trace;
  ThrJson json = { invocation->output };

  thr_json_begin_object (&json, NULL);
  thr_json_begin_array (&json, "processes");
  for (guint i = 0; i < trace->processes->len; i++)
    {
      write_process (&json, g_ptr_array_index (trace->processes, i));
      thr_invocation_flush (invocation);
    }
  thr_json_end_array (&json);

  thr_json_begin_array (&json, "threads");
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_thread (&trace->tasks[task]))
      {
        write_thread (&json, &trace->tasks[task]);
        thr_invocation_flush (invocation);
      }
  thr_json_end_array (&json);
  thr_json_end_object (&json);
  g_string_append_c (invocation->output, '\n');
}

static ThrTaskId
get_group (const ThrTask *task)
{
  return task->process != NULL ? task->process->main_thread : THR_TASK_NONE;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (get_group (*(const ThrTask *const *) a), get_group (*(const ThrTask *const *) b));
}

static char *
describe_process (const ThrProcess *process)
{
  const char *name = process->command_line != NULL ? process->command_line : process->name;

  if (process->parent_pid == THR_PID_UNKNOWN)
    return name != NULL ? g_strdup_printf (_ ("Process %d: %s"), process->pid, name)
                        : g_strdup_printf (_ ("Process %d"), process->pid);
  return name != NULL
             ? g_strdup_printf (_ ("Process %d: %s (child of %d)"), process->pid, name, process->parent_pid)
             : g_strdup_printf (_ ("Process %d (child of %d)"), process->pid, process->parent_pid);
}

static void
print_heading (GString *output, const ThrProcess *process)
{
  g_autofree char *description = process != NULL ? describe_process (process) : NULL;

  g_string_append_printf (output, "%s\n", description != NULL ? description : _ ("Process not known"));
}

static void
print_thread (GString *output, const ThrTask *task)
{
  g_string_append_printf (output, "%*d %'*u  ", THREAD_WIDTH, task->pid, COUNT_WIDTH, task->n_entries);
  if (g_str_equal (task->names[0].name, task->name))
    g_string_append (output, task->name);
  else
    /* Translators: the last name of a thread, and its first. */
    g_string_append_printf (output, _ ("%s (at first %s)"), task->name, task->names[0].name);
  g_string_append_c (output, '\n');
}

static void
print_for_people (ThrInvocation *invocation)
{
  const ThrTrace *trace = invocation->trace;
  GString *output = invocation->output;
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  const ThrTask *previous = NULL;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_thread (&trace->tasks[task]))
      g_ptr_array_add (threads, &trace->tasks[task]);
  g_ptr_array_sort (threads, compare_groups);

  thr_columns_append_right (output, _ ("Thread"), THREAD_WIDTH);
  thr_columns_append_right (g_string_append_c (output, ' '), _ ("Events"), COUNT_WIDTH);
  g_string_append_printf (output, "  %s\n", _ ("Name"));
  for (guint i = 0; i < threads->len; i++)
    {
      const ThrTask *task = g_ptr_array_index (threads, i);

      if (previous == NULL || task->process != previous->process)
        print_heading (output, task->process);
      print_thread (output, task);
      thr_invocation_flush (invocation);
      previous = task;
    }
}

ThrExitStatus
thr_tasks_command (ThrInvocation *invocation)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_open (invocation, entries, 0);

  if (status != THR_EXIT_DONE)
    return status;

  if (as_json)
    print_json (invocation);
  else
    print_for_people (invocation);
  return THR_EXIT_DONE;
}
