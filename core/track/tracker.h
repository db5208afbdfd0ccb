/* A tracker turns some kinds of event into tracks. It names the events and fields that
 * it wants, and so knows no file format. To add one, define a ThrTrackerClass in a file
 * of its own, and add it to the table in tracks.c. */

#pragma once

#include "core/model/record.h"
#include "core/track/counter.h"
#include "core/track/losses.h"
#include "core/track/slice-builder.h"
#include "core/track/tracks.h"

#define THR_MAX_TRACKED_FIELDS 8
#define THR_NUMBER_UNKNOWN G_MININT64

typedef struct _ThrTracker ThrTracker;

typedef struct
{
  ThrEntryId entry;
  ThrTime time;
  const ThrEventType *type;
  const ThrRecord *record;       /* NULL if the subscription names no field */
  const ThrField *const *fields; /* as the subscription lists them; NULL where the type has none */
} ThrEvent;

/* A type's events go to the first subscription that it suits. */
typedef struct
{
  const char *event; /* a glob for its name as recorded, in any system */
  void (*handle) (ThrTracker *self, const ThrEvent *event);
  const char *fields[THR_MAX_TRACKED_FIELDS]; /* "a|b" is the first of those that it has */
  const char *required_field;                 /* a type without it does not suit; may be NULL */
} ThrSubscription;

typedef struct
{
  ThrTrackSet set;
  const ThrSubscription *subscriptions; /* ended by one with no event; may be NULL */

  /* These are optional. `finish` follows the last event, even if the run is cancelled. */
  gsize size; /* of a zeroed struct that begins with a ThrTracker */
  void (*start) (ThrTracker *self);
  void (*finish) (ThrTracker *self);
} ThrTrackerClass;

struct _ThrTracker
{
  ThrTrace *trace;
  const GArray *losses; /* ThrLoss */
  GString *scratch;     /* for handlers */

  /* The rest is for tracker.c. */
  ThrStringPool *name_ids;
  GPtrArray *names;
  GPtrArray *slice_builders;
  ThrSliceBuilder **nested[THR_SLICE_ASYNC]; /* by kind, and then by slot */
  GPtrArray **watched;                       /* by buffer: those that a loss there may cut */
  GString *key;
  ThrStringPool *counter_ids;
  GPtrArray *counter_builders;
  ThrStringPool *counter_names;
};

ThrTracker *thr_tracker_new (const ThrTrackerClass *class, ThrTrace *trace, const GArray *losses);

/* Cuts the nested slices whose ends @loss may have held. Call it at the loss's end. */
void thr_tracker_cross_loss (ThrTracker *self, const ThrLoss *loss);

/* Adds its tracks to the arrays, and frees it. */
void thr_tracker_finish (ThrTracker *self, GPtrArray *slices, GPtrArray *counters);

/* For handlers. The tracker owns the builders. */

guint32 thr_tracker_get_name_id (ThrTracker *self, ThrText name);

/* For what has no name: "irq 9", or the word alone for THR_NUMBER_UNKNOWN. It is in `scratch`. */
ThrText thr_tracker_format_numbered (ThrTracker *self, const char *word, gint64 number);

/* What a thread's events are kept apart by: its task, or if the input does not say who
 * logged @entry, its CPU. Slots are small numbers, for indexing. */
guint32 thr_tracker_count_slots (const ThrTracker *self);
guint32 thr_tracker_get_slot (const ThrTracker *self, ThrEntryId entry);

/* The track of @kind of the CPU or thread that logged @entry. Lost events and the
 * thread's death cut the slices on its stack. */
ThrSliceBuilder *thr_tracker_get_slices (ThrTracker *self, ThrSliceKind kind, ThrEntryId entry);

/* A new track, which the caller keeps track of. */
ThrSliceBuilder *
thr_tracker_add_slices (ThrTracker *self, ThrSliceKind kind, const ThrOwner *owner, ThrText name);

/* A small id for the pair of @owner and @key, counting up from 0 in @ids. */
guint32 thr_tracker_identify (ThrTracker *self, ThrStringPool *ids, const ThrOwner *owner, ThrText key);

/* The counter that @owner and @key identify. If it is new, the caller gives it a name. */
ThrCounterBuilder *
thr_tracker_get_counter (ThrTracker *self, ThrCounterKind kind, const ThrOwner *owner, ThrText key);

/* If its owner already has a counter of that @name, this one gets "name (distinction)". */
void
thr_tracker_name_counter (ThrTracker *self, ThrCounterBuilder *counter, ThrText name, ThrText distinction);

/* @index is a field's place in the subscription. */

static inline ThrValue
thr_event_get_value (const ThrEvent *self, guint index)
{
  return thr_record_get_value (self->record, self->fields[index]);
}

static inline gint64
thr_event_get_int (const ThrEvent *self, guint index, gint64 fallback)
{
  return thr_record_get_int (self->record, self->fields[index], fallback);
}

/* Any value as text, for which @scratch may be used: a text format reads the name
 * `1000` as a number. Empty if there is none. */
ThrText thr_event_get_text (const ThrEvent *self, guint index, GString *scratch);
