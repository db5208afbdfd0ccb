/* A value over time. Each sample holds until the next, and the last to the end of
 * the trace. Before the first, nothing is known. */

#pragma once

#include "core/track/owner.h"

#include <glib.h>

/* The least and greatest values of any stretch of a long sequence, in logarithmic
 * time, for about one more byte a value. */

typedef struct
{
  double min, max;
} ThrValueRange;

typedef struct _ThrPyramid ThrPyramid;

/* The range of the values from @first up to, but not including, @last: only a few. */
typedef ThrValueRange (*ThrRangeFunc) (gconstpointer values, guint32 first, guint32 last);

static inline ThrValueRange
thr_value_range_join (ThrValueRange a, ThrValueRange b)
{
  return (ThrValueRange){ MIN (a.min, b.min), MAX (a.max, b.max) };
}

#define THR_SAMPLE_NONE G_MAXUINT32

/* The value of a cpuNidle track while the CPU is not idle. */
#define THR_IDLE_STATE_NONE (-1)

/* A sample's value, as its counter's `value_kind` says. */
typedef union
{
  gint64 as_signed;
  guint64 as_unsigned;
  double as_real;
} ThrNumber;

static inline double
thr_number_to_real (ThrNumber number, ThrValueKind kind)
{
  if (kind == THR_VALUE_SIGNED)
    return (double) number.as_signed;
  return kind == THR_VALUE_UNSIGNED ? (double) number.as_unsigned : number.as_real;
}

typedef struct ThrCounter ThrCounter;
struct ThrCounter
{
  const ThrTrace *trace;
  ThrCounterKind kind;
  ThrOwner owner;
  char *name;          /* printable */
  char *part;          /* of a split plot, what tells it from the others: "pid=7"; else NULL */
  gboolean polled;     /* its samples have times of their own, and no events */
  guint32 length;      /* at least 1 */
  ThrValueRange range; /* of all samples */

  /* For a CPU's frequency: that of the first CPU with which it always agrees, if that is an earlier one. */
  const ThrCounter *twin;

  /* As stored. Use the functions below. */
  ThrEntryId *entries; /* NULL if it is polled */
  ThrTime *times;      /* NULL unless it is polled */
  ThrValueKind value_kind;
  ThrNumber *values;
  ThrPyramid *pyramid;
};

void thr_counter_free (ThrCounter *self);

static inline ThrTime
thr_counter_get_time (const ThrCounter *self, guint32 sample)
{
  return self->polled ? self->times[sample] : thr_trace_get_entry_time (self->trace, self->entries[sample]);
}

/* THR_ENTRY_NONE if it is polled. */
static inline ThrEntryId
thr_counter_get_entry (const ThrCounter *self, guint32 sample)
{
  return self->polled ? THR_ENTRY_NONE : self->entries[sample];
}

/* Exactly: signed, unsigned or real, the same for all samples. */
ThrValue thr_counter_get_value (const ThrCounter *self, guint32 sample);

/* For drawing. It is always finite. */
static inline double
thr_counter_get_real (const ThrCounter *self, guint32 sample)
{
  return thr_number_to_real (self->values[sample], self->value_kind);
}

/* Of the samples from @first up to, but not including, @last, in logarithmic time. */
ThrValueRange thr_counter_get_range (const ThrCounter *self, guint32 first, guint32 last);

/* The number of samples before @time. It is at least @known, and the closer to that,
 * the quicker this is. */
guint32 thr_counter_count_before (const ThrCounter *self, ThrTime time, guint32 known);

/* The sample that holds at @time, or THR_SAMPLE_NONE. */
guint32 thr_counter_find (const ThrCounter *self, ThrTime time);

/* The sample that @entry gave, or THR_SAMPLE_NONE. @self may be NULL. */
guint32 thr_counter_find_entry (const ThrCounter *self, ThrEntryId entry);

/* A mean over stretches of time, perhaps of several counters with one unit. All zeros is an empty one. */
typedef struct
{
  const ThrCounter *unit;
  double sum; /* weighted by time */
  ThrTime time;
} ThrCounterMean;

/* Returns the number of samples that it read. */
guint32 thr_counter_add_to_mean (const ThrCounter *self, ThrTime from, ThrTime to, ThrCounterMean *mean);

/* NULL if it is empty. */
char *thr_counter_mean_format (const ThrCounterMean *self);

/* Whether both take the same values in the same order, each within @tolerance of the other. */
gboolean thr_counter_agrees (const ThrCounter *self, const ThrCounter *other, ThrTime tolerance);

/* Whether its values are amounts of a known unit. */
gboolean thr_counter_has_unit (const ThrCounter *self);

/* For people, with the unit if it is known: "1.8 GHz", "41.5 °C", "Not idle". The
 * first is exact. The second is short, for a scale: "1.84 G". */
char *thr_counter_format_sample (const ThrCounter *self, guint32 sample);
char *thr_counter_format_real (const ThrCounter *self, double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCounter, thr_counter_free)

/* Collects the samples of one counter, in time order. */

typedef struct
{
  const ThrTrace *trace;
  ThrCounterKind kind;
  ThrOwner owner;
  char *name; /* printable; for the caller to set before it is finished */

  ThrStore *store;
  ThrArray entries, times, values;
  ThrValueKind value_kind;
  gboolean has_negative;
} ThrCounterBuilder;

ThrCounterBuilder *
thr_counter_builder_new (const ThrTrace *trace, ThrCounterKind kind, const ThrOwner *owner, ThrStore *store);
void thr_counter_builder_free (ThrCounterBuilder *self);

/* A string that spells a number is that number. Other values, and numbers that are
 * not finite, are THR_VALUE_NONE. */
ThrValue thr_value_to_number (ThrValue value);

/* Adds no sample unless @value is a number in that sense. Integers stay exact, unless
 * the counter comes to have values that no one integer type holds. */
void thr_counter_builder_add (ThrCounterBuilder *self, ThrEntryId entry, ThrValue value);

/* For a counter whose samples are all polled. */
void thr_counter_builder_add_polled (ThrCounterBuilder *self, ThrSample sample);

/* Moves the samples to a counter. Returns NULL if there are none, or if its store has failed. */
ThrCounter *thr_counter_builder_finish (ThrCounterBuilder *self);

/* The slope of a counter of energy. NULL if that has only one time, or @store has failed. */
ThrCounter *thr_counter_derive_power (const ThrCounter *energy, ThrStore *store);
