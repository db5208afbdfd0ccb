/* An open trace.dat. */

#pragma once

#include "core/import/dat/clock.h"
#include "core/import/dat/format/catalog.h"
#include "core/import/dat/layout.h"

typedef struct
{
  ThrSource parent;
  ThrDatLayout *layout;
  ThrDatCatalog *catalog;
  ThrDatClock clock;
  ThrDatStream *streams; /* layout->n_cpus of them, in the order that the builder has them */

  /* THR_DAT_N_KERNEL_IDS types, by common_type. Each is set, atomically, when the
   * first event of it turns up. The trace owns them. */
  const ThrEventType **types;
} ThrDatSource;

/* Takes @layout. The catalog and the clock start empty. */
ThrDatSource *thr_dat_source_new (ThrDatLayout *layout);

/* NULL if @source is of another format. */
const ThrDatSource *thr_dat_source_from_source (const ThrSource *source);

/* A type for the events that have @kernel_id and no format. Its one field is their bytes. */
ThrEventType *thr_dat_create_unknown_type (guint kernel_id);
