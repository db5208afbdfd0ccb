/* Answers questions about perf's samples. An entry's locator is the offset of its first
 * line, and it is parsed again when it is wanted. */

#pragma once

#include "core/import/perf/block.h"
#include "core/model/record.h"

/* Holds a reference to @text, which is the file or what it was converted to. */
ThrSource *thr_perf_source_new (ThrInput *text, ThrPerfLayout layout);

/* A record's payload is its parsed lines. */
static inline void
thr_perf_set_payload (ThrRecord *record, const ThrPerfRecord *sample)
{
  record->data = (const guint8 *) sample;
  record->size = sizeof *sample;
}
