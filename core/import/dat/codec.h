/* Decompresses the sections and chunks of a version 7 file. One thread at a time may use a codec. */

#pragma once

#include <glib.h>

typedef enum
{
  THR_DAT_COMPRESSION_NONE,
  THR_DAT_COMPRESSION_ZSTD,
  THR_DAT_COMPRESSION_ZLIB,
} ThrDatCompression;

/* Start from all zeros. It keeps the libraries' contexts from one call to the next. */
typedef struct
{
  struct ZSTD_DCtx_s *zstd;
  struct z_stream_s *zlib;
} ThrDatCodec;

void thr_dat_codec_clear (ThrDatCodec *self);

/* FALSE unless @packed decompresses to exactly @size bytes. */
gboolean thr_dat_codec_unpack (ThrDatCodec *self,
                               ThrDatCompression compression,
                               const guint8 *packed,
                               guint32 packed_size,
                               guint8 *bytes,
                               guint32 size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrDatCodec, thr_dat_codec_clear)
