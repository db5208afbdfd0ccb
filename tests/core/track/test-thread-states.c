/* Thread states, wake-up latencies and wakers. */

#include "core/track/scheduler.h"
#include "core/track/waker.h"
#include "tests/core/track/test-tracks.h"

#define SWITCH(when, prev, state, next)                                                                      \
  when " " #prev " sched_switch prev_state=" state " next_pid=" #next "\n"

/* Thread 7 runs from 10, and is asleep from 20. */
#define ASLEEP SWITCH ("10 0", 0, "R", 7) SWITCH ("20 0", 7, "S", 0)

typedef struct
{
  const char *name;
  const char *lines;
  const char *spans; /* of thread 7 */
} Case;

static const Case cases[] = {
  {
      "wake-up",
      ASLEEP "30 1 8 sched_waking pid=7\n"
             "35 1 8 sched_wakeup pid=7\n" SWITCH ("40 2", 0, "R", 7) SWITCH ("50 2", 7, "D", 0),
      "Running(0)@10 Sleeping@20 Runnable@30 Running(2)@40 Blocked@50",
  },
  {
      "wakeup-alone",
      ASLEEP "35 1 8 sched_wakeup pid=7\n" SWITCH ("40 0", 0, "R", 7),
      "Running(0)@10 Sleeping@20 Runnable@35 Running(0)@40",
  },
  {
      "birth-to-death",
      "5 1 8 sched_wakeup_new pid=7\n" SWITCH ("10 0", 0, "R", 7) SWITCH ("20 0", 7, "Z", 0),
      "Runnable@5 Running(0)@10 Exited@20",
  },
  {
      "waking-the-preempted",
      SWITCH ("10 0", 0, "R", 7)
          SWITCH ("20 0", 7, "R+", 8) "30 0 8 sched_waking pid=7\n" SWITCH ("40 0", 8, "S", 7)
              SWITCH ("50 0", 7, "R", 8),
      "Running(0)@10 Preempted@20 Running(0)@40 Preempted@50",
  },
  {
      "woken-on-cpu/next-wake",
      SWITCH ("10 0", 0, "R", 7) "15 1 8 sched_waking pid=7\n" SWITCH (
          "20 0",
          7,
          "S",
          0) "25 0 0 sched_wakeup pid=7\n" SWITCH ("40 0", 0, "R", 7),
      "Running(0)@10 Sleeping@20 Runnable@25 Running(0)@40",
  },
  {
      "woken-on-cpu/no-next-wake",
      SWITCH ("10 0", 0, "R", 7) "15 1 8 sched_waking pid=7\n" SWITCH ("20 0", 7, "S", 0)
          SWITCH ("40 0", 0, "R", 7),
      "Running(0)@10 Runnable@20 Running(0)@40",
  },
  {
      "wake-not-recorded",
      ASLEEP SWITCH ("40 0", 0, "R", 7),
      "Running(0)@10 Sleeping@20 Running(0)@40",
  },
  {
      "running-from-the-start",
      "5 0 7 tick\n"
      "8 1 8 sched_waking pid=7\n" SWITCH ("20 0", 7, "T", 0),
      "Running(0)@5 Stopped@20",
  },
  {
      "switch-missing",
      SWITCH ("10 0", 0, "R", 7) SWITCH ("20 0", 8, "S", 0),
      "Running(0)@10 Unknown@10",
  },
  {
      "another-task-logs",
      SWITCH ("10 0", 0, "R", 7) "15 0 8 tick\n" SWITCH ("20 0", 7, "S", 0),
      "Running(0)@10 Unknown@10 Sleeping@20",
  },
  {
      "logs-while-switching",
      ASLEEP "21 0 7 kernel_stack\n",
      "Running(0)@10 Sleeping@20",
  },
  {
      "only-switches-away",
      SWITCH ("10 0", 7, "S", 0) SWITCH ("20 0", 7, "S", 0) SWITCH ("30 0", 7, "S", 0),
      "Unknown@10 Unknown@20 Unknown@30",
  },
  {
      "woken-twice",
      ASLEEP
      "30 0 0 sched_waking pid=7\n31 0 0 sched_wakeup pid=7\n50 0 0 sched_waking pid=7\n" SWITCH ("60 0",
                                                                                                  0,
                                                                                                  "R",
                                                                                                  7),
      "Running(0)@10 Sleeping@20 Runnable@30 Unknown@30 Runnable@50 Running(0)@60",
  },
  {
      "woken-on-cpu/finished",
      SWITCH ("10 0", 0, "R", 7) "15 1 8 sched_waking pid=7\n16 1 8 sched_wakeup pid=7\n" SWITCH ("20 0",
                                                                                                  7,
                                                                                                  "S",
                                                                                                  0)
          SWITCH ("40 0", 0, "R", 7),
      "Running(0)@10 Sleeping@20 Running(0)@40",
  },
  {
      "unrecorded-cpu/woken-there",
      "30 0 0 sched_waking pid=7 target_cpu=5\n" SWITCH ("40 0", 0, "R", 7),
      "Runnable@30 Unknown@30 Running(0)@40",
  },
  {
      "unrecorded-cpu/corrected-by-wakeup",
      "30 0 0 sched_waking pid=7 target_cpu=5\n31 0 0 sched_wakeup pid=7 target_cpu=0\n" SWITCH ("900000 0",
                                                                                                 0,
                                                                                                 "R",
                                                                                                 7),
      "Runnable@30 Running(0)@900000",
  },
  {
      "unrecorded-cpu/corrected-by-migration",
      "30 0 0 sched_waking pid=7 target_cpu=5\n31 0 0 sched_migrate_task pid=7 orig_cpu=5 dest_cpu=0\n" SWITCH (
          "900000 0",
          0,
          "R",
          7),
      "Runnable@30 Running(0)@900000",
  },
  {
      "deadline/yields",
      SWITCH ("10 0",
              0,
              "R",
              7) "20 0 7 sched_switch prev_state=R prev_prio=-1 next_pid=0 next_prio=120\n" SWITCH ("90 0",
                                                                                                    0,
                                                                                                    "R",
                                                                                                    7),
      "Running(0)@10 Throttled@20 Running(0)@90",
  },
  {
      "deadline/yields-to-another",
      SWITCH ("10 0", 0, "R", 7) "20 0 7 sched_switch prev_state=R prev_prio=-1 next_pid=8 next_prio=-1\n"
                                 "30 0 8 sched_switch prev_state=R prev_prio=-1 next_pid=0 next_prio=120\n"
                                 "90 0 0 tick\n",
      "Running(0)@10 Throttled@20",
  },
  {
      "deadline/is-preempted",
      SWITCH ("10 0", 0, "R", 7) "20 0 7 sched_switch prev_state=R prev_prio=-1 next_pid=8 next_prio=-1\n"
                                 "30 0 8 sched_switch prev_state=S prev_prio=-1 next_pid=7 next_prio=-1\n",
      "Running(0)@10 Preempted@20 Running(0)@30",
  },
  {
      "deadline/is-moved-behind-another",
      "5 1 0 sched_switch prev_state=R next_pid=9 next_prio=-1\n" SWITCH (
          "10 0",
          0,
          "R",
          7) "20 0 7 sched_switch prev_state=R+ prev_prio=-1 next_pid=8 next_prio=0\n"
             "21 0 8 sched_migrate_task pid=7 orig_cpu=0 dest_cpu=1\n"
             "22 0 8 sched_switch prev_state=S next_pid=0 next_prio=120\n"
             "90 1 9 sched_switch prev_state=S next_pid=7 next_prio=-1\n",
      "Running(0)@10 Preempted@20 Running(1)@90",
  },
  {
      "waits-behind-a-missing-switch",
      SWITCH ("10 0", 0, "R", 8) "20 0 8 sched_waking pid=7 target_cpu=0\n" SWITCH ("900000 0", 9, "S", 7),
      "Runnable@20 Unknown@20 Running(0)@900000",
  },
  {
      "exec-by-a-second-thread",
      SWITCH ("10 0", 0, "R", 7) "15 0 6 sched_process_exec pid=6 old_pid=7\n" SWITCH ("20 0", 6, "S", 0),
      "Running(0)@10 Exited@20",
  },
  {
      "waking-sorted-after-its-run",
      ASLEEP "40 0 0 sched_wakeup pid=7\n" SWITCH ("40 0", 0, "R", 7)
          SWITCH ("40 0", 7, "S", 0) "40 1 8 sched_waking pid=7\n",
      "Running(0)@10 Sleeping@20 Runnable@40 Running(0)@40 Sleeping@40",
  },
  {
      "moved-within-a-clock-tick",
      SWITCH ("10 1", 0, "R", 7) SWITCH ("20 1", 7, "R+", 8) SWITCH ("20 0", 0, "R", 7),
      "Running(1)@10 Running(0)@20",
  },
  {
      "no-switches",
      "30 1 8 sched_waking pid=7\n"
      "40 0 7 tick\n",
      "",
  },
  {
      "lost/on-its-cpu",
      SWITCH ("10 0", 0, "R", 7) "15 0 7 tick\nlost 0 3\n30 0 7 tick\n" SWITCH ("40 0", 7, "S", 0),
      "Running(0)@10 Unknown@15 Running(0)@30 Sleeping@40",
  },
  {
      "lost/while-it-runs-elsewhere",
      SWITCH ("10 0", 0, "R", 7) "15 1 8 tick\nlost 1 3\n30 1 8 tick\n" SWITCH ("40 0", 7, "S", 0),
      "Running(0)@10 Sleeping@40",
  },
  {
      "lost/while-it-waits",
      ASLEEP "30 1 8 sched_waking pid=7\n32 1 8 tick\nlost 1 3\n35 1 8 sched_wakeup pid=7\n" SWITCH ("40 0",
                                                                                                     0,
                                                                                                     "R",
                                                                                                     7),
      "Running(0)@10 Sleeping@20 Runnable@30 Unknown@32 Running(0)@40",
  },
  {
      "lost/as-it-is-woken",
      ASLEEP "25 1 8 tick\nlost 1 3\n30 0 0 sched_waking pid=7\n31 0 0 sched_wakeup pid=7\n" SWITCH (
          "40 0",
          0,
          "R",
          7) "50 1 8 tick\n",
      "Running(0)@10 Sleeping@20 Unknown@25 Runnable@30 Unknown@30 Running(0)@40",
  },
  {
      "lost/to-the-end",
      ASLEEP "25 1 8 tick\nlost 1 3\n50 0 0 tick\n",
      "Running(0)@10 Sleeping@20 Unknown@25",
  },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (test->lines);
  g_autoptr (GString) text = g_string_new (NULL);
  ThrTaskId task = thr_test_find_task (tracks->trace, 7);

  for (guint32 i = 0; i < tracks->states->threads[task].length; i++)
    {
      ThrThreadSpan span = thr_thread_states_get (tracks->states, task, i);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", thr_thread_state_get_label (span.state));
      if (span.state == THR_THREAD_RUNNING)
        g_string_append_printf (text, "(%u)", tracks->trace->cpus[span.cpu].number);
      g_string_append_printf (text, "@%d", (int) span.start);
    }
  g_assert_cmpstr (text->str, ==, test->spans);
}

/* Of thread 7's span at @time. */
static void
assert_waker (const char *lines, ThrTime time, const char *expected, gboolean assumed)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (lines);
  ThrTaskId task = thr_test_find_task (tracks->trace, 7);
  ThrEntryId wake =
      thr_thread_states_find_wake (tracks->states, task, thr_thread_states_find (tracks->states, task, time));
  ThrWaker waker = { 0 };
  g_autofree char *text = NULL;

  if (wake != THR_ENTRY_NONE)
    {
      waker = thr_waker_find (tracks, wake);
      text = thr_waker_format (&waker, tracks->trace);
    }
  g_assert_cmpstr (text, ==, expected);
  g_assert_cmpint (waker.assumed, ==, assumed);
}

#define WAKER_RUNS "21 1 0 sched_switch prev_state=R next_pid=8 next_comm=waker\n"
#define RUNS_AT_40 SWITCH ("40 0", 0, "R", 7)

static void
test_waker_task (void)
{
  const char *lines =
      ASLEEP WAKER_RUNS "30 1 8 sched_waking pid=7 common_flags=1\n" RUNS_AT_40 SWITCH ("50 0", 7, "R+", 0)
          SWITCH ("60 0", 0, "R", 7);

  assert_waker (lines, 15, NULL, FALSE);
  assert_waker (lines, 25, "waker 8", FALSE);
  assert_waker (lines, 30, "waker 8", FALSE);
  assert_waker (lines, 45, "waker 8", FALSE);
  assert_waker (lines, 55, NULL, FALSE);
  assert_waker (lines, 60, NULL, FALSE);
}

static void
test_waker_interrupt (void)
{
  assert_waker (ASLEEP WAKER_RUNS "30 1 8 sched_waking pid=7 common_flags=9\n", 30, "an interrupt", FALSE);
  assert_waker (ASLEEP WAKER_RUNS "25 1 8 softirq_entry vec=1\n"
                                  "30 1 8 irq_handler_entry irq=5 name=eth0\n"
                                  "30 1 8 sched_waking pid=7\n"
                                  "30 1 8 irq_handler_exit irq=5\n"
                                  "35 1 8 softirq_exit vec=1\n",
                30, "interrupt eth0", FALSE);
  assert_waker (ASLEEP WAKER_RUNS "25 1 8 softirq_entry vec=1\n"
                                  "30 1 8 irq_handler_entry irq=5 name=eth0\n"
                                  "30 1 8 irq_handler_exit irq=5\n"
                                  "30 1 8 sched_waking pid=7\n"
                                  "35 1 8 softirq_exit vec=1\n",
                30, "softirq TIMER", FALSE);
}

static void
test_waker_assumed (void)
{
  assert_waker (ASLEEP WAKER_RUNS "30 1 8 sched_waking pid=7\n", 30, "waker 8", TRUE);
  assert_waker (ASLEEP "30 0 0 sched_waking pid=7\n", 30, "an interrupt", TRUE);
}

static void
test_waker_races_with_switch (void)
{
#define RACE                                                                                                 \
  SWITCH ("10 0", 0, "R", 7)                                                                                 \
  WAKER_RUNS "22 1 8 sched_waking pid=7 common_flags=1\n" SWITCH ("23 0", 7, "S", 0)
  assert_waker (RACE RUNS_AT_40, 30, "waker 8", FALSE);
  assert_waker (RACE "25 0 0 sched_wakeup pid=7 common_flags=9\n" RUNS_AT_40, 30, "waker 8", FALSE);
}

#define N_CPUS 3
#define N_THREADS 8
#define N_STEPS 2000

/* A scheduler that writes its events, and adds up the time in each state. */
typedef struct
{
  GString *lines;
  guint current[N_CPUS];
  ThrThreadState states[N_THREADS + 1]; /* by pid */
  ThrTime totals[N_THREADS + 1][THR_N_THREAD_STATES];
} Simulation;

static void
simulate_step (Simulation *self, GRand *rand, int time)
{
  guint cpu = time < N_CPUS ? time : g_rand_int_range (rand, 0, N_CPUS);
  guint pid = g_rand_int_range (rand, 0, N_THREADS + 1);
  guint previous = self->current[cpu];
  ThrThreadState state = self->states[pid];

  if (pid == 0 || state == THR_THREAD_RUNNABLE || state == THR_THREAD_PREEMPTED)
    {
      static const ThrThreadState leave_states[] = { THR_THREAD_PREEMPTED, THR_THREAD_SLEEPING,
                                                     THR_THREAD_BLOCKED };
      int leave = g_rand_int_range (rand, 0, 3);

      g_string_append_printf (self->lines, "%d %u %u sched_switch prev_state=%c next_pid=%u\n", time, cpu,
                              previous, "RSD"[leave], pid);
      self->states[previous] = leave_states[leave];
      self->states[pid] = THR_THREAD_RUNNING;
      self->current[cpu] = pid;
    }
  else
    {
      g_string_append_printf (self->lines, "%d %u %u sched_waking pid=%u\n", time, cpu, previous, pid);
      if (state != THR_THREAD_RUNNING)
        self->states[pid] = THR_THREAD_RUNNABLE;
    }
}

static void
test_generated_schedule (gconstpointer seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTracks) tracks = NULL;
  Simulation simulation = { lines };

  for (int time = 0; time < N_STEPS; time++)
    {
      for (guint pid = 1; pid <= N_THREADS; pid++)
        simulation.totals[pid][simulation.states[pid]]++;
      simulate_step (&simulation, rand, time);
    }

  tracks = thr_test_tracks_new (lines->str);
  for (guint pid = 1; pid <= N_THREADS; pid++)
    {
      ThrTaskId task = thr_test_find_task (tracks->trace, pid);
      ThrTime totals[THR_N_THREAD_STATES] = { 0 };

      for (guint32 i = 0; i < tracks->states->threads[task].length; i++)
        {
          ThrThreadSpan span = thr_thread_states_get (tracks->states, task, i);

          totals[span.state] += span.end - span.start;
        }
      for (ThrThreadState state = THR_THREAD_UNKNOWN; state < THR_N_THREAD_STATES; state++)
        g_assert_cmpint (totals[state], ==, simulation.totals[pid][state]);
    }
}

static void
test_recorded_latency (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  ThrTaskId task = thr_test_find_task (trace, 15);
  ThrThreadSpan wait =
      thr_thread_states_get (states, task, thr_thread_states_find (states, task, 11300000000));

  g_assert_cmpint (wait.state, ==, THR_THREAD_RUNNABLE);
  g_assert_cmpint (wait.start, ==, 11296231500);
  g_assert_cmpint (wait.end, ==, 11363835818);
}

static void
test_cancelled (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (ASLEEP "30 0 0 print buf=B|1|a\n");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) states_error = NULL;
  g_autoptr (GError) tracks_error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (thr_scheduler_replay (trace, cancellable, &states_error));
  g_assert_error (states_error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (thr_tracks_new (trace, NULL, cancellable, &tracks_error));
  g_assert_error (tracks_error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/states/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  for (guint seed = 1; seed <= 5; seed++)
    {
      g_autofree char *path = g_strdup_printf ("/states/generated/%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_generated_schedule);
    }
  g_test_add_func ("/states/recorded-latency", test_recorded_latency);
  g_test_add_func ("/states/cancelled", test_cancelled);
  g_test_add_func ("/waker/task", test_waker_task);
  g_test_add_func ("/waker/interrupt", test_waker_interrupt);
  g_test_add_func ("/waker/assumed", test_waker_assumed);
  g_test_add_func ("/waker/races-with-switch", test_waker_races_with_switch);
  return g_test_run ();
}
