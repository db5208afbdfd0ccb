/* Replays switches, wake-ups and lost events, in one pass over the entries' columns. */

#include "core/track/scheduler.h"

#include "core/base/compare.h"
#include "core/track/losses.h"

#define ENTRIES_PER_BATCH 65536

/* One file's kernel. While any of its CPUs is losing events, a thread that is not
 * seen running may be doing anything. */
typedef struct
{
  guint n_losses;
  GPtrArray *known; /* each Thread that has had a new span since the last loss began */
} Machine;

typedef struct
{
  ThrThreadSpans spans;
  guint32 capacity;
  guint8 state; /* of the last span */
  guint8 woken_on_cpu;
  guint8 wait_was_cut; /* lost events ended a wait whose sched_wakeup may yet come */
  guint8 is_known;     /* it is in its machine's `known` */
  ThrCpuId cpu;        /* where it last ran */
  Machine *machine;    /* NULL if it gets no spans */
} Thread;

typedef struct
{
  ThrTaskId current; /* THR_TASK_NONE if that is not known */
  guint n_losses;
  gboolean has_switches;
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
  Machine *machines; /* by source */
  Thread *threads;   /* by ThrTaskId */
  Cpu *cpus;         /* by ThrCpuId */
  guint8 *roles;     /* by ThrTypeId */
} Scheduler;

static const guint8 states_after_leaving[THR_DETAIL_VALUE_MASK + 1] = {
  [THR_LEAVE_UNKNOWN] = THR_THREAD_UNKNOWN,     [THR_LEAVE_RUNNABLE] = THR_THREAD_PREEMPTED,
  [THR_LEAVE_PREEMPTED] = THR_THREAD_PREEMPTED, [THR_LEAVE_SLEEPING] = THR_THREAD_SLEEPING,
  [THR_LEAVE_BLOCKED] = THR_THREAD_BLOCKED,     [THR_LEAVE_STOPPED] = THR_THREAD_STOPPED,
  [THR_LEAVE_DEAD] = THR_THREAD_ABSENT,
};

static void
resize_spans (Thread *thread, guint32 capacity)
{
  thread->capacity = capacity;
  thread->spans.start = g_renew (ThrEntryId, thread->spans.start, capacity);
  thread->spans.state = g_renew (guint8, thread->spans.state, capacity);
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
  thread->wait_was_cut = FALSE;

  if (G_UNLIKELY (!thread->is_known))
    {
      thread->is_known = TRUE;
      g_ptr_array_add (thread->machine->known, thread);
    }
}

static void
forget_state (Thread *thread, ThrEntryId entry)
{
  ThrThreadState state = thread->state;

  thread->woken_on_cpu = FALSE;
  if (state == THR_THREAD_UNKNOWN || state == THR_THREAD_ABSENT)
    return;

  add_span (thread, THR_THREAD_UNKNOWN, entry);
  thread->wait_was_cut = state == THR_THREAD_RUNNABLE;
}

/* During a loss the span gets no length, but is there for cut waits to be counted. */
static inline void
add_span_off_cpu (Thread *thread, ThrThreadState state, ThrEntryId entry)
{
  add_span (thread, state, entry);
  if (G_UNLIKELY (thread->machine->n_losses > 0))
    forget_state (thread, entry);
}

static inline void
add_run (Thread *thread, ThrCpuId cpu, ThrEntryId entry)
{
  add_span (thread, THR_THREAD_RUNNING, entry);
  thread->cpu = cpu;
  thread->woken_on_cpu = FALSE;
}

/* Whoever had @cpu has left it, and no switch says how. */
static void
vacate_cpu (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  ThrTaskId task = self->cpus[cpu].current;

  if (task != THR_TASK_NONE && self->threads[task].state == THR_THREAD_RUNNING
      && self->threads[task].cpu == cpu)
    forget_state (&self->threads[task], entry);
  self->cpus[cpu].current = THR_TASK_NONE;
}

/* With no switch to go by, whoever logs an event is running. */
static void
infer_run (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  ThrTaskId task = self->trace->entries.task[entry];
  Thread *thread = &self->threads[task];

  if (task == self->cpus[cpu].current || self->cpus[cpu].n_losses > 0
      || self->trace->tasks[task].pid == THR_PID_UNKNOWN)
    return;

  vacate_cpu (self, cpu, entry);
  self->cpus[cpu].current = task;
  if (thread->machine == NULL)
    return;

  /* It got the CPU at some earlier time, so this must not pass for a latency. */
  if (thr_thread_state_is_waiting (thread->state))
    forget_state (thread, entry);
  add_run (thread, cpu, entry);
}

static inline void
switch_out (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;
  ThrTaskId task = entries->task[entry];
  Thread *thread = &self->threads[task];

  if (G_UNLIKELY (task != self->cpus[cpu].current))
    vacate_cpu (self, cpu, entry);
  else if (thread->cpu != cpu)
    return; /* Coarse or skewed clocks have put its next run first. */

  if (thread->machine != NULL)
    add_span_off_cpu (thread, states_after_leaving[entries->detail[entry] & THR_DETAIL_VALUE_MASK], entry);
}

static inline void
switch_in (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  ThrTaskId task = self->trace->entries.subject[entry];
  Thread *thread;

  self->cpus[cpu].current = task;
  if (task == THR_TASK_NONE || self->threads[task].machine == NULL)
    return;

  /* It was woken on its way out, and nothing has woken it since: it never slept. */
  thread = &self->threads[task];
  if (G_UNLIKELY (thread->woken_on_cpu && thr_thread_state_is_asleep (thread->state)))
    thread->spans.state[thread->spans.length - 1] = THR_THREAD_RUNNABLE;
  add_run (thread, cpu, entry);
}

static inline void
on_switch (Scheduler *self, ThrCpuId cpu, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;
  ThrTaskId current = self->cpus[cpu].current;

  /* A second buffer recorded the same switch. */
  if (G_UNLIKELY (current == entries->subject[entry] && current != entries->task[entry]
                  && self->trace->n_buffers > 1))
    return;

  switch_out (self, cpu, entry);
  switch_in (self, cpu, entry);
}

static inline void
on_wake (Scheduler *self, ThrRole role, ThrEntryId entry)
{
  ThrTaskId task = self->trace->entries.subject[entry];
  Thread *thread;

  if (task == THR_TASK_NONE || self->threads[task].machine == NULL)
    return;

  thread = &self->threads[task];
  if (thread->state == THR_THREAD_RUNNING)
    thread->woken_on_cpu = TRUE;
  else if (thread->wait_was_cut && role == THR_ROLE_WAKEUP)
    thread->wait_was_cut = FALSE;
  else if (!thr_thread_state_is_waiting (thread->state))
    {
      add_span_off_cpu (thread, THR_THREAD_RUNNABLE, entry);
      thread->wait_was_cut &= role == THR_ROLE_WAKING;
    }
}

static void
replay_entries (Scheduler *self, ThrEntryId first, ThrEntryId last)
{
  for (ThrEntryId entry = first; entry < last; entry++)
    {
      ThrRole role = self->roles[self->trace->entries.type[entry]];
      ThrCpuId cpu = thr_trace_get_entry_cpu (self->trace, entry);

      if (role == THR_ROLE_SWITCH)
        {
          on_switch (self, cpu, entry);
          continue;
        }

      if (G_UNLIKELY (self->cpus[cpu].current == THR_TASK_NONE || !self->cpus[cpu].has_switches))
        infer_run (self, cpu, entry);
      if (thr_role_is_wake (role))
        on_wake (self, role, entry);
    }
}

static void
begin_loss (Scheduler *self, Machine *machine, ThrCpuId cpu, ThrEntryId last_known)
{
  vacate_cpu (self, cpu, last_known);

  for (guint i = 0; i < machine->known->len; i++)
    {
      Thread *thread = g_ptr_array_index (machine->known, i);

      if (thread->state != THR_THREAD_RUNNING)
        forget_state (thread, last_known);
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
  g_autofree guint8 *has_switches = g_new0 (guint8, trace->n_buffers);
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Edge));

  for (guint i = 0; i < trace->n_streams; i++)
    has_switches[trace->streams[i].buffer] |= trace->streams[i].has_switches;

  for (guint i = 0; i < losses->len; i++)
    {
      const ThrLoss *loss = &g_array_index (losses, ThrLoss, i);
      Edge pair[] = {
        { loss->before == THR_ENTRY_NONE ? 0 : loss->before + 1, loss->stream, TRUE },
        { loss->after, loss->stream, FALSE },
      };

      if (has_switches[trace->streams[loss->stream].buffer])
        g_array_append_vals (edges, pair, G_N_ELEMENTS (pair));
    }

  g_array_sort (edges, compare_edges);
  return edges;
}

static void
scheduler_init (Scheduler *self, const ThrTrace *trace)
{
  self->trace = trace;
  self->machines = g_new0 (Machine, trace->sources->len);
  self->threads = g_new0 (Thread, trace->n_tasks);
  self->cpus = g_new0 (Cpu, trace->n_cpus);
  self->roles = g_new (guint8, trace->types->len);

  for (guint i = 0; i < trace->types->len; i++)
    self->roles[i] = thr_trace_get_type (trace, i)->role;
  for (guint i = 0; i < trace->n_cpus; i++)
    self->cpus[i].current = THR_TASK_NONE;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      const ThrStream *stream = &trace->streams[i];
      Machine *machine = &self->machines[stream->source->index];

      self->cpus[stream->cpu].has_switches |= stream->has_switches;
      if (stream->has_switches && machine->known == NULL)
        machine->known = g_ptr_array_new ();
    }

  /* In a file with no switches, a wake-up would seem to last for ever. */
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      Machine *machine = &self->machines[trace->tasks[task].source->index];

      if (machine->known != NULL && trace->tasks[task].pid > 0)
        self->threads[task].machine = machine;
    }
}

static void
scheduler_finish (Scheduler *self, ThrThreadSpans *threads)
{
  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    {
      resize_spans (&self->threads[task], self->threads[task].spans.length);
      threads[task] = self->threads[task].spans;
    }

  for (guint i = 0; i < self->trace->sources->len; i++)
    g_clear_pointer (&self->machines[i].known, g_ptr_array_unref);
  g_free (self->machines);
  g_free (self->threads);
  g_free (self->cpus);
  g_free (self->roles);
}

gboolean
thr_scheduler_replay (const ThrTrace *trace,
                      ThrThreadSpans *threads,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GArray) edges = find_edges (trace);
  ThrEntryId position = 0;
  guint next_edge = 0;
  Scheduler self;

  scheduler_init (&self, trace);

  while ((position < trace->entries.length || next_edge < edges->len)
         && !g_cancellable_is_cancelled (cancellable))
    {
      const Edge *edge = next_edge < edges->len ? &g_array_index (edges, Edge, next_edge) : NULL;
      ThrEntryId end =
          MIN (edge != NULL ? edge->position : trace->entries.length, position + ENTRIES_PER_BATCH);

      replay_entries (&self, position, end);
      position = end;
      if (edge != NULL && edge->position == position)
        {
          cross_edge (&self, edge);
          next_edge++;
        }
    }

  scheduler_finish (&self, threads);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
