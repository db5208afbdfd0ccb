/* The timerlat, osnoise and hwlat tracers: their samples as counters of a CPU, and each noise as a slice. */

#include "core/track/tracker.h"

#define NS_PER_US 1000

enum
{
  FIELD_VALUE,
  FIELD_DETAIL,
  FIELD_PID,
};

/* A noise's duration leaves out those of the rows below it, which interrupted it. */
typedef enum
{
  ROW_THREAD,
  ROW_SOFTIRQ,
  ROW_IRQ,
  ROW_NMI,
} Row;

typedef struct
{
  ThrTracker parent;
  ThrSliceBuilder **slices; /* by ThrCpuId */
} NoiseTracker;

static ThrOwner
get_owner (ThrTracker *self, const ThrEvent *event)
{
  return thr_owner_for_cpu (self->trace, event->type->source,
                            self->trace->cpus[thr_trace_get_entry_cpu (self->trace, event->entry)].number);
}

static ThrTime
read_duration (const ThrEvent *event, guint field, ThrTime unit)
{
  gint64 number = thr_event_get_int (event, field, 0);

  return CLAMP (number, 0, THR_TIME_MAX / unit) * unit;
}

static void
add_sample (ThrTracker *self, const ThrEvent *event, ThrCounterKind kind, const char *name, ThrTime duration)
{
  ThrOwner owner = get_owner (self, event);
  ThrCounterBuilder *counter = thr_tracker_get_counter (self, kind, &owner, thr_text_from_string (name));

  if (counter->name == NULL)
    counter->name = g_strdup_printf ("cpu%u %s", (guint) owner.number, name);
  thr_counter_builder_add (counter, event->entry, (ThrValue){ THR_VALUE_SIGNED, .as_signed = duration });
}

/* A third context, the return to user space, follows the thread's. */
static void
on_timerlat (ThrTracker *self, const ThrEvent *event)
{
  gint64 context = thr_event_get_int (event, FIELD_DETAIL, -1);

  if (context == 0)
    add_sample (self, event, THR_COUNTER_TIMERLAT_IRQ, "timerlat irq", read_duration (event, FIELD_VALUE, 1));
  else if (context == 1)
    add_sample (self, event, THR_COUNTER_TIMERLAT_THREAD, "timerlat thread",
                read_duration (event, FIELD_VALUE, 1));
}

static void
on_osnoise (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, THR_COUNTER_LONGEST_NOISE, "osnoise longest",
              read_duration (event, FIELD_VALUE, NS_PER_US));
  add_sample (self, event, THR_COUNTER_TOTAL_NOISE, "osnoise total",
              read_duration (event, FIELD_DETAIL, NS_PER_US));
}

static void
on_hwlat (ThrTracker *self, const ThrEvent *event)
{
  ThrTime inner = read_duration (event, FIELD_VALUE, NS_PER_US),
          outer = read_duration (event, FIELD_DETAIL, NS_PER_US);

  add_sample (self, event, THR_COUNTER_LONGEST_NOISE, "hwlat", MAX (inner, outer));
}

/* It is logged as it ends. Its `start` field is by another clock than the trace's may be. */
static void
add_noise (ThrTracker *self, const ThrEvent *event, Row row, const char *kind, ThrText name)
{
  ThrSliceBuilder **slices =
      &((NoiseTracker *) self)->slices[thr_trace_get_entry_cpu (self->trace, event->entry)];
  g_autofree char *whole = g_strdup_printf ("%s%.*s", kind, (int) MIN (name.length, THR_MAX_NAME_LENGTH),
                                            name.length > 0 ? name.data : "");
  ThrTime duration = MIN (read_duration (event, FIELD_VALUE, 1), event->time);

  if (event->type->source->counts_ticks)
    return;
  if (*slices == NULL)
    {
      ThrOwner owner = get_owner (self, event);

      *slices = thr_tracker_add_slices (self, &thr_noise_track, &owner,
                                        thr_tracker_format_numbered (self, "noise on CPU", owner.number));
    }

  thr_slice_builder_open (*slices, row, thr_tracker_get_name_id (self, thr_text_from_string (whole)),
                          event->entry);
  thr_slice_builder_close (*slices, row, THR_SLICE_CLOSED, event->entry);
  thr_slice_builder_set_times (*slices, row, event->time - duration, duration);
}

static void
on_thread_noise (ThrTracker *self, const ThrEvent *event)
{
  g_autoptr (GString) name = g_string_new (NULL);

  thr_string_append (name, thr_text_trim (thr_event_get_text (event, FIELD_DETAIL, self->scratch)));
  thr_string_append_signed (g_string_append_c (name, ' '),
                            thr_event_get_int (event, FIELD_PID, THR_PID_UNKNOWN));
  add_noise (self, event, ROW_THREAD, "", thr_text_from_buffer (name));
}

static void
on_softirq_noise (ThrTracker *self, const ThrEvent *event)
{
  const char *name = thr_softirq_get_name (thr_event_get_int (event, FIELD_DETAIL, -1));

  add_noise (self, event, ROW_SOFTIRQ, "softirq ", thr_text_from_string (name != NULL ? name : "?"));
}

static void
on_irq_noise (ThrTracker *self, const ThrEvent *event)
{
  add_noise (self, event, ROW_IRQ, "irq ",
             thr_text_trim (thr_event_get_text (event, FIELD_DETAIL, self->scratch)));
}

static void
on_nmi_noise (ThrTracker *self, const ThrEvent *event)
{
  add_noise (self, event, ROW_NMI, "NMI", THR_TEXT (""));
}

static void
start (ThrTracker *self)
{
  ((NoiseTracker *) self)->slices = g_new0 (ThrSliceBuilder *, self->trace->n_cpus);
}

static void
finish (ThrTracker *self)
{
  g_free (((NoiseTracker *) self)->slices);
}

static const ThrSubscription subscriptions[] = {
  { "timerlat", on_timerlat, { "timer_latency", "context" }, "timer_latency" },
  { "osnoise", on_osnoise, { "max_sample", "noise" }, "max_sample" },
  { "hwlat", on_hwlat, { "duration", "outer_duration" }, "duration" },
  { "thread_noise", on_thread_noise, { "duration", "comm", "pid" } },
  { "softirq_noise", on_softirq_noise, { "duration", "vector" } },
  { "irq_noise", on_irq_noise, { "duration", "desc" } },
  { "nmi_noise", on_nmi_noise, { "duration" } },
  { NULL },
};

const ThrTrackerClass thr_noise_tracker = { THR_TRACKS_NOISE | THR_TRACKS_COUNTERS, subscriptions,
                                            sizeof (NoiseTracker), start, finish };
