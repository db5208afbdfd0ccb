#include "core/import/perf-data/unpacker.h"

#include "core/base/unpack.h"
#include "core/import/perf-data/record.h"

#include <errno.h>

#define THR_TYPE_PERF_UNPACKER (thr_perf_unpacker_get_type ())
G_DECLARE_FINAL_TYPE (ThrPerfUnpacker, thr_perf_unpacker, THR, PERF_UNPACKER, GObject)

struct _ThrPerfUnpacker
{
  GObject parent_instance;
  ThrUnpacker zstd;
  gboolean big_endian;
  guint64 n_unseen;            /* in the records that it has not begun */
  guint64 n_packed, n_skipped; /* what is left of the present one, in that order */
  gboolean has_more_output;
};

/* Returns FALSE if that takes more input. */
static gboolean
begin_record (ThrPerfUnpacker *self, ThrText *input)
{
  ThrPerfDataRecord record;

  if (input->length < MIN (self->n_unseen, THR_PERF_PREFIX_SIZE))
    return FALSE;
  if (!thr_perf_data_record_parse (&record, *input, self->big_endian) || record.length > self->n_unseen)
    {
      self->n_unseen = 0;
      self->n_skipped = G_MAXUINT64;
      return TRUE;
    }

  if (record.kind == THR_PERF_RECORD_COMPRESSED)
    self->n_packed = record.size;
  else if (record.kind == THR_PERF_RECORD_PADDED_COMPRESSED)
    self->n_packed = thr_perf_take (&record.body, 8);

  *input = thr_text_skip (*input, THR_PERF_HEADER_SIZE + record.body.position);
  self->n_unseen -= record.length;
  self->n_skipped = record.length - THR_PERF_HEADER_SIZE - record.body.position;
  self->n_packed = MIN (self->n_packed, self->n_skipped);
  self->n_skipped -= self->n_packed;
  return TRUE;
}

static ThrUnpackStatus
unpack (ThrPerfUnpacker *self, ThrText *input, guint8 *output, gsize *size)
{
  ThrText packed = thr_text_cut (*input, self->n_packed);
  gsize n_offered = packed.length, room = *size;
  ThrUnpackStatus status = thr_unpack (&self->zstd, THR_PACKING_ZSTD, &packed, output, size);

  *input = thr_text_skip (*input, n_offered - packed.length);
  self->n_packed -= n_offered - packed.length;
  self->has_more_output = *size == room;
  return status;
}

/* perf never ends the stream, so it ends with the input. */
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
  ThrPerfUnpacker *self = THR_PERF_UNPACKER (converter);
  ThrText input = { in_data, in_size };
  ThrUnpackStatus status = THR_UNPACK_GOES_ON;

  *bytes_written = 0;
  while (*bytes_written < out_size && status < THR_UNPACK_DAMAGED
         && (input.length > 0 || self->has_more_output))
    if (self->n_packed > 0 || self->has_more_output)
      {
        gsize size = out_size - *bytes_written;

        status = unpack (self, &input, (guint8 *) out_data + *bytes_written, &size);
        *bytes_written += size;
      }
    else if (self->n_skipped > 0)
      {
        gsize size = MIN (self->n_skipped, input.length);

        input = thr_text_skip (input, size);
        self->n_skipped -= size;
      }
    else if (!begin_record (self, &input))
      break;

  *bytes_read = in_size - input.length;
  if (status >= THR_UNPACK_DAMAGED && *bytes_written == 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           status == THR_UNPACK_DAMAGED ? self->zstd.damage : g_strerror (ENOMEM));
      return G_CONVERTER_ERROR;
    }
  if (*bytes_written > 0 || !(flags & G_CONVERTER_INPUT_AT_END))
    return G_CONVERTER_CONVERTED;
  *bytes_read = in_size;
  return G_CONVERTER_FINISHED;
}

static void
converter_init (GConverterIface *interface)
{
  interface->convert = convert;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrPerfUnpacker,
                               thr_perf_unpacker,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

static void
finalize (GObject *object)
{
  thr_unpacker_clear (&THR_PERF_UNPACKER (object)->zstd);
  G_OBJECT_CLASS (thr_perf_unpacker_parent_class)->finalize (object);
}

static void
thr_perf_unpacker_class_init (ThrPerfUnpackerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
thr_perf_unpacker_init (ThrPerfUnpacker *self)
{
}

GConverter *
thr_perf_unpacker_new (guint64 size, gboolean big_endian)
{
  ThrPerfUnpacker *self = g_object_new (THR_TYPE_PERF_UNPACKER, NULL);

  self->n_unseen = size;
  self->big_endian = big_endian;
  return G_CONVERTER (self);
}
