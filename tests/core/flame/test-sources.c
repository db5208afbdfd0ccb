/* What each source of stacks weighs, what rules and ranges leave of it, and the way back to entries. */

#include "tests/core/flame/support.h"

#define SWITCH(task, pid, time, state, next, next_pid)                                                       \
  task "-" pid " [000] d..2. " time ": sched_switch: prev_comm=" task " prev_pid=" pid                       \
       " prev_prio=120 prev_state=" state " ==> next_comm=" next " next_pid=" next_pid " next_prio=120\n"

/* clang-format off */
static const char switches[] =
  SWITCH ("a", "1", "0.000100", "D", "b", "2")
  "a-1 [000] d..2. 0.000101: <stack trace>\n => schedule\n => vfs_read\n"
  "a-1 [000] d..2. 0.000102: <user stack trace>\n =>  <0000000000001104>\n"
  "b-2 [000] d..2. 0.000400: sched_waking: comm=a pid=1 prio=120 target_cpu=000\n"
  "b-2 [000] d..2. 0.000401: <stack trace>\n => try_to_wake_up\n"
  SWITCH ("b", "2", "0.000500", "R+", "a", "1")
  "b-2 [000] d..2. 0.000501: <stack trace>\n => preempt_schedule\n"
  SWITCH ("a", "1", "0.000900", "S", "b", "2");
/* clang-format on */

static void
assert_source (ThrTrace *trace,
               const char *name,
               ThrFilter *filter,
               ThrTime from,
               ThrTime to,
               const char *wanted)
{
  g_autoptr (ThrFlameProfile) profile = collect (trace, name, filter, from, to);

  assert_folded (profile->tree, wanted);
}

static void
assert_names (ThrTrace *trace, const char *wanted)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  g_autoptr (GPtrArray) sources = thr_flame_list_origins (trace, tracks);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < sources->len; i++)
    g_string_append_printf (names, "%s ", ((ThrFlameOrigin *) g_ptr_array_index (sources, i))->name);
  g_assert_cmpstr (g_strchomp (names->str), ==, wanted);
}

static void
test_stack_events (void)
{
  g_autoptr (ThrTrace) trace = load_string (switches);
  g_autoptr (ThrCallTree) tree = get_tree (trace);

  assert_names (trace, "stacks blocked");
  assert_folded (tree, "a;0x1104 1\na;vfs_read;schedule 1\nb;preempt_schedule 1\nb;try_to_wake_up 1\n");
  assert_source (trace, "stacks", NULL, 102000, 501000, "a;0x1104 1\nb;try_to_wake_up 1\n");
  g_assert_cmpint (thr_call_tree_get_frame (tree, find_node (tree, "a/vfs_read"))->kind, ==,
                   THR_FRAME_KERNEL);
  g_assert_cmpint (thr_call_tree_get_frame (tree, find_node (tree, "a/0x1104"))->kind, ==, THR_FRAME_USER);
}

/* Until the wake-up, not the next run; once, though it has two stacks; and not after preemption. */
static void
test_blocked (void)
{
  g_autoptr (ThrTrace) trace = load_string (switches);

  assert_source (trace, "blocked", NULL, 0, G_MAXINT64, "a;0x1104;vfs_read;schedule 300000\n");
  assert_source (trace, "blocked", NULL, 200000, 250000, "a;0x1104;vfs_read;schedule 50000\n");
  assert_source (trace, "blocked", NULL, 400000, G_MAXINT64, "");
}

static void
test_blocked_in_perf (void)
{
  g_autoptr (ThrTrace) trace =
      load_string ("a 1 [000] 0.000100: sched:sched_switch: a:1 [120] S ==> b:2 [120]\n"
                   "\tffffffff81000000 schedule+0x1 ([kernel.kallsyms])\n\n"
                   "b 2 [000] 0.000150: 9 cycles:k: \n\t10 spin\n\n"
                   "b 2 [000] 0.000160: 5 instructions: \n\t10 spin\n\n"
                   "b 2 [000] 0.000170: 1 cycles:u: \n\t10 spin\n\n"
                   "b 2 [000] 0.000300: sched:sched_switch: b:2 [120] R ==> a:1 [120]\n");

  assert_names (trace, "cycles instructions sched_switch blocked");
  assert_source (trace, "samples", NULL, 0, G_MAXINT64, "b;spin 10\n");
  assert_source (trace, "instructions", NULL, 0, G_MAXINT64, "b;spin 5\n");
  assert_source (trace, "blocked", NULL, 0, G_MAXINT64, "a;schedule 200000\n");
}

static void
test_self_time (void)
{
  g_autoptr (ThrTrace) markers = load_string ("a-1 [000] ..... 0.000010: tracing_mark_write: B|1|frame\n"
                                              "a-1 [000] ..... 0.000020: tracing_mark_write: B|1|draw\n"
                                              "a-1 [000] ..... 0.000050: tracing_mark_write: E|1\n"
                                              "a-1 [000] ..... 0.000060: tracing_mark_write: B|1|draw\n"
                                              "a-1 [000] ..... 0.000065: tracing_mark_write: E|1\n"
                                              "a-1 [000] ..... 0.000110: tracing_mark_write: E|1\n");
  g_autoptr (ThrTrace) calls = load_string ("# tracer: function_graph\n"
                                            "  1.000000 |   0)   a-1   |               |  vfs_read() {\n"
                                            "  1.000002 |   0)   a-1   |   3.000 us    |    copy();\n"
                                            "  1.000010 |   0)   a-1   | + 10.000 us   |  }\n");

  assert_source (markers, "markers", NULL, 0, G_MAXINT64, "a;frame 65000\na;frame;draw 35000\n");
  assert_source (markers, "markers", NULL, 40000, 62000, "a;frame 10000\na;frame;draw 12000\n");
  assert_source (markers, "markers", NULL, 70000, 80000, "a;frame 10000\n");
  assert_source (calls, NULL, NULL, 0, G_MAXINT64, "a;vfs_read 7000\na;vfs_read;copy 3000\n");
}

static const char samples[] = "a 1 [000] 1.0: cycles: \n\t1 copy\n\t1 read\n\n"
                              "b 2 [001] 2.0: cycles: \n\t1 copy\n\t1 write\n\n"
                              "a 1 [001] 3.0: cycles: \n\t1 read\n\n"
                              "a 1 [000] 4.0: cycles: \n\t1 lock\n\t1 copy\n\t1 read\n";

static void
assert_rule_leaves (ThrTrace *trace, ThrRule *owned_rule, const char *wanted)
{
  g_autoptr (ThrRule) rule = owned_rule;
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);

  assert_source (trace, NULL, filter, G_MININT64, G_MAXINT64, wanted);
}

static void
test_rules (void)
{
  g_autoptr (ThrTrace) trace = load_string (samples);
  const char *all = "a;read 1\na;read;copy 1\na;read;copy;lock 1\nb;write;copy 1\n";
  guint32 task = thr_trace_get_entry_task_id (trace, 0), cpu = 1, type = 0;

  assert_rule_leaves (trace, thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL, &task, 1),
                      "b;write;copy 1\n");
  assert_rule_leaves (trace, thr_rule_new (THR_RULE_CPU, THR_RULE_SHOW, THR_VISIBLE_ALL, &cpu, 1),
                      "a;read 1\nb;write;copy 1\n");
  assert_rule_leaves (trace,
                      thr_rule_new_time_range (THR_VISIBLE_ALL, 3 * THR_NS_PER_SECOND, 4 * THR_NS_PER_SECOND),
                      "a;read 1\n");
  assert_rule_leaves (trace, thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_TEXT, &task, 1), all);
  assert_rule_leaves (trace, thr_rule_new (THR_RULE_EVENT, THR_RULE_HIDE, THR_VISIBLE_ALL, &type, 1), all);
}

static void
test_several_ranges (void)
{
  g_autoptr (ThrTrace) sampled = load_string (samples);
  g_autoptr (ThrTrace) marked = load_string ("a-1 [000] ..... 1.0: tracing_mark_write: B|1|frame\n"
                                             "a-1 [000] ..... 5.0: tracing_mark_write: E|1\n");
  g_autoptr (ThrRule) early = thr_rule_new_time_range (THR_VISIBLE_ALL, 0, 2 * THR_NS_PER_SECOND);
  g_autoptr (ThrRule) late = thr_rule_new_time_range (THR_VISIBLE_ALL, 4 * THR_NS_PER_SECOND, G_MAXINT64);
  g_autoptr (ThrFilter) filter = thr_filter_new ((ThrRule *[]){ late, early, late }, 3);

  assert_source (sampled, NULL, filter, G_MININT64, G_MAXINT64, "a;read;copy 1\na;read;copy;lock 1\n");
  assert_source (marked, NULL, filter, G_MININT64, G_MAXINT64, "a;frame 2000000000\n");
}

static void
assert_entries (GArray *owned_entries, const char *wanted)
{
  g_autoptr (GArray) entries = owned_entries;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < entries->len; i++)
    thr_string_append_unsigned (text, g_array_index (entries, ThrEntryId, i));
  g_assert_cmpstr (text->str, ==, wanted);
}

static void
test_entries_of_frames (void)
{
  g_autoptr (ThrTrace) trace = load_string (samples);
  g_autoptr (ThrFlameProfile) profile = collect (trace, NULL, NULL, 0, G_MAXINT64);
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (profile->tree, NULL, NULL);
  ThrNodeId copy = find_node (profile->tree, "a/read/copy");

  assert_entries (thr_flame_profile_find_entries (profile, profile->tree, copy), "03");
  assert_entries (thr_flame_profile_find_entries (profile, reversed, find_node (reversed, "copy")), "01");
  assert_entries (thr_flame_profile_find_entries (profile, reversed, find_node (reversed, "copy/write")),
                  "1");
  assert_entries (thr_flame_profile_find_entries (profile, reversed, THR_NODE_ROOT), "0123");
  assert_entries (thr_flame_profile_find_entries_with_frame (profile, profile->tree->nodes[copy].frame),
                  "013");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame/stack-events", test_stack_events);
  g_test_add_func ("/flame/blocked", test_blocked);
  g_test_add_func ("/flame/blocked-in-perf", test_blocked_in_perf);
  g_test_add_func ("/flame/self-time", test_self_time);
  g_test_add_func ("/flame/rules", test_rules);
  g_test_add_func ("/flame/sources/several-ranges", test_several_ranges);
  g_test_add_func ("/flame/entries-of-frames", test_entries_of_frames);
  return g_test_run ();
}
