/* Wraps libzstd's streaming decoder. */

#include "core/base/zstd-decompressor.h"

#include <glib/gi18n.h>
#include <zstd.h>

struct _ThrZstdDecompressor
{
  GObject parent_instance;
  ZSTD_DCtx *context;
};

static void converter_init (GConverterIface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrZstdDecompressor,
                               thr_zstd_decompressor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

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
  ThrZstdDecompressor *self = THR_ZSTD_DECOMPRESSOR (converter);
  ZSTD_inBuffer in = { .src = in_data, .size = in_size };
  ZSTD_outBuffer out = { .dst = out_data, .size = out_size };
  gsize left_in_frame = ZSTD_decompressStream (self->context, &out, &in);

  if (ZSTD_isError (left_in_frame))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, ZSTD_getErrorName (left_in_frame));
      return G_CONVERTER_ERROR;
    }
  if (in.pos == 0 && out.pos == 0 && left_in_frame > 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _ ("The data ends early"));
      return G_CONVERTER_ERROR;
    }

  *bytes_read = in.pos;
  *bytes_written = out.pos;
  if (left_in_frame == 0 && in.pos == in_size && (flags & G_CONVERTER_INPUT_AT_END))
    return G_CONVERTER_FINISHED;
  return G_CONVERTER_CONVERTED;
}

static void
reset (GConverter *converter)
{
  ZSTD_DCtx_reset (THR_ZSTD_DECOMPRESSOR (converter)->context, ZSTD_reset_session_only);
}

static void
converter_init (GConverterIface *interface)
{
  interface->convert = convert;
  interface->reset = reset;
}

static void
finalize (GObject *object)
{
  ZSTD_freeDCtx (THR_ZSTD_DECOMPRESSOR (object)->context);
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
  self->context = ZSTD_createDCtx ();
}

GConverter *
thr_zstd_decompressor_new (void)
{
  return g_object_new (THR_TYPE_ZSTD_DECOMPRESSOR, NULL);
}
