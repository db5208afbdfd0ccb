/* Decompresses zlib, Zstandard and xz data. */

#pragma once

#include "core/base/text.h"

#include <gio/gio.h>

typedef enum
{
  THR_PACKING_NONE,
  THR_PACKING_ZSTD,
  THR_PACKING_ZLIB, /* with a zlib or a gzip header */
  THR_PACKING_XZ,
} ThrPacking;

typedef enum
{
  THR_UNPACK_GOES_ON,
  THR_UNPACK_ENDED,
  THR_UNPACK_STUCK, /* it needs more data, or more room */
  THR_UNPACK_DAMAGED,
  THR_UNPACK_NO_MEMORY,
} ThrUnpackStatus;

/* Start from all zeros. It keeps the libraries' state from one call to the next, for one thread. */
typedef struct
{
  struct ZSTD_DCtx_s *zstd;
  struct z_stream_s *zlib;
  gpointer xz;
  const char *damage; /* the library's words for it */
} ThrUnpacker;

void thr_unpacker_clear (ThrUnpacker *self);

/* One step: takes what it can from the start of @packed, and writes up to *@size bytes. It sets
 * *@size to their number, which counts those before any damage. */
ThrUnpackStatus
thr_unpack (ThrUnpacker *self, ThrPacking packing, ThrText *packed, guint8 *bytes, gsize *size);

/* Starts anew, and returns whether @packed holds exactly @size bytes. */
gboolean
thr_unpack_exactly (ThrUnpacker *self, ThrPacking packing, ThrText packed, guint8 *bytes, gsize size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrUnpacker, thr_unpacker_clear)

/* Zstandard or xz for whole files, to stand beside GZlibDecompressor. */
GConverter *thr_decompressor_new (ThrPacking packing);
