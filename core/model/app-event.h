/* Events that a program recorded of itself, in one form for every format: Perfetto's track events,
 * Chrome's JSON, and Android's frames and log. They have no CPU. Any source may have them beside its own. */

#pragma once

#include "core/base/storage.h"
#include "core/base/string-pool.h"
#include "core/model/source.h"
#include "core/model/value.h"

/* For a string, a track or a thread. */
#define THR_APP_NONE G_MAXUINT32

/* The system of events that have no category. */
#define THR_APP_SYSTEM "app"

typedef enum
{
  /* On a track. */
  THR_APP_BEGIN,
  THR_APP_END,   /* of the innermost open slice */
  THR_APP_WHOLE, /* a slice with a duration; with none, it never ends */
  THR_APP_INSTANT,
  THR_APP_STATE, /* it ends the open slice, and begins another if it has a name */
  THR_APP_LOSS,  /* events of the track are missing after it */

  /* These go together by their scope and id. */
  THR_APP_ASYNC_BEGIN,
  THR_APP_ASYNC_END, /* of the innermost open slice, of its name if it has one */
  THR_APP_ASYNC_INSTANT,
  THR_APP_FLOW_START, /* these three, in the innermost slice of their thread */
  THR_APP_FLOW_STEP,
  THR_APP_FLOW_END,
  THR_APP_FLOW_END_AHEAD, /* in the next slice that starts there */

  THR_APP_COUNTER, /* on a track, its argument is a sample; on none, each is one of a counter of its process
                    */
  THR_APP_PLAIN,   /* it is only its arguments, which a tracker may know by its name */
  THR_N_APP_PHASES
} ThrAppPhase;

/* What an event may have, in any order. */
typedef enum
{
  /* These are also fields of its type. */
  THR_APP_ARGUMENT, /* its key is a string */
  THR_APP_DURATION,
  THR_APP_ID,
  THR_APP_CPU_TIME,     /* that its thread has used so far */
  THR_APP_CPU_DURATION, /* that it used in a whole slice */

  THR_APP_SAMPLE,       /* its key is the track of a counter */
  THR_APP_SCOPE,        /* a number that tells equal ids apart */
  THR_APP_TRUE_TIME,    /* of an event before 0, where no entry can be */
  THR_APP_FLOW_IN,      /* an arrow comes from the slice that this number stands for */
  THR_APP_FLOW_OUT,     /* the number stands for this slice from here on */
  THR_APP_FLOW_THROUGH, /* both */
  THR_APP_FLOW_OVER,    /* an arrow comes in, and the number then stands for none */
} ThrAppItemKind;

typedef struct
{
  ThrAppItemKind kind;
  guint32 key;
  ThrValue value;
} ThrAppItem;

typedef enum
{
  THR_APP_OWN_TRACK,
  THR_APP_THREAD_TRACK, /* it is the lane of its thread */
  THR_APP_PROCESS_TRACK,
} ThrAppTrackKind;

typedef enum
{
  THR_APP_BY_NAME,
  THR_APP_BY_FIRST_EVENT,
  THR_APP_BY_RANK,
} ThrAppOrder;

typedef enum
{
  THR_APP_NO_UNIT,
  THR_APP_NANOSECONDS,
  THR_APP_BYTES,
} ThrAppUnit;

typedef struct
{
  ThrAppTrackKind kind;
  guint32 name;      /* without one, it is called what its first event is */
  guint32 parent;    /* once it is loaded, no chain of these is endless */
  guint32 thread;    /* while loading: whose it is */
  gint32 task_key;   /* afterwards: of a thread in the process that it belongs to, or 0 */
  guint32 merge_key; /* a string; siblings share a lane if they have the same, or none and the same name */
  gint32 rank;
  ThrAppOrder child_order;
  ThrAppUnit unit; /* of a counter */
} ThrAppTrack;

struct _ThrAppStore
{
  ThrRegion records;
  gsize size;
  ThrStringPool *strings;
  GArray *tracks; /* ThrAppTrack */
};

ThrAppStore *thr_app_store_new (void);
void thr_app_store_free (ThrAppStore *self);

/* Empty for THR_APP_NONE. */
static inline ThrText
thr_app_store_get_string (const ThrAppStore *self, guint32 id)
{
  return id != THR_APP_NONE ? thr_string_pool_get (self->strings, id) : THR_TEXT ("");
}

static inline ThrAppTrack *
thr_app_store_get_track (const ThrAppStore *self, guint32 track)
{
  return &g_array_index (self->tracks, ThrAppTrack, track);
}

typedef struct
{
  ThrAppPhase phase;
  guint32 name, category; /* strings */
  guint32 track;          /* none for the lane of its thread */
  guint32 thread;         /* only while loading: who logged it */

  ThrText items; /* packed; only of one that was read */
} ThrAppEvent;

/* Writing */

void thr_app_items_append (GString *items, ThrAppItemKind kind, guint32 key, const ThrValue *value);
void thr_app_items_append_natural (GString *items, ThrAppItemKind kind, guint32 key, guint64 number);

/* An argument whose value is one of the store's strings. */
void thr_app_items_append_interned (GString *items, guint32 key, guint32 string);

/* The record starts at the `size` that the store had. @delay is the time since the one before. */
gboolean thr_app_store_add (ThrAppStore *self,
                            const ThrAppEvent *event,
                            guint64 delay,
                            const GString *items,
                            GError **error);

/* Reading */

/* Sets the `data` and `size` of @record, and returns the offset of the next. */
guint64 thr_app_store_read (const ThrAppStore *self, guint64 offset, ThrRecord *record);
guint64 thr_app_store_get_delay (const ThrAppStore *self, guint64 offset);

/* Each @record here is of a type that `is_of_app`. */
ThrAppEvent thr_app_record_unpack (const ThrRecord *record);

/* Takes the first item off @items. Returns FALSE after the last. */
gboolean thr_app_items_next (ThrText *items, const ThrAppStore *store, ThrAppItem *item);

/* The value of the first item of that kind, if there is one. */
ThrValue thr_app_record_find (const ThrRecord *record, ThrAppItemKind kind);

/* Gives a new type the fields that all events have; and the field of an item, if that has one. */
void thr_app_type_add_common_fields (ThrEventType *type);
void thr_app_type_add_field (ThrEventType *type, const ThrAppStore *store, const ThrAppItem *item);

/* @source takes @store, and answers from it for the types that are of apps. */
void thr_source_take_app_store (ThrSource *source, ThrAppStore *store);

/* Android's log */

#define THR_LOG_EVENT "android_log"

typedef enum
{
  THR_LOG_NONE,
  THR_LOG_VERBOSE = 2,
  THR_LOG_DEBUG,
  THR_LOG_INFO,
  THR_LOG_WARNING,
  THR_LOG_ERROR,
  THR_LOG_FATAL,
} ThrLogPriority;

/* THR_LOG_NONE unless @record, which may be of any type, is a line of it. */
ThrLogPriority thr_record_get_log_priority (const ThrRecord *record);
