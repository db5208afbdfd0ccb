#include "tests/core/query/random-filter.h"

static ThrRule *
random_rule_new (GRand *rand, const ThrTrace *trace)
{
  ThrRuleKind kind = g_rand_int_range (rand, THR_RULE_TASK, THR_RULE_TIME + 1);
  guint8 mask = g_rand_int_range (rand, 0, THR_VISIBLE_ALL + 1);
  guint n_choices = thr_rule_kind_count_ids (kind, trace);
  guint32 ids[12];
  guint n_ids = g_rand_int_range (rand, 0, G_N_ELEMENTS (ids));
  ThrRule *rule;

  if (kind == THR_RULE_TIME)
    {
      ThrTime a = thr_trace_get_entry_time (trace, g_rand_int_range (rand, 0, trace->entries.length));
      ThrTime b = thr_trace_get_entry_time (trace, g_rand_int_range (rand, 0, trace->entries.length));

      return thr_rule_new_time_range (mask, g_rand_boolean (rand) ? MIN (a, b) : G_MININT64, MAX (a, b));
    }

  n_ids = MIN (n_ids, n_choices);
  for (guint i = 0; i < n_ids; i++)
    ids[i] = g_rand_int_range (rand, 0, n_choices);
  rule = thr_rule_new (kind, g_rand_int_range (rand, 0, kind == THR_RULE_TASK ? 3 : 2), mask, ids, n_ids);
  rule->keeps_ticks = kind == THR_RULE_EVENT && g_rand_boolean (rand);
  return rule;
}

ThrFilter *
random_filter_new (GRand *rand, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_rule_unref);

  for (int n_rules = g_rand_int_range (rand, 0, 6); n_rules > 0; n_rules--)
    g_ptr_array_add (rules, random_rule_new (rand, trace));
  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}

/* What a rule may name. */
typedef struct
{
  guint32 ids[THR_RULE_TIME];
  ThrTaskId involved;
  ThrTime from, last;
} Candidate;

static gboolean
names (const ThrRule *rule, const Candidate *candidate)
{
  if (rule->kind == THR_RULE_TIME)
    return rule->from <= candidate->last && candidate->from < rule->to;

  for (guint i = 0; i < rule->n_ids; i++)
    if (rule->ids[i] == candidate->ids[thr_rule_kind_get_base (rule->kind)]
        || (rule->action == THR_RULE_INVOLVING && rule->ids[i] == candidate->involved))
      return TRUE;
  return FALSE;
}

static gboolean
passes (const ThrFilter *filter, ThrRuleKind kind, guint8 bit, const Candidate *candidate)
{
  gboolean has_show_rule = FALSE;
  gboolean is_shown = FALSE;

  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];
      gboolean applies = kind == THR_RULE_EVENT && bit != THR_VISIBLE_TEXT
                             ? bit == THR_VISIBLE_EVENT && !rule->keeps_ticks
                             : (rule->mask & bit) != 0;

      if (thr_rule_kind_get_base (rule->kind) != kind || !applies)
        continue;
      if (rule->action == THR_RULE_HIDE && names (rule, candidate))
        return FALSE;
      if (rule->action != THR_RULE_HIDE)
        {
          has_show_rule = TRUE;
          is_shown |= names (rule, candidate);
        }
    }
  return !has_show_rule || is_shown;
}

static ThrTaskId
get_involved_task (const ThrTrace *trace, ThrEntryId entry)
{
  const char *const events[] = { "sched_switch",     "sched_waking",       "sched_wakeup",
                                 "sched_wakeup_new", "sched_migrate_task", NULL };

  return g_strv_contains (events, thr_trace_get_entry_type (trace, entry)->name)
             ? thr_trace_get_entry_subject (trace, entry)
             : THR_TASK_NONE;
}

guint8
naive_get_flags (const ThrFilter *filter, const ThrTrace *trace, ThrEntryId entry)
{
  const ThrEntries *entries = &trace->entries;
  const ThrStream *stream = &trace->streams[thr_entries_get_kind (entries, entry)->stream];
  Candidate candidate = {
    .ids = { thr_entries_get_task (entries, entry), thr_entries_get_kind (entries, entry)->type, stream->cpu,
             stream->buffer },
    .involved = get_involved_task (trace, entry),
    .from = thr_entries_get_time (entries, entry),
    .last = thr_entries_get_time (entries, entry),
  };
  guint8 flags = THR_VISIBLE_ALL;

  for (guint bit = THR_VISIBLE_TEXT; bit <= THR_VISIBLE_EVENT; bit *= 2)
    for (ThrRuleKind kind = THR_RULE_TASK; kind <= THR_RULE_TIME; kind++)
      if (!passes (filter, kind, bit, &candidate))
        flags &= ~bit;
  return flags;
}

gboolean
naive_bar_is_drawn (const ThrFilter *filter, ThrTaskId task)
{
  return passes (filter, THR_RULE_TASK, THR_VISIBLE_GRAPH,
                 &(Candidate){ { [THR_RULE_TASK] = task }, THR_TASK_NONE });
}
