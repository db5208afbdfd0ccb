/* thresher-cli stats and compare, as a script sees them. */

#include "tests/cli/run-cli.h"

static JsonArray *
get_table (JsonNode *result, const char *key)
{
  return json_object_get_array_member (json_node_get_object (result), key);
}

static gint64
get_first (JsonNode *result, const char *table, const char *key)
{
  return json_object_get_int_member (json_array_get_object_element (get_table (result, table), 0), key);
}

static void
test_stats_json (void)
{
  g_autoptr (JsonNode) whole = cli_run_json ("thresher-cli stats --json small.dat");
  g_autoptr (JsonNode) early = cli_run_json ("thresher-cli stats --json --show-task 124 --to 10.5 small.dat");
  g_autoptr (JsonNode) late =
      cli_run_json ("thresher-cli stats --json --show-task 124 --from 10.5 small.dat");

  g_assert_cmpint (get_first (whole, "tasks", "tid"), ==, 133);
  g_assert_cmpint (get_first (whole, "tasks", "running"), ==, 1777087000);
  g_assert_cmpuint (json_array_get_length (get_table (whole, "cpus")), ==, 4);

  g_assert_cmpuint (json_array_get_length (get_table (early, "tasks")), ==, 1);
  g_assert_cmpint (get_first (early, "tasks", "running") + get_first (late, "tasks", "running"), ==,
                   438238852);
  g_assert_cmpint (get_first (early, "cpus", "busy") + get_first (late, "cpus", "busy"), ==,
                   get_first (whole, "cpus", "busy"));
}

static void
test_stats_text (void)
{
  cli_assert_output ("thresher-cli stats --table events --top 1 small.dat",
                     "2.332 s, from 9.488329023 to 11.820076820\n"
                     "\n"
                     "Events\n"
                     "  Event     System  Count  Share  Per Second\n"
                     "  cpu_idle  power    2878  10.8%      1234.3\n"
                     "  and 34 more\n");
}

static void
test_stats_rows_and_ranges (void)
{
  cli_assert_output (
      "thresher-cli stats --json --table events --top 0 --from 10 --to 11 --from 10.5 --to 11.5 --mask graph --from 1 --to 2 small.dat",
      "{\"from\":10000000000,\"to\":11500000000,\"events\":[]}\n");
  cli_assert_output ("thresher-cli stats small.dat | grep -q '^  and 15 more$'", "");
  cli_assert_output ("thresher-cli stats --all small.dat | sed -n '/^  and [0-9]* more$/p'", "");
}

static void
test_stats_messages (void)
{
  cli_assert_message ("thresher-cli stats --table nothing small.dat", 2, "tasks, processes");
  cli_assert_message ("thresher-cli stats --top -1 small.dat", 2, "--top");
  cli_assert_message ("thresher-cli stats --from 99 small.dat", 0, "none of the trace");
  cli_assert_message ("thresher-cli stats --hide-cpu 1 small.dat", 0, "only the task and time options");
  cli_assert_message ("thresher-cli stats --from 10 --to 10.5 --from 11 small.dat", 2, "only one range");
  cli_assert_message ("thresher-cli stats --top 1 --all small.dat", 2, "not both");
  cli_assert_message ("thresher-cli stats missing.dat", 1, "missing.dat");
}

static void
test_compare_formats (void)
{
  static const char *const tables[] = { "latency", "cpu_time", "switches", "interrupts", "slices" };
  g_autoptr (JsonNode) result =
      cli_run_json ("thresher-cli report small.dat | thresher-cli compare --json small.dat -");

  g_assert_false (json_object_get_boolean_member (json_node_get_object (result), "rates"));
  g_assert_cmpuint (json_array_get_length (get_table (result, "unmatched")), ==, 0);

  /* The first change is the largest. */
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    g_assert_cmpint (get_first (result, tables[i], "change"), ==, 0);
}

static void
test_compare_messages (void)
{
  cli_assert_output (
      "thresher-cli compare small.dat lost-no-symbols.dat | grep -c 'totals are given per second'", "1\n");
  cli_assert_message ("thresher-cli compare small.dat", 2, "two trace files");
  cli_assert_message ("thresher-cli compare - - < small.dat", 2, "standard input");
  cli_assert_message ("thresher-cli compare small.dat missing.dat", 1, "missing.dat");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/stats/json", test_stats_json);
  g_test_add_func ("/cli/stats/text", test_stats_text);
  g_test_add_func ("/cli/stats/rows-and-ranges", test_stats_rows_and_ranges);
  g_test_add_func ("/cli/stats/messages", test_stats_messages);
  g_test_add_func ("/cli/compare/formats", test_compare_formats);
  g_test_add_func ("/cli/compare/messages", test_compare_messages);
  return g_test_run ();
}
