/* trace-cmd's trace.dat, versions 6 and 7. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_dat_importer;
