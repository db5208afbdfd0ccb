/* Packets other than ftrace's: processes, polled values, perf samples, and what is not shown. */

#include "core/model/record.h"
#include "tests/core/perfetto/proto.h"

static const ThrTask *
get_task (const ThrTrace *trace, gint32 pid, ThrTime time)
{
  ThrTaskId task = thr_trace_find_task (trace, g_ptr_array_index (trace->sources, 0), pid, time);

  g_assert_cmpuint (task, !=, THR_TASK_NONE);
  return &trace->tasks[task];
}

static void
test_process_tree_alone (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load ("1{ 2{ 2{ 1:12 2:'early' 3:10 } } }"
                  "1{ 2{ 2{ 1:13 2:'kworker/x-y' 3:10 } 1{ 1:10 2:1 3:'/my app' 3:'' 3:'-v' }"
                  "      1{ 1:20 2:1 3:'nginx: worker' } 1{ 1:30 2:1 }"
                  "      1{ 1:40 2:2 3:'kworker/1:0+events' 9:1 } } }");
  const ThrProcess *process = get_task (trace, 10, 0)->process;

  g_assert_cmpuint (trace->entries.length, ==, 0);
  g_assert_cmpuint (trace->warnings->len + trace->notices->len, ==, 0);
  g_assert_cmpstr (process->name, ==, "/my app");
  g_assert_cmpstr (process->command_line, ==, "/my app  -v");
  g_assert_cmpint (process->parent_pid, ==, 1);
  g_assert_true (get_task (trace, 12, 0)->process == process);
  g_assert_cmpstr (get_task (trace, 12, 0)->name, ==, "early");
  g_assert_cmpstr (get_task (trace, 13, 0)->name, ==, "kworker/x-y");
  g_assert_cmpstr (get_task (trace, 20, 0)->process->name, ==, "nginx:");
  g_assert_null (get_task (trace, 30, 0)->process->name);
  g_assert_cmpstr (get_task (trace, 40, 0)->name, ==, "kworker/1:0");
  g_assert_cmpstr (get_task (trace, 40, 0)->process->name, ==, "kworker/1:0");
}

static void
test_tree_without_time (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load ("1{ 2{ 1{ 1:10 3:'first' } } }"
                  "1{ 1{ 2{ 1:5 2:1 240{ 2:10 } } 2{ 1:9 2:1 235{ 1:10 2:'child' } } } }"
                  "1{ 2{ 1{ 1:10 3:'second' } } }");

  g_assert_cmpstr (get_task (trace, 10, 1)->process->name, ==, "first");
  g_assert_cmpstr (get_task (trace, 10, 9)->process->name, ==, "second");
}

static void
assert_polled (const ThrTrace *trace, const char *expected)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < trace->series->len; i++)
    {
      const ThrSeries *series = g_ptr_array_index (trace->series, i);

      g_string_append_printf (lines, "%s/%d:", series->name, series->owner);
      for (guint j = 0; j < series->samples->len; j++)
        g_string_append_printf (lines, " %" G_GINT64_FORMAT "=%" G_GINT64_FORMAT,
                                g_array_index (series->samples, ThrSample, j).time,
                                g_array_index (series->samples, ThrSample, j).value);
      g_string_append_c (lines, '\n');
    }
  g_assert_cmpstr (lines->str, ==, expected);
}

static void
test_polled_values (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load ("1{ 7{ 11:600 11:0 10{ 1:'dsu' 2:4500000000 } 1{ 1:2 2:3 } 3{ 1:1 5:70 } 4:9 } 8:20 }"
                  "1{ 7{ 10{ 1:'dsu' 2:1 } } 8:10 }"
                  "1{ 9{ 1{ 1:77 3:2 10:-1000 } } 8:30 }");

  assert_polled (
      trace, "/0: 20=600\n/1: 20=0\ndsu/0: 10=1 20=4500000000\nMemFree/0: 20=3072\ncpu1 idle ns/0: 20=70\n"
             "forks/0: 20=9\nVmRSS/77: 30=2048\noom_score_adj/77: 30=-1000\n");

  for (guint i = 0; i < trace->series->len; i++)
    {
      const ThrSeries *series = g_ptr_array_index (trace->series, i);

      g_assert_cmpint (series->kind == THR_COUNTER_BYTES, ==,
                       g_str_equal (series->name, "MemFree") || g_str_equal (series->name, "VmRSS"));
    }
}

/* An incremental clock in microseconds, private to its sequence, two hops from the timeline. */
static void
test_private_clock (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load ("1{ 6{ 1{ 1:64 2:5 3:1 4:1000 } 1{ 1:3 2:100 } } 13:1 59{ 58:64 } 10:2 }"
                  "1{ 6{ 1{ 1:64 2:0 } 1{ 1:3 2:500 } } 10:3 }"
                  "1{ 8:1 11{} 10:2 } 1{ 8:2 7{ 4:1 } 10:2 } 1{ 8:7 58:64 7{ 4:2 } 10:3 }"
                  "1{ 8:9 7{ 4:3 } 13:1 10:2 }"
                  "1{ 6{ 1{ 1:3 2:0 } 1{ 1:6 2:1000000 } } }");

  assert_polled (trace, "forks/0: 9=3 1000507=2 1003100=1\n");
}

static void
test_data_not_shown (void)
{
  g_autoptr (ThrTrace) trace = proto_load ("1{ 37{ 9:1 } } 1{ 37{} } 1{ 33{} } 1{ 60{} } 1{ 777{} }");

  g_assert_cmpuint (trace->warnings->len, ==, 0);
  g_assert_cmpuint (trace->notices->len, ==, 1);
  proto_assert_message (trace->notices, "heap profiles (2 packets), other data (1 packet)");
}

static void
test_machines (void)
{
  g_autoptr (ThrTrace) trace = proto_load ("1{ 1{ 2{ 1:1 4{ 6:7 5:'host' } } } }"
                                           "1{ 1{ 2{ 1:2 4{ 6:7 5:'guest' } } 5:4 6:1 7:101 } 98:5 }");

  g_assert_cmpuint (trace->sources->len, ==, 2);
  g_assert_cmpuint (trace->n_cpus, ==, 2);
  g_assert_cmpint (thr_trace_get_entry_time (trace, 1), ==, 102);
  g_assert_cmpstr (trace->tasks[thr_trace_get_entry_subject (trace, 0)].name, ==, "host");
  g_assert_cmpstr (trace->tasks[thr_trace_get_entry_subject (trace, 1)].name, ==, "guest");
}

static void
append_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  g_string_append_printf (data, "%.*s%s ", (int) function.length, function.data, in_kernel ? "[k]" : "");
}

static void
assert_stack (ThrTrace *trace, ThrEntryId entry, const char *expected)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) stack = g_string_new (NULL);

  thr_record_foreach_frame (thr_record_reader_read (reader, entry), append_frame, stack);
  g_assert_cmpstr (stack->str, ==, expected);
}

static void
test_perf_samples (void)
{
  g_autoptr (ThrTrace) trace = proto_load (
      "1{ 6{ 1{ 1:5 2:0 } 1{ 1:6 2:1000 } } }"
      "1{ 66{ 3:8 } 13:2 10:6 } 1{ 13:1 59{ 58:5 12{ 1{ 2:50 4:10 } } } 10:6 }"
      "1{ 66{ 1:1 2:7 3:8 4:1 5:1 6:50 } 8:1 13:2 10:6"
      "   12{ 7{ 1:1 2[1 2 3] 2:4 } 6{ 1:1 2:1 3:1 } 6{ 1:2 3:1 4:16 } 6{ 1:3 3:1 4:32 } 6{ 1:4 2:2 3:2 }"
      "       5{ 1:1 2:'main' } 5{ 1:2 2:'vfs_read' } 19{ 1:1 2:1 7:1 7:2 } 19{ 1:2 7:3 } 16{ 1:1 2:'id' }"
      "       17{ 1:1 2:'bin' } 17{ 1:2 2:'app' } 17{ 1:3 2:'kernel' } } }"
      "1{ 66{ 3:8 18:1 } 8:2 10:6 } 1{ 66{ 17:4 } 10:6 } 1{ 66{ 19{} } 10:6 }"
      "1{ 66{ 3:8 4:1 } 8:3 13:2 42:1 10:6 }"
      "1{ 66{ 3:8 4:1 } 8:4 13:3 10:6 12{ 7{ 1:1 2:1 } 6{ 1:1 2:1 } 5{ 1:1 2:'other' } } }"
      "1{ 61{ 1:'/bin/app' 2:'id' 3{ 1:32 2{ 1:'inlined' } 2{ 1:'holder' } } } }");

  proto_assert_entries (trace, "4 0 8 sample: timebase_count=0 cpu_mode=0 unwind_error=0\n"
                               "1001 1 8 cycles: timebase_count=50 cpu_mode=1 unwind_error=0\n");
  g_assert_cmpstr (thr_trace_get_entry_type (trace, 1)->system, ==, "perf");
  g_assert_cmpint (thr_trace_get_entry_task (trace, 1)->process->pid, ==, 7);
  assert_stack (trace, 0, "other ");
  assert_stack (trace, 1, "vfs_read[k] inlined holder app+0x10 main ");
  proto_assert_message (trace->warnings, "6 perf samples were lost");
  proto_assert_message (trace->notices, "1 perf sample");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/packets/process-tree-alone", test_process_tree_alone);
  g_test_add_func ("/perfetto/packets/tree-without-time", test_tree_without_time);
  g_test_add_func ("/perfetto/packets/polled-values", test_polled_values);
  g_test_add_func ("/perfetto/packets/private-clock", test_private_clock);
  g_test_add_func ("/perfetto/packets/data-not-shown", test_data_not_shown);
  g_test_add_func ("/perfetto/packets/machines", test_machines);
  g_test_add_func ("/perfetto/packets/perf-samples", test_perf_samples);
  return g_test_run ();
}
