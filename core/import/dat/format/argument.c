/* Builds the trees of arguments: checks operands, gives C's types and folds constants. */

#include "core/import/dat/format/argument.h"

#include "core/import/dat/format/pointee.h"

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

/* Works out the number or the bytes that an argument has for one record. */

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

/* Writes an argument as %s does, and so holds the kernel's __print_ helpers. */

typedef void (*AppendFunc) (const ThrArgument *self, ThrEvaluation *evaluation, GString *string);

static guint
count_names (const ThrArgument *self)
{
  return self->names != NULL ? self->names->len : 0;
}

static void
append_choice (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  guint chosen = thr_argument_get_number (self->operands[0], evaluation) ? 1 : 2;

  thr_argument_append (self->operands[chosen], evaluation, string);
}

static void
append_flags (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  guint64 flags = thr_argument_get_number (self->operands[0], evaluation);
  gboolean is_first = TRUE;

  for (guint i = 0; i < count_names (self) && flags != 0; i++)
    {
      const ThrNamedValue *flag = &g_array_index (self->names, ThrNamedValue, i);

      if (flag->value == 0 || (flags & flag->value) != flag->value)
        continue;

      if (!is_first)
        thr_argument_append (self->operands[1], evaluation, string);
      thr_string_append (string, thr_text_from_string (flag->name));
      flags &= ~flag->value;
      is_first = FALSE;
    }

  if (flags == 0)
    return;
  if (!is_first)
    thr_argument_append (self->operands[1], evaluation, string);
  thr_string_append_address (string, flags);
}

static void
append_symbolic (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  guint64 value = thr_argument_get_number (self->operands[0], evaluation);

  for (guint i = 0; i < count_names (self); i++)
    {
      const ThrNamedValue *symbol = &g_array_index (self->names, ThrNamedValue, i);

      if (symbol->value == value)
        {
          thr_string_append (string, thr_text_from_string (symbol->name));
          return;
        }
    }
  thr_string_append_address (string, value);
}

/* The second operand, but no more than @limit. */
static gsize
get_count (const ThrArgument *self, ThrEvaluation *evaluation, gsize limit)
{
  gint32 count = (gint32) thr_argument_get_number (self->operands[1], evaluation);

  return MIN ((gsize) MAX (count, 0), limit);
}

static void
append_hex (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  ThrText bytes = thr_argument_get_bytes (self->operands[0], evaluation);

  bytes.length = get_count (self, evaluation, bytes.length);
  thr_append_hex_bytes (string, bytes, self->op == THR_OP_HEX ? ' ' : '\0');
}

static void
append_array (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  ThrText bytes = thr_argument_get_bytes (self->operands[0], evaluation);
  guint64 size = thr_argument_get_number (self->operands[2], evaluation);
  gsize count;

  if (!thr_is_integer_size (size))
    {
      evaluation->failed = TRUE;
      return;
    }

  count = get_count (self, evaluation, bytes.length / size);
  g_string_append_c (string, '{');
  for (gsize i = 0; i < count; i++)
    {
      if (i > 0)
        g_string_append_c (string, ',');
      thr_string_append_address (
          string, thr_load_integer (bytes.data + i * size, size, FALSE, evaluation->kernel->big_endian));
    }
  g_string_append_c (string, '}');
}

static void
append_bitmask (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  thr_append_bitmap (string, evaluation->kernel, thr_argument_get_bytes (self->operands[0], evaluation),
                     G_MAXSIZE);
}

/* Some kernels put the number of frames before them. No code lies in the first page of memory. */
static void
append_stack (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  const guint64 lowest_address = 4096;
  ThrKernel *kernel = evaluation->kernel;
  ThrText bytes = thr_argument_get_bytes (self->operands[0], evaluation);
  ThrValue stack = { .kind = THR_VALUE_ARRAY };

  if (bytes.length >= kernel->long_size
      && thr_load_integer (bytes.data, kernel->long_size, FALSE, kernel->big_endian) < lowest_address)
    bytes = thr_text_skip (bytes, kernel->long_size);

  stack.as_array.data = (const guint8 *) bytes.data;
  stack.as_array.length = bytes.length / kernel->long_size;
  stack.as_array.element_size = kernel->long_size;
  stack.as_array.big_endian = kernel->big_endian;
  thr_kernel_foreach_frame (kernel, &stack, TRUE, thr_stack_text_add, &(ThrStackText){ string, string->len });
}

static const AppendFunc append_funcs[] = {
  [THR_OP_CHOOSE_TEXT] = append_choice, [THR_OP_FLAGS] = append_flags,
  [THR_OP_SYMBOLIC] = append_symbolic,  [THR_OP_HEX] = append_hex,
  [THR_OP_HEX_STRING] = append_hex,     [THR_OP_ARRAY] = append_array,
  [THR_OP_BITMASK] = append_bitmask,    [THR_OP_STACK] = append_stack,
};

void
thr_argument_append (const ThrArgument *self, ThrEvaluation *evaluation, GString *string)
{
  if (thr_argument_is_bytes (self))
    thr_append_c_string (string, thr_argument_get_bytes (self, evaluation));
  else if (thr_argument_is_number (self))
    thr_append_constant_string (string, evaluation->kernel, thr_argument_get_number (self, evaluation));
  else
    append_funcs[self->op](self, evaluation, string);
}
