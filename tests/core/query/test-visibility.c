#include "core/pixels/cpu-lanes.h"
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

          g_assert_cmpuint (visibility->visible[entry], ==, flags);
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

/* The run that covers @time, or THR_RUN_NONE. */
static guint32
find_run (const ThrTrace *trace, ThrCpuId cpu, ThrTime time)
{
  guint32 n_started =
      thr_cpu_runs_count_before (&trace->cpus[cpu].runs, thr_entries_find_time (&trace->entries, time + 1));

  return n_started > 0 && time <= trace->end ? n_started - 1 : THR_RUN_NONE;
}

static ThrBarKind
naive_get_bar (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime from, ThrTime last)
{
  const ThrTrace *trace = visibility->trace;
  guint32 first_run = find_run (trace, cpu, from);
  guint32 last_run = find_run (trace, cpu, MIN (last, trace->end));
  gboolean seen[THR_BAR_LOST + 1] = { FALSE };

  if (from > trace->end || last_run == THR_RUN_NONE)
    return THR_BAR_NONE;

  for (guint32 run = first_run == THR_RUN_NONE ? 0 : first_run; run <= last_run; run++)
    {
      ThrTaskId task = trace->cpus[cpu].runs.task[run];

      if (task == THR_TASK_LOST || task == THR_TASK_NONE)
        seen[THR_BAR_LOST] = TRUE;
      else if (trace->tasks[task].pid != 0)
        seen[naive_bar_is_drawn (visibility->filter, task, cpu, from, last) ? THR_BAR_TASK
                                                                            : THR_BAR_FILTERED] = TRUE;
    }

  if (seen[THR_BAR_TASK] || seen[THR_BAR_LOST])
    return seen[THR_BAR_TASK] ? THR_BAR_TASK : THR_BAR_LOST;
  return seen[THR_BAR_FILTERED] ? THR_BAR_FILTERED : THR_BAR_IDLE;
}

static void
check_lane (const ThrVisibility *visibility,
            const ThrPixelGrid *grid,
            ThrCpuId cpu,
            const ThrLanePixel *pixels)
{
  const ThrTrace *trace = visibility->trace;
  g_autofree guint8 *has_tick = g_new0 (guint8, grid->width);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      ThrTime time = trace->entries.time[entry];

      if (time >= grid->from && time < grid->to && thr_trace_get_entry_cpu (trace, entry) == cpu
          && (visibility->visible[entry] & 6) == 6)
        has_tick[(time - grid->from) * grid->width / (grid->to - grid->from)] = TRUE;
    }

  for (guint x = 0; x < grid->width; x++)
    {
      ThrTime last = grid->times[x + 1] - 1;
      ThrTime from = MIN (grid->times[x], last);
      ThrBarKind bar = pixels[x].bar == THR_BAR_UNKNOWN ? THR_BAR_LOST : pixels[x].bar;

      g_assert_cmpint (pixels[x].has_tick, ==, has_tick[x]);

      /* A wide column may also show the run that ends just on its left edge. */
      if (grid->times[x] <= trace->end && bar != naive_get_bar (visibility, cpu, from, last))
        {
          g_assert_cmpint (last - from, >, 1000);
          g_assert_cmpint (bar, ==, naive_get_bar (visibility, cpu, from - 1, last));
        }
      if (pixels[x].bar == THR_BAR_TASK)
        g_assert_true (naive_bar_is_drawn (visibility->filter, pixels[x].task, cpu, from, last));
    }
}

static void
check_nearest (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time, guint8 bits, ThrEntryId found)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId best = THR_ENTRY_NONE;

  for (ThrEntryId entry = 0; entry < entries->length; entry++)
    if (thr_trace_get_entry_cpu (visibility->trace, entry) == cpu
        && (visibility->visible[entry] & bits) == bits
        && (best == THR_ENTRY_NONE || ABS (entries->time[entry] - time) <= ABS (entries->time[best] - time)))
      best = entry;
  g_assert_cmpuint (found, ==, best);
}

static void
test_lanes (gconstpointer n_cpus)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (ThrTrace) trace = create_schedule (rand, GPOINTER_TO_UINT (n_cpus), 20000);

  for (guint i = 0; i < 120; i++)
    {
      g_autoptr (ThrFilter) filter = random_filter_new (rand, trace);
      g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);
      ThrTime middle = trace->entries.time[g_rand_int_range (rand, 0, trace->entries.length)];
      ThrTime reach = (ThrTime) 1 << g_rand_int_range (rand, 2, 24);
      g_autoptr (ThrPixelGrid) grid =
          thr_pixel_grid_new (trace, middle - reach, middle + reach, g_rand_int_range (rand, 1, 120));
      ThrCpuId cpus[] = { 0, g_rand_int_range (rand, 1, trace->n_cpus) };
      g_autofree ThrLanePixel *pixels = g_new (ThrLanePixel, 2 * grid->width);

      thr_cpu_lanes_fill (visibility, grid, cpus, 2, pixels);
      check_lane (visibility, grid, cpus[0], pixels);
      check_lane (visibility, grid, cpus[1], pixels + grid->width);
      check_nearest (visibility, cpus[1], grid->to, 6,
                     thr_cpu_lanes_find_tick (visibility, cpus[1], grid->to));
      check_nearest (visibility, cpus[1], grid->from, 1,
                     thr_cpu_lanes_find_listed (visibility, cpus[1], grid->from));
    }
}

static void
test_nearest_listed (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 7 a\n12 0 7 b\n19 0 7 b\n20 0 7 a\n30 0 7 b\n");
  guint32 type = trace->entries.type[1];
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
  return g_test_run ();
}
