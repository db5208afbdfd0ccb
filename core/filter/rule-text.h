/* Says in words what a rule does. The results are printable, and not markup. */

#pragma once

#include "core/filter/rule.h"

/* What a rule's ids stand for, in terms that hold in another trace. */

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

/* "Hide rcu_preempt 15", "Only CPU 1, 4–7", "Hide 12 event types", or an expression's text. */
char *thr_rule_describe (const ThrRule *self, const ThrTrace *trace);

/* Where it acts: "list only", "graph only", "ticks and list". A static string. */
const char *thr_rule_describe_mask (const ThrRule *self);

/* The first @limit of the names that the trace lacks, of which it has some: "audio 412, pid 7, …". */
char *thr_rule_describe_absent (const ThrRule *self, guint limit);
