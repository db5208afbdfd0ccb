/* The text that `perf script` and simpleperf print. Each sample is an entry. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_perf_importer;

/* The same, for lines that name no task. They begin as a kernel log's do, so it is probed before those. */
extern const ThrImporter thr_perf_without_tasks_importer;
