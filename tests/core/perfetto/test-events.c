/* ftrace events in every encoding, their order, their clocks and their gaps. */

#include "core/model/record.h"
#include "tests/core/perfetto/proto.h"

#define BUNDLE(fields) "1{ 1{ " fields " } }"
#define MARK(time) " 2{ 1:" #time " 2:7 3{ 2:'m' } }"
#define MARKED(time, cpu) #time " " #cpu " 7 print: tracing_mark_write: m\n"

/* A compact switch to task @pid, named "t", which the one before leaves sleeping. */
#define SWITCH_TO(time, pid) " 4{ 5:'t' 1[" #time "] 2[1] 3[" #pid "] 4[120] 6[0] }"
#define SWITCHED(time, from, to)                                                                             \
#time " 0 " #from " sched_switch: prev_comm=t prev_pid=" #from                                             \
        " prev_prio=120 prev_state=S ==> next_comm=t next_pid=" #to " next_prio=120\n"
#define SWITCHED_FROM_UNKNOWN(time, to)                                                                      \
#time " 0 -1 sched_switch: prev_state=S ==> next_comm=t next_pid=" #to " next_prio=120\n"

typedef struct
{
  const char *name;
  const char *file;
  const char *entries;
  guint n_gaps;
  const char *warning; /* a part of one; without it and without gaps, there must be none */
} Case;

/* clang-format off */
static const Case cases[] = {
  { "typed",
    BUNDLE ("2{ 4{ 7:-1 1:'a' 2:7 3:120 4:256 5:'b' 6:9 6:8 99:1 } 2:0 1:10 }"
            "2{ 1:11 2:8 20{ 1:'a' 2:7 3:120 4:1 5:2 } }"
            "2{ 1:12 2:8 13{ 1:4294967295 2:3 } }"
            "2{ 1:13 2:8 235{ 1:9 2:'b' 3:0x3d0f00 4:-1000 } }"
            "2{ 1:14 2:8 239{ 1:'b' 2:8 3:'b' 4:9 } }"
            "2{ 1:15 2:8 541{ 1:'mif' 2:4500000000 } }"
            "2{ 1:16 476{} } 1:3"),
    "10 3 7 sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=R+ ==> next_comm=b next_pid=8 next_prio=-1\n"
    "11 3 8 sched_waking: comm=a pid=7 prio=120 target_cpu=002\n"
    "12 3 8 cpu_idle: state=4294967295 cpu_id=3\n"
    "13 3 8 task_newtask: pid=9 comm=b clone_flags=3d0f00 oom_score_adj=-1000\n"
    "14 3 8 sched_process_fork: comm=b pid=8 child_comm=b child_pid=9\n"
    "15 3 8 devfreq_frequency: dev_name=mif freq=4500000000\n"
    "16 3 -1 hyp_enter: \n" },
  { "marker-ending",
    BUNDLE ("2{ 1:1 2:7 3{ 2{ <61 0a 62 0a 0a 00> } } }"),
    "1 0 7 print: tracing_mark_write: a\nb\n" },
  { "drivers-markers",
    BUNDLE ("2{ 1:1 2:7 348{ 1:7 4:'commit' 5:66 6:0 } }"
            "2{ 1:2 2:7 333{ 1:7 2:'fps' 3:67 4:-60 } }"
            "2{ 1:3 2:7 80{ 1:7 2:'commit' 3:0 } }"
            "2{ 1:4 2:7 331{ 1:4 2:'load' 3:7 4:5 } }"
            "2{ 1:5 2:7 349{ 1:7 5:1000 } }"),
    "1 0 7 tracing_mark_write: B|7|commit\n"
    "2 0 7 tracing_mark_write: C|7|fps|-60\n"
    "3 0 7 tracing_mark_write: E|7|commit\n"
    "4 0 7 0: C|7|load|5\n"
    "5 0 7 tracing_mark_write: pid=7 type=1000\n" },
  { "repeated-numbers",
    BUNDLE ("2{ 1:1 2:7 329{ 1:3 2:4 2[5 6] 2:7 } }"),
    "1 0 7 sys_enter: id=3 args={4,5,6,7}\n" },
  { "unknown-events",
    BUNDLE ("2{ 1:1 2:7 1000{ 1:5 2:'x' } } 2{ 1:2 2:7 70000{} }"),
    "1 0 7 unknown_1000: field_1=5 field_2=x\n2 0 7 unknown_70000: \n" },
  { "unknown-fields",
    "1{ 1{ 900:1 <fd 01 00 00 00 00> <f9 01 00 00 00 00 00 00 00 00> " MARK (1) " } 5000{ 1:1 } } 1{}",
    MARKED (1, 0) },
  { "old-generic",
    BUNDLE ("2{ 1:1 2:7 327{ 2{ 1:'dev_name' 3:'dsu' } 2{ 1:'freq' 5:-1 } 2{ 1:'load' 4:-2 } 1:'devfreq_frequency' } }"),
    "1 0 7 devfreq_frequency: dev_name=dsu freq=18446744073709551615 load=-2\n" },
  { "described-later",
    BUNDLE ("2{ 1:1 2:7 65536{ 1:-3 4:'x' } }")
    BUNDLE ("2{ 1:2 2:7 65536{ 2{ <01 02> } } }"
            "11{ 1:65536 3:'g' 2{ 1:'tick' 2{ 1:'n' 3:1 5:3 } 2{ 1:'b' 3:2 5:12 } 2{ 1:'s' 3:4 5:9 } } }"),
    "1 0 7 tick: n=-3 s=x\n2 0 7 tick: b={1,2}\n" },
  { "described-anew-by-an-appended-recording",
    BUNDLE ("2{ 1:1 2:7 65536{} } 11{ 1:65536 2{ 1:'first' } }")
    BUNDLE ("2{ 1:2 2:7 65536{} } 11{ 1:65536 2{ 1:'second' } }"),
    "1 0 7 first: \n2 0 7 second: \n" },
  { "symbols-follow-file-order",
    "1{ 1{ 2{ 1:30 2:7 58{ 1:1 2:1 } } } 13:1 12{ 26{ 1:1 2:'old' } } 10:2 }"
    "1{ 1{ 2{ 1:10 2:7 58{ 2:1 } } 2{ 1:11 2:7 58{ 2:2 } } } 13:1 12{ 26{ 1:1 2:'new' } } 10:2 }"
    "1{ 1{ 2{ 1:20 2:7 327{ 1:'timer' 2{ 1:'function' 5:1 } 2{ 1:'now' 5:1 } } } } 10:2 }"
    "1{ 1{ 2{ 1:40 2:7 18{ 1:5 2:1 3:0 } } } 10:3 }",
    "10 0 7 workqueue_execute_start: function=new\n"
    "11 0 7 workqueue_execute_start: function=2\n"
    "20 0 7 timer: function=new now=1\n"
    "30 0 7 workqueue_execute_start: work=1 function=old\n"
    "40 0 7 sched_blocked_reason: pid=5 iowait=0 caller=1\n" },

  { "compact",
    BUNDLE ("4{ 5:'w' 5:'t' 1[10 10] 2[1 1] 3[5 6] 4:120 4:120 6[1 1]"
            "   7[5 10 5] 8[9 9 9] 9[1 1 1] 10[98 98 98] 11[0 0 0] }" MARK (12)),
    "5 0 -1 sched_waking: comm=w pid=9 prio=98 target_cpu=001\n"
    SWITCHED_FROM_UNKNOWN (10, 5) MARKED (12, 0)
    "15 0 5 sched_waking: comm=w pid=9 prio=98 target_cpu=001\n"
    "20 0 5 sched_waking: comm=w pid=9 prio=98 target_cpu=001\n"
    SWITCHED (20, 5, 6) },
  { "compact-in-time-order",
    BUNDLE (SWITCH_TO (30, 3)) BUNDLE (SWITCH_TO (10, 1)) BUNDLE (SWITCH_TO (20, 2)),
    SWITCHED_FROM_UNKNOWN (10, 1) SWITCHED (20, 1, 2) SWITCHED (30, 2, 3) },
  { "waker-from-another-source",
    "1{ 1{ 4{ 5:'w' 7[15 10] 8[9 9] 9[0 0] 10[98 98] 11[0 0] } } 10:2 }"
    "1{ 1{ " SWITCH_TO (10, 1) " } 10:3 } 1{ 1{ " SWITCH_TO (20, 2) " } 10:3 }",
    SWITCHED_FROM_UNKNOWN (10, 1) "15 0 1 sched_waking: comm=w pid=9 prio=98 target_cpu=000\n"
    SWITCHED (20, 1, 2) "25 0 2 sched_waking: comm=w pid=9 prio=98 target_cpu=000\n" },
  { "compact-after-rename",
    BUNDLE (SWITCH_TO (10, 1) "2{ 1:11 2:1 236{ 2:'t' 3:'u' } }") BUNDLE (SWITCH_TO (20, 2)),
    SWITCHED_FROM_UNKNOWN (10, 1) "11 0 1 task_rename: oldcomm=t newcomm=u\n"
    "20 0 1 sched_switch: prev_comm=u prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=t next_pid=2 next_prio=120\n" },
  { "compact-arrays-differ",
    BUNDLE ("4{ 5:'t' 1[10 10] 2[1 1] 3[5] 4[120 120] 6[0 0] }"),
    SWITCHED_FROM_UNKNOWN (10, 5), 0, "damaged" },
  { "compact-name-out-of-range",
    BUNDLE ("4{ 5:'t' 1[10 10] 2[1 1] 3[5 6] 4[120 120] 6[0 1] }"),
    SWITCHED_FROM_UNKNOWN (10, 5), 0, "damaged" },
  { "equal-times",
    BUNDLE ("1:2" MARK (5)) BUNDLE ("2{ 1:5 2:7 24{ 1:1 } }") BUNDLE (MARK (1) MARK (5)),
    MARKED (1, 0) "5 0 7 softirq_entry: vec=1\n" MARKED (5, 0) MARKED (5, 2) },

  { "lost-events",
    BUNDLE (SWITCH_TO (10, 1)) BUNDLE ("3:1" SWITCH_TO (20, 2)),
    SWITCHED_FROM_UNKNOWN (10, 1) SWITCHED_FROM_UNKNOWN (20, 2), 1 },
  { "lost-events-in-empty-bundles",
    BUNDLE (MARK (1)) BUNDLE ("3:1") BUNDLE (MARK (2)) BUNDLE ("3:1"),
    MARKED (1, 0) MARKED (2, 0), 2 },
  { "first-packet-is-no-drop",
    "1{ 1{ 10:0 " MARK (1) " } 42:1 10:2 } 1{ 1{ 10:1 " MARK (2) " } 10:2 }",
    MARKED (1, 0) MARKED (2, 0) },
  { "dropped-packets",
    "1{ 1{ " MARK (1) " } 42:1 } 1{ 1{ 1:1 " MARK (2) " } } 1{ 1{ " MARK (3) " } 42:4 } 1{ 1{ 1:1 " MARK (4) " } }",
    MARKED (1, 0) MARKED (2, 1) MARKED (3, 0) MARKED (4, 1), 2 },
  { "ring-buffer",
    BUNDLE ("10:4" MARK (5)) BUNDLE ("1:1 9:8" MARK (9)),
    MARKED (5, 0) MARKED (9, 1), 2, "from 0.000000008 on" },
  { "stale-events",
    "1{ 8:50 69{ 2:1 } }" BUNDLE (MARK (1) MARK (60)),
    MARKED (1, 0) MARKED (60, 0), 1 },
  { "preserved-events",
    "1{ 8:50 69{ 2:1 } } 1{ 34{ 1:1 8:1 } }" BUNDLE (MARK (1) MARK (60)),
    MARKED (1, 0) MARKED (60, 0) },

  { "raw-clock-through-snapshots",
    BUNDLE ("5:4 6:100 7:5000" MARK (50) MARK (150) MARK (250))
    "1{ 6{ 1{ 1:5 2:100 } 1{ 1:6 2:1100 } } } 1{ 6{ 1{ 1:5 2:200 } 1{ 1:6 2:2200 } } }",
    MARKED (1050, 0) MARKED (1150, 0) MARKED (2250, 0) },
  { "raw-clock-without-snapshot", BUNDLE ("5:4 6:100 7:5000" MARK (150)), MARKED (5050, 0) },
  { "local-clock", BUNDLE ("5:3 6:100 7:5000" MARK (150)) BUNDLE ("5:3" MARK (160)), MARKED (5050, 0) MARKED (5060, 0) },
  { "other-timeline",
    "1{ 6{ 2:1 1{ 1:1 2:1700000000000000001 } 1{ 1:6 2:100 } } }" BUNDLE (MARK (102)),
    MARKED (1700000000000000003, 0) },
  { "unrelated-clock", BUNDLE ("5:2" MARK (150)), MARKED (150, 0), 0, "clock" },

  { "containers",
    "1{ 50zlib{ " BUNDLE (MARK (1)) BUNDLE (MARK (2)) " } }" BUNDLE (MARK (3))
    "1{ 133zstd{ " BUNDLE (MARK (4)) " } } 1{ 50gzip{ " BUNDLE (MARK (5)) " } }",
    MARKED (1, 0) MARKED (2, 0) MARKED (3, 0) MARKED (4, 0) MARKED (5, 0) },
  { "nested-container",
    "1{ 50zlib{ 1{ 50zlib{ " BUNDLE (MARK (1)) " } } " BUNDLE (MARK (2)) " } }", MARKED (2, 0), 1, "damaged" },
  { "broken-containers",
    BUNDLE (MARK (1)) "1{ 50:'junk' } 1{ 133:'junk' } 1{ 133{ <28 b5 2f fd> } }", MARKED (1, 0), 1, "3 damaged" },
  { "damaged-events",
    BUNDLE (MARK (1) "2{ 1:2 <0f> } 2{ 1:-1 3{} } 2{ 1:3 24{ <08> } }" MARK (4)) BUNDLE ("1:8192" MARK (5)),
    MARKED (1, 0) MARKED (4, 0), 0, "4 damaged" },
  { "damaged-packet", BUNDLE (MARK (1)) "1{ <0b> }" BUNDLE (MARK (2)), MARKED (1, 0) MARKED (2, 0), 1, "damaged" },
  { "cut", BUNDLE (MARK (1)) "<0a 10 0a>", MARKED (1, 0), 1, "within the packet at byte 15" },
  { "resume-at-marker",
    BUNDLE (MARK (1)) "<0a ff ff 7f>" BUNDLE (MARK (2))
    "1{ 36{ <82 47 7a 76 b2 8d 42 ba 81 dc 33 32 6d 57 a0 79> } }" BUNDLE (MARK (3)),
    MARKED (1, 0) MARKED (3, 0), 1, "damaged at byte 15" },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (ThrTrace) trace = proto_load (test->file);

  proto_assert_entries (trace, test->entries);
  g_assert_cmpuint (trace->gaps->len, ==, test->n_gaps);
  if (test->warning != NULL)
    proto_assert_message (trace->warnings, test->warning);
  else
    g_assert_cmpint (trace->warnings->len > 0, ==, test->n_gaps > 0);
}

static void
test_unknown_values_are_absent (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load (BUNDLE (SWITCH_TO (1, 5) "2{ 1:2 2:5 17{ 2:9 } } 2{ 1:3 2:5 238{ 2:5 } }"));
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  const struct
  {
    ThrEntryId entry;
    const char *field;
  } absent[] = { { 0, "prev_comm" }, { 0, "prev_pid" }, { 0, "prev_prio" }, { 1, "success" }, { 2, "tgid" } };

  for (gsize i = 0; i < G_N_ELEMENTS (absent); i++)
    {
      const ThrRecord *record = thr_record_reader_read (reader, absent[i].entry);
      const ThrField *field = thr_event_type_find_field (record->type, absent[i].field);

      g_assert_nonnull (field);
      g_assert_cmpint (thr_record_get_value (record, field).kind, ==, THR_VALUE_NONE);
    }
}

static void
test_waker_context (void)
{
  g_autoptr (ThrTrace) trace =
      proto_load (BUNDLE ("4{ 5:'w' 7[1 1 1] 8[9 9 9] 9[0 0 0] 10[1 1 1] 11[0 0 0] 12[1 9 17] }")
                      BUNDLE ("4{ 5:'w' 7[9] 8[9] 9[0] 10[1] 11[0] }"));
  const ThrContext contexts[] = { THR_CONTEXT_TASK, THR_CONTEXT_IRQ, THR_CONTEXT_SOFTIRQ,
                                  THR_CONTEXT_UNKNOWN };

  g_assert_cmpuint (trace->entries.length, ==, G_N_ELEMENTS (contexts));
  for (gsize i = 0; i < G_N_ELEMENTS (contexts); i++)
    g_assert_cmpint (thr_trace_get_entry_detail (trace, i) & THR_DETAIL_VALUE_MASK, ==, contexts[i]);
}

static void
test_leave_states (void)
{
  static const struct
  {
    const char *release;
    guint state;
    ThrLeaveState meaning;
  } states[] = {
    { "6.1.0-13", 0x100, THR_LEAVE_PREEMPTED }, { "4.19.113", 0x40, THR_LEAVE_SLEEPING },
    { "4.9.1", 0x1000, THR_LEAVE_PREEMPTED },   { "4.9.1", 0x40, THR_LEAVE_DEAD },
    { "4.4.0", 0x800, THR_LEAVE_PREEMPTED },    { "3.18", 0x82, THR_LEAVE_BLOCKED },
    { "4.14.1", 0x100, THR_LEAVE_PREEMPTED },   { "4.14.1", 0x1000, THR_LEAVE_PREEMPTED },
    { "", 0x100, THR_LEAVE_PREEMPTED },         { "", 0x800, THR_LEAVE_PREEMPTED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    {
      g_autofree char *file =
          g_strdup_printf (BUNDLE ("2{ 1:1 4{ 2:7 4:%u 6:8 } }") "1{ 45{ 1{ 3:'%s' 4:'aarch64' } } }",
                           states[i].state, states[i].release);
      g_autoptr (ThrTrace) trace = proto_load (file);

      g_assert_cmpint (thr_trace_get_entry_detail (trace, 0) & THR_DETAIL_VALUE_MASK, ==, states[i].meaning);
      g_assert_cmpstr (trace->cpus[0].source->architecture, ==, "aarch64");
    }
}

/* The name that a compact switch is restored with must not undo a rename from another CPU. */
static void
test_rename_from_elsewhere (void)
{
  g_autoptr (ThrTrace) trace = proto_load (BUNDLE (SWITCH_TO (10, 1)) BUNDLE (SWITCH_TO (20, 2))
                                               BUNDLE ("1:1 2{ 1:15 2:7 236{ 1:1 2:'t' 3:'u' } }"));

  g_assert_cmpstr (thr_trace_get_entry_task (trace, 2)->name, ==, "u");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/perfetto/events/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/perfetto/events/unknown-values-are-absent", test_unknown_values_are_absent);
  g_test_add_func ("/perfetto/events/waker-context", test_waker_context);
  g_test_add_func ("/perfetto/events/leave-states", test_leave_states);
  g_test_add_func ("/perfetto/events/rename-from-elsewhere", test_rename_from_elsewhere);
  return g_test_run ();
}
