/* Corners of the definition, and what is said about them. */

#include "core/analysis/explain/account.h"
#include "core/analysis/latency/ranking.h"
#include "tests/core/track/test-tracks.h"

/* clang-format off */

/* Thread 8 has CPU 1 from 5. Thread 7 runs on CPU 0, and from 20 sleeps. */
#define ASLEEP \
  "5 1 0 sched_switch prev_state=R next_comm=b next_pid=8 next_prio=9\n" \
  "10 0 0 sched_switch prev_state=R next_comm=a next_pid=7 next_prio=120\n" \
  "20 0 7 sched_switch prev_state=S next_pid=0\n"
#define RUNS_ON_0 "100 0 0 sched_switch prev_state=R next_pid=7 next_prio=120\n"
#define RUNS_ON_1 "100 1 8 sched_switch prev_state=S next_pid=7 next_prio=120\n"

typedef struct
{
  const char *name;
  const char *lines;
  const char *pattern; /* a glob for what is left out, then the accounts of all waits */
  ThrWaitKind kind;
} Case;

static const Case cases[] = {
  { "waking-before-wakeup",
    ASLEEP "30 1 8 sched_waking pid=7 common_flags=0\n" "40 1 8 sched_wakeup pid=7\n" RUNS_ON_0,
    "a waited 70 ns\n  For 70 ns, a 7 waited for CPU 0, which was idle.\n*70 ns  Idle\n"
    "  Task: a 7, prio 120\n  Woken by: b 8, on CPU 1\n*cpu_idle would show*" },
  { "wakeup-alone",
    ASLEEP "40 1 8 sched_wakeup pid=7\n" RUNS_ON_0,
    "a waited 60 ns\n*Likely woken by*sched_waking would show*" },
  { "woken-on-cpu",
    "10 0 0 sched_switch prev_state=R next_comm=a next_pid=7\n" "15 1 8 sched_waking pid=7\n"
    "20 0 7 sched_switch prev_state=S next_pid=0\n" RUNS_ON_0,
    "a waited 80 ns\n*The wake-up began at 0.000000015, before*" },
  { "wake-not-recorded", ASLEEP RUNS_ON_0, "" },
  { "lost",
    ASLEEP "30 1 8 sched_waking pid=7\n" "40 0 0 tick\n" "lost 0 5\n" "50 0 0 tick\n" RUNS_ON_0,
    "Left out: 1 wait that crosses lost or missing events." },
  { "unfinished",
    ASLEEP "30 1 8 sched_waking pid=7\n" "90 1 8 tick\n",
    "The trace ends during 1 wait, after 60 ns." },
  { "no-length",
    ASLEEP "100 0 0 sched_waking pid=7\n" RUNS_ON_0,
    "a waited 0 ns\n*" },
  { "nested-interrupts",
    ASLEEP "25 1 8 irq_handler_entry irq=3 name=eth0\n" "30 1 8 sched_waking pid=7 common_flags=8\n"
    "33 1 8 irq_handler_exit irq=3\n" "40 1 8 softirq_entry vec=3\n" "50 1 8 irq_handler_entry irq=3 name=eth0\n"
    "54 1 8 irq_handler_exit irq=3\n" "60 1 8 softirq_exit vec=3\n" RUNS_ON_1,
    "*47 ns  b 8, prio 9 (RT 90)\n*16 ns  softirq NET_RX\n*7 ns  interrupt eth0\n"
    "*Woken by: interrupt eth0, on CPU 1\n*CPU 0 stood idle for 70 ns*" },
  { "interrupt-with-no-exit",
    ASLEEP "30 1 8 sched_waking pid=7\n" "40 1 8 irq_handler_entry irq=3 name=eth0\n" RUNS_ON_1,
    "*70 ns  b 8*irq_handler_exit would show*" },
  { "placed",
    ASLEEP "30 1 8 sched_waking pid=7\n" "31 1 8 tick\n" "32 1 8 sched_migrate_task pid=7 orig_cpu=0 dest_cpu=1\n"
    "35 1 8 sched_wakeup pid=7\n" RUNS_ON_1,
    "*CPU 1 meanwhile:\n*70 ns  b 8*The wake-up moved it from CPU 0 to CPU 1 at 0.000000032.*" },
  { "migrated",
    ASLEEP "30 1 8 sched_waking pid=7\n" "35 1 8 sched_wakeup pid=7\n"
    "90 0 0 sched_migrate_task pid=7 orig_cpu=1 dest_cpu=0\n" RUNS_ON_0,
    "*60 ns  b 8, prio 9 (RT 90), CPU 1\n*10 ns  Idle, CPU 0\n*migrated from CPU 1 to CPU 0*CPU 0 stood idle for 60 ns*" },
  { "moved-unseen",
    ASLEEP "30 1 8 sched_wakeup pid=7 target_cpu=1\n" RUNS_ON_0,
    "*The CPUs that it queued on:\n*70 ns  Not in the trace\n*sched_migrate_task would show*" },
  { "migrated-from-nowhere",
    ASLEEP "30 1 8 sched_wakeup pid=7\n" "90 0 0 sched_migrate_task pid=7 orig_cpu=77\n" RUNS_ON_0,
    "*70 ns  Idle\n*migrated from a CPU that is not in the trace*" },
  { "power",
    ASLEEP "21 0 0 cpu_frequency cpu_id=0 state=800000\n" "22 0 0 cpu_idle cpu_id=0 state=2\n"
    "30 1 8 sched_waking pid=7\n" "92 0 0 cpu_idle cpu_id=0 state=4294967295\n" RUNS_ON_0,
    "*CPU 0 left idle state 2 at 0.000000092, after 70 ns in it.\n*CPU 0 was at 800 MHz.*" },
  { "sleep-before",
    "1 0 9 sched_waking pid=8 common_flags=16\n" ASLEEP "30 1 8 sched_waking pid=7 common_flags=0\n" RUNS_ON_0,
    "*Before that it had slept for 10 ns.*" },
  { "preempted",
    "10 0 0 sched_switch prev_state=R next_comm=a next_pid=7\n"
    "20 0 7 sched_switch prev_state=R+ next_comm=b next_pid=8 next_prio=-1\n" "30 0 8 sched_waking pid=7\n"
    "50 0 8 sched_switch prev_state=S next_pid=7\n",
    "a was preempted for 30 ns\n*30 ns  b 8, deadline\n  Task: a 7\n  Preempted at: 0.000000020, on CPU 0\n*",
    THR_WAIT_PREEMPTION },
};

/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (self->lines);
  g_autoptr (ThrRanking) ranking = thr_ranking_new (
      tracks->states, &(ThrRankingQuery){ THR_WAIT_SCOPE_WHOLE (self->kind), NULL, 10 }, NULL, NULL);
  g_autofree char *left_out = thr_left_out_describe (&ranking->left_out, THR_UNIT_NANOSECONDS);
  g_autoptr (GString) text = g_string_new (left_out);

  for (guint i = 0; i < ranking->worst->len; i++)
    {
      ThrSubject subject = thr_subject_for_wait (tracks->states, &g_array_index (ranking->worst, ThrWait, i));
      g_autoptr (ThrExplanation) explanation = thr_explanation_new (tracks, &subject, NULL, NULL);
      g_autoptr (ThrAccount) account = thr_account_new (explanation);

      thr_account_append (account, THR_N_SECTIONS, text);
    }

  if (!g_pattern_match_simple (self->pattern, text->str))
    g_assert_cmpstr (text->str, ==, self->pattern);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/latency/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
