/* The only calls of zlib's and libzstd's decoders. */

#include "core/base/unpack.h"

#include <errno.h>
#include <glib/gi18n.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)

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

ThrUnpackStatus
thr_unpack (ThrUnpacker *self, ThrPacking packing, ThrText *packed, guint8 *bytes, gsize *size)
{
  ZSTD_inBuffer in = { packed->data, packed->length };
  ZSTD_outBuffer out = { bytes, *size };
  ThrUnpackStatus status = (packing == THR_PACKING_ZSTD ? step_zstd : step_zlib) (self, &in, &out);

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
}

/* As a GConverter */

#define THR_TYPE_ZSTD_DECOMPRESSOR (thr_zstd_decompressor_get_type ())
G_DECLARE_FINAL_TYPE (ThrZstdDecompressor, thr_zstd_decompressor, THR, ZSTD_DECOMPRESSOR, GObject)

struct _ThrZstdDecompressor
{
  GObject parent_instance;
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
  ThrUnpacker *unpacker = &THR_ZSTD_DECOMPRESSOR (converter)->unpacker;
  ThrText rest = { in_data, in_size };
  ThrUnpackStatus status = thr_unpack (unpacker, THR_PACKING_ZSTD, &rest, out_data, &out_size);

  *bytes_read = in_size - rest.length;
  *bytes_written = out_size;
  if (status == THR_UNPACK_ENDED && (flags & G_CONVERTER_INPUT_AT_END))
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
  unpacker_reset (&THR_ZSTD_DECOMPRESSOR (converter)->unpacker);
}

static void
converter_init (GConverterIface *interface)
{
  interface->convert = convert;
  interface->reset = reset;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrZstdDecompressor,
                               thr_zstd_decompressor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

static void
finalize (GObject *object)
{
  thr_unpacker_clear (&THR_ZSTD_DECOMPRESSOR (object)->unpacker);
  G_OBJECT_CLASS (thr_zstd_decompressor_parent_class)->finalize (object);
}

static void
thr_zstd_decompressor_class_init (ThrZstdDecompressorClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
thr_zstd_decompressor_init (ThrZstdDecompressor *self)
{
}

GConverter *
thr_zstd_decompressor_new (void)
{
  return g_object_new (THR_TYPE_ZSTD_DECOMPRESSOR, NULL);
}
