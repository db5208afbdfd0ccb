/* Turns function_graph's entries and exits into nested slices of their thread.
 *
 * Binary formats give a call's times in its exit. Text gives a `duration` instead, and
 * a call that makes no others is then a single entry that has one. */

#include "core/base/demangle.h"
#include "core/track/tracker.h"

/* The kernel's own stack of calls is shorter, so a jump past this is damage. */
#define MAX_DEPTH_JUMP 128

/* Text rounds times to microseconds. */
#define ROUNDING 1000

/* The longest that an exit is logged after its rettime, interrupts included. */
#define MAX_LOGGING_DELAY (THR_NS_PER_SECOND / 1000)

#define TIME_UNKNOWN (-1)

enum
{
  FIELD_FUNCTION,
  FIELD_DEPTH,
  FIELD_DURATION,
  FIELD_CALL_TIME,
  FIELD_RETURN_TIME,
};

typedef struct
{
  ThrSliceBuilder *calls;
  GArray *depths; /* by row: the kernel's depth for the call that is open there */
} Thread;

typedef struct
{
  ThrTracker parent;
  ThrStringPool *address_ids; /* looking a symbol up is slow, so each is done once */
  GArray *name_ids;           /* by those ids */
  Thread *threads;            /* by slot */
} FunctionTracker;

static guint32
look_up_name_id (ThrTracker *self, const ThrEvent *event)
{
  ThrText name = thr_record_get_symbol (event->record, event->fields[FIELD_FUNCTION], self->scratch);
  g_autofree char *plain = thr_demangle (name);

  if (plain != NULL)
    name = thr_text_from_string (plain);
  return thr_tracker_get_name_id (self, name.length > 0 ? name : THR_TEXT ("[unknown]"));
}

static guint32
get_name_id (FunctionTracker *self, const ThrEvent *event)
{
  const gint64 key[] = { thr_event_get_int (event, FIELD_FUNCTION, 0), event->type->source->index };
  guint32 id;

  if (key[0] == 0)
    return look_up_name_id (&self->parent, event);

  id = thr_string_pool_intern (self->address_ids, (ThrText){ (const char *) key, sizeof key });
  if (id == self->name_ids->len)
    {
      guint32 name_id = look_up_name_id (&self->parent, event);

      g_array_append_val (self->name_ids, name_id);
    }
  return g_array_index (self->name_ids, guint32, id);
}

static Thread *
get_thread (FunctionTracker *self, const ThrEvent *event)
{
  Thread *thread = &self->threads[thr_tracker_get_slot (&self->parent, event->entry)];

  thread->calls = thr_tracker_get_slices (&self->parent, &thr_function_track, event->entry);
  if (thread->depths == NULL)
    thread->depths = g_array_new (FALSE, FALSE, sizeof (guint32));
  return thread;
}

/* The kernel's depth for the open call that has @n_inner others open within it, or -1. */
static gint64
get_open_depth (const Thread *thread, guint n_inner)
{
  const GArray *stack = thread->calls->stack;

  if (n_inner >= stack->len)
    return -1;
  return g_array_index (thread->depths, guint32, g_array_index (stack, guint32, stack->len - 1 - n_inner));
}

static guint32
get_event_depth (const Thread *thread, const ThrEvent *event, guint32 fallback)
{
  gint64 depth = thr_event_get_int (event, FIELD_DEPTH, -1);

  return depth >= 0 && depth <= MAX (get_open_depth (thread, 0) + 1, MAX_DEPTH_JUMP) ? depth : fallback;
}

static void
cut_innermost (Thread *thread)
{
  thr_slice_builder_cut (thread->calls, thr_slice_builder_get_depth (thread->calls) - 1,
                         thread->calls->last_entry);
}

static void
cut_deeper_than (Thread *thread, guint32 depth)
{
  while (get_open_depth (thread, 0) > depth)
    cut_innermost (thread);
}

/* Rows are left for the callers that the trace does not show yet. */
static guint32
choose_row (const Thread *thread, guint32 depth)
{
  return thr_slice_builder_get_depth (thread->calls) + MAX (depth - get_open_depth (thread, 0) - 1, 0);
}

static ThrTime
get_time (const ThrEvent *event, guint field)
{
  gint64 time = thr_event_get_int (event, field, TIME_UNKNOWN);

  /* These fields are in nanoseconds, whatever the trace's clock counts. */
  return time >= 0 && time <= THR_TIME_MAX && !event->type->source->counts_ticks ? time : TIME_UNKNOWN;
}

static ThrTime
get_exit_duration (const ThrEvent *event)
{
  ThrTime called = get_time (event, FIELD_CALL_TIME);
  ThrTime returned = get_time (event, FIELD_RETURN_TIME);

  return called > 0 && returned >= called ? returned - called : get_time (event, FIELD_DURATION);
}

/* The kernel takes rettime from its local clock, whichever the trace has. It is only
 * believed if it falls between @earliest and the exit. */
static ThrTime
get_return_time (const ThrEvent *event, ThrTime earliest)
{
  ThrTime returned = get_time (event, FIELD_RETURN_TIME);

  if (returned == TIME_UNKNOWN
      || __builtin_add_overflow (returned, event->type->source->time_offset, &returned))
    return TIME_UNKNOWN;
  return returned >= MAX (earliest - ROUNDING, 0) && returned <= event->time + ROUNDING ? returned
                                                                                        : TIME_UNKNOWN;
}

static void
place_by_duration (Thread *thread, guint32 row, ThrTime duration)
{
  ThrTime start, end;

  thr_slice_builder_get_times (thread->calls, row, &start, &end);
  thr_slice_builder_set_times (thread->calls, row, start, duration);
  thread->calls->has_rough_times = TRUE;
}

static void
on_call (ThrTracker *tracker, const ThrEvent *event)
{
  FunctionTracker *self = (FunctionTracker *) tracker;
  Thread *thread = get_thread (self, event);
  guint32 depth = get_event_depth (thread, event, get_open_depth (thread, 0) + 1);
  guint32 row;

  /* An interrupt can come after a call is logged, but before the kernel counts its
   * depth. So two calls may be open at one depth; a third means that an exit is missing. */
  cut_deeper_than (thread, depth);
  if (get_open_depth (thread, 1) == depth)
    cut_innermost (thread);

  row = choose_row (thread, depth);
  if (row >= thread->depths->len)
    g_array_set_size (thread->depths, row + 1);
  g_array_index (thread->depths, guint32, row) = depth;
  thr_slice_builder_push_at (thread->calls, row, get_name_id (self, event), event->entry);
  if (thr_event_get_int (event, FIELD_DURATION, TIME_UNKNOWN) < 0)
    return;

  thr_slice_builder_pop (thread->calls, event->entry);
  place_by_duration (thread, row, MAX (get_time (event, FIELD_DURATION), 0));
}

static void
end_call (Thread *thread, const ThrEvent *event)
{
  ThrSliceBuilder *calls = thread->calls;
  guint32 row = thr_slice_builder_get_depth (calls) - 1;
  ThrTime entered = thr_trace_get_entry_time (calls->trace, thr_slice_builder_get_last (calls, row)->start);
  ThrTime returned = get_return_time (event, entered);
  ThrTime duration = get_exit_duration (event);

  thr_slice_builder_pop (calls, event->entry);
  if (duration == TIME_UNKNOWN)
    return;

  if (returned != TIME_UNKNOWN)
    thr_slice_builder_set_times (calls, row, returned - duration, duration);
  else
    place_by_duration (thread, row, duration);
}

/* Its entry was lost or came before the trace, or only exits were recorded. */
static void
add_call_from_exit (FunctionTracker *self, Thread *thread, guint32 row, const ThrEvent *event)
{
  ThrSliceBuilder *calls = thread->calls;
  const ThrPackedSlice *previous = thr_slice_builder_get_last (calls, row);
  ThrTime returned = get_return_time (event, event->time - MAX_LOGGING_DELAY);
  ThrTime duration = get_exit_duration (event);
  ThrTime start, earliest;

  if (duration == TIME_UNKNOWN)
    return;

  thr_slice_builder_get_times (calls, row, &start, &earliest);
  if (returned == TIME_UNKNOWN)
    {
      returned = event->time;
      thread->calls->has_rough_times = TRUE;

      /* A call that only seems to overlap the one before keeps its length. */
      if (previous != NULL && previous->ending == THR_SLICE_CLOSED)
        earliest = MAX (earliest - MAX_LOGGING_DELAY, 0);
    }

  start = MAX (returned - duration, earliest);
  thr_slice_builder_push_at (calls, row, get_name_id (self, event), event->entry);
  thr_slice_builder_pop (calls, event->entry);
  thr_slice_builder_set_times (calls, row, start, MAX (returned - start, 0));
}

static void
on_return (ThrTracker *tracker, const ThrEvent *event)
{
  FunctionTracker *self = (FunctionTracker *) tracker;
  Thread *thread = get_thread (self, event);
  guint32 depth = get_event_depth (thread, event, MAX (get_open_depth (thread, 0), 0));

  cut_deeper_than (thread, depth);
  if (get_open_depth (thread, 0) == depth)
    end_call (thread, event);
  else
    add_call_from_exit (self, thread, choose_row (thread, depth), event);
}

static void
start (ThrTracker *tracker)
{
  FunctionTracker *self = (FunctionTracker *) tracker;

  self->address_ids = thr_string_pool_new ();
  self->name_ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->threads = g_new0 (Thread, thr_tracker_count_slots (tracker));
}

static void
finish (ThrTracker *tracker)
{
  FunctionTracker *self = (FunctionTracker *) tracker;

  thr_string_pool_unref (self->address_ids);
  g_array_unref (self->name_ids);
  for (guint32 slot = 0; slot < thr_tracker_count_slots (tracker); slot++)
    {
      Thread *thread = &self->threads[slot];

      g_clear_pointer (&thread->depths, g_array_unref);
    }
  g_free (self->threads);
}

static const ThrSubscription subscriptions[] = {
  { "funcgraph_entry", on_call, { "func", "depth", "duration" } },
  { "fgraph_retaddr_entry", on_call, { "func", "depth", "duration" } },
  { "funcgraph_exit", on_return, { "func", "depth", "duration", "calltime", "rettime" } },
  { NULL },
};

const ThrTrackerClass thr_function_tracker = { THR_TRACKS_FUNCTIONS, subscriptions, sizeof (FunctionTracker),
                                               start, finish };
