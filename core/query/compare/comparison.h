/* What changed from one trace to another, as tables with the largest change first.
 * docs/statistics.md defines them. */

#pragma once

#include "core/query/compare/digest.h"
#include "core/query/statistics/sheet.h"

typedef enum
{
  THR_COMPARED_LATENCY,
  THR_COMPARED_CPU_TIME,
  THR_COMPARED_SWITCHES,
  THR_COMPARED_INTERRUPTS,
  THR_COMPARED_SLICES,
  THR_COMPARED_UNMATCHED,
  THR_N_COMPARED
} ThrCompared;

const ThrSheetLayout *thr_compared_get_layout (ThrCompared what);

/* Whether totals are given per second: the lengths differ by more than 1%, and neither is 0. */
gboolean thr_comparison_uses_rates (const ThrDigest *before, const ThrDigest *after);

/* Its time follows the number of names, and not of events. Fails if memory runs short. */
ThrSheet *
thr_comparison_compute (ThrCompared what, const ThrDigest *before, const ThrDigest *after, GError **error);
