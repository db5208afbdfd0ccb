/* The table of presets. */

#include "core/record/presets.h"

#include <glib/gi18n.h>

/* These name the tasks, and say which process a new thread belongs to. */
#define TASKS                                                                                                \
  "task:task_newtask,task:task_rename,sched:sched_process_fork,sched:sched_process_exec,"                    \
  "sched:sched_process_exit,sched:sched_process_free"
#define SWITCHES "sched:sched_switch,sched:sched_waking,sched:sched_wakeup,sched:sched_wakeup_new"
#define HANDLERS "irq:irq_handler_*,irq:softirq_entry,irq:softirq_exit"
#define VECTORS "irq_vectors:*_entry,irq_vectors:*_exit,ipi:ipi_entry,ipi:ipi_exit"

const ThrPreset thr_presets[THR_N_PRESETS] = {
  { "scheduling", N_ ("Scheduling latency"), N_ ("Who ran, who waited, and what held them up"), SWITCHES,
    TASKS ",sched:sched_migrate_task,sched:sched_pi_setprio," HANDLERS "," VECTORS },
  { "interrupts", N_ ("Interrupts"), N_ ("Hard and soft interrupts, and timers"), "irq:*," VECTORS,
    TASKS ",sched:sched_switch,nmi:*,timer:hrtimer_expire_*,timer:timer_expire_*" },
  { "power", N_ ("Power and frequencies"), N_ ("CPU and device frequencies, idle states and temperatures"),
    "power:cpu_frequency*,power:cpu_idle,power:clock_set_rate,power:suspend_resume,clk:clk_set_rate,"
    "devfreq:devfreq_frequency,thermal:thermal_temperature",
    TASKS ",sched:sched_switch" },
  { "syscalls", N_ ("System calls"), N_ ("Every call, with its length and result"), "raw_syscalls:*",
    TASKS "," SWITCHES },
  { "block", N_ ("Block I/O"), N_ ("Requests to disks, and who waited for them"),
    "block:block_rq_*,block:block_bio_queue,block:block_bio_complete", TASKS "," SWITCHES },
};

const ThrPreset *
thr_preset_find (const char *name)
{
  for (guint i = 0; i < THR_N_PRESETS; i++)
    if (g_str_equal (thr_presets[i].name, name))
      return &thr_presets[i];
  return NULL;
}
