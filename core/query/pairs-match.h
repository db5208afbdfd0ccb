/* The first step of thr_pairs_new(): finding which entries belong together. */

#pragma once

#include "core/query/pairs.h"

/* For the trace and spec of @pairs, whose values and counts of unmatched events it fills in.
 * Returns all the ThrPair, in the order of their starts. */
GArray *thr_pairs_match (ThrPairs *pairs, GCancellable *cancellable, GError **error);
