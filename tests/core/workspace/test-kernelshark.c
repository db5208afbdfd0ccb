/* KernelShark's saved JSON. The two files in tests/data were written by KernelShark 2.2.1 for
 * small.dat, the session by its window and the filter by its library; only the trace's folder
 * was edited. The expected rows are what it showed with them. */

#include "tests/core/workspace/scratch.h"

static void
test_real_session (void)
{
  static const ThrTime microseconds[] = { 9700742,  11518318, 11553787, 11563788, 11573813,
                                          11583773, 11593747, 11603861, 11613759, 11633003 };
  g_autoptr (ThrWorkspace) workspace =
      scratch_open (thr_test_get_data_path ("kernelshark-session.json"), NULL);
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (workspace, NULL, &warnings);
  const ThrTrace *trace = visibility->trace;

  g_assert_true (thr_workspace_detect (workspace->path));
  assert_matches (warnings, "*/home/user/small.dat is missing, so */small.dat was used*");

  g_assert_cmpuint (visibility->listed->n_set, ==, G_N_ELEMENTS (microseconds));
  for (guint row = 0; row < G_N_ELEMENTS (microseconds); row++)
    g_assert_cmpint ((thr_trace_get_entry_time (trace, thr_bitmap_select (visibility->listed, row)) + 500)
                         / 1000,
                     ==, microseconds[row]);

  g_assert_cmpint ((workspace->markers[0] + 500) / 1000, ==, 11277038);
  g_assert_cmpint (workspace->markers[1] - workspace->markers[0], ==, 14867356);
  g_assert_cmpint (workspace->from, ==, 11269998507);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    g_assert_cmpint (thr_lane_choice_has_cpu (workspace->extra_lanes, &trace->cpus[cpu]), ==,
                     cpu == 1 || cpu == 3);
  for (guint task = 0; task < trace->n_tasks; task++)
    g_assert_cmpint (thr_lane_choice_has_task (workspace->extra_lanes, &trace->tasks[task]), ==,
                     trace->tasks[task].pid == 126);
}

static void
test_real_filter (void)
{
  g_autoptr (ThrWorkspace) rules =
      thr_workspace_read_rules (thr_test_get_data_path ("kernelshark-filter.json"), NULL);
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (rules, trace, &warnings);
  ThrTime sum = 0;

  g_assert_cmpstr (warnings, ==, "");
  g_assert_cmpuint (visibility->listed->n_set, ==, 3356);
  for (guint row = 0; row < visibility->listed->n_set; row++)
    sum += thr_trace_get_entry_time (trace, thr_bitmap_select (visibility->listed, row));
  g_assert_cmpint (sum, ==, 36095925468537);
}

static void
test_filters_hold_for_one_file (void)
{
  const char *small = scratch_copy ("a.dat", "small.dat");
  g_autoptr (ThrWorkspace) workspace = scratch_open (
      scratch_write (
          "s.json",
          "{'type':'kshark.config.session','ComboPlots':[[1]],'User Plugins':{'obj. files':[{}]},'data streams':["
          "{'data':{'file':'a.dat'},'filters':{'show cpu filter':[1]}},"
          "{'data':{'file':'a.dat','name':'extra'}},"
          "{'data':{'file':'a.dat','name':'top buffer'},'calib. array':[4000000000000000001]}]}"),
      NULL);
  g_autoptr (ThrTrace) one = thr_load_file (small, NULL, NULL);
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (workspace, NULL, &warnings);

  assert_matches (warnings, "*buffer “extra”*combo plots*plugins*");
  g_assert_cmpuint (visibility->listed->n_set, ==, one->cpus[1].n_entries + one->entries.length);
  g_assert_cmpint (visibility->trace->end, ==, one->end + 4000000000000000001);
}

static void
test_expressions_narrow_a_show_filter (void)
{
  g_autoptr (ThrWorkspace) rules = thr_workspace_read_rules (
      scratch_write ("f.json",
                     "{'type':'kshark.config.filter','show event filter':['x/a','x/b'],'adv event filter':["
                     "{'name':'x/b','condition':'n > 1'},{'name':'x/c','condition':'TRUE'}]}"),
      NULL);
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("1 0 1 x/a n=2\n2 0 1 x/b n=1\n3 0 1 x/b n=2\n4 0 1 x/c n=2\n");
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (rules, trace, &warnings);

  g_assert_cmpstr (warnings, ==, "");
  g_assert_cmpuint (visibility->listed->n_set, ==, 1);
  g_assert_cmpuint (thr_bitmap_select (visibility->listed, 0), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/kernelshark/real-session", test_real_session);
  g_test_add_func ("/kernelshark/real-filter", test_real_filter);
  g_test_add_func ("/kernelshark/filters-hold-for-one-file", test_filters_hold_for_one_file);
  g_test_add_func ("/kernelshark/expressions-narrow-a-show-filter", test_expressions_narrow_a_show_filter);
  return g_test_run ();
}
