/* Names the ids of rules, and finds those names again, saying which it could not. */

#include "core/session/saved-rules.h"

#include "core/filter/rule-text.h"

#include <glib/gi18n.h>

#define MAX_LISTED 5

/* As the idle tasks of all CPUs are. */
static gboolean
is_same_name (const ThrRuleName *a, const ThrRuleName *b)
{
  return a->source == b->source && a->number == b->number && g_strcmp0 (a->system, b->system) == 0
         && g_strcmp0 (a->name, b->name) == 0;
}

static void
add_name (ThrWorkspace *self, GArray *names, ThrRuleName name)
{
  if (names->len > 0 && is_same_name (&name, &g_array_index (names, ThrRuleName, names->len - 1)))
    return;

  name.system = thr_workspace_keep (self, name.system);
  name.name = thr_workspace_keep (self, name.name);
  g_array_append_val (names, name);
}

static void
add_rule (ThrWorkspace *self, const ThrRule *rule, const ThrTrace *trace)
{
  ThrSavedRule *saved = thr_workspace_add_rule (self, rule->kind, rule->action, rule->mask);
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);

  saved->keeps_ticks = rule->keeps_ticks;
  saved->from = rule->from;
  saved->to = rule->to;
  if (rule->kind == THR_RULE_EXPRESSION)
    saved->expression = thr_workspace_keep (self, thr_expression_get_text (rule->expression));

  for (guint i = 0; i < rule->n_ids; i++)
    {
      const ThrProcess *process = rule->kind == THR_RULE_PROCESS ? trace->tasks[rule->ids[i]].process : NULL;

      if (process == NULL || g_hash_table_add (processes, (gpointer) process))
        add_name (self, saved->names, thr_rule_name_from_id (rule->kind, rule->ids[i], trace));
    }
  for (guint i = 0; rule->absent != NULL && i < rule->absent->len; i++)
    add_name (self, saved->names, *(const ThrRuleName *) g_ptr_array_index (rule->absent, i));
}

void
thr_workspace_add_filter (ThrWorkspace *self, const ThrFilter *filter, const ThrTrace *trace)
{
  for (guint i = 0; i < filter->n_rules; i++)
    add_rule (self, filter->rules[i], trace);
}

static void
warn_of_absent (const ThrWorkspace *self, const ThrRule *rule, GPtrArray *warnings)
{
  g_autofree char *list = thr_rule_describe_absent (rule, MAX_LISTED);

  thr_workspace_warn (self, warnings,
                      ngettext ("%u name in a rule matches nothing in this trace: %s",
                                "%u names in a rule match nothing in this trace: %s", rule->absent->len),
                      rule->absent->len, list);
}

ThrRule *
thr_workspace_resolve_names (const ThrWorkspace *self,
                             const ThrSavedRule *saved,
                             const ThrTrace *trace,
                             GPtrArray *warnings)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GPtrArray) absent = g_ptr_array_new_with_free_func (g_free);
  ThrRule *rule;

  thr_rule_names_resolve (saved->kind, (gconstpointer) saved->names->data, saved->names->len, trace, ids,
                          absent);
  rule = thr_rule_new_like (
      &(ThrRule){ saved->kind, saved->action, saved->mask, saved->keeps_ticks, .absent = absent }, ids);
  if (rule->absent != NULL)
    warn_of_absent (self, rule, warnings);
  return rule;
}

ThrRule *
thr_workspace_resolve_expression (const ThrWorkspace *self,
                                  const char *text,
                                  guint8 mask,
                                  const ThrTrace *trace,
                                  GPtrArray *warnings)
{
  g_autoptr (ThrExpression) expression = thr_expression_new (text, trace, NULL);
  g_autoptr (GError) error = NULL;

  if (!thr_expression_check (expression, warnings, &error))
    thr_workspace_warn (self, warnings, _ ("An expression hides nothing: %s"), error->message);
  return thr_rule_new_expression (mask, expression);
}

static ThrRule *
resolve_rule (const ThrWorkspace *self, const ThrSavedRule *saved, const ThrTrace *trace, GPtrArray *warnings)
{
  if (saved->kind == THR_RULE_TIME)
    return thr_rule_new_time_range (saved->mask, saved->from, saved->to);
  if (saved->kind == THR_RULE_EXPRESSION)
    return thr_workspace_resolve_expression (self, saved->expression, saved->mask, trace, warnings);
  return thr_workspace_resolve_names (self, saved, trace, warnings);
}

void
thr_workspace_resolve_rules (const ThrWorkspace *self,
                             const ThrTrace *trace,
                             GPtrArray *rules,
                             GPtrArray *warnings)
{
  for (guint i = 0; i < self->rules->len; i++)
    g_ptr_array_add (rules,
                     resolve_rule (self, &g_array_index (self->rules, ThrSavedRule, i), trace, warnings));
}
