/* Compiles the rules of a filter, and applies them to a stretch of entries. */

#include "core/query/rule-tables.h"

#include "core/query/flag-pass.h"
#include "core/track/thread-states.h"

/* From `first` up to the next stretch, the time rules leave `bits`. */
typedef struct
{
  ThrEntryId first;
  guint8 bits;
} Stretch;

/* What an expression rule hides, and from where. */
typedef struct
{
  const ThrBitmap *hidden;
  guint8 cleared_bits;
} Verdicts;

struct _ThrRuleTables
{
  const ThrEntries *entries;
  ThrFlagPass *by_task;
  ThrFlagPass *by_type;
  ThrFlagPass *by_stream;

  /* An entry wins bits back if its type is in `involving_types`, its subject in
   * `involved` and its own task not hidden. */
  guint8 *involving_types;
  guint8 *involved; /* by ThrTaskId + 1, so that THR_TASK_NONE is at 0 */
  guint8 *not_hidden;

  GArray *stretches;
  GArray *verdicts;
};

static guint8 *
table_new (guint length, guint8 bits)
{
  return memset (g_malloc (length + 1), bits, length + 1);
}

/* The bits that the rules of one kind and action may clear. */
static guint8
get_cleared_bits (const ThrFilter *filter, ThrRuleKind kind, ThrRuleAction action)
{
  guint8 bits = 0;

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == kind && filter->rules[i]->action == action)
      bits |= thr_rule_get_cleared_bits (filter->rules[i]);
  return bits;
}

/* Clears the bits of hide rules in @table, or sets those of others. */
static void
apply_rules (const ThrFilter *filter, ThrRuleKind kind, ThrRuleAction action, guint8 *table)
{
  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];
      guint8 bits = thr_rule_get_cleared_bits (rule);

      if (rule->kind != kind || rule->action != action)
        continue;
      for (guint j = 0; j < rule->n_ids; j++)
        table[rule->ids[j]] =
            action == THR_RULE_HIDE ? table[rule->ids[j]] & ~bits : table[rule->ids[j]] | bits;
    }
}

guint8 *
thr_filter_create_table (const ThrFilter *filter, ThrRuleKind kind, const ThrTrace *trace)
{
  guint8 only_if_named =
      get_cleared_bits (filter, kind, THR_RULE_SHOW) | get_cleared_bits (filter, kind, THR_RULE_INVOLVING);
  guint8 *table = table_new (thr_rule_kind_count_ids (kind, trace), THR_VISIBLE_ALL & ~only_if_named);

  apply_rules (filter, kind, THR_RULE_SHOW, table);
  apply_rules (filter, kind, THR_RULE_INVOLVING, table);
  apply_rules (filter, kind, THR_RULE_HIDE, table);
  return table;
}

static guint8 *
create_stream_table (const ThrFilter *filter, const ThrTrace *trace)
{
  g_autofree guint8 *by_cpu = thr_filter_create_table (filter, THR_RULE_CPU, trace);
  g_autofree guint8 *by_buffer = thr_filter_create_table (filter, THR_RULE_BUFFER, trace);
  guint8 *table = table_new (trace->n_streams, 0);

  for (guint i = 0; i < trace->n_streams; i++)
    table[i] = by_cpu[trace->streams[i].cpu] & by_buffer[trace->streams[i].buffer];
  return table;
}

static void
create_involving_tables (ThrRuleTables *self, const ThrFilter *filter, const ThrTrace *trace)
{
  self->involving_types = table_new (trace->types->len, 0);
  for (guint type = 0; type < trace->types->len; type++)
    {
      ThrRole role = thr_trace_get_type (trace, type)->role;

      if (role == THR_ROLE_SWITCH || thr_role_is_wake (role) || role == THR_ROLE_MIGRATE)
        self->involving_types[type] = THR_VISIBLE_ALL;
    }

  self->involved = table_new (trace->n_tasks + 1, 0);
  apply_rules (filter, THR_RULE_TASK, THR_RULE_INVOLVING, self->involved + 1);
  self->not_hidden = table_new (trace->n_tasks, THR_VISIBLE_ALL);
  apply_rules (filter, THR_RULE_TASK, THR_RULE_HIDE, self->not_hidden);
}

static GArray *
create_stretches (const ThrFilter *filter, const ThrEntries *entries)
{
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (Stretch));

  for (ThrTime time = 0, next; time <= THR_TIME_MAX; time = next)
    {
      Stretch stretch = { thr_entries_find_time (entries, time),
                          thr_filter_get_time_bits (filter, time, time + 1) };

      g_array_append_val (stretches, stretch);
      next = G_MAXINT64;
      for (guint i = 0; i < filter->n_rules; i++)
        if (filter->rules[i]->kind == THR_RULE_TIME && filter->rules[i]->to > time)
          next = MIN (next, filter->rules[i]->from > time ? filter->rules[i]->from : filter->rules[i]->to);
    }
  return stretches;
}

static GArray *
run_expressions (const ThrFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Verdicts));

  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];
      Verdicts verdicts = { .cleared_bits = thr_rule_get_cleared_bits (rule) };

      if (rule->kind != THR_RULE_EXPRESSION)
        continue;
      verdicts.hidden = thr_expression_get_hidden (rule->expression, cancellable, error);
      if (verdicts.hidden == NULL)
        return NULL;
      g_array_append_val (all, verdicts);
    }
  return g_steal_pointer (&all);
}

ThrRuleTables *
thr_rule_tables_new (const ThrFilter *filter,
                     const ThrTrace *trace,
                     GCancellable *cancellable,
                     GError **error)
{
  GArray *verdicts = run_expressions (filter, cancellable, error);
  ThrRuleTables *self;

  if (verdicts == NULL)
    return NULL;

  self = g_new0 (ThrRuleTables, 1);
  self->verdicts = verdicts;
  self->entries = &trace->entries;
  self->by_task = thr_flag_pass_new (thr_filter_create_table (filter, THR_RULE_TASK, trace), trace->n_tasks);
  self->by_type =
      thr_flag_pass_new (thr_filter_create_table (filter, THR_RULE_EVENT, trace), trace->types->len);
  self->by_stream = thr_flag_pass_new (create_stream_table (filter, trace), trace->n_streams);
  if (get_cleared_bits (filter, THR_RULE_TASK, THR_RULE_INVOLVING) != 0)
    create_involving_tables (self, filter, trace);
  self->stretches = create_stretches (filter, &trace->entries);
  return self;
}

void
thr_rule_tables_free (ThrRuleTables *self)
{
  thr_flag_pass_free (self->by_task);
  thr_flag_pass_free (self->by_type);
  thr_flag_pass_free (self->by_stream);
  g_free (self->involving_types);
  g_free (self->involved);
  g_free (self->not_hidden);
  g_array_unref (self->stretches);
  g_array_unref (self->verdicts);
  g_free (self);
}

static void
and_with_bits (guint8 *visible, guint8 bits, gsize count)
{
  for (gsize i = 0; i < count; i++) /* vectorised */
    visible[i] &= bits;
}

static void
add_involved (const ThrRuleTables *self, ThrEntryId first, gsize count, guint8 *restrict visible)
{
  const ThrEntries *entries = self->entries;

  for (gsize i = 0; i < count; i++)
    visible[i] |= self->involving_types[entries->type[first + i]]
                  & self->involved[(ThrTaskId) (entries->subject[first + i] + 1)]
                  & self->not_hidden[entries->task[first + i]];
}

static void
apply_stretches (const GArray *stretches, gsize first, gsize count, guint8 *visible)
{
  for (guint i = 0; i < stretches->len; i++)
    {
      const Stretch *stretch = &g_array_index (stretches, Stretch, i);
      gsize start = MAX (stretch->first, first);
      gsize end = i + 1 < stretches->len ? MIN (stretch[1].first, first + count) : first + count;

      if (start < end && stretch->bits != THR_VISIBLE_ALL)
        and_with_bits (visible + (start - first), stretch->bits, end - start);
    }
}

static void
apply_verdicts (const Verdicts *verdicts, gsize first, gsize count, guint8 *visible)
{
  const guint64 *words = verdicts->hidden->words + first / 64;
  guint8 kept_bits = ~verdicts->cleared_bits;

  for (gsize start = 0; start < count; start += 64)
    for (guint64 word = words[start / 64]; word != 0; word &= word - 1)
      {
        gsize i = start + __builtin_ctzll (word);

        if (i < count)
          visible[i] &= kept_bits;
      }
}

void
thr_rule_tables_apply (const ThrRuleTables *self, ThrEntryId first, gsize count, guint8 *visible)
{
  memset (visible, THR_VISIBLE_ALL, count);
  thr_flag_pass_run_32 (self->by_task, self->entries->task + first, count, visible);
  if (self->involved != NULL)
    add_involved (self, first, count, visible);
  thr_flag_pass_run_16 (self->by_type, self->entries->type + first, count, visible);
  thr_flag_pass_run_16 (self->by_stream, self->entries->stream + first, count, visible);
  apply_stretches (self->stretches, first, count, visible);
  for (guint i = 0; i < self->verdicts->len; i++)
    apply_verdicts (&g_array_index (self->verdicts, Verdicts, i), first, count, visible);
}
