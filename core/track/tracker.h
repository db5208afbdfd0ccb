/* A tracker turns some kinds of event into tracks. It names the events and fields that
 * it wants, and so knows no file format. To add one, define a ThrTrackerClass in a file
 * of its own, and add it to the table in tracks.c. */

#pragma once

#include "core/base/parallel.h"
#include "core/model/record.h"
#include "core/track/counter.h"
#include "core/track/losses.h"
#include "core/track/slice-builder.h"

#define THR_MAX_TRACKED_FIELDS 8
#define THR_NUMBER_UNKNOWN G_MININT64

/* Which trackers to run. */
typedef enum
{
  THR_TRACKS_THREAD_STATES = 1 << 0,
  THR_TRACKS_INTERRUPTS = 1 << 1,
  THR_TRACKS_MARKERS = 1 << 2, /* their slices, flags and counters, and those of programs' own traces */
  THR_TRACKS_SYSCALLS = 1 << 3,
  THR_TRACKS_FUNCTIONS = 1 << 4,
  THR_TRACKS_COUNTERS = 1 << 5,    /* all but those of markers */
  THR_TRACKS_KERNEL_WORK = 1 << 6, /* block requests, lock contention, work items and reclaim */
  THR_TRACKS_NOISE = 1 << 7,       /* of the timerlat, osnoise and hwlat tracers */
  THR_TRACKS_ANDROID = 1 << 8,     /* binder calls, frames and the log */
  THR_TRACKS_ALL = (1 << 9) - 1,

  THR_TRACKS_SLICES = THR_TRACKS_ALL & ~(THR_TRACKS_THREAD_STATES | THR_TRACKS_COUNTERS),
} ThrTrackSet;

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
  gboolean is_secondary;                      /* such events alone are no reason to run the tracker */
  gboolean is_of_apps; /* it is for the events of programs' own traces, and not the kernel's */
} ThrSubscription;

typedef struct
{
  ThrTrackSet set;                      /* it runs if any of these is asked for */
  const ThrSubscription *subscriptions; /* ended by one with no event; may be NULL */

  /* These are optional. `finish` follows the last event, even if the run is cancelled. */
  gsize size; /* of a zeroed struct that begins with a ThrTracker */
  void (*start) (ThrTracker *self);
  void (*finish) (ThrTracker *self);
  void (*link) (ThrTracker *self,
                GArray *flows); /* then, once each builder has its `track`; it may add ThrFlow */
} ThrTrackerClass;

struct _ThrTracker
{
  ThrTrace *trace;
  const GArray *losses; /* ThrLoss */
  GString *scratch;     /* for handlers */

  /* The rest is for tracker.c. */
  ThrStringPool *names;
  GArray *tones;
  GPtrArray *slice_builders;
  GArray *flows;
  GArray *nested;      /* for each class, its builders by slot */
  GPtrArray **watched; /* by buffer: those that a loss there may cut */
  GString *key;
  ThrStringPool *counter_ids;
  GPtrArray *counter_builders;
  ThrStringPool *counter_names;
  ThrStore store;
};

/* What the trackers of one trace share. */
typedef struct
{
  ThrTrace *trace;
  const GArray *losses; /* ThrLoss */
  GCancellable *cancellable;
  ThrProgress *progress; /* may be NULL */
  guint progress_share;  /* the steps that one tracker adds to it */
} ThrTrackerInput;

/* Arrays of ThrSliceTrack, ThrCounter and ThrFlow, to be added to. */
typedef struct
{
  GPtrArray *slices, *counters;
  GArray *flows;
} ThrTrackerOutput;

/* Feeds a tracker of @class its events. The tracks are incomplete if it is cancelled, or if
 * memory runs short, which is the one error. */
gboolean thr_tracker_run (const ThrTrackerClass *class,
                          const ThrTrackerInput *input,
                          const ThrTrackerOutput *output,
                          GError **error);

/* For handlers. The tracker owns the builders. */

guint32 thr_tracker_get_name_id (ThrTracker *self, ThrText name);
void thr_tracker_set_tone (ThrTracker *self, guint32 name_id, ThrTone tone);

/* For what has no name: "irq 9", or the word alone for THR_NUMBER_UNKNOWN. It is in `scratch`. */
ThrText thr_tracker_format_numbered (ThrTracker *self, const char *word, gint64 number);

/* What a thread's events are kept apart by: its task, or if the input does not say who
 * logged @entry, its CPU. Slots are small numbers, for indexing. */
guint32 thr_tracker_count_slots (const ThrTracker *self);
guint32 thr_tracker_get_slot (const ThrTracker *self, ThrEntryId entry);

/* The track of @class of the CPU or thread that logged @entry. Lost events and the
 * thread's death cut the slices on its stack. */
ThrSliceBuilder *thr_tracker_get_slices (ThrTracker *self, const ThrTrackClass *class, ThrEntryId entry);

/* A new track, which the caller keeps track of. */
ThrSliceBuilder *
thr_tracker_add_slices (ThrTracker *self, const ThrTrackClass *class, const ThrOwner *owner, ThrText name);

/* Likewise, below @parent and with its owner. A parent needs no slices of its own. */
ThrSliceBuilder *thr_tracker_add_child (ThrTracker *self,
                                        const ThrTrackClass *class,
                                        const ThrSliceBuilder *parent,
                                        ThrText name);

void thr_tracker_add_flow (ThrTracker *self, ThrSliceHandle from, ThrSliceHandle to);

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
