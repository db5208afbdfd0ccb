/* Names the ids of rules, and finds those names again, saying which it could not. */

#include "core/workspace/saved-rules.h"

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
add_rule (ThrWorkspace *self, const ThrRule *rule, const ThrTrace *trace)
{
  ThrSavedRule *saved = thr_workspace_add_rule (self, rule->kind, rule->action, rule->mask);

  saved->from = rule->from;
  saved->to = rule->to;
  if (rule->kind == THR_RULE_EXPRESSION)
    saved->expression = thr_workspace_keep (self, thr_expression_get_text (rule->expression));

  for (guint i = 0; i < rule->n_ids; i++)
    {
      ThrRuleName name = thr_rule_name_from_id (rule->kind, rule->ids[i], trace);

      if (i > 0 && is_same_name (&name, &g_array_index (saved->names, ThrRuleName, saved->names->len - 1)))
        continue;
      name.system = thr_workspace_keep (self, name.system);
      name.name = thr_workspace_keep (self, name.name);
      g_array_append_val (saved->names, name);
    }
}

void
thr_workspace_add_filter (ThrWorkspace *self, const ThrFilter *filter, const ThrTrace *trace)
{
  for (guint i = 0; i < filter->n_rules; i++)
    add_rule (self, filter->rules[i], trace);
}

static void
append_name (GString *text, ThrRuleKind kind, const ThrRuleName *name)
{
  if (kind == THR_RULE_CPU)
    g_string_append_printf (text, _ ("CPU %d"), name->number);
  else if (kind == THR_RULE_BUFFER)
    g_string_append_printf (text, _ ("buffer %s"), name->name[0] != '\0' ? name->name : "top");
  else if (kind == THR_RULE_EVENT && name->system != NULL)
    g_string_append_printf (text, "%s/%s", name->system, name->name);
  else if (name->name == NULL)
    g_string_append_printf (text, _ ("pid %d"), name->number);
  else if (kind == THR_RULE_TASK && name->number > 0)
    g_string_append_printf (text, "%s %d", name->name, name->number);
  else
    g_string_append (text, name->name);
}

GArray *
thr_workspace_resolve_names (const ThrWorkspace *self,
                             ThrRuleKind kind,
                             const GArray *names,
                             const ThrTrace *trace,
                             GPtrArray *warnings)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GPtrArray) unmatched = g_ptr_array_new ();
  g_autoptr (GString) list = g_string_new (NULL);

  thr_rule_names_resolve (kind, (gconstpointer) names->data, names->len, trace, ids, unmatched);
  if (unmatched->len == 0)
    return ids;

  for (guint i = 0; i < MIN (unmatched->len, MAX_LISTED); i++)
    append_name (g_string_append (list, i > 0 ? ", " : ""), kind, g_ptr_array_index (unmatched, i));
  if (unmatched->len > MAX_LISTED)
    g_string_append (list, ", …");

  thr_workspace_warn (self, warnings,
                      ngettext ("%u name in a rule matches nothing in this trace, and was left out: %s",
                                "%u names in a rule match nothing in this trace, and were left out: %s",
                                unmatched->len),
                      unmatched->len, list->str);
  return ids;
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

/* NULL for a rule that would hide nothing. One that shows nothing is a rule still. */
static ThrRule *
resolve_rule (const ThrWorkspace *self, const ThrSavedRule *saved, const ThrTrace *trace, GPtrArray *warnings)
{
  g_autoptr (GArray) ids = NULL;

  if (saved->kind == THR_RULE_TIME)
    return thr_rule_new_time_range (saved->mask, saved->from, saved->to);
  if (saved->kind == THR_RULE_EXPRESSION)
    return thr_workspace_resolve_expression (self, saved->expression, saved->mask, trace, warnings);

  ids = thr_workspace_resolve_names (self, saved->kind, saved->names, trace, warnings);
  if (ids->len == 0 && saved->action == THR_RULE_HIDE)
    return NULL;
  return thr_rule_new (saved->kind, saved->action, saved->mask, (gconstpointer) ids->data, ids->len);
}

void
thr_workspace_resolve_rules (const ThrWorkspace *self,
                             const ThrTrace *trace,
                             GPtrArray *rules,
                             GPtrArray *warnings)
{
  for (guint i = 0; i < self->rules->len; i++)
    {
      ThrRule *rule = resolve_rule (self, &g_array_index (self->rules, ThrSavedRule, i), trace, warnings);

      if (rule != NULL)
        g_ptr_array_add (rules, rule);
    }
}
