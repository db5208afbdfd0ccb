/* Finds the callers in the copy of a stack that `--call-graph dwarf` records. Each thread needs its own. */

#pragma once

#include "core/import/perf-data/memory-map.h"
#include "core/import/perf-data/record.h"

typedef struct _ThrPerfUnwinder ThrPerfUnwinder;

ThrPerfUnwinder *thr_perf_unwinder_new (void);
void thr_perf_unwinder_free (ThrPerfUnwinder *self);

/* Returns an address in each function, leaf first, as guint64. They last until the next call, and end with
 * the first whose file is not at hand. There are none if the leaf's is not. */
const GArray *thr_perf_unwind (ThrPerfUnwinder *self,
                               const ThrPerfImage *image,
                               const ThrPerfStamp *stamp,
                               const ThrPerfParts *parts);
