/* Slices from markers, interrupts, system calls and function calls. */

#include "core/track/slice-track.h"
#include "tests/core/track/test-tracks.h"

#define DEEP 10000

typedef struct
{
  const char *name;
  const char *lines;
  const char *slices; /* each as name[start-end], after a '>' for each level of depth */
} Case;

static const Case cases[] = {
  {
      "markers/nested",
      "10 0 7 print buf=B|7|a|b\n"
      "20 1 7 print buf=B|7|inner\n"
      "25 0 8 print buf=E\n"
      "28 0 7 print buf=I|7|tap\n"
      "30 0 7 print buf=E|7\n"
      "30 0 7 print buf=B|7|next\n"
      "35 0 7 print buf=E|7|next\n"
      "40 0 7 print buf=E\n",
      "a|b[10-40] >inner[20-30] >>tap[28-28] >next[30-35]",
  },
  {
      "markers/unbalanced",
      "10 0 7 print buf=E\n"
      "20 0 7 print buf=B|7|open\n"
      "30 0 7 print buf=Enter idle\n"
      "40 0 7 print buf=B|pid|name\n"
      "50 0 7 print buf=rtapp_main: event=end\n"
      "60 0 7 print buf=trace_event_clock_sync: parent_ts=1.5\n",
      "open[20-60 open] print[30-30] print[40-40] rtapp_main[50-50]",
  },
  {
      "markers/async",
      "10 0 7 print buf=S|7|get|1\n"
      "20 0 7 print buf=S|7|get|2\n"
      "25 0 7 print buf=S|7|get|2\n"
      "26 0 7 print buf=F|9|get|1\n"
      "30 1 8 print buf=F|7|get|1\n"
      "40 0 7 print buf=S|7|get|3|arguments|category\n"
      "50 0 7 print buf=F|7|get|2\n"
      "60 0 7 print buf=F|7|get|2\n",
      "get[10-30] >get[20-50] get[40-60 open]",
  },
  {
      "markers/named-track",
      "10 0 7 print buf=G|7|net|12|1\n"
      "20 0 7 print buf=G|7|net|b|2\n"
      "25 0 7 print buf=N|7|net|ping\n"
      "30 0 7 print buf=H|7|net|12|1\n"
      "40 0 7 print buf=H|7|net|2\n",
      "12[10-30] >b[20-40] >>ping[25-25]",
  },
  {
      "markers/drivers",
      "10 0 7 dpu_tracing_mark_write pid=7 type=66 name=flip\n"
      "20 0 7 tracing_mark_write pid=7 trace_begin=1 trace_name=wait\n"
      "25 0 7 0 flag=1 name=zero pid=7\n"
      "26 0 7 0 flag=2\n"
      "30 0 7 tracing_mark_write pid=7 trace_begin=0 trace_name=wait\n"
      "40 0 7 dpu_tracing_mark_write pid=7 type=E\n",
      "flip[10-40] >wait[20-30] >>zero[25-26]",
  },
  {
      "markers/lost",
      "10 0 7 print buf=B|7|here\n"
      "11 1 8 print buf=B|8|elsewhere\n"
      "12 1 8 print buf=S|8|ended|1\n"
      "13 1 8 print buf=S|8|unended|1\n"
      "20 0 7 tick\n"
      "lost 0 5\n"
      "30 0 7 print buf=E\n"
      "40 1 8 print buf=E\n"
      "50 1 8 print buf=F|8|ended|1\n",
      "here[10-20 cut] elsewhere[11-40] ended[12-50] unended[13-20 cut]",
  },
  {
      "interrupts/nested",
      "10 0 7 softirq_entry vec=9\n"
      "20 0 7 local_timer_entry vector=236\n"
      "22 0 7 hrtimer_expire_entry now=1\n"
      "23 0 7 hrtimer_expire_exit now=1\n"
      "25 0 7 local_timer_exit vector=236\n"
      "30 0 7 softirq_exit vec=9\n"
      "40 1 0 irq_handler_entry irq=5 name=1000\n"
      "42 1 0 irq_handler_entry irq=6\n"
      "44 1 0 irq_handler_exit irq=6\n"
      "50 1 0 irq_handler_exit irq=5\n",
      "RCU[10-30] local_timer[20-25] 1000[40-50] >irq 6[42-44]",
  },
  {
      "interrupts/exit-missing",
      "5 0 7 softirq_exit vec=1\n"
      "10 0 7 softirq_entry vec=1\n"
      "20 0 7 softirq_entry vec=77\n"
      "30 0 7 softirq_exit vec=77\n"
      "40 0 7 irq_handler_entry name=a\n"
      "45 0 7 tick\n"
      "lost 0 1\n"
      "50 0 7 irq_handler_exit\n",
      "TIMER[10-10 cut] softirq 77[20-30] a[40-45 cut]",
  },
  {
      "syscalls/twins",
      "10 0 7 sys_enter_read __syscall_nr=0\n"
      "11 0 7 sys_enter id=0\n"
      "20 0 7 sys_exit_read\n"
      "21 0 7 sys_exit id=0\n"
      "30 0 7 sys_enter id=63\n"
      "31 0 7 sys_enter_newuname\n"
      "40 0 7 sys_exit id=63\n"
      "41 0 7 sys_exit_newuname\n"
      "50 0 7 sys_enter_rt_sigreturn\n"
      "51 0 7 sys_enter id=15\n"
      "60 0 7 sys_exit id=-1\n"
      "70 0 7 sys_enter id=1\n"
      "80 0 7 sys_exit id=1\n",
      "read[10-20] newuname[31-41] rt_sigreturn[50-60] syscall 1[70-80]",
  },
  {
      "syscalls/unbalanced",
      "5 0 7 sys_exit_clone\n"
      "10 0 7 sys_enter_read\n"
      "20 0 7 sys_exit_write\n"
      "30 0 7 sys_enter_exit_group\n"
      "40 0 7 sched_switch prev_state=Z next_pid=8\n"
      "50 0 8 sys_enter_pause\n"
      "60 0 8 tick\n",
      "read[10-10 cut] exit_group[30-40 cut] pause[50-60 open]",
  },
  {
      "functions/own-times",
      "10000 0 7 funcgraph_entry func=f depth=0\n"
      "20000 0 7 funcgraph_entry func=g depth=1\n"
      "30000 0 7 funcgraph_exit func=g depth=1 calltime=19000 rettime=29000\n"
      "40000 0 7 funcgraph_exit func=f depth=0 calltime=9000 rettime=39000\n",
      "f[9000-39000] >g[19000-29000]",
  },
  {
      "functions/other-clock",
      "10000 0 7 funcgraph_entry func=f depth=0\n"
      "40000 0 7 funcgraph_exit func=f depth=0 calltime=500000 rettime=529000\n",
      "f[10000-39000]",
  },
  {
      "functions/rounded-text",
      "1000 0 7 funcgraph_entry func=f\n"
      "2000 0 7 funcgraph_entry func=a duration=400\n"
      "2000 0 7 funcgraph_entry func=b duration=300\n"
      "4000 0 7 funcgraph_exit duration=2500\n",
      "f[1000-3500] >a[2000-2400] >b[2400-2700]",
  },
  {
      "functions/late-callee",
      "1000 0 7 funcgraph_entry func=f depth=0\n"
      "2000 0 7 funcgraph_entry func=a depth=1 duration=400\n"
      "3000 0 7 funcgraph_entry func=b depth=1 duration=300\n"
      "3000 0 7 funcgraph_exit depth=0 duration=1500\n",
      "f[1000-2500] >a[1800-2200] >b[2200-2500]",
  },
  {
      "functions/interrupted-on-exit",
      "1000 0 7 funcgraph_entry func=f depth=0\n"
      "1100 0 7 funcgraph_entry func=a depth=1 duration=400\n"
      "2000 0 7 funcgraph_entry func=irq depth=1 duration=5000\n"
      "7100 0 7 funcgraph_exit depth=0 duration=900\n",
      "f[1000-1900] >a[1100-1500] >irq[2000-7000]",
  },
  {
      "functions/interrupted-before-entry",
      "1000 0 7 funcgraph_entry func=irq depth=1 duration=5000\n"
      "6100 0 7 funcgraph_entry func=f depth=0\n"
      "6200 0 7 funcgraph_entry func=a depth=1 duration=400\n"
      "6800 0 7 funcgraph_exit depth=0 duration=5900\n",
      "f[1000-6900] >irq[1001-6001] >a[6200-6600]",
  },
  {
      "functions/only-returns",
      "5000 0 7 funcgraph_exit func=a depth=1 duration=3000\n"
      "6000 0 7 funcgraph_exit func=f depth=0 duration=3500\n"
      "7000 0 7 funcgraph_exit func=g depth=0 duration=1200\n",
      "f[2500-6000] >a[2501-5501] g[6000-7200]",
  },
  {
      "functions/return-address",
      "10 0 7 fgraph_retaddr_entry func=f depth=0\n"
      "30 0 7 funcgraph_exit depth=0\n",
      "f[10-30]",
  },
  {
      "functions/unbalanced",
      "5000 0 7 funcgraph_exit func=early depth=3 calltime=1000 rettime=4000\n"
      "10000 0 7 funcgraph_entry func=f depth=2\n"
      "11000 0 7 funcgraph_entry func=g depth=3\n"
      "20000 0 7 funcgraph_exit func=f depth=2\n"
      "21000 0 7 funcgraph_exit func=e depth=1\n"
      "30000 0 7 funcgraph_entry func=h depth=2000000000\n",
      ">>early[1000-4000] >f[10000-20000] >>g[11000-11000 cut] h[30000-30000 open]",
  },
  {
      "functions/interrupted-on-entry",
      "10000 0 7 funcgraph_entry func=f depth=0\n"
      "11000 0 7 funcgraph_entry func=irq depth=0\n"
      "15000 0 7 funcgraph_exit func=irq depth=0 calltime=11000 rettime=14000\n"
      "17000 0 7 funcgraph_entry func=g depth=1\n"
      "18000 0 7 funcgraph_exit func=g depth=1\n"
      "20000 0 7 funcgraph_exit func=f depth=0 calltime=10500 rettime=19000\n",
      "f[10500-19000] >irq[11000-14000] >g[17000-18000]",
  },
  {
      "functions/unknown-threads",
      "10 0 -1 funcgraph_entry func=f\n"
      "20 1 -1 funcgraph_entry func=g\n"
      "30 0 -1 funcgraph_exit\n"
      "40 1 -1 funcgraph_exit\n",
      "f[10-30] g[20-40]",
  },
};

static char *
describe_slices (const ThrTracks *tracks)
{
  static const char *const endings[] = {
    [THR_SLICE_CLOSED] = "", [THR_SLICE_OPEN] = " open", [THR_SLICE_CUT] = " cut"
  };
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  GString *text = g_string_new (NULL);
  ThrSlicePlace place;

  for (guint i = 0; i < tracks->slices->len; i++)
    thr_slice_cursor_add_track (cursor, g_ptr_array_index (tracks->slices, i));

  while (thr_slice_cursor_next (cursor, &place))
    g_string_append_printf (text, "%s%.*s%s[%d-%d%s]", text->len > 0 ? " " : "", (int) place.depth, ">>>>",
                            place.slice.name, (int) place.slice.start, (int) place.slice.end,
                            endings[place.slice.ending]);
  return g_string_free (text, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (test->lines);
  g_autofree char *slices = describe_slices (tracks);

  g_assert_cmpstr (slices, ==, test->slices);
}

static void
test_owners (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new ("10 0 7 print buf=B|7|a\n"
                                                      "20 1 8 softirq_entry vec=1\n"
                                                      "30 1 8 print buf=S|7|b|1\n");
  const ThrTrace *trace = tracks->trace;
  const ThrSliceTrack *async = g_ptr_array_index (tracks->slices, 1);

  g_assert_nonnull (thr_tracks_find_thread_slices (tracks, thr_test_find_task (trace, 7), &thr_marker_track));
  g_assert_null (thr_tracks_find_thread_slices (tracks, thr_test_find_task (trace, 8), &thr_marker_track));
  g_assert_nonnull (thr_tracks_find_cpu_slices (tracks, 1, &thr_softirq_track));
  g_assert_null (thr_tracks_find_cpu_slices (tracks, 1, &thr_irq_track));
  g_assert_null (thr_tracks_find_cpu_slices (tracks, 0, &thr_softirq_track));
  g_assert_cmpint (async->owner.kind, ==, THR_OWNER_PROCESS);
  g_assert_cmpint (async->owner.number, ==, 7);
  g_assert_cmpstr (async->name, ==, "b");
}

typedef struct
{
  const char *name;
  const char *begin, *end; /* a cookie follows each */
  gboolean first_ends_first;
} DeepCase;

static const DeepCase deep_cases[] = {
  { "markers", "print buf=B|7|a", "print buf=E|" },
  { "functions", "funcgraph_entry func=f", "funcgraph_exit func=f" },
  { "overlapping", "print buf=S|7|a|", "print buf=F|7|a|", TRUE },
};

/* DEEP slices are open at once. Then come many short ones at the bottom of them all,
 * for which a search of the stack or the rows would take minutes under a sanitizer. */
static void
test_deep (gconstpointer data)
{
  const DeepCase *test = data;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTracks) tracks = NULL;
  const ThrSliceTrack *track;
  int time = 0;

  for (int i = 0; i < DEEP; i++)
    g_string_append_printf (lines, "%d 0 7 %s%d\n", time++, test->begin, i);
  for (int i = 0; i < 4 * DEEP; i++)
    g_string_append_printf (lines, "%d 0 7 %s%d\n", time++, i % 2 == 0 ? test->begin : test->end, DEEP);
  for (int i = 0; i < 2 * DEEP; i++)
    g_string_append_printf (lines, "%d 0 7 %s%d\n", time++, test->end, i);

  tracks = thr_test_tracks_new (lines->str);
  g_assert_cmpuint (tracks->slices->len, ==, 1);
  track = g_ptr_array_index (tracks->slices, 0);
  g_assert_cmpuint (track->n_rows, ==, DEEP + 1);
  g_assert_cmpuint (track->n_slices, ==, 3 * DEEP);

  for (guint32 depth = 0; depth < DEEP; depth++)
    {
      ThrSlice slice = thr_slice_track_get (track, depth, 0);

      g_assert_cmpint (slice.start, ==, depth);
      g_assert_cmpint (slice.end, ==, test->first_ends_first ? 5 * DEEP + depth : 6 * DEEP - 1 - depth);
    }
}

static void
assert_rows_are_ordered (const ThrSliceTrack *track)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    {
      ThrTime previous_end = 0;

      g_assert_cmpuint (track->rows[depth].length, >, 0);
      for (guint32 i = 0; i < track->rows[depth].length; i++)
        {
          ThrSlice slice = thr_slice_track_get (track, depth, i);

          g_assert_cmpint (slice.start, >=, previous_end);
          g_assert_cmpint (slice.end, >=, slice.start);
          previous_end = slice.end;
        }
    }
}

/* Whatever the events, searching a row needs its slices in order and apart. */
static void
test_jumbled (void)
{
  static const char *const events[] = {
    "print buf=B|7|",
    "print buf=E|",
    "print buf=S|7|a|",
    "print buf=F|7|a|",
    "print buf=N|7|a|",
    "print buf=|",
    "irq_handler_entry irq=",
    "irq_handler_exit irq=",
    "softirq_entry vec=",
    "softirq_exit vec=",
    "sys_enter id=",
    "sys_exit id=",
    "sys_enter_a __syscall_nr=",
    "sys_exit_a ret=",
    "sys_exit_b ret=",
    "funcgraph_entry depth=",
    "funcgraph_entry duration=",
    "funcgraph_exit depth=",
    "funcgraph_exit duration=",
    "funcgraph_exit calltime=1 rettime=",
    "sched_switch prev_state=Z next_pid=",
    "sched_waking pid=",
  };
  static const gint64 numbers[] = { 0, 1, 2, 3, 7, 900, -1, THR_TIME_MAX, G_MAXINT64, G_MININT64 };

  for (guint seed = 1; seed <= 30; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GString) lines = g_string_new (NULL);
      g_autoptr (ThrTracks) tracks = NULL;

      for (int i = 0; i < 1500; i++)
        {
          int cpu = g_rand_int_range (rand, 0, 3);
          int pid = g_rand_int_range (rand, -1, 4);
          const char *event = events[g_rand_int_range (rand, 0, G_N_ELEMENTS (events))];

          if (g_rand_int_range (rand, 0, 60) == 0)
            g_string_append_printf (lines, "lost %d 1\n", cpu);
          g_string_append_printf (
              lines, "%d %d %d %s%lld\n", i / 2, cpu, pid, event,
              (long long) numbers[g_rand_int_range (rand, 0, seed % 2 ? 6 : G_N_ELEMENTS (numbers))]);
        }

      tracks = thr_test_tracks_new (lines->str);
      for (guint i = 0; i < tracks->slices->len; i++)
        assert_rows_are_ordered (g_ptr_array_index (tracks->slices, i));
    }
}

static void
test_recorded (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  ThrProgress progress = { 0 };
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, &progress, NULL, NULL);
  ThrTime softirq_time = 0, request_time = 0;
  ThrSlicePlace place;

  for (guint i = 0; i < tracks->slices->len; i++)
    thr_slice_cursor_add_track (cursor, g_ptr_array_index (tracks->slices, i));
  while (thr_slice_cursor_next (cursor, &place))
    {
      softirq_time += g_str_equal (place.slice.name, "SCHED") ? place.slice.end - place.slice.start : 0;
      request_time += g_str_equal (place.slice.name, "request") ? place.slice.end - place.slice.start : 0;
    }

  g_assert_cmpint (softirq_time, ==, 40850383);
  g_assert_cmpint (request_time, ==, 394065650);
  g_assert_cmpint (progress.steps_done, ==, THR_PROGRESS_STEPS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/slices/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (deep_cases); i++)
    {
      g_autofree char *path = g_strconcat ("/slices/deep/", deep_cases[i].name, NULL);

      g_test_add_data_func (path, &deep_cases[i], test_deep);
    }
  g_test_add_func ("/slices/owners", test_owners);
  g_test_add_func ("/slices/jumbled", test_jumbled);
  g_test_add_func ("/slices/recorded", test_recorded);
  return g_test_run ();
}
