/* A table of event names and their systems. */

#include "core/import/text/systems.h"

/* The first that fits counts. A name that ends in '_' is a prefix. */
static const struct
{
  const char *name;
  const char *system;
} systems[] = {
  { "sched_", "sched" },
  { "task_newtask", "task" },
  { "task_rename", "task" },
  { "irq_noise", "osnoise" },
  { "nmi_noise", "osnoise" },
  { "softirq_noise", "osnoise" },
  { "thread_noise", "osnoise" },
  { "sample_threshold", "osnoise" },
  { "irq_handler_", "irq" },
  { "softirq_", "irq" },
  { "tasklet_", "irq" },
  { "irq_disable", "preemptirq" },
  { "irq_enable", "preemptirq" },
  { "preempt_disable", "preemptirq" },
  { "preempt_enable", "preemptirq" },
  { "local_timer_", "irq_vectors" },
  { "reschedule_", "irq_vectors" },
  { "call_function_", "irq_vectors" },
  { "irq_work_", "irq_vectors" },
  { "ipi_", "ipi" },
  { "hrtimer_", "timer" },
  { "itimer_", "timer" },
  { "timer_", "timer" },
  { "tick_stop", "timer" },
  { "cpu_frequency", "power" },
  { "cpu_frequency_limits", "power" },
  { "cpu_idle", "power" },
  { "clock_disable", "power" },
  { "clock_enable", "power" },
  { "clock_set_rate", "power" },
  { "suspend_resume", "power" },
  { "wakeup_source_", "power" },
  { "clk_", "clk" },
  { "cpuhp_", "cpuhp" },
  { "devfreq_", "devfreq" },
  { "regulator_", "regulator" },
  { "thermal_temperature", "thermal" },
  { "thermal_zone_trip", "thermal" },
  { "cdev_update", "thermal" },
  { "sys_enter", "raw_syscalls" },
  { "sys_exit", "raw_syscalls" },
  { "sys_enter_", "syscalls" },
  { "sys_exit_", "syscalls" },
  { "signal_deliver", "signal" },
  { "signal_generate", "signal" },
  { "workqueue_", "workqueue" },
  { "rcu_utilization", "rcu" },
  { "contention_begin", "lock" },
  { "contention_end", "lock" },
  { "kfree", "kmem" },
  { "kmalloc", "kmem" },
  { "kmem_cache_", "kmem" },
  { "mm_page_", "kmem" },
  { "rss_stat", "kmem" },
  { "mm_compaction_", "compaction" },
  { "mm_filemap_", "filemap" },
  { "mm_vmscan_", "vmscan" },
  { "page_fault_", "exceptions" },
  { "block_", "block" },
  { "ext4_", "ext4" },
  { "f2fs_", "f2fs" },
  { "net_dev_", "net" },
  { "netif_", "net" },
  { "binder_", "binder" },
  { "dma_fence_", "dma_fence" },
  { "bprint", "ftrace" },
  { "bputs", "ftrace" },
  { "context_switch", "ftrace" },
  { "fgraph_retaddr_entry", "ftrace" },
  { "func_repeats", "ftrace" },
  { "funcgraph_", "ftrace" },
  { "function", "ftrace" },
  { "hwlat", "ftrace" },
  { "kernel_stack", "ftrace" },
  { "osnoise", "ftrace" },
  { "print", "ftrace" },
  { "timerlat", "ftrace" },
  { "user_stack", "ftrace" },
  { "wakeup", "ftrace" },
};

const char *
thr_text_find_system (ThrText event)
{
  for (gsize i = 0; i < G_N_ELEMENTS (systems); i++)
    {
      ThrText name = thr_text_from_string (systems[i].name);

      if (name.data[name.length - 1] == '_' ? thr_text_has_prefix (event, name)
                                            : thr_text_equal (event, name))
        return systems[i].system;
    }
  return NULL;
}
