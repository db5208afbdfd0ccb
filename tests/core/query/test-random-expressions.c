/* Seeded expressions against a second evaluator. That one shares no code with the first:
 * it parses nothing, since it works out each value as it writes the text, and it calculates
 * with exact 128-bit numbers that it then reduces to 64 bits. */

#include "core/filter/expression/expression.h"
#include "tests/support/test-trace.h"

#define N_ROWS 96
#define N_FIELDS 4
#define N_ROUNDS 2500
#define TIGHTEST 11

__extension__ typedef __int128 Exact;
__extension__ typedef unsigned __int128 ExactBits;

#define TWO_TO(power) ((Exact) 1 << (power))

typedef struct
{
  Exact value;
  gboolean is_unsigned;
  gboolean is_poisoned; /* by a division by zero */
} Number;

/* An expression, and its value in every row. */
typedef struct
{
  char *text;
  int precedence;
  Number rows[N_ROWS];
} Term;

typedef struct
{
  GRand *rand;
  Number fields[N_FIELDS][N_ROWS];
  const char *names[N_ROWS];
} World;

static const struct
{
  const char *spelling;
  int precedence;
} operators[] = {
  { "||", 1 }, { "&&", 2 }, { "|", 3 },  { "^", 4 },  { "&", 5 },  { "==", 6 },
  { "!=", 6 }, { "<", 7 },  { "<=", 7 }, { ">", 7 },  { ">=", 7 }, { "<<", 8 },
  { ">>", 8 }, { "+", 9 },  { "-", 9 },  { "*", 10 }, { "/", 10 }, { "%", 10 },
};

static const char *const names[] = { "bash", "kworker", "kswapd", "ash", "k" };

static int
pick (World *world, int count)
{
  return g_rand_int_range (world->rand, 0, count);
}

static Number
reduce (Exact value, gboolean is_unsigned)
{
  value = (value % TWO_TO (64) + TWO_TO (64)) % TWO_TO (64);
  return (Number){ !is_unsigned && value >= TWO_TO (63) ? value - TWO_TO (64) : value, is_unsigned };
}

static Number
pick_number (World *world, gboolean is_unsigned)
{
  static const int powers[] = { 0, 1, 2, 3, 6, 31, 32, 63, 64 };

  return reduce (TWO_TO (powers[pick (world, G_N_ELEMENTS (powers))]) + pick (world, 5) - 2, is_unsigned);
}

static Exact
divide_down (Exact value, Exact divisor)
{
  return value / divisor - (value % divisor < 0);
}

static Number
shift (char direction, Number a, Exact count)
{
  Exact factor = TWO_TO (count < 0 || count > 64 ? 64 : (int) count);

  if (direction == '>')
    return reduce (divide_down (a.value, factor), a.is_unsigned);
  return reduce ((Exact) ((ExactBits) a.value * (ExactBits) factor % (ExactBits) TWO_TO (64)), a.is_unsigned);
}

static Number
apply (const char *op, Number left, Number right)
{
  gboolean is_unsigned = left.is_unsigned || right.is_unsigned;
  Exact a = reduce (left.value, is_unsigned).value, b = reduce (right.value, is_unsigned).value;

  if (g_str_equal (op, "||") || g_str_equal (op, "&&"))
    return (Number){ op[0] == '|' ? a || b : a && b };
  if (g_str_equal (op, "<<") || g_str_equal (op, ">>"))
    return shift (op[0], left, right.value);
  if (strchr ("<>=!", op[0]) != NULL)
    return (Number){ op[0] == '!'
                         ? a != b
                         : (op[0] == '<' && a < b) || (op[0] == '>' && a > b) || (op[1] == '=' && a == b) };

  switch (op[0])
    {
    case '|':
      return reduce (a | b, is_unsigned);
    case '^':
      return reduce (a ^ b, is_unsigned);
    case '&':
      return reduce (a & b, is_unsigned);
    case '+':
      return reduce (a + b, is_unsigned);
    case '-':
      return reduce (a - b, is_unsigned);
    case '*':
      return reduce ((Exact) ((ExactBits) a * (ExactBits) b % (ExactBits) TWO_TO (64)), is_unsigned);
    default:
      return b == 0 ? (Number){ .is_poisoned = TRUE } : reduce (op[0] == '/' ? a / b : a % b, is_unsigned);
    }
}

/* Only where C's precedence needs it. */
static char *
take_text (Term *term, int lowest_precedence)
{
  g_autofree char *text = term->text;

  return g_strdup_printf (term->precedence < lowest_precedence ? "(%s)" : "%s", text);
}

static void make_term (World *world, int depth, Term *term);

static void
make_binary (World *world, int depth, Term *term)
{
  int chosen = pick (world, G_N_ELEMENTS (operators));
  const char *op = operators[chosen].spelling;
  const char *space = pick (world, 2) ? " " : "";
  g_autofree Term *sides = g_new (Term, 2);
  g_autofree char *left = NULL;
  g_autofree char *right = NULL;

  make_term (world, depth - 1, &sides[0]);
  make_term (world, depth - 1, &sides[1]);
  term->precedence = operators[chosen].precedence;
  left = take_text (&sides[0], term->precedence);
  right = take_text (&sides[1], term->precedence + 1);
  term->text = g_strconcat (left, space, op, space, right, NULL);

  for (int row = 0; row < N_ROWS; row++)
    {
      Number a = sides[0].rows[row], b = sides[1].rows[row];
      gboolean skips_right = g_str_equal (op, a.value != 0 ? "||" : "&&");

      term->rows[row] = apply (op, a, b);
      term->rows[row].is_poisoned |= a.is_poisoned || (b.is_poisoned && !skips_right);
    }
}

static void
make_unary (World *world, int depth, Term *term)
{
  char op = "!-~"[pick (world, 3)];
  g_autofree char *operand = NULL;

  make_term (world, depth - 1, term);
  operand = take_text (term, TIGHTEST);
  term->text = g_strdup_printf ("%c%s", op, operand);
  term->precedence = TIGHTEST;

  for (int row = 0; row < N_ROWS; row++)
    {
      Number a = term->rows[row];

      term->rows[row] = op == '!' ? (Number){ a.value == 0 } : reduce (-a.value - (op == '~'), a.is_unsigned);
      term->rows[row].is_poisoned = a.is_poisoned;
    }
}

static void
make_match (World *world, Term *term)
{
  static const char *const forms[] = { "name == \"%s\"", "name ~ \"%s*\"", "name =~ \"%s$\"",
                                       "name !~ \"%s\"" };
  const char *word = names[pick (world, G_N_ELEMENTS (names))];
  int form = pick (world, G_N_ELEMENTS (forms));
  GString *text = g_string_new (forms[form]);

  g_string_replace (text, "%s", word, 1);
  term->text = g_string_free (text, FALSE);
  term->precedence = 6;

  for (int row = 0; row < N_ROWS; row++)
    {
      const char *name = world->names[row];
      gboolean outcomes[] = { g_str_equal (name, word), g_str_has_prefix (name, word),
                              g_str_has_suffix (name, word), strstr (name, word) == NULL };

      term->rows[row] = (Number){ outcomes[form] };
    }
}

static void
make_leaf (World *world, Term *term)
{
  int field = pick (world, N_FIELDS + 3);
  Number constant = pick_number (world, TRUE);
  gboolean has_suffix = pick (world, 4) == 0;

  constant.is_unsigned = has_suffix || constant.value >= TWO_TO (63);
  term->precedence = TIGHTEST;
  if (field < N_FIELDS)
    term->text = g_strdup_printf ("f%d", field);
  else
    term->text = g_strdup_printf (pick (world, 2) ? "%llu%s" : "0x%llx%s",
                                  (unsigned long long) constant.value, has_suffix ? "u" : "");

  for (int row = 0; row < N_ROWS; row++)
    term->rows[row] = field < N_FIELDS ? world->fields[field][row] : constant;
}

static void
make_term (World *world, int depth, Term *term)
{
  int choice = depth > 0 ? pick (world, 10) : 0;

  if (choice == 0)
    make_leaf (world, term);
  else if (choice == 1)
    make_match (world, term);
  else if (choice == 2)
    make_unary (world, depth, term);
  else
    make_binary (world, depth, term);
}

/* Rows are events and markers by turns. A number in hex is unsigned. */
static ThrTrace *
make_trace (World *world)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (int row = 0; row < N_ROWS; row++)
    {
      world->names[row] = names[pick (world, G_N_ELEMENTS (names))];
      g_string_append_printf (lines, "%d 0 1 %s name=%s", row, row % 2 ? "print buf=sample:" : "sample",
                              world->names[row]);
      for (int field = 0; field < N_FIELDS; field++)
        {
          Number number = world->fields[field][row] = pick_number (world, field == 0);

          g_string_append_printf (lines, number.is_unsigned ? " f%d=0x%llx" : " f%d=%lld", field,
                                  (long long) number.value);
        }
      g_string_append_c (lines, '\n');
    }
  return thr_test_trace_new (lines->str);
}

static void
test_agreement (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  g_autofree World *world = g_memdup2 (&(World){ rand }, sizeof *world);
  g_autoptr (ThrTrace) trace = make_trace (world);
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);
  guint n_hidden = 0;

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (ThrExpression) expression = NULL;
      g_autofree char *text = NULL;
      const ThrBitmap *hidden;
      Term term;

      /* Truth alone would hide most wrong bits, so half of the rounds test one bit of the value. */
      int bit = round % 2 ? pick (world, 64) : -1;

      make_term (world, 1 + round / 2 % 4, &term);
      text = bit < 0 ? g_strconcat ("sample: ", term.text, NULL)
                     : g_strdup_printf ("sample: (%s) & 0x%llx", term.text, 1ull << bit);
      g_free (term.text);
      expression = thr_expression_new (text, trace, catalog);
      g_assert_cmpuint (thr_expression_get_faults (expression)->len, ==, 0);
      hidden = thr_expression_get_hidden (expression, NULL, NULL);

      for (int row = 0; row < N_ROWS; row++)
        {
          Number expected = term.rows[row];
          gboolean is_false =
              expected.is_poisoned || (bit < 0 ? expected.value : expected.value & TWO_TO (bit)) == 0;

          if (thr_bitmap_get (hidden, row) != is_false)
            g_error ("Row %d is wrong for %s", row, text);
          n_hidden += is_false;
        }
    }

  g_assert_cmpuint (n_hidden, >, N_ROUNDS * N_ROWS / 5);
  g_assert_cmpuint (n_hidden, <, N_ROUNDS * N_ROWS / 5 * 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/random-expressions/agreement", test_agreement);
  return g_test_run ();
}
