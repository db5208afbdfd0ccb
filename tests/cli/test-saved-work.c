/* --rules, --offset, and a workspace in place of a trace. */

#include "tests/cli/run-cli.h"

#define SAME_AS_TYPED                                                                                        \
  " > $SCRATCH/saved && thresher-cli report --all --format csv small.dat --mask text --hide-task 0"          \
  " --mask graph,event --involving 126 --mask text,graph,event --hide-event sched_waking --show-cpu 1,3"     \
  " --from 10.000000001 --filter 'sched_switch: next_prio < 100' | cmp - $SCRATCH/saved"

static void
test_rules (void)
{
  cli_assert_output (
      "thresher-cli report --all --format csv small.dat --rules saved/version-1.rules.json" SAME_AS_TYPED,
      "");
  cli_assert_output (
      "thresher-cli report --all --format csv small.dat --rules saved/version-1.workspace.json" SAME_AS_TYPED,
      "");
  cli_assert_output ("thresher-cli report --count small.dat --rules kernelshark-filter.json", "3356\n");
  cli_assert_message (
      "sed 's/Render Thread/gone/' saved/*.rules.json | thresher-cli report --count small.dat --rules -", 0,
      "nothing in this trace: gone 126");
  cli_assert_message ("thresher-cli report small.dat --rules small.dat", 1, "small.dat: Line 1");
}

static void
test_workspace_as_file (void)
{
  cli_assert_output ("thresher-cli report --count kernelshark-session.json 2> $SCRATCH/notes", "10\n");
  cli_assert_output ("thresher-cli report --count saved/version-1.workspace.json", "3378\n");
  cli_assert_message ("thresher-cli info saved/version-1.rules.json", 2, "--rules");
}

static void
test_offset (void)
{
  cli_assert_output ("thresher-cli report --count --from 100 small.dat small.dat --offset 100", "26720\n");
  cli_assert_output ("thresher-cli report --count --to 8 small.dat small.dat --offset -5", "26720\n");
  cli_assert_message ("thresher-cli info small.dat --offset 1", 2, "further file");
  cli_assert_message ("thresher-cli info small.dat small.dat --offset 1,5", 2, "1,5");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/saved-work/rules", test_rules);
  g_test_add_func ("/cli/saved-work/workspace-as-file", test_workspace_as_file);
  g_test_add_func ("/cli/saved-work/offset", test_offset);
  return g_test_run ();
}
