/* Collects the samples of one counter, in time order. */

#pragma once

#include "core/track/counter.h"

typedef struct
{
  const ThrTrace *trace;
  ThrCounterKind kind;
  ThrOwner owner;
  char *name; /* printable; for the caller to set before it is finished */

  GArray *entries, *times, *values;
  ThrValueKind value_kind;
  gboolean has_negative;
} ThrCounterBuilder;

ThrCounterBuilder *
thr_counter_builder_new (const ThrTrace *trace, ThrCounterKind kind, const ThrOwner *owner);
void thr_counter_builder_free (ThrCounterBuilder *self);

/* A string that spells a number is that number. Other values, and numbers that are
 * not finite, are THR_VALUE_NONE. */
ThrValue thr_value_to_number (ThrValue value);

/* Adds no sample unless @value is a number in that sense. Integers stay exact, unless
 * the counter comes to have values that no one integer type holds. */
void thr_counter_builder_add (ThrCounterBuilder *self, ThrEntryId entry, ThrValue value);

/* For a counter whose samples are all polled. */
void thr_counter_builder_add_polled (ThrCounterBuilder *self, ThrSample sample);

/* Moves the samples to a counter. Returns NULL if there are none. */
ThrCounter *thr_counter_builder_finish (ThrCounterBuilder *self);
