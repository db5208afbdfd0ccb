/* Folded stacks: "frame;frame count" lines. They have no events, only a call tree. */

#pragma once

#include "core/import/importer.h"

extern const ThrImporter thr_folded_importer;
