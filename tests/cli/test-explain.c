/* thresher-cli explain and findings, and the options of other commands that build on them. */

#include "tests/cli/run-cli.h"

#define PLANTED " causes/ordinary.dat"

/* Pipes a text trace into thresher-cli. */
#define TEXT(lines) "printf '# tracer: nop\\n" lines "' | thresher-cli "
#define LINE(time, event) " a-7 [000] d.h1. " time ": " event "\\n"
#define MARK(time, text) " a-7 [000] ..... " time ": tracing_mark_write: " text "\\n"

static JsonObject *
get_item (JsonObject *object, const char *key, guint index)
{
  return json_array_get_object_element (json_object_get_array_member (object, key), index);
}

static gint64
get_length (JsonObject *object, const char *key)
{
  return json_array_get_length (json_object_get_array_member (object, key));
}

static gint64
get_int (JsonObject *object, const char *key)
{
  return json_object_get_int_member (object, key);
}

static void
test_json (void)
{
  g_autoptr (JsonNode) root = cli_run_json ("thresher-cli explain --slice chain --top 2 --json" PLANTED);
  JsonObject *first = get_item (json_node_get_object (root), "cases", 0);
  JsonObject *cause = get_item (first, "causes", 0);
  gint64 time = get_int (first, "from"), sum = 0;
  g_autofree char *command = g_strdup_printf (
      "thresher-cli explain --task %d --from %.9f --to %.9f" PLANTED " | grep -c 'while stage-4 .* ran.$'",
      (int) get_int (first, "tid"), (double) time / 1e9, (double) get_int (first, "to") / 1e9);

  g_assert_cmpint (get_length (json_node_get_object (root), "cases"), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (first, "slice"), ==, "chain 12");
  g_assert_cmpstr (json_object_get_string_member (cause, "name"), ==, "stage-4");
  g_assert_cmpstr (json_object_get_string_member (cause, "kind"), ==, "running");
  g_assert_true (json_object_get_null_member (cause, "held_by"));
  g_assert_cmpint (json_array_get_int_element (json_object_get_array_member (cause, "via"), 0), ==,
                   get_int (first, "tid") + 1);

  for (guint i = 0; i < get_length (first, "causes"); i++)
    sum += get_int (get_item (first, "causes", i), "dur");
  g_assert_cmpint (sum, ==, get_int (first, "to") - time);
  for (guint i = 0; i < get_length (first, "path"); i++)
    {
      g_assert_cmpint (get_int (get_item (first, "path", i), "from"), ==, time);
      time = get_int (get_item (first, "path", i), "to");
    }
  g_assert_cmpint (time, ==, get_int (first, "to"));
  cli_assert_output (command, "1\n");
}

/* clang-format off */
static void
test_gate (void)
{
  cli_assert_message ("thresher-cli explain --slice disk --fail-above 30ms" PLANTED, 3, "disk 12 took");
  cli_assert_message ("thresher-cli explain --slice disk --fail-above 30ms --top 0" PLANTED, 3, "disk 12 took");
  cli_assert_message ("thresher-cli explain --slice 'disk 11' --fail-above 30ms" PLANTED, 0, "");
  cli_assert_message ("thresher-cli explain --slice dsik --fail-above 1s" PLANTED, 1, "has a slice “dsik”");
  cli_assert_message ("thresher-cli explain --slice disk --hide-task disk" PLANTED, 1, "has a slice “disk”");
  cli_assert_message ("thresher-cli explain --task 99999" PLANTED, 1, "no thread 99999");
  cli_assert_message ("thresher-cli explain" PLANTED, 2, "either --slice");

  cli_assert_message (TEXT (MARK ("1.000000", "B|7|x") MARK ("2.000000", "hello")) "explain --slice x --fail-above 5ms -",
                      3, "had not ended after 1.000 s");
  cli_assert_message (TEXT (MARK ("1.000000", "B|7|x") "CPU:0 [LOST 5 EVENTS]\\n" MARK ("2.000000", "hello"))
                      "explain --slice x --fail-above 5ms -",
                      1, "may have taken up to 1.000 s");
}

#define SWITCH(time, from, state, to) \
  " a-" from " [000] d..2. " time ": sched_switch: prev_comm=a prev_pid=" from " prev_prio=9 prev_state=" state \
  " ==> next_comm=a next_pid=" to " next_prio=9\\n"
#define SETS_TIMER \
  SWITCH ("1.000000", "0", "R", "7") LINE ("1.000100", "hrtimer_start: hrtimer=00000000c0ffee00 function=hrtimer_wakeup expires=501000000")
#define FIRES(pid) \
  " a-" pid " [000] d.h1. 1.009000: hrtimer_expire_entry: hrtimer=00000000c0ffee00 function=hrtimer_wakeup now=509000000\\n" \
  " a-" pid " [000] d.h1. 1.009010: sched_waking: comm=a pid=7 prio=9 target_cpu=000\\n"
#define SLEEPS TEXT (SETS_TIMER SWITCH ("1.000200", "7", "S", "0") FIRES ("0") SWITCH ("1.009030", "0", "R", "7"))

static void
test_from_timer (void)
{
  cli_assert_message (SLEEPS "latency --fail-above 1ms -", 0, "");
  cli_assert_output (SLEEPS "latency --json - | grep -o '\"max_from_timer\":[0-9]*'", "\"max_from_timer\":8030000\n");
  cli_assert_message (SLEEPS "latency --from-timer --fail-above 1ms -", 3, "waited 8.030 ms");

  /* It is late even if it never got to sleep. */
  cli_assert_message (TEXT (SETS_TIMER FIRES ("7")) "latency --from-timer --fail-above 1ms -", 3, "waited 8.010 ms");
  cli_assert_message ("thresher-cli latency --from-timer answers/clock-ticks.txt", 1, "Record hrtimer_start");
}

/* The text of a kernel's own trace file has fields as the binary forms do. */
static void
test_text_forms (void)
{
  cli_assert_output (TEXT (LINE ("1.000000", "block_rq_issue: 8,16 RS 4096 () 296 + 8 [a]")
                           LINE ("1.002000", "block_rq_complete: 8,16 RS () 296 + 8 [0]")
                           LINE ("1.003000", "thread_noise:  fw:poll:183 start 1.002500000 duration 500 ns"))
                     "slices --json - | grep -o '\"\\(name\\|dur\\|track\\)\":[^,]*' | tr '\\n' ' '",
                     "\"name\":\"read\" \"dur\":2000000 \"track\":\"block 8 "
                     "\"name\":\"fw:poll 183\" \"dur\":500 \"track\":\"noise on CPU 0\" ");
}

static void
test_findings (void)
{
  cli_assert_output ("thresher-cli findings --json --to 9.9 ../../data/sample/sample.dat",
                     "{\"findings\":[{\"kind\":\"late_real_time\",\"summary\":\"audio waited 18.058 ms. For 18.058 ms, audio 127 "
                     "waited for CPU 2, behind sensor-poll 131.\",\"tid\":127,\"from\":9421559345,\"to\":9439616849}]}\n");
  cli_assert_output ("thresher-cli findings --to 9.4 ../../data/sample/sample.dat", "No findings: nothing stands out.\n");
}

static void
test_crop (void)
{
  static const char *const slices[] = { "inversion", "chain", "disk", "mapping", "budget", "quota" };

  for (gsize i = 0; i < G_N_ELEMENTS (slices); i++)
    {
      g_autofree char *whole = g_strdup_printf ("thresher-cli explain --top 1 --slice %s" PLANTED " | sed -n 2p", slices[i]);
      g_autofree char *part = g_strdup_printf ("thresher-cli crop --slice %s -o -" PLANTED
                                               " | thresher-cli explain --top 1 --slice %s - | sed -n 2p", slices[i], slices[i]);
      g_autoptr (CliResult) expected = cli_run (whole);

      g_assert_nonnull (strstr (expected->output, "or "));
      cli_assert_output (part, expected->output);
    }

  cli_assert_output (TEXT (MARK ("1.000000", "a") MARK ("2.000000", "b") MARK ("3.000000", "c") MARK ("4.000000", "d"))
                     "crop --from 2.9 --to 2.95 --margin 1s -o - - | thresher-cli report --count -", "2\n");
  cli_assert_output ("thresher-cli crop --slice disk --hide-event print -o -" PLANTED " | thresher-cli slices - | grep -c marker || true", "0\n");
}

static void
test_compare (void)
{
  cli_assert_output ("thresher-cli compare --table causes --format csv" PLANTED " causes/real-time.dat | cut -d, -f1-3 | grep oversleep | head -n 2 | sort",
                     "\"oversleep\",\"oversleep\",\"Waiting for a CPU\"\n\"oversleep\",\"oversleep\",\"Waiting for a timer\"\n");
  cli_assert_output ("thresher-cli compare --table slices --format csv" PLANTED " causes/real-time.dat | sed -n 2,31p | cut -d, -f2 | uniq", "\"Slice\"\n");
}
/* clang-format on */

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/explain/json", test_json);
  g_test_add_func ("/explain/gate", test_gate);
  g_test_add_func ("/explain/from-timer", test_from_timer);
  g_test_add_func ("/explain/text-forms", test_text_forms);
  g_test_add_func ("/explain/findings", test_findings);
  g_test_add_func ("/explain/crop", test_crop);
  g_test_add_func ("/explain/compare", test_compare);
  return g_test_run ();
}
