/* The source that a trace keeps of one machine of a Perfetto file. */

#pragma once

#include "core/base/memory.h"
#include "core/base/storage.h"
#include "core/import/perfetto/scheduling.h"
#include "core/import/perfetto/stacks.h"

/* The payloads of one CPU's ftrace events. They stay in memory, because in the file they
 * may be compressed, or mean something only with the packets before them. */

#define THR_PERFETTO_MESSAGE_SIZE_BITS 24
#define THR_PERFETTO_MAX_MESSAGE_SIZE ((1u << THR_PERFETTO_MESSAGE_SIZE_BITS) - 1)

typedef struct
{
  ThrPerfettoMentions *mentions;
  ThrRegion messages; /* end to end; a locator holds the offset and the size */
  gsize messages_size;
} ThrPerfettoStore;

ThrPerfettoStore *thr_perfetto_store_new (void);

/* Copies @message, which must not be longer than THR_PERFETTO_MAX_MESSAGE_SIZE. */
gboolean
thr_perfetto_store_add_message (ThrPerfettoStore *self, ThrText message, guint64 *locator, GError **error);

/* Sets the `data` and `size` of @record, which has its type. They last until @space or
 * the store changes. */
void thr_perfetto_store_read (const ThrPerfettoStore *self,
                              guint64 locator,
                              ThrPerfettoSchedulingRecord *space,
                              ThrRecord *record);

/* The record of a perf sample. */
typedef struct
{
  guint64 timebase_count;
  guint32 stack; /* in the source's `stacks` */
  guint32 cpu_mode;
  guint32 unwind_error;
} ThrPerfettoSample;

typedef struct
{
  ThrSource parent;
  ThrStringPool *symbol_names; /* of the kernel */
  GPtrArray *stores;           /* ThrPerfettoStore for each ftrace stream; these are added first */
  GArray *samples;             /* ThrPerfettoSample by locator */
  ThrPerfettoStacks *stacks;
} ThrPerfettoSource;

ThrPerfettoSource *thr_perfetto_source_new (void);
