/* Sorts durations into buckets, and finds their percentiles. */

#include "core/analysis/histogram.h"

#define DIGIT_BITS 8
#define N_DIGITS (1 << DIGIT_BITS)

#define DECADE(tenth) 10 * (tenth), 16 * (tenth), 25 * (tenth), 40 * (tenth), 63 * (tenth)
#define THREE_DECADES(tenth) DECADE (tenth), DECADE (10 * (tenth)), DECADE (100 * (tenth))
#define NINE_DECADES(tenth)                                                                                  \
  THREE_DECADES (tenth), THREE_DECADES (1000 * (tenth)), THREE_DECADES (1000000 * (tenth))

static const ThrTime starts[THR_N_BUCKETS + 1] = {
  0,
  NINE_DECADES ((ThrTime) 1),
  NINE_DECADES (THR_NS_PER_SECOND),
  G_MAXINT64,
};

/* Of a positive number. */
static int
find_top_bit (ThrTime number)
{
  return 63 - __builtin_clzll (number);
}

ThrTime
thr_bucket_get_start (guint bucket)
{
  return starts[bucket];
}

guint
thr_bucket_find (ThrTime duration)
{
  guint bucket;

  if (duration < starts[1])
    return 0;

  /* A doubling is just over one and a half buckets, so this is at most three short. */
  duration = MIN (duration, G_MAXINT64 - 1);
  bucket = (find_top_bit (duration) * 3 - 9) / 2;
  for (guint step = 0; step < 3; step++)
    bucket += duration >= starts[bucket + 1];
  return bucket;
}

char *
thr_bucket_format_start (guint bucket, ThrTimeUnit time_unit)
{
  static const char *const units[] = { "ns", "µs", "ms", "s" };
  ThrTime start = starts[bucket];
  ThrTime scale = 1;
  guint unit = 0;
  int tenths;

  if (time_unit == THR_UNIT_TICKS)
    return thr_time_format_duration (time_unit, start);

  for (; unit + 1 < G_N_ELEMENTS (units) && start / scale >= 1000; unit++)
    scale *= 1000;

  tenths = (int) (start % scale * 10 / scale);
  if (tenths == 0)
    return g_strdup_printf ("%lld %s", (long long) (start / scale), units[unit]);
  return g_strdup_printf ("%lld.%d %s", (long long) (start / scale), tenths, units[unit]);
}

void
thr_histogram_add (ThrHistogram *self, ThrTime duration)
{
  self->counts[thr_bucket_find (duration)]++;
  self->total++;
}

void
thr_histogram_merge (ThrHistogram *self, const ThrHistogram *other)
{
  for (guint bucket = 0; bucket < THR_N_BUCKETS; bucket++)
    self->counts[bucket] += other->counts[bucket];
  self->total += other->total;
}

gboolean
thr_histogram_get_extent (const ThrHistogram *self, guint *first, guint *last)
{
  *first = 0;
  *last = THR_N_BUCKETS - 1;
  while (*first < *last && self->counts[*first] == 0)
    ++*first;
  while (*last > *first && self->counts[*last] == 0)
    --*last;
  return self->counts[*first] > 0;
}

/* The duration that would be at @index if they were sorted. It is settled a digit
 * at a time from the top, which no input can make slow. */
static ThrTime
select_duration (const ThrTime *durations, gsize count, ThrTime max, gsize index)
{
  ThrTime prefix = 0;

  for (int shift = find_top_bit (max | 1) / DIGIT_BITS * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS)
    {
      gsize counts[N_DIGITS] = { 0 };
      guint digit = 0;

      for (gsize i = 0; i < count; i++)
        {
          ThrTime top = durations[i] >> shift;

          counts[top % N_DIGITS] += top >> DIGIT_BITS == prefix;
        }

      while (index >= counts[digit])
        index -= counts[digit++];
      prefix = prefix << DIGIT_BITS | digit;
    }
  return prefix;
}

static ThrTime
find_percentile (const ThrTime *durations, gsize count, ThrTime max, guint percent)
{
  gsize rank = ((guint64) count * percent + 99) / 100;

  return rank == count ? max : select_duration (durations, count, max, rank - 1);
}

ThrDurationSummary
thr_durations_summarize (const ThrTime *durations, gsize count)
{
  ThrDurationSummary summary = { .count = count, .min = count > 0 ? G_MAXINT64 : 0 };

  for (gsize i = 0; i < count; i++)
    {
      summary.min = MIN (summary.min, durations[i]);
      summary.max = MAX (summary.max, durations[i]);
      if (__builtin_add_overflow (summary.total, durations[i], &summary.total))
        summary.total = G_MAXINT64;
    }

  summary.p50 = find_percentile (durations, count, summary.max, 50);
  summary.p99 = find_percentile (durations, count, summary.max, 99);
  return summary;
}
