/* Event pairs: which entries are matched, and what is made of them. */

#include "core/analysis/pairs.h"
#include "core/base/error.h"
#include "tests/support/test-trace.h"

#define SIDE(event, field, condition)                                                                        \
  ((ThrPairSide){ 0, (char *) (event), (char *) (field), (char *) (condition) })

static const char lines[] = "5 0 1 block/done lba=8\n"
                            "10 0 1 block/issue sector=8\n"
                            "20 0 1 block/issue sector=16\n"
                            "30 0 1 block/issue sector=24\n"
                            "40 0 1 block/done lba=8\n"
                            "50 0 1 block/issue sector=24\n"
                            "55 0 1 block/done lba=24\n"
                            "90 0 1 block/done lba=0x10\n"
                            "95 0 1 block/done lba=16\n"
                            "96 0 1 block/issue\n"
                            "100 0 1 print buf=job: id=a phase=begin\n"
                            "110 0 1 print buf=job: id=b phase=begin\n"
                            "150 0 1 print buf=job: id=a phase=end\n"
                            "151 0 1 print buf=job: id=b phase=end\n";

/* "VALUE:START+DURATION" of each, longest first, then the counts of unmatched starts and ends. */
static void
assert_pairs (ThrPairSide start, ThrPairSide end, const char *expected)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrPairs) pairs = thr_pairs_new (trace, &(ThrPairSpec){ start, end }, NULL, &error);
  g_autoptr (GString) text = g_string_new (NULL);

  if (pairs == NULL)
    {
      g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
      g_assert_cmpstr (error->message, ==, expected);
      return;
    }

  for (guint i = 0; i < pairs->longest->len; i++)
    {
      const ThrPair *pair = &g_array_index (pairs->longest, ThrPair, i);

      g_string_append_printf (text, "%s:%d+%d ", thr_pairs_get_value (pairs, pair),
                              (int) thr_trace_get_entry_time (trace, pair->start),
                              (int) thr_pairs_get_duration (pairs, pair));
    }
  g_string_append_printf (text, "%u %u", pairs->n_unmatched_starts, pairs->n_unmatched_ends);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_matching (void)
{
  assert_pairs (SIDE ("block/issue", "sector", NULL), SIDE ("block/done", "lba", NULL),
                "16:20+70 8:10+30 24:50+5 2 2");
  assert_pairs (SIDE ("block/issue", NULL, NULL), SIDE ("block/done", NULL, NULL), ":30+10 :50+5 3 3");
  assert_pairs (SIDE ("block/issue", "sector", NULL), SIDE ("block/issue", "sector", NULL), "24:30+20 4 4");
  assert_pairs (SIDE ("block/issue", "sector", NULL), SIDE ("block/done", "CPU", NULL), "5 5");
  assert_pairs (SIDE ("userspace/job", "id", "phase == \"begin\""),
                SIDE ("userspace/job", "id", "phase == \"end\""), "a:100+50 b:110+41 0 0");
}

/* The end of the second start, and a third start, may be among the lost events. */
static void
test_lost_events (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 1 start\n12 0 1 end\n15 1 2 other\n20 0 1 start\n"
                                                   "90 0 1 end\nlost 1 2\n95 1 2 start\n98 0 1 end\n");
  g_autoptr (ThrPairs) pairs = thr_pairs_new (
      trace, &(ThrPairSpec){ SIDE ("start", NULL, NULL), SIDE ("end", NULL, NULL) }, NULL, NULL);

  g_assert_cmpuint (pairs->summary.count, ==, 2);
  g_assert_cmpint (pairs->summary.max, ==, 3);
  g_assert_cmpuint (pairs->n_unmatched_starts, ==, 1);
  g_assert_cmpuint (pairs->n_unmatched_ends, ==, 1);
}

static void
test_refusals (void)
{
  assert_pairs (SIDE ("gone", NULL, NULL), SIDE ("block/done", NULL, NULL), "The trace has no gone events");
  assert_pairs (SIDE ("block/issue", "sector", NULL), SIDE ("block/done", "sector", NULL),
                "The event done has no field “sector”");
  assert_pairs (SIDE ("block/issue", NULL, "sector"), SIDE ("block/done", NULL, "lbs > 1"),
                "In the condition for done: There is no field “lbs”; the nearest is “lba”");
}

static void
assert_rows_are_orderly (const ThrPairs *pairs)
{
  g_assert_cmpuint (pairs->track->n_slices + pairs->n_left_out, ==, pairs->summary.count);
  for (guint32 row = 0; row < pairs->track->n_rows; row++)
    for (guint32 i = 1; i < pairs->track->rows[row].length; i++)
      g_assert_cmpint (thr_slice_track_get (pairs->track, row, i - 1).end, <=,
                       thr_slice_track_get (pairs->track, row, i).start);
}

static int
compare_descending (gconstpointer a, gconstpointer b)
{
  return *(const int *) b - *(const int *) a;
}

/* More pairs than the list of the longest holds, and more at once than the lane has rows. */
static void
test_many (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrPairs) pairs = NULL;
  int started[3 * THR_MAX_PAIR_ROWS] = { 0 };

  for (int time = 1; time < 12000; time++)
    {
      int id = g_rand_int_range (rand, 0, G_N_ELEMENTS (started));
      int duration = time - started[id];

      g_string_append_printf (text, "%d 0 1 %s id=%d\n", time, started[id] != 0 ? "end" : "start", id);
      if (started[id] != 0)
        g_array_append_val (durations, duration);
      started[id] = started[id] != 0 ? 0 : time;
    }
  g_array_sort (durations, compare_descending);

  trace = thr_test_trace_new (text->str);
  pairs = thr_pairs_new (trace, &(ThrPairSpec){ SIDE ("start", "id", NULL), SIDE ("end", "id", NULL) }, NULL,
                         NULL);
  g_assert_cmpuint (pairs->histogram.total, ==, durations->len);
  g_assert_cmpuint (pairs->longest->len, ==, THR_MAX_LONGEST_PAIRS);
  for (guint i = 0; i < pairs->longest->len; i++)
    g_assert_cmpint (thr_pairs_get_duration (pairs, &g_array_index (pairs->longest, ThrPair, i)), ==,
                     g_array_index (durations, int, i));
  g_assert_cmpint (
      thr_pairs_get_duration (pairs, &pairs->longest_in_bucket[thr_bucket_find (pairs->summary.max)]), ==,
      g_array_index (durations, int, 0));
  g_assert_cmpuint (pairs->n_left_out, >, 0);
  assert_rows_are_orderly (pairs);
}

static void
test_guess (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (
      "1 0 1 softirq_entry\n2 0 1 softirq_exit\n3 0 1 sched_waking\n4 0 1 sched_switch\n");
  ThrPairGuess guess;

  g_assert_true (thr_pairs_guess (trace, thr_trace_get_entry_type (trace, 0), &guess));
  g_assert_cmpstr (guess.end->name, ==, "softirq_exit");
  g_assert_false (thr_pairs_guess (trace, thr_trace_get_entry_type (trace, 1), &guess));
  g_assert_true (thr_pairs_guess (trace, thr_pairs_guess_start (trace), &guess));
  g_assert_cmpstr (guess.end_field, ==, "next_pid");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pairs/matching", test_matching);
  g_test_add_func ("/pairs/refusals", test_refusals);
  g_test_add_func ("/pairs/many", test_many);
  g_test_add_func ("/pairs/guess", test_guess);
  g_test_add_func ("/pairs/lost-events", test_lost_events);
  return g_test_run ();
}
