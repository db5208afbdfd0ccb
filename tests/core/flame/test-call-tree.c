/* Weights, and what holds of every call tree. */

#include "core/analysis/flame/layout.h"
#include "core/analysis/flame/profile.h"
#include "tests/core/flame/support.h"

#define N_SEEDS 40

static void
assert_weight (ThrWeight weight, const char *wanted)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_weight_append (weight, text);
  g_assert_cmpstr (text->str, ==, wanted);
}

static void
test_weights (void)
{
  static const char *const sums[][3] = {
    { "0.1", "0.2", "0.3" },
    { "999999.999999999999", "0.000000000001", "1000000" },
    { "18446744073709551615", "18446744073709551615.5", "36893488147419103230.5" },
    { "007.", "0.9999999999995", "8" },
    { "0", "0.30000000000000004", "0.3" },
    { "2.5e-05", "1E+06", "1000000.000025" },
    { "1.234567891e+09", "12345e-2", "1234568014.45" },
    { "5e-13", "4e-324", "0.000000000001" },
    { "1e25", "0e999", "10000000000000000000000000" },
  };
  static const char *const refused[] = { "",       ".5",    "-1",    "1e",
                                         "e3",     "1e+-3", "1e3.5", "1e26",
                                         "0e1000", "1.2.3", "1,5",   "99999999999999999999999999" };
  ThrWeight a, b;

  for (gsize i = 0; i < G_N_ELEMENTS (sums); i++)
    {
      g_assert_true (thr_weight_parse (thr_text_from_string (sums[i][0]), &a));
      g_assert_true (thr_weight_parse (thr_text_from_string (sums[i][1]), &b));
      g_assert_true (thr_weight_add (&a, b));
      assert_weight (a, sums[i][2]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (thr_weight_parse (thr_text_from_string (refused[i]), &a));
}

/* Frame for frame, and with siblings in the same order and places. */
static void
assert_same_tree (const ThrCallTree *a, const ThrCallTree *b)
{
  g_assert_cmpuint (a->n_nodes, ==, b->n_nodes);
  for (ThrNodeId node = 0; node < a->n_nodes; node++)
    {
      ThrNodeId other = thr_call_tree_find_counterpart (b, a, node);

      g_assert_cmpstr (thr_call_tree_get_frame (a, node)->name.data, ==,
                       thr_call_tree_get_frame (b, other)->name.data);
      g_assert_cmpmem (&a->weights[node], sizeof (ThrNodeWeights), &b->weights[other],
                       sizeof (ThrNodeWeights));
      g_assert_cmpfloat (a->offsets[node], ==, b->offsets[other]);
    }
}

static ThrCallTree *
load_lines (const GPtrArray *lines)
{
  g_autofree char *text = join_lines (lines);

  return load_tree (text);
}

static ThrWeight
add_counts (char **lines, guint n_lines)
{
  ThrWeight total = { 0 }, count;

  for (guint i = 0; i < n_lines; i++)
    {
      g_assert_true (thr_weight_parse (thr_text_from_string (strrchr (lines[i], ' ') + 1), &count));
      thr_weight_add (&total, count);
    }
  return total;
}

static void
assert_written_sorted_with_total (const ThrCallTree *tree, ThrWeight total)
{
  g_autofree char *text = fold (tree);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", 0);

  g_assert_cmpint (thr_weight_compare (thr_call_tree_get_total (tree), total), ==, 0);
  g_assert_cmpint (thr_weight_compare (add_counts (lines, g_strv_length (lines)), total), ==, 0);
  for (guint i = 1; lines[i] != NULL; i++)
    g_assert_cmpstr (lines[i - 1], <, lines[i]);
}

static void
check_properties (guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrCallTree) tree = NULL;
  g_autoptr (ThrCallTree) reversed = NULL;
  g_autoptr (ThrCallTree) restored = NULL;
  g_autoptr (ThrCallTree) shuffled = NULL;

  add_random_lines (lines, rand, 1 + seed * seed);
  tree = load_lines (lines);
  reversed = thr_call_tree_reverse (tree, NULL, NULL);
  restored = thr_call_tree_reverse (reversed, NULL, NULL);
  assert_same_tree (tree, restored);

  assert_written_sorted_with_total (tree, add_counts ((char **) lines->pdata, lines->len));
  assert_written_sorted_with_total (reversed, thr_call_tree_get_total (tree));

  for (guint i = 0; i < lines->len; i++)
    g_ptr_array_add (lines,
                     g_ptr_array_steal_index_fast (lines, g_rand_int_range (rand, 0, (gint32) lines->len)));
  shuffled = load_lines (lines);
  assert_same_tree (tree, shuffled);
}

static void
test_properties (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    check_properties (seed);
}

/* Deep stacks of few names, which share long stretches from either end. */
static void
test_deep_reversal (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GPtrArray) turned = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GString) stack = g_string_new ("a");
      g_autoptr (ThrCallTree) tree = NULL, reversed = NULL, expected = NULL;

      for (guint step = 0; step < 600; step++)
        {
          g_autofree char *backwards = NULL;

          if (g_rand_int_range (rand, 0, 150) == 0)
            g_string_truncate (stack, 1 + (gsize) g_rand_int_range (rand, 0, (gint32) stack->len) / 2 * 2);
          g_string_append (stack, g_rand_int_range (rand, 0, 2 + 10 * (gint32) seed) == 0 ? ";b"
                                  : step % (1 + seed % 3) == 0                            ? ";a"
                                                                                          : ";c");
          backwards = g_strreverse (g_strdup (stack->str));
          g_ptr_array_add (lines, g_strdup_printf ("%s %u", stack->str, 1 + step));
          g_ptr_array_add (turned, g_strdup_printf ("%s %u", backwards, 1 + step));
        }
      tree = load_lines (lines);
      expected = load_lines (turned);
      reversed = thr_call_tree_reverse (tree, NULL, NULL);
      assert_same_tree (expected, reversed);
    }
}

static void
test_symbols_stay_whole (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("main; <[u8; 3] as phf_shared::FmtConst>::fmt_const 2\n");
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (tree, NULL, NULL);

  g_assert_cmpuint (reversed->n_nodes, ==, 3);
  assert_weight (tree->weights[find_node (tree, "main/<[u8; 3] as phf_shared::FmtConst>::fmt_const")].self,
                 "2");
  assert_weight (
      reversed->weights[find_node (reversed, "<[u8; 3] as phf_shared::FmtConst>::fmt_const/main")].self, "2");
}

static void
test_same_spelling (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("f[a;b];g 1\nf[a:b];g 2\n");

  assert_folded (tree, "f[a:b];g 3\n");
}

static void
test_differential (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("main;gone 4 0\nmain;mix 2 5\n");
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (tree, NULL, NULL);

  assert_weight (tree->baseline[find_node (tree, "main")].total, "6");
  assert_weight (reversed->baseline[find_node (reversed, "gone")].total, "4");
  assert_folded (reversed, "mix;main 5\n");
}

static void
test_recursion_counts_once (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("main;walk;walk 2\nmain;walk;Leaf;walk 3\nmain;leaf 4\nmain 1\n");
  g_autoptr (GArray) functions = thr_flame_list_functions (tree);
  g_autoptr (ThrFlameMatches) walk = thr_flame_matches_new (tree, "walk", NULL, NULL);
  g_autoptr (ThrFlameMatches) any_case = thr_flame_matches_new (tree, "LEAF", NULL, NULL);
  g_autoptr (ThrFlameMatches) regex = thr_flame_matches_new (tree, "/^[lw]/", NULL, NULL);
  g_autoptr (ThrFlameMatches) literal = thr_flame_matches_new (tree, "[lw]", NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (functions->len, ==, 4);
  assert_weight (g_array_index (functions, ThrFlameFunction, 0).self, "1");
  assert_weight (g_array_index (functions, ThrFlameFunction, 0).total, "10");
  assert_weight (g_array_index (functions, ThrFlameFunction, 1).self, "5");
  assert_weight (g_array_index (functions, ThrFlameFunction, 1).total, "5");

  assert_weight (walk->weight, "5");
  assert_weight (any_case->weight, "7");
  assert_weight (regex->weight, "9");
  g_assert_cmpuint (literal->n_frames, ==, 0);
  g_assert_null (thr_flame_matches_new (tree, "/(/", NULL, &error));
  g_assert_nonnull (error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/call-tree/weights", test_weights);
  g_test_add_func ("/call-tree/properties", test_properties);
  g_test_add_func ("/call-tree/deep-reversal", test_deep_reversal);
  g_test_add_func ("/call-tree/symbols-stay-whole", test_symbols_stay_whole);
  g_test_add_func ("/call-tree/same-spelling", test_same_spelling);
  g_test_add_func ("/call-tree/differential", test_differential);
  g_test_add_func ("/call-tree/recursion-counts-once", test_recursion_counts_once);
  return g_test_run ();
}
