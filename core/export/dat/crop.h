/* Saves some of an open trace.dat's entries as a smaller trace.dat. */

#pragma once

#include "core/base/bitmap.h"
#include "core/base/progress.h"
#include "core/model/trace.h"

typedef struct
{
  ThrTime from, to;         /* from is included, and to is not */
  const ThrBitmap *entries; /* NULL for all in that range */
} ThrCrop;

/* Fails, saying why, unless @trace is of one trace.dat. */
gboolean thr_crop_check_trace (const ThrTrace *trace, GError **error);

guint32 thr_crop_count_entries (const ThrCrop *self, const ThrTrace *trace);

/* Blocks. The events keep their times, buffers and the losses between them, and their tasks
 * the names that the whole trace knew. Of the symbols and names, only those that they need
 * are saved. To select no entry is an error. @path is as for thr_output_file_open(). */
gboolean thr_crop_save (const ThrCrop *self,
                        ThrTrace *trace,
                        const char *path,
                        ThrProgress *progress,
                        GCancellable *cancellable,
                        GError **error);
