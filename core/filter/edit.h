/* Turns "show these" and "hide these" into the smallest change to a filter's rules. Each function
 * returns a new filter, in which only rules of the same base kind differ. @ids is an array of guint32.
 *
 * With THR_RULE_PROCESS as @kind, @ids are the threads of whole processes, which the rules then name. */

#pragma once

#include "core/filter/filter.h"

/* Afterwards the rules leave @ids the ThrVisibleBits @bits if they are to be @shown, and else clear
 * them. No other id or bit changes. */
ThrFilter *thr_filter_set_shown (const ThrFilter *self,
                                 const ThrTrace *trace,
                                 ThrRuleKind kind,
                                 const GArray *ids,
                                 guint8 bits,
                                 gboolean shown);

/* Shows @ids everywhere, and nothing else. @action is THR_RULE_SHOW or THR_RULE_INVOLVING. Rules that hide
 * others stay, for when this one is removed. */
ThrFilter *thr_filter_show_only (const ThrFilter *self,
                                 const ThrTrace *trace,
                                 ThrRuleKind kind,
                                 const GArray *ids,
                                 ThrRuleAction action);

/* Removes the rules. */
ThrFilter *thr_filter_show_all (const ThrFilter *self, ThrRuleKind kind);
