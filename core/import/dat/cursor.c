/* Reads one page for a lone row, and more and more at a time while a stream is read in order. */

#include "core/import/dat/cursor.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/import/dat/block.h"

#define MAX_READ_AHEAD (64u << 10)
#define READ_AHEAD_BUDGET (4u << 20) /* shared among the streams */

typedef struct
{
  ThrDatBlock block;
  ThrTime time;  /* of the last event read */
  guint32 chunk; /* its place in the stream's `chunks` */

  /* Where a stream's times run backwards, reading in time order goes to and fro between
   * chunks, and would unpack one for each event. Those in this range are set aside instead. */
  guint64 overlap_start, overlap_end;
} Stream;

struct _ThrDatCursor
{
  const ThrDatLayout *layout;
  ThrDatChunkReader unpacker;
  gsize read_ahead;
  GHashTable *set_aside; /* ThrDatBlock by its offset */

  ThrMemoryMeter memory;

  /* Reading in time order visits them all in turn, so none loses its block unless memory runs out. */
  Stream streams[];
};

static void
free_block (gpointer block)
{
  thr_dat_block_clear (block);
  g_free (block);
}

ThrDatCursor *
thr_dat_cursor_new (const ThrDatLayout *layout)
{
  ThrDatCursor *self = g_malloc0 (sizeof (ThrDatCursor) + layout->n_cpus * sizeof (Stream));

  self->layout = layout;
  self->read_ahead = MIN (MAX_READ_AHEAD, READ_AHEAD_BUDGET / MAX (layout->n_cpus, 1));
  self->set_aside = g_hash_table_new_full (thr_int64_hash, g_int64_equal, NULL, free_block);
  return self;
}

static void
drop_blocks (ThrDatCursor *self)
{
  g_hash_table_remove_all (self->set_aside);
  for (guint i = 0; i < self->layout->n_cpus; i++)
    thr_dat_block_clear (&self->streams[i].block);
}

void
thr_dat_cursor_free (ThrDatCursor *self)
{
  drop_blocks (self);
  g_hash_table_unref (self->set_aside);
  thr_dat_chunk_reader_clear (&self->unpacker);
  g_free (self);
}

static gsize
choose_read_size (const ThrDatCursor *self, const ThrDatBlock *block, guint64 offset, gsize page_size)
{
  gsize size = offset == block->offset + block->size ? MIN (2 * block->size, self->read_ahead) : 0;

  return MAX (size / page_size, 1) * page_size;
}

static void
note_overlap (Stream *stream, guint64 start, guint64 end)
{
  stream->overlap_start = stream->overlap_end > 0 ? MIN (stream->overlap_start, start) : start;
  stream->overlap_end = MAX (stream->overlap_end, end);
}

static void
leave_chunk (ThrDatCursor *self, Stream *stream)
{
  ThrDatBlock *block = &stream->block;

  if (block->size > 0 && block->offset >= stream->overlap_start && block->offset < stream->overlap_end)
    {
      ThrDatBlock *kept = g_memdup2 (block, sizeof *block);

      g_hash_table_replace (self->set_aside, &kept->offset, kept);
      *block = (ThrDatBlock){ 0 };
    }
}

static void
unpack_chunk (ThrDatCursor *self, ThrDatBlock *block, const ThrDatChunk *chunk)
{
  if (chunk->size > block->capacity && !thr_memory_meter_add (&self->memory, chunk->size, NULL))
    drop_blocks (self);
  thr_dat_block_unpack (block, self->layout, chunk, &self->unpacker);
}

static void
enter_chunk (ThrDatCursor *self, ThrDatBlock *block, guint64 offset)
{
  g_autofree ThrDatBlock *kept = NULL;
  ThrDatChunk chunk;

  if (g_hash_table_steal_extended (self->set_aside, &offset, NULL, (gpointer *) &kept))
    {
      thr_dat_block_clear (block);
      *block = *kept;
    }
  else if (thr_dat_chunk_read_header (&chunk, self->layout, offset))
    unpack_chunk (self, block, &chunk);
  else
    thr_dat_block_read (block, self->layout, offset, 0);
}

static void
fill_block (ThrDatCursor *self, Stream *stream, const ThrDatBuffer *buffer, guint64 offset, ThrTime time)
{
  ThrDatBlock *block = &stream->block;

  if (!buffer->is_compressed)
    {
      thr_dat_block_read (block, self->layout, offset,
                          choose_read_size (self, block, offset, buffer->page_format.size));
      return;
    }

  if (offset < block->offset && time > stream->time)
    note_overlap (stream, offset, block->offset + 1);
  leave_chunk (self, stream);
  enter_chunk (self, block, offset);
}

static gboolean
chunk_starts_by (gconstpointer chunks, guint32 index, gint64 position)
{
  return ((const ThrDatChunkPlace *) chunks)[index].start <= (guint64) position;
}

/* Returns the file offset of the event's page or chunk, and sets @position to its place in that. */
static guint64
split_locator (Stream *stream, const ThrDatStream *place, guint64 locator, guint64 *position)
{
  if (place->buffer->is_compressed)
    {
      const ThrDatChunkPlace *chunks = (gconstpointer) place->chunks->data;
      gint64 start = (gint64) (4 * locator);

      stream->chunk = thr_bisect_from (chunks, place->chunks->len,
                                       chunk_starts_by (chunks, stream->chunk, start) ? stream->chunk + 1 : 1,
                                       start, chunk_starts_by)
                      - 1;
      *position = start - chunks[stream->chunk].start;
      return chunks[stream->chunk].offset;
    }

  *position = 4 * locator & (place->buffer->page_format.size - 1);
  return place->cpu->offset + 4 * locator - *position;
}

gboolean
thr_dat_cursor_read (ThrDatCursor *self,
                     guint stream,
                     const ThrDatStream *place,
                     guint64 locator,
                     ThrTime time,
                     ThrDatEvent *event)
{
  ThrDatBlock *block = &self->streams[stream].block;
  const ThrDatBuffer *buffer = place->buffer;
  guint64 position;
  guint64 offset = split_locator (&self->streams[stream], place, locator, &position);

  if (G_UNLIKELY (buffer->is_compressed ? offset != block->offset : offset - block->offset >= block->size))
    fill_block (self, &self->streams[stream], buffer, offset, time);
  self->streams[stream].time = time;

  position += offset - block->offset;
  return position < block->size
         && thr_dat_event_decode (event, block->data + position, block->size - position,
                                  self->layout->big_endian);
}
