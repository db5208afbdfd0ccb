/* Walks the spans of a thread, and descends into the waker of each sleep. Chains can be as long as a trace
 * has threads, so the stack is an array. */

#include "core/analysis/explain/path.h"

#include "core/base/order.h"
#include "core/track/waker.h"

/* What is left to walk of one thread. */
typedef struct
{
  ThrPathStep rest;
  guint32 n_started; /* of its spans, at `rest.from` */
} Frame;

typedef struct
{
  const ThrTracks *tracks;
  GArray *stack;    /* Frame */
  guint8 *on_chain; /* by ThrTaskId */
  GArray *nodes;
  ThrStringPool *node_ids;
} Walk;

static void
push (Walk *self, ThrPathStep rest, ThrTaskId task)
{
  ThrEntryId next_entry = thr_entries_find_time (&self->tracks->trace->entries, rest.from + 1);
  ThrPathNode node = { task, rest.node };

  rest.own.task = task;
  rest.node = thr_string_pool_intern (self->node_ids, (ThrText){ (const char *) &node, sizeof node });
  if (rest.node == self->nodes->len)
    g_array_append_val (self->nodes, node);

  self->on_chain[task] = TRUE;
  g_array_append_vals (
      self->stack,
      &(Frame){ rest, thr_thread_spans_count_before (&self->tracks->states->threads[task], next_entry) }, 1);
}

/* It may be empty. */
static ThrPathStep
take_step (const Walk *self, Frame *frame)
{
  const ThrTrace *trace = self->tracks->trace;
  const ThrThreadSpans *spans = &self->tracks->states->threads[frame->rest.own.task];
  guint32 next = frame->n_started++;
  ThrPathStep step = frame->rest;

  step.own.span = next > 0 && next <= spans->length ? next - 1 : THR_SPAN_NONE;
  step.state = step.own.span != THR_SPAN_NONE && spans->state[step.own.span] != THR_THREAD_ABSENT
                   ? spans->state[step.own.span]
                   : THR_THREAD_UNKNOWN;
  if (next < spans->length)
    step.to = CLAMP (thr_trace_get_entry_time (trace, spans->start[next]), step.from, step.to);
  else if (next == spans->length)
    step.to = CLAMP (trace->tasks[step.own.task].source->end, step.from, step.to);
  frame->rest.from = step.to;
  return step;
}

static gboolean
flow_starts_before (gconstpointer flows, guint32 index, gint64 time)
{
  return ((const ThrFlow *) flows)[index].start < time;
}

/* Those that start just before a sleep ends are the ones that may have ended it. */
#define MAX_TRIED_FLOWS 64

/* For a sleep with no wake event: the thread from which a flow leads to the run that follows. */
static ThrTaskId
find_sender (const ThrTracks *tracks, ThrSpanRef sleep)
{
  const GArray *flows = tracks->flows;
  ThrThreadSpan asleep, run;
  guint32 end;

  if (flows->len == 0 || sleep.span + 1 >= tracks->states->threads[sleep.task].length)
    return THR_TASK_NONE;

  asleep = thr_thread_states_get (tracks->states, sleep.task, sleep.span);
  run = thr_thread_states_get (tracks->states, sleep.task, sleep.span + 1);
  end = thr_bisect (flows->data, 0, flows->len, asleep.end + 1, flow_starts_before);
  for (guint32 i = end; run.state == THR_THREAD_RUNNING && i-- > end - MIN (end, MAX_TRIED_FLOWS);)
    {
      const ThrFlow *flow = &g_array_index (flows, ThrFlow, i);
      ThrTime arrival = thr_slice_ref_get (flow->to).start;

      if (flow->to.track->owner.task == sleep.task && arrival >= run.start && arrival <= run.end
          && thr_slice_ref_get (flow->from).end >= asleep.start)
        return flow->from.track->owner.task;
    }
  return THR_TASK_NONE;
}

/* The thread whose path replaces @step, or THR_TASK_NONE. One whose first span follows a wake-up was asleep
 * until then, or yet to be made. */
static ThrTaskId
find_next_thread (const Walk *self, const ThrPathStep *step, const Frame *frame)
{
  const ThrTracks *tracks = self->tracks;
  const ThrThreadSpans *spans = &tracks->states->threads[step->own.task];
  gboolean precedes_first = frame->n_started == 1 && spans->length > 0
                            && spans->state[0] == THR_THREAD_RUNNABLE && !spans->may_start_earlier;
  ThrEntryId wake;
  ThrTaskId next;

  if (!precedes_first && !thr_thread_state_is_asleep (step->state))
    return THR_TASK_NONE;

  wake = thr_thread_states_find_wake (tracks->states, step->own.task, precedes_first ? 0 : step->own.span);
  next = wake != THR_ENTRY_NONE || precedes_first ? thr_waker_find (tracks, wake).task
                                                  : find_sender (tracks, step->own);
  return next != THR_TASK_NONE && tracks->trace->tasks[next].pid > 0 && !self->on_chain[next] ? next
                                                                                              : THR_TASK_NONE;
}

gboolean
thr_path_walk (const ThrTracks *tracks,
               ThrTaskId task,
               ThrTime from,
               ThrTime to,
               GArray *nodes,
               ThrPathFunc func,
               gpointer data)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (ThrStringPool) node_ids = thr_string_pool_new ();
  g_autofree guint8 *on_chain = g_new0 (guint8, tracks->trace->n_tasks);
  Walk walk = { tracks, stack, on_chain, nodes, node_ids };

  push (&walk, (ThrPathStep){ from, to, .parent.task = THR_TASK_NONE, .real_time.task = THR_TASK_NONE },
        task);
  while (stack->len > 0)
    {
      Frame *frame = &g_array_index (stack, Frame, stack->len - 1);
      ThrPathStep step;
      ThrTaskId next;

      if (frame->rest.from >= frame->rest.to)
        {
          on_chain[frame->rest.own.task] = FALSE;
          g_array_set_size (stack, stack->len - 1);
          continue;
        }

      step = take_step (&walk, frame);
      if (step.from == step.to)
        continue;

      next = find_next_thread (&walk, &step, frame);
      if (next == THR_TASK_NONE)
        {
          if (!func (&step, data))
            return FALSE;
          continue;
        }

      step.parent = step.own;
      if (step.real_time.task == THR_TASK_NONE && step.own.span != THR_SPAN_NONE
          && thr_task_is_real_time_at (tracks->trace, step.own.task,
                                       tracks->states->threads[step.own.task].start[step.own.span]))
        step.real_time = step.own;
      push (&walk, step, next);
    }
  return TRUE;
}
