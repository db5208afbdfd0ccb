/* Two small traces, with other pids for the same names. */

#include "core/analysis/comparison.h"
#include "tests/core/statistics/tables.h"

/* clang-format off */
#define BEFORE \
  WAKING ("0 0", 7) \
  SWITCH ("10 0", 0, "R", 7, "audio") \
  MARK ("20 0", "B|7|mix") \
  MARK ("50 0", "E|7") \
  SWITCH ("100 0", 7, "S", 8, "worker") \
  SWITCH ("200 0", 8, "S", 9, "old") \
  SWITCH ("250 0", 9, "S", 0, "idle") \
  "300 0 0 irq/irq_handler_entry irq=3 name=disk\n" \
  "305 0 0 irq/irq_handler_exit irq=3\n"

#define AFTER \
  WAKING ("0 0", 17) \
  SWITCH ("40 0", 0, "R", 17, "audio") \
  SWITCH ("120 0", 17, "S", 7, "worker") \
  MARK ("130 0", "B|7|mix") \
  MARK ("150 0", "E|7") \
  SWITCH ("220 0", 7, "S", 19, "worker") \
  SWITCH ("420 0", 19, "S", 20, "new") \
  SWITCH ("425 0", 20, "S", 0, "idle") \
  "500 0 0 irq/irq_handler_entry irq=4 name=net\n" \
  "501 0 0 irq/irq_handler_exit irq=4\n"
/* clang-format on */

#define END(time) #time " 0 0 end\n"
#define CHANGE_KEYS "name before after change samples_before samples_after"

static ThrDigest *
digest (const char *lines)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  return thr_digest_new_for_trace (trace, NULL, NULL, NULL);
}

static void
test_same_length (void)
{
  g_autoptr (ThrDigest) before = digest (BEFORE END (1000));
  g_autoptr (ThrDigest) after = digest (AFTER END (1005));

  g_assert_false (thr_comparison_uses_rates (before, after));
  assert_rows (thr_comparison_compute (THR_COMPARED_LATENCY, before, after, NULL),
               "name measure change relative_change", "audio p50 30 3\naudio p99 30 3\naudio max 30 3\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_CPU_TIME, before, after, NULL), CHANGE_KEYS,
               "worker 100 300 200 1 2\naudio 90 80 -10 1 1\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_SWITCHES, before, after, NULL), "name change",
               "worker 1\naudio 0\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_INTERRUPTS, before, after, NULL),
               "name change relative_change", "disk -1 -1\nnet 1 -\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_SLICES, before, after, NULL), "name before after",
               "mix 30 20\nmix 30 20\nmix 30 20\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_UNMATCHED, before, after, NULL),
               "name category only_in total",
               "old task before 50\nnew task after 5\ndisk irq before 5\nnet irq after 1\n");
}

static void
test_rates (void)
{
  g_autoptr (ThrDigest) before = digest (BEFORE END (1000000000));
  g_autoptr (ThrDigest) after = digest (AFTER END (4000000000));

  g_assert_true (thr_comparison_uses_rates (before, after));
  assert_rows (thr_comparison_compute (THR_COMPARED_CPU_TIME, before, after, NULL), CHANGE_KEYS,
               "audio 90 20 -70 1 1\nworker 100 75 -25 1 2\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_SWITCHES, before, after, NULL), CHANGE_KEYS,
               "audio 1 0.25 -0.75 1 1\nworker 1 0.5 -0.5 1 2\n");
  assert_rows (thr_comparison_compute (THR_COMPARED_LATENCY, before, after, NULL), "after", "40\n40\n40\n");
}

/* What a side did not record has not dropped to zero. */
static void
test_not_recorded (void)
{
  g_autoptr (ThrDigest) before = digest (BEFORE);
  g_autoptr (ThrDigest) after = digest (END (5));

  g_assert_false (thr_comparison_uses_rates (before, after));
  for (ThrCompared what = 0; what < THR_COMPARED_UNMATCHED; what++)
    assert_rows (thr_comparison_compute (what, before, after, NULL), "name", "");
  assert_rows (thr_comparison_compute (THR_COMPARED_UNMATCHED, before, after, NULL), "name",
               "worker\naudio\nold\nmix\ndisk\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/same-length", test_same_length);
  g_test_add_func ("/compare/rates", test_rates);
  g_test_add_func ("/compare/not-recorded", test_not_recorded);
  return g_test_run ();
}
