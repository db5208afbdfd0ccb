/* perf's text and folded files: the known answers, large files and damaged ones. */

#include "core/model/record.h"
#include "tests/core/flame/support.h"

#include <json-glib/json-glib.h>

#define N_MUTATIONS 25

static void
check_lines (const ThrCallTree *tree, JsonObject *answers, const char *key)
{
  g_autoptr (GString) wanted = g_string_new (NULL);
  JsonArray *lines =
      json_object_has_member (answers, key) ? json_object_get_array_member (answers, key) : NULL;

  for (guint i = 0; lines != NULL && i < json_array_get_length (lines); i++)
    g_string_append_printf (wanted, "%s\n", json_array_get_string_element (lines, i));
  if (lines != NULL)
    assert_folded (tree, wanted->str);
}

static void
check_number (JsonObject *answers, const char *key, gint64 got)
{
  g_assert_cmpint (got, ==, json_object_get_int_member_with_default (answers, key, got));
}

static void
check_row (JsonArray *rows, guint position, JsonNode *node, gpointer data)
{
  const ThrTrace *trace = data;
  JsonObject *row = json_node_get_object (node);
  ThrEntryId index = json_object_get_int_member_with_default (row, "index", position);
  const char *task = thr_trace_get_entry_task_name (trace, index);
  const char *event = thr_trace_get_entry_type (trace, index)->name;

  check_number (row, "ts", thr_trace_get_entry_time (trace, index));
  check_number (row, "pid", thr_trace_get_entry_task (trace, index)->pid);
  check_number (row, "cpu", trace->cpus[thr_trace_get_entry_cpu (trace, index)].number);
  g_assert_cmpstr (task, ==, json_object_get_string_member_with_default (row, "task", task));
  g_assert_cmpstr (event, ==, json_object_get_string_member_with_default (row, "event", event));
}

static void
test_case (gconstpointer path)
{
  g_autofree char *answers_path = g_strdup_printf (
      "%.*s.expect.json", (int) (strrchr (path, '.') - (const char *) path), (const char *) path);
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, NULL);
  g_autoptr (JsonParser) parser = json_parser_new ();
  JsonObject *answers;

  g_assert_nonnull (trace);
  g_assert_true (json_parser_load_from_file (parser, answers_path, NULL));
  answers = json_node_get_object (json_parser_get_root (parser));

  if (json_object_has_member (answers, "warns"))
    g_assert_cmpint (trace->warnings->len > 0, ==, json_object_get_boolean_member (answers, "warns"));
  check_number (answers, "events", trace->entries.length);
  if (json_object_has_member (answers, "rows"))
    json_array_foreach_element (json_object_get_array_member (answers, "rows"), check_row, trace);

  if (json_object_has_member (answers, "folded"))
    {
      g_autoptr (ThrCallTree) tree = get_tree (trace);
      g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (tree, NULL, NULL);

      check_lines (tree, answers, "folded");
      check_lines (reversed, answers, "folded_reversed");
    }
}

/* It is either refused with a reason, or all of it can be shown. */
static void
read_everything (ThrText text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTrace) trace = load_text (text, &error);
  g_autoptr (GPtrArray) sources = trace != NULL ? thr_flame_list_origins (trace, NULL) : NULL;

  g_assert_true ((trace == NULL) != (error == NULL));
  if (trace != NULL)
    g_free (describe_entries (trace, DESCRIBE_ALL));
  if (sources != NULL && sources->len > 0)
    {
      g_autoptr (ThrCallTree) tree = get_tree (trace);
      g_autofree char *folded = fold (tree);

      g_assert_true (g_utf8_validate (folded, -1, NULL));
    }
}

static void
test_damage (gconstpointer path)
{
  static const char troublemakers[] = "\n\t :;[]()/-.9#\xff";
  g_autoptr (GBytes) bytes = read_file (path);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_bytes_hash (bytes));
  ThrText original = get_text (bytes);

  for (guint round = 0; round < N_MUTATIONS; round++)
    {
      g_autofree char *copy = g_memdup2 (original.data, original.length);
      gint32 length = (gint32) original.length;

      for (guint i = 0; i <= round % 4; i++)
        copy[g_rand_int_range (rand, 0, length)] =
            troublemakers[g_rand_int_range (rand, 0, sizeof troublemakers)];
      read_everything ((ThrText){ copy, round % 3 == 0 ? g_rand_int_range (rand, 1, length) : length });
    }
}

static void
test_headers (void)
{
  static const char *const cases[][3] = {
    { "a 5 [002] K 1.5: 7 cpu_core/cycles/P: \n\t10 f (/x)\n", "1500000000 2 5 cycles\n", "a;f 7\n" },
    { "a 5 1.5: 7 cycles/period=7/u: 10 f+0x1 (/x)\n", "1500000000 0 5 cycles\n", "a;f 7\n" },
    { "  dd 5 1.5: 7 cycles: 10 f (/x)\n  dd 5 1.6: 7 cycles: 10 f (/x)\n",
      "1500000000 0 5 cycles\n1600000000 0 5 cycles\n", "dd;f 14\n" },
    { ":-1 -1 [001] 7.000001: 3 cycles: \n\t10 f(int)\n", "7000001000 1 -1 cycles\n", ":-1;f(int) 3\n" },
    { "Pool 2  41 cycles: \n\t10 f\n", "0 0 41 cycles\n", "Pool_2;f 1\n" },
    { "Pool 2  41     250000 cycles: \n\t10 f\n", "0 0 41 cycles\n", "Pool_2;f 250000\n" },
    { "a 5\n\t10 f\n\nb 6\n\t1a\n", "0 0 5 sample\n1000 0 6 sample\n", "a;f 1\nb;0x1a 1\n" },
    { "a 5 1.5: cycles:\n\t10 f\nb 6 1.6: cycles:\n\t10 f\nc 7 1.7: cycles:\n\t10 f\nprose!\n\t20 g 6\n\t30 h\n",
      "1500000000 0 5 cycles\n1600000000 0 6 cycles\n1700000000 0 7 cycles\n", "a;f 1\nb;f 1\nc;f 1\n" },
    { "a 5 1.5: probe:peek: (ffff)\n\t10 f (/x)\n", "1500000000 0 5 peek\n", "a;f 1\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTrace) trace = load_string (cases[i][0]);
      g_autoptr (ThrCallTree) tree = get_tree (trace);
      g_autofree char *entries = describe_entries (trace, 0);

      g_assert_cmpstr (entries, ==, cases[i][1]);
      assert_folded (tree, cases[i][2]);
    }
}

/* Samples of every length lie across the borders of chunks, and one is longer than a chunk. */
static void
test_large_perf_text (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrFlameProfile) profile = NULL;
  const guint n_samples = 3000, deep_sample = 1500, depth = 30000;

  for (guint i = 0; i < n_samples; i++)
    {
      g_string_append_printf (text, "mixer 41 [000] 5.%06u: 1 cycles: \n", i);
      for (guint k = 0; k < (i == deep_sample ? depth : i % 20); k++)
        g_string_append (text, "\t            1124 blend+0x24 (/opt/mixer)\n");
      g_string_append_c (text, '\n');
    }

  trace = load_string (text->str);
  profile = collect (trace, NULL, NULL, G_MININT64, G_MAXINT64);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
  g_assert_cmpuint (profile->stacks->len, ==, n_samples);

  /* The tree is one chain, so a node's id tells its depth. */
  for (guint i = 0; i < n_samples; i++)
    g_assert_cmpuint (g_array_index (profile->stacks, ThrFlameStack, i).leaf, ==,
                      1 + (i == deep_sample ? depth : i % 20));
}

static void
test_warnings (void)
{
  g_autoptr (ThrTrace) folded =
      load_string ("a 1\n# note\nb\nc 10000000000000000000000000\nd 10000000000000000000000000\ne 2\n");
  g_autoptr (ThrTrace) perf = load_string ("$ perf script\na 5 [0] 1.5: cycles: \n\t10 f\n\nWarning:\n");

  g_assert_true (g_str_has_suffix (g_ptr_array_index (folded->warnings, 0),
                                   "2 lines could not be read, and were left out; the first is line 3"));
  g_assert_true (g_str_has_suffix (g_ptr_array_index (perf->warnings, 0), "was left out: line 5"));
}

static void
add_cases (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "data", "stacks", NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  g_assert_nonnull (listing);
  while ((name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_suffix (name, ".perf") || g_str_has_suffix (name, ".folded"))
      {
        g_autofree char *answers = g_strconcat ("/stacks/answers/", name, NULL);
        g_autofree char *damage = g_strconcat ("/stacks/damage/", name, NULL);

        g_test_add_data_func_full (answers, g_build_filename (folder, name, NULL), test_case, g_free);
        g_test_add_data_func_full (damage, g_build_filename (folder, name, NULL), test_damage, g_free);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stacks/headers", test_headers);
  g_test_add_func ("/stacks/large-perf-text", test_large_perf_text);
  g_test_add_func ("/stacks/warnings", test_warnings);
  add_cases ();
  return g_test_run ();
}
