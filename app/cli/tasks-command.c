/* thresher-cli tasks: the processes of a trace, and their threads. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"

#include <glib/gi18n.h>

typedef struct
{
  gint64 pid, parent_pid, source;
  const char *name, *command_line, *label;
} ProcessRow;

typedef struct
{
  const ThrTask *task;
  gint64 pid, process_pid, n_events, source;
  const char *name, *first_name;
} ThreadRow;

static ThrCell
list_names (gconstpointer row, GString *names)
{
  const ThrTask *task = ((const ThreadRow *) row)->task;

  for (guint i = 0; i < task->n_names; i++)
    g_string_append_c (g_string_append (names, task->names[i].name), '\n');
  return thr_cell_from_text (names->str);
}

static const ThrTableColumn process_columns[] = {
  { "pid", N_ ("Process"), THR_CELL_ID, offsetof (ProcessRow, pid) },
  /* Translators: the parent process. */
  { "ppid", N_ ("Parent"), THR_CELL_ID, offsetof (ProcessRow, parent_pid) },
  { "name", N_ ("Name"), THR_CELL_TEXT, offsetof (ProcessRow, name) },
  { "command_line", N_ ("Command"), THR_CELL_TEXT, offsetof (ProcessRow, command_line) },
  { "source", NULL, THR_CELL_ID, offsetof (ProcessRow, source) },
  { "label", NULL, THR_CELL_TEXT, offsetof (ProcessRow, label), .is_omitted_if_empty = TRUE },
};

static const ThrTableColumn thread_columns[] = {
  { "tid", N_ ("Thread"), THR_CELL_ID, offsetof (ThreadRow, pid) },
  { "tgid", N_ ("Process"), THR_CELL_ID, offsetof (ThreadRow, process_pid) },
  { "name", N_ ("Name"), THR_CELL_TEXT, offsetof (ThreadRow, name), .position = 1 },
  { "names", NULL, THR_CELL_LIST, .compute = list_names },
  { "events", N_ ("Events"), THR_CELL_COUNT, offsetof (ThreadRow, n_events) },
  { "source", NULL, THR_CELL_ID, offsetof (ThreadRow, source) },
  /* Translators: the name that a thread had at first, if it was renamed. */
  { NULL, N_ ("First Name"), THR_CELL_TEXT, offsetof (ThreadRow, first_name), .position = 2 },
};

static const ThrTableLayout process_layout = { "processes", N_ ("Processes"),
                                               N_ ("The trace does not say which threads make a process"),
                                               THR_TABLE_COLUMNS (process_columns, ProcessRow) };
static const ThrTableLayout thread_layout = { "threads", N_ ("Threads"), N_ ("The trace has no threads"),
                                              THR_TABLE_COLUMNS (thread_columns, ThreadRow) };

static void
fill_process (gpointer processes, guint index, gpointer row)
{
  const ThrProcess *process = g_ptr_array_index ((GPtrArray *) processes, index);

  *(ProcessRow *) row = (ProcessRow){ thr_cell_pid (process->pid), thr_cell_pid (process->parent_pid),
                                      process->source->index,      process->name,
                                      process->command_line,       process->label };
}

static void
fill_thread (gpointer threads, guint index, gpointer row)
{
  const ThrTask *task = g_ptr_array_index ((GPtrArray *) threads, index);
  const char *first_name = task->names[0].name;

  *(ThreadRow *) row =
      (ThreadRow){ task,
                   task->pid,
                   thr_cell_pid (task->process != NULL ? task->process->pid : THR_PID_UNKNOWN),
                   task->n_entries,
                   task->source->index,
                   task->name,
                   !g_str_equal (first_name, task->name) ? first_name : NULL };
}

static void
print_items (ThrTablePrinter *printer, const ThrTableLayout *layout, GPtrArray *items, ThrRowFunc fill_row)
{
  g_autoptr (ThrTable) table = thr_table_new_on_demand (layout, printer->invocation->trace->time_unit,
                                                        items->len, fill_row, items, NULL);

  if (thr_table_printer_wants (printer, layout))
    thr_table_printer_print (printer, table);
}

ThrExitStatus
thr_tasks_command (ThrInvocation *invocation)
{
  static const ThrTableLayout *const layouts[] = { &process_layout, &thread_layout };
  g_auto (ThrTablePrinter) printer = { invocation, layouts, G_N_ELEMENTS (layouts) };
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  ThrExitStatus status = thr_table_printer_parse (&printer, NULL, 0);

  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status != THR_EXIT_DONE)
    return status;

  /* Neither the idle tasks, nor the one that stands for an unknown logger. */
  for (ThrTaskId task = 0; task < invocation->trace->n_tasks; task++)
    if (invocation->trace->tasks[task].pid > 0)
      g_ptr_array_add (threads, &invocation->trace->tasks[task]);

  if (printer.format == THR_TABLE_JSON)
    thr_json_begin_object (&printer.json, NULL);
  print_items (&printer, &process_layout, invocation->trace->processes, fill_process);
  print_items (&printer, &thread_layout, threads, fill_thread);
  thr_table_printer_finish (&printer);
  return THR_EXIT_DONE;
}
