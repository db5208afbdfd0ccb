/* Compares, reads and writes weights. */

#include "core/model/weight.h"

#include "core/base/compare.h"

#define N_MILLION_DIGITS 6
#define N_DECIMALS 12
#define MAX_EXPONENT_DIGITS 3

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

/* Removes the digits at the start of @rest, and returns them. */
static ThrText
take_digits (ThrText *rest)
{
  ThrText digits = { rest->data, 0 };

  while (digits.length < rest->length && g_ascii_isdigit (digits.data[digits.length]))
    digits.length++;
  *rest = thr_text_skip (*rest, digits.length);
  return digits;
}

static gboolean
take_letter (ThrText *rest, char letter)
{
  if (rest->length == 0 || g_ascii_tolower (rest->data[0]) != letter)
    return FALSE;

  *rest = thr_text_skip (*rest, 1);
  return TRUE;
}

/* @text is all that follows the digits. */
static gboolean
parse_exponent (ThrText text, gssize *exponent)
{
  gboolean is_negative;
  guint64 size;

  if (!take_letter (&text, 'e'))
    return FALSE;

  is_negative = take_letter (&text, '-');
  if (!is_negative)
    take_letter (&text, '+');
  if (text.length > MAX_EXPONENT_DIGITS || !thr_text_to_unsigned (text, &size))
    return FALSE;

  *exponent = is_negative ? -(gssize) size : (gssize) size;
  return TRUE;
}

/* Counts from the first of @whole through @decimals. There are zeros on both sides. */
static guint
get_digit (ThrText whole, ThrText decimals, gssize index)
{
  if (index < 0 || (gsize) index >= whole.length + decimals.length)
    return 0;
  return ((gsize) index < whole.length ? whole.data[index] : decimals.data[index - whole.length]) - '0';
}

gboolean
thr_weight_parse (ThrText text, ThrWeight *weight)
{
  ThrText whole = take_digits (&text);
  ThrText decimals = take_letter (&text, '.') ? take_digits (&text) : THR_TEXT ("");
  gssize exponent = 0;
  gssize point, end, index;

  if (whole.length == 0 || (text.length > 0 && !parse_exponent (text, &exponent)))
    return FALSE;

  *weight = (ThrWeight){ 0 };
  point = (gssize) whole.length + exponent;
  for (index = 0; index < point - N_MILLION_DIGITS; index++)
    if (!g_uint64_checked_mul (&weight->millions, weight->millions, 10)
        || !g_uint64_checked_add (&weight->millions, weight->millions, get_digit (whole, decimals, index)))
      return FALSE;

  end = point + (decimals.length == 0 && exponent >= 0 ? 0 : N_DECIMALS);
  for (; index < end; index++)
    weight->rest = 10 * weight->rest + get_digit (whole, decimals, index);
  if (end == point)
    weight->rest *= THR_WEIGHT_ONE;
  return thr_weight_add (weight, (ThrWeight){ 0, get_digit (whole, decimals, point + N_DECIMALS) >= 5 });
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
