/* ftrace text: the kernel's, trace-cmd's and Thresher's reports, atrace, and systrace pages. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_text_importer;
