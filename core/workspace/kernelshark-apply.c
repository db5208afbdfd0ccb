/* Translates KernelShark's filters and markers for a loaded trace. */

#include "core/workspace/kernelshark.h"
#include "core/workspace/saved-rules.h"

#include <glib/gi18n.h>

typedef struct
{
  const ThrWorkspace *workspace;
  const ThrTrace *trace;
  GPtrArray *rules, *warnings;
} Translator;

static guint
get_source (const ThrSavedRule *filter)
{
  return g_array_index (filter->names, ThrRuleName, 0).source;
}

/* KernelShark knows every marker as ftrace/print. */
static ThrRule *
add_marker_types (const ThrRule *named, const ThrTrace *trace)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 0; id < trace->types->len; id++)
    if (thr_rule_has_id (named, id)
        || thr_rule_has_id (named, thr_trace_get_type (trace, id)->recorded_as->id))
      g_array_append_val (ids, id);
  return thr_rule_new_with_absent (named->kind, named->action, named->mask, ids, named->absent);
}

static ThrRule *
resolve (Translator *self, const ThrSavedRule *filter)
{
  g_autoptr (ThrRule) named =
      thr_workspace_resolve_names (self->workspace, filter, self->trace, self->warnings);

  return filter->kind == THR_RULE_EVENT ? add_marker_types (named, self->trace) : g_steal_pointer (&named);
}

/* Hides what @shown does not name, in @source alone. */
static ThrRule *
hide_the_rest (const ThrRule *shown, guint source, const ThrTrace *trace)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 0; id < thr_rule_kind_count_ids (shown->kind, trace); id++)
    if (!thr_rule_has_id (shown, id) && thr_rule_name_from_id (shown->kind, id, trace).source == source)
      g_array_append_val (ids, id);
  return thr_rule_new (shown->kind, THR_RULE_HIDE, shown->mask, (gconstpointer) ids->data, ids->len);
}

static gboolean
has_show_rule (const GPtrArray *rules, ThrRuleKind kind)
{
  for (guint i = 0; i < rules->len; i++)
    {
      const ThrRule *rule = g_ptr_array_index (rules, i);

      if (rule->kind == kind && rule->action == THR_RULE_SHOW)
        return TRUE;
    }
  return FALSE;
}

/* Our show rules reach into every file and add to each other; KernelShark's do neither. */
static void
add_id_filter (Translator *self, const ThrSavedRule *filter)
{
  g_autoptr (ThrRule) named = resolve (self, filter);
  gboolean must_invert = filter->action == THR_RULE_SHOW
                         && (self->trace->sources->len > 1 || has_show_rule (self->rules, filter->kind));
  g_autoptr (ThrRule) rule =
      must_invert ? hide_the_rest (named, get_source (filter), self->trace) : thr_rule_ref (named);

  if (rule->n_ids > 0 || rule->absent != NULL || rule->action == THR_RULE_SHOW)
    g_ptr_array_add (self->rules, g_steal_pointer (&rule));
}

/* KernelShark also hides every type of @source that none of its expressions names. */
static void
add_expressions (Translator *self, guint source)
{
  const GArray *filters = self->workspace->kernelshark->filters->rules;
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (ThrRuleName));
  ThrSavedRule shown = { THR_RULE_EVENT, THR_RULE_SHOW, .names = events };

  for (guint i = 0; i < filters->len; i++)
    {
      const ThrSavedRule *filter = &g_array_index (filters, ThrSavedRule, i);

      if (filter->kind != THR_RULE_EXPRESSION || get_source (filter) != source)
        continue;
      g_ptr_array_add (self->rules,
                       thr_workspace_resolve_expression (self->workspace, filter->expression, filter->mask,
                                                         self->trace, self->warnings));
      g_array_append_vals (events, filter->names->data, 1);
      shown.mask = filter->mask;
    }
  if (events->len == 0)
    return;

  add_id_filter (self, &shown);
  if (self->trace->sources->len > 1)
    thr_workspace_warn (self->workspace, self->warnings,
                        _ ("The expressions of file %u now hold for all files"), source + 1);
}

/* KernelShark has a row of its own for each loss of events. */
static ThrTime
find_row_time (const ThrTrace *trace, gint64 row)
{
  for (guint i = 0; i < trace->gaps->len; i++)
    if (row > thr_entries_find_time (&trace->entries, g_array_index (trace->gaps, ThrGap, i).end))
      row--;
  return row >= 0 && row < trace->entries.length ? trace->entries.time[row] : THR_NOT_SET;
}

void
thr_kernelshark_apply (ThrWorkspace *self, const ThrTrace *trace, GPtrArray *rules, GPtrArray *warnings)
{
  const GArray *filters = self->kernelshark->filters->rules;
  Translator translator = { self, trace, rules, warnings };
  guint n_beyond = 0;

  for (guint i = 0; i < filters->len; i++)
    {
      const ThrSavedRule *filter = &g_array_index (filters, ThrSavedRule, i);

      if (get_source (filter) >= trace->sources->len)
        n_beyond++;
      else if (filter->kind != THR_RULE_EXPRESSION)
        add_id_filter (&translator, filter);
    }
  for (guint source = 0; source < trace->sources->len; source++)
    add_expressions (&translator, source);
  if (n_beyond > 0)
    thr_workspace_warn (self, warnings, _ ("The filters of files that are not open were left out"));

  for (guint i = 0; i < THR_N_SAVED_MARKERS; i++)
    self->markers[i] = find_row_time (trace, self->kernelshark->marker_rows[i]);
}
