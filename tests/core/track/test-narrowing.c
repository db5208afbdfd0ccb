/* Generates a schedule as a kernel would log it, drops events as each kind of narrowing and loss
 * does, and checks that no run or wait is reported that the whole schedule lacks. */

#include "core/analysis/latency/waits.h"
#include "tests/core/track/test-tracks.h"

enum
{
  N_SEEDS = 24,
  N_STEPS = 1200,
  N_CPUS = 4,
  N_PIDS = 13,  /* with 0 for idle */
  N_PINNED = 4, /* the pids from 1 to this stay on the CPUs from 0 on */
  PINNED_ON_0 = 1,
  FOLLOWED = 7,
  ALSO_FOLLOWED = 8,

  /* Steps are further apart than the waits that Thresher takes to be too short to hide a run. */
  SHORTEST_STEP = 110000,
  LONGEST_STEP = 400000,
  EVENT_TIME = 2000,
};

typedef enum
{
  SWITCH,
  WAKING,
  WAKEUP,
  MIGRATION,
  TICK,
} Kind;

typedef struct
{
  ThrTime time;
  Kind kind;
  int cpu, pid; /* that logged it */
  int subject;
  int from_cpu, to_cpu;
  gboolean sleeps;
} Event;

/* A run on `cpu`, or a wait or a sleep with a `cpu` of -1. */
typedef struct
{
  int pid, cpu;
  ThrTime start, end;
} Stretch;

typedef enum
{
  ASLEEP,
  WAITING,
  RUNNING,
  N_STATES
} State;

typedef struct
{
  GRand *rand;
  ThrTime now;
  GArray *events;
  GArray *stretches[N_STATES];
  gboolean records_wakeups, records_migrations;

  State states[N_PIDS];
  ThrTime since[N_PIDS];
  int cpus[N_PIDS];
  int current[N_CPUS];
  ThrTime switched[N_CPUS];
} Kernel;

static int
roll (Kernel *self, int n_sides)
{
  return g_rand_int_range (self->rand, 0, n_sides);
}

static void
log_event (Kernel *self, int cpu, Event event)
{
  self->now += EVENT_TIME;
  event.time = self->now;
  event.cpu = cpu;
  event.pid = self->current[cpu];
  if ((event.kind != WAKEUP || self->records_wakeups)
      && (event.kind != MIGRATION || self->records_migrations))
    g_array_append_val (self->events, event);
}

static void
set_state (Kernel *self, int pid, State state)
{
  Stretch stretch = { pid, -1, self->since[pid], self->now };

  if (pid != 0 && self->states[pid] != RUNNING)
    g_array_append_val (self->stretches[self->states[pid]], stretch);
  self->states[pid] = state;
  self->since[pid] = self->now;
}

static void
end_run (Kernel *self, int cpu)
{
  Stretch run = { self->current[cpu], cpu, self->switched[cpu], self->now };

  g_array_append_val (self->stretches[RUNNING], run);
  self->switched[cpu] = self->now;
}

static void
switch_to (Kernel *self, int cpu, int next, gboolean sleeps)
{
  log_event (self, cpu, (Event){ .kind = SWITCH, .subject = next, .sleeps = sleeps });
  end_run (self, cpu);
  set_state (self, self->current[cpu], sleeps ? ASLEEP : WAITING);
  set_state (self, next, RUNNING);
  self->current[cpu] = next;
}

static void
migrate (Kernel *self, int logger, int pid, int cpu)
{
  log_event (self, logger,
             (Event){ .kind = MIGRATION, .subject = pid, .from_cpu = self->cpus[pid], .to_cpu = cpu });
  self->cpus[pid] = cpu;
}

static void
wake (Kernel *self, int waker_cpu, int pid)
{
  int cpu = pid > N_PINNED && roll (self, 2) ? roll (self, N_CPUS) : self->cpus[pid];

  log_event (self, waker_cpu, (Event){ .kind = WAKING, .subject = pid, .to_cpu = self->cpus[pid] });
  set_state (self, pid, WAITING);
  if (cpu != self->cpus[pid])
    migrate (self, waker_cpu, pid, cpu);

  /* An idle CPU may be asked to finish the wake-up itself. */
  log_event (self, self->current[cpu] == 0 && roll (self, 2) ? cpu : waker_cpu,
             (Event){ .kind = WAKEUP, .subject = pid, .to_cpu = cpu });
  if (self->current[cpu] == 0 || roll (self, 3) == 0)
    switch_to (self, cpu, pid, FALSE);
}

/* One that waits on @cpu, or with @elsewhere one that may be pulled to it; 0 if there is none. */
static int
find_waiting (Kernel *self, int cpu, gboolean elsewhere)
{
  int first = roll (self, N_PIDS);

  for (int i = 0; i < N_PIDS; i++)
    {
      int pid = (first + i) % N_PIDS;

      if (pid > (elsewhere ? N_PINNED : 0) && self->states[pid] == WAITING
          && (self->cpus[pid] != cpu) == elsewhere)
        return pid;
    }
  return 0;
}

static void
schedule (Kernel *self, int cpu, gboolean sleeps)
{
  int pulled = roll (self, 4) == 0 ? find_waiting (self, cpu, TRUE) : 0;
  int next;

  if (pulled != 0)
    migrate (self, cpu, pulled, cpu);
  next = find_waiting (self, cpu, FALSE);
  if (next != 0 || sleeps)
    switch_to (self, cpu, next, sleeps);
}

static void
generate (Kernel *self)
{
  for (int pid = 1; pid < N_PIDS; pid++)
    self->cpus[pid] = (pid - 1) % N_CPUS;

  for (int step = 0; step < N_STEPS; step++)
    {
      int cpu = roll (self, N_CPUS), pid = 1 + roll (self, N_PIDS - 1), dice = roll (self, 10);

      self->now += g_rand_int_range (self->rand, SHORTEST_STEP, LONGEST_STEP);
      if (dice < 4 && self->states[pid] == ASLEEP)
        wake (self, cpu, pid);
      else if (dice >= 4 && dice < 9)
        schedule (self, cpu, self->current[cpu] != 0 && dice < 8);
      else
        log_event (self, cpu, (Event){ .kind = TICK });
    }

  for (int cpu = 0; cpu < N_CPUS; cpu++)
    end_run (self, cpu);
  for (int pid = 1; pid < N_PIDS; pid++)
    set_state (self, pid, RUNNING);
}

/* The kinds of recording. */

static gboolean
keep_all (const Event *event)
{
  return TRUE;
}

static gboolean
keep_one_task (const Event *event)
{
  return event->pid == FOLLOWED || (event->subject == FOLLOWED && event->kind != MIGRATION);
}

static gboolean
keep_two_tasks (const Event *event)
{
  return keep_one_task (event) || event->pid == ALSO_FOLLOWED
         || (event->subject == ALSO_FOLLOWED && event->kind != MIGRATION);
}

static gboolean
keep_one_program (const Event *event)
{
  return event->pid == FOLLOWED || event->pid == ALSO_FOLLOWED;
}

static gboolean
keep_one_cpu (const Event *event)
{
  return event->cpu == 0;
}

static gboolean
keep_three_cpus (const Event *event)
{
  return event->cpu != 2;
}

static gboolean
keep_switches_of_task (const Event *event)
{
  return event->kind != SWITCH || keep_one_task (event);
}

static gboolean
keep_switches_to_task (const Event *event)
{
  return event->kind != SWITCH || event->subject == FOLLOWED;
}

static gboolean
keep_switches_from_task (const Event *event)
{
  return event->kind != SWITCH || event->pid == FOLLOWED;
}

static gboolean
keep_switches_to_sleep (const Event *event)
{
  return event->kind != SWITCH || event->sleeps;
}

static gboolean
drop_switches_of_task (const Event *event)
{
  return event->kind != SWITCH || !keep_one_task (event);
}

static gboolean
keep_wakes_of_task (const Event *event)
{
  return (event->kind != WAKING && event->kind != WAKEUP) || event->subject == FOLLOWED;
}

typedef struct
{
  const char *name;
  gboolean (*keeps) (const Event *event);
  ThrNarrowing narrowing; /* that our recorder would store */
  int known_pid;          /* a third of its waits, at least, must still be found; 0 for none */
  gboolean loses_events;
} Recording;

static const Recording recordings[] = {
  { "whole", keep_all, 0, FOLLOWED },
  { "lost", keep_all, 0, FOLLOWED, TRUE },
  { "one-task", keep_one_task, THR_NARROWED_BY_TASK, FOLLOWED },
  { "one-task-and-lost", keep_one_task, THR_NARROWED_BY_TASK, 0, TRUE },
  { "two-tasks", keep_two_tasks, THR_NARROWED_BY_TASK, ALSO_FOLLOWED },
  { "perf-of-one-program", keep_one_program, THR_NARROWED_BY_TASK },
  { "one-cpu", keep_one_cpu, THR_NARROWED_BY_CPU },
  { "three-cpus", keep_three_cpus, THR_NARROWED_BY_CPU, PINNED_ON_0 },
  { "three-cpus-and-lost", keep_three_cpus, THR_NARROWED_BY_CPU, 0, TRUE },
  { "switches-of-task", keep_switches_of_task, THR_NARROWED_BY_FILTER, FOLLOWED },
  { "switches-to-task", keep_switches_to_task, THR_NARROWED_BY_FILTER },
  { "switches-from-task", keep_switches_from_task, THR_NARROWED_BY_FILTER },
  { "switches-to-sleep", keep_switches_to_sleep, THR_NARROWED_BY_FILTER },
  { "all-but-one-task", drop_switches_of_task, THR_NARROWED_BY_FILTER },
  { "wakes-of-task", keep_wakes_of_task, THR_NARROWED_BY_FILTER, FOLLOWED },
};

static void
append_event (GString *lines, const Event *event)
{
  g_string_append_printf (lines, "%" G_GINT64_FORMAT " %d %d ", event->time, event->cpu, event->pid);
  if (event->kind == SWITCH)
    g_string_append_printf (lines, "sched_switch prev_state=%s next_pid=%d\n", event->sleeps ? "S" : "R",
                            event->subject);
  else if (event->kind == MIGRATION)
    g_string_append_printf (lines, "sched_migrate_task pid=%d orig_cpu=%d dest_cpu=%d\n", event->subject,
                            event->from_cpu, event->to_cpu);
  else if (event->kind == TICK)
    g_string_append (lines, "tick\n");
  else
    g_string_append_printf (lines, "%s pid=%d target_cpu=%d\n",
                            event->kind == WAKING ? "sched_waking" : "sched_wakeup", event->subject,
                            event->to_cpu);
}

/* Losses are bursts on any CPU, the overwritten start of CPU 0, and the dropped end of CPU 1. */
static char *
record (Kernel *kernel, const Recording *recording, gboolean says_so)
{
  g_autofree char *narrowing = thr_narrowing_format_line (recording->narrowing);
  GString *lines = g_string_new (says_so && recording->narrowing != 0 ? narrowing : NULL);
  int n_to_lose[N_CPUS] = { recording->loses_events ? 20 : 0 };

  for (guint i = 0; i < kernel->events->len; i++)
    {
      const Event *event = &g_array_index (kernel->events, Event, i);

      if (!recording->keeps (event))
        continue;
      if (recording->loses_events
          && (roll (kernel, 300) == 0 || (event->cpu == 1 && i + 50 > kernel->events->len)))
        n_to_lose[event->cpu] += 1 + roll (kernel, 12);

      if (n_to_lose[event->cpu] == 0)
        append_event (lines, event);
      else
        {
          n_to_lose[event->cpu]--;
          g_string_append_printf (lines, "lost %d 1\n", event->cpu);
        }
    }
  return g_string_free (lines, FALSE);
}

/* The checks. */

static const Stretch *
find_around (const Kernel *kernel, State state, Stretch part)
{
  const GArray *stretches = kernel->stretches[state];

  for (guint i = 0; i < stretches->len; i++)
    {
      const Stretch *whole = &g_array_index (stretches, Stretch, i);

      if (whole->pid == part.pid && whole->cpu == part.cpu && whole->start <= part.start
          && part.end <= whole->end)
        return whole;
    }
  return NULL;
}

static void
assert_happened (const Kernel *kernel, State state, Stretch part)
{
  static const char *const verbs[N_STATES] = { "sleep", "wait", "run" };

  if (part.start < part.end && find_around (kernel, state, part) == NULL)
    g_error ("Pid %d did not %s from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT " (CPU %d)", part.pid,
             verbs[state], part.start, part.end, part.cpu);
}

static void
check_cpus (const Kernel *kernel, const ThrTrace *trace)
{
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const ThrCpuRuns *runs = &trace->cpus[cpu].runs;

      for (guint32 run = 0; run < runs->length && !runs->inferred; run++)
        if (!thr_bitmap_get (runs->unknown, run))
          {
            Stretch part = { trace->tasks[thr_cpu_runs_get_task (runs, run)].pid,
                             (int) trace->cpus[cpu].number };

            thr_trace_get_run_times (trace, cpu, run, &part.start, &part.end);
            assert_happened (kernel, RUNNING, part);
          }
    }
}

/* Returns how many waits it has. */
static guint
check_thread (const Kernel *kernel, const ThrThreadStates *states, ThrTaskId task)
{
  const ThrTrace *trace = states->trace;
  guint n_waits = 0;

  for (guint32 i = 0; i < states->threads[task].length; i++)
    {
      ThrThreadSpan span = thr_thread_states_get (states, task, i);
      Stretch part = { trace->tasks[task].pid, -1, span.start, span.end };
      ThrWait wait;

      if (span.state == THR_THREAD_RUNNING)
        {
          part.cpu = (int) trace->cpus[span.cpu].number;
          assert_happened (kernel, RUNNING, part);
        }
      else if (thr_thread_state_is_waiting (span.state))
        assert_happened (kernel, WAITING, part);

      if (thr_wait_from_span (states, task, i, &wait))
        {
          const Stretch *whole = find_around (kernel, WAITING, part);

          g_assert_nonnull (whole);
          g_assert_cmpint (whole->end, ==, span.end);
          g_assert_cmpint (whole->start, ==, span.start);
          n_waits++;
        }
    }
  return n_waits;
}

static guint
count_true_waits (const Kernel *kernel, int pid)
{
  const GArray *waits = kernel->stretches[WAITING];
  guint count = 0;

  for (guint i = 0; i < waits->len; i++)
    count +=
        g_array_index (waits, Stretch, i).pid == pid && g_array_index (waits, Stretch, i).end < kernel->now;
  return count;
}

static void
check_recording (Kernel *kernel, const Recording *recording, gboolean says_so)
{
  g_autofree char *lines = record (kernel, recording, says_so);
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (lines);
  const ThrTrace *trace = tracks->trace;

  check_cpus (kernel, trace);
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      int pid = trace->tasks[task].pid;
      guint n_waits = check_thread (kernel, tracks->states, task);

      if (recording->keeps == keep_all && !recording->loses_events && pid > 0)
        g_assert_cmpuint (n_waits + 1, >=, count_true_waits (kernel, pid));
      else if (pid == recording->known_pid && pid > 0)
        g_assert_cmpuint (n_waits * 3, >, count_true_waits (kernel, pid));
    }
}

static void
test_recording (gconstpointer data)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (Event));
      Kernel kernel = { rand, 0, events, .records_wakeups = seed & 1, .records_migrations = seed & 2 };

      g_test_message ("Seed %u", seed);
      for (State state = 0; state < N_STATES; state++)
        kernel.stretches[state] = g_array_new (FALSE, FALSE, sizeof (Stretch));

      generate (&kernel);
      check_recording (&kernel, data, FALSE);
      check_recording (&kernel, data, TRUE);

      for (State state = 0; state < N_STATES; state++)
        g_array_unref (kernel.stretches[state]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    {
      g_autofree char *path = g_strconcat ("/narrowing/", recordings[i].name, NULL);

      g_test_add_data_func (path, &recordings[i], test_recording);
    }
  return g_test_run ();
}
