/* Brings a CPU's pages into memory: a run of them from a plain buffer, or one chunk
 * of a compressed one. */

#pragma once

#include "core/import/dat/layout.h"

/* A compressed CPU begins with the count of its chunks. */
#define THR_DAT_CHUNK_COUNT_SIZE 4
#define THR_DAT_CHUNK_HEADER_SIZE 8

typedef struct
{
  guint64 offset;
  guint64 end;  /* where the next one is */
  guint32 size; /* once decompressed */
} ThrDatChunk;

/* Start from all zeros. Its memory is reused. */
typedef struct
{
  guint64 offset; /* in the file, of its first page or its chunk */
  guint8 *data;
  gsize size;
  gsize capacity;
} ThrDatBlock;

/* Scratch space for one thread to decompress with. Start from all zeros. */
typedef struct
{
  ThrUnpacker state;
  ThrDatBlock packed;
} ThrDatChunkReader;

/* FALSE unless a believable header is at @offset. The chunk may end past the end of the file. */
gboolean thr_dat_chunk_read_header (ThrDatChunk *self, const ThrDatLayout *layout, guint64 offset);

/* The block holds fewer than @size bytes if the file or memory does. */
void thr_dat_block_read (ThrDatBlock *self, const ThrDatLayout *layout, guint64 offset, gsize size);

/* The block is empty if the chunk is damaged. */
void thr_dat_block_unpack (ThrDatBlock *self,
                           const ThrDatLayout *layout,
                           const ThrDatChunk *chunk,
                           ThrDatChunkReader *reader);

void thr_dat_block_clear (ThrDatBlock *self);
void thr_dat_chunk_reader_clear (ThrDatChunkReader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrDatBlock, thr_dat_block_clear)
