/* A recursive-descent parser for the C expressions that print formats use. */

#include "core/import/dat/format/argument-parser.h"

/* Splits a print format into C tokens. */

static const char *const long_operators[] = { "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||" };

/* 0 if the quote is never closed. */
static gsize
measure_quoted (ThrText text)
{
  for (gsize i = 1; i < text.length; i++)
    if (text.data[i] == '\\')
      i++;
    else if (text.data[i] == text.data[0])
      return i + 1;
  return 0;
}

static gsize
measure_word (ThrText text)
{
  gsize length = 0;

  while (length < text.length && (g_ascii_isalnum (text.data[length]) || text.data[length] == '_'))
    length++;
  return length;
}

static gsize
measure_operator (ThrText text)
{
  for (gsize i = 0; i < G_N_ELEMENTS (long_operators); i++)
    if (thr_text_has_prefix (text, (ThrText){ long_operators[i], 2 }))
      return 2;
  return 1;
}

static ThrToken
scan_token (ThrText text)
{
  char first = text.data[0];
  gsize length = measure_word (text);

  if (length > 0)
    return (ThrToken){ g_ascii_isdigit (first) ? THR_TOKEN_NUMBER : THR_TOKEN_WORD, { text.data, length } };
  if (first == '"' || first == '\'')
    return (ThrToken){ first == '"' ? THR_TOKEN_STRING : THR_TOKEN_CHARACTER,
                       { text.data, measure_quoted (text) } };
  return (ThrToken){ THR_TOKEN_OPERATOR, { text.data, measure_operator (text) } };
}

GArray *
thr_tokens_scan (ThrText text, ThrTokens *tokens)
{
  GArray *array = g_array_sized_new (FALSE, FALSE, sizeof (ThrToken), 64);

  for (text = thr_text_trim (text); text.length > 0; text = thr_text_trim (text))
    {
      ThrToken token = scan_token (text);

      if (token.text.length == 0)
        break;
      g_array_append_val (array, token);
      text = thr_text_skip (text, token.text.length);
    }

  tokens->next = (gpointer) array->data;
  tokens->end = tokens->next + array->len;
  return array;
}

/* The next token, or one of kind THR_TOKEN_END. */
static ThrToken
tokens_peek (const ThrTokens *self)
{
  return thr_tokens_is_empty (self) ? (ThrToken){ THR_TOKEN_END, THR_TEXT ("") } : *self->next;
}

ThrToken
thr_tokens_take (ThrTokens *self)
{
  return thr_tokens_is_empty (self) ? tokens_peek (self) : *self->next++;
}

gboolean
thr_tokens_accept (ThrTokens *self, const char *text)
{
  if (thr_tokens_is_empty (self) || !thr_text_equal (self->next->text, thr_text_from_string (text)))
    return FALSE;

  self->next++;
  return TRUE;
}

ThrTokens
thr_tokens_split (ThrTokens *self, const char *separator)
{
  ThrTokens part = { self->next, self->next };
  gssize depth = 0;

  while (!thr_tokens_is_empty (self) && (depth != 0 || !thr_tokens_accept (self, separator)))
    {
      char first = thr_tokens_take (self).text.data[0];

      depth +=
          (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
      part.end = self->next;
    }
  return part;
}

/* Appends the value of a string or character literal. */
static void
token_append_unquoted (ThrToken token, GString *string)
{
  g_autofree char *quoted = g_strndup (token.text.data + 1, token.text.length - 2);

  for (const char *c = quoted; *c != '\0'; c++)
    if (*c != '\\' || c[1] == '\0')
      g_string_append_c (string, *c);
    else
      {
        static const char letters[] = "ntr0";
        const char *found = strchr (letters, *++c);

        g_string_append_c (string, found != NULL ? "\n\t\r"[found - letters] : *c);
      }
}

gboolean
thr_tokens_take_strings (ThrTokens *self, GString *string)
{
  const ThrToken *first = self->next;

  while (tokens_peek (self).kind == THR_TOKEN_STRING)
    token_append_unquoted (thr_tokens_take (self), string);
  return self->next != first;
}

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

static ThrArgument *parser_parse_unary (ThrTokens *tokens, ThrArgumentScope *scope);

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
    if (thr_text_equal (tokens_peek (tokens).text, thr_text_from_string (common_fields[i]->name)))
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

  token_append_unquoted (token, value);
  return value->len == 1 ? new_int (value->str[0]) : NULL;
}

static ThrArgument *argument_parse_call (ThrText function, ThrTokens tokens, ThrArgumentScope *scope);

static ThrArgument *
parse_word (ThrText word, ThrTokens *tokens, ThrArgumentScope *scope)
{
  if (thr_tokens_accept (tokens, "("))
    return argument_parse_call (word, thr_tokens_split (tokens, ")"), scope);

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

  if (tokens_peek (tokens).kind == THR_TOKEN_STRING)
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

  if (!thr_tokens_accept (&rest, "(") || tokens_peek (&rest).kind != THR_TOKEN_WORD)
    return FALSE;

  name->data = tokens_peek (&rest).text.data;
  while (tokens_peek (&rest).kind == THR_TOKEN_WORD)
    thr_tokens_take (&rest);
  while (thr_tokens_accept (&rest, "*"))
    continue;
  if (!thr_tokens_accept (&rest, ")"))
    return FALSE;
  name->length = rest.next[-1].text.data - name->data;

  /* A name that we do not know is a type only if no value could stand there. */
  next = tokens_peek (&rest);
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
  g_autoptr (ThrArgument) operand = descend (parser_parse_unary, tokens, scope);

  if (operand != NULL && operand->op == THR_OP_ELEMENT)
    return thr_argument_new_binary (THR_OP_ADVANCE, g_steal_pointer (&operand->operands[0]),
                                    g_steal_pointer (&operand->operands[1]));
  return operand != NULL ? thr_argument_new_field (operand->field, TRUE) : NULL;
}

static ThrArgument *
parser_parse_unary (ThrTokens *tokens, ThrArgumentScope *scope)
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
      return thr_argument_new_binary (prefixes[i].op, descend (parser_parse_unary, tokens, scope),
                                      new_int (prefixes[i].constant));

  if (thr_tokens_accept (tokens, "&"))
    return parse_address_of (tokens, scope);
  if (accept_cast (tokens, scope->long_size, &name))
    return apply_cast (name, descend (parser_parse_unary, tokens, scope), scope->long_size);
  return parse_postfix (tokens, scope);
}

/* Parses operands joined by operators that bind more tightly than @precedence. */
static ThrArgument *
parse_binary (ThrTokens *tokens, ThrArgumentScope *scope, guint precedence)
{
  ThrArgument *left = descend (parser_parse_unary, tokens, scope);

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

/* Parses calls of the helpers that the kernel provides for print formats. */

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
  const char *start = tokens_peek (tokens).text.data;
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

/* The same for a call of one of the kernel's helpers; @tokens are those in its brackets. */
static ThrArgument *
argument_parse_call (ThrText function, ThrTokens tokens, ThrArgumentScope *scope)
{
  for (gsize i = 0; i < G_N_ELEMENTS (helpers); i++)
    if (thr_text_equal (function, thr_text_from_string (helpers[i].name)))
      return helpers[i].parse (&helpers[i], &tokens, scope);
  return NULL;
}
