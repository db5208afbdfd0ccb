/* Times and durations are 64-bit integers, and never pass through a double. They count nanoseconds,
 * or the ticks of a clock whose rate is not known. */

#pragma once

#include "core/base/text.h"

typedef gint64 ThrTime;

typedef enum
{
  THR_UNIT_NANOSECONDS,
  THR_UNIT_TICKS, /* shown as plain numbers */
} ThrTimeUnit;

#define THR_NS_PER_SECOND G_GINT64_CONSTANT (1000000000)
#define THR_NS_PER_MS G_GINT64_CONSTANT (1000000)

/* Every entry's time lies in 0 ... THR_TIME_MAX, so the difference of any two fits. */
#define THR_TIME_MAX (G_MAXINT64 / 2)

/* Parses seconds such as "-12" or "4470442.464974". Decimals after the ninth are cut. */
gboolean thr_time_parse_seconds (ThrText text, ThrTime *time);

/* Parses a number with a unit of ns, us, µs, ms or s, such as "1.5 ms". */
gboolean thr_time_parse_duration (const char *text, ThrTime *duration);

/* Parses a whole number with the word "ticks", such as "-500 ticks". */
gboolean thr_time_parse_ticks (const char *text, ThrTime *ticks);

/* Parses a time as thr_time_append() writes it. */
gboolean thr_time_parse (ThrTimeUnit unit, ThrText text, ThrTime *time);

/* Fails with THR_ERROR_UNSUPPORTED, saying what to give instead, unless a time that was @given to
 * @option is in the unit that the trace @needs. */
gboolean thr_time_check_unit (const char *option, ThrTimeUnit given, ThrTimeUnit needs, GError **error);

/* Seconds with nine decimals, "11.277037892", or a whole number of ticks. */
void thr_time_append (GString *string, ThrTimeUnit unit, ThrTime time);
char *thr_time_format (ThrTimeUnit unit, ThrTime time);

/* In the largest unit that leaves a whole part, rounded to three decimals: "25.964 ms". Ticks get no unit. */
char *thr_time_format_duration (ThrTimeUnit unit, ThrTime duration);

/* For totals of durations, which are not negative. It stops at G_MAXINT64. */
static inline void
thr_total_add (gint64 *total, gint64 amount)
{
  *total = amount > G_MAXINT64 - *total ? G_MAXINT64 : *total + amount;
}
