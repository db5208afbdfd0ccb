#include "core/pixels/ticks.h"
#include "tests/core/query/random-filter.h"
#include "tests/support/test-trace.h"

/* Bursts of switches, wake-ups and other events, with now and then a loss. */
static ThrTrace *
create_schedule (GRand *rand, guint n_cpus, guint n_events)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree int *running = g_new0 (int, n_cpus);
  gint64 time = G_GINT64_CONSTANT (1) << 60;

  for (guint i = 0; i < n_events; i++)
    {
      int cpu = g_rand_int_range (rand, 0, g_rand_boolean (rand) ? n_cpus : 2);
      int pid = g_rand_int_range (rand, 0, 8);
      int chance = g_rand_int_range (rand, 0, 1000);

      time += chance < 3 ? 100000 : g_rand_int_range (rand, 1, 30);
      if (chance > 997)
        g_string_append_printf (lines, "lost %d 1\n", cpu);

      g_string_append_printf (lines, "%" G_GINT64_FORMAT " %d %d ", time, cpu, running[cpu]);
      if (chance < 400 && pid != running[cpu])
        g_string_append_printf (lines, "sched_switch next_pid=%d\n", running[cpu] = pid);
      else
        g_string_append_printf (lines, "%s pid=%d\n", chance < 700 ? "sched_waking" : "sched_process_exit",
                                pid);
    }
  return thr_test_trace_new (lines->str);
}

static void
check_flags (GRand *rand, ThrTrace *trace, guint n_filters)
{
  for (guint i = 0; i < n_filters; i++)
    {
      g_autoptr (ThrFilter) filter = random_filter_new (rand, trace);
      g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);
      guint32 n_rows = 0;

      for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
        {
          guint8 flags = naive_get_flags (filter, trace, entry);

          g_assert_cmpuint (thr_visibility_get_flags (visibility, entry), ==, flags);
          g_assert_cmpint (thr_bitmap_get (visibility->listed, entry), ==, flags & 1);
          g_assert_cmpint (thr_bitmap_get (visibility->ticked, entry), ==, (flags & 6) == 6);
          n_rows += flags & 1;
        }
      g_assert_cmpuint (visibility->listed->n_set, ==, n_rows);
    }
}

static void
test_flags (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (ThrTrace) recorded = thr_test_load ("small.dat");
  g_autoptr (ThrTrace) small = create_schedule (rand, 3, 400);
  g_autoptr (ThrTrace) large = create_schedule (rand, 5, 70000);

  check_flags (rand, recorded, 25);
  check_flags (rand, small, 1000);
  check_flags (rand, large, 5);
}

/* A hidden CPU and hidden times are left to the lane, so only rules about tasks count here. */
static void
check_runs (const ThrVisibility *visibility, const ThrPixelGrid *grid, ThrCpuId cpu)
{
  const ThrTrace *trace = visibility->trace;
  ThrIntervals runs = thr_cpu_usage_get_runs (visibility->cpu_usage, cpu);
  ThrUsage usage = thr_usage_summarize (&runs, grid->from, grid->to).usage, spread;
  double times[THR_N_USES] = { 0 };

  for (guint32 run = 0; run < runs.length; run++)
    {
      ThrTaskId task = thr_cpu_runs_get_task (&trace->cpus[cpu].runs, run);
      ThrUse use = THR_USE_UNKNOWN;
      ThrTime start, end;

      thr_trace_get_run_times (trace, cpu, run, &start, &end);
      if (task < trace->n_tasks && trace->tasks[task].pid == 0)
        continue;
      if (task < trace->n_tasks)
        use = naive_bar_is_drawn (visibility->filter, task) ? THR_USE_BUSY : THR_USE_HIDDEN;
      times[use] +=
          (double) MAX (MIN (end + (run + 1 == runs.length), grid->to) - MAX (start, grid->from), 0);
    }

  thr_usage_fill (&runs, grid->from, grid->to, 1, &spread);
  for (guint use = 0; use < THR_N_USES; use++)
    {
      g_assert_cmpfloat_with_epsilon (usage.share[use], times[use] / (double) (grid->to - grid->from), 1e-5);
      g_assert_cmpfloat_with_epsilon (spread.share[use], usage.share[use], 1e-5);
    }
}

static void
check_lane (const ThrVisibility *visibility, const ThrPixelGrid *grid, ThrCpuId cpu, const ThrTicks *ticks)
{
  const ThrTrace *trace = visibility->trace;
  g_autofree guint *counts = g_new0 (guint, grid->width);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      ThrTime time = thr_trace_get_entry_time (trace, entry);

      if (time >= grid->from && time < grid->to && thr_trace_get_entry_cpu (trace, entry) == cpu
          && (thr_visibility_get_flags (visibility, entry) & 6) == 6)
        counts[(time - grid->from) * grid->width / (grid->to - grid->from)]++;
    }
  for (guint x = 0; x < grid->width; x++)
    g_assert_cmpfloat (ticks[x].count, ==, counts[x]);
  check_runs (visibility, grid, cpu);
}

static void
check_nearest (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time, guint8 bits, ThrEntryId found)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId best = THR_ENTRY_NONE;

  for (ThrEntryId entry = 0; entry < entries->length; entry++)
    if (thr_trace_get_entry_cpu (visibility->trace, entry) == cpu
        && (thr_visibility_get_flags (visibility, entry) & bits) == bits
        && (best == THR_ENTRY_NONE
            || ABS (thr_entries_get_time (entries, entry) - time)
                   <= ABS (thr_entries_get_time (entries, best) - time)))
      best = entry;
  g_assert_cmpuint (found, ==, best);
}

static void
test_lanes (gconstpointer n_cpus)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (ThrTrace) trace = create_schedule (rand, GPOINTER_TO_UINT (n_cpus), 20000);
  g_autoptr (ThrVisibility) earlier = NULL;

  for (guint i = 0; i < 120; i++)
    {
      g_autoptr (ThrFilter) filter = random_filter_new (rand, trace);
      g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);
      ThrTime middle = thr_trace_get_entry_time (trace, g_rand_int_range (rand, 0, trace->entries.length));
      ThrTime reach = (ThrTime) 1 << g_rand_int_range (rand, 2, 24);
      g_autoptr (ThrPixelGrid) grid =
          thr_pixel_grid_new (trace, middle - reach, middle + reach, g_rand_int_range (rand, 1, 120));
      guint32 cpus[] = { 0, g_rand_int_range (rand, 1, trace->n_cpus) };
      g_autofree ThrTicks *pixels = g_new (ThrTicks, 2 * grid->width);

      thr_cpu_usage_index (visibility->cpu_usage, NULL, earlier != NULL ? earlier->cpu_usage : NULL, NULL,
                           NULL);
      g_clear_pointer (&earlier, thr_visibility_unref);
      earlier = thr_visibility_ref (visibility);
      g_assert_true (thr_ticks_count_on_cpus (visibility, grid, cpus, 2, pixels));
      check_lane (visibility, grid, cpus[0], pixels);
      check_lane (visibility, grid, cpus[1], pixels + grid->width);
      check_nearest (visibility, cpus[1], grid->to, 6,
                     thr_ticks_find_nearest (visibility, cpus[1], grid->to));
      check_nearest (visibility, cpus[1], grid->from, 1,
                     thr_ticks_find_listed (visibility, cpus[1], grid->from));
    }
}

/* CPU 0 logs nine times as much as CPU 1, and CPU 2 only once. */
static void
test_crowded_ticks (void)
{
  const guint n_events = THR_MAX_TICKS_COUNTED + 20000, rare = 123457, width = 10;
  const guint32 cpus[] = { 0, 1, 2 };
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrVisibility) visibility = NULL;
  g_autoptr (ThrPixelGrid) grid = NULL;
  ThrTicks ticks[3 * 10];

  for (guint i = 0; i < n_events; i++)
    g_string_append_printf (lines, "%u %d 7 a\n", i, i == rare ? 2 : i % 10 == 0);
  trace = thr_test_trace_new (lines->str);
  visibility = thr_visibility_new (trace, NULL, NULL, NULL);
  grid = thr_pixel_grid_new (trace, 0, n_events, width);

  g_assert_false (thr_ticks_count_on_cpus (visibility, grid, cpus, 3, ticks));
  for (guint x = 0; x < width; x++)
    {
      g_assert_cmpfloat_with_epsilon (ticks[x].count * width / n_events, 0.9, 0.03);
      g_assert_cmpfloat_with_epsilon (ticks[width + x].count * width / n_events, 0.1, 0.03);
      g_assert_cmpint (ticks[2 * width + x].count > 0, ==, x == rare * width / n_events);
    }
}

static float
get_hidden_share (const ThrVisibility *visibility, ThrTime from, ThrTime to)
{
  ThrIntervals runs = thr_cpu_usage_get_runs (visibility->cpu_usage, 0);
  ThrUsage column;

  thr_usage_fill (&runs, from, to, 1, &column);
  return column.share[THR_USE_HIDDEN];
}

/* Two tasks take turns, too often for a rule to wait for new trees. */
static void
test_draft_usage (void)
{
  const guint n_runs = 1001000;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrVisibility) before = NULL, after = NULL;
  g_autoptr (ThrRule) rule = NULL;
  g_autoptr (ThrFilter) filter = NULL;
  guint32 task;

  for (guint i = 0; i < n_runs; i++)
    g_string_append_printf (lines, "%u 0 %u sched/sched_switch next_pid=%u\n", i, 7 + i % 2, 8 - i % 2);
  trace = thr_test_trace_new (lines->str);
  task = thr_trace_get_entry_task_id (trace, 0);
  rule = thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL, &task, 1);
  filter = thr_filter_new (&rule, 1);
  before = thr_visibility_new (trace, NULL, NULL, NULL);
  after = thr_visibility_new (trace, filter, NULL, NULL);
  g_assert_true (thr_cpu_usage_index (before->cpu_usage, NULL, NULL, NULL, NULL));
  g_assert_true (thr_cpu_usage_index (after->cpu_usage, NULL, before->cpu_usage, NULL, NULL));

  g_assert_true (thr_cpu_usage_is_draft (after->cpu_usage));
  g_assert_cmpfloat_with_epsilon (get_hidden_share (after, 5000, 15000), 0.5, 0.01);
  g_assert_true (thr_cpu_usage_complete (after->cpu_usage, NULL, NULL));
  g_assert_false (thr_cpu_usage_is_draft (after->cpu_usage));
  g_assert_cmpfloat_with_epsilon (get_hidden_share (after, 0, n_runs), 0.5, 0.01);
  g_assert_cmpfloat (get_hidden_share (before, 0, n_runs), ==, 0);
}

static void
test_nearest_listed (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 7 a\n12 0 7 b\n19 0 7 b\n20 0 7 a\n30 0 7 b\n");
  guint32 type = thr_trace_get_entry_type_id (trace, 1);
  g_autoptr (ThrRule) rule = thr_rule_new (THR_RULE_EVENT, THR_RULE_HIDE, THR_VISIBLE_ALL, &type, 1);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);
  const ThrEntryId nearest[] = { 0, 0, 3, 3, 3 };

  for (ThrEntryId entry = 0; entry < G_N_ELEMENTS (nearest); entry++)
    g_assert_cmpuint (thr_visibility_find_nearest_listed (visibility, entry), ==, nearest[entry]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/visibility/agrees-with-naive-rules", test_flags);
  g_test_add_func ("/visibility/nearest-listed", test_nearest_listed);
  g_test_add_data_func ("/cpu-lanes/few-cpus", GUINT_TO_POINTER (4), test_lanes);
  g_test_add_data_func ("/cpu-lanes/many-cpus", GUINT_TO_POINTER (256), test_lanes);
  g_test_add_func ("/visibility/crowded-ticks", test_crowded_ticks);
  g_test_add_func ("/cpu-lanes/draft-usage", test_draft_usage);
  return g_test_run ();
}
