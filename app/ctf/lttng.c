#include "app/ctf/lttng.h"

#include <string.h>

char *
thr_lttng_translate_event (const char *name, const char **system)
{
  static const struct
  {
    const char *prefix, *replacement, *system;
  } prefixes[] = {
    { "syscall_entry_", "sys_enter_", "syscalls" },
    { "syscall_exit_", "sys_exit_", "syscalls" },
    { "compat_syscall_entry_", "sys_enter_", "syscalls" },
    { "compat_syscall_exit_", "sys_exit_", "syscalls" },
    { "irq_softirq_", "softirq_", "irq" },
    { "x86_irq_vectors_", "", "irq_vectors" },
    { "x86_exceptions_", "", "exceptions" },
    { "timer_hrtimer_", "hrtimer_", "timer" },
    { "timer_itimer_", "itimer_", "timer" },
    { "power_cpu_", "cpu_", "power" },
    { "power_clock_", "clock_", "power" },
    { "kmem_mm_", "mm_", "kmem" },
    { "kmem_k", "k", "kmem" },
    { "kvm_x86_", "kvm_", "kvm" },
    { "lock_contention_", "contention_", "lock" },
    { "lttng_logger", "print", "ftrace" },
    { "lttng_", "lttng_", "lttng" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i].prefix))
      {
        *system = prefixes[i].system;
        return g_strconcat (prefixes[i].replacement, name + strlen (prefixes[i].prefix), NULL);
      }
  return g_strdup (name);
}

const char *
thr_lttng_translate_field (const char *event, const char *name, ThrLttngMeaning *meaning)
{
  static const struct
  {
    const char *events, *name, *replacement;
    ThrLttngMeaning meaning;
  } fields[] = {
    { "sched_", "tid", "pid" },
    { "sched_", "prev_tid", "prev_pid" },
    { "sched_", "next_tid", "next_pid" },
    { "sched_", "old_tid", "old_pid" },
    { "sched_", "parent_tid", "parent_pid" },
    { "sched_", "parent_pid", "parent_tgid" },
    { "sched_", "child_tid", "child_pid" },
    { "sched_", "child_pid", "child_tgid" },
    { "sched_", "prio", .meaning = THR_LTTNG_PRIORITY },
    { "sched_", "prev_prio", .meaning = THR_LTTNG_PRIORITY },
    { "sched_", "next_prio", .meaning = THR_LTTNG_PRIORITY },
    { "sched_", "oldprio", .meaning = THR_LTTNG_PRIORITY },
    { "sched_", "newprio", .meaning = THR_LTTNG_PRIORITY },
    { "sched_", "prev_state", .meaning = THR_LTTNG_STATE },
    { "block_", "rwbs", .meaning = THR_LTTNG_REQUEST },
    { "print", "msg", "buf" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (g_str_has_prefix (event, fields[i].events) && g_str_equal (name, fields[i].name))
      {
        *meaning = fields[i].meaning;
        return fields[i].replacement != NULL ? fields[i].replacement : name;
      }
  return name;
}

/* A task that was preempted has only the bit above all states, which has moved from kernel to kernel. */
const char *
thr_lttng_name_state (ThrLttngVersions versions, guint64 state)
{
  enum
  {
    NO_LOAD = 0x400
  };

  if (state & 0x1)
    return "S";
  if (state & 0x2)
    return state & NO_LOAD ? "I" : "D";
  if (state & 0x4)
    return "T";
  if (state & 0x8)
    return "t";
  if (state & 0x30)
    return state & 0x10 ? "X" : "Z";
  if (state & 0x40)
    return versions.is_before_4_14 ? "X" : "P";
  if (state & 0x80)
    return versions.has_raw_states ? "X" : "I";
  if (state == 0x200 && versions.is_before_4_14)
    return "P";
  return state != 0 ? "R+" : "R";
}

void
thr_lttng_append_request (GString *letters, guint64 flags)
{
  /* In the order that the kernel prints them. */
  static const struct
  {
    guint8 bit;
    char letter;
  } parts[] = { { 10, 'F' }, { 0, 'W' }, { 1, 'D' }, { 2, 'R' }, { 8, 'F' },
                { 9, 'F' },  { 3, 'A' }, { 5, 'S' }, { 6, 'M' }, { 7, 'E' } };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (flags >> parts[i].bit & 1)
      g_string_append_c (letters, parts[i].letter);
}
