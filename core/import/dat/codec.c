/* Decompresses with libzstd or zlib. */

#include "core/import/dat/codec.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

static gboolean
unpack_zstd (ThrDatCodec *self, const guint8 *packed, guint32 packed_size, guint8 *bytes, guint32 size)
{
  if (self->zstd == NULL)
    self->zstd = ZSTD_createDCtx ();

  return self->zstd != NULL && ZSTD_decompressDCtx (self->zstd, bytes, size, packed, packed_size) == size;
}

static gboolean
unpack_zlib (ThrDatCodec *self, const guint8 *packed, guint32 packed_size, guint8 *bytes, guint32 size)
{
  if (self->zlib == NULL)
    {
      self->zlib = g_new0 (z_stream, 1);
      inflateInit (self->zlib);
    }

  /* This also fails if there was no memory to set the stream up. */
  if (inflateReset (self->zlib) != Z_OK)
    return FALSE;

  self->zlib->next_in = packed;
  self->zlib->avail_in = packed_size;
  self->zlib->next_out = bytes;
  self->zlib->avail_out = size;
  return inflate (self->zlib, Z_FINISH) == Z_STREAM_END && self->zlib->avail_out == 0;
}

gboolean
thr_dat_codec_unpack (ThrDatCodec *self,
                      ThrDatCompression compression,
                      const guint8 *packed,
                      guint32 packed_size,
                      guint8 *bytes,
                      guint32 size)
{
  if (compression == THR_DAT_COMPRESSION_ZSTD)
    return unpack_zstd (self, packed, packed_size, bytes, size);
  return compression == THR_DAT_COMPRESSION_ZLIB && unpack_zlib (self, packed, packed_size, bytes, size);
}

void
thr_dat_codec_clear (ThrDatCodec *self)
{
  if (self->zlib != NULL)
    inflateEnd (self->zlib);
  g_clear_pointer (&self->zlib, g_free);
  g_clear_pointer (&self->zstd, ZSTD_freeDCtx);
}
