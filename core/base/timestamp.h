/* Times and durations are 64-bit integer nanoseconds, and never pass through a double. */

#pragma once

#include "core/base/text.h"

typedef gint64 ThrTime;

#define THR_NS_PER_SECOND G_GINT64_CONSTANT (1000000000)

/* Every entry's time lies in 0 ... THR_TIME_MAX, so the difference of any two fits. */
#define THR_TIME_MAX (G_MAXINT64 / 2)

/* Parses seconds such as "-12" or "4470442.464974". Decimals after the ninth are cut. */
gboolean thr_time_parse_seconds (ThrText text, ThrTime *time);

/* Parses a number with a unit of ns, us, µs, ms or s, such as "1.5 ms". */
gboolean thr_time_parse_duration (const char *text, ThrTime *duration);

/* Seconds with nine decimals: "11.277037892". */
void thr_time_append_seconds (GString *string, ThrTime time);
char *thr_time_format_seconds (ThrTime time);

/* In the largest unit that leaves a whole part, rounded to three decimals: "25.964 ms". */
char *thr_time_format_duration (ThrTime duration);
