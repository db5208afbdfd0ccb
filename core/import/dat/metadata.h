/* Hands what a trace.dat says about its machine and kernel to the source and the builder. */

#pragma once

#include "core/import/builder.h"
#include "core/import/dat/dat-source.h"

/* Fills the catalog and the ThrSource, and adds the saved task names. Damage gets a warning. */
void thr_dat_read_metadata (ThrDatSource *source, ThrBuilder *builder);
