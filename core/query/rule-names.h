/* What a rule's ids stand for, in terms that hold in another trace. */

#pragma once

#include "core/query/rule.h"

#define THR_ANY_SOURCE G_MAXUINT

typedef struct
{
  guint source;       /* the file's position in the trace, or THR_ANY_SOURCE */
  gint32 number;      /* a task's pid, or a CPU's number */
  const char *system; /* of an event type, or NULL */
  const char *name;   /* of a task, event type or buffer; for a task, NULL matches by pid alone */
} ThrRuleName;

/* The strings belong to @trace. */
ThrRuleName thr_rule_name_from_id (ThrRuleKind kind, guint32 id, const ThrTrace *trace);

/* Appends to @ids the guint32 ids that @names have in @trace, perhaps with repeats. Events
 * are matched by name, and tasks by pid where the name agrees, else by name. Those of
 * @names that match nothing are added to @unmatched. */
void thr_rule_names_resolve (ThrRuleKind kind,
                             const ThrRuleName *names,
                             guint n_names,
                             const ThrTrace *trace,
                             GArray *ids,
                             GPtrArray *unmatched);
