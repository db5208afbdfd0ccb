/* Statistics of generated schedules, against the generator's own books, and of parts of
 * a trace against the whole. */

#include "tests/core/statistics/tables.h"

enum
{
  N_SEEDS = 60,
  N_STEPS = 400,
  N_CPUS = 3,
  N_PIDS = 9, /* of which 0 is idle */
  N_CUTS = 4,
  START = 1000,
};

typedef enum
{
  RUNNING,
  RUNNABLE,
  SLEEPING,
  BLOCKED,
  STOPPED,
  UNKNOWN,
  N_STATES,
  UNBORN = N_STATES,
  DEAD,
} State;

static const char *const state_keys[N_STATES] = { "running", "runnable", "sleeping",
                                                  "blocked", "stopped",  "unknown" };

typedef struct
{
  State state;
  ThrTime times[N_STATES];
  int last_cpu;
  gint64 switches, migrations;
} Task;

typedef struct
{
  GRand *random;
  GString *lines;
  ThrTime now;
  Task tasks[N_PIDS];
  int current[N_CPUS];
} Machine;

static int
pick (Machine *self, int count)
{
  return g_rand_int_range (self->random, 0, count);
}

static void
log_event (Machine *self, int cpu, const char *event, int number)
{
  g_string_append_printf (self->lines, "%" G_GINT64_FORMAT " %d %d %s%d\n", self->now, cpu,
                          self->current[cpu], event, number);
}

static void
switch_to (Machine *self, int cpu, int pid)
{
  static const struct
  {
    char letter;
    State state;
  } ways_out[] = { { 'R', RUNNABLE }, { 'S', SLEEPING }, { 'D', BLOCKED }, { 'T', STOPPED }, { 'X', DEAD } };
  int way = self->current[cpu] == 0 ? 0 : pick (self, 30) == 0 ? 4 : pick (self, 4);
  g_autofree char *event =
      g_strdup_printf ("sched/sched_switch prev_state=%c next_pid=", ways_out[way].letter);
  Task *next = &self->tasks[pid];

  log_event (self, cpu, event, pid);
  self->tasks[self->current[cpu]].state = ways_out[way].state;
  self->current[cpu] = pid;

  next->state = RUNNING;
  next->switches++;
  next->migrations += next->last_cpu >= 0 && next->last_cpu != cpu;
  next->last_cpu = cpu;
}

static void
pass_time (Machine *self, ThrTime duration)
{
  self->now += duration;
  for (int pid = 1; pid < N_PIDS; pid++)
    if (self->tasks[pid].state < N_STATES)
      self->tasks[pid].times[self->tasks[pid].state] += duration;
}

static void
step (Machine *self, int cpu, int pid)
{
  Task *task = &self->tasks[pid];

  if (pid == 0 ? self->current[cpu] != 0 : task->state == RUNNABLE)
    switch_to (self, cpu, pid);
  else if (pid != 0 && task->state != RUNNING && task->state != DEAD)
    {
      if (task->state == UNBORN)
        log_event (self, cpu, "task/task_newtask clone_flags=0 pid=", pid);
      log_event (self, cpu,
                 task->state == UNBORN ? "sched/sched_wakeup_new pid=" : "sched/sched_waking pid=", pid);
      task->state = RUNNABLE;
    }
}

/* Even pids are there from the start, unseen. Losses only announce themselves, so the
 * books still hold each life, but no longer its states. */
static ThrTracks *
generate (Machine *self, guint32 seed, gboolean with_losses)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) lines = g_string_new (NULL);

  *self = (Machine){ random, lines, START };
  for (int pid = 0; pid < N_PIDS; pid++)
    self->tasks[pid] = (Task){ pid % 2 == 0 ? UNKNOWN : UNBORN, .last_cpu = -1 };
  for (int cpu = 0; cpu < N_CPUS; cpu++)
    log_event (self, cpu, "tick n=", 0);

  for (int i = 0; i < N_STEPS; i++)
    {
      int cpu = pick (self, N_CPUS);

      pass_time (self, 1 + pick (self, 20));
      if (with_losses && pick (self, 60) == 0)
        g_string_append_printf (lines, "lost %d 3\n", cpu);
      step (self, cpu, pick (self, N_PIDS));
    }

  log_event (self, 0, "tick n=", 1);
  return thr_test_tracks_new (lines->str);
}

static gint64
get_number (const ThrTable *table, guint row, const char *key)
{
  ThrValue value = get_cell (table, row, key);

  return value.kind == THR_VALUE_SIGNED ? value.as_signed : 0;
}

static void
check_task (const ThrTable *table, guint row, const Task *task, gboolean with_losses)
{
  ThrTime lifetime = 0, total = 0;

  for (State state = 0; state < N_STATES; state++)
    {
      ThrTime time = get_number (table, row, state_keys[state]);

      lifetime += task->times[state];
      total += time;
      if (!with_losses)
        g_assert_cmpint (time, ==, task->times[state]);
      else if (state != UNKNOWN)
        g_assert_cmpint (time, <=, task->times[state]);
    }

  g_assert_cmpint (total, ==, lifetime);
  g_assert_cmpint (get_number (table, row, "lifetime"), ==, lifetime);
  g_assert_cmpint (get_number (table, row, "switches"), ==, task->switches);
  g_assert_cmpint (get_number (table, row, "migrations"), ==, task->migrations);
}

static void
test_states_add_up (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Machine machine;
      g_autoptr (ThrTracks) tracks = generate (&machine, seed, seed % 2);
      g_autoptr (ThrTable) table = compute (&thr_task_statistic, tracks, G_MININT64, G_MAXINT64);

      g_test_message ("Seed %u", seed);
      g_assert_cmpuint (table->rows->len, ==, N_PIDS - 1);
      for (guint row = 0; row < table->rows->len; row++)
        check_task (table, row, &machine.tasks[get_number (table, row, "tid")], seed % 2);
    }
}

/* Adds @sign times each total of @table to @balances, under its row's identity and its key. */
static void
book_totals (GHashTable *balances, const ThrTable *table, gint64 sign)
{
  static const char *const not_totals[] = { "threads", "mean", "max", NULL };
  const ThrTableColumn *columns = table->layout->columns;

  for (guint row = 0; row < table->rows->len; row++)
    for (guint i = 0; i < table->layout->n_columns; i++)
      if ((columns[i].kind == THR_CELL_COUNT || columns[i].kind == THR_CELL_DURATION)
          && !g_strv_contains (not_totals, columns[i].key))
        {
          g_autoptr (GString) key = g_string_new (columns[i].key);
          g_auto (ThrRowReader) reader = thr_row_reader_start (table);

          thr_row_reader_seek (&reader, row);
          for (guint j = 0; j < table->layout->n_columns; j++)
            if (columns[j].key != NULL
                && (columns[j].kind == THR_CELL_TEXT || columns[j].kind == THR_CELL_ID))
              thr_row_reader_append_label (&reader, &columns[j], g_string_append_c (key, ' '));

          if (!g_hash_table_contains (balances, key->str))
            g_hash_table_insert (balances, g_strdup (key->str), g_new0 (gint64, 1));
          *(gint64 *) g_hash_table_lookup (balances, key->str) +=
              sign * get_number (table, row, columns[i].key);
        }
}

static void
assert_balanced (gpointer key, gpointer balance, gpointer statistic)
{
  if (*(gint64 *) balance != 0)
    g_error ("In %s, %s is off by %" G_GINT64_FORMAT, ((const ThrStatistic *) statistic)->layout.key,
             (const char *) key, *(gint64 *) balance);
}

/* Half of the cuts fall exactly on an event, and some leave an empty range. */
static void
check_ranges (const ThrTracks *tracks, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  const ThrEntries *entries = &tracks->trace->entries;
  ThrTime cuts[N_CUTS + 2] = { G_MININT64, [N_CUTS + 1] = G_MAXINT64 };

  for (int i = 1; i <= N_CUTS; i++)
    {
      ThrTime time =
          thr_entries_get_time (entries, g_rand_int_range (random, 0, (gint32) entries->length * i / N_CUTS))
          + i % 2;

      cuts[i] = MAX (time, cuts[i - 1]);
    }

  for (guint i = 0; i < THR_N_STATISTICS; i++)
    {
      g_autoptr (GHashTable) balances = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      g_autoptr (ThrTable) whole = compute (thr_statistics[i], tracks, G_MININT64, G_MAXINT64);

      book_totals (balances, whole, -1);
      for (int j = 0; j <= N_CUTS; j++)
        {
          g_autoptr (ThrTable) part = compute (thr_statistics[i], tracks, cuts[j], cuts[j + 1]);

          book_totals (balances, part, 1);
        }
      g_hash_table_foreach (balances, assert_balanced, (gpointer) thr_statistics[i]);
    }
}

static void
test_generated_ranges_add_up (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Machine machine;
      g_autoptr (ThrTracks) tracks = generate (&machine, seed, seed % 2);

      check_ranges (tracks, seed);
    }
}

static void
test_recorded_ranges_add_up (gconstpointer name)
{
  g_autoptr (ThrTrace) trace = thr_test_load (name);
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);

  for (guint32 seed = 0; seed < 8; seed++)
    check_ranges (tracks, seed);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statistics/states-add-up", test_states_add_up);
  g_test_add_func ("/statistics/ranges-add-up/generated", test_generated_ranges_add_up);
  g_test_add_data_func ("/statistics/ranges-add-up/recorded", "small.dat", test_recorded_ranges_add_up);
  g_test_add_data_func ("/statistics/ranges-add-up/lost", "lost-no-symbols.dat", test_recorded_ranges_add_up);
  return g_test_run ();
}
