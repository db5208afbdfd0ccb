/* Steps between related entries. */

#include "core/filter/steps.h"
#include "core/track/scheduler.h"
#include "tests/support/test-trace.h"

#define NONE THR_ENTRY_NONE

/* An interrupt wakes a, which wakes b, which is preempted once. */
static const char chain[] =
    "10 0 0 sched/sched_waking comm=a pid=7 common_flags=8\n"                         /* 0 */
    "20 0 0 sched/sched_switch prev_comm=idle prev_state=R next_comm=a next_pid=7\n"  /* 1 */
    "30 0 7 sched/sched_waking comm=b pid=8 common_flags=0\n"                         /* 2 */
    "40 1 0 sched/sched_switch prev_comm=idle prev_state=R next_comm=b next_pid=8\n"  /* 3 */
    "50 1 8 sched/sched_switch prev_comm=b prev_state=R next_comm=c next_pid=9\n"     /* 4 */
    "60 1 9 sched/sched_switch prev_comm=c prev_state=S next_comm=b next_pid=8\n"     /* 5 */
    "70 1 8 tick\n"                                                                   /* 6 */
    "80 1 8 sched/sched_switch prev_comm=b prev_state=S next_comm=idle next_pid=0\n"; /* 7 */

static void
test_same (void)
{
  static const struct
  {
    ThrEntryId from;
    ThrStepKind kind;
    int direction;
    guint32 reach;
    ThrEntryId to;
  } cases[] = {
    { 4, THR_STEP_SAME_TASK, 1, 2, 6 },     { 4, THR_STEP_SAME_TASK, 1, 1, NONE },
    { 4, THR_STEP_SAME_TASK, -1, 9, NONE }, { 7, THR_STEP_SAME_TASK, 1, 9, NONE },
    { 2, THR_STEP_SAME_CPU, 1, 9, NONE },   { 2, THR_STEP_SAME_CPU, -1, 9, 1 },
    { 2, THR_STEP_SAME_TYPE, -1, 9, 0 },    { 0, THR_STEP_SAME_TYPE, -1, 9, NONE },
    { 4, THR_STEP_SAME_TYPE, 1, 9, 7 }, /* past the hidden entry 5 */
    { 5, THR_STEP_SAME_CPU, -1, 9, 4 }, /* and from it */
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (chain);
  g_autoptr (ThrRule) rule = thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL,
                                           &(ThrTaskId){ thr_trace_get_entry_task_id (trace, 5) }, 1);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpuint (
        thr_step_to_same (visibility, cases[i].from, cases[i].kind, cases[i].direction, cases[i].reach, NULL),
        ==, cases[i].to);
}

static void
test_runs (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (chain);
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  ThrTaskId b = thr_trace_get_entry_task_id (trace, 6);

  for (ThrEntryId entry = 2; entry <= 7; entry++)
    g_assert_cmpint (thr_step_get_task (trace, entry) == b, ==, entry != 4);

  g_assert_cmpuint (thr_step_to_run (states, b, 2, 1), ==, 3);
  g_assert_cmpuint (thr_step_to_run (states, b, 3, 1), ==, 5);
  g_assert_cmpuint (thr_step_to_run (states, b, 5, 1), ==, NONE);
  g_assert_cmpuint (thr_step_to_run (states, b, 7, -1), ==, 5);
  g_assert_cmpuint (thr_step_to_run (states, b, 5, -1), ==, 3);
  g_assert_cmpuint (thr_step_to_run (states, b, 3, -1), ==, NONE);
  g_assert_cmpuint (thr_step_to_run (states, thr_trace_get_entry_task_id (trace, 0), 0, 1), ==, NONE);
}

static void
test_chain_of_wakers (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (chain);
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  ThrTaskId task;

  g_assert_cmpuint (thr_step_to_waker (states, 3, &task), ==, 2);
  g_assert_cmpuint (thr_step_to_waker (states, 6, &task), ==, 2);
  g_assert_cmpuint (thr_step_to_waker (states, 2, &task), ==, 0);
  g_assert_cmpuint (thr_step_to_waker (states, 0, &task), ==, NONE);
  g_assert_cmpuint (task, ==, THR_TASK_NONE);
  g_assert_cmpuint (thr_step_to_waker (states, 4, &task), ==, NONE);
  g_assert_cmpuint (task, ==, thr_trace_get_entry_task_id (trace, 5));
}

static void
test_no_waker_across_a_gap (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("30 0 7 sched/sched_waking comm=b pid=8\n"
                          "40 0 7 sched/sched_switch prev_comm=a prev_state=S next_comm=b next_pid=8\n"
                          "lost 0 5\n"
                          "70 0 8 tick\n"
                          "80 0 8 tick\n");
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  ThrTaskId task;

  g_assert_cmpuint (thr_step_to_waker (states, 1, &task), ==, 0);
  g_assert_cmpuint (thr_step_to_waker (states, 3, &task), ==, NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/steps/same", test_same);
  g_test_add_func ("/steps/runs", test_runs);
  g_test_add_func ("/steps/chain-of-wakers", test_chain_of_wakers);
  g_test_add_func ("/steps/no-waker-across-a-gap", test_no_waker_across_a_gap);
  return g_test_run ();
}
