/* Saves a part of a trace as the text of a report, which opens again. */

#pragma once

#include "core/base/output-file.h"
#include "core/export/part.h"

/* @part is of @trace. It blocks, and does not commit @output. */
gboolean thr_report_write_part (const ThrPart *part,
                                ThrTrace *trace,
                                ThrOutputFile *output,
                                ThrProgress *progress,
                                GCancellable *cancellable,
                                GError **error);
