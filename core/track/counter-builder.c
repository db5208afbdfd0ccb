/* Collects a counter's samples, in the narrowest kind of number that holds them all. */

#include "core/track/counter-builder.h"

#include "core/track/arrays.h"

#include <math.h>

ThrCounterBuilder *
thr_counter_builder_new (const ThrTrace *trace, ThrCounterKind kind, const ThrOwner *owner)
{
  ThrCounterBuilder *self = g_new0 (ThrCounterBuilder, 1);

  self->trace = trace;
  self->kind = kind;
  self->owner = *owner;
  self->entries = g_array_new (FALSE, FALSE, sizeof (ThrEntryId));
  self->times = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  self->values = g_array_new (FALSE, FALSE, sizeof (ThrNumber));
  self->value_kind = THR_VALUE_SIGNED;
  return self;
}

void
thr_counter_builder_free (ThrCounterBuilder *self)
{
  g_array_unref (self->entries);
  g_array_unref (self->times);
  g_array_unref (self->values);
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
  for (guint i = 0; i < self->values->len; i++)
    {
      ThrNumber *number = &g_array_index (self->values, ThrNumber, i);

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

void
thr_counter_builder_add (ThrCounterBuilder *self, ThrEntryId entry, ThrValue value)
{
  ThrNumber number;

  value = thr_value_to_number (value);
  if (value.kind == THR_VALUE_NONE)
    return;

  number.as_unsigned = value.as_unsigned;
  if (self->value_kind != THR_VALUE_REAL)
    widen_to_hold (self, &value);
  if (self->value_kind == THR_VALUE_REAL)
    number.as_real = thr_number_to_real (number, value.kind);

  g_array_append_val (self->entries, entry);
  g_array_append_val (self->values, number);
}

void
thr_counter_builder_add_polled (ThrCounterBuilder *self, ThrSample sample)
{
  ThrNumber number = { .as_signed = sample.value };

  g_array_append_val (self->times, sample.time);
  g_array_append_val (self->values, number);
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

  if (self->values->len == 0)
    return NULL;

  counter = g_new0 (ThrCounter, 1);
  counter->trace = self->trace;
  counter->kind = self->kind;
  counter->owner = self->owner;
  counter->name = g_steal_pointer (&self->name);
  counter->polled = self->times->len > 0;
  counter->length = self->values->len;
  counter->entries = thr_array_steal_exact (self->entries);
  counter->times = thr_array_steal_exact (self->times);
  counter->value_kind = self->value_kind;
  counter->values = thr_array_steal_exact (self->values);
  counter->pyramid = thr_pyramid_new (counter, counter->length, scan_samples);
  counter->range = thr_counter_get_range (counter, 0, counter->length);
  return counter;
}
