/* thresher-cli tasks, counters, slices and pairs, on a trace that is short enough to read. */

#include "tests/cli/run-cli.h"

#define ON_TRACE(arguments)                                                                                  \
  "thresher-cli " arguments " - <<END\n"                                                                     \
  "# tracer: nop\n"                                                                                          \
  " app-7 (    7) [000] ..... 1.000001: tracing_mark_write: B|7|draw\n"                                      \
  " app-7 (    7) [000] ..... 1.000002: tracing_mark_write: C|7|level|5\n"                                   \
  " app-7 (    7) [000] d.h.. 1.000003: irq_handler_entry: irq=3 name=disk\n"                                \
  " app-7 (    7) [000] d.h.. 1.000004: irq_handler_exit: irq=3 ret=handled\n"                               \
  " app-7 (    7) [000] ..... 1.000005: tracing_mark_write: E|7\n"                                           \
  " aid-8 (    7) [001] ..... 1.000006: tracing_mark_write: B|7|wait\n"                                      \
  " aid-8 (    7) [001] ..... 1.000007: cpu_frequency: state=1800000 cpu_id=1\n"                             \
  "END\n"

/* Asserts that the output matches a glob, in which ' stands for ", so that keys may be added. */
static void
assert_json (const char *command_line, const char *pattern)
{
  g_autoptr (JsonNode) result = cli_run_json (command_line);
  g_autofree char *text = g_strdelimit (json_to_string (result, FALSE), "\"", '\'');

  if (!g_pattern_match_simple (pattern, text))
    g_error ("%s does not match %s", text, pattern);
}

static void
test_tasks (void)
{
  assert_json (ON_TRACE ("tasks --json"),
               "{'processes':[{'pid':7,'ppid':null,'name':'app',*}],'threads':["
               "{'tid':7,'tgid':7,'name':'app',*},{'tid':8,'tgid':7,'name':'aid',*}]}");
  cli_assert_output (ON_TRACE ("tasks"), "Processes\n"
                                         "  Process  Parent  Name  Command\n"
                                         "        7       -  app   -\n"
                                         "\n"
                                         "Threads\n"
                                         "  Thread  Process  Events  Name  First Name\n"
                                         "       7        7       5  app   -\n"
                                         "       8        7       2  aid   -\n");
  cli_assert_message (ON_TRACE ("tasks --format csv"), 2, "processes, threads");
}

static void
test_counters (void)
{
  assert_json (ON_TRACE ("counters --json"), "[{'track':'cpu1freq',*'values':[[1000007000,1800000]]},"
                                             "{'track':'level',*'values':[[1000002000,5]]}]");
  cli_assert_output (ON_TRACE ("counters"), "  Lane   Samples  Minimum  Maximum  Track\n"
                                            "  CPU 1        1  1.8 GHz  1.8 GHz  cpu1freq\n"
                                            "  app 7        1        5        5  level\n");
  cli_assert_output (ON_TRACE ("counters --format csv"),
                     "\"Lane\",\"Samples\",\"Minimum\",\"Maximum\",\"Track\"\n"
                     "\"CPU 1\",1,1800000,1800000,\"cpu1freq\"\n"
                     "\"app 7\",1,5,5,\"level\"\n");
}

static void
test_units (void)
{
  cli_assert_output (
      "echo 'a-7 [000] ..... 1.0: gpu_frequency: state=434000 gpu_id=0' | thresher-cli counters - | tail -1 | grep -o '1  .*'",
      "1  434 MHz  434 MHz  gpu0freq\n");

  /* A Perfetto packet in which MemTotal is 100 KiB. */
  cli_assert_output (
      "printf '\\12\\12\\100\\1\\72\\6\\12\\4\\10\\1\\20\\144' | thresher-cli counters - | tail -1 | grep -o '1  .*'",
      "1   102 kB   102 kB  MemTotal (polled)\n");
}

static void
test_plot (void)
{
  assert_json (ON_TRACE ("counters --json --plot irq_handler_entry.irq"),
               "[{'track':*'values':[[1000003000,3]]}]");
  cli_assert_message (ON_TRACE ("counters --plot irq_handler_entry.colour"), 2, "colour");
  cli_assert_message (ON_TRACE ("counters --plot irq_handler_entry.irq --split colour"), 2,
                      "no field “colour”");
  cli_assert_output (
      "thresher-cli counters --plot sched_switch.next_prio --split prev_state small.dat | grep -c '(prev_state=R+)'",
      "1\n");
}

static void
test_slices (void)
{
  assert_json (ON_TRACE ("slices --json"),
               "[{'name':'draw','category':'marker','tid':7,'ts':1000001000,'dur':4000,'depth':0,*},"
               "{'name':'disk','category':'irq','tid':null,'ts':1000003000,'dur':1000,'depth':0,*},"
               "{'name':'wait','category':'marker','tid':8,'ts':1000006000,'dur':null,'depth':0,*}]");
  cli_assert_output (ON_TRACE ("slices"),
                     "             Start     Duration  Kind      Lane                    Depth  Name\n"
                     "       1.000001000     4.000 µs  marker    app 7                       0  draw\n"
                     "       1.000003000     1.000 µs  irq       CPU 0                       0  disk\n"
                     "       1.000006000   never ends  marker    aid 8                       0  wait\n");
}

static void
test_pairs (void)
{
  assert_json (ON_TRACE ("pairs --json --start irq_handler_entry.irq --end irq_handler_exit.irq"),
               "{'count':1,'p50':1000,'p99':1000,'max':1000,'unmatched_starts':0,'unmatched_ends':0,"
               "'longest':[{'dur':1000,'ts':1000003000,'value':'3'}]}");
  assert_json (
      ON_TRACE ("pairs --json --start irq_handler_exit --end irq_handler_entry"),
      "{'count':0,'p50':null,'p99':null,'max':null,'unmatched_starts':1,'unmatched_ends':1,'longest':[]}");
  cli_assert_message (ON_TRACE ("pairs --start irq_handler_entry"), 2, "--end");
  cli_assert_message (ON_TRACE ("pairs --start irq_handler_entry.irq --end irq_handler_exit"), 2, "both");
  cli_assert_message (ON_TRACE ("pairs --start sunrise --end irq_handler_exit"), 2, "sunrise");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/tasks", test_tasks);
  g_test_add_func ("/cli/counters", test_counters);
  g_test_add_func ("/cli/counters/units", test_units);
  g_test_add_func ("/cli/counters/plot", test_plot);
  g_test_add_func ("/cli/slices", test_slices);
  g_test_add_func ("/cli/pairs", test_pairs);
  return g_test_run ();
}
