/* The listed entries that a search finds. It never changes. */

#pragma once

#include "core/query/search.h"
#include "core/query/visibility.h"

typedef struct
{
  ThrSearch *search;
  ThrBitmap *listed; /* the matches that have a row; indexed */

  /* Under this filter and earlier ones, so that no entry is tried twice. */
  ThrBitmap *tried, *found;
} ThrMatches;

/* Blocks. @earlier is NULL, or the matches of the same search in the same trace. */
ThrMatches *thr_matches_new (ThrSearch *search,
                             const ThrVisibility *visibility,
                             const ThrMatches *earlier,
                             ThrProgress *progress,
                             GCancellable *cancellable,
                             GError **error);
ThrMatches *thr_matches_ref (ThrMatches *self);
void thr_matches_unref (ThrMatches *self);

/* The first match after @entry or, if @direction is negative, the last before it. It wraps
 * around, and starts at an end for THR_ENTRY_NONE. Without matches it gives THR_ENTRY_NONE. */
ThrEntryId thr_matches_step (const ThrMatches *self, ThrEntryId entry, int direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrMatches, thr_matches_unref)
