/* Makes and frees rules. */

#include "core/filter/rule.h"

#include "core/base/order.h"
#include "core/base/shared.h"

#include <stdlib.h>

const char *const thr_visible_bit_names[] = { "text", "graph", "event", NULL };

static int
compare_ids (const void *a, const void *b)
{
  return THR_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

ThrRule *
thr_rule_new (ThrRuleKind kind, ThrRuleAction action, guint8 mask, const guint32 *ids, guint n_ids)
{
  ThrRule *self = g_atomic_rc_box_new0 (ThrRule);

  self->kind = kind;
  self->action = action;
  self->mask = mask & THR_VISIBLE_ALL;
  if (n_ids == 0)
    return self;

  self->ids = g_memdup2 (ids, n_ids * sizeof *ids);
  qsort (self->ids, n_ids, sizeof *ids, compare_ids);
  for (guint i = 0; i < n_ids; i++)
    if (i == 0 || self->ids[i] != self->ids[self->n_ids - 1])
      self->ids[self->n_ids++] = self->ids[i];
  return self;
}

ThrRule *
thr_rule_new_time_range (guint8 mask, ThrTime from, ThrTime to)
{
  ThrRule *self = thr_rule_new (THR_RULE_TIME, THR_RULE_SHOW, mask, NULL, 0);

  self->from = from;
  self->to = to;
  return self;
}

ThrRule *
thr_rule_new_expression (guint8 mask, ThrExpression *expression)
{
  ThrRule *self = thr_rule_new (THR_RULE_EXPRESSION, THR_RULE_SHOW, mask, NULL, 0);

  self->expression = thr_expression_ref (expression);
  return self;
}

ThrRule *
thr_rule_new_like (const ThrRule *model, const GArray *ids)
{
  ThrRule *self = thr_rule_new (model->kind, model->action, model->mask, (gconstpointer) ids->data, ids->len);

  self->keeps_ticks = model->keeps_ticks;
  if (model->absent != NULL && model->absent->len > 0)
    self->absent = g_ptr_array_ref (model->absent);
  return self;
}

static void
rule_clear (gpointer data)
{
  ThrRule *self = data;

  g_free (self->ids);
  g_clear_pointer (&self->absent, g_ptr_array_unref);
  g_clear_pointer (&self->expression, thr_expression_unref);
}

THR_DEFINE_SHARED (ThrRule, thr_rule, rule_clear)

gboolean
thr_rule_has_id (const ThrRule *self, guint32 id)
{
  guint32 index = thr_bisect (self->ids, 0, self->n_ids, id, thr_entry_is_before);

  return index < self->n_ids && self->ids[index] == id;
}

guint8
thr_rule_get_cleared_bits (const ThrRule *self)
{
  if (self->kind == THR_RULE_EVENT || self->kind == THR_RULE_EXPRESSION)
    return (self->mask & THR_VISIBLE_TEXT) | (self->keeps_ticks ? 0 : THR_VISIBLE_EVENT);
  return self->mask;
}

guint
thr_rule_kind_count_ids (ThrRuleKind kind, const ThrTrace *trace)
{
  const guint counts[] = {
    [THR_RULE_TASK] = trace->n_tasks,    [THR_RULE_EVENT] = trace->types->len,
    [THR_RULE_CPU] = trace->n_cpus,      [THR_RULE_BUFFER] = trace->n_buffers,
    [THR_RULE_PROCESS] = trace->n_tasks,
  };

  return kind < G_N_ELEMENTS (counts) ? counts[kind] : 0;
}

static gboolean
is_kin (ThrRuleKind kind, guint32 id, guint32 other, const ThrTrace *trace)
{
  if (kind == THR_RULE_EVENT)
    return thr_trace_get_type (trace, other)->recorded_as->id == id;
  if (thr_rule_kind_get_base (kind) != THR_RULE_TASK)
    return FALSE;
  if (thr_task_is_idle (&trace->tasks[id]))
    return thr_task_is_idle (&trace->tasks[other]);
  return kind == THR_RULE_PROCESS && trace->tasks[id].process != NULL
         && trace->tasks[other].process == trace->tasks[id].process;
}

GArray *
thr_rule_kind_list_kin (ThrRuleKind kind, guint32 id, const ThrTrace *trace)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof id);

  for (guint32 other = 0, n_ids = thr_rule_kind_count_ids (kind, trace); other < n_ids; other++)
    if (other == id || is_kin (kind, id, other, trace))
      g_array_append_val (ids, other);
  return ids;
}
