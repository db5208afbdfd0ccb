/* Reads one page for a lone row, and more and more at a time while a stream is read in order. */

#include "core/import/dat/cursor.h"

#include "core/import/dat/block.h"

#define MAX_READ_AHEAD (64u << 10)
#define READ_AHEAD_BUDGET (4u << 20) /* shared among the streams */

struct _ThrDatCursor
{
  const ThrDatLayout *layout;
  ThrDatUnpacker unpacker;
  gsize read_ahead;

  /* By stream. None is ever evicted, since reading in time order visits them all in turn. */
  ThrDatBlock blocks[];
};

ThrDatCursor *
thr_dat_cursor_new (const ThrDatLayout *layout)
{
  ThrDatCursor *self = g_malloc0 (sizeof (ThrDatCursor) + layout->n_cpus * sizeof (ThrDatBlock));

  self->layout = layout;
  self->read_ahead = MIN (MAX_READ_AHEAD, READ_AHEAD_BUDGET / MAX (layout->n_cpus, 1));
  return self;
}

void
thr_dat_cursor_free (ThrDatCursor *self)
{
  for (guint i = 0; i < self->layout->n_cpus; i++)
    thr_dat_block_clear (&self->blocks[i]);
  thr_dat_unpacker_clear (&self->unpacker);
  g_free (self);
}

static gsize
choose_read_size (const ThrDatCursor *self, const ThrDatBlock *block, guint64 offset, gsize page_size)
{
  gsize size = offset == block->offset + block->size ? MIN (2 * block->size, self->read_ahead) : 0;

  return MAX (size / page_size, 1) * page_size;
}

static void
fill_block (ThrDatCursor *self, ThrDatBlock *block, const ThrDatBuffer *buffer, guint64 offset)
{
  ThrDatChunk chunk;

  if (!buffer->is_compressed)
    thr_dat_block_read (block, self->layout, offset,
                        choose_read_size (self, block, offset, buffer->page_format.size));
  else if (thr_dat_chunk_read_header (&chunk, self->layout, offset))
    thr_dat_block_unpack (block, self->layout, &chunk, &self->unpacker);
  else
    thr_dat_block_read (block, self->layout, offset, 0);
}

gboolean
thr_dat_cursor_read (ThrDatCursor *self,
                     guint stream,
                     const ThrDatBuffer *buffer,
                     guint64 locator,
                     ThrDatEvent *event)
{
  ThrDatBlock *block = &self->blocks[stream];
  guint64 offset = locator >> THR_DAT_LOCATOR_WORD_BITS;
  guint64 position = 4 * (locator & ((1u << THR_DAT_LOCATOR_WORD_BITS) - 1));

  if (G_UNLIKELY (buffer->is_compressed ? offset != block->offset : offset - block->offset >= block->size))
    fill_block (self, block, buffer, offset);

  position += offset - block->offset;
  return position < block->size
         && thr_dat_event_decode (event, block->data + position, block->size - position,
                                  self->layout->big_endian);
}
