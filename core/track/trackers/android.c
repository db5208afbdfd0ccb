/* Android's frames, in two lanes for each process, and its log, as flags on threads. */

#include "core/model/frame.h"
#include "core/track/async-slices.h"

enum
{
  FIELD_COOKIE,
  FIELD_TOKEN,
  FIELD_DISPLAY_TOKEN,
  FIELD_JANK,
  FIELD_PRESENT,
};

typedef struct
{
  ThrTracker parent;
  ThrAsyncSlices *expected, *actual;
  ThrStringPool *expected_tokens; /* with their processes */
} AndroidTracker;

/* A program may give any name to an event of its own. */
static gboolean
is_androids (const ThrEvent *event)
{
  return thr_app_record_unpack (event->record).phase == THR_APP_PLAIN;
}

static ThrOwner
get_process (ThrTracker *self, const ThrEvent *event)
{
  return thr_owner_for_process (self->trace, event->type->source,
                                thr_trace_get_entry_task (self->trace, event->entry)->key, event->time);
}

static ThrAsyncTrack *
get_track (ThrTracker *tracker, const ThrEvent *event, gboolean is_actual)
{
  const AndroidTracker *self = (AndroidTracker *) tracker;
  ThrOwner owner = get_process (tracker, event);

  return is_actual ? thr_async_slices_get_track (self->actual, &owner, THR_TEXT ("Actual frames"))
                   : thr_async_slices_get_track (self->expected, &owner, THR_TEXT ("Expected frames"));
}

/* Its name is in `scratch`, and gets its token. */
static void
start_frame (ThrTracker *self, const ThrEvent *event, gboolean is_actual, ThrTone tone)
{
  thr_string_append_signed (g_string_append_c (self->scratch, ' '),
                            thr_event_get_int (event, FIELD_TOKEN, 0));
  thr_tracker_set_tone (self, thr_tracker_get_name_id (self, thr_text_from_buffer (self->scratch)), tone);
  thr_async_track_start (get_track (self, event, is_actual), thr_event_get_int (event, FIELD_COOKIE, 0),
                         thr_text_from_buffer (self->scratch), event->entry);
}

/* Each layer of an app repeats it. */
static void
on_expected (ThrTracker *self, const ThrEvent *event)
{
  ThrStringPool *tokens = ((AndroidTracker *) self)->expected_tokens;
  const gint64 key[] = { thr_event_get_int (event, FIELD_TOKEN, 0),
                         thr_event_get_value (event, FIELD_DISPLAY_TOKEN).kind != THR_VALUE_NONE };
  guint32 n_known = thr_string_pool_count (tokens);
  ThrOwner owner = get_process (self, event);

  if (!is_androids (event)
      || thr_tracker_identify (self, tokens, &owner, (ThrText){ (const char *) key, sizeof key }) < n_known)
    return;
  g_string_assign (self->scratch, "Expected frame");
  start_frame (self, event, FALSE, THR_TONE_QUIET);
}

/* One that went wrong is called by its reason, so that the lane and the tables name that. */
static void
on_actual (ThrTracker *self, const ThrEvent *event)
{
  static const ThrTone tones[] = {
    [THR_FRAME_SMOOTH] = THR_TONE_GOOD,         [THR_FRAME_DELAYED] = THR_TONE_FAIR,
    [THR_FRAME_DROPPED] = THR_TONE_NOTE,        [THR_FRAME_JANK_OF_OTHER] = THR_TONE_WARNING,
    [THR_FRAME_JANK_OF_ITS_OWN] = THR_TONE_BAD,
  };
  guint32 reason;
  ThrFrameVerdict verdict =
      thr_frame_judge ((guint32) thr_event_get_int (event, FIELD_JANK, 0),
                       thr_event_get_text (event, FIELD_PRESENT, self->scratch),
                       thr_event_get_value (event, FIELD_DISPLAY_TOKEN).kind != THR_VALUE_NONE, &reason);

  if (!is_androids (event))
    return;
  thr_jank_append_reasons (g_string_assign (self->scratch, verdict == THR_FRAME_SMOOTH ? "Frame" : ""),
                           reason, ", ");
  start_frame (self, event, TRUE, tones[verdict]);
}

static void
on_end (ThrTracker *self, const ThrEvent *event)
{
  for (gboolean is_actual = FALSE; is_actual <= TRUE && is_androids (event); is_actual++)
    thr_async_track_end (get_track (self, event, is_actual), thr_event_get_int (event, FIELD_COOKIE, 0),
                         event->entry);
}

static void
on_log_line (ThrTracker *self, const ThrEvent *event)
{
  ThrLogPriority priority = thr_record_get_log_priority (event->record);
  ThrSliceBuilder *slices;
  guint32 name_id;

  if (priority == THR_LOG_NONE)
    return;

  slices = thr_tracker_get_slices (self, &thr_log_track, event->entry);
  name_id = thr_tracker_get_name_id (self, thr_tracker_format_numbered (self, "log", priority));
  thr_tracker_set_tone (self, name_id, thr_tone_from_log_priority (priority));
  thr_slice_builder_push (slices, name_id, event->entry);
  thr_slice_builder_pop (slices, event->entry);
}

static void
start (ThrTracker *tracker)
{
  AndroidTracker *self = (AndroidTracker *) tracker;

  self->expected = thr_async_slices_new (tracker, &thr_expected_frame_track);
  self->actual = thr_async_slices_new (tracker, &thr_actual_frame_track);
  self->expected_tokens = thr_string_pool_new ();
}

static void
finish (ThrTracker *tracker)
{
  AndroidTracker *self = (AndroidTracker *) tracker;

  thr_async_slices_finish (self->expected);
  thr_async_slices_finish (self->actual);
  thr_string_pool_unref (self->expected_tokens);
}

#define FRAME_FIELDS                                                                                         \
  {                                                                                                          \
    "cookie", "token", "display_token", "jank_type", "present"                                               \
  }

static const ThrSubscription subscriptions[] = {
  { THR_EXPECTED_FRAME_EVENT, on_expected, FRAME_FIELDS, .is_of_apps = TRUE },
  { THR_ACTUAL_FRAME_EVENT, on_actual, FRAME_FIELDS, .is_of_apps = TRUE },
  { THR_FRAME_END_EVENT, on_end, FRAME_FIELDS, .is_of_apps = TRUE },
  { THR_LOG_EVENT, on_log_line, { "priority" }, .is_of_apps = TRUE },
  { NULL },
};

const ThrTrackerClass thr_android_tracker = { THR_TRACKS_ANDROID, subscriptions, sizeof (AndroidTracker),
                                              start, finish };
