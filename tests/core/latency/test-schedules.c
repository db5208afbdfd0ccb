/* Generated schedules. The generator notes each latency as the manual defines it, and
 * who had each CPU in each nanosecond, with no help from the code under test. */

#include "core/analysis/explain/account.h"
#include "core/analysis/latency/ranking.h"
#include "tests/core/track/test-tracks.h"

enum
{
  N_SEEDS = 40,
  N_STEPS = 1500,
  MAX_STEP = 9,
  N_CPUS = 3,
  N_PIDS = 8, /* with 0 for idle */
  MAX_DEPTH = 3,

  /* Holders are numbered: the pids, the softirq, an interrupt for each depth, and the unknown. */
  SOFTIRQ = N_PIDS,
  UNKNOWN = SOFTIRQ + MAX_DEPTH,
  N_HOLDERS,
};

typedef enum
{
  ASLEEP,
  ASLEEP_BUT_WOKEN, /* another CPU began to wake it while it ran */
  WOKEN,
  PREEMPTED,
  RUNNING,
  RUNNING_AND_WOKEN,
} State;

typedef struct
{
  int pid;
  ThrWaitKind kind;
  ThrTime start, end;
  int cpu;
  gboolean has_moved; /* since it was preempted, with no event to say when */
} Expected;

typedef struct
{
  GRand *rand;
  GString *lines;
  GArray *expected;
  ThrTime now;
  State states[N_PIDS];
  ThrTime since[N_PIDS];
  int last_cpu[N_PIDS];
  int current[N_CPUS];
  int depth[N_CPUS]; /* 1 in a softirq, and more in interrupts above it */
  guint8 holders[N_CPUS][(N_STEPS + N_CPUS) * MAX_STEP];
} Machine;

static void log_event (Machine *self, int cpu, const char *format, ...) G_GNUC_PRINTF (3, 4);

static void
log_event (Machine *self, int cpu, const char *format, ...)
{
  va_list arguments;

  g_string_append_printf (self->lines, "%d %d %d ", (int) self->now, cpu, self->current[cpu]);
  va_start (arguments, format);
  g_string_append_vprintf (self->lines, format, arguments);
  va_end (arguments);
  g_string_append_c (self->lines, '\n');
}

static void
set_state (Machine *self, int pid, State state)
{
  self->states[pid] = state;
  self->since[pid] = self->now;
}

static void
wake (Machine *self, int cpu, int pid)
{
  static const char *const events[] = { "sched_waking", "sched_wakeup", "sched_wakeup_new" };
  int event = g_rand_int_range (self->rand, 0, 3);

  /* The kernel wakes a thread only once for each run. */
  if (self->states[pid] == WOKEN || self->states[pid] == PREEMPTED)
    return;

  log_event (self, cpu, "%s pid=%d", events[event], pid);
  if (self->states[pid] >= RUNNING)
    self->states[pid] = event == 0 && self->current[cpu] != pid ? RUNNING_AND_WOKEN : RUNNING;
  else
    set_state (self, pid, WOKEN);
}

static void
switch_to (Machine *self, int cpu, int next)
{
  int previous = self->current[cpu];
  gboolean sleeps = previous != 0 && g_rand_boolean (self->rand);
  State state = self->states[next];
  Expected wait = { next,
                    state == PREEMPTED ? THR_WAIT_PREEMPTION : THR_WAIT_WAKE_UP,
                    self->since[next],
                    self->now,
                    cpu,
                    state == PREEMPTED && self->last_cpu[next] != cpu };

  log_event (self, cpu, "sched_switch prev_state=%s next_pid=%d", sleeps ? "S" : "R", next);
  if (next != 0 && state != ASLEEP)
    g_array_append_val (self->expected, wait);

  if (!sleeps)
    set_state (self, previous, PREEMPTED);
  else
    set_state (self, previous, self->states[previous] == RUNNING_AND_WOKEN ? ASLEEP_BUT_WOKEN : ASLEEP);
  set_state (self, next, RUNNING);
  self->current[cpu] = next;
  self->last_cpu[next] = cpu;
}

static void
enter_interrupt (Machine *self, int cpu)
{
  if (self->depth[cpu]++ == 0)
    log_event (self, cpu, "softirq_entry vec=1");
  else
    log_event (self, cpu, "irq_handler_entry irq=1 name=%d", self->depth[cpu] - 1);
}

static void
leave_interrupt (Machine *self, int cpu)
{
  log_event (self, cpu, "%s", --self->depth[cpu] == 0 ? "softirq_exit vec=1" : "irq_handler_exit irq=1");
}

static void
pass_time (Machine *self)
{
  for (ThrTime end = self->now + g_rand_int_range (self->rand, 1, MAX_STEP); self->now < end; self->now++)
    for (int cpu = 0; cpu < N_CPUS; cpu++)
      self->holders[cpu][self->now] =
          self->depth[cpu] > 0 ? SOFTIRQ + self->depth[cpu] - 1 : self->current[cpu];
}

static void
take_step (Machine *self)
{
  int cpu = g_rand_int_range (self->rand, 0, N_CPUS);
  int pid = g_rand_int_range (self->rand, 0, N_PIDS);
  int dice = g_rand_int_range (self->rand, 0, 10);

  if (dice < 2 && pid != 0)
    wake (self, cpu, pid);
  else if (dice < 4 && self->depth[cpu] < MAX_DEPTH)
    enter_interrupt (self, cpu);
  else if (self->depth[cpu] > 0)
    leave_interrupt (self, cpu);
  else if (pid != self->current[cpu]
           && (pid == 0 || (self->states[pid] != ASLEEP && self->states[pid] < RUNNING)))
    switch_to (self, cpu, pid);
}

static void
generate (Machine *self)
{
  for (int cpu = 0; cpu < N_CPUS; cpu++)
    switch_to (self, cpu, cpu + 1);

  for (int step = 0; step < N_STEPS; step++)
    {
      pass_time (self);
      take_step (self);
    }

  for (int cpu = 0; cpu < N_CPUS; cpu++)
    while (self->depth[cpu] > 0)
      leave_interrupt (self, cpu);
}

static int
number_holder (const ThrHolder *holder, const ThrTrace *trace)
{
  if (holder->kind == THR_HOLDER_UNKNOWN)
    return UNKNOWN;
  if (holder->kind == THR_HOLDER_IRQ)
    return SOFTIRQ + g_ascii_digit_value (holder->name[0]);
  if (holder->kind == THR_HOLDER_SOFTIRQ)
    return SOFTIRQ;
  return holder->kind == THR_HOLDER_TASK ? trace->tasks[holder->task].pid : 0;
}

static void
check_case (const Machine *self, ThrTracks *tracks, const ThrWait *wait, const Expected *expected)
{
  ThrSubject subject = thr_subject_for_wait (tracks->states, wait);
  g_autoptr (ThrExplanation) explanation = thr_explanation_new (tracks, &subject, NULL, NULL);
  g_autoptr (ThrAccount) account = thr_account_new (explanation);
  ThrTime counted[N_HOLDERS] = { 0 }, found[N_HOLDERS] = { 0 };
  ThrTime sum = 0;

  g_assert_cmpint (tracks->trace->tasks[wait->task].pid, ==, expected->pid);
  g_assert_cmpint (explanation->queueing->span.start, ==, expected->start);
  g_assert_cmpint (wait->duration, ==, expected->end - expected->start);
  g_assert_cmpint (explanation->queueing->cpu, ==, expected->cpu);
  g_assert_cmpuint (account->sections[THR_SECTION_HOLDERS].lines->len, <=, THR_MAX_SHARE_LINES);

  for (ThrTime time = expected->start; time < expected->end; time++)
    counted[expected->has_moved ? UNKNOWN : self->holders[expected->cpu][time]]++;
  for (guint i = 0; i < explanation->queueing->holders->all->len; i++)
    {
      const ThrHolder *holder = thr_holders_get (explanation->queueing->holders, i);

      found[number_holder (holder, tracks->trace)] = holder->duration;
      sum += holder->duration;
    }
  g_assert_cmpint (sum, ==, wait->duration);
  g_assert_cmpmem (found, sizeof found, counted, sizeof counted);
}

static int
compare_expected (gconstpointer a, gconstpointer b)
{
  const Expected *first = a, *second = b;
  int longer = (int) ((second->end - second->start) - (first->end - first->start));

  return longer != 0 ? longer : first->pid - second->pid;
}

static void
check_scope (const Machine *self, ThrTracks *tracks, ThrWaitScope scope, guint n_worst)
{
  g_autoptr (ThrRanking) ranking =
      thr_ranking_new (tracks->states, &(ThrRankingQuery){ scope, NULL, n_worst }, NULL, NULL);
  guint counts[N_PIDS] = { 0 };
  guint n_expected = 0;

  for (guint i = 0; i < self->expected->len; i++)
    {
      const Expected *expected = &g_array_index (self->expected, Expected, i);

      if (expected->kind != scope.kind || expected->start < scope.from || expected->start >= scope.to)
        continue;
      if (n_expected < ranking->worst->len)
        check_case (self, tracks, &g_array_index (ranking->worst, ThrWait, n_expected), expected);
      counts[expected->pid]++;
      n_expected++;
    }

  g_assert_cmpuint (n_expected, >, 0);
  g_assert_cmpuint (ranking->histogram.total, ==, n_expected);
  g_assert_cmpuint (ranking->worst->len, ==, MIN (n_expected, n_worst));
  g_assert_cmpuint (ranking->left_out.n_lost, ==, 0);
  for (guint i = 0; i < ranking->tasks->len; i++)
    {
      const ThrTaskWaits *row = &g_array_index (ranking->tasks, ThrTaskWaits, i);

      g_assert_cmpuint (row->summary.count, ==, counts[tracks->trace->tasks[row->task].pid]);
      g_assert_cmpint (row->summary.max, ==, row->worst.duration);
    }
}

static void
test_schedules (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GString) lines = g_string_new (NULL);
      g_autoptr (GArray) expected = g_array_new (FALSE, FALSE, sizeof (Expected));
      g_autofree Machine *machine = g_memdup2 (&(Machine){ rand, lines, expected }, sizeof (Machine));
      g_autoptr (ThrTracks) tracks = NULL;

      generate (machine);
      g_array_sort (expected, compare_expected);
      tracks = thr_test_tracks_new (lines->str);

      check_scope (machine, tracks, THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP), G_MAXINT);
      check_scope (machine, tracks, THR_WAIT_SCOPE_WHOLE (THR_WAIT_PREEMPTION), G_MAXINT);
      check_scope (machine, tracks,
                   (ThrWaitScope){ THR_WAIT_WAKE_UP, machine->now / 4, machine->now * 3 / 4 }, seed % 8);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/latency/schedules", test_schedules);
  return g_test_run ();
}
