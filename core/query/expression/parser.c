/* Parses an expression by precedence climbing. A function that returns NULL has added a fault. */

#include "core/query/expression/fault.h"
#include "core/query/expression/literal.h"
#include "core/query/expression/syntax.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *text;
  gsize position;
  guint nesting;
  ThrSyntax *syntax;
  GArray *faults;
} Parser;

typedef struct
{
  const char *spelling;
  ThrOperator op;
  guint precedence;
} Infix;

/* Longer spellings come first. */
static const Infix infixes[] = {
  { "||", THR_OP_OR, 1 },
  { "&&", THR_OP_AND, 2 },
  { "==", THR_OP_EQUAL, 6 },
  { "!=", THR_OP_UNEQUAL, 6 },
  { "=~", THR_OP_REGEX, 6 },
  { "!~", THR_OP_NOT_REGEX, 6 },
  { "<=", THR_OP_LESS_OR_EQUAL, 7 },
  { ">=", THR_OP_GREATER_OR_EQUAL, 7 },
  { "<<", THR_OP_SHIFT_LEFT, 8 },
  { ">>", THR_OP_SHIFT_RIGHT, 8 },
  { "|", THR_OP_BIT_OR, 3 },
  { "^", THR_OP_BIT_XOR, 4 },
  { "&", THR_OP_BIT_AND, 5 },
  { "~", THR_OP_GLOB, 6 },
  { "<", THR_OP_LESS, 7 },
  { ">", THR_OP_GREATER, 7 },
  { "+", THR_OP_ADD, 9 },
  { "-", THR_OP_SUBTRACT, 9 },
  { "*", THR_OP_MULTIPLY, 10 },
  { "/", THR_OP_DIVIDE, 10 },
  { "%", THR_OP_REMAINDER, 10 },
};

#define FAIL(self, start, end, ...)                                                                          \
  (thr_faults_add ((self)->faults, THR_FAULT_SYNTAX, (start), (end), __VA_ARGS__), NULL)

static ThrNode *parse_binary (Parser *self, guint lowest_precedence);
static ThrNode *parse_unary (Parser *self);

/* Skips white space, and returns the character after it. */
static char
peek (Parser *self)
{
  while (g_ascii_isspace (self->text[self->position]))
    self->position++;
  return self->text[self->position];
}

/* The end of the word or character at the position, to mark it. */
static gsize
find_token_end (const Parser *self)
{
  gsize end = self->position;

  while (thr_is_name_character (self->text[end]))
    end++;
  if (end == self->position && self->text[end] != '\0')
    end = g_utf8_find_next_char (self->text + end, NULL) - self->text;
  return end;
}

static ThrNode *
add_node (Parser *self, ThrNode node)
{
  ThrNode *copy;

  if (self->syntax->nodes->len == THR_MAX_EXPRESSION_NODES)
    return FAIL (self, self->position, self->position,
                 _ ("An expression can have at most %d values and operators"), THR_MAX_EXPRESSION_NODES);

  copy = g_memdup2 (&node, sizeof node);
  g_ptr_array_add (self->syntax->nodes, copy);
  return copy;
}

static ThrNode *
compile_pattern (Parser *self, ThrNode *node)
{
  const ThrNode *right = node->right;
  g_autoptr (GError) error = NULL;

  if (!thr_node_is_string (right))
    return FAIL (self, right->start, right->end,
                 _ ("A pattern in quotes is needed here, such as \"kworker*\""));

  node->pattern = node->op == THR_OP_GLOB
                      ? thr_text_pattern_new_glob (right->constant.as_string.data)
                      : thr_text_pattern_new_regex (right->constant.as_string.data, &error);
  return error == NULL ? node : FAIL (self, right->start, right->end, "%s", error->message);
}

static ThrNode *
add_binary (Parser *self, ThrOperator op, const ThrNode *left, const ThrNode *right)
{
  const ThrNode *string = thr_node_is_string (left) ? left : right;
  ThrNode *node;

  if (thr_operator_is_arithmetic (op) && thr_node_is_string (string))
    return FAIL (self, string->start, string->end, _ ("Text can be compared, but not calculated with"));

  node =
      add_node (self, (ThrNode){ THR_NODE_BINARY, op, left, right, .start = left->start, .end = right->end });
  return node != NULL && thr_operator_is_match (op) ? compile_pattern (self, node) : node;
}

static ThrNode *
add_name (Parser *self, const char *text, gboolean is_quoted, gsize start)
{
  GArray *names = self->syntax->names;
  guint index = 0;

  while (index < names->len
         && !(g_str_equal (g_array_index (names, ThrName, index).text, text)
              && g_array_index (names, ThrName, index).is_quoted == is_quoted))
    index++;
  if (index == names->len)
    g_array_append_vals (names, &(ThrName){ g_strdup (text), is_quoted, start, self->position }, 1);

  return add_node (self, (ThrNode){ THR_NODE_NAME, .name = index, .start = start, .end = self->position });
}

static ThrNode *
parse_quoted (Parser *self)
{
  g_autoptr (GString) contents = g_string_new (NULL);
  gsize start = self->position;
  ThrNode *node;

  if (!thr_literal_read_quoted (self->text, &self->position, contents, self->faults))
    return NULL;
  if (self->text[start] == '`')
    return add_name (self, contents->str, TRUE, start);

  node = add_node (self, (ThrNode){ THR_NODE_CONSTANT, .start = start, .end = self->position });
  if (node != NULL)
    node->constant =
        (ThrValue){ THR_VALUE_STRING,
                    .as_string = { g_memdup2 (contents->str, contents->len + 1), contents->len } };
  return node;
}

static ThrNode *
parse_number (Parser *self)
{
  ThrNode node = { THR_NODE_CONSTANT, .start = self->position };

  if (!thr_literal_read_number (self->text, &self->position, &node.constant, self->faults))
    return NULL;
  node.end = self->position;
  return add_node (self, node);
}

static ThrNode *
parse_name (Parser *self)
{
  gsize start = self->position;
  g_autofree char *name = NULL;

  self->position = find_token_end (self);
  name = g_strndup (self->text + start, self->position - start);
  return add_name (self, name, FALSE, start);
}

/* For what stands where an operator, or the end, should. */
static ThrNode *
refuse_operator (Parser *self)
{
  gsize start = self->position, end = find_token_end (self);

  if (self->text[start] == '=')
    return FAIL (self, start, end, _ ("Use == to compare"));
  if (self->text[start] == ')' || self->text[start] == ']')
    return FAIL (self, start, end, _ ("This %c closes nothing"), self->text[start]);
  return FAIL (self, start, end, _ ("An operator such as == or && is needed before “%.*s”"),
               (int) (end - start), self->text + start);
}

/* From the bracket at the position up to @closer. */
static ThrNode *
parse_enclosed (Parser *self, char closer)
{
  gsize start = self->position++;
  ThrNode *inner = parse_binary (self, 0);

  if (inner == NULL)
    return NULL;
  if (peek (self) == '\0')
    return FAIL (self, start, start + 1, _ ("This %c is never closed"), self->text[start]);
  if (peek (self) != closer)
    return refuse_operator (self);

  self->position++;
  return inner;
}

static ThrNode *
parse_operand (Parser *self)
{
  char next = peek (self);

  if (next == '(')
    return parse_enclosed (self, ')');
  if (next == '"' || next == '\'' || next == '`')
    return parse_quoted (self);
  if (g_ascii_isdigit (next))
    return parse_number (self);
  if (thr_is_name_start (next))
    return parse_name (self);
  return FAIL (self, self->position, find_token_end (self),
               _ ("A field, a number or text in quotes is needed here"));
}

static ThrNode *
parse_postfix (Parser *self)
{
  ThrNode *operand = parse_operand (self);
  ThrNode *index;

  if (operand == NULL || operand->kind != THR_NODE_NAME || peek (self) != '[')
    return operand;
  if ((index = parse_enclosed (self, ']')) == NULL)
    return NULL;
  return add_node (self, (ThrNode){ THR_NODE_ELEMENT, .left = operand, .right = index,
                                    .start = operand->start, .end = self->position });
}

static ThrNode *
parse_prefixed (Parser *self)
{
  gsize start = self->position++;
  char prefix = self->text[start];
  ThrValue factor = { THR_VALUE_SIGNED, .as_signed = prefix == '+' ? 1 : -1 };
  ThrNode *operand = parse_unary (self);
  ThrNode *left;

  if (operand == NULL)
    return NULL;
  if (prefix == '!')
    return add_node (self, (ThrNode){ THR_NODE_NOT, .left = operand, .start = start, .end = operand->end });

  left = add_node (self, (ThrNode){ THR_NODE_CONSTANT, .constant = factor, .start = start });
  return left != NULL ? add_binary (self, prefix == '~' ? THR_OP_BIT_XOR : THR_OP_MULTIPLY, left, operand)
                      : NULL;
}

static ThrNode *
parse_unary (Parser *self)
{
  char next = peek (self);
  ThrNode *node;

  if (self->nesting > THR_MAX_EXPRESSION_NESTING)
    return FAIL (self, self->position, find_token_end (self),
                 _ ("An expression can be nested at most %d deep"), THR_MAX_EXPRESSION_NESTING);

  self->nesting++;
  node = next != '\0' && strchr ("!~-+", next) != NULL ? parse_prefixed (self) : parse_postfix (self);
  self->nesting--;
  return node;
}

static const Infix *
peek_infix (Parser *self)
{
  peek (self);
  for (gsize i = 0; i < G_N_ELEMENTS (infixes); i++)
    if (strncmp (self->text + self->position, infixes[i].spelling, strlen (infixes[i].spelling)) == 0)
      return &infixes[i];
  return NULL;
}

static ThrNode *
parse_binary (Parser *self, guint lowest_precedence)
{
  ThrNode *left = parse_unary (self);
  const Infix *infix;

  while (left != NULL && (infix = peek_infix (self)) != NULL && infix->precedence >= lowest_precedence)
    {
      ThrNode *right;

      self->position += strlen (infix->spelling);
      right = parse_binary (self, infix->precedence + 1);
      left = right != NULL ? add_binary (self, infix->op, left, right) : NULL;
    }
  return left;
}

static ThrNode *
parse_all (Parser *self)
{
  gsize length = strlen (self->text);
  gssize colon = thr_event_patterns_find_end (self->text);
  ThrNode *root;

  if (length > THR_MAX_EXPRESSION_BYTES)
    return FAIL (self, 0, length, _ ("An expression can be at most %d bytes long"), THR_MAX_EXPRESSION_BYTES);
  if (colon < 0)
    return FAIL (self, 0, length, _ ("Start with events and a colon, as in “sched_switch: next_prio < 100”"));
  if ((self->syntax->events = thr_event_patterns_parse (self->text, colon, self->faults)) == NULL)
    return NULL;

  self->position = colon + 1;
  root = parse_binary (self, 0);
  return root == NULL || peek (self) == '\0' ? root : refuse_operator (self);
}

static void
node_free (gpointer data)
{
  ThrNode *node = data;

  if (thr_node_is_string (node))
    g_free ((char *) node->constant.as_string.data);
  g_clear_pointer (&node->pattern, thr_text_pattern_free);
  g_free (node);
}

static void
name_clear (gpointer data)
{
  g_free (((ThrName *) data)->text);
}

ThrSyntax *
thr_syntax_parse (const char *text, GArray *faults)
{
  g_autoptr (ThrSyntax) self = g_new0 (ThrSyntax, 1);

  self->nodes = g_ptr_array_new_with_free_func (node_free);
  self->names = g_array_new (FALSE, FALSE, sizeof (ThrName));
  g_array_set_clear_func (self->names, name_clear);

  self->root = parse_all (&(Parser){ text, .syntax = self, .faults = faults });
  return self->root != NULL ? g_steal_pointer (&self) : NULL;
}

void
thr_syntax_free (ThrSyntax *self)
{
  g_clear_pointer (&self->events, g_array_unref);
  g_array_unref (self->names);
  g_ptr_array_unref (self->nodes);
  g_free (self);
}
