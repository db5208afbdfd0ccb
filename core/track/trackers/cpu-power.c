/* Turns frequency, limit and idle events into counters of the CPU that they name,
 * which need not be the one that logged them. */

#include "core/track/tracker.h"

enum
{
  FIELD_CPU,
  FIELD_VALUE,
  FIELD_MAXIMUM,
};

static void
add_sample (ThrTracker *self, const ThrEvent *event, ThrCounterKind kind, const char *suffix, ThrValue value)
{
  gint64 number = thr_event_get_int (event, FIELD_CPU, -1);
  ThrCounterBuilder *counter;
  ThrOwner owner;

  if (number < 0 || number >= THR_MAX_CPUS)
    return;

  owner = thr_owner_for_cpu (self->trace, event->type->source, number);
  counter = thr_tracker_get_counter (self, kind, &owner, thr_text_from_string (suffix));
  if (counter->name == NULL)
    counter->name = g_strdup_printf ("cpu%u%s", (guint) number, suffix);
  thr_counter_builder_add (counter, event->entry, value);
}

static void
on_frequency (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, THR_COUNTER_CPU_FREQUENCY, "freq", thr_event_get_value (event, FIELD_VALUE));
}

static void
on_limits (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, THR_COUNTER_CPU_LIMIT, " min limit", thr_event_get_value (event, FIELD_VALUE));
  add_sample (self, event, THR_COUNTER_CPU_LIMIT, " max limit", thr_event_get_value (event, FIELD_MAXIMUM));
}

static void
on_idle (ThrTracker *self, const ThrEvent *event)
{
  ThrValue state = thr_event_get_value (event, FIELD_VALUE);

  /* The kernel logs -1 in an unsigned field. */
  if (thr_value_is_integer (&state) && (guint32) state.as_unsigned == G_MAXUINT32)
    state = (ThrValue){ .kind = THR_VALUE_SIGNED, .as_signed = THR_IDLE_STATE_NONE };
  add_sample (self, event, THR_COUNTER_CPU_IDLE, "idle", state);
}

static const ThrSubscription subscriptions[] = {
  { "cpu_frequency", on_frequency, { "cpu_id", "state" } },
  { "cpu_frequency_limits", on_limits, { "cpu_id", "min_freq|min", "max_freq|max" } },
  { "cpu_idle", on_idle, { "cpu_id", "state" } },
  { NULL },
};

const ThrTrackerClass thr_cpu_power_tracker = { THR_TRACKS_COUNTERS, subscriptions };
