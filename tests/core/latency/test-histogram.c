/* Buckets and percentiles. */

#include "core/analysis/histogram.h"
#include "core/base/order.h"

#include <stdlib.h>

static void
test_buckets (void)
{
  g_autofree char *whole = thr_bucket_format_start (thr_bucket_find (1200), THR_UNIT_NANOSECONDS);
  g_autofree char *fraction = thr_bucket_format_start (thr_bucket_find (2000000), THR_UNIT_NANOSECONDS);

  for (guint bucket = 0; bucket < THR_N_BUCKETS; bucket++)
    {
      g_assert_cmpuint (thr_bucket_find (thr_bucket_get_start (bucket)), ==, bucket);
      g_assert_cmpuint (thr_bucket_find (thr_bucket_get_start (bucket + 1) - 1), ==, bucket);
    }
  g_assert_cmpuint (thr_bucket_find (G_MININT64), ==, 0);
  g_assert_cmpuint (thr_bucket_find (G_MAXINT64), ==, THR_N_BUCKETS - 1);
  g_assert_cmpstr (whole, ==, "1 µs");
  g_assert_cmpstr (fraction, ==, "1.6 ms");
}

static void
test_extent (void)
{
  ThrHistogram histogram = { 0 }, other = { 0 };
  guint first, last;

  g_assert_false (thr_histogram_get_extent (&histogram, &first, &last));
  thr_histogram_add (&histogram, 100);
  thr_histogram_add (&other, 5000);
  thr_histogram_merge (&histogram, &other);
  g_assert_true (thr_histogram_get_extent (&histogram, &first, &last));
  g_assert_cmpint (thr_bucket_get_start (first), ==, 100);
  g_assert_cmpint (thr_bucket_get_start (last), ==, 4000);
  g_assert_cmpuint (histogram.total, ==, 2);
}

static int
compare_times (const void *a, const void *b)
{
  return THR_COMPARE (*(const ThrTime *) a, *(const ThrTime *) b);
}

static ThrTime
find_by_rank (const ThrTime *sorted, gsize count, guint percent)
{
  gsize rank = 1;

  while (rank * 100 < count * percent)
    rank++;
  return sorted[rank - 1];
}

static void
test_percentiles (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  ThrTime durations[400];

  g_assert_cmpint (thr_durations_summarize (NULL, 0).p99, ==, 0);
  g_assert_cmpint (thr_durations_summarize ((ThrTime[]){ G_MAXINT64, 1, 1 }, 3).total, ==, G_MAXINT64);

  for (gsize count = 1; count <= G_N_ELEMENTS (durations); count++)
    {
      int shift = g_rand_int_range (rand, 1, 64);
      ThrDurationSummary summary;

      for (gsize i = 0; i < count; i++)
        {
          guint64 high = g_rand_int (rand);

          durations[i] = (ThrTime) ((high << 32 | g_rand_int (rand)) >> shift);
        }
      summary = thr_durations_summarize (durations, count);

      qsort (durations, count, sizeof *durations, compare_times);
      g_assert_cmpint (summary.min, ==, durations[0]);
      g_assert_cmpint (summary.p50, ==, find_by_rank (durations, count, 50));
      g_assert_cmpint (summary.p99, ==, find_by_rank (durations, count, 99));
      g_assert_cmpint (summary.max, ==, durations[count - 1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/histogram/buckets", test_buckets);
  g_test_add_func ("/histogram/extent", test_extent);
  g_test_add_func ("/histogram/percentiles", test_percentiles);
  return g_test_run ();
}
