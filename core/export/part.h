/* What a crop takes of a trace, whatever format it is saved in: its entries, the losses among
 * them, and how it is narrowed. */

#pragma once

#include "core/base/bitmap.h"
#include "core/model/trace.h"

typedef struct
{
  const ThrTrace *trace;
  ThrBitmap *entries;     /* those that it keeps, indexed */
  ThrEntryId first, last; /* of those */

  /* Between these two, it leaves out a switch, a wake-up or a migration. */
  gboolean lacks_scheduling;
  ThrNarrowing narrowing; /* the source's, and its own */

  gboolean *omits_stream; /* by ThrStreamId: it is left out whole, with its losses */
  GArray *open_gaps;      /* ThrGap: those that have begun by the last entry, and not ended */
} ThrPart;

/* The part is those of @entries in a range of time, and must not be empty. NULL means all entries.
 * @trace has one source. It blocks. */
void thr_part_init (ThrPart *self, const ThrTrace *trace, ThrTime from, ThrTime to, const ThrBitmap *entries);
void thr_part_clear (ThrPart *self);

/* The loss that ends at @entry, or NULL. The part has it even if it does not have @entry. */
const ThrGap *thr_part_find_gap_before (const ThrPart *self, ThrEntryId entry);

/* A new array of each ThrGap that has begun by @entry, and not ended. */
GArray *thr_find_open_gaps (const ThrTrace *trace, ThrEntryId entry);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrPart, thr_part_clear)
