/* A list of rules. A filter never changes once made, so a worker can use it freely,
 * and an undo history is a list of filters. */

#pragma once

#include "core/query/rule.h"

typedef struct
{
  ThrRule **rules;
  guint n_rules;
} ThrFilter;

/* Takes a reference to each rule. */
ThrFilter *thr_filter_new (ThrRule *const *rules, guint n_rules);

/* A new filter like @self, with @new_rule in place of @old_rule. With no @old_rule
 * it is added at the end; with no @new_rule, @old_rule is removed. */
ThrFilter *thr_filter_replace (const ThrFilter *self, const ThrRule *old_rule, ThrRule *new_rule);

/* The same rules for @new_trace, a later load of @old_trace's files. Events are
 * matched by name, and tasks by pid where the name agrees, else by name. Expressions are
 * compiled again, which may block. */
ThrFilter *
thr_filter_carry_over (const ThrFilter *self, const ThrTrace *old_trace, const ThrTrace *new_trace);

/* The bits that the time rules leave somewhere from @from up to, but not including, @to. */
guint8 thr_filter_get_time_bits (const ThrFilter *self, ThrTime from, ThrTime to);

ThrFilter *thr_filter_ref (ThrFilter *self);
void thr_filter_unref (ThrFilter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFilter, thr_filter_unref)
