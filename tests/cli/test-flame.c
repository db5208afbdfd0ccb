/* thresher-cli flame. */

#include "tests/cli/run-cli.h"

static void
test_folded (void)
{
  cli_assert_output ("printf 'a;b 1.5\\na; b 1\\n' | thresher-cli flame --reverse -", "b;a 2.5\n");
  cli_assert_output ("thresher-cli flame --show-cpu 1 --hide-task mixer stacks/perf_system_wide.perf",
                     "sink;fetch;ksys_read;vfs_read 250000\n");
  cli_assert_output ("thresher-cli flame --from 4470442.4657 stacks/perf_system_wide.perf",
                     "swapper;do_idle;default_idle 250000\n");
}

static void
test_sources (void)
{
  cli_assert_output ("thresher-cli flame --list-sources stacks/perf_two_events.perf | cut -d' ' -f1",
                     "cycles\ninstructions\n");
  cli_assert_output ("thresher-cli flame --source instructions stacks/perf_two_events.perf",
                     "mixer;main 700\n");
  cli_assert_message ("thresher-cli flame --source blocked stacks/perf_two_events.perf", 2,
                      "has: cycles, instructions");
  cli_assert_message ("thresher-cli flame stacks/perf_tracepoints.perf", 1, "It has no samples");
}

static void
test_svg (void)
{
  cli_assert_output ("thresher-cli flame -o $SCRATCH/a.svg --search walk stacks/folded_basic.folded"
                     " && grep -o 'Matched[^<]*' $SCRATCH/a.svg",
                     "Matched: 12 (52.17%)\n");
  cli_assert_message ("thresher-cli flame --format png stacks/folded_basic.folded", 2, "folded, svg");
  cli_assert_output ("printf 'a;b 3\\na 1\\n' | thresher-cli flame --format csv -",
                     "\"Function\",\"Self\",\"Total\",\"Share (%)\"\n\"b\",3,3,75\n\"a\",1,4,100\n");
  cli_assert_message ("thresher-cli flame --icicle stacks/folded_basic.folded", 2, "--format svg");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/flame/folded", test_folded);
  g_test_add_func ("/cli/flame/sources", test_sources);
  g_test_add_func ("/cli/flame/svg", test_svg);
  return g_test_run ();
}
