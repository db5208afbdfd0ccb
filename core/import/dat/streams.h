/* Turns the pages of each CPU into a stream of events. */

#pragma once

#include "core/import/builder.h"
#include "core/import/dat/dat-source.h"

/* Gives @builder a stream with a producer for each of the source's. */
gboolean thr_dat_add_streams (ThrDatSource *source, ThrBuilder *builder, GError **error);
