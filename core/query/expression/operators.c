/* Compares values and calculates with them. */

#include "core/query/expression/operators.h"

#include "core/base/compare.h"

#include <math.h>

#define UNORDERED 2

gboolean
thr_value_is_true (const ThrValue *self)
{
  if (thr_value_is_integer (self))
    return self->as_unsigned != 0;
  if (self->kind == THR_VALUE_REAL)
    return self->as_real != 0;
  return self->kind == THR_VALUE_STRING && self->as_string.length > 0;
}

static ThrValue
parse_if_text (const ThrValue *value)
{
  return value->kind == THR_VALUE_STRING ? thr_value_parse (value->as_string) : *value;
}

/* C's usual arithmetic conversions, or THR_VALUE_NONE unless both are numbers. */
static ThrValueKind
find_common_kind (const ThrValue *left, const ThrValue *right)
{
  ThrValueKind widest = MAX (left->kind, right->kind);

  G_STATIC_ASSERT (THR_VALUE_NONE < THR_VALUE_SIGNED && THR_VALUE_SIGNED < THR_VALUE_UNSIGNED
                   && THR_VALUE_UNSIGNED < THR_VALUE_REAL && THR_VALUE_REAL < THR_VALUE_STRING
                   && THR_VALUE_REAL < THR_VALUE_ARRAY);
  return MIN (left->kind, right->kind) == THR_VALUE_NONE || widest > THR_VALUE_REAL ? THR_VALUE_NONE : widest;
}

static double
to_real (const ThrValue *number)
{
  if (number->kind == THR_VALUE_REAL)
    return number->as_real;
  return number->kind == THR_VALUE_SIGNED ? (double) number->as_signed : (double) number->as_unsigned;
}

static int
order_numbers (const ThrValue *left, const ThrValue *right)
{
  switch (find_common_kind (left, right))
    {
    case THR_VALUE_SIGNED:
      return THR_COMPARE (left->as_signed, right->as_signed);
    case THR_VALUE_UNSIGNED:
      return THR_COMPARE (left->as_unsigned, right->as_unsigned);
    case THR_VALUE_REAL:
      return isunordered (to_real (left), to_real (right)) ? UNORDERED
                                                           : THR_COMPARE (to_real (left), to_real (right));
    default:
      return UNORDERED;
    }
}

static int
order_texts (ThrText left, ThrText right)
{
  gsize shared = MIN (left.length, right.length);
  int difference = shared > 0 ? memcmp (left.data, right.data, shared) : 0;

  return difference != 0 ? THR_COMPARE (difference, 0) : THR_COMPARE (left.length, right.length);
}

/* -1, 0, 1 or UNORDERED. */
static int
order (const ThrValue *left, const ThrValue *right)
{
  ThrValue a, b;

  if (left->kind != THR_VALUE_STRING && right->kind != THR_VALUE_STRING)
    return order_numbers (left, right);
  if (left->kind == right->kind)
    return order_texts (left->as_string, right->as_string);

  a = parse_if_text (left);
  b = parse_if_text (right);
  return order_numbers (&a, &b);
}

gboolean
thr_operator_compare (ThrOperator self, const ThrValue *left, const ThrValue *right)
{
  /* For less, equal, greater and unordered. */
  static const guint8 outcomes[][4] = {
    [THR_OP_EQUAL] = { 0, 1, 0, 0 },   [THR_OP_UNEQUAL] = { 1, 0, 1, 1 },
    [THR_OP_LESS] = { 1, 0, 0, 0 },    [THR_OP_LESS_OR_EQUAL] = { 1, 1, 0, 0 },
    [THR_OP_GREATER] = { 0, 0, 1, 0 }, [THR_OP_GREATER_OR_EQUAL] = { 0, 1, 1, 0 },
  };

  return outcomes[self][order (left, right) + 1];
}

static ThrValue
calculate_reals (ThrOperator self, double a, double b)
{
  switch (self)
    {
    case THR_OP_ADD:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a + b };
    case THR_OP_SUBTRACT:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a - b };
    case THR_OP_MULTIPLY:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a * b };
    case THR_OP_DIVIDE:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a / b };
    default:
      return (ThrValue){ THR_VALUE_NONE };
    }
}

static guint64
shift_right (guint64 bits, guint64 count, gboolean is_signed)
{
  guint64 sign = is_signed && (gint64) bits < 0 ? G_MAXUINT64 : 0;

  return count < 64 ? ((bits ^ sign) >> count) ^ sign : sign;
}

/* On unsigned bits, which wrap. Dividing by -1 is set apart, as the lowest number would trap. */
static guint64
calculate_integers (ThrOperator self, guint64 a, guint64 b, gboolean is_signed)
{
  switch (self)
    {
    case THR_OP_ADD:
      return a + b;
    case THR_OP_SUBTRACT:
      return a - b;
    case THR_OP_MULTIPLY:
      return a * b;
    case THR_OP_DIVIDE:
      if (!is_signed)
        return a / b;
      return b == G_MAXUINT64 ? -a : (guint64) ((gint64) a / (gint64) b);
    case THR_OP_REMAINDER:
      if (!is_signed)
        return a % b;
      return b == G_MAXUINT64 ? 0 : (guint64) ((gint64) a % (gint64) b);
    case THR_OP_BIT_OR:
      return a | b;
    case THR_OP_BIT_XOR:
      return a ^ b;
    case THR_OP_BIT_AND:
      return a & b;
    case THR_OP_SHIFT_LEFT:
      return b < 64 ? a << b : 0;
    default:
      return shift_right (a, b, is_signed);
    }
}

gboolean
thr_operator_calculate (ThrOperator self, const ThrValue *left, const ThrValue *right, ThrValue *result)
{
  ThrValue a = parse_if_text (left);
  ThrValue b = parse_if_text (right);
  ThrValueKind kind = find_common_kind (&a, &b);

  *result = (ThrValue){ THR_VALUE_NONE };
  if (kind == THR_VALUE_NONE)
    return TRUE;
  if ((self == THR_OP_DIVIDE || self == THR_OP_REMAINDER) && !thr_value_is_true (&b))
    return FALSE;

  if (kind == THR_VALUE_REAL)
    *result = calculate_reals (self, to_real (&a), to_real (&b));
  else
    {
      result->kind = self == THR_OP_SHIFT_LEFT || self == THR_OP_SHIFT_RIGHT ? a.kind : kind;
      result->as_unsigned =
          calculate_integers (self, a.as_unsigned, b.as_unsigned, result->kind == THR_VALUE_SIGNED);
    }
  return TRUE;
}
