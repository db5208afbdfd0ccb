/* Each statistic on a small trace whose answers can be worked out by eye. */

#include "tests/core/statistics/tables.h"

#define WHOLE G_MININT64, G_MAXINT64

/* clang-format off */
static const char schedule[] =
  SWITCH ("100 0", 0, "R", 7, "a")
  "102 0 7 sched/sched_process_exec pid=7 old_pid=7\n"
  "105 0 7 task/task_newtask pid=8 comm=b clone_flags=0x10000\n"
  "105 0 7 sched/sched_wakeup_new pid=8\n"
  SWITCH ("110 0", 7, "R", 8, "b")
  SWITCH ("120 1", 0, "R", 7, "a")
  SWITCH ("130 0", 8, "D", 0, "idle")
  SWITCH ("150 1", 7, "S", 0, "idle")
  WAKING ("160 0", 8)
  SWITCH ("164 0", 0, "R", 8, "b")
  SWITCH ("170 0", 8, "X", 0, "idle")
  "200 0 0 end\n";

static const char markers[] =
  MARK ("100 0", "B|7|outer")
  MARK ("110 0", "B|7|inner")
  MARK ("120 0", "E|7")
  MARK ("130 0", "B|7|inner")
  MARK ("160 0", "E|7")
  MARK ("200 0", "E|7")
  MARK ("210 0", "B|7|open")
  MARK ("300 0", "the end");

static const char levels[] =
  MARK ("100 0", "C|7|level|10")
  MARK ("110 0", "C|7|level|40")
  MARK ("130 0", "C|7|level|10")
  MARK ("200 0", "C|7|level|99");
/* clang-format on */

static void
test_tasks (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (schedule);
  const char *keys = "tid lifetime running runnable sleeping blocked switches preemptions migrations";

  assert_rows (compute (&thr_task_statistic, tracks, WHOLE), keys,
               "7 100 40 10 50 0 2 1 1\n8 65 26 9 0 30 2 0 0\n");
  assert_rows (compute (&thr_task_statistic, tracks, 120, 164), keys,
               "7 44 30 0 14 0 1 0 1\n8 44 10 4 0 30 0 0 0\n");
  assert_rows (compute (&thr_task_statistic, tracks, 170, 999), "tid sleeping", "7 30\n");
  assert_rows (compute (&thr_task_statistic, tracks, 500, 999), "tid", "");
  assert_rows (compute (&thr_process_statistic, tracks, WHOLE), "pid threads running switches", "7 2 66 4\n");
}

static void
test_places (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (schedule);
  g_autoptr (ThrTable) table = compute (&thr_task_statistic, tracks, 0, 140);
  const ThrPlace *place = thr_table_get_stored_row (table, 0);

  g_assert_cmpuint (place->task, ==, thr_test_find_task (tracks->trace, 7));
  g_assert_cmpint (place->start, ==, 120);
  g_assert_cmpint (place->end, ==, 140);
  g_assert_cmpint (thr_trace_get_entry_time (tracks->trace, place->entry), ==, 120);
}

static void
test_cpus_and_events (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (schedule);
  g_autoptr (ThrTracks) no_switches = thr_test_tracks_new (markers);

  assert_rows (compute (&thr_cpu_statistic, tracks, WHOLE), "cpu busy idle unknown load switches irq",
               "0 36 64 0 0.36 5 -\n1 30 50 20 0.375 2 -\n");
  assert_rows (compute (&thr_cpu_statistic, no_switches, WHOLE), "busy unknown load", "0 200 -\n");
  assert_rows (compute (&thr_event_statistic, tracks, 110, 164), "name count share",
               "sched_switch 4 0.8\nsched_waking 1 0.2\n");
}

static void
test_slices (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (markers);
  const char *keys = "name count total self mean max unfinished";

  assert_rows (compute (&thr_slice_statistic, tracks, WHOLE), keys,
               "outer 1 100 60 100 100 0\ninner 2 40 40 20 30 0\nopen 0 0 0 - - 1\n");
  assert_rows (compute (&thr_slice_statistic, tracks, 115, 141), keys,
               "outer 0 26 10 26 26 0\ninner 1 16 16 8 11 0\n");
}

static void
test_interrupts (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new ("100 0 7 irq/softirq_entry vec=1\n"
                                                      "110 0 7 irq/irq_handler_entry irq=3 name=disk\n"
                                                      "115 0 7 irq/irq_handler_exit irq=3\n"
                                                      "130 0 7 irq/softirq_exit vec=1\n");

  assert_rows (compute (&thr_interrupt_statistic, tracks, WHOLE), "name category total self",
               "TIMER softirq 30 25\ndisk irq 5 5\n");
  assert_rows (compute (&thr_cpu_statistic, tracks, 112, 999), "irq softirq", "3 18\n");
}

static void
test_counters (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (levels);
  const char *keys = "track samples min mean max";

  assert_rows (compute (&thr_counter_statistic, tracks, WHOLE), keys, "level 4 10 16 99\n");
  assert_rows (compute (&thr_counter_statistic, tracks, 110, 120), keys, "level 1 40 40 40\n");
  assert_rows (compute (&thr_counter_statistic, tracks, 120, 125), keys, "level 0 40 40 40\n");
  assert_rows (compute (&thr_counter_statistic, tracks, 0, 100), keys, "");
  assert_rows (compute (&thr_counter_value_statistic, tracks, WHOLE), "value time share",
               "10 80 0.8\n40 20 0.2\n");
}

static void
test_many_values (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (ThrTable) table = NULL;

  for (int i = 0; i <= 200; i++)
    g_string_append_printf (lines, MARK ("%d 0", "C|7|level|%d"), 10 * i, i);
  tracks = thr_test_tracks_new (lines->str);
  table = compute (&thr_counter_value_statistic, tracks, WHOLE);

  g_assert_cmpuint (table->rows->len, ==, 51);
  g_assert_cmpint (get_cell (table, 50, "value").kind, ==, THR_VALUE_NONE);
  g_assert_cmpint (get_cell (table, 50, "time").as_signed, ==, 1500);
}

static void
test_cancelled (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (schedule);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (thr_statistic_compute (thr_statistics[i], &(ThrStatisticsQuery){ tracks, WHOLE },
                                            cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void
test_preempted_softirq (void)
{
  /* clang-format off */
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (
    "100 0 7 softirq_entry vec=1\n"
    SWITCH ("110 0", 7, "R+", 8, "b")
    SWITCH ("500 0", 8, "S", 7, "a")
    "530 0 7 softirq_exit vec=1\n");
  /* clang-format on */

  assert_rows (compute (&thr_interrupt_statistic, tracks, WHOLE), "name count total self mean max",
               "TIMER 1 40 40 40 40\n");
  assert_rows (compute (&thr_cpu_statistic, tracks, WHOLE), "softirq", "40\n");
}

/* Only the followed task's time is known, which says nothing of the load. */
static void
test_followed_task (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("answers/follows-one-task.dat");
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);

  assert_rows (compute (&thr_cpu_statistic, tracks, WHOLE), "cpu load idle switches", "0 - 0 22\n1 - 0 2\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statistics/tasks", test_tasks);
  g_test_add_func ("/statistics/places", test_places);
  g_test_add_func ("/statistics/cpus-and-events", test_cpus_and_events);
  g_test_add_func ("/statistics/slices", test_slices);
  g_test_add_func ("/statistics/interrupts", test_interrupts);
  g_test_add_func ("/statistics/counters", test_counters);
  g_test_add_func ("/statistics/many-values", test_many_values);
  g_test_add_func ("/statistics/cancelled", test_cancelled);
  g_test_add_func ("/statistics/preempted-softirq", test_preempted_softirq);
  g_test_add_func ("/statistics/followed-task", test_followed_task);
  return g_test_run ();
}
