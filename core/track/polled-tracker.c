/* Turns the values that the recorder polled into counters, apart from those of events. */

#include "core/track/device-tracker.h"
#include "core/track/tracker.h"

static ThrOwner
find_owner (const ThrTrace *trace, const ThrPolledSeries *series, ThrTime time)
{
  switch (series->kind)
    {
    case THR_POLLED_DEVICE_FREQUENCY:
      return thr_owner_for_group (THR_OWNER_DEVICES, series->source);
    case THR_POLLED_CPU_FREQUENCY:
      return thr_owner_for_cpu (trace, series->source, series->owner);
    case THR_POLLED_PROCESS:
      return thr_owner_for_process (trace, series->source, series->owner, time);
    default:
      return thr_owner_for_group (THR_OWNER_SYSTEM, series->source);
    }
}

static ThrCounterKind
get_kind (const ThrPolledSeries *series)
{
  if (series->kind == THR_POLLED_CPU_FREQUENCY)
    return THR_COUNTER_CPU_FREQUENCY;
  if (series->kind == THR_POLLED_DEVICE_FREQUENCY)
    return THR_COUNTER_DEVICE_FREQUENCY;
  return series->is_bytes ? THR_COUNTER_BYTES : THR_COUNTER_PLAIN;
}

static void
name_counter (ThrTracker *self, ThrCounterBuilder *counter, const ThrPolledSeries *series)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (series->kind == THR_POLLED_CPU_FREQUENCY)
    g_string_append_printf (name, "cpu%dfreq", series->owner);
  else if (series->kind == THR_POLLED_DEVICE_FREQUENCY)
    thr_device_append_track_name (name, thr_text_from_string (series->name));
  else
    g_string_append (name, series->name);
  g_string_append (name, " (polled)");

  thr_tracker_name_counter (self, counter, thr_text_from_buffer (name), thr_text_from_string (series->name));
}

/* The owner is found for each sample, as a pid may pass to another process. */
static void
add_series (ThrTracker *self, const ThrPolledSeries *series)
{
  ThrText key = { (const char *) &series, sizeof (gpointer) };

  for (guint i = 0; i < series->samples->len; i++)
    {
      ThrSample sample = g_array_index (series->samples, ThrSample, i);
      ThrOwner owner = find_owner (self->trace, series, sample.time);
      ThrCounterBuilder *counter = thr_tracker_get_counter (self, get_kind (series), &owner, key);

      if (counter->name == NULL)
        name_counter (self, counter, series);
      thr_counter_builder_add_polled (counter, sample);
    }
}

static void
start (ThrTracker *self)
{
  for (guint i = 0; i < self->trace->polled->len; i++)
    add_series (self, g_ptr_array_index (self->trace->polled, i));
}

const ThrTrackerClass thr_polled_tracker = { THR_TRACKS_COUNTERS, .start = start };
