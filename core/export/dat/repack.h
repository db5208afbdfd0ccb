/* Writes some of an open trace.dat's entries as another trace.dat. */

#pragma once

#include "core/base/output-file.h"
#include "core/base/parallel.h"
#include "core/export/part.h"

/* @part is of @trace. The events keep their times in the file, their buffers and the
 * losses among them, and their tasks the names that the whole trace knew. Of the symbols and
 * names, only those that they need are saved. It blocks, and does not commit @output. */
gboolean thr_dat_repack (const ThrPart *part,
                         ThrTrace *trace,
                         ThrOutputFile *output,
                         ThrProgress *progress,
                         GCancellable *cancellable,
                         GError **error);
