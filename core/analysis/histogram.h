/* How durations are spread: counted on a logarithmic scale, and ranked exactly. */

#pragma once

#include "core/base/timestamp.h"

/* The first bucket is for less than 10 ns. Then each power of ten has five, which
 * start at 1, 1.6, 2.5, 4 and 6.3 times it. */
#define THR_BUCKETS_PER_DECADE 5
#define THR_N_BUCKETS (1 + 18 * THR_BUCKETS_PER_DECADE)

/* All zeros is an empty one. */
typedef struct
{
  guint64 total;
  guint64 counts[THR_N_BUCKETS];
} ThrHistogram;

/* A negative duration counts as 0. */
void thr_histogram_add (ThrHistogram *self, ThrTime duration);
void thr_histogram_merge (ThrHistogram *self, const ThrHistogram *other);

/* The first and last bucket that hold anything. Returns FALSE if none does. */
gboolean thr_histogram_get_extent (const ThrHistogram *self, guint *first, guint *last);

/* A bucket runs from its start up to, but not including, that of the next. For
 * THR_N_BUCKETS this is G_MAXINT64. */
ThrTime thr_bucket_get_start (guint bucket);
guint thr_bucket_find (ThrTime duration);

/* The bucket's start, with no needless zeros: "1.6 ms". */
char *thr_bucket_format_start (guint bucket, ThrTimeUnit time_unit);

/* A percentile is by nearest rank: the least duration that so many percent do not
 * exceed. So it is always one that occurred. With no durations, all is 0. */
typedef struct
{
  guint64 count;
  ThrTime min, p50, p99, max;
  ThrTime total; /* stops at G_MAXINT64 */
} ThrDurationSummary;

/* In linear time, whatever their order. None may be negative. */
ThrDurationSummary thr_durations_summarize (const ThrTime *durations, gsize count);
