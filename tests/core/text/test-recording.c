/* One recording gives the same trace as a trace.dat and as text, and a report can be read back. */

#include "core/export/report.h"
#include "tests/core/flame/support.h"
#include "tests/core/text/support.h"
#include "tests/support/test-trace.h"

static void
assert_same_entries (ThrTrace *got, ThrTrace *wanted, Description parts)
{
  g_autofree char *got_entries = describe_entries (got, parts);
  g_autofree char *wanted_entries = describe_entries (wanted, parts);

  assert_same_lines (got_entries, wanted_entries);
}

static void
assert_same_tracks (ThrTrace *got, ThrTrace *wanted)
{
  g_autofree char *got_tracks = describe_tracks (got);
  g_autofree char *wanted_tracks = describe_tracks (wanted);

  assert_same_lines (got_tracks, wanted_tracks);
}

static void
assert_same_tasks (const ThrTrace *got, const ThrTrace *wanted)
{
  g_assert_cmpuint (got->n_tasks, ==, wanted->n_tasks);
  for (ThrTaskId id = 0; id < got->n_tasks; id++)
    {
      g_assert_cmpint (got->tasks[id].pid, ==, wanted->tasks[id].pid);
      g_assert_cmpstr (got->tasks[id].name, ==, wanted->tasks[id].name);
      g_assert_cmpuint (got->tasks[id].n_entries, ==, wanted->tasks[id].n_entries);
    }
}

static void
test_trace_cmd_report (void)
{
  g_autoptr (ThrTrace) binary = thr_test_load ("small.dat");
  g_autoptr (ThrTrace) text = thr_test_load ("text/small-report.txt.gz");

  assert_same_entries (text, binary, DESCRIBE_TASK_NAME);
  assert_same_tasks (text, binary);
  assert_same_tracks (text, binary);
}

/* The kernel rounds to microseconds, which reorders entries that are close. */
static void
test_kernel_text (void)
{
  g_autoptr (ThrTrace) binary = thr_test_load ("small.dat");
  g_autoptr (ThrTrace) text = thr_test_load ("text/small-kernel.txt.gz");

  g_assert_cmpuint (text->entries.length, ==, binary->entries.length);
  assert_same_tasks (text, binary);
  for (ThrEntryId entry = 0; entry < text->entries.length; entry++)
    g_assert_cmpint (ABS (thr_trace_get_entry_time (text, entry) - thr_trace_get_entry_time (binary, entry)),
                     <=, 500);
}

static ThrTrace *
write_and_read_back (ThrTrace *trace)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);

  g_assert_true (
      thr_report_write (thr_report_format_find ("text"), visibility, NULL, stream, NULL, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  return load_string (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)));
}

static void
test_read_back (gconstpointer name)
{
  g_autoptr (ThrTrace) trace = thr_test_load (name);
  g_autoptr (ThrTrace) copy = write_and_read_back (trace);

  assert_same_entries (copy, trace, DESCRIBE_TASK_NAME | DESCRIBE_INFO | DESCRIBE_DETAIL);
  assert_same_tracks (copy, trace);
}

/* Its tracks differ in one way: text has no architecture by which to name raw system calls. */
static void
test_read_back_losses (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("lost-no-symbols.dat");
  g_autoptr (ThrTrace) copy = write_and_read_back (trace);

  assert_same_entries (copy, trace, DESCRIBE_TASK_NAME | DESCRIBE_INFO | DESCRIBE_DETAIL);
  g_assert_cmpuint (copy->gaps->len, ==, trace->gaps->len);
  g_assert_cmpuint (thr_trace_count_lost_events (copy), ==, thr_trace_count_lost_events (trace));
}

/* With their self times. */
static void
assert_same_stacks (ThrTrace *got, ThrTrace *wanted)
{
  g_autoptr (ThrCallTree) got_tree = get_tree (got);
  g_autoptr (ThrCallTree) wanted_tree = get_tree (wanted);
  g_autofree char *got_stacks = fold (got_tree);
  g_autofree char *wanted_stacks = fold (wanted_tree);

  assert_same_lines (got_stacks, wanted_stacks);
}

static void
test_function_graph (void)
{
  g_autoptr (ThrTrace) binary = thr_test_load ("text/function-graph.dat");
  g_autoptr (ThrTrace) own = write_and_read_back (binary);
  g_autoptr (ThrTrace) reported = thr_test_load ("text/function-graph-report.txt.gz");

  assert_same_stacks (own, binary);
  assert_same_stacks (reported, binary);
}

static void
test_read_back_case (gconstpointer path)
{
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, NULL);
  g_autoptr (ThrTrace) copy = trace != NULL ? write_and_read_back (trace) : NULL;

  if (trace != NULL)
    assert_same_entries (copy, trace, DESCRIBE_TASK_NAME | DESCRIBE_INFO | DESCRIBE_DETAIL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/recording/trace-cmd-report", test_trace_cmd_report);
  g_test_add_func ("/text/recording/kernel-text", test_kernel_text);
  g_test_add_func ("/text/recording/function-graph", test_function_graph);
  g_test_add_data_func ("/text/read-back/small", "small.dat", test_read_back);
  g_test_add_data_func ("/text/read-back/instances", "instances-no-symbols.dat", test_read_back);
  g_test_add_func ("/text/read-back/lost", test_read_back_losses);
  add_test_for_each_case ("/text/read-back/cases", test_read_back_case);
  return g_test_run ();
}
