/* Turns what programs write to trace_marker into slices, counters and flags. Android's
 * drivers say the same things in tracepoints of their own. */

#include "core/track/async-slices.h"
#include "core/track/atrace.h"

enum
{
  FIELD_TEXT,
  FIELD_KIND,
  FIELD_IS_BEGIN,
  FIELD_NAME,
  FIELD_OLD_NAME, /* a format may have both, and an event only one */
  FIELD_PID,
  FIELD_VALUE,
};

typedef struct
{
  ThrTracker parent;
  ThrAsyncSlices *async;
} MarkerTracker;

static void
add_instant (ThrTracker *self, const ThrEvent *event, ThrSliceKind kind, ThrText name)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, kind, event->entry);

  thr_slice_builder_push (slices, thr_tracker_get_name_id (self, name), event->entry);
  thr_slice_builder_pop (slices, event->entry);
}

static ThrOwner
get_process (ThrTracker *self, const ThrEvent *event, const ThrAtrace *marker)
{
  return thr_owner_for_process (self->trace, event->type->source, marker->pid, event->time);
}

static void
add_sample (ThrTracker *self, const ThrEvent *event, const ThrAtrace *marker)
{
  ThrOwner owner = get_process (self, event, marker);
  ThrCounterBuilder *counter = thr_tracker_get_counter (self, THR_COUNTER_PLAIN, &owner, marker->name);

  if (counter->name == NULL)
    counter->name = thr_text_to_printable (marker->name);
  thr_counter_builder_add (counter, event->entry, marker->value);
}

static ThrAsyncTrack *
get_async_track (ThrTracker *self, const ThrEvent *event, const ThrAtrace *marker)
{
  ThrOwner owner = get_process (self, event, marker);

  return thr_async_slices_get_track (((MarkerTracker *) self)->async, &owner, marker->track);
}

static void
apply (ThrTracker *self, const ThrEvent *event, const ThrAtrace *marker)
{
  ThrEntryId entry = event->entry;

  switch (marker->kind)
    {
    case THR_ATRACE_BEGIN:
      thr_slice_builder_push (thr_tracker_get_slices (self, THR_SLICE_MARKER, entry),
                              thr_tracker_get_name_id (self, marker->name), entry);
      break;
    case THR_ATRACE_END:
      thr_slice_builder_pop (thr_tracker_get_slices (self, THR_SLICE_MARKER, entry), entry);
      break;
    case THR_ATRACE_INSTANT:
      add_instant (self, event, THR_SLICE_MARKER, marker->name);
      break;
    case THR_ATRACE_COUNTER:
      add_sample (self, event, marker);
      break;
    case THR_ATRACE_START:
    case THR_ATRACE_TRACK_START:
      thr_async_track_start (get_async_track (self, event, marker), marker->value.as_signed, marker->name,
                             entry);
      break;
    case THR_ATRACE_FINISH:
    case THR_ATRACE_TRACK_FINISH:
      thr_async_track_end (get_async_track (self, event, marker), marker->value.as_signed, entry);
      break;
    case THR_ATRACE_TRACK_INSTANT:
      thr_async_track_add_instant (get_async_track (self, event, marker), marker->name, entry);
      break;
    }
}

static void
apply_text (ThrTracker *self, const ThrEvent *event, ThrText text)
{
  ThrAtrace marker;

  if (thr_atrace_parse (text, &marker))
    apply (self, event, &marker);
  else if (!thr_text_has_prefix (text, THR_TEXT ("trace_event_clock_sync:")))
    add_instant (self, event, THR_SLICE_FLAG, thr_text_from_string (event->type->name));
}

static void
on_print (ThrTracker *self, const ThrEvent *event)
{
  if (self->trace->entries.detail[event->entry] & THR_DETAIL_MARKER)
    apply_text (self, event, thr_event_get_text (event, FIELD_TEXT, self->scratch));
}

/* If its fields do not say what the event is, its text is a marker's. */
static void
apply_fields (ThrTracker *self, const ThrEvent *event, gint64 letter)
{
  ThrAtrace marker = { .pid = (gint32) thr_event_get_int (event, FIELD_PID, 0) };

  if (letter <= 0 || letter > G_MAXINT8 || strchr ("BEICSF", letter) == NULL)
    {
      ThrText text = thr_record_get_string (event->record, event->fields[FIELD_TEXT]);

      g_string_truncate (self->scratch, 0);
      if (text.length == 0)
        thr_record_append_info (event->record, self->scratch);
      apply_text (self, event, text.length > 0 ? text : thr_text_from_buffer (self->scratch));
      return;
    }

  marker.kind = letter;
  marker.name = thr_event_get_text (event, FIELD_NAME, self->scratch);
  if (marker.name.length == 0)
    marker.name = thr_event_get_text (event, FIELD_OLD_NAME, self->scratch);
  marker.track = marker.name;
  marker.value =
      (ThrValue){ .kind = THR_VALUE_SIGNED, .as_signed = thr_event_get_int (event, FIELD_VALUE, 0) };
  apply (self, event, &marker);
}

static void
on_lettered_event (ThrTracker *self, const ThrEvent *event)
{
  ThrText text = thr_record_get_string (event->record, event->fields[FIELD_KIND]);
  gint64 letter = text.length == 1 ? text.data[0] : thr_event_get_int (event, FIELD_KIND, 0);
  gint64 is_begin = thr_event_get_int (event, FIELD_IS_BEGIN, -1);

  if (letter == 0 && is_begin >= 0)
    letter = is_begin ? THR_ATRACE_BEGIN : THR_ATRACE_END;
  apply_fields (self, event, letter);
}

static void
on_flagged_event (ThrTracker *self, const ThrEvent *event)
{
  static const char letters_by_bit[] = { THR_ATRACE_BEGIN, THR_ATRACE_END, THR_ATRACE_COUNTER };
  gint bit = g_bit_nth_lsf (thr_event_get_int (event, FIELD_KIND, 0) & 7, -1);

  apply_fields (self, event, bit >= 0 ? letters_by_bit[bit] : 0);
}

static void
start (ThrTracker *self)
{
  ((MarkerTracker *) self)->async = thr_async_slices_new (self);
}

static void
finish (ThrTracker *self)
{
  thr_async_slices_finish (((MarkerTracker *) self)->async);
}

#define DRIVER_FIELDS(kind)                                                                                  \
  {                                                                                                          \
    "buf", kind, "trace_begin", "name|func_name", "trace_name", "pid|tgid", "value"                          \
  }

static const ThrSubscription subscriptions[] = {
  { "print", on_print, { "buf" } },
  { "*tracing_mark_write", on_lettered_event, DRIVER_FIELDS ("type|trace_type") },
  { "0", on_flagged_event, DRIVER_FIELDS ("flag") },
  { "zero", on_flagged_event, DRIVER_FIELDS ("flag"), "flag" },
  { NULL },
};

const ThrTrackerClass thr_marker_tracker = { THR_TRACKS_MARKERS, subscriptions, sizeof (MarkerTracker), start,
                                             finish };
