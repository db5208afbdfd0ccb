/* What perf leaves out of its samples unless it is asked. */

#pragma once

#include "core/import/builder.h"

#include <glib/gi18n.h>

static inline void
thr_perf_report_lacks (ThrBuilder *builder)
{
  const ThrSource *source = thr_builder_get_source (builder);

  if (source->counts_ticks)
    thr_builder_notice (builder, _ ("It has no times, so samples are evenly spaced, in file order"));
  if (source->lacks_cpus)
    thr_builder_notice (builder, _ ("It has no CPU numbers, so samples are shown on CPU 0. Record with "
                                    "“perf record --sample-cpu” to have them"));
}
