/* Two counters of each thread that its waits are judged by: how late the timers were that woke it, and the
 * priorities that it inherited. */

#include "core/track/tracker.h"

#define MAX_HANDLER_TIME 20000

enum
{
  FIELD_WHICH,
  FIELD_VALUE,
};

typedef struct
{
  ThrTime expiry;   /* by the timer's own clock */
  ThrEntryId start; /* or THR_ENTRY_NONE once it has fired */
} Timer;

/* The handler of a timer, on one stream. */
typedef struct
{
  gboolean is_running;
  ThrEntryId entry;
  ThrTime delay; /* at that entry */
  ThrContext context;
} Handler;

typedef struct
{
  ThrTracker parent;
  ThrStringPool *timer_ids;
  GArray *timers;    /* Timer, by id */
  Handler *handlers; /* by ThrStreamId */
  gboolean has_exits;
} TimingTracker;

static void
add_sample (ThrTracker *self, ThrEntryId entry, ThrTaskId task, ThrCounterKind kind, gint64 value)
{
  const char *name = kind == THR_COUNTER_PRIORITY ? "priority" : "timer delay";
  ThrOwner owner = thr_owner_for_thread (self->trace, task);
  ThrCounterBuilder *counter = thr_tracker_get_counter (
      self, kind, &owner, (ThrText){ (const char *) (guint32[]){ task, kind }, 2 * sizeof (guint32) });

  if (counter->name == NULL)
    counter->name =
        g_strdup_printf ("%s %d %s", self->trace->tasks[task].name, self->trace->tasks[task].pid, name);
  thr_counter_builder_add (counter, entry, (ThrValue){ THR_VALUE_SIGNED, .as_signed = value });
}

static Timer *
get_timer (TimingTracker *self, const ThrEvent *event)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_SYSTEM, event->type->source);
  ThrValue address = thr_event_get_value (event, FIELD_WHICH);
  ThrText key = address.kind == THR_VALUE_STRING
                    ? address.as_string
                    : (ThrText){ (const char *) &address.as_unsigned, sizeof address.as_unsigned };
  guint32 id = thr_tracker_identify (&self->parent, self->timer_ids, &owner, key);

  if (id == self->timers->len)
    g_array_append_vals (self->timers, &(Timer){ .start = THR_ENTRY_NONE }, 1);
  return &g_array_index (self->timers, Timer, id);
}

static Handler *
get_handler (ThrTracker *self, const ThrEvent *event)
{
  return &((TimingTracker *) self)->handlers[thr_trace_get_entry_stream (self->trace, event->entry)];
}

static void
on_timer_start (ThrTracker *self, const ThrEvent *event)
{
  ThrTime expiry = thr_event_get_int (event, FIELD_VALUE, -1);

  *get_timer ((TimingTracker *) self, event) = (Timer){ expiry, expiry >= 0 ? event->entry : THR_ENTRY_NONE };
}

/* The trace's clock is not the timer's, but this event has the time by both. A timer with slack may fire
 * before it expires. */
static void
on_expiry (ThrTracker *self, const ThrEvent *event)
{
  Timer *timer = get_timer ((TimingTracker *) self, event);
  ThrTime now = thr_event_get_int (event, FIELD_VALUE, -1);
  Handler *handler = get_handler (self, event);

  handler->is_running = timer->start != THR_ENTRY_NONE && now >= 0 && !event->type->source->counts_ticks
                        && thr_losses_find_between (self->losses, timer->start, event->entry) == NULL;
  if (handler->is_running)
    {
      /* One that was set for the past cannot have been due any sooner than it was set. */
      ThrTime since_start = event->time - thr_trace_get_entry_time (self->trace, timer->start);

      *handler = (Handler){ TRUE, event->entry, CLAMP (now - timer->expiry, 0, since_start),
                            thr_record_get_context (event->record) };
    }
  timer->start = THR_ENTRY_NONE;
}

static void
on_expiry_exit (ThrTracker *self, const ThrEvent *event)
{
  get_handler (self, event)->is_running = FALSE;
  ((TimingTracker *) self)->has_exits = TRUE;
}

static gboolean
may_be_same (ThrContext a, ThrContext b)
{
  return a == b || a == THR_CONTEXT_UNKNOWN || b == THR_CONTEXT_UNKNOWN;
}

/* A handler wakes one thread, and at once. That tells its wake event even if exits were not recorded. */
static void
on_wake (ThrTracker *self, const ThrEvent *event)
{
  const ThrTrace *trace = self->trace;
  Handler *handler = get_handler (self, event);
  gboolean has_exits = ((TimingTracker *) self)->has_exits;
  ThrTaskId task;

  if (!handler->is_running
      || (event->type->role != THR_ROLE_WAKING && event->type->source->scheduler.has_wakings))
    return;

  handler->is_running = FALSE;
  task = thr_trace_get_entry_subject (trace, event->entry);
  if (task != THR_TASK_NONE
      && may_be_same (thr_trace_get_entry_detail (trace, event->entry) & THR_DETAIL_VALUE_MASK,
                      handler->context)
      && (has_exits || event->time - thr_trace_get_entry_time (trace, handler->entry) <= MAX_HANDLER_TIME)
      && thr_losses_find_between (self->losses, handler->entry, event->entry) == NULL)
    add_sample (self, event->entry, task, THR_COUNTER_TIMER_DELAY,
                handler->delay + event->time - thr_trace_get_entry_time (trace, handler->entry));
}

static void
on_inheritance (ThrTracker *self, const ThrEvent *event)
{
  gint64 pid = thr_event_get_int (event, FIELD_WHICH, 0);
  gint64 priority = thr_event_get_int (event, FIELD_VALUE, THR_PRIORITY_UNKNOWN);
  ThrTaskId task = pid > 0 && pid <= G_MAXINT32
                       ? thr_trace_find_task (self->trace, event->type->source, (gint32) pid, event->time)
                       : THR_TASK_NONE;

  if (task != THR_TASK_NONE && priority >= -1 && priority < THR_PRIORITY_UNKNOWN)
    add_sample (self, event->entry, task, THR_COUNTER_PRIORITY, priority);
}

static void
start (ThrTracker *tracker)
{
  TimingTracker *self = (TimingTracker *) tracker;

  self->timer_ids = thr_string_pool_new ();
  self->timers = g_array_new (FALSE, FALSE, sizeof (Timer));
  self->handlers = g_new0 (Handler, tracker->trace->n_streams);
}

static void
finish (ThrTracker *tracker)
{
  TimingTracker *self = (TimingTracker *) tracker;

  thr_string_pool_unref (self->timer_ids);
  g_array_unref (self->timers);
  g_free (self->handlers);
}

static const ThrSubscription subscriptions[] = {
  { "hrtimer_start", on_timer_start, { "hrtimer", "expires" } },
  { "hrtimer_expire_entry", on_expiry, { "hrtimer", "now" } },
  { "hrtimer_expire_exit", on_expiry_exit },
  { "sched_pi_setprio", on_inheritance, { "pid", "newprio" } },
  { "sched_waking", on_wake, .is_secondary = TRUE },
  { "sched_wakeup", on_wake, .is_secondary = TRUE },
  { NULL },
};

const ThrTrackerClass thr_timing_tracker = { THR_TRACKS_COUNTERS, subscriptions, sizeof (TimingTracker),
                                             start, finish };
