/* The lists of event formats that a trace.dat and a perf.data both have. */

#pragma once

#include "core/import/dat/format/catalog.h"

#define THR_DAT_MAX_FORMATS (1u << 17)

/* Text that follows its size, a number of @width bytes. */
gboolean thr_dat_take_text (ThrReader *reader, gsize width, ThrText *text);

/* These add formats to @catalog, and count them in @n_formats. They return FALSE at damage. */
gboolean
thr_dat_read_system (ThrDatCatalog *catalog, ThrReader *reader, const char *system, guint *n_formats);
gboolean thr_dat_read_systems (ThrDatCatalog *catalog, ThrReader *reader, guint *n_formats);
