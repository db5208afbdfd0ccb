/* thresher-cli latency, as a script would use it. */

#include "tests/cli/run-cli.h"

#define LATENCY "thresher-cli latency ../../data/sample/sample.dat "

static JsonObject *
get_first (JsonObject *object, const char *key)
{
  return json_array_get_object_element (json_object_get_array_member (object, key), 0);
}

static guint
get_length (JsonNode *root, const char *key)
{
  return json_array_get_length (json_object_get_array_member (json_node_get_object (root), key));
}

static void
test_json (void)
{
  g_autoptr (JsonNode) root = cli_run_json (LATENCY "--json --top 3");
  JsonObject *task = get_first (json_node_get_object (root), "tasks");
  JsonObject *worst = get_first (json_node_get_object (root), "worst");

  g_assert_cmpuint (get_length (root, "worst"), ==, 3);
  g_assert_cmpstr (json_object_get_string_member (task, "name"), ==, "audio");
  g_assert_cmpint (json_object_get_int_member (task, "max"), ==, 18057504);
  g_assert_cmpint (json_object_get_int_member (worst, "wake_ts"), ==, 9421559345);
  g_assert_cmpint (json_object_get_int_member (worst, "run_ts"), ==, 9439616849);
  g_assert_cmpint (json_object_get_int_member (worst, "cpu"), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (json_object_get_object_member (worst, "waker"), "context"),
                   ==, "irq");
  g_assert_cmpstr (json_object_get_string_member (get_first (worst, "held_by"), "name"), ==, "sensor-poll");
  g_assert_cmpstr (json_object_get_string_member (get_first (worst, "held_by"), "slice"), ==, "calibrate");
}

static void
test_choices (void)
{
  g_autoptr (JsonNode) one = cli_run_json (LATENCY "--json --from 9.421559345 --to 9.421559346");
  g_autoptr (JsonNode) none = cli_run_json (LATENCY "--json --show-task audio --from 9.421 --to 9.421559345");
  g_autoptr (JsonNode) two = cli_run_json (LATENCY "--json --top 0 --real-time --hide-task 'migration/*'");

  g_assert_cmpuint (get_length (one, "worst"), ==, 1);
  g_assert_cmpuint (get_length (none, "tasks"), ==, 0);
  g_assert_cmpuint (get_length (two, "tasks"), ==, 2);
  cli_assert_output (LATENCY "--top 1 | grep '^1[.] '", "1. audio waited 18.058 ms\n");
  cli_assert_output (LATENCY "--top 1 --preempted | grep -c 'was preempted for'", "1\n");
  cli_assert_message (LATENCY "--show-cpu 1", 0, "only the task and time options");
}

static void
test_limit (void)
{
  cli_assert_message (LATENCY "--fail-above 200us", 3, "audio 127 waited 18.058 ms");
  cli_assert_message (LATENCY "--fail-above 18056879ns", 3, "above the limit");
  cli_assert_message (LATENCY "--fail-above 18057504ns", 0, "");
  cli_assert_message (LATENCY "--fail-above 2ms --hide-task audio", 0, "");
  cli_assert_message (LATENCY "--fail-above 1s --show-task no-such-task", 1, "No listed task");
  cli_assert_message (LATENCY "--fail-above soon", 2, "takes a duration");
  cli_assert_message (LATENCY "--top -1", 2, "--top");
}

#define GATE(name, options) "thresher-cli latency answers/" name " --top 0 " options

static void
test_open_wait (void)
{
  cli_assert_message (GATE ("starved.txt", "--fail-above 1ms"), 3,
                      "audio 70 had waited 3.000 s when the trace ended");
  cli_assert_message (GATE ("starved.txt", "--fail-above 5s"), 0, "");
}

static void
test_left_out_wait (void)
{
  cli_assert_message (GATE ("loss-on-another-cpu.txt", "--show-task audio --fail-above 1ms"), 1,
                      "audio 70 are lost or missing, so it may have waited up to 500.000 ms");
  cli_assert_message (GATE ("loss-on-another-cpu.txt", "--show-task audio --fail-above 500ms"), 0, "");
  cli_assert_output (GATE ("woken-twice.txt", "| grep audio | grep -o '≥ [0-9.]* µs'"), "≥ 30.000 µs\n");
  cli_assert_message (GATE ("woken-twice.txt", "--fail-above 1ms"), 1, "up to 2.000 s");
  cli_assert_message (GATE ("woken-then-slept.txt", "--fail-above 1ms"), 1, "up to 1.995 s");
  cli_assert_message (GATE ("follows-one-task.dat", "--show-task server --fail-above 10ms"), 1, "server 171");
  cli_assert_message (GATE ("follows-one-task.dat", "--show-task client --fail-above 10ms"), 0,
                      "only some tasks");
}

/* Whole waits can be lost only on a CPU that the task uses. */
static void
test_lost_waits (void)
{
  cli_assert_message (GATE ("asleep-during-losses.txt", "--show-task audio --to 101 --fail-above 1ms"), 0,
                      "lost");
  cli_assert_message (GATE ("asleep-during-losses.txt", "--show-task audio --fail-above 1ms"), 1,
                      "may have waited");
  cli_assert_message (GATE ("wake-lost.txt", "--show-task audio --fail-above 1ms"), 1, "up to 500.880 ms");
  cli_assert_message (GATE ("first-event-after-loss.txt", "--fail-above 1s"), 0, "lost");
}

/* Perfetto stopped reading CPU 0 before the last wake-up for it. */
static void
test_uneven_end (void)
{
  cli_assert_message (
      "thresher-cli latency perfetto/v49-generic.pftrace.zst --show-task 15 --fail-above 21ms", 0, "");
}

static void
test_priority_of_the_moment (void)
{
  cli_assert_message (GATE ("becomes-real-time.txt", "--fail-above 1ms"), 3, "waited 5.000 ms");
  cli_assert_message (GATE ("becomes-real-time.txt", "--real-time --fail-above 1ms"), 0, "");
  cli_assert_message (GATE ("becomes-real-time.txt", "--real-time --fail-above 10us"), 3, "waited 20.000 µs");
  cli_assert_message (GATE ("inherits-priority.txt", "--real-time --preempted --fail-above 1ms"), 3,
                      "waited 498.000 ms");
}

static void
test_never_preempted (void)
{
  cli_assert_message (GATE ("starved.txt", "--preempted --show-task audio --fail-above 1us"), 0, "");
  cli_assert_message (GATE ("starved.txt", "--preempted --show-task audio --from 101 --fail-above 1us"), 1,
                      "No listed task");
  cli_assert_message (
      GATE ("deadline-yield.dat", "--preempted --show-task deadline --real-time --fail-above 50ms"), 0, "");
}

static void
test_no_scheduler_events (void)
{
  cli_assert_message (
      "thresher-cli report --show-event 'irq/*' small.dat | thresher-cli latency --fail-above 1s -", 1,
      "no sched_switch");
  cli_assert_message ("thresher-cli report --show-event sched_switch small.dat | thresher-cli latency -", 1,
                      "Record sched_waking");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/latency/json", test_json);
  g_test_add_func ("/latency/choices", test_choices);
  g_test_add_func ("/latency/limit", test_limit);
  g_test_add_func ("/latency/open-wait", test_open_wait);
  g_test_add_func ("/latency/left-out-wait", test_left_out_wait);
  g_test_add_func ("/latency/lost-waits", test_lost_waits);
  g_test_add_func ("/latency/priority-of-the-moment", test_priority_of_the_moment);
  g_test_add_func ("/latency/uneven-end", test_uneven_end);
  g_test_add_func ("/latency/never-preempted", test_never_preempted);
  g_test_add_func ("/latency/no-scheduler-events", test_no_scheduler_events);
  return g_test_run ();
}
