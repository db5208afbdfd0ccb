/* Reads one CPU's data from start to end, a block at a time, stepping over damage. */

#pragma once

#include "core/import/dat/block.h"

typedef struct
{
  const ThrDatLayout *layout;
  const ThrDatBuffer *buffer;
  const ThrDatCpu *cpu;
  guint64 position; /* in the file */
  guint64 end;
  guint64 n_chunks_left; /* by the file's count */
  guint64 n_unpacked;    /* bytes that its chunks have claimed so far */
} ThrDatPageFeed;

typedef enum
{
  THR_DAT_FEED_PAGES,   /* the block holds one or more whole pages, and nothing else */
  THR_DAT_FEED_DAMAGED, /* something unreadable was passed over */
  THR_DAT_FEED_END,
} ThrDatFeedResult;

void thr_dat_page_feed_init (ThrDatPageFeed *self,
                             const ThrDatLayout *layout,
                             const ThrDatBuffer *buffer,
                             const ThrDatCpu *cpu);

/* Plain pages come about @size bytes at a time, and compressed ones a chunk at a time. */
ThrDatFeedResult
thr_dat_page_feed_next (ThrDatPageFeed *self, gsize size, ThrDatBlock *block, ThrDatUnpacker *unpacker);
