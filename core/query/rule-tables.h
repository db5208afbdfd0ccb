/* A filter compiled to one lookup table for each kind of rule, so that an entry's
 * flags are a few loads and ANDs however many rules there are. */

#pragma once

#include "core/query/filter.h"

typedef struct _ThrRuleTables ThrRuleTables;

/* @filter and @trace must outlive the result. Blocks to run expressions that have not run yet. */
ThrRuleTables *thr_rule_tables_new (const ThrFilter *filter,
                                    const ThrTrace *trace,
                                    GCancellable *cancellable,
                                    GError **error);
void thr_rule_tables_free (ThrRuleTables *self);

/* Writes the flags of @count entries from @first, a multiple of 64, on to the start of @visible. */
void thr_rule_tables_apply (const ThrRuleTables *self, ThrEntryId first, gsize count, guint8 *visible);

/* A new array with the bits that the rules of @kind leave to each id. */
guint8 *thr_filter_create_table (const ThrFilter *filter, ThrRuleKind kind, const ThrTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRuleTables, thr_rule_tables_free)
