/* Reads and decompresses pages. */

#include "core/import/dat/block.h"

gboolean
thr_dat_chunk_read_header (ThrDatChunk *self, const ThrDatLayout *layout, guint64 offset)
{
  guint8 header[THR_DAT_CHUNK_HEADER_SIZE];
  guint32 packed_size;

  if (thr_input_read (layout->input, offset, header, sizeof header) != sizeof header)
    return FALSE;

  packed_size = thr_load_u32 (header, layout->big_endian);
  self->offset = offset;
  self->end = offset + sizeof header + packed_size;
  self->size = thr_load_u32 (header + 4, layout->big_endian);
  return packed_size > 0 && packed_size <= 2 * THR_DAT_MAX_CHUNK_SIZE;
}

/* Empties the block, and makes room for @size bytes. */
static gboolean
prepare (ThrDatBlock *self, guint64 offset, gsize size)
{
  if (size > self->capacity)
    {
      thr_dat_block_clear (self);
      self->data = g_try_malloc (size);
      self->capacity = self->data != NULL ? size : 0;
    }

  self->offset = offset;
  self->size = 0;
  return size > 0 && size <= self->capacity;
}

void
thr_dat_block_read (ThrDatBlock *self, const ThrDatLayout *layout, guint64 offset, gsize size)
{
  if (prepare (self, offset, size))
    self->size = thr_input_read (layout->input, offset, self->data, size);
}

void
thr_dat_block_unpack (ThrDatBlock *self,
                      const ThrDatLayout *layout,
                      const ThrDatChunk *chunk,
                      ThrDatChunkReader *reader)
{
  guint64 start = chunk->offset + THR_DAT_CHUNK_HEADER_SIZE;
  ThrDatBlock *packed = &reader->packed;

  if (!prepare (self, chunk->offset, chunk->size <= THR_DAT_MAX_CHUNK_SIZE ? chunk->size : 0))
    return;

  thr_dat_block_read (packed, layout, start, chunk->end - start);
  if (packed->size == chunk->end - start
      && thr_unpack_exactly (&reader->state, layout->compression,
                             (ThrText){ (const char *) packed->data, packed->size }, self->data, chunk->size))
    self->size = chunk->size;
}

void
thr_dat_block_clear (ThrDatBlock *self)
{
  g_free (self->data);
  *self = (ThrDatBlock){ 0 };
}

void
thr_dat_chunk_reader_clear (ThrDatChunkReader *self)
{
  thr_unpacker_clear (&self->state);
  thr_dat_block_clear (&self->packed);
}
