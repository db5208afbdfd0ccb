/* The side of a builder that importers do not see. */

#pragma once

#include "core/base/memory.h"
#include "core/base/numbering.h"
#include "core/base/parallel.h"
#include "core/import/assemble/row.h"
#include "core/import/builder.h"

#include <stdatomic.h>

/* One thing that an input says about a pid at some time. */
typedef struct
{
  ThrTime time;
  gint32 other_pid;
  guint32 name; /* these two are ids in the trace's `strings`, or THR_STRING_NONE */
  guint32 command_line;
  guint32 earlier; /* in the list of those about its pid */
  ThrPackedPriority priority;
  guint8 kind; /* ThrTaskFactKind */
} ThrTaskFact;

static inline ThrTaskFact
thr_task_fact_make (ThrTaskFactKind kind, ThrTime time, gint32 other_pid, guint32 name)
{
  return (ThrTaskFact){ time, other_pid, name, THR_STRING_NONE, 0, THR_PACKED_PRIORITY_UNKNOWN, kind };
}

/* One that came with no event. */
typedef struct
{
  guint32 builder;
  gint32 pid;
  ThrTaskFact fact;
} ThrGivenFact;

/* A trace in the making: what the builders of all its files share. */
typedef struct
{
  ThrTrace *trace;
  ThrTime from, to; /* entries outside this range are dropped */

  /* For importers. It follows the caller's, and is also how one failure stops them all. */
  GCancellable *cancellable;
  GCancellable *caller_cancellable;
  gulong cancel_handler;
  ThrMemoryMeter memory;
  GError *stop_cause; /* set once, atomically */

  ThrSymbolPlaces symbol_places;
  ThrProgress *progress;
  atomic_uint_least64_t bytes_read;
  guint64 bytes_total;
  guint64 byte_limit;    /* after so many, the rest is left unread */
  gboolean is_cut_short; /* by that */

  /* Guards the trace's tables and the members below, while importers run. */
  GMutex lock;
  GPtrArray *builders; /* by id */
  const ThrBuilder *first_builder;
  GPtrArray *writers;       /* as they were added; after merging, by ThrStreamId */
  guint32 *stream_builders; /* the id of each one's builder; it never moves, so the merge needs no lock */
  GArray *facts;            /* ThrGivenFact */
  GArray *end_calls;        /* ThrEndCall */
  GArray *late_calls;       /* ThrLateCall */
  GArray *labels;           /* ThrGivenFact, with the label as its name */
  GArray *stood_in_for;     /* pids, by stand-in less THR_FIRST_STAND_IN */
} ThrAssembly;

typedef struct
{
  GDestroyNotify func;
  gpointer data;
} ThrEndCall;

typedef struct
{
  const ThrBuilder *builder;
  ThrLateFunc func;
  gpointer data;
} ThrLateCall;

/* Takes @cause, names the file of @builder in it, or for NULL the first, and cancels the load. Any thread
 * may call it, and the first cause stands. */
void thr_assembly_stop (ThrAssembly *self, const ThrBuilder *builder, GError *cause);

/* See thr_builder_claim_memory(). It does not take the lock. */
gboolean thr_assembly_claim_memory (ThrAssembly *self, guint64 size);

/* Cuts @text and makes it printable, and returns its id in the trace's `strings`; for no text
 * or no memory, THR_STRING_NONE. Takes the lock. */
guint32 thr_assembly_intern (ThrAssembly *self, ThrText text);

typedef struct _ThrNameCache ThrNameCache;

struct _ThrBuilder
{
  ThrAssembly *assembly;
  guint32 id;
  guint32 machine_id; /* of the builder whose tasks it has */
  ThrBuilder *eldest; /* the first for its file */
  ThrInput *input;
  ThrTime time_offset;
  ThrSource *source; /* the trace owns it */
  guint n_streams;
  ThrTime end;         /* from thr_builder_extend() */
  ThrNameCache *names; /* for its streams that have no producers of their own */
  ThrNumbering hinted_pids;
  GArray *hints;             /* the last for each of those; NULL before the first */
  GHashTable *marker_types;  /* by "ID/name", with the id of the type that they were recorded as */
  GHashTable *series_by_key; /* by owner, kind and name */

  /* These are only the eldest's. */
  GPtrArray *writers;          /* of the whole file, but for those with producers of their own */
  ThrFileProducerFunc produce; /* NULL if it has none, or once that is done */
  gpointer producer_data;
  ThrTime time_reached;
};

/* @assembly owns the result. */
ThrBuilder *thr_builder_new (ThrAssembly *assembly, ThrInput *input, ThrTime time_offset);
void thr_builder_free (ThrBuilder *self);

/* Puts the unpacked form of the input in its place. */
void thr_builder_replace_input (ThrBuilder *self, ThrInput *input);

/* Puts the file's name before the message of @error, unless that is a cancellation. */
void thr_builder_name_file_in_error (const ThrBuilder *self, GError **error);

/* The type for markers named @name, or @print itself if there are too many names. */
const ThrEventType *thr_builder_get_marker_type (ThrBuilder *self, const ThrEventType *print, ThrText name);

/* Sets @shifted to where a time of the file lies on the trace's timeline. Returns
 * FALSE if that is out of range, and gives the nearest time that is not. */
static inline gboolean
thr_builder_shift_time (const ThrBuilder *self, ThrTime time, ThrTime *shifted)
{
  if (G_LIKELY (!__builtin_add_overflow (time, self->time_offset, shifted)
                && (guint64) *shifted <= THR_TIME_MAX))
    return TRUE;

  *shifted = time < -self->time_offset ? 0 : THR_TIME_MAX;
  return FALSE;
}
