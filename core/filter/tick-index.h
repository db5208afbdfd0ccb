/* Which CPUs have a tick in any range of entries, found in time that does not grow
 * with the range. It is a tree of sets of CPUs, one bit each.
 *
 * A leaf covers more entries the more CPUs there are, so the tree takes at most about
 * one bit an entry. */

#pragma once

#include "core/base/bitmap.h"
#include "core/model/trace.h"

typedef struct _ThrTickIndex ThrTickIndex;

#define THR_MAX_CPU_WORDS ((THR_MAX_STREAMS + 63) / 64)

/* @trace and @ticked must outlive the result. */
ThrTickIndex *thr_tick_index_new (const ThrTrace *trace, const ThrBitmap *ticked);
void thr_tick_index_free (ThrTickIndex *self);

/* To build it, add each block of entries once @ticked has it, on any thread, and then finish. */
void thr_tick_index_add (ThrTickIndex *self, ThrEntryBlock block);
void thr_tick_index_finish (ThrTickIndex *self);

/* Fills @found with CPUs that have a tick from entry @first up to @end. It is exact for
 * those in @wanted, and may leave out others. */
void thr_tick_index_query (const ThrTickIndex *self,
                           gsize first,
                           gsize end,
                           const guint64 *wanted,
                           guint64 *found);
