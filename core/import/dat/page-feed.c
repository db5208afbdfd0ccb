/* Steps through the pages or chunks of one CPU. */

#include "core/import/dat/page-feed.h"

#include "core/import/dat/scanner.h"

void
thr_dat_page_feed_init (ThrDatPageFeed *self,
                        const ThrDatLayout *layout,
                        const ThrDatBuffer *buffer,
                        const ThrDatCpu *cpu)
{
  ThrDatScanner scanner = { layout, cpu->offset, "" };

  *self = (ThrDatPageFeed){ layout, buffer, cpu, cpu->offset, cpu->offset + cpu->size };
  if (buffer->is_compressed && cpu->size > 0)
    {
      thr_dat_scanner_read_number (&scanner, THR_DAT_CHUNK_COUNT_SIZE, &self->n_chunks_left, NULL);
      self->position += THR_DAT_CHUNK_COUNT_SIZE;
      self->end += THR_DAT_CHUNK_COUNT_SIZE;
    }
}

/* Gives up on what is left. The ragged end of a cut CPU has had its warning. */
static ThrDatFeedResult
stop (ThrDatPageFeed *self)
{
  self->position = self->end;
  self->n_chunks_left = 0;
  return self->cpu->is_cut ? THR_DAT_FEED_END : THR_DAT_FEED_DAMAGED;
}

static ThrDatFeedResult
next_plain (ThrDatPageFeed *self, gsize size, ThrDatBlock *block)
{
  gsize page_size = self->buffer->page_format.size;

  if (self->position == self->end)
    return THR_DAT_FEED_END;

  size = MAX (size / page_size, 1) * page_size;
  thr_dat_block_read (block, self->layout, self->position, MIN (size, self->end - self->position));
  block->size -= block->size % page_size;
  self->position += block->size;
  return block->size > 0 ? THR_DAT_FEED_PAGES : stop (self);
}

/* The CPU's size decides where its chunks end, and their count is a check on it. */
static ThrDatFeedResult
next_chunk (ThrDatPageFeed *self, ThrDatBlock *block, ThrDatUnpacker *unpacker)
{
  ThrDatChunk chunk;

  if (self->end - self->position <= THR_DAT_CHUNK_COUNT_SIZE && self->n_chunks_left == 0)
    return THR_DAT_FEED_END;
  if (!thr_dat_chunk_read_header (&chunk, self->layout, self->position) || chunk.end > self->end)
    return stop (self);

  self->position = chunk.end;
  self->n_chunks_left -= self->n_chunks_left > 0;
  if (chunk.size > THR_DAT_MAX_CHUNK_SIZE || chunk.size % self->buffer->page_format.size != 0)
    return THR_DAT_FEED_DAMAGED;

  self->n_unpacked += chunk.size;
  thr_dat_block_unpack (block, self->layout, &chunk, unpacker);
  return block->size > 0 ? THR_DAT_FEED_PAGES : THR_DAT_FEED_DAMAGED;
}

ThrDatFeedResult
thr_dat_page_feed_next (ThrDatPageFeed *self, gsize size, ThrDatBlock *block, ThrDatUnpacker *unpacker)
{
  return self->buffer->is_compressed ? next_chunk (self, block, unpacker) : next_plain (self, size, block);
}
