/* Seeded rules, and what they mean when worked out the slow and obvious way. */

#pragma once

#include "core/filter/filter.h"

/* Up to five rules of any kind, action and mask. */
ThrFilter *random_filter_new (GRand *rand, const ThrTrace *trace);

/* The flags of @entry, straight from the wording of docs/filters.md. */
guint8 naive_get_flags (const ThrFilter *filter, const ThrTrace *trace, ThrEntryId entry);

gboolean naive_bar_is_drawn (const ThrFilter *filter, ThrTaskId task);
