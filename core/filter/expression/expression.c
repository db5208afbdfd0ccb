/* Binds the names of an expression to the fields of each event type, and evaluates it. */

#include "core/filter/expression/expression.h"

#include "core/base/error.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>
#include <string.h>

/* Suggestions for mistyped names */

/* Longer names are judged by their start. */
#define MAX_LENGTH 48

/* Insertions, deletions, changes and swaps of neighbours. */
static guint
count_edits (const char *a, const char *b)
{
  gsize a_length = strnlen (a, MAX_LENGTH), b_length = strnlen (b, MAX_LENGTH);
  guint8 edits[MAX_LENGTH + 1][MAX_LENGTH + 1];

  for (gsize i = 0; i <= MAX_LENGTH; i++)
    edits[i][0] = edits[0][i] = i;

  for (gsize i = 1; i <= a_length; i++)
    for (gsize j = 1; j <= b_length; j++)
      {
        int changed = edits[i - 1][j - 1] + (g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1]));
        int shifted = MIN (edits[i - 1][j], edits[i][j - 1]) + 1;

        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          changed = MIN (changed, edits[i - 2][j - 2] + 1);
        edits[i][j] = MIN (changed, shifted);
      }
  return edits[a_length][b_length];
}

/* The string of @candidates that takes the fewest edits to become @name, whatever the
 * letter case; the first of equals. NULL only if there are no candidates. */
static const char *
find_nearest_name (const char *name, const GPtrArray *candidates)
{
  const char *nearest = NULL;
  guint lowest = G_MAXUINT;

  for (guint i = 0; i < candidates->len; i++)
    {
      const char *candidate = g_ptr_array_index (candidates, i);

      /* What is only left off counts for less, so that "prio" leads to next_prio and not to PID. */
      guint cost = count_edits (name, candidate) * (strstr (candidate, name) != NULL ? 1 : 4);

      if (cost < lowest)
        {
          lowest = cost;
          nearest = candidate;
        }
    }
  return nearest;
}

/* Whether @name could be a slip for @candidate, and is not just the least unlike it. */
static gboolean
is_near_name (const char *name, const char *candidate)
{
  return count_edits (name, candidate) <= strlen (name) / 3;
}

struct _ThrExpression
{
  char *text;
  ThrTrace *trace;
  ThrSyntax *syntax; /* NULL after a syntax fault */
  GArray *faults;
  GArray *types;
  GPtrArray *columns; /* one for each name of the syntax */
  guint8 *is_tested;  /* by ThrTypeId: it is named, and has all those fields */
  ThrBitmap *hidden;  /* atomic, and set once */
};

/* Evaluating */

/* One worker's state. */
typedef struct
{
  const ThrExpression *expression;
  ThrBitmap *hidden;
  GString *scratch; /* for one side of a comparison whose other side is a constant */
  ThrMatchCache *matches;
  ThrEntryCursor *cursor;
  gboolean divided_by_zero;
} Evaluator;

static ThrValue evaluate (Evaluator *self, const ThrSyntaxNode *node);

static gboolean
is_true (Evaluator *self, const ThrSyntaxNode *node)
{
  ThrValue value = evaluate (self, node);

  return thr_value_is_true (&value);
}

static ThrValue
spell (Evaluator *self, const ThrValue *value)
{
  thr_value_append (value, g_string_truncate (self->scratch, 0));
  return (ThrValue){ THR_VALUE_STRING, .as_string = thr_text_from_buffer (self->scratch) };
}

/* Beside text in quotes, a field is the word that people know it by. */
static ThrValue
evaluate_beside (Evaluator *self, const ThrSyntaxNode *node, const ThrSyntaxNode *other)
{
  ThrValue value;

  if (node->kind != THR_NODE_NAME || !thr_node_is_string (other))
    return evaluate (self, node);

  value = thr_column_get_word (self->expression->columns->pdata[node->name], self->cursor);
  return value.kind == THR_VALUE_ARRAY ? spell (self, &value) : value;
}

static gboolean
matches (Evaluator *self, const ThrSyntaxNode *node)
{
  ThrValue subject = evaluate_beside (self, node->left, node->right);

  if (subject.kind == THR_VALUE_NONE)
    return FALSE;
  if (subject.kind != THR_VALUE_STRING)
    subject = spell (self, &subject);
  return thr_text_pattern_matches (node->pattern, subject.as_string, self->matches);
}

static gboolean
compare (Evaluator *self, const ThrSyntaxNode *node)
{
  ThrValue left = evaluate_beside (self, node->left, node->right);
  ThrValue right = evaluate_beside (self, node->right, node->left);

  return thr_operator_compare (node->op, &left, &right);
}

static gboolean
decide (Evaluator *self, const ThrSyntaxNode *node)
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
calculate (Evaluator *self, const ThrSyntaxNode *node)
{
  ThrValue left = evaluate (self, node->left);
  ThrValue right = evaluate (self, node->right);
  ThrValue result;

  self->divided_by_zero |= !thr_operator_calculate (node->op, &left, &right, &result);
  return result;
}

static ThrValue
get_element (Evaluator *self, const ThrSyntaxNode *node)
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
evaluate (Evaluator *self, const ThrSyntaxNode *node)
{
  switch (node->kind)
    {
    case THR_NODE_CONSTANT:
      return node->constant;
    case THR_NODE_NAME:
      return thr_column_get_operand (self->expression->columns->pdata[node->name], self->cursor);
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

static gboolean
test_entry (ThrEntryCursor *cursor, gpointer state, GError **error)
{
  Evaluator *self = state;

  self->cursor = cursor;
  self->divided_by_zero = FALSE;
  if (!is_true (self, self->expression->syntax->root) || self->divided_by_zero)
    thr_bitmap_set (self->hidden, cursor->entry);
  return TRUE;
}

static gpointer
evaluator_new (gpointer template)
{
  Evaluator *self = g_memdup2 (template, sizeof *self);

  self->scratch = g_string_new (NULL);
  self->matches = thr_match_cache_new ();
  return self;
}

static void
evaluator_free (gpointer state)
{
  g_autofree Evaluator *self = state;

  g_string_free (self->scratch, TRUE);
  thr_match_cache_free (self->matches);
}

static ThrBitmap *
find_hidden (const ThrExpression *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrBitmap) hidden = thr_bitmap_new (self->trace->entries.length);
  ThrScan scan = { self->trace, self->is_tested, .new_state = evaluator_new, .visit = test_entry,
                   .free_state = evaluator_free };

  return thr_scan_run (&scan, &(Evaluator){ self, hidden }, cancellable, error) ? g_steal_pointer (&hidden)
                                                                                : NULL;
}

/* Binding names */

static void
report_unknown_event (ThrExpression *self, const ThrEventPattern *pattern)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  gboolean has_system = strchr (pattern->text, '/') != NULL;
  const char *nearest;

  for (guint id = 0; id < self->trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (self->trace, id);

      g_ptr_array_add (names, has_system ? thr_event_type_format_name (type) : g_strdup (type->name));
      if (type->system != NULL)
        g_ptr_array_add (names, g_strconcat (type->system, "/*", NULL));
    }

  nearest = find_nearest_name (pattern->text, names);
  if (nearest == NULL)
    thr_faults_add (self->faults, THR_FAULT_UNKNOWN_EVENT, pattern->start, pattern->end,
                    _ ("No event matches “%s”"), pattern->text);
  else
    thr_faults_add (self->faults, THR_FAULT_UNKNOWN_EVENT, pattern->start, pattern->end,
                    _ ("No event matches “%s”; the nearest is “%s”"), pattern->text, nearest);
}

/* Returns a new array that says for each ThrTypeId whether it is named. */
static guint8 *
find_types (ThrExpression *self)
{
  guint n_types = self->trace->types->len;
  guint8 *named = g_new0 (guint8, n_types + 1);

  for (guint i = 0; i < self->syntax->events->len; i++)
    {
      const ThrEventPattern *pattern = &g_array_index (self->syntax->events, ThrEventPattern, i);
      gboolean names_any = FALSE;

      for (guint id = 0; id < n_types; id++)
        if (thr_event_pattern_matches (pattern, thr_trace_get_type (self->trace, id)))
          named[id] = names_any = TRUE;
      if (!names_any)
        report_unknown_event (self, pattern);
    }

  for (guint32 id = 0; id < n_types; id++)
    if (named[id])
      g_array_append_val (self->types, id);
  return named;
}

/* As "audio" in `comm == audio`. */
static gboolean
may_be_text (const ThrSyntax *syntax, const ThrName *name)
{
  for (guint i = 0; i < syntax->nodes->len; i++)
    {
      const ThrSyntaxNode *node = g_ptr_array_index (syntax->nodes, i);

      if (node->kind == THR_NODE_BINARY && (node->op == THR_OP_EQUAL || node->op == THR_OP_UNEQUAL)
          && node->left->kind == THR_NODE_NAME && node->right->start == name->start)
        return !name->is_quoted;
    }
  return FALSE;
}

static void
report_unknown_field (ThrExpression *self, const ThrName *name, const ThrFieldCatalog *catalog)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const char *nearest;

  for (guint i = 0; i < self->types->len; i++)
    thr_field_catalog_list (catalog, g_array_index (self->types, guint32, i), names);
  for (guint i = 0; thr_own_field_names[i] != NULL; i++)
    g_ptr_array_add (names, (gpointer) thr_own_field_names[i]);

  nearest = find_nearest_name (name->text, names);
  if (may_be_text (self->syntax, name) && !is_near_name (name->text, nearest))
    thr_faults_add (self->faults, THR_FAULT_UNKNOWN_FIELD, name->start, name->end,
                    _ ("There is no field “%s”. If it is text, put it in quotes: \"%s\""), name->text,
                    name->text);
  else
    thr_faults_add (self->faults, THR_FAULT_UNKNOWN_FIELD, name->start, name->end,
                    _ ("There is no field “%s”; the nearest is “%s”"), name->text, nearest);
}

/* Quotes make "CPU" the name of a field, for events that have one. */
static ThrColumn *
bind_name (ThrTrace *trace, const ThrName *name)
{
  if (!name->is_quoted && thr_is_own_field_name (name->text))
    return thr_column_new_own_field (trace, name->text);
  return thr_column_new_field (trace, name->text);
}

/* Whether @type has all of @columns. Sets @known for those that it has. */
static gboolean
has_all_columns (const GPtrArray *columns, ThrTypeId type, const ThrFieldCatalog *catalog, guint8 *known)
{
  gboolean has_all = TRUE;

  for (guint i = 0; i < columns->len; i++)
    {
      gboolean found = thr_field_catalog_has (catalog, type, columns->pdata[i]);

      known[i] |= found;
      has_all &= found;
    }
  return has_all;
}

static void
bind_names (ThrExpression *self, const ThrFieldCatalog *catalog)
{
  const GArray *names = self->syntax->names;
  g_autofree guint8 *named = find_types (self);
  g_autofree guint8 *known = g_new0 (guint8, names->len + 1);
  g_autoptr (ThrFieldCatalog) own_catalog = NULL;

  if (catalog == NULL)
    catalog = own_catalog = thr_field_catalog_new (self->trace, named, NULL, NULL);

  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add (self->columns, bind_name (self->trace, &g_array_index (names, ThrName, i)));
  for (guint id = 0; id < self->trace->types->len; id++)
    self->is_tested[id] = named[id] && has_all_columns (self->columns, id, catalog, known);

  /* Events that did not happen have no fields to check against. */
  for (guint i = 0; i < names->len && self->types->len > 0; i++)
    if (!known[i])
      {
        report_unknown_field (self, &g_array_index (names, ThrName, i), catalog);
        break;
      }
}

ThrExpression *
thr_expression_new (const char *text, const ThrTrace *trace, const ThrFieldCatalog *catalog)
{
  ThrExpression *self = g_atomic_rc_box_new0 (ThrExpression);

  self->text = g_strdup (text);
  self->trace = thr_trace_ref ((ThrTrace *) trace);
  self->faults = thr_faults_new ();
  self->types = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->columns = thr_column_array_new ();
  self->is_tested = g_new0 (guint8, trace->types->len + 1);
  self->syntax = thr_syntax_parse (text, self->faults);
  if (self->syntax != NULL)
    bind_names (self, catalog);
  return self;
}

static void
expression_clear (gpointer data)
{
  ThrExpression *self = data;

  g_ptr_array_unref (self->columns);
  g_free (self->is_tested);
  g_clear_pointer (&self->hidden, thr_bitmap_free);
  g_clear_pointer (&self->syntax, thr_syntax_free);
  g_array_unref (self->types);
  g_array_unref (self->faults);
  thr_trace_unref (self->trace);
  g_free (self->text);
}

THR_DEFINE_SHARED (ThrExpression, thr_expression, expression_clear)

const char *
thr_expression_get_text (const ThrExpression *self)
{
  return self->text;
}

const GArray *
thr_expression_get_faults (const ThrExpression *self)
{
  return self->faults;
}

const GArray *
thr_expression_get_types (const ThrExpression *self)
{
  return self->types;
}

gboolean
thr_expression_tests_any (const ThrExpression *self)
{
  for (guint i = 0; i < self->types->len; i++)
    if (self->is_tested[g_array_index (self->types, guint32, i)])
      return TRUE;
  return FALSE;
}

static gboolean
refuse (const ThrFault *fault, const char *text, GError **error)
{
  g_autofree char *message = thr_fault_format (fault, text);

  return thr_fail (error, THR_ERROR_USAGE, "%s", message);
}

gboolean
thr_expression_check (const ThrExpression *self, GPtrArray *warnings, GError **error)
{
  for (guint i = 0; i < self->faults->len; i++)
    {
      const ThrFault *fault = &g_array_index (self->faults, ThrFault, i);

      if (fault->kind != THR_FAULT_UNKNOWN_EVENT)
        return refuse (fault, self->text, error);
      g_ptr_array_add (warnings, thr_fault_format (fault, self->text));
    }
  return TRUE;
}

gboolean
thr_expression_check_syntax (const char *text, GError **error)
{
  g_autoptr (GArray) faults = thr_faults_new ();
  g_autoptr (ThrSyntax) syntax = thr_syntax_parse (text, faults);

  return syntax != NULL || refuse (&g_array_index (faults, ThrFault, 0), text, error);
}

const ThrBitmap *
thr_expression_get_hidden (ThrExpression *self, GCancellable *cancellable, GError **error)
{
  /* Two threads may both do the work; with a lock, the one that waited could not be cancelled. */
  if (g_atomic_pointer_get (&self->hidden) == NULL)
    {
      ThrBitmap *hidden = find_hidden (self, cancellable, error);

      if (hidden == NULL)
        return NULL;
      if (!g_atomic_pointer_compare_and_exchange (&self->hidden, NULL, hidden))
        thr_bitmap_free (hidden);
    }
  return g_atomic_pointer_get (&self->hidden);
}

/* Composing */

/* Whether the name alone would also mean a type of another system. */
static gboolean
needs_system (const ThrTrace *trace, const ThrEventType *type)
{
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *other = thr_trace_get_type (trace, id);

      if (g_str_equal (other->name, type->name) && g_strcmp0 (other->system, type->system) != 0)
        return TRUE;
    }
  return FALSE;
}

char *
thr_expression_compose (ThrTrace *trace, ThrEntryId entry, const char *field, gboolean is_equal)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, entry);
  g_autoptr (ThrColumn) column = thr_column_new_field (trace, field);
  const ThrEventType *type = thr_trace_get_entry_type (trace, entry);
  gboolean is_address = thr_column_is_address (column, &cursor);
  ThrValue value = thr_column_get_value (column, &cursor);
  GString *text;

  if (value.kind == THR_VALUE_NONE)
    return NULL;

  text = g_string_new (NULL);
  thr_event_pattern_append (text, type, needs_system (trace, type));
  g_string_append (text, ": ");
  thr_literal_append_name (text, field);
  g_string_append (text, is_equal ? " == " : " != ");
  if (is_address)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
  else
    thr_literal_append_value (text, &value);
  return g_string_free (text, FALSE);
}
