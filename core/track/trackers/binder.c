/* Android's calls between processes. A call is a slice on the thread that made it, and a flow leads from
 * there to the slice of the thread that served it. */

#include "core/base/hash.h"
#include "core/track/tracker.h"

#define ONE_WAY 0x1

#define CALL THR_BINDER_CALL
#define SERVICE "binder reply"

enum
{
  FIELD_ID,
  FIELD_IS_REPLY,
  FIELD_FLAGS,
  FIELD_COMMAND = 0,
};

typedef enum
{
  SENT_CALL,
  SENT_ONE_WAY,
  SENT_REPLY,
} SentKind;

typedef struct
{
  gint64 key; /* its source above its id; first, so that the struct is its own key */
  SentKind kind;
  ThrSliceHandle slice;
} Sent;

typedef struct
{
  ThrTracker parent;
  GHashTable *sent; /* and not yet received */
} BinderTracker;

static gint64
make_key (const ThrEvent *event)
{
  return (gint64) event->type->source->index << 32 | (guint32) thr_event_get_int (event, FIELD_ID, 0);
}

static ThrSliceHandle
begin (ThrTracker *self, const ThrEvent *event, ThrText name, gboolean is_instant)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_binder_track, event->entry);
  guint32 depth = thr_slice_builder_get_depth (slices);

  thr_slice_builder_push (slices, thr_tracker_get_name_id (self, name), event->entry);
  if (is_instant)
    thr_slice_builder_pop (slices, event->entry);
  return thr_slice_builder_get_handle (slices, depth);
}

/* Ends the thread's innermost slice if it has that @name. */
static void
end (ThrTracker *self, const ThrEvent *event, ThrText name, ThrSliceEnding ending)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_binder_track, event->entry);
  guint32 depth = thr_slice_builder_get_depth (slices);

  if (depth == 0
      || thr_slice_builder_get_last (slices, depth - 1)->name_id != thr_tracker_get_name_id (self, name))
    return;
  if (ending == THR_SLICE_CUT)
    thr_slice_builder_cut (slices, depth - 1, event->entry);
  else
    thr_slice_builder_pop (slices, event->entry);
}

static void
on_sent (ThrTracker *self, const ThrEvent *event)
{
  Sent sent = { make_key (event), thr_event_get_int (event, FIELD_IS_REPLY, 0) != 0     ? SENT_REPLY
                                  : thr_event_get_int (event, FIELD_FLAGS, 0) & ONE_WAY ? SENT_ONE_WAY
                                                                                        : SENT_CALL };

  /* A thread that waits for an answer sends nothing, so that call has failed. */
  end (self, event, THR_TEXT (CALL), THR_SLICE_CUT);
  if (sent.kind == SENT_REPLY)
    end (self, event, THR_TEXT (SERVICE), THR_SLICE_CLOSED);
  else
    sent.slice = begin (self, event, sent.kind == SENT_CALL ? THR_TEXT (CALL) : THR_TEXT (CALL " async"),
                        sent.kind == SENT_ONE_WAY);
  g_hash_table_add (((BinderTracker *) self)->sent, g_memdup2 (&sent, sizeof sent));
}

static void
on_received (ThrTracker *self, const ThrEvent *event)
{
  GHashTable *all = ((BinderTracker *) self)->sent;
  gint64 key = make_key (event);
  const Sent *sent = g_hash_table_lookup (all, &key);

  if (sent == NULL)
    return;

  if (sent->kind == SENT_REPLY)
    end (self, event, THR_TEXT (CALL), THR_SLICE_CLOSED);
  else
    thr_tracker_add_flow (self, sent->slice,
                          begin (self, event,
                                 sent->kind == SENT_CALL ? THR_TEXT (SERVICE) : THR_TEXT ("binder async rcv"),
                                 sent->kind == SENT_ONE_WAY));
  g_hash_table_remove (all, &key);
}

static void
on_return (ThrTracker *self, const ThrEvent *event)
{
  enum
  {
    DEAD = 0x7205,
    FAILED = 0x7211,
    FROZEN = 0x7212
  };
  ThrText text = thr_event_get_text (event, FIELD_COMMAND, self->scratch);

  /* As text, the command's name follows its number. */
  ThrValue command = thr_value_parse (thr_text_split (&text, ' '));

  if (thr_value_is_integer (&command)
      && (command.as_signed == DEAD || command.as_signed == FAILED || command.as_signed == FROZEN))
    end (self, event, THR_TEXT (CALL), THR_SLICE_CLOSED);
}

static void
start (ThrTracker *self)
{
  ((BinderTracker *) self)->sent = g_hash_table_new_full (thr_int64_hash, g_int64_equal, g_free, NULL);
}

static void
finish (ThrTracker *self)
{
  g_hash_table_unref (((BinderTracker *) self)->sent);
}

static const ThrSubscription subscriptions[] = {
  { "binder_transaction", on_sent, { "debug_id|transaction", "reply", "flags" } },
  { "binder_transaction_received", on_received, { "debug_id|transaction" } },
  { "binder_return", on_return, { "cmd" }, .is_secondary = TRUE },
  { NULL },
};

const ThrTrackerClass thr_binder_tracker = { THR_TRACKS_ANDROID, subscriptions, sizeof (BinderTracker), start,
                                             finish };
