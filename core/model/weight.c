/* Compares, reads and writes weights. */

#include "core/model/weight.h"

#include "core/base/compare.h"

#define N_MILLION_DIGITS 6
#define N_DECIMALS 12

double
thr_weight_get_share (ThrWeight part, ThrWeight whole)
{
  return thr_weight_is_zero (whole) ? 0 : thr_weight_to_double (part) / thr_weight_to_double (whole);
}

int
thr_weight_compare (ThrWeight a, ThrWeight b)
{
  return a.millions != b.millions ? THR_COMPARE (a.millions, b.millions) : THR_COMPARE (a.rest, b.rest);
}

static gboolean
parse_digits (ThrText digits, guint64 *value)
{
  *value = 0;
  for (gsize i = 0; i < digits.length; i++)
    if (!g_ascii_isdigit (digits.data[i]) || !g_uint64_checked_mul (value, *value, 10)
        || !g_uint64_checked_add (value, *value, digits.data[i] - '0'))
      return FALSE;
  return TRUE;
}

/* The result may round up to THR_WEIGHT_ONE. */
static gboolean
parse_decimals (ThrText digits, guint64 *value)
{
  guint64 place = THR_WEIGHT_ONE;

  *value = 0;
  for (gsize i = 0; i < digits.length; i++)
    {
      if (!g_ascii_isdigit (digits.data[i]))
        return FALSE;

      place /= 10;
      *value += i == N_DECIMALS ? digits.data[i] >= '5' : place * (guint64) (digits.data[i] - '0');
    }
  return TRUE;
}

gboolean
thr_weight_parse (ThrText text, ThrWeight *weight)
{
  ThrText whole = thr_text_split (&text, '.');
  gsize n_high_digits = whole.length - MIN (whole.length, N_MILLION_DIGITS);
  guint64 units, decimals;

  if (whole.length == 0 || !parse_digits ((ThrText){ whole.data, n_high_digits }, &weight->millions)
      || !parse_digits (thr_text_skip (whole, n_high_digits), &units) || !parse_decimals (text, &decimals))
    return FALSE;

  weight->rest = units * THR_WEIGHT_ONE;
  return thr_weight_add (weight, (ThrWeight){ 0, decimals });
}

void
thr_weight_append (ThrWeight self, GString *string)
{
  guint64 decimals = self.rest % THR_WEIGHT_ONE;
  guint n_decimals = N_DECIMALS;

  if (self.millions > 0)
    thr_string_append_unsigned (string, self.millions);
  thr_string_append_padded (string, self.rest / THR_WEIGHT_ONE, self.millions > 0 ? N_MILLION_DIGITS : 1,
                            '0');
  if (decimals == 0)
    return;

  for (; decimals % 10 == 0; n_decimals--)
    decimals /= 10;
  g_string_append_c (string, '.');
  thr_string_append_padded (string, decimals, n_decimals, '0');
}
