/* Replays switches, wake-ups and lost events, in one pass over the entries' columns.
 *
 * An event that cannot follow from a thread's state proves that others are missing, and the span
 * that it ends becomes unknown. Where that shows a thread to have run out of sight, it may have
 * done so at other times too. The trace is then replayed once more, without trust in that thread. */

#include "core/track/scheduler.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/model/record.h"
#include "core/track/cpu-runs.h"
#include "core/track/losses.h"

#define ENTRIES_PER_BATCH 65536

/* Taken to be too short for a thread to leave a CPU's queue, run elsewhere, and come back. */
#define BRIEF_WAIT (100 * THR_NS_PER_SECOND / 1000000)

/* These many contradictions of a thread, and this share of its runs, are no accident. */
#define MIN_FREQUENT_CONTRADICTIONS 2
#define RUNS_PER_FREQUENT_CONTRADICTION 20

#define MIN_RUNS_TO_SEEM_BOUND 20

/* A thread's `queue`, where that is not a ThrCpuId. */
#define QUEUE_NOT_TOLD (-1)
#define QUEUE_UNSEEN (-2) /* that of a CPU whose switches were not recorded */
#define QUEUE_QUIET (-3)  /* that of a CPU that had no switch to record */

/* The events of one wake-up. */
enum
{
  STEP_WAKING = 1 << 0,
  STEP_WAKEUP = 1 << 1,
};

/* One file's kernel. */
typedef struct
{
  const ThrSource *source;
  ThrStore *store;
  gboolean has_unseen_cpus; /* some CPU logged no switch, perhaps only because it stayed idle */
  gboolean misses_cpus;     /* threads did run on such a CPU */
  gboolean has_hidden_runs; /* some run is contradicted */

  /* While any of its CPUs is losing events, a thread that is not seen running may be doing anything. */
  guint n_losses;
  GPtrArray *known; /* each Thread that has had a new span since the last loss began */
} Machine;

typedef struct
{
  ThrThreadSpans spans;
  guint32 capacity;
  guint8 state;              /* of the last span */
  guint8 is_partly_seen;     /* between its runs, it may have had others */
  guint8 reads_queue;        /* from payloads, which only a narrowed recording needs */
  guint8 is_known;           /* it is in its machine's `known` */
  guint8 may_move;           /* it is not bound to one CPU */
  guint8 shows_missing_cpus; /* it was queued on a CPU with no switches, and has since run there */
  guint32 n_runs, n_contradictions;
  ThrCpuId cpu;     /* where it last ran */
  Machine *machine; /* NULL if it gets no spans */

  /* Since it last got a CPU or left one. */
  ThrEntryId last_wake;
  guint8 wake_steps;
  guint8 woken_on_cpu; /* by a wake-up that had not finished when it left */

  guint8 left_as_deadline;

  /* Of its wait. Until it is queued, `queue` is only where sched_waking says that it last ran. */
  int queue;
  ThrEntryId queued; /* THR_ENTRY_NONE until then */
  guint8 was_out_of_sight;

  /* A coarse clock can put a sched_wakeup, and more, before the sched_waking that led to it. */
  guint8 has_waking; /* that no sched_wakeup has followed yet */
  guint8 n_early_wakeups;
  ThrEntryId early_wakeup;
} Thread;

typedef struct
{
  ThrTaskId current;  /* THR_TASK_NONE if that is not known */
  ThrTaskId previous; /* whom `last_switch` took off it; likewise */
  ThrEntryId last_switch;
  gboolean is_sure; /* `current` holds it until the next switch */
  guint n_losses;

  guint32 n_runs;          /* that have begun; counted only if some are unknown */
  ThrEntryId hidden_until; /* the end of the last of them that is contradicted */

  /* The entry after the last switch to idle, and to a task that cannot preempt a deadline task. */
  ThrEntryId after_idle, after_ordinary;
} Cpu;

/* Where a loss begins or ends: just before the entry at `position`. */
typedef struct
{
  ThrEntryId position;
  ThrStreamId stream;
  gboolean begins;
} Edge;

typedef struct
{
  const ThrTrace *trace;
  ThrRecordReader *reader;
  Machine *machines; /* by source */
  Thread *threads;   /* by ThrTaskId */
  Cpu *cpus;         /* by ThrCpuId */
  guint8 *roles;     /* by ThrTypeId */
  ThrStore store;
} Scheduler;

static const guint8 states_after_leaving[THR_DETAIL_VALUE_MASK + 1] = {
  [THR_LEAVE_UNKNOWN] = THR_THREAD_UNKNOWN,     [THR_LEAVE_RUNNABLE] = THR_THREAD_PREEMPTED,
  [THR_LEAVE_PREEMPTED] = THR_THREAD_PREEMPTED, [THR_LEAVE_SLEEPING] = THR_THREAD_SLEEPING,
  [THR_LEAVE_BLOCKED] = THR_THREAD_BLOCKED,     [THR_LEAVE_STOPPED] = THR_THREAD_STOPPED,
  [THR_LEAVE_DEAD] = THR_THREAD_ABSENT,
};

/* Spans. */

/* If there is no room, it drops the last span instead. The replay then fails. */
G_GNUC_NO_INLINE static void
resize_spans (Thread *thread, guint32 capacity)
{
  ThrThreadSpans *spans = &thread->spans;
  ThrStore *store = thread->machine->store;
  gpointer starts = thr_store_resize (store, spans->start, thread->capacity * sizeof (ThrEntryId),
                                      capacity * sizeof (ThrEntryId));
  gpointer states =
      starts != NULL ? thr_store_resize (store, spans->state, thread->capacity, capacity) : NULL;

  spans->start = starts != NULL ? starts : spans->start;
  spans->state = states != NULL ? states : spans->state;
  thread->capacity = states != NULL ? capacity : thread->capacity;
  spans->length -= states == NULL && spans->length == thread->capacity;
}

static inline void
add_span (Thread *thread, ThrThreadState state, ThrEntryId entry)
{
  ThrThreadSpans *spans = &thread->spans;

  if (G_UNLIKELY (spans->length == thread->capacity))
    resize_spans (thread, MIN ((guint64) thread->capacity * 2 + 8, G_MAXUINT32));

  spans->start[spans->length] = entry;
  spans->state[spans->length++] = state;
  thread->state = state;

  if (G_UNLIKELY (!thread->is_known))
    {
      thread->is_known = TRUE;
      g_ptr_array_add (thread->machine->known, thread);
    }
}

static inline ThrEntryId
get_span_start (const Thread *thread)
{
  return thread->spans.start[thread->spans.length - 1];
}

static void
correct_state (Thread *thread, ThrThreadState state)
{
  thread->spans.state[thread->spans.length - 1] = thread->state = state;
}

static inline ThrTime
get_time (const Scheduler *self, ThrEntryId entry)
{
  return thr_trace_get_entry_time (self->trace, entry);
}

static inline gboolean
is_off_cpu (const Thread *thread)
{
  return thr_thread_state_is_waiting (thread->state) || thr_thread_state_is_asleep (thread->state);
}

/* Of a waiting thread. */
static inline gboolean
is_out_of_sight (const Thread *thread)
{
  return thread->was_out_of_sight || thread->queue == QUEUE_UNSEEN;
}

/* Whether a waiting thread may have left its queue unseen. Only the switch that ends its wait could tell. */
static gboolean
may_be_elsewhere (const Thread *thread)
{
  return thread->is_partly_seen || thread->machine->misses_cpus || is_out_of_sight (thread);
}

/* A deadline task leaves as runnable when it yields or has used up its time. That it was not
 * preempted shows when the CPU that has it runs something that it outranks. */
static inline void
notice_throttling (const Scheduler *self, Thread *thread)
{
  if (G_UNLIKELY (thread->left_as_deadline) && thread->state == THR_THREAD_PREEMPTED && thread->queue >= 0
      && self->cpus[thread->queue].after_ordinary > thread->queued)
    correct_state (thread, THR_THREAD_THROTTLED);
}

/* Makes its state unknown from @entry on. */
static void
forget_state (const Scheduler *self, Thread *thread, ThrEntryId entry)
{
  ThrThreadState state = thread->state;

  thread->woken_on_cpu = FALSE;
  if (state == THR_THREAD_UNKNOWN || state == THR_THREAD_ABSENT)
    return;

  notice_throttling (self, thread);
  add_span (thread, THR_THREAD_UNKNOWN, entry);
}

/* Makes all of its last span unknown. A run or a wait stays with no length, to be counted. */
static void
doubt_span (Thread *thread)
{
  thread->spans.misses_events = TRUE;
  thread->woken_on_cpu = FALSE;
  if (thr_thread_state_is_asleep (thread->state))
    correct_state (thread, THR_THREAD_UNKNOWN);
  else
    add_span (thread, THR_THREAD_UNKNOWN, get_span_start (thread));
}

/* @entry cannot follow from its last span. That is no proof that any events are missing where a
 * coarse clock gives them one time, or once the recording has begun to end. */
static void
contradict (const Scheduler *self, Thread *thread, ThrEntryId entry)
{
  const ThrThreadSpans *spans = &thread->spans;
  ThrTime start = get_time (self, get_span_start (thread)), now = get_time (self, entry);

  if (start < now && now <= thread->machine->source->scheduler.end
      && (spans->length < 2 || get_time (self, spans->start[spans->length - 2]) < start))
    {
      thread->n_contradictions++;
      thread->shows_missing_cpus |= thr_thread_state_is_waiting (thread->state) && is_out_of_sight (thread);
    }
  doubt_span (thread);
}

/* During a loss the span gets no length, but is there for cut waits to be counted. */
static inline void
add_span_off_cpu (const Scheduler *self, Thread *thread, ThrThreadState state, ThrEntryId entry)
{
  add_span (thread, state, entry);
  thread->wake_steps = 0;
  thread->was_out_of_sight = FALSE;

  if (G_UNLIKELY (thread->machine->n_losses > 0))
    forget_state (self, thread, entry);
  else if (G_UNLIKELY (thread->is_partly_seen) && thr_thread_state_is_asleep (state))
    doubt_span (thread);
}

/* Queues. */

static int
read_queue (const Scheduler *self, const Machine *machine, ThrEntryId entry, const ThrField *field)
{
  gint64 number = thr_record_get_int (thr_record_reader_read (self->reader, entry), field, -1);
  const ThrCpu *cpu;

  if (number < 0 || number >= THR_MAX_CPUS || machine->source->lacks_cpus)
    return QUEUE_NOT_TOLD;

  cpu = thr_trace_find_cpu (self->trace, machine->source, number);
  if (cpu != NULL && !cpu->runs.inferred)
    return (int) (cpu - self->trace->cpus);
  return machine->has_unseen_cpus ? QUEUE_UNSEEN : QUEUE_QUIET;
}

/* Follows a wake event or a migration of a waiting thread. */
static void
follow_to_queue (const Scheduler *self, Thread *thread, ThrEntryId entry)
{
  const ThrEventType *type = thr_trace_get_entry_type (self->trace, entry);
  const Machine *machine = thread->machine;
  int queue = read_queue (self, machine, entry, type->keys[THR_KEY_TARGET_CPU]);
  const ThrTrace *trace = self->trace;
  gboolean is_placed = thread->queued != THR_ENTRY_NONE;

  if (type->role == THR_ROLE_MIGRATE)
    {
      /* The waker chooses the first queue. Any other move from an unseen CPU may follow a run there. */
      is_placed |= thr_trace_get_entry_task_id (trace, entry)
                   != thr_trace_get_entry_task_id (trace, get_span_start (thread));
      thread->was_out_of_sight |=
          is_placed
          && read_queue (self, machine, entry, thr_event_type_find_field (type, "orig_cpu")) == QUEUE_UNSEEN;
    }
  else
    thread->was_out_of_sight |= is_placed && thread->queue == QUEUE_UNSEEN;

  thread->queue = queue;
  if (type->role != THR_ROLE_WAKING)
    thread->queued = entry;
}

/* Whether the CPU on whose queue it was has gone idle since. Unless it was throttled, it had left. */
static gboolean
has_left_queue (const Scheduler *self, const Thread *thread)
{
  return thread->queued != THR_ENTRY_NONE && thread->queue >= 0
         && self->cpus[thread->queue].after_idle > thread->queued;
}

static gboolean
is_brief_on (const Scheduler *self, const Thread *thread, int cpu, ThrEntryId end)
{
  return (thread->queue == cpu || thread->queue == QUEUE_NOT_TOLD) && !thread->machine->source->counts_ticks
         && get_time (self, end) - get_time (self, get_span_start (thread)) <= BRIEF_WAIT;
}

/* Whether @cpu, which may be a `queue`, has had a run during the wait that may hide one of the thread. */
static inline gboolean
waits_behind_hidden_run (const Scheduler *self, const Thread *thread, int cpu)
{
  return cpu >= 0 && self->cpus[cpu].hidden_until > get_span_start (thread);
}

/* Doubts the wait that a switch on @cpu ends, unless the thread was in sight throughout. */
static void
check_wait (const Scheduler *self, Thread *thread, ThrCpuId cpu, ThrEntryId entry)
{
  if (is_out_of_sight (thread))
    {
      /* It may have run there only before the trace began. */
      if (thread->n_runs == 0 && thread->queued == THR_ENTRY_NONE)
        doubt_span (thread);
      else
        contradict (self, thread, entry);
    }
  else if ((thread->is_partly_seen || waits_behind_hidden_run (self, thread, cpu)
            || waits_behind_hidden_run (self, thread, thread->queue))
           && !is_brief_on (self, thread, cpu, entry))
    doubt_span (thread);
  else
    thread->may_move |= has_left_queue (self, thread);
}

/* Switches. */

/* Moves on to the run of @id that @entry is in. Returns whether the audit has left it known. */
static inline gboolean
enter_audited_run (Scheduler *self, ThrCpuId id, ThrEntryId entry)
{
  const ThrCpuRuns *runs = &self->trace->cpus[id].runs;
  Cpu *cpu = &self->cpus[id];

  if (G_LIKELY (runs->unknown->n_set == 0 && runs->length > 0 && runs->start[0] <= entry))
    return TRUE;

  for (; cpu->n_runs < runs->length && runs->start[cpu->n_runs] <= entry; cpu->n_runs++)
    if (runs->contradicted != NULL && thr_bitmap_get (runs->contradicted, cpu->n_runs))
      cpu->hidden_until = cpu->n_runs + 1 < runs->length ? runs->start[cpu->n_runs + 1] : THR_ENTRY_NONE;
  return cpu->n_runs > 0 && thr_cpu_runs_get_task (runs, cpu->n_runs - 1) != THR_TASK_NONE;
}

/* Gives @cpu to @task, which may be THR_TASK_NONE. */
static inline void
begin_run (Scheduler *self, ThrCpuId cpu, ThrTaskId task, ThrEntryId entry)
{
  gboolean is_sure = enter_audited_run (self, cpu, entry) && task != THR_TASK_NONE;
  Thread *thread;

  self->cpus[cpu].current = task;
  self->cpus[cpu].is_sure = is_sure;
  if (task == THR_TASK_NONE || self->threads[task].machine == NULL)
    return;

  thread = &self->threads[task];
  add_span (thread, THR_THREAD_RUNNING, entry);
  thread->may_move |= thread->n_runs++ > 0 && thread->cpu != cpu;
  thread->cpu = cpu;
  thread->woken_on_cpu = FALSE;
  thread->has_waking = FALSE;
  thread->last_wake = THR_ENTRY_NONE;
  if (G_UNLIKELY (!is_sure) && !thread->machine->source->lacks_cpus)
    doubt_span (thread);
}

/* Whoever had @cpu has left it, and no switch says how. */
static void
vacate_cpu (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  ThrTaskId task = self->cpus[cpu].current;

  if (task != THR_TASK_NONE && self->threads[task].state == THR_THREAD_RUNNING
      && self->threads[task].cpu == cpu && !self->trace->cpus[cpu].source->lacks_cpus)
    {
      if (self->trace->tasks[task].successor == thr_trace_get_entry_task_id (self->trace, entry))
        add_span (&self->threads[task], THR_THREAD_ABSENT, entry);
      else
        forget_state (self, &self->threads[task], entry);
    }
  self->cpus[cpu].current = THR_TASK_NONE;
  self->cpus[cpu].is_sure = FALSE;
}

/* With no switch to go by, whoever logs an event is running. */
static void
see_logger (Scheduler *self, ThrCpuId id, ThrEntryId entry)
{
  const Cpu *cpu = &self->cpus[id];
  const ThrCpu *facts = &self->trace->cpus[id];
  ThrTaskId task = thr_trace_get_entry_task_id (self->trace, entry);
  Thread *thread = &self->threads[task];

  if (cpu->n_losses > 0 || self->trace->tasks[task].pid == THR_PID_UNKNOWN || facts->source->lacks_cpus)
    return;

  if (facts->runs.inferred || cpu->current != THR_TASK_NONE || cpu->previous != THR_TASK_NONE)
    {
      /* A task logs events until the switch away from it is complete. */
      if (is_off_cpu (thread) && task != cpu->previous)
        contradict (self, thread, entry);
      return;
    }

  /* It got the CPU at some earlier time, so this must not pass for a latency. */
  if (is_off_cpu (thread))
    doubt_span (thread);
  begin_run (self, id, task, entry);
}

/* Checks a switch away from a thread that was not known to run on @cpu. Returns FALSE if the thread
 * has had later events, which coarse or skewed clocks have put first. */
static gboolean
check_switch_out (Scheduler *self, ThrCpuId cpu, Thread *thread, ThrEntryId entry)
{
  gboolean is_expected = thr_trace_get_entry_task_id (self->trace, entry) == self->cpus[cpu].current;

  if (is_expected && thread->machine != NULL && thread->cpu != cpu
      && (thread->state == THR_THREAD_RUNNING
          || get_time (self, entry) - get_time (self, get_span_start (thread)) <= BRIEF_WAIT))
    return FALSE;

  if (is_off_cpu (thread) && self->cpus[cpu].previous == THR_TASK_NONE)
    doubt_span (thread);
  else if (is_off_cpu (thread))
    contradict (self, thread, entry);

  if (!is_expected)
    vacate_cpu (self, cpu, entry);
  return TRUE;
}

static inline void
switch_out (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  ThrTaskId task = thr_trace_get_entry_task_id (trace, entry);
  Thread *thread = &self->threads[task];
  guint8 detail = thr_trace_get_entry_detail (trace, entry);

  if (G_UNLIKELY (task != self->cpus[cpu].current
                  || (thread->machine != NULL && (thread->state != THR_THREAD_RUNNING || thread->cpu != cpu)))
      && !check_switch_out (self, cpu, thread, entry))
    return;
  if (thread->machine == NULL)
    return;

  /* Within one tick of the clock, another CPU's wake-up may have come after this switch. */
  if (G_UNLIKELY (thread->last_wake != THR_ENTRY_NONE) && thread->state == THR_THREAD_RUNNING)
    thread->woken_on_cpu |= get_time (self, thread->last_wake) == get_time (self, entry)
                            && thr_trace_get_entry_cpu (self->trace, thread->last_wake) != cpu;

  thread->cpu = cpu;
  thread->queue = cpu;
  thread->queued = entry;
  thread->left_as_deadline = (detail & THR_DETAIL_FROM_DEADLINE) != 0;
  add_span_off_cpu (self, thread, states_after_leaving[detail & THR_DETAIL_VALUE_MASK], entry);
}

/* Checks a switch to a thread that was not known to wait. */
static void
check_switch_in (const Scheduler *self, Thread *thread, ThrEntryId entry)
{
  const Machine *machine = thread->machine;

  if (thread->state == THR_THREAD_RUNNING && machine->source->lacks_cpus)
    contradict (self, thread, entry);
  else if (thr_thread_state_is_asleep (thread->state) && thread->woken_on_cpu)
    correct_state (thread, THR_THREAD_RUNNABLE); /* Nothing has woken it since, so it never slept. */
  else if (thr_thread_state_is_asleep (thread->state) && machine->misses_cpus
           && machine->source->scheduler.has_wakes)
    doubt_span (thread);
}

static inline void
switch_in (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  ThrTaskId task = thr_trace_get_entry_subject (self->trace, entry);

  if (task != THR_TASK_NONE && self->threads[task].machine != NULL)
    {
      Thread *thread = &self->threads[task];

      notice_throttling (self, thread);
      if (G_UNLIKELY (!thr_thread_state_is_waiting (thread->state)))
        check_switch_in (self, thread, entry);
      else if (G_UNLIKELY (thread->reads_queue || thread->machine->has_hidden_runs))
        check_wait (self, thread, cpu, entry);
    }
  begin_run (self, cpu, task, entry);
}

static inline void
on_switch (Scheduler *self, ThrCpuId id, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  Cpu *cpu = &self->cpus[id];

  if (G_UNLIKELY (cpu->current == thr_trace_get_entry_subject (trace, entry))
      && cpu->previous != THR_TASK_NONE && thr_switch_is_repeated (self->trace, cpu->last_switch, entry))
    return;

  switch_out (self, id, entry);
  switch_in (self, id, entry);

  cpu->previous = thr_trace_get_entry_task_id (trace, entry);
  cpu->last_switch = entry;
  if (cpu->current == self->trace->cpus[id].idle_task)
    cpu->after_idle = entry + 1;
  if (!(thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_TO_TOP_PRIORITY))
    cpu->after_ordinary = entry + 1;
}

/* Wake-ups. */

static gboolean
are_of_one_buffer (const ThrTrace *trace, ThrEntryId a, ThrEntryId b)
{
  return trace->n_buffers == 1
         || trace->streams[thr_trace_get_entry_stream (trace, a)].buffer
                == trace->streams[thr_trace_get_entry_stream (trace, b)].buffer;
}

/* The kernel logs each step of a wake-up once, and no other wake-up until the thread has run. */
static inline gboolean
is_second_wake_up (const Scheduler *self, const Thread *thread, guint step, ThrEntryId entry)
{
  if (thread->wake_steps == 0 || (thread->wake_steps == STEP_WAKING && step == STEP_WAKEUP)
      || !are_of_one_buffer (self->trace, thread->last_wake, entry))
    return FALSE;

  /* A wakeup tracer repeats sched_waking in an event of its own. */
  if (step == STEP_WAKING
      && thr_trace_get_entry_type_id (self->trace, thread->last_wake)
             != thr_trace_get_entry_type_id (self->trace, entry)
      && self->roles[thr_trace_get_entry_type_id (self->trace, thread->last_wake)] == THR_ROLE_WAKING)
    return FALSE;
  return (thread->wake_steps & step) || get_time (self, thread->last_wake) < get_time (self, entry);
}

static inline void
begin_wait (const Scheduler *self, Thread *thread, guint step, ThrEntryId entry)
{
  const ThrField *target = thr_trace_get_entry_type (self->trace, entry)->keys[THR_KEY_TARGET_CPU];

  thread->queue =
      G_UNLIKELY (thread->reads_queue) ? read_queue (self, thread->machine, entry, target) : QUEUE_NOT_TOLD;
  thread->queued = step == STEP_WAKEUP ? entry : THR_ENTRY_NONE;

  /* It has run on a CPU that is seen, and since then on one that is not. */
  if (G_UNLIKELY (thread->queue == QUEUE_UNSEEN) && step == STEP_WAKING && thread->n_runs > 0)
    {
      thread->may_move = TRUE;
      if (thr_thread_state_is_asleep (thread->state) && thread->machine->misses_cpus)
        doubt_span (thread);
    }

  add_span_off_cpu (self, thread, THR_THREAD_RUNNABLE, entry);
}

/* Pairs the two events of a wake-up, in a file that has sched_waking. Returns FALSE for one that must
 * not begin a wait: a sched_wakeup whose wait began out of sight, or a sched_waking that comes late. */
static inline gboolean
pair_wake_events (const Scheduler *self, Thread *thread, ThrRole role, ThrEntryId entry)
{
  gboolean had_waking = thread->has_waking;

  if (G_UNLIKELY (thread->n_early_wakeups > 0)
      && get_time (self, thread->early_wakeup) < get_time (self, entry))
    thread->n_early_wakeups = 0;

  thread->has_waking = role == THR_ROLE_WAKING && thread->n_early_wakeups == 0;
  if (role == THR_ROLE_WAKING)
    {
      thread->n_early_wakeups -= !thread->has_waking;
      return thread->has_waking;
    }

  if (role == THR_ROLE_WAKEUP_NEW || !thread->machine->source->scheduler.has_wakings)
    return TRUE;
  if (G_UNLIKELY (thread->state == THR_THREAD_UNKNOWN
                  || (thread->spans.length == 0 && self->trace->gaps->len > 0)))
    return FALSE;
  if (G_LIKELY (had_waking))
    return TRUE;

  if (thread->machine->misses_cpus && thread->state != THR_THREAD_RUNNING
      && !thr_thread_state_is_waiting (thread->state))
    {
      if (thr_thread_state_is_asleep (thread->state))
        doubt_span (thread);
      return FALSE;
    }

  thread->n_early_wakeups++;
  thread->early_wakeup = entry;
  return TRUE;
}

static inline void
on_wake (const Scheduler *self, Thread *thread, ThrCpuId cpu, ThrRole role, ThrEntryId entry)
{
  guint step = role == THR_ROLE_WAKING ? STEP_WAKING : STEP_WAKEUP;

  if (!pair_wake_events (self, thread, role, entry))
    return;

  if (thread->state == THR_THREAD_RUNNING)
    {
      /* A wake-up from its own CPU is complete before it can leave. */
      thread->woken_on_cpu =
          step == STEP_WAKING && (cpu != thread->cpu || thread->machine->source->lacks_cpus);
      thread->last_wake = entry;
      return;
    }

  if (G_UNLIKELY (thr_thread_state_is_waiting (thread->state)
                  && is_second_wake_up (self, thread, step, entry)))
    {
      contradict (self, thread, entry);
      if (role == THR_ROLE_WAKEUP && thread->machine->source->scheduler.has_wakings)
        return;
    }

  if (!thr_thread_state_is_waiting (thread->state))
    begin_wait (self, thread, step, entry);
  else if (G_UNLIKELY (thread->reads_queue))
    follow_to_queue (self, thread, entry);

  if (thread->wake_steps == 0 || are_of_one_buffer (self->trace, thread->last_wake, entry))
    thread->last_wake = entry;
  thread->wake_steps |= step;
}

static void
replay_entries (Scheduler *self, ThrEntryId first, ThrEntryId last)
{
  for (ThrEntryId entry = first; entry < last; entry++)
    {
      ThrRole role = self->roles[thr_trace_get_entry_type_id (self->trace, entry)];
      ThrCpuId cpu = thr_trace_get_entry_cpu (self->trace, entry);
      ThrTaskId subject;
      Thread *thread;

      if (role == THR_ROLE_SWITCH)
        {
          on_switch (self, cpu, entry);
          continue;
        }

      if (G_UNLIKELY (!self->cpus[cpu].is_sure))
        {
          if (!thr_cpu_is_real (&self->trace->cpus[cpu]))
            continue;
          see_logger (self, cpu, entry);
        }
      if (!thr_role_is_wake (role) && role != THR_ROLE_MIGRATE)
        continue;

      subject = thr_trace_get_entry_subject (self->trace, entry);
      if (subject == THR_TASK_NONE || self->threads[subject].machine == NULL)
        continue;

      thread = &self->threads[subject];
      if (role != THR_ROLE_MIGRATE)
        on_wake (self, thread, cpu, role, entry);
      else if (G_UNLIKELY (thread->reads_queue || thread->left_as_deadline)
               && thr_thread_state_is_waiting (thread->state))
        {
          notice_throttling (self, thread);
          follow_to_queue (self, thread, entry);
        }
    }
}

/* Lost events. */

static void
begin_loss (Scheduler *self, Machine *machine, ThrCpuId cpu, ThrEntryId last_known)
{
  vacate_cpu (self, cpu, last_known);
  self->cpus[cpu].previous = THR_TASK_NONE;

  for (guint i = 0; i < machine->known->len; i++)
    {
      Thread *thread = g_ptr_array_index (machine->known, i);

      if (thr_thread_state_is_waiting (thread->state) && may_be_elsewhere (thread))
        forget_state (self, thread, get_span_start (thread));
      else if (thread->state != THR_THREAD_RUNNING || machine->source->lacks_cpus)
        forget_state (self, thread, last_known);
      thread->is_known = FALSE;
    }
  g_ptr_array_set_size (machine->known, 0);
}

static void
cross_edge (Scheduler *self, const Edge *edge)
{
  const ThrStream *stream = &self->trace->streams[edge->stream];
  Machine *machine = &self->machines[stream->source->index];
  int change = edge->begins ? 1 : -1;

  if (edge->begins && edge->position > 0)
    begin_loss (self, machine, stream->cpu, edge->position - 1);
  machine->n_losses += change;
  self->cpus[stream->cpu].n_losses += change;
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  const Edge *first = a, *second = b;

  if (first->position != second->position)
    return THR_COMPARE (first->position, second->position);
  return second->begins - first->begins;
}

/* Of the losses in buffers that record the scheduler, in order. */
static GArray *
find_edges (const ThrTrace *trace)
{
  g_autoptr (GArray) losses = thr_losses_find (trace);
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Edge));

  for (guint i = 0; i < losses->len; i++)
    {
      const ThrLoss *loss = &g_array_index (losses, ThrLoss, i);
      Edge pair[] = {
        { loss->before == THR_ENTRY_NONE ? 0 : loss->before + 1, loss->stream, TRUE },
        { loss->after, loss->stream, FALSE },
      };

      if (trace->buffers[trace->streams[loss->stream].buffer].has_switches)
        g_array_append_vals (edges, pair, G_N_ELEMENTS (pair));
    }

  g_array_sort (edges, compare_edges);
  return edges;
}

/* The whole replay. */

static void
rewind_scheduler (Scheduler *self)
{
  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    self->cpus[cpu] = (Cpu){ .current = THR_TASK_NONE, .previous = THR_TASK_NONE };
  for (guint i = 0; i < self->trace->sources->len; i++)
    g_ptr_array_set_size (self->machines[i].known, 0);

  for (Thread *thread = self->threads; thread < self->threads + self->trace->n_tasks; thread++)
    {
      *thread = (Thread){
        .spans = { .start = thread->spans.start, .state = thread->spans.state },
        .capacity = thread->capacity,
        .is_partly_seen = thread->is_partly_seen,
        .machine = thread->machine,
        .last_wake = THR_ENTRY_NONE,
      };
      thread->reads_queue =
          thread->machine != NULL && (thread->is_partly_seen || thread->machine->has_unseen_cpus);
    }
}

static void
replay (Scheduler *self, const GArray *edges, GCancellable *cancellable)
{
  guint32 n_entries = self->trace->entries.length;
  ThrEntryId position = 0;
  guint next_edge = 0;

  rewind_scheduler (self);
  while ((position < n_entries || next_edge < edges->len) && !g_cancellable_is_cancelled (cancellable)
         && thr_store_check (&self->store, NULL))
    {
      const Edge *edge = next_edge < edges->len ? &g_array_index (edges, Edge, next_edge) : NULL;
      ThrEntryId end = MIN (edge != NULL ? edge->position : n_entries, position + ENTRIES_PER_BATCH);

      replay_entries (self, position, end);
      position = end;
      if (edge != NULL && edge->position == position)
        {
          cross_edge (self, edge);
          next_edge++;
        }
    }
}

static gboolean
may_run_out_of_sight (const Thread *thread)
{
  guint64 count = thread->n_contradictions;

  /* A trace does not show affinity, so only many runs on one CPU show that a thread stays there. */
  if (thread->machine->misses_cpus)
    return count > 0 || thread->may_move || thread->n_runs < MIN_RUNS_TO_SEEM_BOUND;
  return count >= MIN_FREQUENT_CONTRADICTIONS && count * RUNS_PER_FREQUENT_CONTRADICTION >= thread->n_runs;
}

/* Returns whether the replay has shown CPUs to be missing, or any more threads to be only partly seen. */
static gboolean
find_partly_seen_threads (Scheduler *self)
{
  Thread *end = self->threads + self->trace->n_tasks;
  gboolean found = FALSE;

  for (Thread *thread = self->threads; thread < end; thread++)
    if (thread->shows_missing_cpus && !thread->machine->misses_cpus)
      found = thread->machine->misses_cpus = TRUE;

  for (Thread *thread = self->threads; thread < end; thread++)
    if (thread->machine != NULL && !thread->is_partly_seen && may_run_out_of_sight (thread))
      found = thread->is_partly_seen = TRUE;
  return found;
}

/* No event confirms a thread's last span, nor that it did nothing before its first. */
static void
check_ends (const Scheduler *self, Thread *thread)
{
  const Machine *machine = thread->machine;
  gboolean is_doubtful;

  thread->spans.may_start_earlier =
      thread->is_partly_seen
      || (machine->misses_cpus && thread->n_runs > 0 && thread->spans.state[0] == THR_THREAD_RUNNING);
  if (machine->has_hidden_runs && !thread->reads_queue && thread->state == THR_THREAD_RUNNABLE
      && thread->wake_steps != 0)
    follow_to_queue (self, thread, thread->last_wake);

  notice_throttling (self, thread);
  if (thr_thread_state_is_waiting (thread->state))
    is_doubtful = may_be_elsewhere (thread) || waits_behind_hidden_run (self, thread, thread->queue);
  else
    is_doubtful =
        thread->state == THR_THREAD_RUNNING && thread->is_partly_seen && machine->source->lacks_cpus;
  if (is_doubtful)
    doubt_span (thread);
}

static gboolean
has_unseen_cpus (const ThrTrace *trace, const ThrSource *source)
{
  /* A recording of some tasks has no switch of the CPUs that they did not run on. */
  ThrTaskId idle = thr_trace_find_task (trace, source, 0, 0);

  if (source->lacks_cpus || (idle != THR_TASK_NONE && trace->tasks[idle].is_partly_seen))
    return FALSE;

  for (guint number = 0; number < THR_MAX_CPUS; number++)
    if (source->scheduler.target_cpus[number / 32] & 1u << number % 32)
      {
        const ThrCpu *cpu = thr_trace_find_cpu (trace, source, number);

        if (cpu == NULL || cpu->runs.inferred)
          return TRUE;
      }
  return FALSE;
}

static void
scheduler_init (Scheduler *self, ThrTrace *trace)
{
  self->trace = trace;
  self->reader = thr_record_reader_new (trace);
  self->machines = g_new0 (Machine, trace->sources->len);
  self->threads = g_new0 (Thread, MAX (trace->n_tasks, 1));
  self->cpus = g_new0 (Cpu, trace->n_cpus);
  self->roles = g_new (guint8, trace->types->len);

  for (guint i = 0; i < trace->types->len; i++)
    self->roles[i] = thr_trace_get_type (trace, i)->role;

  for (guint i = 0; i < trace->sources->len; i++)
    {
      Machine *machine = &self->machines[i];

      machine->source = g_ptr_array_index (trace->sources, i);
      machine->store = &self->store;
      machine->misses_cpus = (machine->source->narrowing & THR_NARROWED_BY_CPU) != 0;
      machine->has_unseen_cpus = machine->misses_cpus || has_unseen_cpus (trace, machine->source);

      machine->known = g_ptr_array_new ();
    }

  for (const ThrCpu *cpu = trace->cpus; cpu < trace->cpus + trace->n_cpus; cpu++)
    self->machines[cpu->source->index].has_hidden_runs |= cpu->runs.contradicted != NULL;

  /* In a file with no switches, a wake-up would seem to last for ever. */
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      const ThrTask *facts = &trace->tasks[task];

      self->threads[task].is_partly_seen = facts->is_partly_seen;
      if (facts->source->scheduler.has_switches && facts->pid > 0)
        self->threads[task].machine = &self->machines[facts->source->index];
    }
}

static void
scheduler_finish (Scheduler *self, ThrThreadSpans *threads)
{
  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    {
      Thread *thread = &self->threads[task];

      if (thread->machine != NULL)
        check_ends (self, thread);
      if (thread->spans.length < thread->capacity)
        resize_spans (thread, thread->spans.length);
      threads[task] = thread->spans;
    }

  for (guint i = 0; i < self->trace->sources->len; i++)
    g_ptr_array_unref (self->machines[i].known);
  thr_record_reader_free (self->reader);
  g_free (self->machines);
  g_free (self->threads);
  g_free (self->cpus);
  g_free (self->roles);
}

ThrThreadStates *
thr_scheduler_replay (ThrTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrThreadStates) states = thr_thread_states_new (trace);
  g_autoptr (GArray) edges = find_edges (trace);
  Scheduler self = { 0 };
  gboolean is_whole;

  if (!thr_memory_check ((guint64) trace->n_tasks * sizeof (Thread), error))
    return NULL;

  scheduler_init (&self, trace);
  replay (&self, edges, cancellable);
  if (find_partly_seen_threads (&self))
    replay (&self, edges, cancellable);

  scheduler_finish (&self, states->threads);
  is_whole =
      !g_cancellable_set_error_if_cancelled (cancellable, error) && thr_store_check (&self.store, error);
  thr_store_clear (&self.store);
  return is_whole ? g_steal_pointer (&states) : NULL;
}
