/* Decompresses containers in steps, so that a limit stops one early. */

#include "core/import/perfetto/container.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define STEP_SIZE ((gsize) 128 * 1024)
#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)

typedef struct
{
  guint8 *data;
  gsize size;
  gsize capacity;
  gssize *allowance;
} Output;

/* Makes room for one more step. */
static gboolean
output_reserve (Output *self)
{
  gsize capacity = MAX (self->capacity * 2, STEP_SIZE * 8);
  guint8 *data;

  if (self->capacity - self->size >= STEP_SIZE)
    return TRUE;

  data = g_try_realloc (self->data, capacity);
  if (data == NULL)
    return FALSE;

  self->data = data;
  self->capacity = capacity;
  return TRUE;
}

static gboolean
output_commit (Output *self, gsize count)
{
  self->size += count;
  return g_atomic_pointer_add (self->allowance, -(gssize) count) >= (gssize) count;
}

static ThrPerfettoContainerStatus
run_zlib (z_stream *stream, Output *output)
{
  int result = Z_OK;

  while (result == Z_OK)
    {
      if (!output_reserve (output))
        return THR_PERFETTO_CONTAINER_TOO_LARGE;

      stream->next_out = output->data + output->size;
      stream->avail_out = STEP_SIZE;
      result = inflate (stream, Z_NO_FLUSH);
      if (!output_commit (output, STEP_SIZE - stream->avail_out))
        return THR_PERFETTO_CONTAINER_TOO_LARGE;
    }
  return result == Z_STREAM_END ? THR_PERFETTO_CONTAINER_WHOLE : THR_PERFETTO_CONTAINER_DAMAGED;
}

static ThrPerfettoContainerStatus
open_zlib (ThrText compressed, Output *output)
{
  z_stream stream = { .next_in = (const guint8 *) compressed.data, .avail_in = compressed.length };
  ThrPerfettoContainerStatus status = THR_PERFETTO_CONTAINER_TOO_LARGE;

  if (inflateInit2 (&stream, ZLIB_OR_GZIP_HEADER) == Z_OK)
    {
      status = run_zlib (&stream, output);
      inflateEnd (&stream);
    }
  return status;
}

static ThrPerfettoContainerStatus
run_zstd (ZSTD_DCtx *context, ZSTD_inBuffer *input, Output *output)
{
  while (output_reserve (output))
    {
      ZSTD_outBuffer step = { output->data + output->size, STEP_SIZE, 0 };
      gsize left_in_frame = ZSTD_decompressStream (context, &step, input);
      gboolean is_used_up = input->pos == input->size;

      if (!output_commit (output, step.pos))
        break;
      if (left_in_frame == 0 && is_used_up)
        return THR_PERFETTO_CONTAINER_WHOLE;
      if (ZSTD_isError (left_in_frame) || (is_used_up && step.pos < step.size))
        return THR_PERFETTO_CONTAINER_DAMAGED;
    }
  return THR_PERFETTO_CONTAINER_TOO_LARGE;
}

static ThrPerfettoContainerStatus
open_zstd (ThrText compressed, Output *output)
{
  ZSTD_inBuffer input = { compressed.data, compressed.length, 0 };
  ZSTD_DCtx *context = ZSTD_createDCtx ();
  ThrPerfettoContainerStatus status =
      context != NULL ? run_zstd (context, &input, output) : THR_PERFETTO_CONTAINER_TOO_LARGE;

  ZSTD_freeDCtx (context);
  return status;
}

ThrPerfettoContainerStatus
thr_perfetto_container_open (const ThrPerfettoPacket *packet, gssize *allowance, GBytes **contents)
{
  Output output = { .allowance = allowance };
  ThrPerfettoContainerStatus status = packet->kind == THR_PERFETTO_ZLIB_PACKETS
                                          ? open_zlib (packet->payload, &output)
                                          : open_zstd (packet->payload, &output);

  *contents = g_bytes_new_take (g_realloc (output.data, output.size), output.size);
  return status;
}
