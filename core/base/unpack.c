/* The only calls of zlib's, libzstd's and liblzma's decoders. */

#include "core/base/unpack.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <lzma.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)

/* `xz -9` needs a quarter of this. */
#define MAX_XZ_MEMORY ((guint64) 260 << 20)

static ThrUnpackStatus
step_zstd (ThrUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  gsize left_in_frame;

  if (self->zstd == NULL && (self->zstd = ZSTD_createDCtx ()) == NULL)
    return THR_UNPACK_NO_MEMORY;

  left_in_frame = ZSTD_decompressStream (self->zstd, out, in);
  self->damage = ZSTD_getErrorName (left_in_frame);
  if (ZSTD_isError (left_in_frame))
    return THR_UNPACK_DAMAGED;
  return left_in_frame == 0 && in->pos == in->size ? THR_UNPACK_ENDED : THR_UNPACK_GOES_ON;
}

static ThrUnpackStatus
step_zlib (ThrUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  int result;

  if (self->zlib == NULL && inflateInit2 (self->zlib = g_new0 (z_stream, 1), ZLIB_OR_GZIP_HEADER) != Z_OK)
    {
      g_clear_pointer (&self->zlib, g_free);
      return THR_UNPACK_NO_MEMORY;
    }

  self->zlib->next_in = in->src;
  self->zlib->avail_in = MIN (in->size, G_MAXUINT);
  self->zlib->next_out = out->dst;
  self->zlib->avail_out = MIN (out->size, G_MAXUINT);
  result = inflate (self->zlib, Z_FINISH);
  in->pos = MIN (in->size, G_MAXUINT) - self->zlib->avail_in;
  out->pos = MIN (out->size, G_MAXUINT) - self->zlib->avail_out;
  self->damage = self->zlib->msg;

  if (result == Z_STREAM_END)
    return THR_UNPACK_ENDED;
  return result == Z_OK || result == Z_BUF_ERROR ? THR_UNPACK_GOES_ON : THR_UNPACK_DAMAGED;
}

static ThrUnpackStatus
step_xz (ThrUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  lzma_stream *xz = self->xz;
  lzma_ret result;

  if (xz == NULL
      && lzma_stream_decoder (xz = self->xz = g_new0 (lzma_stream, 1), MAX_XZ_MEMORY, 0) != LZMA_OK)
    return THR_UNPACK_NO_MEMORY;

  xz->next_in = in->src;
  xz->avail_in = in->size;
  xz->next_out = out->dst;
  xz->avail_out = out->size;
  result = lzma_code (xz, LZMA_RUN);
  in->pos = in->size - xz->avail_in;
  out->pos = out->size - xz->avail_out;
  self->damage = _ ("The data is damaged");

  if (result == LZMA_MEM_ERROR || result == LZMA_MEMLIMIT_ERROR)
    return THR_UNPACK_NO_MEMORY;
  if (result == LZMA_STREAM_END)
    return THR_UNPACK_ENDED;
  return result == LZMA_OK || result == LZMA_BUF_ERROR ? THR_UNPACK_GOES_ON : THR_UNPACK_DAMAGED;
}

static void
end_xz (gpointer xz)
{
  lzma_end (xz);
  g_free (xz);
}

ThrUnpackStatus
thr_unpack (ThrUnpacker *self, ThrPacking packing, ThrText *packed, guint8 *bytes, gsize *size)
{
  ZSTD_inBuffer in = { packed->data, packed->length };
  ZSTD_outBuffer out = { bytes, *size };
  ThrUnpackStatus status = (packing == THR_PACKING_ZSTD ? step_zstd
                            : packing == THR_PACKING_XZ ? step_xz
                                                        : step_zlib) (self, &in, &out);

  *packed = thr_text_skip (*packed, in.pos);
  *size = out.pos;
  return status == THR_UNPACK_GOES_ON && in.pos == 0 && out.pos == 0 ? THR_UNPACK_STUCK : status;
}

static void
unpacker_reset (ThrUnpacker *self)
{
  if (self->zstd != NULL)
    ZSTD_DCtx_reset (self->zstd, ZSTD_reset_session_only);
  if (self->zlib != NULL)
    inflateReset (self->zlib);
  g_clear_pointer (&self->xz, end_xz);
}

gboolean
thr_unpack_exactly (ThrUnpacker *self, ThrPacking packing, ThrText packed, guint8 *bytes, gsize size)
{
  ThrUnpackStatus status = packing != THR_PACKING_NONE ? THR_UNPACK_GOES_ON : THR_UNPACK_DAMAGED;
  gsize done = 0;

  unpacker_reset (self);
  while (status == THR_UNPACK_GOES_ON)
    {
      gsize step = size - done;

      status = thr_unpack (self, packing, &packed, bytes + done, &step);
      done += step;
    }
  return status == THR_UNPACK_ENDED && done == size;
}

void
thr_unpacker_clear (ThrUnpacker *self)
{
  if (self->zlib != NULL)
    inflateEnd (self->zlib);
  g_clear_pointer (&self->zlib, g_free);
  g_clear_pointer (&self->zstd, ZSTD_freeDCtx);
  g_clear_pointer (&self->xz, end_xz);
}

/* As a GConverter */

#define THR_TYPE_DECOMPRESSOR (thr_decompressor_get_type ())
G_DECLARE_FINAL_TYPE (ThrDecompressor, thr_decompressor, THR, DECOMPRESSOR, GObject)

struct _ThrDecompressor
{
  GObject parent_instance;
  ThrPacking packing;
  ThrUnpacker unpacker;
};

static GConverterResult
convert (GConverter *converter,
         const void *in_data,
         gsize in_size,
         void *out_data,
         gsize out_size,
         GConverterFlags flags,
         gsize *bytes_read,
         gsize *bytes_written,
         GError **error)
{
  ThrUnpacker *unpacker = &THR_DECOMPRESSOR (converter)->unpacker;
  ThrPacking packing = THR_DECOMPRESSOR (converter)->packing;
  ThrText rest = { in_data, in_size };
  ThrUnpackStatus status = thr_unpack (unpacker, packing, &rest, out_data, &out_size);

  *bytes_read = in_size - rest.length;
  *bytes_written = out_size;

  /* Zstandard goes on from frame to frame by itself. */
  if (status == THR_UNPACK_ENDED && (packing != THR_PACKING_ZSTD || flags & G_CONVERTER_INPUT_AT_END))
    return G_CONVERTER_FINISHED;
  if (status == THR_UNPACK_ENDED || status == THR_UNPACK_GOES_ON)
    return G_CONVERTER_CONVERTED;

  if (status == THR_UNPACK_STUCK)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _ ("The data ends early"));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         status == THR_UNPACK_DAMAGED ? unpacker->damage : g_strerror (ENOMEM));
  return G_CONVERTER_ERROR;
}

static void
reset (GConverter *converter)
{
  unpacker_reset (&THR_DECOMPRESSOR (converter)->unpacker);
}

static void
converter_init (GConverterIface *interface)
{
  interface->convert = convert;
  interface->reset = reset;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrDecompressor,
                               thr_decompressor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

static void
finalize (GObject *object)
{
  thr_unpacker_clear (&THR_DECOMPRESSOR (object)->unpacker);
  G_OBJECT_CLASS (thr_decompressor_parent_class)->finalize (object);
}

static void
thr_decompressor_class_init (ThrDecompressorClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
thr_decompressor_init (ThrDecompressor *self)
{
}

GConverter *
thr_decompressor_new (ThrPacking packing)
{
  ThrDecompressor *self = g_object_new (THR_TYPE_DECOMPRESSOR, NULL);

  self->packing = packing;
  return G_CONVERTER (self);
}
