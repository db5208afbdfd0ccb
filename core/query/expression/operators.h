/* C's operators on the values of fields, as on a machine whose int has 64 bits and
 * wraps. Nothing is undefined. Text that spells a number counts as that number; where
 * there is no number, the result has no value, and is unequal to everything. */

#pragma once

#include "core/model/value.h"

typedef enum
{
  THR_OP_OR,
  THR_OP_AND,

  THR_OP_GLOB,
  THR_OP_REGEX,
  THR_OP_NOT_REGEX,

  THR_OP_EQUAL, /* the first comparison */
  THR_OP_UNEQUAL,
  THR_OP_LESS,
  THR_OP_LESS_OR_EQUAL,
  THR_OP_GREATER,
  THR_OP_GREATER_OR_EQUAL,

  THR_OP_ADD, /* the first arithmetic operator */
  THR_OP_SUBTRACT,
  THR_OP_MULTIPLY,
  THR_OP_DIVIDE,
  THR_OP_REMAINDER,
  THR_OP_BIT_OR,
  THR_OP_BIT_XOR,
  THR_OP_BIT_AND,
  THR_OP_SHIFT_LEFT,
  THR_OP_SHIFT_RIGHT,
} ThrOperator;

static inline gboolean
thr_operator_is_match (ThrOperator self)
{
  return self >= THR_OP_GLOB && self < THR_OP_EQUAL;
}

static inline gboolean
thr_operator_is_arithmetic (ThrOperator self)
{
  return self >= THR_OP_ADD;
}

/* Whether it is a number other than zero, or text that is not empty. */
gboolean thr_value_is_true (const ThrValue *self);

gboolean thr_operator_compare (ThrOperator self, const ThrValue *left, const ThrValue *right);

/* Returns FALSE for a division by zero. */
gboolean
thr_operator_calculate (ThrOperator self, const ThrValue *left, const ThrValue *right, ThrValue *result);
