/* Writes an argument as %s does, and so holds the kernel's __print_ helpers. */

#include "core/import/dat/format/argument.h"

#include "core/import/dat/format/pointee.h"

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
  thr_append_address (string, flags);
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
  thr_append_address (string, value);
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
      thr_append_address (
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
