/* The numbers are those that trace-cmd reports for the same file. */

#include "tests/cli/run-cli.h"

static void
test_info (void)
{
  g_autoptr (JsonNode) node = cli_run_json ("thresher-cli info --json small.dat");
  JsonObject *info = json_node_get_object (node);
  g_autoptr (CliResult) for_people = cli_run ("thresher-cli info small.dat");

  g_assert_cmpstr (json_object_get_string_member (info, "format"), ==, "trace.dat");
  g_assert_cmpint (json_object_get_int_member (info, "events"), ==, 26720);
  g_assert_cmpint (json_object_get_int_member (info, "cpus"), ==, 4);
  g_assert_cmpint (json_object_get_int_member (info, "first_ts"), ==, 9488329023);
  g_assert_cmpint (json_object_get_int_member (info, "last_ts"), ==, 11820076820);
  g_assert_cmpint (json_object_get_int_member (json_object_get_object_member (info, "event_counts"), "print"),
                   ==, 2402);
  g_assert_cmpint (json_object_get_int_member (info, "lost_events"), ==, 0);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (info, "warnings")), ==, 0);
  g_assert_nonnull (strstr (for_people->output, "2.332 s, from 9.488329023 to 11.820076820"));
}

static void
test_formats (void)
{
#define ONE_ENTRY "thresher-cli report small.dat --from 9.489387347 --to 9.489387348"
  cli_assert_output (
      ONE_ENTRY,
      "cpus=4\n          <idle>-0     [003] ..s1.     9.489387347: softirq_entry:        vec=9 [action=RCU]\n");
  cli_assert_output (
      ONE_ENTRY " --format csv",
      "index,ts,cpu,pid,task,flags,system,event,info\n"
      "6,9489387347,3,0,\"<idle>\",\"..s1.\",\"irq\",\"softirq_entry\",\"vec=9 [action=RCU]\"\n");
  cli_assert_output (
      ONE_ENTRY " --format jsonl",
      "{\"index\":6,\"ts\":9489387347,\"cpu\":3,\"pid\":0,\"task\":\"<idle>\",\"system\":\"irq\","
      "\"event\":\"softirq_entry\",\"info\":\"vec=9 [action=RCU]\",\"fields\":{\"vec\":9},\"visible\":7}\n");
}

static void
test_whole_report (void)
{
  g_autoptr (CliResult) result =
      cli_run ("thresher-cli report --all --format jsonl --hide-event '*' small.dat");
  g_autoptr (JsonParser) parser = json_parser_new ();
  const char *output_end = result->output + strlen (result->output);
  gint64 index = 0;

  for (char *line = result->output, *end; (end = memchr (line, '\n', output_end - line)) != NULL;
       line = end + 1)
    {
      JsonObject *row;

      g_assert_true (json_parser_load_from_data (parser, line, end - line, NULL));
      row = json_node_get_object (json_parser_get_root (parser));
      g_assert_cmpint (json_object_get_int_member (row, "index"), ==, index++);
      g_assert_cmpint (json_object_get_int_member (row, "visible"), ==, 2);
    }
  g_assert_cmpint (index, ==, 26720);
}

static void
test_counts (void)
{
  cli_assert_output ("thresher-cli report --count --involving 133 small.dat", "3676\n");
  cli_assert_output ("thresher-cli report --count --mask graph --hide-task 133 small.dat", "26720\n");
  cli_assert_output ("thresher-cli report --count --show-event userspace/rtapp_main small.dat", "3\n");
  cli_assert_output ("thresher-cli report --count --search ACTION=rcu --show-event softirq_entry small.dat",
                     "424\n");
  cli_assert_output ("thresher-cli report --count --load-from 11.820076820 small.dat", "1\n");
  cli_assert_output ("thresher-cli report --count small.dat small.dat", "53440\n");
  cli_assert_output ("a=$(LC_ALL=C thresher-cli report --count --show-task 'größe*' small.dat) && "
                     "test $a = $(thresher-cli report --count --show-task 129 small.dat) && echo same",
                     "same\n");
}

static void
test_packed_and_piped (void)
{
  cli_assert_output ("thresher-cli report --count - < small.dat", "26720\n");
  cli_assert_output ("gzip -1 < small.dat | thresher-cli report --count -", "26720\n");
  cli_assert_message ("gzip -1 < small.dat | head -c -100 | thresher-cli info -", 0,
                      "standard input: It is cut short");
}

static void
test_failures (void)
{
  cli_assert_message ("thresher-cli", 2, "Commands:");
  cli_assert_output ("LC_ALL=C thresher-cli compare --help | sed -n 2p",
                     "  thresher-cli compare [OPTION…] BEFORE AFTER\n");
  cli_assert_message ("thresher-cli explode", 2, "“explode” is not a command");
  cli_assert_message ("thresher-cli info", 2, "needs a trace file");
  cli_assert_message ("thresher-cli report --format xml small.dat", 2, "not “xml”");
  cli_assert_message ("thresher-cli report --show-cpu x small.dat", 2, "--show-cpu");
  cli_assert_message ("thresher-cli report --filter 'sched_switch: next_comm == Render' small.dat", 2,
                      "in quotes: \"Render\"");
  cli_assert_message ("thresher-cli report --filter 'sched_switch: next_pid == prev_pdi' small.dat", 2,
                      "the nearest is “prev_pid”");
  cli_assert_message ("thresher-cli info -- -missing.dat", 1, "-missing.dat: Cannot open it");
  cli_assert_message ("printf 'BZh9' | thresher-cli info -", 1, "bzip2");
  cli_assert_message ("thresher-cli info \"$(printf 'a\\033[2J')\"", 1, "a\\x1b[2J: Cannot open it");
  cli_assert_message ("thresher-cli report small.dat > /dev/full", 1, "No space left");
  cli_assert_message ("thresher-cli info small.dat > /dev/full", 1, "No space left");
  cli_assert_message ("thresher-cli report --count --hide-task nobody small.dat", 0,
                      "warning: No task matches “nobody”");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/report/formats", test_formats);
  g_test_add_func ("/cli/report/whole", test_whole_report);
  g_test_add_func ("/cli/report/counts", test_counts);
  g_test_add_func ("/cli/packed-and-piped", test_packed_and_piped);
  g_test_add_func ("/cli/failures", test_failures);
  return g_test_run ();
}
