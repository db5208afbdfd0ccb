/* Per-pixel queries and hit tests, against versions that look at every span, slice
 * and sample, on seeded traces and ranges. */

#include "core/pixels/track-lanes.h"
#include "tests/core/track/test-tracks.h"

#define N_SEEDS 4
#define N_GRIDS 25
#define N_EVENTS 4000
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
  return thr_test_tracks_new (lines->str);
}

/* From several columns a nanosecond to all of the trace in a few. */
static ThrPixelGrid *
make_grid (const ThrTrace *trace, GRand *rand)
{
  ThrTime length = 1 + g_rand_int_range (rand, 0, 2 << g_rand_int_range (rand, 0, 19));
  ThrTime middle = trace->entries.time[g_rand_int_range (rand, 0, N_EVENTS)];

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

static gboolean
touches_column (ThrTime start, ThrTime end, const ThrPixelGrid *grid, guint x)
{
  ThrTime from = grid->times[x], to = grid->times[x + 1];

  if (from == to)
    return start < from && end >= from;
  return start < to && (start >= from || end > from);
}

static void
check_states (const ThrTracks *tracks, const ThrPixelGrid *grid)
{
  ThrTaskId task = thr_test_find_task (tracks->trace, 7);
  const ThrThreadSpans *spans = &tracks->states->threads[task];
  ThrStatePixel pixels[MAX_WIDTH];

  thr_state_lane_fill (tracks->states, task, grid, pixels);
  for (guint x = 0; x < grid->width; x++)
    {
      guint32 last = THR_SPAN_NONE, run = THR_SPAN_NONE, hit = THR_SPAN_NONE;

      for (guint32 i = 0; i < spans->length && grid->times[x] <= tracks->trace->end; i++)
        {
          ThrThreadSpan span = thr_thread_states_get (tracks->states, task, i);

          if (span.start <= grid->times[x])
            hit = i;
          if (touches_column (span.start, span.end + (span.end_entry == THR_ENTRY_NONE), grid, x))
            last = i;
          if (last == i && span.state == THR_THREAD_RUNNING)
            run = i;
        }

      g_assert_cmpuint (pixels[x].span, ==, run != THR_SPAN_NONE ? run : last);
      g_assert_cmpuint (pixels[x].last, ==, last != THR_SPAN_NONE ? spans->state[last] : THR_THREAD_ABSENT);
      g_assert_cmpuint (thr_thread_states_find (tracks->states, task, grid->times[x]), ==, hit);
    }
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
  ThrSliceBar bars[MAX_WIDTH];
  guint n_bars = thr_slice_lane_fill (track, depth, grid, bars);
  guint bar = 0;

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 expected = THR_SLICE_NONE;

      for (guint32 i = 0; i < track->rows[depth].length; i++)
        {
          ThrSlice slice = thr_slice_track_get (track, depth, i);

          if (touches_column (slice.start, slice.end, grid, x))
            expected = i;
        }

      g_assert_cmpuint (bar < n_bars && bars[bar].x <= x ? bars[bar].index : THR_SLICE_NONE, ==, expected);
      bar += bar < n_bars && bars[bar].x + bars[bar].width == x + 1;
    }

  g_assert_cmpuint (bar, ==, n_bars);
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/states", test_states);
  g_test_add_func ("/lanes/slices", test_slices);
  g_test_add_func ("/lanes/counters", test_counters);
  return g_test_run ();
}
