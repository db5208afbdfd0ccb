/* What the loader works out from events: tasks, names, processes, marker types, runs and gaps. */

#include "core/model/marker.h"
#include "core/model/record.h"
#include "tests/support/test-trace.h"

static const ThrTask *
find_task (const ThrTrace *trace, gint32 pid, ThrTime time)
{
  ThrTaskId task = thr_trace_find_task (trace, g_ptr_array_index (trace->sources, 0), pid, time);

  g_assert_cmpuint (task, !=, THR_TASK_NONE);
  return &trace->tasks[task];
}

static void
test_names_follow_renames (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("10 0 7 other\n"
                          "20 1 9 sched_waking comm=old pid=7 prio=120\n"
                          "30 0 7 task_rename pid=7 oldcomm=old newcomm=new\n"
                          "40 1 7 other\n"
                          "50 0 7 sched_switch prev_comm=new prev_prio=9 next_comm=swapper/0 next_pid=0\n"
                          "60 0 0 other\n");
  const char *const names[] = { "old", THR_TASK_NO_NAME, "new", "new", "new", "<idle>" };

  for (ThrEntryId entry = 0; entry < G_N_ELEMENTS (names); entry++)
    g_assert_cmpstr (thr_trace_get_entry_task_name (trace, entry), ==, names[entry]);

  g_assert_cmpuint (find_task (trace, 7, 0)->n_names, ==, 2);
  g_assert_cmpuint (find_task (trace, 7, 0)->n_entries, ==, 4);
  g_assert_cmpint (find_task (trace, 7, 0)->best_priority, ==, 9);
  g_assert_true (thr_task_matches (find_task (trace, 7, 0), "ol*"));
}

/* CPU 0 sees only "a", before and after CPU 1 has seen "b". */
static void
test_name_comes_back (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 1 sched_waking comm=a pid=7\n"
                                                   "20 1 1 sched_waking comm=b pid=7\n"
                                                   "30 0 1 sched_waking comm=a pid=7\n");

  g_assert_cmpstr (thr_task_get_name_at (find_task (trace, 7, 0), 25), ==, "b");
  g_assert_cmpstr (find_task (trace, 7, 0)->name, ==, "a");
}

static void
test_pid_reuse (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("10 0 7 sched_process_exit comm=first pid=7\n"
                          "20 0 1 task_newtask pid=7 comm=second clone_flags=0\n"
                          "21 0 1 sched_process_fork parent_comm=init child_comm=second child_pid=7\n"
                          "30 1 7 other\n"
                          "40 0 1 sched_process_free comm=second pid=7\n"
                          "50 1 7 sched_process_exit comm=third pid=7\n"
                          "60 0 1 sched_process_fork child_comm=fourth child_pid=7\n");
  const ThrEntries *entries = &trace->entries;

  g_assert_cmpstr (thr_trace_get_entry_task (trace, 0)->name, ==, "first");
  g_assert_cmpstr (thr_trace_get_entry_task (trace, 3)->name, ==, "second");
  g_assert_cmpstr (thr_trace_get_entry_task (trace, 5)->name, ==, "third");
  g_assert_cmpstr (trace->tasks[thr_entries_get_subject (entries, 6)].name, ==, "fourth");
  g_assert_cmpuint (thr_entries_get_subject (entries, 1), ==, thr_entries_get_task (entries, 3));
  g_assert_cmpuint (thr_entries_get_subject (entries, 2), ==, thr_entries_get_task (entries, 3));
  g_assert_cmpuint (thr_entries_get_subject (entries, 4), ==, thr_entries_get_task (entries, 3));
  g_assert_cmpuint (thr_entries_get_subject (entries, 3), ==, THR_TASK_NONE);
  g_assert_cmpint (find_task (trace, 7, 30)->born, ==, 20);
  g_assert_cmpint (find_task (trace, 7, 30)->freed, ==, 40);
  g_assert_cmpint (find_task (trace, 7, 30)->process->parent_pid, ==, 1);
}

static void
test_processes (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("10 0 11 task_newtask pid=12 comm=app clone_flags=0x10000\n"
                          "20 0 12 task_newtask pid=13 comm=app clone_flags=0x10000\n"
                          "30 0 13 task_newtask pid=20 comm=app clone_flags=17\n"
                          "40 0 20 task_rename oldcomm=app newcomm=child\n"
                          "50 0 13 print buf=B|10|tells the process at last\n"
                          "60 0 20 print buf=B|1|a pid from a container\n"
                          "70 0 30 print buf=C|10|says nothing|1\n"
                          "80 0 40 sched_process_exec pid=40 old_pid=41\n");

  g_assert_cmpint (find_task (trace, 11, 99)->process->pid, ==, 10);
  g_assert_true (find_task (trace, 12, 99)->process == find_task (trace, 10, 99)->process);
  g_assert_cmpint (find_task (trace, 20, 99)->process->pid, ==, 20);
  g_assert_cmpint (find_task (trace, 20, 99)->process->parent_pid, ==, 10);
  g_assert_cmpstr (find_task (trace, 20, 99)->process->name, ==, "child");
  g_assert_null (find_task (trace, 30, 99)->process);
  g_assert_cmpint (find_task (trace, 40, 99)->process->pid, ==, 40);
}

static void
test_idle_and_unknown (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 3 0 other\n10 1 0 other\n20 1 -1 other\n");

  g_assert_cmpuint (trace->n_cpus, ==, 2);
  g_assert_cmpuint (trace->cpus[0].number, ==, 1);
  g_assert_cmpuint (thr_trace_get_entry_task_id (trace, 0), ==, trace->cpus[0].idle_task);
  g_assert_cmpuint (thr_trace_get_entry_task_id (trace, 1), ==, trace->cpus[1].idle_task);
  g_assert_cmpuint (thr_trace_get_entry_task_id (trace, 0), !=, thr_trace_get_entry_task_id (trace, 1));
  g_assert_cmpint (thr_trace_get_entry_task (trace, 2)->pid, ==, THR_PID_UNKNOWN);
}

static void
test_marker_types (void)
{
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("10 0 7 ftrace/print buf=loop: step=-2 state=very busy load=0.5\n"
                          "20 1 7 ftrace/print buf=loop:   step=3\n"
                          "30 0 7 ftrace/print buf=loop: no fields\n");
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  const ThrEventType *type = thr_trace_get_entry_type (trace, 0);
  const ThrRecord *record = thr_record_reader_read (reader, 0);
  ThrText text = thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]);

  g_assert_true (thr_event_type_matches (type, "userspace/loop"));
  g_assert_true (thr_event_type_matches (type, "ftrace/print"));
  g_assert_false (thr_event_type_matches (type, "sched/*"));
  g_assert_cmpuint (type->n_entries, ==, 2);
  g_assert_true (record->type == thr_trace_get_entry_type (trace, 2));

  g_assert_cmpint (thr_marker_get_field (text, THR_TEXT ("step")).as_signed, ==, -2);
  g_assert_true (
      thr_text_equal (thr_marker_get_field (text, THR_TEXT ("state")).as_string, THR_TEXT ("very busy")));
  g_assert_cmpfloat (thr_marker_get_field (text, THR_TEXT ("load")).as_real, ==, 0.5);
  g_assert_cmpint (thr_marker_get_field (text, THR_TEXT ("none")).kind, ==, THR_VALUE_NONE);
}

static void
test_leave_states (void)
{
  g_assert_cmpint (thr_leave_state_from_bits (0, THR_STATE_LETTERS_SINCE_4_14), ==, THR_LEAVE_RUNNABLE);
  g_assert_cmpint (thr_leave_state_from_bits (0x100, THR_STATE_LETTERS_SINCE_4_14), ==, THR_LEAVE_PREEMPTED);
  g_assert_cmpint (thr_leave_state_from_bits (0x80, THR_STATE_LETTERS_SINCE_4_14), ==, THR_LEAVE_SLEEPING);
  g_assert_cmpint (thr_leave_state_from_bits (0x82, THR_STATE_LETTERS_SINCE_4_8), ==, THR_LEAVE_BLOCKED);
  g_assert_cmpint (thr_leave_state_from_bits (0x402, THR_STATE_LETTERS_SINCE_4_8), ==, THR_LEAVE_SLEEPING);
  g_assert_cmpint (thr_leave_state_from_bits (0x801, THR_STATE_LETTERS_BEFORE_4_8), ==, THR_LEAVE_PREEMPTED);
  g_assert_cmpint (thr_leave_state_from_bits (1 << 20, THR_STATE_LETTERS_SINCE_4_14), ==, THR_LEAVE_UNKNOWN);
  g_assert_cmpint (thr_leave_state_from_letters (THR_TEXT ("D|K")), ==, THR_LEAVE_BLOCKED);
  g_assert_cmpint (thr_leave_state_from_letters (THR_TEXT ("x")), ==, THR_LEAVE_DEAD);
}

static void
assert_runs (const ThrTrace *trace, ThrCpuId cpu, const char *expected)
{
  g_autoptr (GString) runs = g_string_new (NULL);

  for (guint32 run = 0; run < trace->cpus[cpu].runs.length; run++)
    {
      ThrTaskId task = thr_cpu_runs_get_task (&trace->cpus[cpu].runs, run);
      ThrTime start, end;

      thr_trace_get_run_times (trace, cpu, run, &start, &end);
      g_string_append_printf (runs, "%d-%d:", (int) start, (int) end);
      if (task == THR_TASK_LOST)
        g_string_append (runs, "lost ");
      else
        g_string_append_printf (runs, "%d ", trace->tasks[task].pid);
    }
  g_assert_cmpstr (g_strchomp (runs->str), ==, expected);
}

static void
test_runs_and_gaps (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("5 2 4 other\n"
                                                   "10 0 7 other\n"
                                                   "20 0 7 sched_switch next_pid=8\n"
                                                   "30 0 8 other\n"
                                                   "lost 0 12\n"
                                                   "50 0 9 other\n"
                                                   "60 0 9 sched_switch next_pid=0\n"
                                                   "lost 1 0\n"
                                                   "40 1 3 sched_switch next_pid=5\n"
                                                   "45 1 5 other\n"
                                                   "lost 1 0\n"
                                                   "55 2 4 other\n"
                                                   "70 2 4 other\n");

  assert_runs (trace, 0, "10-20:7 20-30:8 30-50:lost 50-60:9 60-70:0");
  assert_runs (trace, 1, "5-40:lost 40-45:5 45-70:lost");
  assert_runs (trace, 2, "5-70:4");

  g_assert_cmpuint (thr_trace_count_lost_events (trace), ==, 12);
  g_assert_cmpuint (thr_trace_find_gap_before (trace, thr_entries_find_time (&trace->entries, 50))->n_lost,
                    ==, 12);
  g_assert_cmpuint (trace->warnings->len, ==, 1);
  g_assert_cmpstr (g_ptr_array_index (trace->warnings, 0), ==,
                   "test: At least 12 events were lost, first on CPU 1 after 0.000000005 (gaps: 3)");
}

static void
test_several_files (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_trace_add_to_loader (loader, "10 0 7 a\n30 0 7 a\n", 0);
  thr_test_trace_add_to_loader (loader, "900 0 7 a\n1020 0 7 a\n", -1000);
  trace = thr_test_run_loader (loader);

  assert_runs (trace, 0, "10-30:7");
  assert_runs (trace, 1, "0-20:7");
  g_assert_cmpint (thr_trace_get_entry_time (trace, 2), ==, 20);
  g_assert_cmpuint (thr_trace_get_entry_task (trace, 1)->source->index, ==, 0);
  g_assert_cmpuint (thr_trace_get_entry_task (trace, 2)->source->index, ==, 1);
  g_assert_cmpuint (thr_trace_get_entry_type_id (trace, 1), !=, thr_trace_get_entry_type_id (trace, 2));

  g_assert_cmpint (thr_trace_get_entry_time (trace, 0), ==, 0);
  g_assert_nonnull (strstr (g_ptr_array_index (trace->warnings, 0), "1 event has a time below zero"));
}

static void
test_time_range (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_trace_add_to_loader (
      loader, "10 0 1 sched_waking comm=named-earlier pid=7\n20 0 7 a\n30 0 7 a\nlost 0 5\n40 0 7 a\n", 0);
  thr_loader_set_time_range (loader, 20, 30);
  trace = thr_test_run_loader (loader);

  g_assert_cmpuint (trace->entries.length, ==, 1);
  g_assert_cmpstr (thr_trace_get_entry_task_name (trace, 0), ==, "named-earlier");
  g_assert_cmpuint (trace->warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/assembly/names-follow-renames", test_names_follow_renames);
  g_test_add_func ("/assembly/name-comes-back", test_name_comes_back);
  g_test_add_func ("/assembly/pid-reuse", test_pid_reuse);
  g_test_add_func ("/assembly/processes", test_processes);
  g_test_add_func ("/assembly/idle-and-unknown", test_idle_and_unknown);
  g_test_add_func ("/assembly/marker-types", test_marker_types);
  g_test_add_func ("/assembly/leave-states", test_leave_states);
  g_test_add_func ("/assembly/runs-and-gaps", test_runs_and_gaps);
  g_test_add_func ("/assembly/several-files", test_several_files);
  g_test_add_func ("/assembly/time-range", test_time_range);
  return g_test_run ();
}
