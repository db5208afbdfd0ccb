/* Turns what programs write to trace_marker into slices, counters and flags. Android's
 * drivers say the same things in tracepoints of their own. */

#include "core/model/value.h"
#include "core/track/async-slices.h"

/* The markers of Android's atrace, such as `B|1234|draw`. */

/* Each is the marker's first letter. */
typedef enum
{
  THR_ATRACE_BEGIN = 'B',         /* name */
  THR_ATRACE_END = 'E',           /* nothing more */
  THR_ATRACE_INSTANT = 'I',       /* name */
  THR_ATRACE_COUNTER = 'C',       /* name, value */
  THR_ATRACE_START = 'S',         /* name, which is also the track, and value, the cookie */
  THR_ATRACE_FINISH = 'F',        /* likewise */
  THR_ATRACE_TRACK_START = 'G',   /* track, name, value */
  THR_ATRACE_TRACK_FINISH = 'H',  /* track, value */
  THR_ATRACE_TRACK_INSTANT = 'N', /* track, name */
} ThrAtraceKind;

typedef struct
{
  ThrAtraceKind kind;
  gint32 pid;
  ThrText track;
  ThrText name;
  ThrValue value; /* a number; for a cookie, an integer */
} ThrAtrace;

static ThrText
strip_line_ends (ThrText text)
{
  while (text.length > 0
         && (text.data[text.length - 1] == '\n' || text.data[text.length - 1] == '\r'
             || text.data[text.length - 1] == '\0'))
    text.length--;
  return text;
}

/* Splits `name|number[|anything]` at the first field that is a number. */
static gboolean
split_at_first_number (ThrText text, ThrText *name, ThrValue *number)
{
  ThrText rest = text;

  *name = thr_text_split (&rest, '|');
  while (rest.length > 0)
    {
      ThrText field = thr_text_split (&rest, '|');

      *number = thr_value_parse (thr_text_trim (field));
      if (thr_value_is_integer (number) || number->kind == THR_VALUE_REAL)
        return TRUE;
      name->length += 1 + field.length;
    }
  return FALSE;
}

/* Splits `name|cookie`. Chrome adds more fields after the cookie. */
static gboolean
split_cookie (ThrText text, ThrText *name, ThrValue *cookie)
{
  const char *bar = text.length > 0 ? memrchr (text.data, '|', text.length) : NULL;

  if (bar == NULL)
    return FALSE;

  *name = (ThrText){ text.data, bar - text.data };
  *cookie = thr_value_parse (thr_text_trim (thr_text_skip (text, name->length + 1)));
  return thr_value_is_integer (cookie)
         || (split_at_first_number (text, name, cookie) && thr_value_is_integer (cookie));
}

static gboolean
parse_arguments (ThrText text, ThrAtrace *marker)
{
  switch (marker->kind)
    {
    case THR_ATRACE_BEGIN:
    case THR_ATRACE_INSTANT:
      marker->name = text;
      return TRUE;

    case THR_ATRACE_COUNTER:
      return split_at_first_number (text, &marker->name, &marker->value);

    case THR_ATRACE_START:
    case THR_ATRACE_FINISH:
      if (!split_cookie (text, &marker->name, &marker->value))
        return FALSE;
      marker->track = marker->name;
      return TRUE;

    case THR_ATRACE_TRACK_START:
    case THR_ATRACE_TRACK_FINISH:
      if (!split_cookie (text, &marker->name, &marker->value))
        return FALSE;
      marker->track = thr_text_split (&marker->name, '|');
      return TRUE;

    case THR_ATRACE_TRACK_INSTANT:
      marker->name = text;
      marker->track = thr_text_split (&marker->name, '|');
      return TRUE;

    default:
      return FALSE;
    }
}

/* Returns FALSE for any other text. @marker borrows from @text. */
static gboolean
atrace_parse (ThrText text, ThrAtrace *marker)
{
  ThrText letter;
  gint64 pid;

  text = strip_line_ends (text);
  letter = thr_text_split (&text, '|');
  if (letter.length != 1)
    return FALSE;

  *marker = (ThrAtrace){ .kind = (guchar) letter.data[0] };
  if (marker->kind == THR_ATRACE_END)
    return TRUE;

  if (!thr_text_to_signed (thr_text_trim (thr_text_split (&text, '|')), &pid) || pid < G_MININT32
      || pid > G_MAXINT32)
    return FALSE;
  marker->pid = pid;
  return parse_arguments (text, marker);
}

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
add_instant (ThrTracker *self, const ThrEvent *event, const ThrTrackClass *class, ThrText name)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, class, event->entry);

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
      thr_slice_builder_push (thr_tracker_get_slices (self, &thr_marker_track, entry),
                              thr_tracker_get_name_id (self, marker->name), entry);
      break;
    case THR_ATRACE_END:
      thr_slice_builder_pop (thr_tracker_get_slices (self, &thr_marker_track, entry), entry);
      break;
    case THR_ATRACE_INSTANT:
      add_instant (self, event, &thr_marker_track, marker->name);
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

  if (atrace_parse (text, &marker))
    apply (self, event, &marker);
  else if (!thr_text_has_prefix (text, THR_TEXT ("trace_event_clock_sync:")))
    add_instant (self, event, &thr_flag_track, thr_text_from_string (event->type->name));
}

static void
on_print (ThrTracker *self, const ThrEvent *event)
{
  if (thr_trace_get_entry_detail (self->trace, event->entry) & THR_DETAIL_MARKER)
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
  ((MarkerTracker *) self)->async = thr_async_slices_new (self, &thr_async_track);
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
