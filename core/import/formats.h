/* The formats that Thresher reads, and the choice among them. */

#pragma once

#include "core/import/importer.h"

/* trace-cmd's trace.dat, versions 6 and 7, and Perfetto's protobuf traces. */
extern const ThrImporter thr_dat_importer, thr_perfetto_importer;

/* The JSON trace events of Chrome and many other programs, with any ftrace text among them. */
extern const ThrImporter thr_chrome_importer;

/* ftrace text: the kernel's, trace-cmd's and Thresher's reports, atrace, and systrace pages. */
extern const ThrImporter thr_text_importer;

/* What thr_ctf_open() gives. */
extern const ThrImporter thr_ctf_importer;

/* What `perf record` writes, to a file or a pipe. */
extern const ThrImporter thr_perf_data_importer;

/* The text that `perf script` and simpleperf print. The second is for lines that name no task. */
extern const ThrImporter thr_perf_importer, thr_perf_without_tasks_importer;

/* "frame;frame count" lines. They have no events, only a call tree. */
extern const ThrImporter thr_folded_importer;

/* The format of a file that begins with @head. If there is none, @error says what the file seems to be. */
const ThrImporter *thr_format_detect (ThrText head, GError **error);

/* Imports the builder's input, after unpacking it if it is gzip, zstd or xz. The format is
 * detected from the content, unless @importer is given. */
gboolean
thr_import (const ThrImporter *importer, ThrBuilder *builder, GCancellable *cancellable, GError **error);
