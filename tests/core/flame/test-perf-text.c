/* What `perf script` prints beside plain samples: any list of fields, its own switches, and losses. */

#include "core/track/scheduler.h"
#include "tests/core/flame/support.h"
#include "tests/support/test-trace.h"

#define N_FIELD_LISTS 1500

/* The names of -F, in the order in which perf prints them. */
enum
{
  GUEST,
  COMM,
  PID,
  TID,
  CPU,
  MISC,
  TOD,
  TIME,
  PERIOD,
  EVENT,
  FLAGS,
  ADDR,
  DATA_SRC,
  WEIGHT,
  CGROUP,
  SYMOFF,
  DSO,
  DSOFF,
  SRCLINE,
  REGS,
  BRSTACK,
  INSN,
  DISASM,
  PHYS_ADDR,
  PAGE_SIZES,
  IPC,
  SRCCODE,
  CALL_GRAPH, /* not a field: it was recorded with -g */
  N_FIELDS
};

typedef struct
{
  gboolean has[N_FIELDS];
  GString *text;
} Printer;

typedef struct
{
  const char *task;
  int pid, cpu;
  guint64 address;
  const char *function;
} Sample;

static const Sample samples[] = {
  { "mixer", 4100, 2, 0x55d0c0001124, "blend" },
  { "dd", 7, 0, 0x401124, "add" },
  { "Pool worker", 4194303, 11, 0xffffffff81003015, "std::array<int, 3>::at" },
};

G_GNUC_PRINTF (3, 4)
static void
print_if (Printer *self, guint field, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (self->has[field])
    g_string_append_vprintf (self->text, format, arguments);
  va_end (arguments);
}

static void
print_frame (Printer *self, char separator, guint64 address, const char *function)
{
  g_string_append_printf (self->text, "%c%16" G_GINT64_MODIFIER "x %s", separator, address, function);
  print_if (self, SYMOFF, "+0x24");
  print_if (self, DSO, " (/opt/my app (x86)/mixer%s)", self->has[DSOFF] ? "+0x1124" : "");
  print_if (self, SRCLINE, "\n  mixer.c:41");
}

static void
print_header (Printer *self, const Sample *sample, guint index)
{
  print_if (self, GUEST, "VM:%5d VCPU:%03d ", 900, 1);
  print_if (self, COMM, "%*s ", self->has[CALL_GRAPH] ? 0 : 16, sample->task);
  if (self->has[PID])
    print_if (self, TID, "%7d/%-7d ", 5, sample->pid);
  else
    print_if (self, TID, "%7d ", sample->pid);
  print_if (self, CPU, "[%03d] ", sample->cpu);
  print_if (self, MISC, "%-6s", "U");
  print_if (self, TOD, "2024-03-01 10:00:0%u.000200 ", index);
  print_if (self, TIME, "%5u.000200: ", 45 + index);
  print_if (self, PERIOD, "%10u ", 2500);
  print_if (self, EVENT, "cycles:u: ");
}

static void
print_sample (Printer *self, const Sample *sample, guint index)
{
  print_header (self, sample, index);
  print_if (self, FLAGS, "  %-21s ", "call");
  print_if (self, ADDR, "%16s", "7ffc12340040");
  print_if (self, DATA_SRC, "%16s %-60s", "10268100142", "|OP LOAD|LVL L1 hit|SNP None|LCK No|BLK  N/A");
  print_if (self, WEIGHT, "%16u%16u", 35, 0);
  print_if (self, CGROUP, " /user.slice");

  print_if (self, CALL_GRAPH, "\n");
  print_frame (self, self->has[CALL_GRAPH] ? '\t' : ' ', sample->address, sample->function);
  if (self->has[CALL_GRAPH])
    {
      g_string_append_c (self->text, '\n');
      print_frame (self, '\t', 0x1224, "main");
      g_string_append_c (self->text, '\n');
    }

  print_if (self, REGS, " ABI:2 %5s:0x1 %5s:0x7ffc12340000 ", "AX", "SP");
  print_if (self, BRSTACK, " 0x401130%s/0x401100%s/P/-/-/0 ", self->has[DSO] ? " (/opt/mixer)" : "",
            self->has[DSO] ? " (/opt/mixer)" : "");
  print_if (self, INSN, " ilen: 3 insn: 48 89 e5");
  print_if (self, DISASM, "\t\tmovq %%rsp, %%rbp");
  print_if (self, PHYS_ADDR, "%16s", "12345678");
  print_if (self, PAGE_SIZES, " 4K N/A");
  print_if (self, IPC, " \t IPC: 0.50 (100/200) ");
  g_string_append_c (self->text, '\n');
  print_if (self, SRCCODE, "|%-8d %s\n", 41, "  sum += gain * in[i];");
}

static void
choose_fields (Printer *self, GRand *rand)
{
  gboolean *has = self->has;

  for (guint field = 0; field < N_FIELDS; field++)
    has[field] = g_rand_int_range (rand, 0, field < FLAGS || field == CALL_GRAPH ? 2 : 5) == 0;

  has[GUEST] &= has[TID];

  /* The columns before the frame cannot be told from a header unless that ends in a colon. */
  if (!has[TIME] && !has[EVENT])
    has[FLAGS] = has[CGROUP] = has[ADDR] = has[DATA_SRC] = has[WEIGHT] = FALSE;
}

static void
check_samples (const Printer *printer, ThrTrace *trace)
{
  const gboolean *has = printer->has;
  g_autoptr (ThrFlameProfile) profile = collect (trace, NULL, NULL, G_MININT64, G_MAXINT64);
  g_autofree char *folded = fold (profile->tree);

  g_assert_cmpuint (trace->warnings->len, ==, 0);
  g_assert_cmpuint (trace->entries.length, ==, G_N_ELEMENTS (samples));
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *task = g_strdelimit (g_strdup (has[COMM] ? samples[i].task : "<...>"), " ", '_');
      g_autofree char *line = g_strdup_printf ("%s;%s%s %u\n", task, has[CALL_GRAPH] ? "main;" : "",
                                               samples[i].function, has[PERIOD] ? 2500 : 1);

      g_assert_nonnull (strstr (folded, line));
      g_assert_cmpint (thr_trace_get_entry_task (trace, i)->pid, ==, has[TID] ? samples[i].pid : -1);
      g_assert_cmpint (trace->cpus[thr_trace_get_entry_cpu (trace, i)].number, ==,
                       has[CPU] ? samples[i].cpu : 0);
      g_assert_cmpstr (thr_trace_get_entry_type (trace, i)->name, ==, has[EVENT] ? "cycles" : "sample");
      if (has[TIME] || has[TOD])
        g_assert_cmpint (thr_trace_get_entry_time (trace, i), ==,
                         ((has[TIME] ? 45 : 1709287200) + i) * THR_NS_PER_SECOND + 200000);
    }
}

static void
test_field_lists (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < N_FIELD_LISTS; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (ThrTrace) trace = NULL;
      Printer printer = { .text = text };

      choose_fields (&printer, rand);
      for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
        print_sample (&printer, &samples[i], i);

      g_test_message ("%s", text->str);
      trace = load_string (text->str);
      check_samples (&printer, trace);
    }
}

static void
test_stacks (void)
{
  static const char *const cases[][2] = {
    { "a 5 1.5: faults:           401000 table (/x)           401124 f (/x)\n", "a;f 1\n" },
    { "a 5 1.5: faults:           401000\n", "a 1\n" },
    { "a 5 1.5:            401124\n", "a;0x401124 1\n" },
    { "a 5 1.5: cycles:            401124 f (/x)g+0x1 (/x)/f+0x0 (/x)/M/-/-/2 \n", "a;f 1\n" },
    { "a 5 1.5: cycles:            401124 f (/x)\na 5 1.5: \tmetric: 0.5 insn per cycle\n", "a;f 1\n" },
    { "a 5 1.5: cycles:            401124 f (/x)\n\tf+4:\n\t0000000000401128\tinsn: 75 f8\t# PRED\n",
      "a;f 1\n" },
    { "a 5 1.5: branches: \n\t          401124 f (/x)\n =>           401100 g (/x)\n", "a;f 1\n" },
    { "a 5 1.5: 9 inst_retired:any_p:            401124 f(int, char) (/x)\n", "a;f(int, char) 9\n" },
    { "a 5 1.5: 9 mem:0x1000:rw:            401124 f\n", "a;f 9\n" },
    { "a 5 1.5: irq:softirq_entry: vec=1 ffffffff81003015 f ([kernel.kallsyms])\n", "a;f 1\n" },
    { "a 5 1.5: cycles:\n\t10 A::f->B::g->C::h+0x1\n\t20 p::operator->\n\t30 x->y (/x)\n\t40 fn() -> T\n",
      "a;fn() -> T;x->y;p::operator->;A::f;B::g;C::h 1\n" },
    { "a 5 1.5: cycles:\n\t10 A::f->B::g (/tmp/jitted-5-12.so)\n", "a;A::f;B::g 1\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTrace) trace = load_string (cases[i][0]);
      g_autoptr (ThrCallTree) tree = get_tree (trace);

      assert_folded (tree, cases[i][1]);
      g_assert_cmpuint (trace->warnings->len, ==, 0);
    }
}

static void
test_kinds_of_core (void)
{
  static const char *const sources[][2] = {
    { "cycles", "a;f 1\na;g 20\n" },          { "armv8_cortex_a55/cycles", "a;f 1\n" },
    { "armv9_cortex_x2/cycles", "a;g 20\n" }, { "cycles#2", "a;h 300\n" },
    { "instructions", "a;i 4000\n" },
  };
  g_autoptr (ThrTrace) trace = load_string ("a 5 1.1: 1 armv8_cortex_a55/cycles/P: 10 f\n"
                                            "a 5 1.2: 20 armv9_cortex_x2/cycles/P: 10 g\n"
                                            "a 5 1.3: 300 arm_dsu_0/cycles/: 10 h\n"
                                            "a 5 1.4: 4000 armv9_cortex_x2/instructions/P: 10 i\n");

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (ThrFlameProfile) profile = collect (trace, sources[i][0], NULL, G_MININT64, G_MAXINT64);

      assert_folded (profile->tree, sources[i][1]);
    }
}

static void
test_prose_is_refused (void)
{
  static const char *const texts[] = {
    "12.500000: main: started\n12.600000: 404 not found\n",
    "Shopping\n\t10 apples\n\t12 pears\n",
    "Warning:\nError:\n",
    "mixer.c:41: undefined reference\n",
    "0000000000001124 T blend\n0000000000001224 T main\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_null (load_text (thr_text_from_string (texts[i]), NULL));
}

#define SWITCH(previous, state, next)                                                                        \
  " sched:sched_switch: prev_comm=a prev_pid=" #previous " prev_prio=120 prev_state=" #state                 \
  " ==> next_comm=b next_pid=" #next " next_prio=120\n"
#define OWN " PERF_RECORD_SWITCH "
#define WIDE " PERF_RECORD_SWITCH_CPU_WIDE "

/* "PREVIOUS>NEXT@CPU" for each switch, with a letter for the state after the first. */
static char *
list_switches (const ThrTrace *trace)
{
  static const char *const states[] = {
    [THR_LEAVE_UNKNOWN] = "",   [THR_LEAVE_RUNNABLE] = "R", [THR_LEAVE_PREEMPTED] = "R+",
    [THR_LEAVE_SLEEPING] = "S", [THR_LEAVE_BLOCKED] = "D",  [THR_LEAVE_DEAD] = "X"
  };
  GString *list = g_string_new (NULL);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      ThrTaskId next = thr_trace_get_entry_subject (trace, entry);

      g_assert_cmpint (thr_trace_get_entry_type (trace, entry)->role, ==, THR_ROLE_SWITCH);
      g_string_append_printf (list, "%s%d%s>%d@%u", entry > 0 ? " " : "",
                              thr_trace_get_entry_task (trace, entry)->pid,
                              states[thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_VALUE_MASK],
                              next != THR_TASK_NONE ? trace->tasks[next].pid : -1,
                              trace->cpus[thr_trace_get_entry_cpu (trace, entry)].number);
    }
  return g_string_free (list, FALSE);
}

static void
test_switches (void)
{
  /* clang-format off */
  static const char *const cases[][2] = {
    { "a 5 [1] 1.1:" OWN "OUT        \n"
      "a 5 [2] 1.2:" OWN "IN         \n"
      "a 5 [2] 1.3:" OWN "OUT preempt\n"
      "b 6 [2] 1.4:" OWN "IN         \n", "5S>-1@1 -1>5@2 5R+>-1@2 -1>6@2" },
    { "a 5 [1] 1.1:" SWITCH (5, D, 6)
      "a 5 [1] 1.2:" OWN "OUT\n"
      "b 6 [1] 1.3:" OWN "IN\n"
      "b 6 [1] 1.4:" SWITCH (6, S, 0)
      "b 6 [1] 1.5:" OWN "OUT\n"
      "b 6 [1] 1.6:" OWN "IN\n", "5D>6@1 6S>0@1 -1>6@1" },
    { "b 6 [1] 1.0:" WIDE "IN           prev pid/tid:     4/4    \n"
      "b 6 [1] 1.1:" WIDE "OUT preempt  next pid/tid:     7/8    \n"
      "swapper 0 [2] 1.2:" WIDE "OUT preempt  next pid/tid:     5/5    \n"
      "c 8 [1] 1.3:" WIDE "IN           prev pid/tid:     6/6    \n"
      "a 5 [2] 1.4:" WIDE "IN           prev pid/tid:     0/0    \n", "4>6@1 6R+>8@1 0R+>5@2" },
    { ":-1 -1 [1] 1.1:" SWITCH (5, X, 0)
      ":-1 -1 [1] 1.2:" WIDE "OUT          next pid/tid:     0/0    \n"
      "swapper 0 [1] 1.3:" WIDE "IN           prev pid/tid:    -1/-1   \n", "5X>0@1" },
    { "swapper 0 1.1:" SWITCH (0, R, 5)
      "swapper 0 1.2:" SWITCH (0, R, 6)
      "a 5 1.3:" OWN "IN\n"
      "b 6 1.4:" OWN "IN\n"
      "a 5 1.5:" OWN "OUT\n", "0R>5@0 0R>6@0 5S>-1@0" },
    { "a 5 [1] 1.1:" SWITCH (5, S, 6)
      "b 6 [1] 1.2: PERF_RECORD_LOST lost 9\n"
      "b 6 [1] 1.3:" OWN "IN\n", "5S>6@1 -1>6@1" },
    { "a 5 [1]" WIDE "OUT          next pid/tid:     6/6    \n", "5S>6@1" },
    { "       a     5   3    1.100000:" SWITCH (5, S, 6), "5S>6@3" },
    { SWITCH (5, S, 6), "5S>6@0" },
    { "[003]     1.100000:" SWITCH (5, S, 6), "5S>6@3" },
  };
  /* clang-format on */

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTrace) trace = load_string (cases[i][0]);
      g_autofree char *switches = list_switches (trace);

      g_assert_cmpstr (switches, ==, cases[i][1]);
    }
}

/* How long a thread of a file in data/stacks is in @state. */
static ThrTime
sum_state (const char *name, gint32 pid, ThrThreadState state)
{
  g_autofree char *path = g_build_filename ("stacks", name, NULL);
  g_autoptr (ThrTrace) trace = thr_test_load (path);
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  ThrTaskId task = thr_trace_find_task (trace, trace->cpus[0].source, pid, trace->end);
  ThrTime sum = 0;

  for (guint32 i = 0; i < states->threads[task].length; i++)
    {
      ThrThreadSpan span = thr_thread_states_get (states, task, i);

      sum += span.state == state ? span.end - span.start : 0;
    }
  return sum;
}

static void
test_thread_states (void)
{
  g_assert_cmpint (sum_state ("perf_one_program_switch_records.perf", 4100, THR_THREAD_RUNNING), ==,
                   1800000000);
  g_assert_cmpint (sum_state ("perf_one_program_switch_records.perf", 4100, THR_THREAD_SLEEPING), ==,
                   200000000);
  g_assert_cmpint (sum_state ("perf_one_program_switches.perf", 4100, THR_THREAD_SLEEPING), ==, 0);
  g_assert_cmpint (sum_state ("perf_switches_no_cpu.perf", 4101, THR_THREAD_RUNNING), ==, 10000000);
  g_assert_cmpint (sum_state ("perf_switches_no_cpu.perf", 4102, THR_THREAD_RUNNING), ==, 20000000);
}

static void
test_missing_columns (void)
{
  g_autoptr (ThrTrace) no_cpu = load_string ("a 5 1.1:" SWITCH (5, S, 6));
  g_autoptr (ThrTrace) no_time = load_string ("a 5 [1]" SWITCH (5, S, 6));

  g_assert_true (no_cpu->cpus[0].source->lacks_cpus);
  g_assert_false (no_cpu->cpus[0].source->counts_ticks);
  g_assert_false (no_time->cpus[0].source->lacks_cpus);
  g_assert_true (no_time->cpus[0].source->counts_ticks);
}

static void
test_losses (void)
{
  static const struct
  {
    const char *line;
    guint n_gaps;
    guint64 n_lost;
    ThrNarrowing narrowing;
  } cases[] = {
    { "a 5 [1] 1.3: PERF_RECORD_LOST lost 33", 1, 33 },
    { "a 5 [1] PERF_RECORD_LOST lost 33", 1, 33 },
    { "PERF_RECORD_LOST lost 33", 2, 33 },
    { " instruction trace error type 1 time 1.3 cpu 1 pid 5 tid 5 ip 0 code 8: Lost trace data", 1 },
    { "Processed 1000 events and lost 5 chunks!", .narrowing = THR_NARROWED_BY_FILTER },
    { "Processed 1000 samples and lost 12.50%!", .narrowing = THR_NARROWED_BY_FILTER },
    { "Processed 1000 events and lost 1 chunks!\na 5 [1] 1.3: PERF_RECORD_LOST lost 33", 1, 33 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "b 6 [0] 1.1: cycles:\na 5 [1] 1.2: cycles:\n%s\na 5 [1] 1.4: cycles:\n", cases[i].line);
      g_autoptr (ThrTrace) trace = load_string (text);

      g_assert_cmpuint (trace->entries.length, ==, 3);
      g_assert_cmpuint (trace->warnings->len, ==, 1);
      g_assert_cmpuint (trace->gaps->len, ==, cases[i].n_gaps);
      g_assert_cmpuint (thr_trace_count_lost_events (trace), ==, cases[i].n_lost);
      g_assert_cmpint (trace->cpus[0].source->narrowing, ==, cases[i].narrowing);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-text/field-lists", test_field_lists);
  g_test_add_func ("/perf-text/stacks", test_stacks);
  g_test_add_func ("/perf-text/kinds-of-core", test_kinds_of_core);
  g_test_add_func ("/perf-text/prose-is-refused", test_prose_is_refused);
  g_test_add_func ("/perf-text/switches", test_switches);
  g_test_add_func ("/perf-text/thread-states", test_thread_states);
  g_test_add_func ("/perf-text/missing-columns", test_missing_columns);
  g_test_add_func ("/perf-text/losses", test_losses);
  return g_test_run ();
}
