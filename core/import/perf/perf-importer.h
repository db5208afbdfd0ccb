/* The text that `perf script` and simpleperf print. Each sample is an entry. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_perf_importer;
