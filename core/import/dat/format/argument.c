/* Builds the trees of arguments: checks operands, gives C's types and folds constants. */

#include "core/import/dat/format/argument.h"

/* Bounds the recursion of everything that walks a tree. */
#define MAX_HEIGHT 200

void
thr_argument_free (ThrArgument *self)
{
  if (self == NULL)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (self->operands); i++)
    thr_argument_free (self->operands[i]);
  if (self->literal != NULL)
    g_string_free (self->literal, TRUE);
  g_clear_pointer (&self->names, g_array_unref);
  g_free (self);
}

static ThrArgument *
new_leaf (ThrArgument leaf)
{
  return g_memdup2 (&leaf, sizeof leaf);
}

ThrArgument *
thr_argument_new_constant (guint64 value, ThrCType type)
{
  return new_leaf ((ThrArgument){ THR_OP_CONSTANT, type, .constant = thr_c_type_convert (type, value) });
}

ThrArgument *
thr_argument_new_literal (GString *literal)
{
  return new_leaf ((ThrArgument){ THR_OP_LITERAL, { 1, FALSE }, .literal = literal });
}

ThrArgument *
thr_argument_new_field (const ThrField *field, gboolean as_bytes)
{
  gboolean is_integer;

  if (field == NULL)
    return NULL;

  is_integer = field->kind == THR_FIELD_INTEGER || field->kind == THR_FIELD_ADDRESS;
  return new_leaf ((ThrArgument){
      .op = is_integer && !as_bytes ? THR_OP_FIELD : THR_OP_FIELD_BYTES,
      .type = { is_integer ? field->size : field->element_size, field->is_signed },
      .field = field,
  });
}

/* What each operand must be: a Number, Bytes, or Anything. */
static const char *
get_signature (ThrOp op)
{
  static const char *const signatures[] = {
    [THR_OP_ELEMENT] = "BN",
    [THR_OP_LENGTH] = "B",
    [THR_OP_CAST] = "N",
    [THR_OP_SWAP_BYTES] = "N",
    [THR_OP_CHOOSE_NUMBER] = "NNN",
    [THR_OP_ADVANCE] = "BN",
    [THR_OP_CHOOSE_BYTES] = "NBB",
    [THR_OP_CHOOSE_TEXT] = "NAA",
    [THR_OP_FLAGS] = "NB",
    [THR_OP_SYMBOLIC] = "N",
    [THR_OP_HEX] = "BN",
    [THR_OP_HEX_STRING] = "BN",
    [THR_OP_ARRAY] = "BNN",
    [THR_OP_BITMASK] = "B",
    [THR_OP_STACK] = "B",
  };

  return signatures[op] != NULL ? signatures[op] : "NN";
}

static gboolean
has_fit_operands (const ThrArgument *self)
{
  const char *signature = get_signature (self->op);

  for (gsize i = 0; signature[i] != '\0'; i++)
    if (self->operands[i] == NULL || (signature[i] == 'N' && !thr_argument_is_number (self->operands[i]))
        || (signature[i] == 'B' && !thr_argument_is_bytes (self->operands[i])))
      return FALSE;
  return TRUE;
}

static ThrArgument *
new_node (ThrOp op, ThrCType type, ThrArgument *first, ThrArgument *second, ThrArgument *third)
{
  g_autoptr (ThrArgument) self = new_leaf ((ThrArgument){ op, type, .operands = { first, second, third } });
  gboolean is_constant = thr_argument_is_number (self);
  ThrEvaluation evaluation = { 0 };
  guint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (self->operands); i++)
    if (self->operands[i] != NULL)
      {
        self->height = MAX (self->height, self->operands[i]->height + 1);
        is_constant &= self->operands[i]->op == THR_OP_CONSTANT;
      }

  if (!has_fit_operands (self) || self->height > MAX_HEIGHT)
    return NULL;
  if (!is_constant)
    return g_steal_pointer (&self);

  value = thr_argument_calculate (self, &evaluation);
  return evaluation.failed ? NULL : thr_argument_new_constant (value, type);
}

static ThrCType
get_type (const ThrArgument *self)
{
  return self != NULL ? self->type : THR_C_INT;
}

ThrArgument *
thr_argument_new_unary (ThrOp op, ThrCType type, ThrArgument *operand)
{
  if (op == THR_OP_CAST && thr_argument_is_number (operand) && operand->type.size == type.size
      && operand->type.is_signed == type.is_signed)
    {
      operand->is_wide_pointer = FALSE;
      return operand;
    }
  return new_node (op, type, operand, NULL, NULL);
}

static gboolean
is_wide_pointer (const ThrArgument *self)
{
  return self != NULL && self->is_wide_pointer;
}

ThrArgument *
thr_argument_new_binary (ThrOp op, ThrArgument *left, ThrArgument *right)
{
  ThrCType type = thr_c_type_get_common (get_type (left), get_type (right));

  if ((op == THR_OP_ADD || op == THR_OP_SUBTRACT) && (is_wide_pointer (left) || is_wide_pointer (right)))
    g_clear_pointer (&left, thr_argument_free);

  if (op == THR_OP_ADD && thr_argument_is_bytes (left))
    op = THR_OP_ADVANCE;

  if (op == THR_OP_ELEMENT || op == THR_OP_ADVANCE)
    return new_node (op, get_type (left), left, right, NULL);
  if (op == THR_OP_SHIFT_LEFT || op == THR_OP_SHIFT_RIGHT)
    return new_node (op, thr_c_type_get_common (get_type (left), THR_C_INT), left, right, NULL);
  if (op == THR_OP_LOGICAL_AND || op == THR_OP_LOGICAL_OR)
    return new_node (op, THR_C_INT, left, right, NULL);

  left = thr_argument_new_unary (THR_OP_CAST, type, left);
  right = thr_argument_new_unary (THR_OP_CAST, type, right);
  return new_node (op, op >= THR_OP_EQUAL ? THR_C_INT : type, left, right, NULL);
}

ThrArgument *
thr_argument_new_choice (ThrArgument *condition, ThrArgument *if_true, ThrArgument *if_false)
{
  /* A pointer into the record is never NULL. */
  if (thr_argument_is_bytes (condition))
    {
      thr_argument_free (condition);
      condition = thr_argument_new_constant (TRUE, THR_C_INT);
    }

  if (thr_argument_is_number (if_true) && thr_argument_is_number (if_false))
    return new_node (THR_OP_CHOOSE_NUMBER, thr_c_type_get_common (if_true->type, if_false->type), condition,
                     if_true, if_false);

  return new_node (thr_argument_is_bytes (if_true) && thr_argument_is_bytes (if_false) ? THR_OP_CHOOSE_BYTES
                                                                                       : THR_OP_CHOOSE_TEXT,
                   get_type (if_true), condition, if_true, if_false);
}

ThrArgument *
thr_argument_new_call (ThrOp op, ThrArgument *first, ThrArgument *second, ThrArgument *third)
{
  return new_node (op, THR_C_INT, first, second, third);
}

static void
clear_named_value (gpointer data)
{
  g_free (((ThrNamedValue *) data)->name);
}

void
thr_argument_add_name (ThrArgument *self, guint64 value, const char *name)
{
  ThrNamedValue named = { thr_c_type_convert (self->operands[0]->type, value), g_strdup (name) };

  if (self->names == NULL)
    {
      self->names = g_array_new (FALSE, FALSE, sizeof named);
      g_array_set_clear_func (self->names, clear_named_value);
    }
  g_array_append_val (self->names, named);
}
