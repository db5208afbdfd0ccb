/* What the writer has gathered, for the part of it that lays out the file. */

#pragma once

#include "core/export/dat/spool.h"
#include "core/export/dat/writer.h"

#include <zstd.h>

typedef struct
{
  GString *pages; /* too few yet for a chunk */
  ThrSpoolRun chunks;
  guint32 n_chunks;
} ThrDatWriterCpu;

typedef struct
{
  char *name;
  char *clock; /* "" if unknown */
  guint32 page_size;
  GPtrArray *cpus; /* ThrDatWriterCpu by number; NULL for one with no pages */
} ThrDatWriterBuffer;

struct _ThrDatWriter
{
  ThrOutputFile *output;
  ThrDatMachine machine;
  ThrSpool *spool;
  ZSTD_CCtx *compressor;
  GString *sections[THR_DAT_N_IDS]; /* compressed */
  GString *options;                 /* as the file will have them */
  GPtrArray *buffers;               /* ThrDatWriterBuffer */
  guint64 size;
};

/* Writes everything out, and sets `size`. No CPU may have pages outside its chunks. */
gboolean thr_dat_write_container (ThrDatWriter *self, GCancellable *cancellable, GError **error);
