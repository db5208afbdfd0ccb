/* Per-pixel queries and hit tests, against versions that look at every span, slice
 * and sample, on seeded traces and ranges. */

#include "core/pixels/track-lanes.h"
#include "core/track/families.h"
#include "tests/core/track/test-tracks.h"

#define N_SEEDS 4
#define N_GRIDS 25
#define N_EVENTS 9000
#define MAX_WIDTH 60

typedef void (*CheckFunc) (const ThrTracks *tracks, const ThrPixelGrid *grid);

/* Bursts of events, many at one time, between long silences. */
static ThrTracks *
make_tracks (GRand *rand)
{
  static const char *const events[] = {
    "print buf=B|7|",           "print buf=E|",     "print buf=E|",      "funcgraph_entry duration=",
    "sched_waking pid=7 prio=", "print buf=C|7|a|", "print buf=C|7|a|-", "print buf=C|7|a|",
  };
  g_autoptr (GString) lines = g_string_new (NULL);
  int time = 1000, pid = 7;
  ThrTracks *tracks;

  for (int i = 0; i < N_EVENTS; i++)
    {
      guint choice = g_rand_int_range (rand, 0, G_N_ELEMENTS (events) + 1);

      time += g_rand_int_range (rand, 0, g_rand_int_range (rand, 0, 100) == 0 ? 5000 : 4);
      g_string_append_printf (lines, "%d 0 %d ", time, pid);
      if (choice < G_N_ELEMENTS (events))
        g_string_append_printf (lines, "%s%d\n", events[choice],
                                g_rand_int_range (rand, 0, choice == 3 ? 30 : 100000));
      else
        g_string_append_printf (lines, "sched_switch prev_state=%c next_pid=%d\n", "RSD"[i % 3],
                                pid = 15 - pid);
    }
  tracks = thr_test_tracks_new (lines->str);
  g_assert_true (thr_tracks_index (tracks, NULL, NULL));
  return tracks;
}

/* From several columns a nanosecond to all of the trace in a few. */
static ThrPixelGrid *
make_grid (const ThrTrace *trace, GRand *rand)
{
  ThrTime length = 1 + g_rand_int_range (rand, 0, 2 << g_rand_int_range (rand, 0, 19));
  ThrTime middle = thr_trace_get_entry_time (trace, g_rand_int_range (rand, 0, N_EVENTS));

  return thr_pixel_grid_new (trace, middle - length / 2, middle - length / 2 + length,
                             g_rand_int_range (rand, 1, MAX_WIDTH + 1));
}

static void
check_seeded_grids (CheckFunc check)
{
  for (guint seed = 1; seed <= N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (ThrTracks) tracks = make_tracks (rand);

      for (guint i = 0; i < N_GRIDS; i++)
        {
          g_autoptr (ThrPixelGrid) grid = make_grid (tracks->trace, rand);

          check (tracks, grid);
        }
    }
}

/* In columns, of the intervals with @use, left of @x, which need not be whole. */
static double
sum_left_of (const ThrIntervals *intervals, const ThrPixelGrid *grid, ThrUse use, double x)
{
  double sum = 0;

  for (guint32 i = 0; i < intervals->length; i++)
    {
      ThrInterval interval = thr_intervals_get (intervals, i);

      if (interval.use == use)
        sum += MAX (MIN (thr_pixel_grid_get_x (grid, interval.end), MIN (x, grid->width))
                        - MAX (thr_pixel_grid_get_x (grid, interval.start), 0),
                    0);
    }
  return sum;
}

/* No time is lost or added, none moves by more than half a column, and a column that is said to be one
 * interval is that. Without the tree, every column is exact. */
static void
check_usage (ThrIntervals intervals, const ThrPixelGrid *grid, ThrUse use)
{
  ThrUsage columns[MAX_WIDTH], exact[MAX_WIDTH];
  double sum = 0, exact_sum = 0;

  thr_usage_fill (&intervals, grid->from, grid->to, grid->width, columns);
  intervals.tree = NULL;
  thr_usage_fill (&intervals, grid->from, grid->to, grid->width, exact);
  for (guint x = 0; x < grid->width; x++)
    {
      sum += columns[x].share[use];
      exact_sum += exact[x].share[use];
      g_assert_cmpfloat_with_epsilon (sum, exact_sum, x + 1 < grid->width ? 0.5 : 1e-3);
      if (x % 16 == 0 || x + 1 == grid->width)
        g_assert_cmpfloat_with_epsilon (exact_sum, sum_left_of (&intervals, grid, use, x + 1), 1e-3);
      g_assert_cmpint (columns[x].is_whole, ==, exact[x].is_whole);
      if (exact[x].is_whole)
        g_assert_cmpuint (columns[x].last, ==, exact[x].last);
    }
}

static void
check_states (const ThrTracks *tracks, const ThrPixelGrid *grid)
{
  ThrTaskId task = thr_test_find_task (tracks->trace, 7);
  ThrIntervals spans = thr_thread_states_get_intervals (tracks->states, task);
  guint32 hit = THR_SPAN_NONE;

  g_assert_nonnull (spans.tree);
  check_usage (spans, grid, THR_USE_BUSY);
  check_usage (spans, grid, THR_USE_WAITING);

  for (guint32 i = 0; i < spans.length && grid->from <= tracks->trace->end; i++)
    if (thr_thread_states_get (tracks->states, task, i).start <= grid->from)
      hit = i;
  g_assert_cmpuint (thr_thread_states_find (tracks->states, task, grid->from), ==, hit);
}

static ThrTime
get_distance (const ThrSliceTrack *track, guint32 depth, guint32 index, ThrTime time)
{
  ThrSlice slice = thr_slice_track_get (track, depth, index);

  return MAX (0, MAX (slice.start - time, time - slice.end));
}

static void
check_slice_hit (const ThrSliceTrack *track, guint32 depth, ThrTime time, ThrTime tolerance)
{
  guint32 hit = thr_slice_track_find (track, depth, time, tolerance);
  ThrTime closest = G_MAXINT64;

  for (guint32 i = 0; i < track->rows[depth].length; i++)
    closest = MIN (closest, get_distance (track, depth, i, time));

  if (closest > tolerance)
    g_assert_cmpuint (hit, ==, THR_SLICE_NONE);
  else
    g_assert_cmpint (get_distance (track, depth, hit, time), ==, closest);
}

static void
check_slice_row (const ThrSliceTrack *track, guint32 depth, const ThrPixelGrid *grid)
{
  check_usage (thr_slice_track_get_intervals (track, depth), grid, THR_USE_BUSY);
  check_slice_hit (track, depth, grid->from, grid->width);
}

static void
check_slices (const ThrTracks *tracks, const ThrPixelGrid *grid)
{
  g_assert_cmpuint (tracks->slices->len, ==, 4);
  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      for (guint32 depth = 0; depth < track->n_rows; depth++)
        check_slice_row (track, depth, grid);
    }
}

static ThrCounterPixel
scan_column (const ThrCounter *counter, const ThrPixelGrid *grid, guint x)
{
  ThrCounterPixel pixel = { .sample = THR_SAMPLE_NONE };

  for (guint32 i = 0; i < counter->length && thr_counter_get_time (counter, i) < grid->times[x + 1]; i++)
    {
      double value = thr_counter_get_real (counter, i);
      gboolean is_first = i == 0 || thr_counter_get_time (counter, i) < grid->times[x];

      pixel = (ThrCounterPixel){ i, value, is_first ? value : MIN (pixel.min, value),
                                 is_first ? value : MAX (pixel.max, value) };
    }
  return grid->times[x] <= counter->trace->end ? pixel : (ThrCounterPixel){ .sample = THR_SAMPLE_NONE };
}

static void
check_counter (const ThrTracks *tracks, const ThrPixelGrid *grid)
{
  const ThrCounter *counter = g_ptr_array_index (tracks->counters, 0);
  ThrCounterPixel pixels[MAX_WIDTH];

  thr_counter_lane_fill (counter, grid, pixels);
  for (guint x = 0; x < grid->width; x++)
    {
      ThrCounterPixel expected = scan_column (counter, grid, x);

      g_assert_cmpuint (pixels[x].sample, ==, expected.sample);
      g_assert_cmpfloat (pixels[x].last, ==, expected.last);
      g_assert_cmpfloat (pixels[x].min, ==, expected.min);
      g_assert_cmpfloat (pixels[x].max, ==, expected.max);
      if (grid->times[x + 1] <= tracks->trace->end)
        g_assert_cmpuint (thr_counter_find (counter, grid->times[x + 1] - 1), ==, expected.sample);
    }
}

static void
test_states (void)
{
  check_seeded_grids (check_states);
}

static void
test_slices (void)
{
  check_seeded_grids (check_slices);
}

static void
test_counters (void)
{
  check_seeded_grids (check_counter);
}

/* On CPU 0, thread 7 runs for 30 of every 100 ns; on CPU 1, thread 8 for 60. */
static ThrTracks *
make_periodic_tracks (guint n_periods)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  ThrTracks *tracks;

  for (guint time = 0; time < 100 * n_periods; time += 100)
    g_string_append_printf (
        lines,
        "%u 0 0 sched_switch prev_state=R next_pid=7\n%u 1 0 sched_switch prev_state=R next_pid=8\n"
        "%u 0 7 sched_switch prev_state=R next_pid=0\n%u 1 8 sched_switch prev_state=R next_pid=0\n",
        time, time, time + 30, time + 60);
  tracks = thr_test_tracks_new (lines->str);
  g_assert_true (thr_tracks_index (tracks, NULL, NULL));
  return tracks;
}

static void
test_activity (void)
{
  g_autoptr (ThrTracks) tracks = make_periodic_tracks (20000);
  const ThrActivity *activity = thr_tracks_find_source_activity (tracks, tracks->trace->sources->pdata[0]);
  const double zoomed_in[] = { 2, 1.5, 1, 0, 0 };
  double columns[5];

  g_assert_true (thr_activity_fill (activity, 1000, 1100, 5, columns));
  for (guint x = 0; x < 5; x++)
    g_assert_cmpfloat_with_epsilon (columns[x], zoomed_in[x], 1e-9);
  g_assert_true (thr_activity_fill (activity, 1000, 1501000, 5, columns));
  for (guint x = 0; x < 5; x++)
    g_assert_cmpfloat_with_epsilon (columns[x], 0.9, 0.001);
}

static void
test_migrations (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (
      "0 0 0 sched_switch prev_state=R next_pid=7\n10 0 7 sched_switch prev_state=R next_pid=0\n"
      "20 0 0 sched_switch prev_state=R next_pid=7\n30 0 7 sched_switch prev_state=S next_pid=0\n35 0 0 sched_waking pid=7\n"
      "40 1 0 sched_switch prev_state=R next_pid=7\n70 1 7 sched_switch prev_state=S next_pid=0\n99 0 0 a\n");
  ThrTaskId task = thr_test_find_task (tracks->trace, 7);
  ThrIntervals spans = thr_thread_states_get_intervals (tracks->states, task);
  ThrUsageSummary summary = thr_usage_summarize (&spans, 0, 100);
  g_autoptr (ThrPixelGrid) grid = thr_pixel_grid_new (tracks->trace, 0, 100, 2);
  const float expected[] = { 0.4F, 0, 0.2F, 0.4F };
  float shares[4];

  g_assert_cmpfloat (summary.usage.n_moves, ==, 1);
  g_assert_cmpuint (summary.leaders[0].holder, ==, 1);
  g_assert_cmpint (thr_intervals_get (&spans, summary.chosen).start, ==, 40);

  thr_thread_lane_locate_runs (tracks->states, task, grid, (guint32[]){ 0, 1 }, 2, shares);
  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    g_assert_cmpfloat_with_epsilon (shares[i], expected[i], 1e-6);
}

static void
test_families (void)
{
  static const char *const names[][2] = { { "kworker/0:1", "kworker" }, { "kworker/u8:2", "kworker" },
                                          { "ring12/stage-3", "ring" }, { "x264", "x264" },
                                          { "/usr/bin/make", "make" },  { "stress-ng", "stress-ng" } };
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  guint hues = 0;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_string_append_printf (lines, "%u 0 %u sched_switch prev_state=S next_comm=%s next_pid=%u\n", i, i,
                            names[i][0], i + 1);
  trace = thr_test_trace_new (lines->str);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const ThrTask *task = &trace->tasks[thr_test_find_task (trace, (gint32) i + 1)];

      g_assert_cmpstr (thr_family_get_name (trace, task->family), ==, names[i][1]);
      hues |= 1u << task->tint.hue;
    }
  g_assert_cmpint (__builtin_popcount (hues), ==, G_N_ELEMENTS (names) - 1);
}

static void
test_twin_frequencies (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (
      "10 0 7 cpu_frequency state=5 cpu_id=0\n11 1 7 cpu_frequency state=5 cpu_id=1\n12 2 7 cpu_frequency state=5 cpu_id=2\n"
      "15 1 7 cpu_frequency state=5 cpu_id=1\n"
      "20 0 7 cpu_frequency state=6 cpu_id=0\n21 1 7 cpu_frequency state=6 cpu_id=1\n9000000 2 7 cpu_frequency state=6 cpu_id=2\n");

  g_assert_true (thr_tracks_index (tracks, NULL, NULL));
  g_assert_true (thr_tracks_find_cpu_counter (tracks, 1, THR_COUNTER_CPU_FREQUENCY)->twin
                 == thr_tracks_find_cpu_counter (tracks, 0, THR_COUNTER_CPU_FREQUENCY));
  g_assert_null (thr_tracks_find_cpu_counter (tracks, 2, THR_COUNTER_CPU_FREQUENCY)->twin);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/states", test_states);
  g_test_add_func ("/lanes/slices", test_slices);
  g_test_add_func ("/lanes/counters", test_counters);
  g_test_add_func ("/lanes/activity", test_activity);
  g_test_add_func ("/lanes/migrations", test_migrations);
  g_test_add_func ("/lanes/families", test_families);
  g_test_add_func ("/lanes/twin-frequencies", test_twin_frequencies);
  return g_test_run ();
}
