/* The weight of a stack: a decimal with 25 digits before its point and 12 after, so that
 * fractions and 64-bit counts add up exactly, and in any order. */

#pragma once

#include "core/base/text.h"

#define THR_WEIGHT_MILLION G_GUINT64_CONSTANT (1000000)
#define THR_WEIGHT_ONE G_GUINT64_CONSTANT (1000000000000)
#define THR_WEIGHT_REST_LIMIT (THR_WEIGHT_MILLION * THR_WEIGHT_ONE)

/* All zeros is a weight of 0. */
typedef struct
{
  guint64 millions;
  guint64 rest; /* what is left below a million, times THR_WEIGHT_ONE */
} ThrWeight;

static inline ThrWeight
thr_weight_from_count (guint64 count)
{
  return (ThrWeight){ count / THR_WEIGHT_MILLION, count % THR_WEIGHT_MILLION * THR_WEIGHT_ONE };
}

static inline gboolean
thr_weight_is_zero (ThrWeight self)
{
  return (self.millions | self.rest) == 0;
}

/* If the sum does not fit, it stays at the largest weight and returns FALSE. */
static inline gboolean
thr_weight_add (ThrWeight *self, ThrWeight other)
{
  guint64 rest = self->rest + other.rest;
  guint64 carry = rest >= THR_WEIGHT_REST_LIMIT;

  self->rest = rest - carry * THR_WEIGHT_REST_LIMIT;
  if (G_LIKELY (g_uint64_checked_add (&self->millions, self->millions, other.millions)
                && g_uint64_checked_add (&self->millions, self->millions, carry)))
    return TRUE;

  *self = (ThrWeight){ G_MAXUINT64, THR_WEIGHT_REST_LIMIT - 1 };
  return FALSE;
}

static inline double
thr_weight_to_double (ThrWeight self)
{
  return (double) self.millions * THR_WEIGHT_MILLION + (double) self.rest / THR_WEIGHT_ONE;
}

/* @part as a fraction of @whole; 0 if that is 0. */
double thr_weight_get_share (ThrWeight part, ThrWeight whole);

/* -1, 0 or 1. */
int thr_weight_compare (ThrWeight a, ThrWeight b);

/* Accepts only digits, perhaps with a point and more digits and then an exponent such as "e+06",
 * that fit. Decimals after the twelfth are rounded. */
gboolean thr_weight_parse (ThrText text, ThrWeight *weight);

/* Exactly, and with no more decimals than it has: "5", "0.25". */
void thr_weight_append (ThrWeight self, GString *string);
