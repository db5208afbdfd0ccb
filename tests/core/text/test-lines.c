/* Spellings that the cases in data/text do not have, each with the entries that it gives. */

#include "core/import/formats.h"
#include "tests/core/text/support.h"

#define AT "a-1 [000] 1: "
#define GRAPH "# tracer: function_graph\n"

typedef struct
{
  const char *name;
  Description parts;
  const char *text;
  const char *entries;
  const char *warning;
} Example;

/* clang-format off */
static const Example examples[] = {
  { "rt-app", DESCRIBE_FIELDS,
    "rt-app-21908 [001] 4470442.464974: print: tracing_mark_write.10e87ffbd993ed977ebcbff93a794b6d: rtapp_main: event=end",
    "4470442464974000 1 21908 rtapp_main ip='tracing_mark_write.10e87ffbd993ed977ebcbff93a794b6d' buf='rtapp_main: event=end'" },
  { "exact-times", 0,
    "a-1 [000] 1.000001: x: \na-1 [000] 4470442.464976: x: \na-1 [000] 8388608.000003: x: \n",
    "1000001000 0 1 x\n4470442464976000 0 1 x\n8388608000003000 0 1 x" },
  { "out-of-range", 0,
    AT "x: \na-1 [8192] 1: x: \na-2147483648 [000] 1: x: \na-1 [000] 9999999999.0: x: \n" AT "y: \n" AT "z: \n",
    "1 0 1 x\n1 0 1 y\n1 0 1 z", "3 lines could not be read, and were left out; the first is line 2" },
  { "cut-after-marker", DESCRIBE_INFO,
    AT "tracing_mark_write: whole\n           mixer-41", "1 0 1 print | whole", "line 2" },
  { "padded-lines", DESCRIBE_INFO,
    AT "0: one  \ntwo \n" AT "x: y=1  \n", "1 0 1 print | one\\ntwo\n1 0 1 x | y=1" },
  { "spaces-in-marker", DESCRIBE_INFO, AT "0:  one \n" AT "0: two\n", "1 0 1 print |  one \n1 0 1 print | two" },
  { "system-calls", DESCRIBE_FIELDS,
    AT "sys_read(fd: a, buf: 7ffd0000, count: 0x200)\n" AT "sys_read -> 0xfffffffffffffffe\n" AT "sys_getpid()\n"
    AT "sys_exit_read:   __syscall_nr=0 ret=0x10\n" AT "sys_enter: NR 59 (7, 0)\n" AT "sys_exit: NR 59 = -2\n"
    AT "sys_read <-tracesys\n",
    "1 0 1 sys_enter_read fd=10 buf=2147287040 count=512\n1 0 1 sys_exit_read ret=-2\n1 0 1 sys_enter_getpid\n"
    "1 0 1 sys_exit_read ret=16 __syscall_nr=0\n1 0 1 sys_enter id=59 args='(7, 0)'\n1 0 1 sys_exit id=59 ret=-2\n"
    "1 0 1 function ip='sys_read' parent_ip='tracesys'" },
  { "functions", DESCRIBE_FIELDS,
    AT "f\n" AT "f+0x0/0x90 [widget] <-g+0x12/0x40\n" AT "function:      f <-- g\n" AT "function:  ip=f parent_ip=g\n",
    "1 0 1 function ip='f'\n1 0 1 function ip='f' parent_ip='g'\n1 0 1 function ip='f' parent_ip='g'\n"
    "1 0 1 function ip='f' parent_ip='g'" },
  { "habits", DESCRIBE_FIELDS,
    AT "a: dev = 8, name = 12, ret = -1\n" AT "b: dev 8,1 ino 77 ret -2\n" AT "c: expires=5 [timeout=1] load=0.5\n"
    AT "d: (f+0x0/0x9) path=\"/a b=c\" mask=ARRAY[0f, 00]\n" AT "e: timer=0000000012345678 empty= last=x y\n",
    "1 0 1 a dev=8 name='12' ret=-1\n1 0 1 b dev='8,1' ino=77 ret=-2\n1 0 1 c expires=5 timeout=1 load=0.5\n"
    "1 0 1 d path='/a b=c' mask={15,0}\n1 0 1 e timer='0000000012345678' empty='' last='x y'" },
  { "names-in-fields", DESCRIBE_FIELDS,
    AT "sched_waking: comm=x ==> pid=1 pid=136 prio=120 target_cpu=000\n"
    AT "sched_wakeup: w:3 [120] S:7 [99] success=1 CPU:002\n"
    AT "sched_process_exit: comm=ARRAY[61, 20, 62, 00, 07] pid=7 prio=120\n"
    AT "sched_process_fork: comm=12 pid=1 child_comm=12 child_pid=9\n"
    AT "task_newtask: pid=9 comm=12 clone_flags=10000 oom_score_adj=0\n",
    "1 0 1 sched_waking comm='x ==> pid=1' pid=136 prio=120 target_cpu=0\n"
    "1 0 1 sched_wakeup comm='w:3 [120] S' pid=7 prio=99 success=1 target_cpu=2\n"
    "1 0 1 sched_process_exit comm='a b' pid=7 prio=120\n"
    "1 0 1 sched_process_fork parent_comm='12' parent_pid=1 child_comm='12' child_pid=9\n"
    "1 0 1 task_newtask pid=9 comm='12' clone_flags=65536 oom_score_adj=0" },
  /* 0x2 is preempted, 0x3 sleeping and 0x6 dead. */
  { "states", DESCRIBE_DETAIL,
    AT "sched_switch: a:1 [120] W ==> b:2 [120]\n"
    AT "sched_switch: prev_comm=a prev_pid=1 prev_prio=1 prev_state=64 next_comm=b next_pid=2 next_prio=1\n"
    AT "sched_switch: prev_comm=a prev_pid=1 prev_prio=1 prev_state=4096 next_comm=b next_pid=2 next_prio=1\n",
    "1 0 1 sched_switch [ 2 0x3]\n1 0 1 sched_switch [ 2 0x6]\n1 0 1 sched_switch [ 2 0x2]", "Switches are missing" },
  { "note-after-switch", DESCRIBE_DETAIL, AT "sched_switch: a:1 [120] S ==> b:2 [120] <- look here\n",
    "1 0 1 sched_switch [ 2 0x3]" },
  /* 0x1 is a task, 0x2 a softirq and 0x3 an interrupt. */
  { "contexts", DESCRIBE_DETAIL,
    "a-1 [000] d..2. 1: sched_waking: b:2 [1] CPU:0\na-1 [000] d.s2 1: sched_waking: b:2 [1] CPU:0\n"
    "a-1 [000] dNLh411 1: sched_waking: b:2 [1] CPU:0\na-1 [000]-0x9 1: sched_waking: b:2 [1] CPU:0\n",
    "1 0 1 sched_waking [ 2 0x1]\n1 0 1 sched_waking [ 2 0x2]\n1 0 1 sched_waking [ 2 0x3]\n1 0 1 sched_waking [ 2 0x3]" },
  { "instances", DESCRIBE_DETAIL | DESCRIBE_TASK_NAME,
    "cpus=2\nio: CPU:1 [4 EVENTS DROPPED]\n               a-1 [001] 1: x: \n               a-1 [001] 2: x: \n"
    "io:        a-1     1d.h1. 3: x: \nio: a-name-that-overflows-2 [001] 4: x: \n",
    "1 1 1 x (a) [io -1 0x80]\n2 1 1 x (a) [ -1 0]\n3 1 1 x (a) [io -1 0]\n4 1 2 x (a-name-that-overflows) [io -1 0]", "lost" },
  { "loss-of-another-instance", DESCRIBE_DETAIL, "cpus=2\nio: CPU:1 [LOST 4 EVENTS]\n               a-1 [001] 1: x: \n",
    "1 1 1 x [ -1 0]", "lost" },
  { "prints", DESCRIBE_DETAIL | DESCRIBE_INFO,
    "cpus=1\n" AT "print:                widget_poll: not a marker\n" AT "tracing_mark_write:   B|1|vendor\n"
    AT "print:                tracing_mark_write:   indented\n",
    "1 0 1 print [ -1 0] | widget_poll: not a marker\n1 0 1 print [ -1 0x1] | B|1|vendor\n1 0 1 print [ -1 0x1] |   indented" },
  { "stacks", DESCRIBE_INFO,
    AT "<stack trace>\n => f+0x1/0x9 [widget] <ffffffff81000000>\n => g\n" AT "<user stack trace>\n =>  <00007f3a5c2e41b7>\n"
    AT "kernel_stack:   <stack trace >\n=> f (ffffffff81000000)\n" AT "kernel_stack: \t=> f\n\t=> g\n" AT "kernel_stack: f <= g\n",
    "1 0 1 kernel_stack | f <= g\n1 0 1 user_stack | 0x7f3a5c2e41b7\n1 0 1 kernel_stack | f\n"
    "1 0 1 kernel_stack | f <= g\n1 0 1 kernel_stack | f <= g" },
  { "kernel-log", DESCRIBE_INFO,
    "[   91.204500] Dumping ftrace buffer:\n[   91.204501] ---------------------------------\n"
    "<0>[   91.204600][  T12]   <idle>-0       1d.h1. 900us+: thing: x=1\n"
    "Nov 14 22:13:20 board kernel: [   91.204601]        a-1       0..... 950us : tracing_mark_write: one\n"
    "[   91.204602] two\n[   91.204603] ---------------------------------\n[   91.204700] Kernel panic\n",
    "900000 1 0 thing | x=1\n950000 0 1 print | one\\ntwo" },
  { "log-after-boot-loader", DESCRIBE_TASK_NAME,
    "U-Boot\nDRAM: 1 GiB\nStarting kernel\nlogin:\n[ 9.000001] Dumping ftrace buffer:\n[ 9.000002]      a-1   0..... 5us : x: \n",
    "5000 0 1 x (a)" },
  { "log-in-event", DESCRIBE_INFO,
    "a-1 [000] 1: console: [    9.000001] one\na-1 [000] 2: console: board kernel: at 10:00:00 two\n",
    "1 0 1 console | [    9.000001] one\n2 0 1 console | board kernel: at 10:00:00 two" },
  { "file-in-marker", DESCRIBE_INFO, "cpus=1\n" AT "0: found\nhost: cpus=4\n", "1 0 1 print | found\\nhost: cpus=4" },
  { "wakeup-tracer", DESCRIBE_FIELDS,
    "  <idle>-0  3dNh4  1us+:      0:120:R   + [003]  2389: 94:R sleep 2\n"
    "  <idle>-0  3d..3  9us : context_switch:   0:120:0  ==> 2389:94:0 [003]\n"
    "  <idle>-0  3d..3 10us : wakeup:   0:120:0  ==+ 2389:94:1 [002]\n"
    "   11 us |   3)  <idle>-0  |  d..3 |               |  /*       0:120:S ==> [003]    2389: 94:R sleep */\n",
    "1000 3 0 wakeup prev_pid=0 prev_prio=120 prev_state='R' next_cpu=3 next_pid=2389 next_prio=94 next_state='R' next_comm='sleep 2'\n"
    "9000 3 0 context_switch prev_pid=0 prev_prio=120 prev_state=0 next_pid=2389 next_prio=94 next_state=0 next_cpu=3\n"
    "10000 3 0 wakeup prev_pid=0 prev_prio=120 prev_state=0 next_cpu=2 next_pid=2389 next_prio=94 next_state=1\n"
    "11000 3 0 context_switch prev_pid=0 prev_prio=120 prev_state='S' next_pid=2389 next_prio=94 next_state='R' next_cpu=3 next_comm='sleep'", "A switch is missing" },
  /* 0x3 is an interrupt, and 0x1 runnable. */
  { "wakeup-tracer-roles", DESCRIBE_DETAIL,
    "  <idle>-0  3dNh4  1us+:      0:120:R   + [003]  2389: 94:R sleep\n"
    "  <idle>-0  3d..3  9us :      0:120:R ==> [003]  2389: 94:R sleep\n",
    "1000 3 0 wakeup [ 2389 0x3]\n9000 3 0 context_switch [ 2389 0x1]" },
  { "timerlat", DESCRIBE_FIELDS,
    AT "#123456 context user-ret timer_latency 1234567890 ns\n" AT "timerlat:   seq:7\tcontext:1\ttimer_latency:932\n",
    "1 0 1 timerlat seqnum=123456 context=2 timer_latency=1234567890\n1 0 1 timerlat seqnum=7 context=1 timer_latency=932" },
  { "osnoise", DESCRIBE_FIELDS,
    AT "1000000          0 100.00000       1      2      3      4      5      6\n"
    AT "osnoise:    noise:9\tmax_sample:1\thw:2\tnmi:3\tirq:4\tsoftirq:5\tthread:6\n" AT "1 2 3 4 5 6 7 8 9\n",
    "1 0 1 osnoise runtime=1000000 noise=0 max_sample=1 hw_count=2 nmi_count=3 irq_count=4 softirq_count=5 thread_count=6\n"
    "1 0 1 osnoise noise=9 max_sample=1 hw_count=2 nmi_count=3 irq_count=4 softirq_count=5 thread_count=6\n1 0 1 unknown" },
  { "hwlat", DESCRIBE_FIELDS,
    AT "#1     inner/outer(us):   14/11    ts:1581527483.043066000 count:6\n"
    AT "#2     inner/outer(us):   12/9     ts:1581527484.000000009 count:1 nmi-total:4 nmi-count:2\n"
    AT "#3     inner/outer(us):   12/9     ts:1581527485.000000009 nmi-count:2\n"
    AT "hwlat:   cnt:4\tts:1581527486.0000000009\tinner:12\touter:9\tcount:1\tnmi-ts:4\tnmi-count:2\n",
    "1 0 1 hwlat seqnum=1 duration=14 outer_duration=11 tv_sec=1581527483 tv_nsec=43066000 count=6 nmi_total_ts=0 nmi_count=0\n"
    "1 0 1 hwlat seqnum=2 duration=12 outer_duration=9 tv_sec=1581527484 tv_nsec=9 count=1 nmi_total_ts=4 nmi_count=2\n"
    "1 0 1 hwlat seqnum=3 duration=12 outer_duration=9 tv_sec=1581527485 tv_nsec=9 nmi_total_ts=0 nmi_count=2\n"
    "1 0 1 hwlat seqnum=4 duration=12 outer_duration=9 tv_sec=1581527486 tv_nsec=9 count=1 nmi_total_ts=4 nmi_count=2" },
  { "fields-option", DESCRIBE_FIELDS,
    AT "a: timer=0xffff8eb97e021ef8 (-124547642548488) function=tick+0x0/0x170 [mod] (-2062698496) prio=0xffffffff (-1)\n"
    AT "b: armed=(1) kind='R'(82) reason=(0xffffffff82a4b3c0:Start switch) name=cpu (3) mask=0x10 (3)\n"
    AT "sched_waking: comm=x pid=0x1 (1) pid=0x88 (136) prio=0x78 (120) target_cpu=0x2 (2)\n"
    AT "sys_enter_write: __syscall_nr=0x1 (1) fd=0x3 (3) __buf_val=a fd=9\n" AT "sys_exit_write: __syscall_nr=0x1 (1) ret=0xfffffffffffffff7 (-9)\n",
    "1 0 1 a timer=18446619526067003128 function='tick' prio=-1\n"
    "1 0 1 b armed=1 kind=82 reason='Start switch' name='cpu (3)' mask='0x10 (3)'\n"
    "1 0 1 sched_waking comm='x pid=0x1 (1)' pid=136 prio=120 target_cpu=2\n"
    "1 0 1 sys_enter_write __syscall_nr=1 fd=3 __buf_val='a fd=9'\n1 0 1 sys_exit_write __syscall_nr=1 ret=-9" },
  { "system-call-strings", DESCRIBE_FIELDS,
    AT "sys_openat(dfd: 4294967196, filename: 4096 \"/a, b: 3\", flags: O_WRONLY|O_CREAT, mode: 0644)\n"
    AT "sys_openat(dfd: ffffff9c, filename: 1000, flags: 41, mode: 1a4)\n"
    AT "sys_openat(int dfd: 0xffffff9c, const char * filename: 0x1000 \"/a\", int flags: 0x41)\n"
    AT "sys_enter_openat:  __syscall_nr=257 flags=65 mode=644 __filename_val=/a b=c\n"
    AT "sys_write(fd: 1, buf: 0x10 (22:2c:20:61:3a:20, ...) \"\", a: \"..., count: 0x40)\n"
    AT "sys_write(fd: 1, buf: 0x10 (01:00), count: 2)\n" AT "sys_enter_write: fd: 0x00000001, buf: 0x10 ({0x61,0xa}), count: 0x00000002\n",
    "1 0 1 sys_enter_openat dfd=4294967196 filename=4096 __filename_val='/a, b: 3' flags='O_WRONLY|O_CREAT' mode=420\n"
    "1 0 1 sys_enter_openat dfd=4294967196 filename=4096 flags=65 mode=420\n"
    "1 0 1 sys_enter_openat dfd=4294967196 filename=4096 __filename_val='/a' flags=65\n"
    "1 0 1 sys_enter_openat __filename_val='/a b=c' flags=65 mode=420 __syscall_nr=257\n"
    "1 0 1 sys_enter_write fd=1 buf=16 __buf_val='\", a: ' count=64\n"
    "1 0 1 sys_enter_write fd=1 buf=16 count=2\n1 0 1 sys_enter_write fd=1 buf=16 count=2" },
  { "function-arguments", DESCRIBE_FIELDS,
    AT "f(n=3, mode=10 [PINNED]) <-g\n" AT "f <-g (repeats: 12, last_ts:    23.759215)\n"
    AT "function:  ip=f (0xffffffff850c1be4) parent_ip=g (0xffffffff850dbd39)\n"
    AT "print:     ip=tracing_mark_write (0xffffffff85163a02) buf=hi\n",
    "1 0 1 function ip='f' parent_ip='g'\n1 0 1 func_repeats ip='f' parent_ip='g' count=12\n"
    "1 0 1 function ip='f' parent_ip='g'\n1 0 1 print ip='tracing_mark_write' buf='hi'" },
  { "stack-fields", DESCRIBE_FIELDS,
    AT "wake: pid=7 stack=STACK:\n=> f+0x9/0x10\n=> g+0x2/0xa\ndelta=5\n" AT "wake:   pid=8 stack=\n=> f+0x9\n delta=6\n",
    "1 0 1 wake pid=7 stack='STACK:\\n=> f+0x9/0x10\\n=> g+0x2/0xa' delta=5\n1 0 1 wake pid=8 stack='=> f+0x9' delta=6" },
  { "graph-return-values", DESCRIBE_FIELDS,
    AT "fgraph_retaddr_entry:              |  f(n=3) /* <-e */ {\n"
    AT "fgraph_retaddr_entry:   0.412 us   |    g(ret=1); /* <-f */ (ret=-2)\n"
    AT "funcgraph_entry:        0.412 us   |    h(n=(STRUCT)[0x1:0x2]);\n" AT "funcgraph_entry:                   |    ) {\n"
    AT "funcgraph_exit:         2.000 us   |  } (ret=0x10)\n"
    AT "funcgraph_exit:   func=f (0xffffffff850c1be4) retval=0x1 depth=0 overrun=0 calltime=10 rettime=1f\n",
    "1 0 1 fgraph_retaddr_entry func='f' depth=0 retaddr='e'\n"
    "1 0 1 fgraph_retaddr_entry func='g' depth=1 retaddr='f' duration=412 retval=-2\n"
    "1 0 1 funcgraph_entry func='h' depth=1 duration=412\n1 0 1 funcgraph_entry depth=1\n"
    "1 0 1 funcgraph_exit depth=0 duration=2000 retval=16\n"
    "1 0 1 funcgraph_exit depth=0 retval=1 func='f' overrun=0 calltime=16 rettime=31" },
  { "graph-columns", DESCRIBE_FIELDS,
    GRAPH "  1.000001 |   2)  a b-7   |  d..1. |               |  f(n=3) { /* <-g+0x1/0x9 */\n"
    "  1.000002 |   2)  a b-7   |  d..1. |   ==========> |\n"
    "  1.000002 |   2)  a b-7   |  d..1. |   0.412 us    |    g [widget](); /* = 0x0 */\n"
    "  1.000003 |   2)  a b-7   |  d..1. |               |    /* one\ntwo */\n"
    "  1.000003 |   2)  a b-7   |  d..1. |               |    /* mine: x=1 */\n"
    "  1000004 us |   2)  a b-7   |  d..1. | $ 1234567 us |  } /* f = -22 */\n",
    "1000001000 2 7 fgraph_retaddr_entry func='f' depth=0 retaddr='g'\n"
    "1000002000 2 7 funcgraph_entry func='g' depth=1 duration=412 retval=0\n"
    "1000003000 2 7 print ip='tracing_mark_write' buf='one\\ntwo'\n1000003000 2 7 mine ip='tracing_mark_write' buf='mine: x=1'\n"
    "1000004000 2 7 funcgraph_exit func='f' depth=0 duration=1234567000 retval=-22" },
  { "graph-without-times", DESCRIBE_TASK_NAME,
    " 0)               |  f() {\n 1)   1.000 us    |  g();\n 0)   2.000 us    |    h();\n"
    " ------------------------------------------\n 0)  a-1  =>  b-2\n ------------------------------------------\n\n"
    " 0)   1.000 us    |  i();\n 0)  b-2  =>  a-1\n 0)   9.000 us    |  }\n",
    "0 0 1 funcgraph_entry (a)\n0 0 1 funcgraph_entry (a)\n0 1 -1 funcgraph_entry (<...>)\n"
    "2000 0 2 funcgraph_entry (b)\n9000 0 1 funcgraph_exit (a)" },
  { "graph-without-durations", DESCRIBE_FIELDS,
    GRAPH " 0) f() {\n 0)   g();\n 0) }\n",
    "0 0 -1 funcgraph_entry func='f' depth=0\n0 0 -1 funcgraph_entry func='g' depth=1 duration=0\n0 0 -1 funcgraph_exit depth=0" },
  { "graph-without-cpus", DESCRIBE_FIELDS,
    GRAPH "# DURATION   FUNCTION CALLS\n#  |   |     |   |\n              |  f() {\n# 1234.500 us |  }\n (Overruns: 0)\n",
    "0 0 -1 funcgraph_entry func='f' depth=0\n1234500 0 -1 funcgraph_exit depth=0 duration=1234500" },
  { "graph-raw", DESCRIBE_FIELDS,
    AT "funcgraph_entry:      --> f (2)\n" AT "funcgraph_exit:   func=f depth=2 overrun=0 calltime=10 rettime=1f\n",
    "1 0 1 funcgraph_entry func='f' depth=2\n1 0 1 funcgraph_exit func='f' depth=2 overrun=0 calltime=16 rettime=31" },
  { "false-clock-sync", 0,
    "a-1 [000] 9.0: x: \ndummy-0 (-----) [000] ...1 0.000000: tracing_mark_write: trace_event_clock_sync: parent_ts=0\n",
    "9000000000 0 1 x" },
  { "old-page", DESCRIBE_INFO,
    "<!DOCTYPE HTML>\n<script>\n  var linuxPerfData = \"\\\n# tracer: nop\\n\\\n" AT "0: say \"hi\" to C:\\x\\n\\\n" AT "0: E\\n\";\n</script>\n",
    "1 0 1 print | say \"hi\" to C:\\x\n1 0 1 print | E" },
  { "json", DESCRIBE_INFO,
    "{\"traceEvents\": [], \"systemTraceEvents\" : \"# tracer: nop\\n" AT "0: \\\"\\u00e9\\ud83d\\ude00\\\\\\n\"}",
    "1 0 1 print | \"é😀\\" },
  { "cut-page", 0,
    "<html>\n<script class=\"trace-data\" type=\"application/text\">\n" AT "x: \n", "1 0 1 x", "cut short" },
  { "html-in-marker", DESCRIBE_INFO, AT "0: page\n<html>\n", "1 0 1 print | page\\n<html>" },
};

static const char *const log_prefixes[] = {
  "", /* dmesg -t */
  "<4>[   91.204600][    C1] ",
  "[   91.204600] [  T412] ",
  "kern  :emerg : [Fri Mar  1 10:00:00 2024] ",
  "[Mar 1 10:00] ",
  "[  +0.000010] ",
  "[   91.204600 <    0.000010>] ",
  "[<    0.000010>] ",
  "2024-03-01T10:00:00,123406+00:00 [    T1] ",
  "0,812,91204600,-,caller=T1;",
  "Mar 01 10:00:00.123406 board kernel: ",
  "Fri 2024-03-01 10:00:00 UTC board kernel: ",
  "[   91.204600] board kernel: ",
  "1709287200.123406 kernel: ",
  "2024-03-01T10:00:00.123406+00:00 board kern.emerg kernel: [   91.204600] ",
  "[10:00:00 AM][   91.204600] ",
  "10:00:00.103 -> [   91.204600] ",
  "24-03-01 10:00:00 R SERIAL> <0>[   91.204600] ",
};

/* These may be for other importers, but never for this one. */
static const char *const other_texts[] = {
  "             :-1    -1 [001]     7.000001: sched:sched_switch: a:1 [120] X ==> b:2 [120]\n",
  "       kworker-1  4100 [001]     6.000001:     250000 cpu-clock:pppH: \n",
  "<html>;render 2\n[unknown];render 3\n{main};render 4\n",
  "cpus=4\nmemory=2G\n",
  "It was this line:\na-1 [000] 1: x: \nand after it\nnothing came.\n",
};
/* clang-format on */

static void
test_example (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (ThrTrace) trace = load_string (example->text);
  g_autofree char *got = describe_entries (trace, example->parts);

  assert_same_lines (got, example->entries);
  g_assert_cmpuint (trace->warnings->len, ==, example->warning != NULL);
  if (example->warning != NULL)
    g_assert_nonnull (strstr (trace->warnings->pdata[0], example->warning));
}

static void
test_log_prefixes (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (log_prefixes); i++)
    {
      const char *prefix = log_prefixes[i];
      g_autofree char *text =
          g_strjoin (prefix, "", "Dumping ftrace buffer:\n", "---------------------------------\n",
                     "Web Cont-12      0d.h1.    5us : x: at 10:00:00 [ 1.000000] kernel: y\n",
                     "---------------------------------\n", "Kernel Offset: disabled\n", NULL);
      g_autoptr (ThrTrace) trace = load_string (text);
      g_autofree char *got = describe_entries (trace, DESCRIBE_TASK_NAME | DESCRIBE_INFO);

      assert_same_lines (got, "5000 0 12 x (Web Cont) | at 10:00:00 [ 1.000000] kernel: y");
      g_assert_cmpuint (trace->warnings->len, ==, 0);
    }
}

static void
test_other_texts (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (other_texts); i++)
    g_assert_false (thr_text_importer.probe (thr_text_from_string (other_texts[i])));
}

static void
test_empty_strings (void)
{
  g_assert_null (load_text (THR_TEXT ("{\"traceEvents\": [], \"systemTraceEvents\": \"\"}"), NULL));
  g_assert_null (load_text (THR_TEXT ("<html>\nvar linuxPerfData = \"\"\"\"\"\";\n"), NULL));
}

static void
test_process_dump (void)
{
  g_autoptr (ThrTrace) trace = load_string (
      "<html>\n<script class=\"trace-data\">\n<...>-12 [000] 1.0: x: \n</script>\n"
      "<script class=\"trace-data\">\nCGROUP DUMP\n# cpuset\n</script>\n"
      "<script class=\"trace-data\">\nPROCESS DUMP\n"
      "USER PID PPID VSZ RSS WCHAN PC S NAME COMM\nu0 11 7 44 9    0 R org.example.shelf app_process64\n"
      "USER PID TID CMD\nu0 11 12 Paint Pool 1\n</script>\n");
  const ThrTask *task = thr_trace_get_entry_task (trace, 0);

  g_assert_cmpstr (task->name, ==, "Paint Pool 1");
  g_assert_cmpstr (task->process->name, ==, "org.example.shelf");
  g_assert_cmpint (task->process->parent_pid, ==, 7);
  g_assert_cmpuint (trace->warnings->len + trace->notices->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *path = g_strconcat ("/text/lines/", examples[i].name, NULL);

      g_test_add_data_func (path, &examples[i], test_example);
    }
  g_test_add_func ("/text/log-prefixes", test_log_prefixes);
  g_test_add_func ("/text/other-texts", test_other_texts);
  g_test_add_func ("/text/empty-strings", test_empty_strings);
  g_test_add_func ("/text/process-dump", test_process_dump);
  return g_test_run ();
}
