/* Writes entries out, one a line, formatting them on all cores. */

#pragma once

#include "core/base/progress.h"
#include "core/query/visibility.h"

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
