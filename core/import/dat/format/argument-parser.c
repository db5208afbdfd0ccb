/* A recursive-descent parser for the C expressions that print formats use. */

#include "core/import/dat/format/argument-parser.h"

#define MAX_DEPTH 200

static const struct
{
  const char *text;
  ThrOp op;
  guint precedence;
} binary_operators[] = {
  { "||", THR_OP_LOGICAL_OR, 1 },
  { "&&", THR_OP_LOGICAL_AND, 2 },
  { "|", THR_OP_OR, 3 },
  { "^", THR_OP_XOR, 4 },
  { "&", THR_OP_AND, 5 },
  { "==", THR_OP_EQUAL, 6 },
  { "!=", THR_OP_NOT_EQUAL, 6 },
  { "<", THR_OP_LESS, 7 },
  { "<=", THR_OP_LESS_OR_EQUAL, 7 },
  { ">", THR_OP_GREATER, 7 },
  { ">=", THR_OP_GREATER_OR_EQUAL, 7 },
  { "<<", THR_OP_SHIFT_LEFT, 8 },
  { ">>", THR_OP_SHIFT_RIGHT, 8 },
  { "+", THR_OP_ADD, 9 },
  { "-", THR_OP_SUBTRACT, 9 },
  { "*", THR_OP_MULTIPLY, 10 },
  { "/", THR_OP_DIVIDE, 10 },
  { "%", THR_OP_REMAINDER, 10 },
};

/* Names that some kernels leave in their formats, and whose values have never changed. */
static const struct
{
  const char *name;
  int value;
} constants[] = {
  { "false", 0 },
  { "true", 1 },
  { "HI_SOFTIRQ", 0 },
  { "TIMER_SOFTIRQ", 1 },
  { "NET_TX_SOFTIRQ", 2 },
  { "NET_RX_SOFTIRQ", 3 },
  { "BLOCK_SOFTIRQ", 4 },
  { "BLOCK_IOPOLL_SOFTIRQ", 5 },
  { "IRQ_POLL_SOFTIRQ", 5 },
  { "TASKLET_SOFTIRQ", 6 },
  { "SCHED_SOFTIRQ", 7 },
  { "HRTIMER_SOFTIRQ", 8 },
  { "RCU_SOFTIRQ", 9 },
  { "HRTIMER_NORESTART", 0 },
  { "HRTIMER_RESTART", 1 },
  { "HRTIMER_MODE_ABS", 0 },
  { "HRTIMER_MODE_REL", 1 },
  { "HRTIMER_MODE_ABS_PINNED", 2 },
  { "HRTIMER_MODE_REL_PINNED", 3 },
  { "HRTIMER_MODE_ABS_SOFT", 4 },
  { "HRTIMER_MODE_REL_SOFT", 5 },
  { "HRTIMER_MODE_ABS_PINNED_SOFT", 6 },
  { "HRTIMER_MODE_REL_PINNED_SOFT", 7 },
  { "HRTIMER_MODE_ABS_HARD", 8 },
  { "HRTIMER_MODE_REL_HARD", 9 },
  { "HRTIMER_MODE_ABS_PINNED_HARD", 10 },
  { "HRTIMER_MODE_REL_PINNED_HARD", 11 },

};

/* In both byte orders. */
#define COMMON_FIELD(name, offset, size, is_signed)                                                          \
  {                                                                                                          \
    { name, 0, THR_FIELD_INTEGER, THR_STORAGE_FIXED, offset, size, 0, is_signed, FALSE },                    \
    {                                                                                                        \
      name, 0, THR_FIELD_INTEGER, THR_STORAGE_FIXED, offset, size, 0, is_signed, TRUE                        \
    }                                                                                                        \
  }

typedef ThrArgument *(*ParseFunc) (ThrTokens *tokens, ThrArgumentScope *scope);

static ThrArgument *parse_unary (ThrTokens *tokens, ThrArgumentScope *scope);

/* Every cycle in the grammar passes through here. */
static ThrArgument *
descend (ParseFunc parse, ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *argument = ++scope->depth <= MAX_DEPTH ? parse (tokens, scope) : NULL;

  scope->depth--;
  return argument;
}

static ThrArgument *
new_int (int value)
{
  return thr_argument_new_constant (value, THR_C_INT);
}

const ThrField *
thr_argument_scope_take_field (const ThrArgumentScope *self, ThrTokens *tokens)
{
  ThrToken token = thr_tokens_take (tokens);
  g_autofree char *name =
      token.kind == THR_TOKEN_WORD ? g_strndup (token.text.data, token.text.length) : NULL;

  return name != NULL ? thr_event_type_find_field (self->type, name) : NULL;
}

/* As thr_argument_scope_take_field(), but it also knows the fields that every event begins with. */
static const ThrField *
take_member (ThrTokens *tokens, const ThrArgumentScope *scope)
{
  static const ThrField common_fields[][2] = {
    COMMON_FIELD ("common_type", 0, 2, FALSE),
    COMMON_FIELD ("common_flags", 2, 1, FALSE),
    COMMON_FIELD ("common_preempt_count", 3, 1, FALSE),
    COMMON_FIELD ("common_pid", 4, 4, TRUE),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (common_fields); i++)
    if (thr_text_equal (thr_tokens_peek (tokens).text, thr_text_from_string (common_fields[i]->name)))
      {
        thr_tokens_take (tokens);
        return &common_fields[i][scope->big_endian != FALSE];
      }
  return thr_argument_scope_take_field (scope, tokens);
}

/* Moves past "REC->" or "(REC)->". */
static gboolean
accept_record (ThrTokens *tokens)
{
  ThrTokens rest = *tokens;
  gboolean is_bracketed = thr_tokens_accept (&rest, "(");

  if (!thr_tokens_accept (&rest, "REC") || (is_bracketed && !thr_tokens_accept (&rest, ")"))
      || !thr_tokens_accept (&rest, "->"))
    return FALSE;

  *tokens = rest;
  return TRUE;
}

/* A number has the first type that its suffix allows and that it fits. */
static ThrArgument *
parse_number (ThrText text, guint long_size)
{
  g_autofree char *digits = g_ascii_strdown (text.data, text.length);
  char *suffix;
  guint64 value = g_ascii_strtoull (digits, &suffix, 0);
  ThrCType type = { strstr (suffix, "ll") ? 8 : strchr (suffix, 'l') ? long_size : 4, !strchr (suffix, 'u') };

  if (suffix[strspn (suffix, "ul")] != '\0')
    return NULL;

  if (value > G_MAXUINT32 || (value > G_MAXINT32 && type.is_signed && digits[0] != '0'))
    type.size = 8;
  if (value >> (8 * type.size - 1) != 0)
    type.is_signed = FALSE;
  return thr_argument_new_constant (value, type);
}

static ThrArgument *
parse_character (ThrToken token)
{
  g_autoptr (GString) value = g_string_new (NULL);

  thr_token_append_unquoted (token, value);
  return value->len == 1 ? new_int (value->str[0]) : NULL;
}

static ThrArgument *
parse_word (ThrText word, ThrTokens *tokens, ThrArgumentScope *scope)
{
  if (thr_tokens_accept (tokens, "("))
    return thr_argument_parse_call (word, thr_tokens_split (tokens, ")"), scope);

  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++)
    if (thr_text_equal (word, thr_text_from_string (constants[i].name)))
      return new_int (constants[i].value);
  return NULL;
}

/* Before Linux 4.10 a time was a union, which formats wrap and unwrap:
 * ((ktime_t) { .tv64 = value }).tv64 */
static gboolean
accept_time_member (ThrTokens *tokens)
{
  ThrTokens rest = *tokens;

  if (!thr_tokens_accept (&rest, ".") || !thr_tokens_accept (&rest, "tv64"))
    return FALSE;

  *tokens = rest;
  return TRUE;
}

static ThrArgument *
parse_primary (ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrToken token;

  if (accept_record (tokens))
    return thr_argument_new_field (take_member (tokens, scope), FALSE);
  if (thr_tokens_accept (tokens, "("))
    return thr_argument_parse (thr_tokens_split (tokens, ")"), scope);
  if (thr_tokens_accept (tokens, "{"))
    return accept_time_member (tokens) && thr_tokens_accept (tokens, "=")
               ? thr_argument_parse (thr_tokens_split (tokens, "}"), scope)
               : NULL;

  if (thr_tokens_peek (tokens).kind == THR_TOKEN_STRING)
    {
      GString *literal = g_string_new (NULL);

      thr_tokens_take_strings (tokens, literal);
      return thr_argument_new_literal (literal);
    }

  token = thr_tokens_take (tokens);
  if (token.kind == THR_TOKEN_NUMBER)
    return parse_number (token.text, scope->long_size);
  if (token.kind == THR_TOKEN_CHARACTER)
    return parse_character (token);
  return token.kind == THR_TOKEN_WORD ? parse_word (token.text, tokens, scope) : NULL;
}

static ThrArgument *
parse_postfix (ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *primary = parse_primary (tokens, scope);

  if (primary == NULL || accept_time_member (tokens) || !thr_tokens_accept (tokens, "["))
    return primary;
  return thr_argument_new_binary (THR_OP_ELEMENT, primary,
                                  thr_argument_parse (thr_tokens_split (tokens, "]"), scope));
}

/* Moves past "(words and stars)" if that is a cast, and gives the text in the brackets. */
static gboolean
accept_cast (ThrTokens *tokens, guint long_size, ThrText *name)
{
  ThrTokens rest = *tokens;
  ThrToken next;
  ThrCType type;

  if (!thr_tokens_accept (&rest, "(") || thr_tokens_peek (&rest).kind != THR_TOKEN_WORD)
    return FALSE;

  name->data = thr_tokens_peek (&rest).text.data;
  while (thr_tokens_peek (&rest).kind == THR_TOKEN_WORD)
    thr_tokens_take (&rest);
  while (thr_tokens_accept (&rest, "*"))
    continue;
  if (!thr_tokens_accept (&rest, ")"))
    return FALSE;
  name->length = rest.next[-1].text.data - name->data;

  /* A name that we do not know is a type only if no value could stand there. */
  next = thr_tokens_peek (&rest);
  if (!thr_c_type_parse (*name, long_size, &type) && next.kind != THR_TOKEN_WORD
      && next.kind != THR_TOKEN_NUMBER && !thr_text_equal (next.text, THR_TEXT ("(")))
    return FALSE;

  *tokens = rest;
  return TRUE;
}

static ThrArgument *
apply_cast (ThrText name, ThrArgument *operand, guint long_size)
{
  ThrText stars = name;
  ThrText target_name = thr_text_split (&stars, '*');
  gboolean is_pointer = target_name.length < name.length;
  ThrCType target = { 0 };
  ThrCType type;

  /* Most types that we do not know are enumerations and flags, which change no value. */
  if (operand == NULL || !thr_c_type_parse (name, long_size, &type))
    return operand;

  if (!thr_c_type_parse (target_name, long_size, &target) && thr_text_has_prefix (name, THR_TEXT ("void")))
    target.size = 1;

  if (!is_pointer || thr_argument_is_number (operand))
    operand = thr_argument_new_unary (THR_OP_CAST, type, operand);
  else if (target.size != 0 && operand->op == THR_OP_FIELD_BYTES)
    operand->type = target;

  if (operand != NULL)
    operand->is_wide_pointer = is_pointer && target.size != 1 && thr_argument_is_number (operand);
  return operand;
}

static ThrArgument *
parse_address_of (ThrTokens *tokens, ThrArgumentScope *scope)
{
  g_autoptr (ThrArgument) operand = descend (parse_unary, tokens, scope);

  if (operand != NULL && operand->op == THR_OP_ELEMENT)
    return thr_argument_new_binary (THR_OP_ADVANCE, g_steal_pointer (&operand->operands[0]),
                                    g_steal_pointer (&operand->operands[1]));
  return operand != NULL ? thr_argument_new_field (operand->field, TRUE) : NULL;
}

static ThrArgument *
parse_unary (ThrTokens *tokens, ThrArgumentScope *scope)
{
  /* Each is written as a binary operation with a constant. */
  static const struct
  {
    const char *text;
    ThrOp op;
    int constant;
  } prefixes[] = {
    { "-", THR_OP_MULTIPLY, -1 }, { "+", THR_OP_ADD, 0 },     { "~", THR_OP_XOR, -1 },
    { "!", THR_OP_EQUAL, 0 },     { "*", THR_OP_ELEMENT, 0 },
  };
  ThrText name;

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (thr_tokens_accept (tokens, prefixes[i].text))
      return thr_argument_new_binary (prefixes[i].op, descend (parse_unary, tokens, scope),
                                      new_int (prefixes[i].constant));

  if (thr_tokens_accept (tokens, "&"))
    return parse_address_of (tokens, scope);
  if (accept_cast (tokens, scope->long_size, &name))
    return apply_cast (name, descend (parse_unary, tokens, scope), scope->long_size);
  return parse_postfix (tokens, scope);
}

/* Parses operands joined by operators that bind more tightly than @precedence. */
static ThrArgument *
parse_binary (ThrTokens *tokens, ThrArgumentScope *scope, guint precedence)
{
  ThrArgument *left = descend (parse_unary, tokens, scope);

  while (left != NULL && !thr_tokens_is_empty (tokens))
    {
      gsize i = 0;

      while (i < G_N_ELEMENTS (binary_operators)
             && (binary_operators[i].precedence <= precedence
                 || !thr_tokens_accept (tokens, binary_operators[i].text)))
        i++;
      if (i == G_N_ELEMENTS (binary_operators))
        break;

      left = thr_argument_new_binary (binary_operators[i].op, left,
                                      parse_binary (tokens, scope, binary_operators[i].precedence));
    }
  return left;
}

static ThrArgument *
parse_conditional (ThrTokens *tokens, ThrArgumentScope *scope)
{
  ThrArgument *condition = parse_binary (tokens, scope, 0);
  ThrArgument *if_true;
  ThrArgument *if_false = NULL;

  if (condition == NULL || !thr_tokens_accept (tokens, "?"))
    return condition;

  if_true = descend (parse_conditional, tokens, scope);
  if (if_true != NULL && thr_tokens_accept (tokens, ":"))
    if_false = descend (parse_conditional, tokens, scope);
  return thr_argument_new_choice (condition, if_true, if_false);
}

ThrArgument *
thr_argument_parse (ThrTokens tokens, ThrArgumentScope *scope)
{
  g_autoptr (ThrArgument) argument = parse_conditional (&tokens, scope);

  return thr_tokens_is_empty (&tokens) ? g_steal_pointer (&argument) : NULL;
}
