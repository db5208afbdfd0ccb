/* Writes a large trace.dat with a consistent schedule, in little memory. The same arguments give the same
 * file. */

#include <fcntl.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#define SUMMARY                                                                                              \
  "Shapes:\n"                                                                                                \
  "  sched     N wake-ups and runs among K threads (200)\n"                                                  \
  "  stacks    the same among 200, each with a kernel stack K deep (32)\n"                                   \
  "  build     N short processes: fork, exec, 6 runs, exit. K=1 gives each its own name\n"                   \
  "  slices    N marker slices, nested 4 deep, with K names (100). K=0 makes all differ\n"                   \
  "  async     N async slices, K open at once (8)\n"                                                         \
  "  unclosed  N marker slices that never end. K=1 makes them async\n"                                       \
  "  flags     N plain markers. K=1 gives them fields\n"                                                     \
  "  counters  N samples of K marker counters (1000)\n"                                                      \
  "  graph     N function_graph calls of 5000 functions, up to K deep (12)"

#define PAGE_SIZE 4096
#define PAGE_HEADER_SIZE 16
#define PAGES_PER_CHUNK 10 /* as trace-cmd has it */
#define MAX_SHORT_EVENT 112
#define MAX_DELTA (1 << 27)

#define NAME_SIZE 16
#define FIRST_PID 1000
#define N_FUNCTIONS 5000
#define MAX_STACK_DEPTH 500
#define MARKER_ADDRESS G_GUINT64_CONSTANT (0xffffffff81000000)

enum
{
  KERNEL_STACK = 4,
  PRINT,
  GRAPH_EXIT = 10,
  GRAPH_ENTRY,
  SWITCH = 300,
  WAKING,
  WAKEUP_NEW,
  FORK,
  EXIT,
  NEW_TASK,
  RENAME,
};

enum
{
  RUNNABLE = 0,
  SLEEPING = 1,
  ZOMBIE = 32,
};

typedef struct
{
  guint8 pages[PAGES_PER_CHUNK][PAGE_SIZE];
  guint n_pages;
  guint64 used; /* of the last page */
  guint64 last_time;
  GArray *chunks; /* Extent */
  int pid;
  char name[NAME_SIZE];
} Cpu;

typedef struct
{
  guint64 offset, size;
} Extent;

static int slowness = 1, pid_max;
static gboolean compresses;

static Cpu *cpus;
static guint n_cpus;
static guint64 now = G_GUINT64_CONSTANT (100000000000), n_events;

/* The chunks of all CPUs as they fill, since the file has each CPU's together. */
static int spool;
static guint64 spool_size;
static FILE *output;

G_NORETURN static void
fail (const char *message)
{
  g_printerr ("gen-dat: %s\n", message);
  exit (1);
}

static guint
pick (guint limit)
{
  static guint64 state = 1;

  state = state * G_GUINT64_CONSTANT (6364136223846793005) + G_GUINT64_CONSTANT (1442695040888963407);
  return (state >> 33) % limit;
}

/* Pages */

static void
flush_chunk (Cpu *cpu)
{
  static ZSTD_CCtx *context;
  static struct
  {
    guint32 packed_size, size;
    char bytes[ZSTD_COMPRESSBOUND (sizeof cpu->pages)];
  } chunk;
  Extent extent = { spool_size, (guint64) cpu->n_pages * PAGE_SIZE };

  if (compresses)
    {
      context = context != NULL ? context : ZSTD_createCCtx ();
      chunk.size = extent.size;
      chunk.packed_size =
          ZSTD_compressCCtx (context, chunk.bytes, sizeof chunk.bytes, cpu->pages, chunk.size, 1);
      extent.size = 8 + chunk.packed_size;
    }
  if (write (spool, compresses ? (gpointer) &chunk : cpu->pages, extent.size) != (gssize) extent.size)
    fail ("the disk is full");
  spool_size += extent.size;
  g_array_append_val (cpu->chunks, extent);
  cpu->n_pages = 0;
}

static void
start_page (Cpu *cpu)
{
  if (cpu->n_pages == PAGES_PER_CHUNK)
    flush_chunk (cpu);
  memset (cpu->pages[cpu->n_pages], 0, PAGE_SIZE);
  memcpy (cpu->pages[cpu->n_pages++], &now, sizeof now);
  cpu->used = 0;
  cpu->last_time = now;
}

/* @fields follow the common ones. */
static void
emit (Cpu *cpu, guint16 id, gconstpointer fields, guint size)
{
  guint32 length = (8 + size + 3) / 4 * 4, header_size = length > MAX_SHORT_EVENT ? 8 : 4;
  guint32 header[2];
  guint8 *page, *event;

  now += (guint64) (200 + pick (1600)) * slowness;
  n_events++;
  if (cpu->n_pages == 0 || PAGE_HEADER_SIZE + cpu->used + header_size + length > PAGE_SIZE
      || now - cpu->last_time >= MAX_DELTA)
    start_page (cpu);

  page = cpu->pages[cpu->n_pages - 1];
  header[0] = (now - cpu->last_time) << 5 | (header_size == 4 ? length / 4 : 0);
  header[1] = length + 4;
  event = mempcpy (page + PAGE_HEADER_SIZE + cpu->used, header, header_size);
  memcpy (event, &id, sizeof id);
  memcpy (event + 4, &cpu->pid, sizeof cpu->pid);
  memcpy (event + 8, fields, size);
  cpu->last_time = now;
  cpu->used += header_size + length;
  memcpy (page + 8, &cpu->used, sizeof cpu->used);
}

/* Events */

typedef struct
{
  char name[NAME_SIZE];
  int pid;
} Task;

static Task
make_task (int pid, const char *name)
{
  Task task = { .pid = pid };

  g_strlcpy (task.name, name, sizeof task.name);
  return task;
}

static Task
make_numbered (int pid, const char *prefix, long number)
{
  Task task = { .pid = pid };

  g_snprintf (task.name, sizeof task.name, "%s%ld", prefix, number);
  return task;
}

static Task
make_idle (const Cpu *cpu)
{
  return make_numbered (0, "swapper/", cpu - cpus);
}

static void
set_current (Cpu *cpu, Task task)
{
  cpu->pid = task.pid;
  memcpy (cpu->name, task.name, NAME_SIZE);
}

static void
switch_to (Cpu *cpu, guint state, Task next)
{
  struct
  {
    Task previous;
    int previous_priority;
    gint64 state;
    Task next;
    int next_priority;
  } fields = { make_task (cpu->pid, cpu->name), 120, state, next, 120 };

  emit (cpu, SWITCH, &fields, sizeof fields);
  set_current (cpu, next);
}

static void
wake (Cpu *cpu, guint16 id, Task task, const Cpu *target)
{
  struct
  {
    Task task;
    int priority, target;
  } fields = { task, 120, (int) (target - cpus) };

  emit (cpu, id, &fields, sizeof fields);
}

static void
start_worker (Cpu *cpu, guint number)
{
  Task task = make_numbered (FIRST_PID + (int) number, "worker-", FIRST_PID + number);

  wake (cpu, WAKING, task, cpu);
  switch_to (cpu, RUNNABLE, task);
}

G_GNUC_PRINTF (2, 3)
static void
mark (Cpu *cpu, const char *format, ...)
{
  struct
  {
    guint64 address;
    char text[200];
  } fields = { MARKER_ADDRESS };
  va_list arguments;
  int length;

  va_start (arguments, format);
  length = g_vsnprintf (fields.text, sizeof fields.text - 1, format, arguments);
  va_end (arguments);
  fields.text[length] = '\n';
  emit (cpu, PRINT, &fields, 8 + length + 2);
}

static guint64
get_address (guint function)
{
  return MARKER_ADDRESS + 0x1000 + (guint64) 256 * function;
}

/* Shapes */

static void
add_stack (Cpu *cpu, int pid, guint depth)
{
  guint64 fields[1 + MAX_STACK_DEPTH] = { depth };
  int current = cpu->pid;

  for (guint frame = depth, function = 0; frame > 0; frame--)
    {
      function = (function * 7 + 1 + (pick (depth) < 6 ? pick (4) : 0)) % N_FUNCTIONS;
      fields[frame] = get_address (function) + 8;
    }
  cpu->pid = pid;
  emit (cpu, KERNEL_STACK, fields, 8 + 8 * depth);
  cpu->pid = current;
}

static void
schedule (long count, long n_threads, long stack_depth)
{
  g_autofree guint8 *is_running = g_new0 (guint8, n_threads + 1);
  g_autofree Task *threads = g_new (Task, n_threads + 1);

  if (n_threads <= n_cpus || stack_depth > MAX_STACK_DEPTH)
    fail ("there must be more threads than CPUs, and stacks of at most 500 frames");
  for (int i = 0; i < n_threads; i++)
    threads[i] = make_numbered (FIRST_PID + i, "worker-", FIRST_PID + i);

  for (long i = 0; i < count; i++)
    {
      Cpu *cpu = &cpus[pick (n_cpus)];
      int previous = cpu->pid;
      guint next;

      do
        next = pick (n_threads);
      while (is_running[next]);
      is_running[next] = TRUE;
      if (previous != 0)
        is_running[previous - FIRST_PID] = FALSE;

      wake (&cpus[pick (n_cpus)], WAKING, threads[next], cpu);
      switch_to (cpu, previous != 0 ? SLEEPING : RUNNABLE, threads[next]);
      if (stack_depth > 0)
        add_stack (cpu, previous, stack_depth);
    }
}

static void
write_sched (long count, long n_threads)
{
  schedule (count, n_threads, 0);
}

static void
write_stacks (long count, long depth)
{
  schedule (count, 200, depth);
}

static void
run_process (Task make, Task task, Cpu *cpu)
{
  Task child = make_task (task.pid, make.name);
  struct
  {
    int pid;
    char name[NAME_SIZE];
    guint64 flags;
    gint16 score;
  } new_task = { task.pid, "make", 0x1200011 };
  struct
  {
    int pid;
    char old_name[NAME_SIZE], name[NAME_SIZE];
    gint16 score;
  } rename = { task.pid, "make" };

  emit (cpus, NEW_TASK, &new_task, 34);
  emit (cpus, FORK, (Task[]){ make, child }, 2 * sizeof (Task));
  wake (cpus, WAKEUP_NEW, child, cpu);
  switch_to (cpu, RUNNABLE, child);
  memcpy (rename.name, task.name, NAME_SIZE);
  emit (cpu, RENAME, &rename, 38);
  set_current (cpu, task);

  for (guint run = 0; run < 5; run++)
    {
      switch_to (cpu, SLEEPING + pick (2), make_idle (cpu));
      cpu = &cpus[1 + pick (n_cpus - 1)];
      wake (cpus, WAKING, task, cpu);
      switch_to (cpu, RUNNABLE, task);
    }
  wake (cpu, EXIT, task, cpus);
  switch_to (cpu, ZOMBIE, make_idle (cpu));
}

static void
write_build (long count, long has_own_names)
{
  static const char *const names[] = { "cc1", "as", "gcc", "sh", "fixdep", "rm", "objtool", "ld" };
  Task make = make_task (500, "make");

  if (n_cpus < 2)
    fail ("a build needs two CPUs");
  switch_to (cpus, RUNNABLE, make);
  for (long i = 0; i < count; i++)
    {
      int pid = FIRST_PID + (int) (pid_max > FIRST_PID ? i % (pid_max - FIRST_PID) : i);
      Cpu *cpu = &cpus[1 + pick (n_cpus - 1)];

      run_process (make,
                   has_own_names ? make_numbered (pid, "job", i)
                                 : make_task (pid, names[pick (G_N_ELEMENTS (names))]),
                   cpu);
    }
}

/* One of eight that keep to some CPU. */
static Cpu *
start_any_worker (void)
{
  guint number = pick (n_cpus);

  start_worker (&cpus[number], 8 * number + pick (8));
  return &cpus[number];
}

static void
write_slices (long count, long n_names)
{
  for (long i = 0; i < count;)
    {
      Cpu *cpu = start_any_worker ();

      for (guint round = 0; round < 4; round++)
        {
          for (guint depth = 0; depth < 4; depth++, i++)
            mark (cpu, "B|1000|Choreographer#doFrame %ld", n_names > 0 ? pick (n_names) : i);
          for (guint depth = 0; depth < 4; depth++)
            mark (cpu, "E|1000");
        }
      switch_to (cpu, SLEEPING, make_idle (cpu));
    }
}

static void
write_unclosed (long count, long is_async)
{
  start_worker (cpus, 0);
  for (long i = 0; i < count; i++)
    {
      if (is_async)
        mark (cpus, "S|1000|request|%ld", i);
      else
        mark (cpus, "B|1000|frame");
      mark (cpus, "B|1000|draw");
      mark (cpus, "E|1000");
    }
}

static void
write_flags (long count, long has_fields)
{
  start_worker (cpus, 0);
  for (long i = 0; i < count; i++)
    mark (cpus, has_fields ? "frame_done: id=%ld us=%u" : "got packet %ld of size %u", i, pick (9000));
}

static void
write_async (long count, long n_open)
{
  start_worker (cpus, 0);
  for (long i = 0; i < count + n_open; i++)
    {
      if (i < count)
        mark (cpus, "S|1000|request|%ld", i);
      if (i >= n_open)
        mark (cpus, "F|1000|request|%ld", i - n_open);
    }
}

static void
write_counters (long count, long n_counters)
{
  for (long i = 0; i < count;)
    {
      Cpu *cpu = &cpus[pick (n_cpus)];

      start_worker (cpu, cpu - cpus);
      for (guint sample = 0; sample < 20; sample++, i++)
        {
          guint value = pick (1000000);

          mark (cpu, "C|1000|counter %u|%u", pick (MAX (n_counters, 1)), value);
        }
      switch_to (cpu, SLEEPING, make_idle (cpu));
    }
}

static void
call (Cpu *cpu, guint function, int depth, long max_depth, long *n_left)
{
  struct
  {
    guint64 address;
    int depth;
    guint32 overrun;
    guint64 start, end;
  } fields = { get_address (function), depth };

  emit (cpu, GRAPH_ENTRY, &fields, 12);
  fields.start = now;
  --*n_left;
  /* A very deep graph is a chain, or it would never return. */
  if (depth + 1 < max_depth)
    for (guint n_calls = max_depth > 40 ? 1 : pick (3) + (depth < 3); n_calls > 0 && *n_left > 0; n_calls--)
      call (cpu, (function * 7 + 1 + pick (6)) % N_FUNCTIONS, depth + 1, max_depth, n_left);
  fields.end = now + 150;
  emit (cpu, GRAPH_EXIT, &fields, sizeof fields);
}

static void
write_graph (long count, long max_depth)
{
  while (count > 0)
    {
      Cpu *cpu = start_any_worker ();

      call (cpu, pick (20), 0, max_depth, &count);
      switch_to (cpu, SLEEPING, make_idle (cpu));
    }
}

static const struct
{
  const char *name;
  void (*write) (long count, long parameter);
  long default_parameter;
} shapes[] = {
  { "sched", write_sched, 200 },   { "stacks", write_stacks, 32 },       { "build", write_build, 0 },
  { "slices", write_slices, 100 }, { "async", write_async, 8 },          { "unclosed", write_unclosed, 0 },
  { "flags", write_flags, 0 },     { "counters", write_counters, 1000 }, { "graph", write_graph, 12 },
};

/* The file. A plain one is of version 6, and a compressed one of version 7. */

enum
{
  OPTIONS = 0,
  BUFFER = 3,
  CPU_COUNT = 8,
  STRINGS = 15,
  FIRST_PART, /* the id of the first of `parts` */
};

static void
put (guint64 value, gsize size)
{
  fwrite (&value, size, 1, output);
}

static void
put_name (const char *name)
{
  fwrite (name, strlen (name) + 1, 1, output);
}

static void
put_text (const char *text, gsize width)
{
  put (strlen (text), width);
  fputs (text, output);
}

#define FIELD(declaration, offset, size, is_signed)                                                          \
  "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"

static void
put_format (const char *name, guint id, const char *fields, const char *print_format)
{
  g_autofree char *text = g_strdup_printf (
      "name: %s\nID: %u\nformat:\n" FIELD ("unsigned short common_type", 0, 2, 0)
          FIELD ("unsigned char common_flags", 2, 1, 0) FIELD ("unsigned char common_preempt_count", 3, 1, 0)
              FIELD ("int common_pid", 4, 4, 1) "\n%s\nprint fmt: %s\n",
      name, id, fields, print_format);

  put_text (text, 8);
}

static void
put_headers (void)
{
  put_name ("header_page");
  put_text (FIELD ("u64 timestamp", 0, 8, 0) FIELD ("local_t commit", 8, 8, 1)
                FIELD ("int overwrite", 8, 1, 1) FIELD ("char data", 16, 4080, 1),
            8);
  put_name ("header_event");
  put_text (
      "# compressed entry header\n\ttype_len    :    5 bits\n\ttime_delta  :   27 bits\n\tarray       :   32 bits\n",
      8);
}

static void
put_tracer_formats (void)
{
  put (4, 4);
  put_format ("print", PRINT, FIELD ("unsigned long ip", 8, 8, 0) FIELD ("char buf[]", 16, 0, 0),
              "\"%ps: %s\", (void *)REC->ip, REC->buf");
  put_format ("funcgraph_entry", GRAPH_ENTRY,
              FIELD ("unsigned long func", 8, 8, 0) FIELD ("int depth", 16, 4, 1),
              "\"--> %ps (%d)\", (void *)REC->func, REC->depth");
  put_format (
      "funcgraph_exit", GRAPH_EXIT,
      FIELD ("unsigned long func", 8, 8, 0) FIELD ("int depth", 16, 4, 1)
          FIELD ("unsigned int overrun", 20, 4, 0) FIELD ("unsigned long long calltime", 24, 8, 0)
              FIELD ("unsigned long long rettime", 32, 8, 0),
      "\"<-- %ps (%d) (start: %llx  end: %llx) over: %d\", (void *)REC->func, REC->depth, REC->calltime, "
      "REC->rettime, REC->depth");
  put_format ("kernel_stack", KERNEL_STACK,
              FIELD ("int size", 8, 4, 1) FIELD ("unsigned long caller[8]", 16, 64, 0),
              "\"\\t=> %ps\\n\", (void *)REC->caller[0]");
}

#define TASK_FIELDS                                                                                          \
  FIELD ("char comm[16]", 8, 16, 0) FIELD ("pid_t pid", 24, 4, 1) FIELD ("int prio", 28, 4, 1)

static void
put_event_formats (void)
{
  put (2, 4);
  put_name ("sched");
  put (5, 4);
  put_format (
      "sched_switch", SWITCH,
      FIELD ("char prev_comm[16]", 8, 16, 0) FIELD ("pid_t prev_pid", 24, 4, 1)
          FIELD ("int prev_prio", 28, 4, 1) FIELD ("long prev_state", 32, 8, 1)
              FIELD ("char next_comm[16]", 40, 16, 0) FIELD ("pid_t next_pid", 56, 4, 1)
                  FIELD ("int next_prio", 60, 4, 1),
      "\"prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s ==> next_comm=%s next_pid=%d next_prio=%d\", "
      "REC->prev_comm, REC->prev_pid, REC->prev_prio, REC->prev_state ? __print_flags(REC->prev_state, \"|\", "
      "{ 1, \"S\" }, { 2, \"D\" }, { 4, \"T\" }, { 8, \"t\" }, { 16, \"X\" }, { 32, \"Z\" }) : \"R\", "
      "REC->next_comm, REC->next_pid, REC->next_prio");
  for (guint id = WAKING; id <= WAKEUP_NEW; id++)
    put_format (
        id == WAKING ? "sched_waking" : "sched_wakeup_new", id,
        TASK_FIELDS FIELD ("int target_cpu", 32, 4, 1),
        "\"comm=%s pid=%d prio=%d target_cpu=%03d\", REC->comm, REC->pid, REC->prio, REC->target_cpu");
  put_format (
      "sched_process_fork", FORK,
      FIELD ("char parent_comm[16]", 8, 16, 0) FIELD ("pid_t parent_pid", 24, 4, 1)
          FIELD ("char child_comm[16]", 28, 16, 0) FIELD ("pid_t child_pid", 44, 4, 1),
      "\"comm=%s pid=%d child_comm=%s child_pid=%d\", REC->parent_comm, REC->parent_pid, REC->child_comm, "
      "REC->child_pid");
  put_format ("sched_process_exit", EXIT, TASK_FIELDS,
              "\"comm=%s pid=%d prio=%d\", REC->comm, REC->pid, REC->prio");

  put_name ("task");
  put (2, 4);
  put_format ("task_newtask", NEW_TASK,
              FIELD ("pid_t pid", 8, 4, 1) FIELD ("char comm[16]", 12, 16, 0)
                  FIELD ("unsigned long clone_flags", 32, 8, 0) FIELD ("short oom_score_adj", 40, 2, 1),
              "\"pid=%d comm=%s clone_flags=%lx oom_score_adj=%hd\", REC->pid, REC->comm, REC->clone_flags, "
              "REC->oom_score_adj");
  put_format ("task_rename", RENAME,
              FIELD ("pid_t pid", 8, 4, 1) FIELD ("char oldcomm[16]", 12, 16, 0)
                  FIELD ("char newcomm[16]", 28, 16, 0) FIELD ("short oom_score_adj", 44, 2, 1),
              "\"pid=%d oldcomm=%s newcomm=%s oom_score_adj=%hd\", REC->pid, REC->oldcomm, REC->newcomm, "
              "REC->oom_score_adj");
}

static void
put_symbols (void)
{
  g_autoptr (GString) symbols = g_string_new ("ffffffff81000000 t tracing_mark_write\n");

  for (guint i = 0; i <= N_FUNCTIONS; i++)
    g_string_append_printf (symbols, "%" G_GINT64_MODIFIER "x T kernel_function_%u\n", get_address (i), i);
  put_text (symbols->str, 4);
}

static void
put_printk_formats (void)
{
  put_text ("", 4);
}

static void
put_saved_names (void)
{
  put_text ("", 8);
}

static void (*const parts[]) (void) = { put_headers, put_tracer_formats, put_event_formats,
                                        put_symbols, put_printk_formats, put_saved_names };

static void
put_at (long offset, guint64 value)
{
  fseek (output, offset, SEEK_SET);
  put (value, 8);
  fseek (output, 0, SEEK_END);
}

/* Returns its offset, for end_section(). */
static long
begin_section (guint id, gboolean is_compressed)
{
  long offset = ftell (output);

  put (id, 2);
  put (is_compressed, 2);
  put (0, 4);
  put (0, 8);
  return offset;
}

static void
end_section (long offset)
{
  put_at (offset + 8, ftell (output) - offset - 16);
}

static Extent
put_cpu (const Cpu *cpu)
{
  guint8 bytes[2 * sizeof cpu->pages];
  Extent whole = { 0 };

  while (ftell (output) % PAGE_SIZE != 0)
    put (0, 1);
  whole.offset = ftell (output);
  if (compresses)
    put (cpu->chunks->len, 4);

  for (guint i = 0; i < cpu->chunks->len; i++)
    {
      Extent chunk = g_array_index (cpu->chunks, Extent, i);

      if (pread (spool, bytes, chunk.size, (off_t) chunk.offset) != (gssize) chunk.size)
        fail ("cannot read the pages back");
      whole.size += fwrite (bytes, 1, chunk.size, output);
    }
  return whole;
}

static void
put_version_6 (void)
{
  long table;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    parts[i]();
  put (n_cpus, 4);
  put_name ("options  ");
  put (0, 2);
  put_name ("flyrecord");
  table = ftell (output);
  for (guint i = 0; i < 2 * n_cpus; i++)
    put (0, 8);

  for (guint i = 0; i < n_cpus; i++, table += 16)
    {
      Extent extent = put_cpu (&cpus[i]);

      put_at (table, extent.offset);
      put_at (table + 8, extent.size);
    }
}

static void
put_option (guint id, guint64 value, gsize size)
{
  put (id, 2);
  put (size, 4);
  put (value, size);
}

static void
put_version_7 (void)
{
  g_autofree Extent *extents = g_new0 (Extent, n_cpus);
  long offsets[G_N_ELEMENTS (parts)], link, buffer, section;

  put_name ("zstd");
  put_name (ZSTD_versionString ());
  link = ftell (output);
  put (0, 8);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      offsets[i] = begin_section (FIRST_PART + i, FALSE);
      parts[i]();
      end_section (offsets[i]);
    }

  buffer = begin_section (BUFFER, TRUE);
  for (guint i = 0; i < n_cpus; i++)
    extents[i] = put_cpu (&cpus[i]);
  end_section (buffer);

  put_at (link, ftell (output));
  section = begin_section (OPTIONS, FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    put_option (FIRST_PART + i, offsets[i], 8);
  put_option (CPU_COUNT, n_cpus, 4);
  put (BUFFER, 2);
  put (8 + sizeof "" + sizeof "local" + 4 + 4 + 20 * (gsize) n_cpus, 4);
  put (buffer, 8);
  put_name ("");
  put_name ("local");
  put (PAGE_SIZE, 4);
  put (n_cpus, 4);
  for (guint i = 0; i < n_cpus; i++)
    {
      put (i, 4);
      put (extents[i].offset, 8);
      put (extents[i].size, 8);
    }
  put_option (OPTIONS, 0, 8);
  end_section (section);

  section = begin_section (STRINGS, FALSE);
  put_name ("");
  end_section (section);
}

static long
parse_number (const char *text, gint64 least, gint64 most)
{
  g_autoptr (GError) error = NULL;
  gint64 number;

  if (!g_ascii_string_to_signed (text, 10, least, most, &number, &error))
    fail (error->message);
  return number;
}

static void
open_files (const char *path)
{
  g_autofree char *spool_path = g_strconcat (path, "-XXXXXX", NULL);

  output = fopen (path, "wb");
  spool = g_mkstemp (spool_path);
  if (output == NULL || spool < 0)
    fail ("cannot write there");
  g_unlink (spool_path);
}

int
main (int argc, char **argv)
{
  const GOptionEntry options[] = {
    { "zstd", 0, 0, G_OPTION_ARG_NONE, &compresses, "Compress the pages as they are made", NULL },
    { "slow", 0, 0, G_OPTION_ARG_INT, &slowness, "Log a million events in this many seconds (1)", "N" },
    { "pid-max", 0, 0, G_OPTION_ARG_INT, &pid_max, "Make the pids of a build wrap", "N" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("SHAPE N CPUS OUT.dat [K]");
  gsize shape = 0;

  if (G_BYTE_ORDER != G_LITTLE_ENDIAN)
    fail ("it writes only little-endian files");

  g_option_context_set_summary (context, SUMMARY);
  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL) || argc < 5 || argc > 6)
    fail ("see --help");
  while (!g_str_equal (shapes[shape].name, argv[1]))
    if (++shape == G_N_ELEMENTS (shapes))
      fail ("there is no such shape");

  n_cpus = parse_number (argv[3], 1, 8192);
  cpus = g_new0 (Cpu, n_cpus);
  for (Cpu *cpu = cpus; cpu < cpus + n_cpus; cpu++)
    {
      cpu->chunks = g_array_new (FALSE, FALSE, sizeof (Extent));
      set_current (cpu, make_idle (cpu));
    }
  open_files (argv[4]);
  shapes[shape].write (parse_number (argv[2], 0, G_MAXINT32),
                       argc > 5 ? parse_number (argv[5], 0, G_MAXINT32) : shapes[shape].default_parameter);

  for (Cpu *cpu = cpus; cpu < cpus + n_cpus; cpu++)
    if (cpu->n_pages > 0)
      flush_chunk (cpu);
  fputs ("\027\010\104tracing", output);
  put_name (compresses ? "7" : "6");
  put (0, 1);
  put (8, 1);
  put (PAGE_SIZE, 4);
  (compresses ? put_version_7 : put_version_6) ();
  if (ferror (output) || fclose (output) != 0)
    fail ("the disk is full");
  g_print ("%s: %" G_GUINT64_FORMAT " events\n", argv[4], n_events);
  return 0;
}
