/* thresher-cli crop: what a part holds, and when it warns. */

#include "tests/cli/run-cli.h"

#define PERFETTO "perfetto/v49-mono-raw-clock.pftrace"

static void
test_warning (void)
{
  cli_assert_output ("thresher-cli crop --from 11.27 --to 11.32 -o $SCRATCH/part small.dat 2>&1", "");
  cli_assert_output ("thresher-cli crop --hide-event cpu_idle -o $SCRATCH/part small.dat 2>&1", "");
  cli_assert_message ("thresher-cli crop --filter 'sched_switch: next_pid == 126' -o $SCRATCH/part small.dat",
                      0, "unknown in the part");
}

static void
test_text (void)
{
  cli_assert_message ("thresher-cli crop -o $SCRATCH/part " PERFETTO, 0, "is text");
  cli_assert_output ("thresher-cli latency --json --top 0 " PERFETTO
                     " > $SCRATCH/whole && grep -c p99 $SCRATCH/whole && "
                     "thresher-cli latency --json --top 0 $SCRATCH/part | cmp - $SCRATCH/whole",
                     "1\n");
}

/* The main thread has no event in this range. */
static void
test_process_name (void)
{
  cli_assert_output (
      "thresher-cli crop --from 8.5 --to 8.52 -o $SCRATCH/part ../../data/sample/sample.dat && "
      "thresher-cli tasks --format csv --table processes $SCRATCH/part | cut -d, -f1,3 | tail -n +2",
      "126,\"player\"\n");
}

static void
test_text_keeps_processes (void)
{
  cli_assert_output (
      "thresher-cli crop --from 94.6 --to 94.7 -o $SCRATCH/part " PERFETTO " && "
      "thresher-cli tasks --format csv --table threads $SCRATCH/part | awk -F, '$2 == 335 { print $1 }' | xargs",
      "335 337 338 339 340 341 342 343\n");
}

static void
test_text_names_processes (void)
{
  cli_assert_output (
      "thresher-cli crop --show-task 337 --show-event print -o $SCRATCH/part " PERFETTO " && "
      "thresher-cli tasks --format csv --table processes $SCRATCH/part | cut -d, -f1 | tail -n +2",
      "335\n");
}

static void
test_text_keeps_markers (void)
{
  cli_assert_output ("thresher-cli crop -o $SCRATCH/part " PERFETTO " && "
                     "thresher-cli report $SCRATCH/part | grep -m1 -o 'print: .*'",
                     "print:                tracing_mark_write: plain marker: start\n");
  cli_assert_output ("thresher-cli flame --source markers " PERFETTO " > $SCRATCH/whole && "
                     "thresher-cli flame --source markers $SCRATCH/part | cmp - $SCRATCH/whole",
                     "");
}

#define NARROWING_OF(options, file)                                                                          \
  "thresher-cli crop " options " -o $SCRATCH/part " file " && grep -ao '# narrowed.*' $SCRATCH/part || true"

static void
test_narrowing (void)
{
  cli_assert_output (NARROWING_OF ("--from 11.27 --to 11.32", "small.dat"), "");
  cli_assert_output (NARROWING_OF ("--hide-event sched_waking", "small.dat"), "");
  cli_assert_output (NARROWING_OF ("--show-cpu 1", "small.dat"), "# narrowed: cpus\n");
  cli_assert_output (NARROWING_OF ("--hide-task 126", "small.dat"), "# narrowed: tasks\n");
  cli_assert_output (NARROWING_OF ("--involving 15", "small.dat"), "# narrowed: tasks\n");
  cli_assert_output (NARROWING_OF ("--hide-cpu 0 --hide-task 126", "small.dat"), "# narrowed: tasks cpus\n");
  cli_assert_output (NARROWING_OF ("--filter 'sched_switch: next_pid == 126'", "small.dat"),
                     "# narrowed: filter\n");
  cli_assert_output (NARROWING_OF ("--hide-task 337", PERFETTO), "# narrowed: tasks\n");
}

/* CPU 1 loses events from 1 s to 9 s, and CPU 0 before an event that is hidden. */
#define WRITE_LOSSES                                                                                         \
  "printf '%s\\n' 'a-1 [001] 1.000000: tick: x' 'a-1 [000] 2.000000: tick: x' 'CPU:0 [LOST 5 EVENTS]' "      \
  "'a-1 [000] 3.000000: noise: x' 'a-1 [000] 4.000000: tick: x' 'CPU:1 [LOST 900 EVENTS]' "                  \
  "'a-1 [001] 9.000000: tick: x' > $SCRATCH/whole && "

static void
test_text_keeps_losses (void)
{
  cli_assert_output (WRITE_LOSSES
                     "thresher-cli crop --from 1.5 --to 5 --hide-event noise -o $SCRATCH/part "
                     "$SCRATCH/whole && thresher-cli info $SCRATCH/part | grep -c 'Lost events *905$'",
                     "1\n");
  cli_assert_output (WRITE_LOSSES
                     "thresher-cli crop --load-from 1.5 --load-to 5 -o $SCRATCH/part "
                     "$SCRATCH/whole && thresher-cli info $SCRATCH/part | grep -c 'Lost events *905$'",
                     "1\n");
}

static void
test_refusals (void)
{
  cli_assert_message ("thresher-cli crop small.dat", 2, "needs -o");
  cli_assert_message ("thresher-cli crop -o - small.dat small.dat", 2, "Only one file");
  cli_assert_message ("thresher-cli crop -o - --from 99 small.dat", 2, "no events");
  cli_assert_message ("thresher-cli crop -o - stacks/folded_basic.folded", 1, "no events");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/crop/warning", test_warning);
  g_test_add_func ("/cli/crop/text", test_text);
  g_test_add_func ("/cli/crop/process-name", test_process_name);
  g_test_add_func ("/cli/crop/text-keeps-processes", test_text_keeps_processes);
  g_test_add_func ("/cli/crop/text-names-processes", test_text_names_processes);
  g_test_add_func ("/cli/crop/text-keeps-markers", test_text_keeps_markers);
  g_test_add_func ("/cli/crop/narrowing", test_narrowing);
  g_test_add_func ("/cli/crop/text-keeps-losses", test_text_keeps_losses);
  g_test_add_func ("/cli/crop/refusals", test_refusals);
  return g_test_run ();
}
