/* The rule of the critical path, and what is said of each kind of cause. */

#include "core/analysis/explain/findings.h"
#include "tests/core/track/test-tracks.h"

/* clang-format off */

/* a 7 has CPU 0 and b 8 has CPU 1. Times are in milliseconds, and a switch comes just after the events of its one. */
#define AT(ms) #ms "000000 "
#define START \
  AT (1) "0 0 sched_switch prev_state=R next_comm=a next_pid=7 next_prio=120\n" \
  AT (1) "1 0 sched_switch prev_state=R next_comm=b next_pid=8 next_prio=120\n"
#define A_LEAVES(ms, state) #ms "000001 0 7 sched_switch prev_prio=120 prev_state=" state " next_pid=0 next_prio=120\n"
#define A_RUNS(ms) #ms "000001 0 0 sched_switch prev_state=R next_pid=7 next_prio=120\n"
#define B_WAKES_A(ms) AT (ms) "1 8 sched_waking pid=7 prio=120 common_flags=0\n"
#define IRQ_WAKES_A(ms) AT (ms) "0 0 sched_waking pid=7 prio=120 common_flags=8\n"
#define END AT (100) "1 8 tick\n"

typedef struct
{
  const char *name;
  const char *lines;
  const char *pattern; /* a glob for the account of a, from 10 to 90 ms */
  const char *absent;  /* from that, or NULL */
} Case;

static const Case cases[] = {
  { "waker-replaces-sleep", START A_LEAVES (20, "S") B_WAKES_A (70) A_RUNS (75) END,
    "*For 50.000 ms, a 7 waited while b 8 ran.\n*50.000 ms  b 8 ran\n*25.000 ms  a 7 ran\n*5.000 ms  a 7 waited for CPU 0*"
    "raw_syscalls/* would show*" },
  { "interrupt-leaves-sleep", START A_LEAVES (20, "S") AT (70) "1 8 sched_waking pid=7 common_flags=8\n" A_RUNS (70) END,
    "*For 50.000 ms, a 7 waited for an interrupt.*hrtimer_start*", "b 8" },
  { "no-wake-event", START A_LEAVES (20, "D") A_RUNS (80) END, "*a 7 waited.*sched_waking would show*contention_begin*" },
  { "lost", START A_LEAVES (20, "S") AT (21) "0 0 tick\n" "lost 0 9\n" AT (80) "0 0 tick\n" A_RUNS (81) END,
    "*the trace does not show what a 7 did*" },
  { "new-thread",
    START A_LEAVES (20, "S") AT (60) "1 8 sched_wakeup_new pid=9 comm=c common_flags=0\n"
    AT (61) "0 0 sched_switch prev_state=R next_pid=9 next_comm=c\n" AT (70) "0 9 sched_waking pid=7 common_flags=0\n"
    AT (70) "0 9 sched_switch prev_state=S next_pid=7\n" END,
    "*For 40.000 ms, a 7 waited, through c 9, while b 8 ran; for 30.000 ms, a 7 ran.*" },
  { "futex", START AT (19) "0 7 sys_enter_futex uaddr=0x1000\n" A_LEAVES (20, "S") B_WAKES_A (70) A_RUNS (70) END,
    "*a 7 waited on the futex 0x1000 while b 8 ran.*" },
  { "mutex-that-spins-first",
    START AT (18) "0 7 contention_begin flags=33\n" AT (19) "0 7 contention_begin flags=32\n" A_LEAVES (20, "D")
    B_WAKES_A (70) A_RUNS (70) AT (71) "0 7 contention_end ret=0\n" A_LEAVES (72, "S") IRQ_WAKES_A (89) A_RUNS (89) END,
    "*a 7 waited for a kernel lock (mutex) while b 8 ran.*17.000 ms  a 7 waited for an interrupt\n*" },
  { "block-through-a-thread",
    START AT (15) "1 8 sched_switch prev_state=S next_pid=0\n" AT (19) "0 7 block_bio_queue dev=8388624 sector=77\n"
    A_LEAVES (20, "D") AT (69) "1 0 sched_waking pid=8 common_flags=8\n" AT (69) "1 0 sched_switch prev_state=R next_pid=8\n"
    AT (70) "1 8 block_rq_complete dev=8388624 sector=77 nr_sector=8\n" B_WAKES_A (70) A_RUNS (70) END,
    "*49.000 ms  b 8 waited for block I/O on device 8,16 at sector 77\n*" },
  { "reclaim",
    START AT (20) "0 7 mm_vmscan_direct_reclaim_begin\n" AT (70) "0 7 mm_vmscan_direct_reclaim_end\n" END,
    "*For 80.000 ms, a 7 ran in direct reclaim.*" },
  { "interrupted",
    START AT (2) "0 7 cpu_frequency cpu_id=0 state=300000\n" AT (20) "0 7 irq_handler_entry irq=3 name=eth0\n"
    AT (70) "0 7 irq_handler_exit irq=3\n" END,
    "*a 7 ran, and lost 50.000 ms of that to interrupt eth0.*300 MHz*" },
  { "late-timer",
    START AT (19) "0 7 hrtimer_start hrtimer=1 expires=5030000000\n" A_LEAVES (20, "S")
    AT (70) "0 0 hrtimer_expire_entry hrtimer=1 now=5070000000\n" IRQ_WAKES_A (70) A_RUNS (70) END,
    "*a 7 waited for a timer, and the timer fired 40.000 ms late.*" },
  { "timer-with-slack",
    START AT (19) "0 7 hrtimer_start hrtimer=1 expires=5071000000 softexpires=5030000000\n" A_LEAVES (20, "S")
    AT (70) "0 0 hrtimer_expire_entry hrtimer=1 now=5070000000\n" IRQ_WAKES_A (70) A_RUNS (70) END,
    "*a 7 waited for a timer.*", " late" },
  { "throttled-without-timers", START A_LEAVES (20, "R") A_RUNS (70) END,
    "*a 7 was throttled, likely by a cgroup’s CPU quota, after it had run for 19.000 ms*hrtimer_expire_entry would show*" },
  { "woken-on-its-way-to-sleep", START B_WAKES_A (20) A_LEAVES (20, "R") A_RUNS (70) END, "*which was idle*", "throttled" },
  { "slow-to-wake", START A_LEAVES (15, "S") IRQ_WAKES_A (20) A_RUNS (70) END, "*which was idle*", "throttled" },
  { "woken-while-throttled",
    START A_LEAVES (15, "S") IRQ_WAKES_A (20) AT (69) "1 8 hrtimer_expire_entry hrtimer=1 function=sched_cfs_period_timer\n"
    A_RUNS (70) END,
    "*a 7 was throttled by its cgroup’s CPU quota*" },
  { "inversion-by-nice",
    START AT (15) "1 8 sched_switch prev_prio=130 prev_state=R next_comm=c next_pid=9 next_prio=125\n" A_LEAVES (20, "S")
    AT (69) "1 9 sched_switch prev_state=S next_pid=8\n" B_WAKES_A (70) A_RUNS (70) END,
    "*Priority inversion: *a 7 (prio 120) waited while b 8 (prio 130) waited for CPU 1, behind c 9 (prio 125).*" },
  { "taking-turns",
    START AT (15) "1 8 sched_switch prev_prio=130 prev_state=R next_comm=c next_pid=9 next_prio=130\n" A_LEAVES (20, "S")
    AT (69) "1 9 sched_switch prev_state=S next_pid=8\n" B_WAKES_A (70) A_RUNS (70) END,
    "*while b 8 waited for CPU 1, behind c 9.*", "inversion" },
};

/* clang-format on */

static ThrExplanation *
explain (ThrTracks *tracks, gint32 pid, ThrTime from, ThrTime to)
{
  ThrSubject subject =
      thr_subject_for_range (tracks->trace, thr_test_find_task (tracks->trace, pid), from, to);

  return thr_explanation_new (tracks, &subject, NULL, NULL);
}

static void
assert_account (ThrTracks *tracks, const char *pattern, const char *absent)
{
  g_autoptr (ThrExplanation) explanation = explain (tracks, 7, 10 * THR_NS_PER_MS, 90 * THR_NS_PER_MS);
  g_autoptr (ThrAccount) account = thr_account_new (explanation);
  g_autoptr (GString) text = g_string_new (NULL);

  thr_account_append (account, THR_N_SECTIONS, text);
  if (!g_pattern_match_simple (pattern, text->str))
    g_assert_cmpstr (text->str, ==, pattern);
  g_string_truncate (text, 0);
  thr_account_append (account, THR_SECTION_MISSING, text);
  g_assert_true (absent == NULL || strstr (text->str, absent) == NULL);
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (self->lines);

  assert_account (tracks, self->pattern, self->absent);
}

static void
test_flow (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (
      START A_LEAVES (20, "S") AT (60) "1 8 print buf=B|8|reply\n" AT (61) "1 8 print buf=E\n" A_RUNS (70)
          AT (71) "0 7 print buf=B|7|receive\n" END);
  ThrFlow flow = {
    { thr_tracks_find_thread_slices (tracks, thr_test_find_task (tracks->trace, 8), &thr_marker_track) },
    { thr_tracks_find_thread_slices (tracks, thr_test_find_task (tracks->trace, 7), &thr_marker_track) }
  };

  assert_account (tracks, "*For 50.000 ms, a 7 waited.*", NULL);
  g_array_append_val (tracks->flows, flow);
  assert_account (tracks, "*For 50.000 ms, a 7 waited while b 8 ran.*", NULL);
}

#define N_LINKS 5000

/* Thread 1 computes, and then each wakes the next. */
static void
test_long_chain (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrExplanation) explanation = NULL;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (GArray) via = NULL;

  g_string_printf (lines, "1 0 0 sched_switch prev_state=R next_pid=%d\n", N_LINKS);
  for (int pid = N_LINKS; pid > 1; pid--)
    g_string_append_printf (lines, "2 0 %d sched_switch prev_state=S next_pid=%d\n", pid, pid - 1);
  for (int pid = 1; pid < N_LINKS; pid++)
    g_string_append_printf (
        lines, "%d 0 %d sched_waking pid=%d common_flags=0\n%d 0 %d sched_switch prev_state=S next_pid=%d\n",
        1000 + pid, pid, pid + 1, 1000 + pid, pid, pid + 1);

  tracks = thr_test_tracks_new (lines->str);
  explanation = explain (tracks, N_LINKS, 2, G_MAXINT64);
  via = thr_explanation_list_via (explanation, thr_explanation_get_cause (explanation, 0));
  g_assert_cmpint (tracks->trace->tasks[thr_explanation_get_cause (explanation, 0)->task].pid, ==, 1);
  g_assert_cmpuint (via->len, ==, N_LINKS - 2);
  g_assert_cmpint (tracks->trace->tasks[g_array_index (via, ThrTaskId, 0)].pid, ==, N_LINKS - 1);
}

/* The rule, for one instant. THR_TASK_NONE if it meets a thread before its first span. */
static ThrTaskId
find_owner_of_instant (const ThrTracks *tracks, ThrTaskId task, ThrTime time)
{
  g_autofree gboolean *on_chain = g_new0 (gboolean, tracks->trace->n_tasks);

  while (TRUE)
    {
      guint32 span = thr_thread_states_find (tracks->states, task, time);
      ThrTaskId waker;

      if (span == THR_SPAN_NONE)
        return THR_TASK_NONE;
      if (!thr_thread_state_is_asleep (tracks->states->threads[task].state[span]))
        return task;
      on_chain[task] = TRUE;
      waker = thr_waker_find (tracks, thr_thread_states_find_wake (tracks->states, task, span)).task;
      if (waker == THR_TASK_NONE || tracks->trace->tasks[waker].pid <= 0 || on_chain[waker])
        return task;
      task = waker;
    }
}

static void
test_instants (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_followed = 0;

  for (guint round = 0; round < 200; round++)
    {
      ThrTime from = trace->start + (ThrTime) (g_rand_double (random) * (double) (trace->end - trace->start));
      ThrSubject subject = thr_subject_for_range (
          trace, g_rand_int_range (random, 0, (gint32) trace->n_tasks), from, from + 50 * THR_NS_PER_MS);
      g_autoptr (ThrExplanation) explanation = thr_explanation_new (tracks, &subject, NULL, NULL);

      for (guint i = 0; i < explanation->steps->len; i++)
        {
          const ThrCauseStep *step = &g_array_index (explanation->steps, ThrCauseStep, i);
          ThrTaskId task = thr_explanation_get_cause (explanation, step->cause)->task;
          ThrTaskId first = find_owner_of_instant (tracks, subject.task, step->from),
                    last = find_owner_of_instant (tracks, subject.task, step->to - 1);

          g_assert_cmpint (step->from, ==, from);
          g_assert_true ((first == task || first == THR_TASK_NONE)
                         && (last == task || last == THR_TASK_NONE));
          n_followed += first == task && task != subject.task;
          from = step->to;
        }
      g_assert_cmpint (from, ==, subject.to);
    }
  g_assert_cmpuint (n_followed, >, 100);
}

static void
assert_findings (const char *lines, const char *expected)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (lines);
  g_autoptr (GArray) findings =
      thr_findings_find (&(ThrFindingsQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < findings->len; i++)
    g_string_append_printf (text, "%s. %s\n", g_array_index (findings, ThrFinding, i).title,
                            g_array_index (findings, ThrFinding, i).summary);
  g_assert_cmpstr (text->str, ==, expected);
}

/* clang-format off */
static void
test_findings (void)
{
  assert_findings (START END, "");
  assert_findings (START A_LEAVES (20, "D") B_WAKES_A (60) A_RUNS (60) END,
                   "a was blocked for 40.000 ms. For 40.000 ms, a 7 waited while b 8 ran.\n");

  /* It is parked. */
  assert_findings (START A_LEAVES (5, "D") B_WAKES_A (95) A_RUNS (95) END, "");
  assert_findings (START AT (20) "0 7 irq_handler_entry irq=3 name=eth0\n" AT (22) "0 7 irq_handler_exit irq=3\n" END,
                   "The interrupt eth0 held CPU 0 for 2.000 ms. It held up a 7.\n");
  assert_findings (START AT (20) "0 7 tick\n" "lost 0 9\n" AT (30) "0 7 tick\n" END,
                   "Events were lost in 1 place. The longest gap hides 10.000 ms, so record with a larger buffer or fewer events.\n");
  assert_findings (AT (1) "1 9 timerlat context=0 timer_latency=900\n"
                   AT (8) "1 9 thread_noise comm=hog pid=9 duration=7000000\n"
                   AT (8) "1 5 timerlat context=1 timer_latency=7100000\n",
                   "timerlat measured 7.100 ms on CPU 1. For 7.000 ms, hog 9 held CPU 1.\n");
  assert_findings (AT (1) "1 5 hwlat duration=3 outer_duration=0\n" AT (9) "1 5 hwlat duration=20 outer_duration=70\n",
                   "hwlat measured 70.000 µs on CPU 1. Interrupts were off, so firmware, a hypervisor or an NMI took CPU 1.\n");
  assert_findings (AT (1) "1 5 osnoise max_sample=1 noise=2\n" AT (4) "1 5 irq_noise desc=eth0 duration=90000\n"
                   AT (9) "1 5 osnoise max_sample=95 noise=99\n",
                   "osnoise measured 95.000 µs on CPU 1. For 90.000 µs, irq eth0 held CPU 1.\n");
}
/* clang-format on */

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/paths/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/paths/flow", test_flow);
  g_test_add_func ("/paths/long-chain", test_long_chain);
  g_test_add_func ("/paths/instants", test_instants);
  g_test_add_func ("/findings/kinds", test_findings);
  return g_test_run ();
}
