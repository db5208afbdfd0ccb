/* Finds events again after loading, with a cached block for each stream. For one thread. */

#pragma once

#include "core/base/timestamp.h"
#include "core/import/dat/layout.h"

/* A locator is the file offset of an event's page, or of its chunk if that is
 * compressed, and below that the count of words from there to its entry. */
#define THR_DAT_LOCATOR_WORD_BITS 22

G_STATIC_ASSERT (THR_DAT_MAX_CHUNK_SIZE / 4 <= 1u << THR_DAT_LOCATOR_WORD_BITS);
G_STATIC_ASSERT (THR_DAT_MAX_FILE_SIZE - 1 <= G_MAXUINT64 >> THR_DAT_LOCATOR_WORD_BITS);

static inline guint64
thr_dat_locator_make (guint64 offset, gsize position)
{
  return offset << THR_DAT_LOCATOR_WORD_BITS | position / 4;
}

typedef struct _ThrDatCursor ThrDatCursor;

ThrDatCursor *thr_dat_cursor_new (const ThrDatLayout *layout);
void thr_dat_cursor_free (ThrDatCursor *self);

/* @stream is below the layout's `n_cpus`, and belongs to @buffer. @time is the entry's.
 * @event lasts until the next call. FALSE if the file no longer has an event there. */
gboolean thr_dat_cursor_read (ThrDatCursor *self,
                              guint stream,
                              const ThrDatBuffer *buffer,
                              guint64 locator,
                              ThrTime time,
                              ThrDatEvent *event);
