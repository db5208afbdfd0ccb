/* Finds events again after loading, with a cached block for each stream. For one thread. */

#pragma once

#include "core/base/timestamp.h"
#include "core/import/dat/layout.h"

/* A locator counts the words from the start of a CPU's pages to an event's entry, so it is
 * small up to 16 GB for each CPU. If they are compressed, it is the file offset of the chunk,
 * and in these low bits the count from the start of that. */
#define THR_DAT_LOCATOR_WORD_BITS 22

G_STATIC_ASSERT (THR_DAT_MAX_CHUNK_SIZE / 4 <= 1u << THR_DAT_LOCATOR_WORD_BITS);
G_STATIC_ASSERT (THR_DAT_MAX_FILE_SIZE - 1 <= G_MAXUINT64 >> THR_DAT_LOCATOR_WORD_BITS);

/* For the start of the block at @offset. Each word after that adds one. */
static inline guint64
thr_dat_locator_make (const ThrDatBuffer *buffer, const ThrDatCpu *cpu, guint64 offset)
{
  return buffer->is_compressed ? offset << THR_DAT_LOCATOR_WORD_BITS : (offset - cpu->offset) / 4;
}

typedef struct _ThrDatCursor ThrDatCursor;

ThrDatCursor *thr_dat_cursor_new (const ThrDatLayout *layout);
void thr_dat_cursor_free (ThrDatCursor *self);

/* @stream is below the layout's `n_cpus`, and lies at @place. @time is the entry's.
 * @event lasts until the next call. FALSE if the file no longer has an event there. */
gboolean thr_dat_cursor_read (ThrDatCursor *self,
                              guint stream,
                              const ThrDatStream *place,
                              guint64 locator,
                              ThrTime time,
                              ThrDatEvent *event);
