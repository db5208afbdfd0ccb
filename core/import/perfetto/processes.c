/* Names processes and threads from a ProcessTree. */

#include "core/import/perfetto/processes.h"

#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/wire.h"

#define KTHREADD_PID 2

enum
{
  TREE_PROCESSES = 1,
  TREE_THREADS = 2,
};

enum
{
  PROCESS_PID = 1,
  PROCESS_PARENT = 2,
  PROCESS_COMMAND_LINE = 3,
  PROCESS_IS_KERNEL_THREAD = 8,
  PROCESS_COMMAND_IS_COMM = 9,
  N_PROCESS_FIELDS
};

enum
{
  THREAD_PID = 1,
  THREAD_NAME,
  THREAD_TGID,
  N_THREAD_FIELDS
};

/* /proc adds the workqueue that a worker last served: "kworker/1:0-events". */
static ThrText
cut_workqueue (ThrText name)
{
  if (thr_text_has_prefix (name, THR_TEXT ("kworker/")))
    for (gsize i = 0; i < name.length; i++)
      if (name.data[i] == '-' || name.data[i] == '+')
        return (ThrText){ name.data, i };
  return name;
}

/* Joins the elements in @command_line, and returns the name that they give the process. */
static ThrText
read_command_line (ThrText process, GString *command_line)
{
  ThrWire wire = thr_wire_make (process);
  ThrText first = THR_TEXT (""), element;
  gsize n_elements = 0;

  g_string_truncate (command_line, 0);
  for (; thr_wire_next_bytes (&wire, PROCESS_COMMAND_LINE, &element); n_elements++)
    {
      if (n_elements == 0)
        first = element;
      else
        g_string_append_c (command_line, ' ');
      thr_string_append (command_line, element);
    }

  /* A program that rewrites its arguments leaves them all in one element. */
  return n_elements == 1 ? thr_text_split (&first, ' ') : first;
}

static gboolean
read_process (ThrBuilder *builder, ThrText process, ThrTime time, GString *command_line)
{
  ThrWireField fields[N_PROCESS_FIELDS];
  gboolean is_whole = thr_wire_unpack (process, fields, N_PROCESS_FIELDS);
  gint32 pid = thr_perfetto_get_pid (&fields[PROCESS_PID]),
         parent = thr_perfetto_get_pid (&fields[PROCESS_PARENT]);
  ThrText name = read_command_line (process, command_line);
  ThrText comm = thr_text_from_buffer (command_line);

  if (!is_whole || pid <= 0)
    return is_whole;

  if (parent == KTHREADD_PID)
    {
      name = cut_workqueue (name);
      comm = cut_workqueue (comm);
    }

  thr_builder_add_process (builder, time, pid, parent, name, thr_text_from_buffer (command_line));
  if (fields[PROCESS_COMMAND_IS_COMM].value != 0 || fields[PROCESS_IS_KERNEL_THREAD].value != 0)
    thr_builder_add_thread (builder, time, pid, pid, comm);
  return TRUE;
}

static gboolean
read_thread (ThrBuilder *builder, ThrText thread, ThrTime time)
{
  ThrWireField fields[N_THREAD_FIELDS];
  gboolean is_whole = thr_wire_unpack (thread, fields, N_THREAD_FIELDS);
  gint32 pid = thr_perfetto_get_pid (&fields[THREAD_PID]), tgid = thr_perfetto_get_pid (&fields[THREAD_TGID]);
  ThrText name = fields[THREAD_NAME].bytes;

  if (is_whole && pid > 0)
    thr_builder_add_thread (builder, time, pid, tgid, pid == tgid ? cut_workqueue (name) : name);
  return is_whole;
}

gboolean
thr_perfetto_read_process_tree (ThrBuilder *builder, ThrText tree, ThrTime time)
{
  g_autoptr (GString) command_line = g_string_new (NULL);
  ThrWire wire = thr_wire_make (tree);
  gboolean is_sound = TRUE;
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number == TREE_PROCESSES)
      is_sound &= read_process (builder, field.bytes, time, command_line);
    else if (field.number == TREE_THREADS)
      is_sound &= read_thread (builder, field.bytes, time);
  return is_sound && thr_wire_is_at_end (&wire);
}
