/* Parses an expression into a tree, which does not depend on any trace. */

#include "core/filter/expression/syntax.h"

#include "core/access/column.h"
#include "core/base/order.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>

/* Words the faults of expressions. */

#define MAX_QUOTED_BYTES 200

static void
fault_clear (gpointer data)
{
  g_free (((ThrFault *) data)->message);
}

GArray *
thr_faults_new (void)
{
  GArray *faults = g_array_new (FALSE, FALSE, sizeof (ThrFault));

  g_array_set_clear_func (faults, fault_clear);
  return faults;
}

void
thr_faults_add (GArray *faults, ThrFaultKind kind, gsize start, gsize end, const char *format, ...)
{
  ThrFault fault = { kind, start, end };
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fault.message = thr_text_to_printable (thr_text_from_string (message));
  g_array_append_val (faults, fault);
}

char *
thr_fault_format (const ThrFault *self, const char *text)
{
  gsize length = strlen (text);
  g_autofree char *quoted = thr_text_to_printable ((ThrText){ text, MIN (length, MAX_QUOTED_BYTES) });
  g_autofree char *before = g_utf8_make_valid (text, (gssize) self->start);

  /* Translators: an expression, “…” if it was cut, a position in it, and what is wrong there. */
  return g_strdup_printf (_ ("“%s%s”, column %ld: %s"), quoted, length > MAX_QUOTED_BYTES ? "…" : "",
                          g_utf8_strlen (before, -1) + 1, self->message);
}

/* Event patterns */

gssize
thr_event_patterns_find_end (const char *text)
{
  gsize end = strcspn (text, ":\"'`");

  return text[end] == ':' ? (gssize) end : -1;
}

gboolean
thr_is_bare_condition (const char *text)
{
  return thr_event_patterns_find_end (text) < 0 && strpbrk (text, "=<>!~&|(") != NULL;
}

static void
pattern_clear (gpointer data)
{
  ThrEventPattern *self = data;

  g_free (self->text);
  g_clear_pointer (&self->system, g_regex_unref);
  g_clear_pointer (&self->name, g_regex_unref);
}

/* A lone star beside a regex, as in a glob, means anything. */
static GRegex *
compile_anchored (const char *regex)
{
  g_autofree char *anchored = g_strdup_printf ("^(?:%s)$", g_str_equal (regex, "*") ? ".*" : regex);

  return g_regex_new (anchored, 0, 0, NULL);
}

static gboolean
compile (ThrEventPattern *self)
{
  g_auto (GStrv) parts = g_strsplit (self->text, "/", 2);

  if (parts[1] != NULL && (self->system = compile_anchored (parts[0])) == NULL)
    return FALSE;
  self->name = compile_anchored (parts[1] != NULL ? parts[1] : parts[0]);
  return self->name != NULL;
}

static gboolean
add_pattern (GArray *patterns, const char *text, gsize start, gsize end, GArray *faults)
{
  ThrEventPattern *self;

  while (start < end && g_ascii_isspace (text[start]))
    start++;
  while (start < end && g_ascii_isspace (text[end - 1]))
    end--;
  if (start == end)
    return thr_fail_syntax (faults, start, end, _ ("The name of an event is missing here"));

  g_array_set_size (patterns, patterns->len + 1);
  self = &g_array_index (patterns, ThrEventPattern, patterns->len - 1);
  *self = (ThrEventPattern){ g_utf8_make_valid (text + start, (gssize) (end - start)), start, end };

  if (strstr (self->text, ".*") != NULL && !compile (self))
    return thr_fail_syntax (faults, start, end, _ ("“%s” is not a valid regular expression"), self->text);
  return TRUE;
}

GArray *
thr_event_patterns_parse (const char *text, gssize length, GArray *faults)
{
  g_autoptr (GArray) patterns = g_array_new (FALSE, TRUE, sizeof (ThrEventPattern));

  g_array_set_clear_func (patterns, pattern_clear);
  if (length < 0)
    return thr_event_patterns_parse ("*", 1, faults);
  for (gssize start = 0, end = 0; end <= length; end++)
    if (end == length || text[end] == ',')
      {
        if (!add_pattern (patterns, text, start, end, faults))
          return NULL;
        start = end + 1;
      }
  return g_steal_pointer (&patterns);
}

static gboolean
regex_matches (const ThrEventPattern *self, const ThrEventType *type)
{
  gboolean name_matches = g_regex_match (self->name, type->name, 0, NULL);

  /* As with globs: where the input gives no system, a name is enough, but a wildcard is not. */
  if (type->system == NULL)
    return name_matches && (self->system == NULL || !g_regex_match (self->name, "", 0, NULL));
  if (self->system != NULL)
    return name_matches && g_regex_match (self->system, type->system, 0, NULL);
  return name_matches || g_regex_match (self->name, type->system, 0, NULL);
}

gboolean
thr_event_pattern_matches (const ThrEventPattern *self, const ThrEventType *type)
{
  if (self->name == NULL)
    return thr_event_type_matches (type, self->text);
  return regex_matches (self, type) || (type->recorded_as != type && regex_matches (self, type->recorded_as));
}

/* What would mean something else becomes a wildcard. */
static void
append_glob (GString *string, const char *name)
{
  for (; *name != '\0'; name++)
    g_string_append_c (string, strchr (":,/\"'`\\*[ ", *name) != NULL ? '?' : *name);
}

void
thr_event_pattern_append (GString *string, const ThrEventType *type, gboolean with_system)
{
  if (with_system && type->system != NULL)
    {
      append_glob (string, type->system);
      g_string_append_c (string, '/');
    }
  append_glob (string, type->name);
}

/* Matches globs and regexes, and remembers the answers. */

#define N_ANSWERS 2048
#define MAX_REMEMBERED_BYTES 54

struct _ThrTextPattern
{
  char *glob;
  GRegex *regex;
};

typedef struct
{
  const ThrTextPattern *pattern;
  guint8 matches;
  guint8 length;
  char text[MAX_REMEMBERED_BYTES];
} Answer;

struct _ThrMatchCache
{
  GString *subject;
  Answer answers[N_ANSWERS];
};

static ThrTextPattern *
text_pattern_new_glob (const char *glob)
{
  ThrTextPattern *self = g_new0 (ThrTextPattern, 1);

  self->glob = g_strdup (glob);
  return self;
}

static ThrTextPattern *
text_pattern_new_regex (const char *regex, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (regex, -1);
  ThrTextPattern self = { .regex = g_regex_new (valid, 0, 0, error) };

  return self.regex != NULL ? g_memdup2 (&self, sizeof self) : NULL;
}

static void
text_pattern_free (ThrTextPattern *self)
{
  g_free (self->glob);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self);
}

static gboolean
match (const ThrTextPattern *self, ThrText text, GString *subject)
{
  g_autofree char *valid = NULL;

  thr_string_append (g_string_truncate (subject, 0), text);
  if (self->glob != NULL)
    return thr_glob_matches (self->glob, subject->str);

  if (!g_utf8_validate_len (subject->str, subject->len, NULL))
    valid = g_utf8_make_valid (subject->str, (gssize) subject->len);
  return g_regex_match (self->regex, valid != NULL ? valid : subject->str, 0, NULL);
}

gboolean
thr_text_pattern_matches (const ThrTextPattern *self, ThrText text, ThrMatchCache *cache)
{
  Answer *answer;

  if (text.length > MAX_REMEMBERED_BYTES)
    return match (self, text, cache->subject);

  answer = &cache->answers[(thr_text_hash (text) + GPOINTER_TO_SIZE (self) / sizeof *self) % N_ANSWERS];
  if (answer->pattern != self || !thr_text_equal (text, (ThrText){ answer->text, answer->length }))
    {
      *answer = (Answer){ self, match (self, text, cache->subject), text.length };
      memcpy (answer->text, cache->subject->str, text.length);
    }
  return answer->matches;
}

ThrMatchCache *
thr_match_cache_new (void)
{
  ThrMatchCache *self = g_new0 (ThrMatchCache, 1);

  self->subject = g_string_new (NULL);
  return self;
}

void
thr_match_cache_free (ThrMatchCache *self)
{
  g_string_free (self->subject, TRUE);
  g_free (self);
}

/* Compares values and calculates with them. */

#define UNORDERED 2

gboolean
thr_value_is_true (const ThrValue *self)
{
  if (thr_value_is_integer (self))
    return self->as_unsigned != 0;
  if (self->kind == THR_VALUE_REAL)
    return self->as_real != 0;
  return self->kind == THR_VALUE_STRING && self->as_string.length > 0;
}

static ThrValue
parse_if_text (const ThrValue *value)
{
  return value->kind == THR_VALUE_STRING ? thr_value_parse (value->as_string) : *value;
}

/* C's usual arithmetic conversions, or THR_VALUE_NONE unless both are numbers. */
static ThrValueKind
find_common_kind (const ThrValue *left, const ThrValue *right)
{
  ThrValueKind widest = MAX (left->kind, right->kind);

  G_STATIC_ASSERT (THR_VALUE_NONE < THR_VALUE_SIGNED && THR_VALUE_SIGNED < THR_VALUE_UNSIGNED
                   && THR_VALUE_UNSIGNED < THR_VALUE_REAL && THR_VALUE_REAL < THR_VALUE_STRING
                   && THR_VALUE_REAL < THR_VALUE_ARRAY);
  return MIN (left->kind, right->kind) == THR_VALUE_NONE || widest > THR_VALUE_REAL ? THR_VALUE_NONE : widest;
}

static double
to_real (const ThrValue *number)
{
  if (number->kind == THR_VALUE_REAL)
    return number->as_real;
  return number->kind == THR_VALUE_SIGNED ? (double) number->as_signed : (double) number->as_unsigned;
}

static int
order_numbers (const ThrValue *left, const ThrValue *right)
{
  switch (find_common_kind (left, right))
    {
    case THR_VALUE_SIGNED:
      return THR_COMPARE (left->as_signed, right->as_signed);
    case THR_VALUE_UNSIGNED:
      return THR_COMPARE (left->as_unsigned, right->as_unsigned);
    case THR_VALUE_REAL:
      return isunordered (to_real (left), to_real (right)) ? UNORDERED
                                                           : THR_COMPARE (to_real (left), to_real (right));
    default:
      return UNORDERED;
    }
}

static int
order_texts (ThrText left, ThrText right)
{
  gsize shared = MIN (left.length, right.length);
  int difference = shared > 0 ? memcmp (left.data, right.data, shared) : 0;

  return difference != 0 ? THR_COMPARE (difference, 0) : THR_COMPARE (left.length, right.length);
}

/* -1, 0, 1 or UNORDERED. */
static int
order (const ThrValue *left, const ThrValue *right)
{
  ThrValue a, b;

  if (left->kind != THR_VALUE_STRING && right->kind != THR_VALUE_STRING)
    return order_numbers (left, right);
  if (left->kind == right->kind)
    return order_texts (left->as_string, right->as_string);

  a = parse_if_text (left);
  b = parse_if_text (right);
  return order_numbers (&a, &b);
}

gboolean
thr_operator_compare (ThrOperator self, const ThrValue *left, const ThrValue *right)
{
  /* For less, equal, greater and unordered. */
  static const guint8 outcomes[][4] = {
    [THR_OP_EQUAL] = { 0, 1, 0, 0 },   [THR_OP_UNEQUAL] = { 1, 0, 1, 1 },
    [THR_OP_LESS] = { 1, 0, 0, 0 },    [THR_OP_LESS_OR_EQUAL] = { 1, 1, 0, 0 },
    [THR_OP_GREATER] = { 0, 0, 1, 0 }, [THR_OP_GREATER_OR_EQUAL] = { 0, 1, 1, 0 },
  };

  return outcomes[self][order (left, right) + 1];
}

static ThrValue
calculate_reals (ThrOperator self, double a, double b)
{
  switch (self)
    {
    case THR_OP_ADD:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a + b };
    case THR_OP_SUBTRACT:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a - b };
    case THR_OP_MULTIPLY:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a * b };
    case THR_OP_DIVIDE:
      return (ThrValue){ THR_VALUE_REAL, .as_real = a / b };
    default:
      return (ThrValue){ THR_VALUE_NONE };
    }
}

static guint64
shift_right (guint64 bits, guint64 count, gboolean is_signed)
{
  guint64 sign = is_signed && (gint64) bits < 0 ? G_MAXUINT64 : 0;

  return count < 64 ? ((bits ^ sign) >> count) ^ sign : sign;
}

/* On unsigned bits, which wrap. Dividing by -1 is set apart, as the lowest number would trap. */
static guint64
calculate_integers (ThrOperator self, guint64 a, guint64 b, gboolean is_signed)
{
  switch (self)
    {
    case THR_OP_ADD:
      return a + b;
    case THR_OP_SUBTRACT:
      return a - b;
    case THR_OP_MULTIPLY:
      return a * b;
    case THR_OP_DIVIDE:
      if (!is_signed)
        return a / b;
      return b == G_MAXUINT64 ? -a : (guint64) ((gint64) a / (gint64) b);
    case THR_OP_REMAINDER:
      if (!is_signed)
        return a % b;
      return b == G_MAXUINT64 ? 0 : (guint64) ((gint64) a % (gint64) b);
    case THR_OP_BIT_OR:
      return a | b;
    case THR_OP_BIT_XOR:
      return a ^ b;
    case THR_OP_BIT_AND:
      return a & b;
    case THR_OP_SHIFT_LEFT:
      return b < 64 ? a << b : 0;
    default:
      return shift_right (a, b, is_signed);
    }
}

gboolean
thr_operator_calculate (ThrOperator self, const ThrValue *left, const ThrValue *right, ThrValue *result)
{
  ThrValue a = parse_if_text (left);
  ThrValue b = parse_if_text (right);
  ThrValueKind kind = find_common_kind (&a, &b);

  *result = (ThrValue){ THR_VALUE_NONE };
  if (kind == THR_VALUE_NONE)
    return TRUE;
  if ((self == THR_OP_DIVIDE || self == THR_OP_REMAINDER) && !thr_value_is_true (&b))
    return FALSE;

  if (kind == THR_VALUE_REAL)
    *result = calculate_reals (self, to_real (&a), to_real (&b));
  else
    {
      result->kind = self == THR_OP_SHIFT_LEFT || self == THR_OP_SHIFT_RIGHT ? a.kind : kind;
      result->as_unsigned =
          calculate_integers (self, a.as_unsigned, b.as_unsigned, result->kind == THR_VALUE_SIGNED);
    }
  return TRUE;
}

/* Reads and writes the words of an expression. */

static gboolean
is_real (const char *word)
{
  return word[strspn (word, "0123456789")] == '.'
         || g_ascii_tolower (word[strspn (word, "0123456789")]) == 'e';
}

/* These read from byte *@position of @text and move past what they read, or add to @faults. */
static gboolean
literal_read_number (const char *text, gsize *position, ThrValue *value, GArray *faults)
{
  gsize start = *position, end;
  char *rest;

  errno = 0;
  if (is_real (text + start))
    *value = (ThrValue){ THR_VALUE_REAL, .as_real = g_ascii_strtod (text + start, &rest) };
  else
    {
      value->as_unsigned = g_ascii_strtoull (text + start, &rest, 0);
      value->kind = value->as_unsigned > G_MAXINT64 ? THR_VALUE_UNSIGNED : THR_VALUE_SIGNED;
      if (g_ascii_tolower (*rest) == 'u')
        {
          value->kind = THR_VALUE_UNSIGNED;
          rest++;
        }
    }

  *position = end = rest - text;
  if (errno == ERANGE)
    return thr_fail_syntax (faults, start, end, _ ("This number does not fit in 64 bits"));
  if (!thr_is_name_character (*rest))
    return TRUE;

  while (thr_is_name_character (text[end]))
    end++;
  if (text[start] == '0' && g_ascii_isdigit (*rest))
    return thr_fail_syntax (faults, start, end, _ ("A number that starts with 0 is octal; leave the 0 out"));
  return thr_fail_syntax (faults, start, end, _ ("“%.*s” is not a number"), (int) (end - start),
                          text + start);
}

/* Returns how many bytes of @escape, which follows a backslash, it took. A backslash
 * before anything else stays, so that a regex needs no doubled ones. */
static gsize
read_escape (const char *escape, char quote, GString *contents)
{
  if (escape[0] == 'x' && g_ascii_isxdigit (escape[1]) && g_ascii_isxdigit (escape[2]))
    {
      g_string_append_c (contents,
                         (char) (g_ascii_xdigit_value (escape[1]) << 4 | g_ascii_xdigit_value (escape[2])));
      return 3;
    }

  if (escape[0] == 'n' || escape[0] == 't')
    g_string_append_c (contents, escape[0] == 'n' ? '\n' : '\t');
  else if (escape[0] == quote || escape[0] == '\\')
    g_string_append_c (contents, escape[0]);
  else
    {
      g_string_append_c (contents, '\\');
      return 0;
    }
  return 1;
}

gboolean
thr_literal_read_quoted (const char *text, gsize *position, GString *contents, GArray *faults)
{
  char quote = text[*position];
  gsize end = *position + 1;

  for (; text[end] != quote; end++)
    {
      if (text[end] == '\0')
        return thr_fail_syntax (faults, *position, end, _ ("The closing %c is missing"), quote);
      if (text[end] == '\\')
        end += read_escape (text + end + 1, quote, contents);
      else
        g_string_append_c (contents, text[end]);
    }
  *position = end + 1;
  return TRUE;
}

static void
append_quoted (GString *string, ThrText text, char quote)
{
  g_string_append_c (string, quote);
  while (text.length > 0)
    {
      gunichar character = g_utf8_get_char_validated (text.data, (gssize) text.length);
      gboolean is_printable = g_unichar_validate (character) && g_unichar_isprint (character);
      gsize length = is_printable ? (gsize) g_unichar_to_utf8 (character, NULL) : 1;

      if (text.data[0] == quote || text.data[0] == '\\')
        g_string_append_c (string, '\\');
      if (is_printable)
        thr_string_append (string, (ThrText){ text.data, length });
      else
        g_string_append_printf (string, "\\x%02x", (guint8) text.data[0]);
      text = thr_text_skip (text, length);
    }
  g_string_append_c (string, quote);
}

/* With as few digits as still give the same number. */
static void
append_real (GString *string, double real)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", real), NULL) != real)
    g_ascii_dtostr (digits, sizeof digits, real);
  g_string_append (string, digits);
}

void
thr_literal_append_value (GString *string, const ThrValue *value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_value_append (value, text);
  if (value->kind == THR_VALUE_REAL && isfinite (value->as_real))
    append_real (string, value->as_real);
  else if (value->kind == THR_VALUE_UNSIGNED && value->as_unsigned > G_MAXINT64)
    g_string_append_printf (string, "0x%" G_GINT64_MODIFIER "x", value->as_unsigned);
  else if (thr_value_is_integer (value))
    g_string_append (string, text->str);
  else
    append_quoted (string, thr_text_from_buffer (text), '"');
}

void
thr_literal_append_name (GString *string, const char *name)
{
  gboolean is_plain = thr_is_name_start (name[0]) && !thr_is_own_field_name (name);

  for (const char *character = name; is_plain && *character != '\0'; character++)
    is_plain = thr_is_name_character (*character);

  if (is_plain)
    g_string_append (string, name);
  else
    append_quoted (string, thr_text_from_string (name), '`');
}

/* Parses an expression by precedence climbing. A function that returns NULL has added a fault. */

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

static ThrSyntaxNode *parse_binary (Parser *self, guint lowest_precedence);
static ThrSyntaxNode *parse_unary (Parser *self);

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

static ThrSyntaxNode *
add_node (Parser *self, ThrSyntaxNode node)
{
  ThrSyntaxNode *copy;

  if (self->syntax->nodes->len == THR_MAX_EXPRESSION_NODES)
    return FAIL (self, self->position, self->position,
                 _ ("An expression can have at most %d values and operators"), THR_MAX_EXPRESSION_NODES);

  copy = g_memdup2 (&node, sizeof node);
  g_ptr_array_add (self->syntax->nodes, copy);
  return copy;
}

static ThrSyntaxNode *
compile_pattern (Parser *self, ThrSyntaxNode *node)
{
  const ThrSyntaxNode *right = node->right;
  g_autoptr (GError) error = NULL;

  if (!thr_node_is_string (right))
    return FAIL (self, right->start, right->end,
                 _ ("A pattern in quotes is needed here, such as \"kworker*\""));

  node->pattern = node->op == THR_OP_GLOB ? text_pattern_new_glob (right->constant.as_string.data)
                                          : text_pattern_new_regex (right->constant.as_string.data, &error);
  return error == NULL ? node : FAIL (self, right->start, right->end, "%s", error->message);
}

static ThrSyntaxNode *
add_binary (Parser *self, ThrOperator op, const ThrSyntaxNode *left, const ThrSyntaxNode *right)
{
  const ThrSyntaxNode *string = thr_node_is_string (left) ? left : right;
  ThrSyntaxNode *node;

  if (thr_operator_is_arithmetic (op) && thr_node_is_string (string))
    return FAIL (self, string->start, string->end, _ ("Text can be compared, but not calculated with"));

  node = add_node (
      self, (ThrSyntaxNode){ THR_NODE_BINARY, op, left, right, .start = left->start, .end = right->end });
  return node != NULL && thr_operator_is_match (op) ? compile_pattern (self, node) : node;
}

static ThrSyntaxNode *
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

  return add_node (self,
                   (ThrSyntaxNode){ THR_NODE_NAME, .name = index, .start = start, .end = self->position });
}

static ThrSyntaxNode *
parse_quoted (Parser *self)
{
  g_autoptr (GString) contents = g_string_new (NULL);
  gsize start = self->position;
  ThrSyntaxNode *node;

  if (!thr_literal_read_quoted (self->text, &self->position, contents, self->faults))
    return NULL;
  if (self->text[start] == '`')
    return add_name (self, contents->str, TRUE, start);

  node = add_node (self, (ThrSyntaxNode){ THR_NODE_CONSTANT, .start = start, .end = self->position });
  if (node != NULL)
    node->constant =
        (ThrValue){ THR_VALUE_STRING,
                    .as_string = { g_memdup2 (contents->str, contents->len + 1), contents->len } };
  return node;
}

static ThrSyntaxNode *
parse_number (Parser *self)
{
  ThrSyntaxNode node = { THR_NODE_CONSTANT, .start = self->position };

  if (!literal_read_number (self->text, &self->position, &node.constant, self->faults))
    return NULL;
  node.end = self->position;
  return add_node (self, node);
}

static ThrSyntaxNode *
parse_name (Parser *self)
{
  gsize start = self->position;
  g_autofree char *name = NULL;

  self->position = find_token_end (self);
  name = g_strndup (self->text + start, self->position - start);
  return add_name (self, name, FALSE, start);
}

/* For what stands where an operator, or the end, should. */
static ThrSyntaxNode *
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
static ThrSyntaxNode *
parse_enclosed (Parser *self, char closer)
{
  gsize start = self->position++;
  ThrSyntaxNode *inner = parse_binary (self, 0);

  if (inner == NULL)
    return NULL;
  if (peek (self) == '\0')
    return FAIL (self, start, start + 1, _ ("This %c is never closed"), self->text[start]);
  if (peek (self) != closer)
    return refuse_operator (self);

  self->position++;
  return inner;
}

static ThrSyntaxNode *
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

static ThrSyntaxNode *
parse_postfix (Parser *self)
{
  ThrSyntaxNode *operand = parse_operand (self);
  ThrSyntaxNode *index;

  if (operand == NULL || operand->kind != THR_NODE_NAME || peek (self) != '[')
    return operand;
  if ((index = parse_enclosed (self, ']')) == NULL)
    return NULL;
  return add_node (self, (ThrSyntaxNode){ THR_NODE_ELEMENT, .left = operand, .right = index,
                                          .start = operand->start, .end = self->position });
}

static ThrSyntaxNode *
parse_prefixed (Parser *self)
{
  gsize start = self->position++;
  char prefix = self->text[start];
  ThrValue factor = { THR_VALUE_SIGNED, .as_signed = prefix == '+' ? 1 : -1 };
  ThrSyntaxNode *operand = parse_unary (self);
  ThrSyntaxNode *left;

  if (operand == NULL)
    return NULL;
  if (prefix == '!')
    return add_node (self,
                     (ThrSyntaxNode){ THR_NODE_NOT, .left = operand, .start = start, .end = operand->end });

  left = add_node (self, (ThrSyntaxNode){ THR_NODE_CONSTANT, .constant = factor, .start = start });
  return left != NULL ? add_binary (self, prefix == '~' ? THR_OP_BIT_XOR : THR_OP_MULTIPLY, left, operand)
                      : NULL;
}

static ThrSyntaxNode *
parse_unary (Parser *self)
{
  char next = peek (self);
  ThrSyntaxNode *node;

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

static ThrSyntaxNode *
parse_binary (Parser *self, guint lowest_precedence)
{
  ThrSyntaxNode *left = parse_unary (self);
  const Infix *infix;

  while (left != NULL && (infix = peek_infix (self)) != NULL && infix->precedence >= lowest_precedence)
    {
      ThrSyntaxNode *right;

      self->position += strlen (infix->spelling);
      right = parse_binary (self, infix->precedence + 1);
      left = right != NULL ? add_binary (self, infix->op, left, right) : NULL;
    }
  return left;
}

static ThrSyntaxNode *
parse_all (Parser *self)
{
  gsize length = strlen (self->text);
  gssize colon = thr_event_patterns_find_end (self->text);
  ThrSyntaxNode *root;

  if (length > THR_MAX_EXPRESSION_BYTES)
    return FAIL (self, 0, length, _ ("An expression can be at most %d bytes long"), THR_MAX_EXPRESSION_BYTES);
  if (colon < 0 && !thr_is_bare_condition (self->text))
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
  ThrSyntaxNode *node = data;

  if (thr_node_is_string (node))
    g_free ((char *) node->constant.as_string.data);
  g_clear_pointer (&node->pattern, text_pattern_free);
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
