/* Parses calls of the helpers that the kernel provides for print formats. */

#include "core/import/dat/format/argument-parser.h"

typedef struct _Helper Helper;

struct _Helper
{
  const char *name;
  ThrArgument *(*parse) (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope);
  ThrOp op;
  guint size; /* of the number that it takes; 0 for a long */
};

static ThrArgument *
parse_next (ThrTokens *tokens, ThrArgumentScope *scope)
{
  return thr_argument_parse (thr_tokens_split (tokens, ","), scope);
}

static ThrArgument *
parse_field_name (ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrTokens name = thr_tokens_split (tokens, ",");

  return thr_argument_new_field (thr_argument_scope_take_field (scope, &name), TRUE);
}

static ThrCType
get_operand_type (const Helper *self, const ThrArgumentScope *scope)
{
  return (ThrCType){ self->size != 0 ? self->size : scope->long_size, FALSE };
}

static ThrArgument *
parse_get (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *bytes = parse_field_name (tokens, scope);

  return self->op == THR_OP_FIELD_BYTES ? bytes : thr_argument_new_call (self->op, bytes, NULL, NULL);
}

/* One whose value is an enumerator that the kernel did not resolve is left out, so
 * that the number is shown instead. */
static void
add_name (ThrArgument *call, ThrTokens tokens, ThrArgumentScope *scope)
{
  g_autoptr (ThrArgument) value = NULL;
  g_autoptr (ThrArgument) name = NULL;

  if (!thr_tokens_accept (&tokens, "{"))
    return;

  tokens = thr_tokens_split (&tokens, "}");
  value = parse_next (&tokens, scope);
  name = parse_next (&tokens, scope);
  if (value != NULL && value->op == THR_OP_CONSTANT && name != NULL && name->op == THR_OP_LITERAL)
    thr_argument_add_name (call, value->constant, name->literal->str);
}

static ThrArgument *
parse_names (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *value =
      thr_argument_new_unary (THR_OP_CAST, get_operand_type (self, scope), parse_next (tokens, scope));
  ThrArgument *separator = self->op == THR_OP_FLAGS ? parse_next (tokens, scope) : NULL;
  ThrArgument *call = thr_argument_new_call (self->op, value, separator, NULL);

  while (call != NULL && !thr_tokens_is_empty (tokens))
    add_name (call, thr_tokens_split (tokens, ","), scope);
  return call;
}

static ThrArgument *
parse_buffer (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *bytes = parse_next (tokens, scope);
  ThrArgument *count = parse_next (tokens, scope);

  return thr_argument_new_call (self->op, bytes, count, parse_next (tokens, scope));
}

/* An event's text is one line, so the arguments that lay out rows are passed over. */
static ThrArgument *
parse_hex_dump (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  const guint n_layout_arguments = 4;

  for (guint i = 0; i < n_layout_arguments; i++)
    thr_tokens_split (tokens, ",");
  return parse_buffer (self, tokens, scope);
}

static ThrArgument *
parse_whole_array (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *bytes = parse_field_name (tokens, scope);

  return thr_argument_new_call (self->op, bytes, thr_argument_new_constant (G_MAXINT32, THR_C_INT),
                                parse_next (tokens, scope));
}

static ThrArgument *
parse_unary (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  return thr_argument_new_unary (self->op, get_operand_type (self, scope), parse_next (tokens, scope));
}

static ThrArgument *
parse_seconds (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  return thr_argument_new_binary (
      self->op, parse_next (tokens, scope),
      thr_argument_new_constant (THR_NS_PER_SECOND, get_operand_type (self, scope)));
}

/* It chooses between two ways to the same result, so either answer will do. */
static ThrArgument *
parse_is_constant (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  return thr_argument_new_constant (FALSE, THR_C_INT);
}

static ThrArgument *
parse_sizeof (const Helper *self, ThrTokens *tokens, ThrArgumentScope *scope)
{
  g_autoptr (ThrArgument) operand = thr_argument_parse (*tokens, scope);
  const char *start = thr_tokens_peek (tokens).text.data;
  ThrCType type;

  if (operand != NULL && operand->field != NULL)
    return thr_argument_new_constant (operand->field->size, get_operand_type (self, scope));

  if (operand != NULL && thr_argument_is_number (operand))
    type = operand->type;
  else if (thr_tokens_is_empty (tokens)
           || !thr_c_type_parse (
               (ThrText){ start, tokens->end[-1].text.data + tokens->end[-1].text.length - start },
               scope->long_size, &type))
    return NULL;
  return thr_argument_new_constant (type.size, get_operand_type (self, scope));
}

static const Helper helpers[] = {
  { "__get_str", parse_get, THR_OP_FIELD_BYTES },
  { "__get_rel_str", parse_get, THR_OP_FIELD_BYTES },
  { "__get_dynamic_array", parse_get, THR_OP_FIELD_BYTES },
  { "__get_rel_dynamic_array", parse_get, THR_OP_FIELD_BYTES },
  { "__get_sockaddr", parse_get, THR_OP_FIELD_BYTES },
  { "__get_rel_sockaddr", parse_get, THR_OP_FIELD_BYTES },
  { "__get_dynamic_array_len", parse_get, THR_OP_LENGTH },
  { "__get_rel_dynamic_array_len", parse_get, THR_OP_LENGTH },
  { "__get_bitmask", parse_get, THR_OP_BITMASK },
  { "__get_rel_bitmask", parse_get, THR_OP_BITMASK },
  { "__get_cpumask", parse_get, THR_OP_BITMASK },
  { "__get_rel_cpumask", parse_get, THR_OP_BITMASK },
  { "__get_stacktrace", parse_get, THR_OP_STACK },
  { "__print_flags", parse_names, THR_OP_FLAGS },
  { "__print_flags_u64", parse_names, THR_OP_FLAGS, 8 },
  { "__print_symbolic", parse_names, THR_OP_SYMBOLIC },
  { "__print_symbolic_u64", parse_names, THR_OP_SYMBOLIC, 8 },
  { "__print_hex", parse_buffer, THR_OP_HEX },
  { "__print_hex_str", parse_buffer, THR_OP_HEX_STRING },
  { "__print_hex_dump", parse_hex_dump, THR_OP_HEX },
  { "__print_array", parse_buffer, THR_OP_ARRAY },
  { "__print_dynamic_array", parse_whole_array, THR_OP_ARRAY },
  { "__print_ns_to_secs", parse_seconds, THR_OP_DIVIDE, 8 },
  { "__print_ns_without_secs", parse_seconds, THR_OP_REMAINDER, 8 },
  { "__builtin_bswap16", parse_unary, THR_OP_SWAP_BYTES, 2 },
  { "__builtin_bswap32", parse_unary, THR_OP_SWAP_BYTES, 4 },
  { "__builtin_bswap64", parse_unary, THR_OP_SWAP_BYTES, 8 },
  { "__fswab16", parse_unary, THR_OP_SWAP_BYTES, 2 },
  { "__fswab32", parse_unary, THR_OP_SWAP_BYTES, 4 },
  { "__fswab64", parse_unary, THR_OP_SWAP_BYTES, 8 },
  { "__builtin_expect", parse_unary, THR_OP_CAST },
  { "__builtin_constant_p", parse_is_constant },
  { "sizeof", parse_sizeof },
};

ThrArgument *
thr_argument_parse_call (ThrText function, ThrTokens tokens, ThrArgumentScope *scope)
{
  for (gsize i = 0; i < G_N_ELEMENTS (helpers); i++)
    if (thr_text_equal (function, thr_text_from_string (helpers[i].name)))
      return helpers[i].parse (&helpers[i], &tokens, scope);
  return NULL;
}
