/* What a rule's ids stand for, in terms that hold in another trace. */

#pragma once

#include "core/query/rule.h"

/* The strings belong to @trace. */
ThrRuleName thr_rule_name_from_id (ThrRuleKind kind, guint32 id, const ThrTrace *trace);

/* Appends to @ids the guint32 ids that @names have in @trace, perhaps with repeats. Events
 * are matched by name, and tasks by pid where the name agrees, else by name. Of each
 * name that matches nothing, a copy for g_free() is added to @absent. */
void thr_rule_names_resolve (ThrRuleKind kind,
                             const ThrRuleName *names,
                             guint n_names,
                             const ThrTrace *trace,
                             GArray *ids,
                             GPtrArray *absent);
