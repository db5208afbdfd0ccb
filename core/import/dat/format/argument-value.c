/* Works out the number or the bytes that an argument has for one record. */

#include "core/import/dat/format/argument.h"

static guint64
fail (ThrEvaluation *evaluation)
{
  evaluation->failed = TRUE;
  return 0;
}

static guint64
load_element (const ThrArgument *self, ThrEvaluation *evaluation, ThrText bytes, guint64 offset)
{
  if (offset > bytes.length || self->type.size > bytes.length - offset)
    return fail (evaluation);
  return thr_load_integer (bytes.data + offset, self->type.size, self->type.is_signed,
                           evaluation->kernel->big_endian);
}

G_ALWAYS_INLINE static inline guint64
get_operand (const ThrArgument *self, guint index, ThrEvaluation *evaluation)
{
  return thr_argument_get_number (self->operands[index], evaluation);
}

static guint64
divide (ThrOp op, gboolean is_signed, guint64 left, guint64 right)
{
  guint64 quotient;

  if (!is_signed)
    quotient = left / right;
  else if ((gint64) right == -1) /* the lowest number would trap */
    quotient = -left;
  else
    quotient = (gint64) left / (gint64) right;

  return op == THR_OP_DIVIDE ? quotient : left - quotient * right;
}

static gboolean
is_less (gboolean is_signed, guint64 left, guint64 right)
{
  return is_signed ? (gint64) left < (gint64) right : left < right;
}

static guint64
calculate_binary (const ThrArgument *self, ThrEvaluation *evaluation)
{
  gboolean is_signed = self->operands[0]->type.is_signed;
  guint64 left = get_operand (self, 0, evaluation);
  guint64 right = get_operand (self, 1, evaluation);

  switch (self->op)
    {
    case THR_OP_ADD:
      return left + right;
    case THR_OP_SUBTRACT:
      return left - right;
    case THR_OP_MULTIPLY:
      return left * right;
    case THR_OP_DIVIDE:
    case THR_OP_REMAINDER:
      return right != 0 ? divide (self->op, is_signed, left, right) : fail (evaluation);
    case THR_OP_AND:
      return left & right;
    case THR_OP_OR:
      return left | right;
    case THR_OP_XOR:
      return left ^ right;
    case THR_OP_SHIFT_LEFT:
      return left << (right % 64);
    case THR_OP_SHIFT_RIGHT:
      return is_signed ? (guint64) ((gint64) left >> (right % 64)) : left >> (right % 64);
    case THR_OP_EQUAL:
      return left == right;
    case THR_OP_NOT_EQUAL:
      return left != right;
    case THR_OP_LESS:
      return is_less (is_signed, left, right);
    case THR_OP_LESS_OR_EQUAL:
      return !is_less (is_signed, right, left);
    case THR_OP_GREATER:
      return is_less (is_signed, right, left);
    case THR_OP_GREATER_OR_EQUAL:
      return !is_less (is_signed, left, right);
    default:
      g_return_val_if_reached (0);
    }
}

/* In bytes, from the index that is the second operand. */
static guint64
get_offset (const ThrArgument *self, ThrEvaluation *evaluation)
{
  guint64 index = get_operand (self, 1, evaluation);

  return MIN (index, G_MAXUINT32) * self->type.size;
}

static guint64
calculate (const ThrArgument *self, ThrEvaluation *evaluation)
{
  switch (self->op)
    {
    case THR_OP_FIELD: /* past the end of the record */
      return fail (evaluation);
    case THR_OP_ELEMENT:
      return load_element (self, evaluation, thr_argument_get_bytes (self->operands[0], evaluation),
                           get_offset (self, evaluation));
    case THR_OP_LENGTH:
      return thr_argument_get_bytes (self->operands[0], evaluation).length;
    case THR_OP_CAST:
      return get_operand (self, 0, evaluation);
    case THR_OP_SWAP_BYTES:
      return __builtin_bswap64 (get_operand (self, 0, evaluation)) >> (64 - 8 * self->type.size);
    case THR_OP_CHOOSE_NUMBER:
      return get_operand (self, get_operand (self, 0, evaluation) ? 1 : 2, evaluation);
    case THR_OP_LOGICAL_AND:
      return get_operand (self, 0, evaluation) && get_operand (self, 1, evaluation);
    case THR_OP_LOGICAL_OR:
      return get_operand (self, 0, evaluation) || get_operand (self, 1, evaluation);
    default:
      return calculate_binary (self, evaluation);
    }
}

guint64
thr_argument_calculate (const ThrArgument *self, ThrEvaluation *evaluation)
{
  return thr_c_type_convert (self->type, calculate (self, evaluation));
}

static ThrText
get_field_bytes (const ThrField *field, ThrEvaluation *evaluation)
{
  ThrField raw = *field;
  ThrValue value;

  raw.kind = THR_FIELD_ARRAY;
  raw.element_size = 1;
  value = thr_record_get_value (evaluation->record, &raw);
  if (value.kind == THR_VALUE_ARRAY)
    return (ThrText){ (const char *) value.as_array.data, value.as_array.length };

  fail (evaluation);
  return THR_TEXT ("");
}

ThrText
thr_argument_locate (const ThrArgument *self, ThrEvaluation *evaluation)
{
  switch (self->op)
    {
    case THR_OP_FIELD_BYTES:
      return get_field_bytes (self->field, evaluation);
    case THR_OP_ADVANCE:
      return thr_text_skip (thr_argument_get_bytes (self->operands[0], evaluation),
                            MIN (get_offset (self, evaluation), G_MAXUINT32));
    case THR_OP_CHOOSE_BYTES:
      return thr_argument_get_bytes (self->operands[get_operand (self, 0, evaluation) ? 1 : 2], evaluation);
    default:
      g_return_val_if_reached (THR_TEXT (""));
    }
}
