/* Perfetto's protobuf traces.
 *
 * One walk over the file follows whatever depends on file order, and notes where each
 * bundle of ftrace events is. The bundles are then decoded in parallel, a CPU to a stream. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_perfetto_importer;
