/* Zstandard as a GConverter, to stand beside GZlibDecompressor. */

#pragma once

#include <gio/gio.h>

#define THR_TYPE_ZSTD_DECOMPRESSOR (thr_zstd_decompressor_get_type ())
G_DECLARE_FINAL_TYPE (ThrZstdDecompressor, thr_zstd_decompressor, THR, ZSTD_DECOMPRESSOR, GObject)

GConverter *thr_zstd_decompressor_new (void);
