/* Saves some of a trace's entries as a smaller trace: a trace.dat as a trace.dat, and any other
 * as the text of a report, which opens again. */

#pragma once

#include "core/base/bitmap.h"
#include "core/base/parallel.h"
#include "core/model/trace.h"

typedef struct
{
  ThrTime from, to;          /* from is included, and to is not */
  const ThrBitmap *entries;  /* NULL for all in that range */
  const ThrInputSet *inputs; /* other files that the part must not replace, or NULL */
} ThrCrop;

/* Fails, saying why, unless @trace is of one file, and that has events. */
gboolean thr_crop_check_trace (const ThrTrace *trace, GError **error);

/* Whether its parts are text, and not a trace.dat. */
gboolean thr_crop_is_text (const ThrTrace *trace);

/* Widens the range at both ends, to take in the switches, wakers and slices that explain what is in it. */
void thr_crop_add_margins (ThrCrop *self);

guint32 thr_crop_count_entries (const ThrCrop *self, const ThrTrace *trace);

/* Adds to @warnings, which owns its strings, how the part would differ from what @trace
 * shows of that time. It blocks if `entries` is set. */
void thr_crop_find_warnings (const ThrCrop *self, const ThrTrace *trace, GPtrArray *warnings);

/* Blocks. To select no entry is an error. @path is as for thr_output_file_open(). */
gboolean thr_crop_save (const ThrCrop *self,
                        ThrTrace *trace,
                        const char *path,
                        ThrProgress *progress,
                        GCancellable *cancellable,
                        GError **error);
