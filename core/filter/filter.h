/* A list of rules. A filter never changes once made, so a worker can use it freely,
 * and an undo history is a list of filters. */

#pragma once

#include "core/filter/rule.h"

typedef struct
{
  ThrRule **rules;
  guint n_rules;
} ThrFilter;

typedef struct
{
  ThrTime from, to; /* `to` is not included */
} ThrTimeRange;

/* Takes a reference to each rule. */
ThrFilter *thr_filter_new (ThrRule *const *rules, guint n_rules);

/* A new filter like @self, with @new_rule in place of @old_rule. With no @old_rule
 * it is added at the end; with no @new_rule, @old_rule is removed. */
ThrFilter *thr_filter_replace (const ThrFilter *self, const ThrRule *old_rule, ThrRule *new_rule);

/* The bits that the time rules leave somewhere from @from up to, but not including, @to. */
guint8 thr_filter_get_time_bits (const ThrFilter *self, ThrTime from, ThrTime to);

/* A new array of the ThrTimeRange in which they leave @bit, in order, and with time between any two.
 * It has at least one. */
GArray *thr_filter_list_time_ranges (const ThrFilter *self, ThrVisibleBits bit);

ThrFilter *thr_filter_ref (ThrFilter *self);
void thr_filter_unref (ThrFilter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFilter, thr_filter_unref)
