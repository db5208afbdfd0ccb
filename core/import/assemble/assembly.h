/* A trace in the making: what the builders of all its files share.
 *
 * Importers fill streams and note facts about tasks. Finishing merges the streams
 * into entries, works out the tasks from the facts, and puts task ids in place of pids. */

#pragma once

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/import/builder.h"

#include <stdatomic.h>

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

/* @progress and @cancellable, which may be NULL, must outlive it. */
ThrAssembly *thr_assembly_new (ThrTime from, ThrTime to, ThrProgress *progress, GCancellable *cancellable);
void thr_assembly_free (ThrAssembly *self);

/* The assembly owns the result. */
ThrBuilder *thr_assembly_add_builder (ThrAssembly *self, ThrInput *input, ThrTime time_offset);

/* Takes @cause, names the file of @builder in it, and cancels the load. Any thread may call it,
 * and the first cause stands. */
void thr_assembly_stop (ThrAssembly *self, const ThrBuilder *builder, GError *cause);

/* If the load was stopped, puts the cause in place of whichever @error that led to. */
void thr_assembly_explain_stop (ThrAssembly *self, GError **error);

/* See thr_builder_claim_memory(). It does not take the lock. */
gboolean thr_assembly_claim_memory (ThrAssembly *self, guint64 size);

/* Cuts @text and makes it printable, and returns its id in the trace's `strings`; for no text
 * or no memory, THR_STRING_NONE. Takes the lock. */
guint32 thr_assembly_intern (ThrAssembly *self, ThrText text);

/* Runs the producers and completes the trace, but for its CPU runs. */
ThrTrace *thr_assembly_finish (ThrAssembly *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrAssembly, thr_assembly_free)
