/* Reads, searches and formats the samples of a counter. */

#include "core/track/counter.h"

#include "core/base/order.h"

#include <glib/gi18n.h>
#include <math.h>

/* Level 0 is the values, and an item of each level above sums up a block of the one below. */

#define BLOCK 16
#define MAX_LEVELS 8 /* BLOCK to this power is past any length */

struct _ThrPyramid
{
  gconstpointer values;
  ThrRangeFunc scan;
  ThrValueRange *levels[MAX_LEVELS]; /* only of whole blocks; the first is unused */
  ThrValueRange ranges[];
};

static ThrValueRange
scan_level (const ThrPyramid *self, guint level, guint32 first, guint32 last)
{
  ThrValueRange range = { INFINITY, -INFINITY };

  if (level == 0)
    return first < last ? self->scan (self->values, first, last) : range;

  for (guint32 i = first; i < last; i++)
    range = thr_value_range_join (range, self->levels[level][i]);
  return range;
}

static ThrPyramid *
pyramid_new (guint32 length, ThrStore *store)
{
  return thr_store_alloc (store, sizeof (ThrPyramid) + length / (BLOCK - 1) * sizeof (ThrValueRange));
}

/* @values must outlive it. */
static void
pyramid_fill (ThrPyramid *self, gconstpointer values, guint32 length, ThrRangeFunc scan)
{
  ThrValueRange *next = self->ranges;

  self->values = values;
  self->scan = scan;
  for (guint level = 1; (length /= BLOCK) > 0; level++)
    {
      self->levels[level] = next;
      for (guint32 i = 0; i < length; i++)
        *next++ = scan_level (self, level - 1, i * BLOCK, (i + 1) * BLOCK);
    }
}

/* If the stretch is empty, min is +infinity and max is -infinity. */
static ThrValueRange
pyramid_get_range (const ThrPyramid *self, guint32 first, guint32 last)
{
  ThrValueRange range = { INFINITY, -INFINITY };

  for (guint level = 0;; level++)
    {
      guint32 first_block = ((guint64) first + BLOCK - 1) / BLOCK;
      guint32 last_block = last / BLOCK;

      if (first_block >= last_block)
        return thr_value_range_join (range, scan_level (self, level, first, last));

      range = thr_value_range_join (range, scan_level (self, level, first, first_block * BLOCK));
      range = thr_value_range_join (range, scan_level (self, level, last_block * BLOCK, last));
      first = first_block;
      last = last_block;
    }
}

void
thr_counter_free (ThrCounter *self)
{
  g_free (self->part);
  thr_stored_free (self->pyramid);
  thr_stored_free (self->entries);
  thr_stored_free (self->times);
  thr_stored_free (self->values);
  g_free (self->name);
  g_free (self);
}

ThrValue
thr_counter_get_value (const ThrCounter *self, guint32 sample)
{
  return (ThrValue){ .kind = self->value_kind, .as_unsigned = self->values[sample].as_unsigned };
}

ThrValueRange
thr_counter_get_range (const ThrCounter *self, guint32 first, guint32 last)
{
  return pyramid_get_range (self->pyramid, first, last);
}

static gboolean
sample_is_before (gconstpointer counter, guint32 sample, gint64 time)
{
  return thr_counter_get_time (counter, sample) < time;
}

guint32
thr_counter_count_before (const ThrCounter *self, ThrTime time, guint32 known)
{
  return thr_bisect_from (self, self->length, known, time, sample_is_before);
}

guint32
thr_counter_find (const ThrCounter *self, ThrTime time)
{
  guint32 n_taken = time <= self->owner.source->end ? thr_counter_count_before (self, time + 1, 0) : 0;

  return n_taken > 0 ? n_taken - 1 : THR_SAMPLE_NONE;
}

guint32
thr_counter_find_entry (const ThrCounter *self, ThrEntryId entry)
{
  guint32 sample = self != NULL && !self->polled
                       ? thr_bisect (self->entries, 0, self->length, entry, thr_entry_is_before)
                       : THR_SAMPLE_NONE;

  return sample != THR_SAMPLE_NONE && sample < self->length && self->entries[sample] == entry
             ? sample
             : THR_SAMPLE_NONE;
}

guint32
thr_counter_add_to_mean (const ThrCounter *self, ThrTime from, ThrTime to, ThrCounterMean *mean)
{
  guint32 first = MAX (thr_counter_count_before (self, from + 1, 0), 1) - 1, sample = first;

  for (; sample < self->length && thr_counter_get_time (self, sample) < to; sample++)
    {
      ThrTime until = sample + 1 < self->length ? thr_counter_get_time (self, sample + 1) : to;
      ThrTime duration = MIN (until, to) - MAX (thr_counter_get_time (self, sample), from);

      mean->unit = self;
      mean->sum += thr_counter_get_real (self, sample) * (double) duration;
      mean->time += duration;
    }
  return sample - first;
}

char *
thr_counter_mean_format (const ThrCounterMean *self)
{
  return self->time > 0 ? thr_counter_format_real (self->unit, self->sum / (double) self->time) : NULL;
}

static char *
format_with_prefix (double value, int n_digits, const char *unit)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
  guint power = 0;

  /* From 999.5, three digits would round up to 1e+03. */
  while (fabs (value) >= 999.5 && power + 1 < G_N_ELEMENTS (prefixes))
    {
      value /= 1000;
      power++;
    }
  return g_strdup_printf ("%.*g%s%s%s", n_digits, value, power > 0 || *unit != '\0' ? " " : "",
                          prefixes[power], unit);
}

/* NULL if the unit is not known. */
static char *
format_with_unit (const ThrCounter *self, double value, int n_digits)
{
  switch (self->kind)
    {
    case THR_COUNTER_BYTES:
      return format_with_prefix (value, n_digits, "B");
    case THR_COUNTER_CPU_FREQUENCY:
    case THR_COUNTER_CPU_LIMIT:
    case THR_COUNTER_GPU_FREQUENCY:
      return format_with_prefix (value * 1000, n_digits, "Hz");
    case THR_COUNTER_CPU_IDLE:
      /* Translators: what a CPU is doing: it is not idle, or in the idle state of that number. */
      return value < 0 ? g_strdup (_ ("Not idle")) : g_strdup_printf (_ ("State %.0f"), value);
    case THR_COUNTER_ENERGY:
      return format_with_prefix (value / 1e6, n_digits, "J");
    case THR_COUNTER_POWER:
      return g_strdup_printf ("%.*g mW", n_digits + 1, value);
    case THR_COUNTER_DURATION:
    case THR_COUNTER_TIMER_DELAY:
    case THR_COUNTER_TIMERLAT_IRQ:
    case THR_COUNTER_TIMERLAT_THREAD:
    case THR_COUNTER_LONGEST_NOISE:
    case THR_COUNTER_TOTAL_NOISE:
      return thr_time_format_duration (THR_UNIT_NANOSECONDS, (ThrTime) CLAMP (value, 0, 0x1p62));
    case THR_COUNTER_TEMPERATURE:
      return g_strdup_printf ("%.*g °C", n_digits + 1, value / 1000);
    default:
      return NULL;
    }
}

/* The first sample after @sample with another value, or the length. */
static guint32
find_change (const ThrCounter *self, guint32 sample)
{
  guint32 next = sample + 1;

  while (next < self->length && self->values[next].as_unsigned == self->values[sample].as_unsigned)
    next++;
  return next;
}

gboolean
thr_counter_agrees (const ThrCounter *self, const ThrCounter *other, ThrTime tolerance)
{
  guint32 i = 0, j = 0;

  for (; i < self->length && j < other->length; i = find_change (self, i), j = find_change (other, j))
    if (thr_counter_get_real (self, i) != thr_counter_get_real (other, j)
        || ABS (thr_counter_get_time (self, i) - thr_counter_get_time (other, j)) > tolerance)
      return FALSE;
  return i == self->length && j == other->length;
}

gboolean
thr_counter_has_unit (const ThrCounter *self)
{
  g_autofree char *zero = format_with_unit (self, 0, 1);

  return zero != NULL && self->kind != THR_COUNTER_CPU_IDLE;
}

char *
thr_counter_format_sample (const ThrCounter *self, guint32 sample)
{
  ThrValue value = thr_counter_get_value (self, sample);
  char *text = format_with_unit (self, thr_counter_get_real (self, sample), 12);

  if (text != NULL)
    return text;
  if (value.kind == THR_VALUE_SIGNED)
    return g_strdup_printf ("%'lld", (long long) value.as_signed);
  if (value.kind == THR_VALUE_UNSIGNED)
    return g_strdup_printf ("%'llu", (unsigned long long) value.as_unsigned);
  return g_strdup_printf ("%'.15g", value.as_real);
}

char *
thr_counter_format_real (const ThrCounter *self, double value)
{
  char *text = format_with_unit (self, value, 3);

  return text != NULL ? text : format_with_prefix (value, 3, "");
}

/* Collects a counter's samples, in the narrowest kind of number that holds them all. */

ThrCounterBuilder *
thr_counter_builder_new (const ThrTrace *trace, ThrCounterKind kind, const ThrOwner *owner, ThrStore *store)
{
  ThrCounterBuilder *self = g_new0 (ThrCounterBuilder, 1);

  self->trace = trace;
  self->kind = kind;
  self->owner = *owner;
  self->store = store;
  self->value_kind = THR_VALUE_SIGNED;
  return self;
}

void
thr_counter_builder_free (ThrCounterBuilder *self)
{
  thr_stored_free (self->entries.data);
  thr_stored_free (self->times.data);
  thr_stored_free (self->values.data);
  g_free (self->name);
  g_free (self);
}

ThrValue
thr_value_to_number (ThrValue value)
{
  if (value.kind == THR_VALUE_STRING)
    value = thr_value_parse (thr_text_trim (value.as_string));
  if (thr_value_is_integer (&value) || (value.kind == THR_VALUE_REAL && isfinite (value.as_real)))
    return value;
  return (ThrValue){ .kind = THR_VALUE_NONE };
}

static void
convert_to_real (ThrCounterBuilder *self)
{
  for (guint i = 0; i < self->values.length; i++)
    {
      ThrNumber *number = (ThrNumber *) self->values.data + i;

      number->as_real = thr_number_to_real (*number, self->value_kind);
    }
  self->value_kind = THR_VALUE_REAL;
}

static void
widen_to_hold (ThrCounterBuilder *self, const ThrValue *value)
{
  gboolean is_negative = value->kind == THR_VALUE_SIGNED && value->as_signed < 0;
  gboolean is_huge = value->kind == THR_VALUE_UNSIGNED && value->as_unsigned > G_MAXINT64;

  if (value->kind == THR_VALUE_REAL || (is_huge && self->has_negative)
      || (is_negative && self->value_kind == THR_VALUE_UNSIGNED))
    convert_to_real (self);
  else if (is_huge)
    self->value_kind = THR_VALUE_UNSIGNED;
  self->has_negative |= is_negative;
}

static void
add_number (ThrCounterBuilder *self, ThrValue value)
{
  ThrNumber number = { .as_unsigned = value.as_unsigned };

  if (self->value_kind != THR_VALUE_REAL)
    widen_to_hold (self, &value);
  if (self->value_kind == THR_VALUE_REAL)
    number.as_real = thr_number_to_real (number, value.kind);
  thr_array_push (&self->values, ThrNumber, self->store) = number;
}

void
thr_counter_builder_add (ThrCounterBuilder *self, ThrEntryId entry, ThrValue value)
{
  value = thr_value_to_number (value);
  if (value.kind == THR_VALUE_NONE)
    return;

  thr_array_push (&self->entries, ThrEntryId, self->store) = entry;
  add_number (self, value);
}

void
thr_counter_builder_add_polled (ThrCounterBuilder *self, ThrSample sample)
{
  thr_array_push (&self->times, ThrTime, self->store) = sample.time;
  add_number (self,
              (ThrValue){ sample.is_real ? THR_VALUE_REAL : THR_VALUE_SIGNED, .as_signed = sample.value });
}

static ThrValueRange
scan_samples (gconstpointer counter, guint32 first, guint32 last)
{
  ThrValueRange range = { INFINITY, -INFINITY };

  for (guint32 sample = first; sample < last; sample++)
    {
      double value = thr_counter_get_real (counter, sample);

      range = thr_value_range_join (range, (ThrValueRange){ value, value });
    }
  return range;
}

ThrCounter *
thr_counter_builder_finish (ThrCounterBuilder *self)
{
  ThrCounter *counter;
  ThrPyramid *pyramid;

  if (self->values.length == 0 || !thr_store_check (self->store, NULL)
      || (pyramid = pyramid_new (self->values.length, self->store)) == NULL)
    return NULL;

  counter = g_new0 (ThrCounter, 1);
  counter->trace = self->trace;
  counter->kind = self->kind;
  counter->owner = self->owner;
  counter->name = g_steal_pointer (&self->name);
  counter->polled = self->times.length > 0;
  counter->length = self->values.length;
  counter->entries = thr_array_steal (&self->entries, sizeof (ThrEntryId), self->store);
  counter->times = thr_array_steal (&self->times, sizeof (ThrTime), self->store);
  counter->value_kind = self->value_kind;
  counter->values = thr_array_steal (&self->values, sizeof (ThrNumber), self->store);
  counter->pyramid = pyramid;
  pyramid_fill (pyramid, counter, counter->length, scan_samples);
  counter->range = thr_counter_get_range (counter, 0, counter->length);
  return counter;
}

ThrCounter *
thr_counter_derive_power (const ThrCounter *energy, ThrStore *store)
{
  ThrCounterBuilder *builder =
      thr_counter_builder_new (energy->trace, THR_COUNTER_POWER, &energy->owner, store);
  const char *name = energy->name + (g_str_has_prefix (energy->name, "power.") ? strlen ("power.") : 0);
  ThrCounter *power;

  builder->name = g_strndup (name, strlen (name) - (g_str_has_suffix (name, "_uws") ? strlen ("_uws") : 0));
  for (guint32 first = 0, next = 1; next < energy->length; next++)
    {
      ThrTime start = thr_counter_get_time (energy, first),
              length = thr_counter_get_time (energy, next) - start;
      double microjoules = thr_counter_get_real (energy, next) - thr_counter_get_real (energy, first);

      if (length == 0)
        continue;
      thr_counter_builder_add_polled (
          builder,
          (ThrSample){ start, .real = microjoules * THR_NS_PER_MS / (double) length, .is_real = TRUE });
      first = next;
    }
  power = thr_counter_builder_finish (builder);
  thr_counter_builder_free (builder);
  return power;
}
