/* Event pairs: the intervals from each start event to the end event that has the same
 * value in a matching field. */

#pragma once

#include "core/query/histogram.h"
#include "core/query/pairs-spec.h"
#include "core/track/slice-track.h"

#include <gio/gio.h>

#define THR_MAX_LONGEST_PAIRS 1000
#define THR_MAX_PAIR_ROWS 200

typedef struct
{
  ThrEntryId start, end;
  guint32 value; /* of the matching field; see thr_pairs_get_value() */
} ThrPair;

/* It never changes once made. */
typedef struct
{
  ThrTrace *trace;
  ThrPairSpec *spec;

  ThrDurationSummary summary;
  ThrHistogram histogram;
  GArray *longest;                          /* ThrPair, longest first, and of equals the earliest */
  ThrPair longest_in_bucket[THR_N_BUCKETS]; /* where the histogram's count is not 0 */
  guint32 n_unmatched_starts, n_unmatched_ends;

  ThrSliceTrack *track; /* NULL if there are no pairs; its slices are named by their values */
  guint32 n_left_out;   /* of the track, because all its rows were taken */

  ThrStringPool *values;
} ThrPairs;

/* An end closes the last start with its value. A start that another with its value follows
 * first is unmatched, so that one lost event spoils no later pair. So is one whose end comes after
 * a gap. An entry that is both
 * ends one pair and starts the next. Rules play no part.
 *
 * Blocks. Fails with THR_ERROR_USAGE if @trace lacks an event or field of @spec, or a condition is bad. */
ThrPairs *thr_pairs_new (ThrTrace *trace, const ThrPairSpec *spec, GCancellable *cancellable, GError **error);
ThrPairs *thr_pairs_ref (ThrPairs *self);
void thr_pairs_unref (ThrPairs *self);

static inline ThrTime
thr_pairs_get_duration (const ThrPairs *self, const ThrPair *pair)
{
  return self->trace->entries.time[pair->end] - self->trace->entries.time[pair->start];
}

/* Printable; empty if no field is matched. */
static inline const char *
thr_pairs_get_value (const ThrPairs *self, const ThrPair *pair)
{
  return thr_string_pool_get (self->values, pair->value).data;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPairs, thr_pairs_unref)
