/* The payloads of one CPU's ftrace events. They stay in memory, because in the file they
 * may be compressed, or mean something only with the packets before them. */

#pragma once

#include "core/base/region.h"
#include "core/import/perfetto/scheduling.h"

#define THR_PERFETTO_MESSAGE_SIZE_BITS 24
#define THR_PERFETTO_MAX_MESSAGE_SIZE ((1u << THR_PERFETTO_MESSAGE_SIZE_BITS) - 1)

typedef struct
{
  ThrPerfettoMentions *mentions;
  ThrRegion messages; /* end to end; a locator holds the offset and the size */
  gsize messages_size;
} ThrPerfettoStore;

ThrPerfettoStore *thr_perfetto_store_new (void);
void thr_perfetto_store_free (ThrPerfettoStore *self);

/* Copies @message, which must not be longer than THR_PERFETTO_MAX_MESSAGE_SIZE. */
gboolean
thr_perfetto_store_add_message (ThrPerfettoStore *self, ThrText message, guint64 *locator, GError **error);

/* Sets the `data` and `size` of @record, which has its type. They last until @space or
 * the store changes. */
void thr_perfetto_store_read (const ThrPerfettoStore *self,
                              guint64 locator,
                              ThrPerfettoSchedulingRecord *space,
                              ThrRecord *record);
