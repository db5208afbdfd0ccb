/* The side of a builder that importers do not see. */

#pragma once

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/import/builder.h"

#include <stdatomic.h>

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

  ThrProgress *progress;
  atomic_uint_least64_t bytes_read;
  guint64 bytes_total;

  /* Guards the trace's tables and the members below, while importers run. */
  GMutex lock;
  GPtrArray *builders;
  GPtrArray *writers; /* in the order of ThrStreamId, once merging has begun */
  GArray *facts;      /* ThrTaskFact */
  GArray *end_calls;  /* ThrEndCall */
} ThrAssembly;

typedef struct
{
  GDestroyNotify func;
  gpointer data;
} ThrEndCall;

/* Takes @cause, names the file of @builder in it, and cancels the load. Any thread may call it,
 * and the first cause stands. */
void thr_assembly_stop (ThrAssembly *self, const ThrBuilder *builder, GError *cause);

/* See thr_builder_claim_memory(). It does not take the lock. */
gboolean thr_assembly_claim_memory (ThrAssembly *self, guint64 size);

/* Cuts @text and makes it printable, and returns its id in the trace's `strings`; for no text
 * or no memory, THR_STRING_NONE. Takes the lock. */
guint32 thr_assembly_intern (ThrAssembly *self, ThrText text);

struct _ThrBuilder
{
  ThrAssembly *assembly;
  ThrInput *input;
  ThrTime time_offset;
  ThrSource *source; /* the trace owns it */
  guint n_streams;
  GHashTable *marker_types;  /* by "ID/name", with the id of the type that they were recorded as */
  GHashTable *series_by_key; /* by owner, kind and name */
};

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
