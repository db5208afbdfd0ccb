/* Walks the tree of an expression. */

#include "core/query/expression/evaluator.h"

struct _ThrEvaluator
{
  const ThrNode *root;
  GString *scratch; /* for one side of a comparison whose other side is a constant */
  ThrMatchCache *matches;

  const ThrFieldRef *refs;
  ThrEntryCursor *cursor;
  gboolean divided_by_zero;
};

static ThrValue evaluate (ThrEvaluator *self, const ThrNode *node);

static gboolean
is_true (ThrEvaluator *self, const ThrNode *node)
{
  ThrValue value = evaluate (self, node);

  return thr_value_is_true (&value);
}

static ThrValue
spell (ThrEvaluator *self, const ThrValue *value)
{
  thr_value_append (value, g_string_truncate (self->scratch, 0));
  return (ThrValue){ THR_VALUE_STRING, .as_string = thr_text_from_buffer (self->scratch) };
}

/* Beside text in quotes, a field is the word that people know it by. */
static ThrValue
evaluate_beside (ThrEvaluator *self, const ThrNode *node, const ThrNode *other)
{
  ThrValue value;

  if (node->kind != THR_NODE_NAME || !thr_node_is_string (other))
    return evaluate (self, node);

  value = thr_field_ref_read_word (&self->refs[node->name], self->cursor, self->scratch);
  return value.kind == THR_VALUE_ARRAY ? spell (self, &value) : value;
}

static gboolean
matches (ThrEvaluator *self, const ThrNode *node)
{
  ThrValue subject = evaluate_beside (self, node->left, node->right);

  if (subject.kind == THR_VALUE_NONE)
    return FALSE;
  if (subject.kind != THR_VALUE_STRING)
    subject = spell (self, &subject);
  return thr_text_pattern_matches (node->pattern, subject.as_string, self->matches);
}

static gboolean
compare (ThrEvaluator *self, const ThrNode *node)
{
  ThrValue left = evaluate_beside (self, node->left, node->right);
  ThrValue right = evaluate_beside (self, node->right, node->left);

  return thr_operator_compare (node->op, &left, &right);
}

static gboolean
decide (ThrEvaluator *self, const ThrNode *node)
{
  if (node->op == THR_OP_OR)
    return is_true (self, node->left) || is_true (self, node->right);
  if (node->op == THR_OP_AND)
    return is_true (self, node->left) && is_true (self, node->right);
  if (thr_operator_is_match (node->op))
    return matches (self, node) != (node->op == THR_OP_NOT_REGEX);
  return compare (self, node);
}

static ThrValue
calculate (ThrEvaluator *self, const ThrNode *node)
{
  ThrValue left = evaluate (self, node->left);
  ThrValue right = evaluate (self, node->right);
  ThrValue result;

  self->divided_by_zero |= !thr_operator_calculate (node->op, &left, &right, &result);
  return result;
}

static ThrValue
get_element (ThrEvaluator *self, const ThrNode *node)
{
  ThrValue array = evaluate (self, node->left);
  ThrValue index = evaluate (self, node->right);
  ThrValue element;

  if (array.kind != THR_VALUE_ARRAY || !thr_value_is_integer (&index)
      || index.as_unsigned >= array.as_array.length)
    return (ThrValue){ THR_VALUE_NONE };

  element = thr_value_get_element (&array, index.as_unsigned);
  if (array.as_array.element_size < sizeof (gint64))
    element.kind = THR_VALUE_SIGNED;
  return element;
}

static ThrValue
evaluate (ThrEvaluator *self, const ThrNode *node)
{
  switch (node->kind)
    {
    case THR_NODE_CONSTANT:
      return node->constant;
    case THR_NODE_NAME:
      return thr_field_ref_read (&self->refs[node->name], self->cursor);
    case THR_NODE_ELEMENT:
      return get_element (self, node);
    case THR_NODE_NOT:
      return (ThrValue){ THR_VALUE_SIGNED, .as_signed = !is_true (self, node->left) };
    default:
      if (thr_operator_is_arithmetic (node->op))
        return calculate (self, node);
      return (ThrValue){ THR_VALUE_SIGNED, .as_signed = decide (self, node) };
    }
}

gboolean
thr_evaluator_test (ThrEvaluator *self, const ThrFieldRef *refs, ThrEntryCursor *cursor)
{
  self->refs = refs;
  self->cursor = cursor;
  self->divided_by_zero = FALSE;
  return is_true (self, self->root) && !self->divided_by_zero;
}

ThrEvaluator *
thr_evaluator_new (const ThrSyntax *syntax)
{
  ThrEvaluator *self = g_new0 (ThrEvaluator, 1);

  self->root = syntax->root;
  self->scratch = g_string_new (NULL);
  self->matches = thr_match_cache_new ();
  return self;
}

void
thr_evaluator_free (ThrEvaluator *self)
{
  g_string_free (self->scratch, TRUE);
  thr_match_cache_free (self->matches);
  g_free (self);
}
