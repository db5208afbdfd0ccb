/* Counters of devices, clocks and thermal zones; and the counters that have no events, which share their
 * names. */

#include "core/base/text.h"
#include "core/track/tracker.h"

enum
{
  FIELD_NAME,
  FIELD_VALUE,
  FIELD_ID,
};

typedef struct
{
  ThrOwnerKind group;
  ThrCounterKind kind;
  void (*append_name) (GString *string, ThrText device);
} Family;

/* Appends the name of @device's track, not yet printable: what follows "devfreq_" in
 * it, or else all of it, and then "freq". */
static void
device_append_track_name (GString *string, ThrText device)
{
  const ThrText prefix = THR_TEXT ("devfreq_");
  const char *found =
      device.length > 0 ? memmem (device.data, device.length, prefix.data, prefix.length) : NULL;

  thr_string_append (string,
                     found != NULL ? thr_text_skip (device, found - device.data + prefix.length) : device);
  g_string_append (string, "freq");
}

static void
append_gpu_name (GString *string, ThrText number)
{
  g_string_append (string, "gpu");
  device_append_track_name (string, number);
}

static void
append_clock_name (GString *string, ThrText clock)
{
  thr_string_append (string, clock);
  g_string_append (string, " rate");
}

static void
append_zone_name (GString *string, ThrText zone)
{
  thr_string_append (string, zone);
  g_string_append (string, " temperature");
}

/* A device is identified by its id if it has one, as thermal zones share names. */
static void
add_sample (ThrTracker *self, const ThrEvent *event, const Family *family)
{
  guint key_field = thr_event_get_value (event, FIELD_ID).kind != THR_VALUE_NONE ? FIELD_ID : FIELD_NAME;
  ThrText key = thr_text_trim (thr_event_get_text (event, key_field, self->scratch));
  ThrOwner owner = thr_owner_for_group (family->group, event->type->source);
  ThrCounterBuilder *counter = thr_tracker_get_counter (self, family->kind, &owner, key);

  if (counter->name == NULL)
    {
      g_autoptr (GString) scratch = g_string_new (NULL);
      g_autoptr (GString) name = g_string_new (NULL);

      family->append_name (name, thr_text_trim (thr_event_get_text (event, FIELD_NAME, scratch)));
      thr_tracker_name_counter (self, counter, thr_text_from_buffer (name), key);
    }
  thr_counter_builder_add (counter, event->entry, thr_event_get_value (event, FIELD_VALUE));
}

static void
on_devfreq (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event,
              &(Family){ THR_OWNER_DEVICES, THR_COUNTER_DEVICE_FREQUENCY, device_append_track_name });
}

static void
on_gpu_frequency (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, &(Family){ THR_OWNER_DEVICES, THR_COUNTER_GPU_FREQUENCY, append_gpu_name });
}

static void
on_clock_rate (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, &(Family){ THR_OWNER_CLOCKS, THR_COUNTER_CLOCK_RATE, append_clock_name });
}

static void
on_temperature (ThrTracker *self, const ThrEvent *event)
{
  add_sample (self, event, &(Family){ THR_OWNER_THERMAL, THR_COUNTER_TEMPERATURE, append_zone_name });
}

static const ThrSubscription subscriptions[] = {
  { "devfreq_frequency", on_devfreq, { "dev_name", "freq" } },
  { "gpu_frequency", on_gpu_frequency, { "gpu_id", "state" } },
  { "clock_set_rate", on_clock_rate, { "name", "state" } },
  { "clk_set_rate", on_clock_rate, { "name", "rate" } },
  { "thermal_temperature", on_temperature, { "thermal_zone", "temp", "id" } },
  { NULL },
};

const ThrTrackerClass thr_device_tracker = { THR_TRACKS_COUNTERS, subscriptions };

static void
name_counter (ThrTracker *self, ThrCounterBuilder *counter, const ThrSeries *series)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (series->kind == THR_COUNTER_CPU_FREQUENCY)
    g_string_append_printf (name, "cpu%dfreq", series->owner);
  else if (series->kind == THR_COUNTER_DEVICE_FREQUENCY)
    device_append_track_name (name, thr_text_from_string (series->name));
  else
    g_string_append (name, series->name);

  /* These have no twin that is made from events. */
  if (series->kind != THR_COUNTER_MEASURED && series->kind != THR_COUNTER_ENERGY)
    g_string_append (name, " (polled)");

  thr_tracker_name_counter (self, counter, thr_text_from_buffer (name), thr_text_from_string (series->name));
}

/* The owner is found for each sample, as a pid may pass to another process. */
static void
add_series (ThrTracker *self, const ThrSeries *series)
{
  ThrText key = { (const char *) &series, sizeof (gpointer) };

  for (guint i = 0; i < series->samples->len; i++)
    {
      ThrSample sample = g_array_index (series->samples, ThrSample, i);
      ThrOwner owner =
          thr_owner_find (self->trace, series->owner_kind, series->source, series->owner, sample.time);
      ThrCounterBuilder *counter = thr_tracker_get_counter (self, series->kind, &owner, key);

      if (counter->name == NULL)
        name_counter (self, counter, series);
      thr_counter_builder_add_polled (counter, sample);
    }
}

static void
start (ThrTracker *self)
{
  for (guint i = 0; i < self->trace->series->len; i++)
    add_series (self, g_ptr_array_index (self->trace->series, i));
}

const ThrTrackerClass thr_series_tracker = { THR_TRACKS_COUNTERS, .start = start };
