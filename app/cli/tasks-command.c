/* thresher-cli tasks: the processes of a trace, and their threads. */

#include "app/cli/commands.h"
#include "core/base/compare.h"
#include "core/export/json.h"

#include <glib/gi18n.h>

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
print_json (GString *output, const ThrTrace *trace)
{
  ThrJson json = { output };

  thr_json_begin_object (&json, NULL);
  thr_json_begin_array (&json, "processes");
  for (guint i = 0; i < trace->processes->len; i++)
    write_process (&json, g_ptr_array_index (trace->processes, i));
  thr_json_end_array (&json);

  thr_json_begin_array (&json, "threads");
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_thread (&trace->tasks[task]))
      write_thread (&json, &trace->tasks[task]);
  thr_json_end_array (&json);
  thr_json_end_object (&json);
  g_string_append_c (output, '\n');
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

static void
print_heading (GString *output, const ThrProcess *process)
{
  if (process == NULL)
    g_string_append (output, _ ("Process not known"));
  else if (process->command_line != NULL || process->name != NULL)
    g_string_append_printf (output, _ ("Process %d: %s"), process->pid,
                            process->command_line != NULL ? process->command_line : process->name);
  else
    g_string_append_printf (output, _ ("Process %d"), process->pid);

  if (process != NULL && process->parent_pid != THR_PID_UNKNOWN)
    g_string_append_printf (output, _ (" (child of %d)"), process->parent_pid);
  g_string_append_c (output, '\n');
}

static void
print_thread (GString *output, const ThrTask *task)
{
  g_string_append_printf (output, "%9d %'12u  %s", task->pid, task->n_entries, task->name);
  if (task->n_names > 1 && !g_str_equal (task->names[0].name, task->name))
    g_string_append_printf (output, _ (" (at first %s)"), task->names[0].name);
  g_string_append_c (output, '\n');
}

static void
print_for_people (GString *output, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  const ThrTask *previous = NULL;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (is_thread (&trace->tasks[task]))
      g_ptr_array_add (threads, &trace->tasks[task]);
  g_ptr_array_sort (threads, compare_groups);

  g_string_append_printf (output, "%9s %12s  %s\n", _ ("Thread"), _ ("Events"), _ ("Name"));
  for (guint i = 0; i < threads->len; i++)
    {
      const ThrTask *task = g_ptr_array_index (threads, i);

      if (previous == NULL || task->process != previous->process)
        print_heading (output, task->process);
      print_thread (output, task);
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
    print_json (invocation->output, invocation->trace);
  else
    print_for_people (invocation->output, invocation->trace);
  return THR_EXIT_DONE;
}
