/* Writes entries out, one a line, formatting them on all cores. */

#pragma once

#include "core/base/output-file.h"
#include "core/base/parallel.h"
#include "core/export/part.h"
#include "core/filter/visibility.h"

typedef struct _ThrReportFormat ThrReportFormat;

/* "text", "csv" or "jsonl"; NULL for any other name. */
const ThrReportFormat *thr_report_format_find (const char *name);

/* Writes @entries, or all if that is NULL. It blocks, and leaves @stream open. */
gboolean thr_report_write (const ThrReportFormat *format,
                           const ThrVisibility *visibility,
                           const ThrBitmap *entries,
                           GOutputStream *stream,
                           ThrProgress *progress,
                           GCancellable *cancellable,
                           GError **error);

/* Saves a part of a trace as the text of a report, which opens again.
 * @part is of @trace. It blocks, and does not commit @output. */
gboolean thr_report_write_part (const ThrPart *part,
                                ThrTrace *trace,
                                ThrOutputFile *output,
                                ThrProgress *progress,
                                GCancellable *cancellable,
                                GError **error);
