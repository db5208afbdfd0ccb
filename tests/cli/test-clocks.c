/* Traces whose clock counts ticks of no known length, and files with different clocks. */

#include "tests/cli/run-cli.h"

/* A wake-up at tick 10000, and the run at tick 10080. */
#define TICKS " answers/clock-ticks.txt"

static void
test_no_unit (void)
{
  cli_assert_message ("thresher-cli info" TICKS, 0, "so times and durations have no unit");
  cli_assert_output ("thresher-cli info" TICKS " | grep ^Time", "Time          80, from 10000 to 10080\n");
  cli_assert_output ("thresher-cli latency" TICKS " | grep -e 'audio waited' -e 'Woken at'",
                     "1. audio waited 80\n  Woken at: 10000\n");
  cli_assert_output ("for c in info latency stats slices report; do thresher-cli $c" TICKS
                     "; done | grep -cE '[0-9] (ns|µs|ms|s)\\b|0[.]0000' || true",
                     "0\n");
  cli_assert_output ("thresher-cli info --json" TICKS " | grep -o '\"time_unit\":[^,]*' | tr -d ' '",
                     "\"time_unit\":\"ticks\"\n");
  cli_assert_output ("thresher-cli stats --json --table events" TICKS " | grep -o '\"rate\": *null' | wc -l",
                     "2\n");
}

static void
test_limits (void)
{
  cli_assert_message ("thresher-cli latency --fail-above 200us" TICKS, 1,
                      "--fail-above takes a number such as 5000ticks");
  cli_assert_message ("thresher-cli latency --fail-above 79ticks" TICKS, 3, "waited 80,");
  cli_assert_message ("thresher-cli latency --fail-above 80ticks" TICKS, 0, "");
  cli_assert_message ("thresher-cli latency --fail-above 80ticks small.dat", 1, "takes no ticks");

  cli_assert_message ("thresher-cli report --from 0.00001" TICKS, 1, "--from takes a number such as");
  cli_assert_message ("thresher-cli report --load-to 1" TICKS, 1, "--load-to takes a number such as");
  cli_assert_output ("thresher-cli report --count --from 10001ticks" TICKS, "1\n");
  cli_assert_output ("thresher-cli report --count --load-to '10001 ticks'" TICKS, "1\n");
}

static void
test_several_files (void)
{
  cli_assert_message ("thresher-cli info small.dat" TICKS, 0, "one counts nanoseconds and the other ticks");
  cli_assert_message ("thresher-cli info small.dat perfetto/v49-mono-raw-clock.pftrace", 0,
                      "has “local”, so their events may be out of step");
  cli_assert_output ("thresher-cli info small.dat small.dat 2>&1 >/dev/null", "");
  cli_assert_message ("thresher-cli compare small.dat" TICKS, 1, "cannot be compared");

  cli_assert_message ("thresher-cli info --offset 2.5" TICKS TICKS, 1, "--offset takes a number such as");
  cli_assert_output ("thresher-cli report --count --offset 500ticks --from 10500ticks" TICKS TICKS, "2\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/clocks/no-unit", test_no_unit);
  g_test_add_func ("/clocks/limits", test_limits);
  g_test_add_func ("/clocks/several-files", test_several_files);
  return g_test_run ();
}
