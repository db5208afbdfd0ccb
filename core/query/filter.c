#include "core/query/filter.h"

static ThrFilter *
filter_new_empty (guint capacity)
{
  ThrFilter *self = g_atomic_rc_box_new0 (ThrFilter);

  self->rules = g_new (ThrRule *, capacity + 1);
  return self;
}

static void
add_rule (ThrFilter *self, ThrRule *rule)
{
  if (rule != NULL)
    self->rules[self->n_rules++] = thr_rule_ref (rule);
}

ThrFilter *
thr_filter_new (ThrRule *const *rules, guint n_rules)
{
  ThrFilter *self = filter_new_empty (n_rules);

  for (guint i = 0; i < n_rules; i++)
    add_rule (self, rules[i]);
  return self;
}

ThrFilter *
thr_filter_replace (const ThrFilter *self, const ThrRule *old_rule, ThrRule *new_rule)
{
  ThrFilter *result = filter_new_empty (self->n_rules + 1);

  for (guint i = 0; i < self->n_rules; i++)
    add_rule (result, self->rules[i] == old_rule ? g_steal_pointer (&new_rule) : self->rules[i]);
  add_rule (result, new_rule);
  return result;
}

guint8
thr_filter_get_time_bits (const ThrFilter *self, ThrTime from, ThrTime to)
{
  guint8 limited = 0;
  guint8 shown = 0;

  for (guint i = 0; i < self->n_rules; i++)
    {
      const ThrRule *rule = self->rules[i];

      if (rule->kind != THR_RULE_TIME)
        continue;
      limited |= rule->mask;
      shown |= rule->from < to && from < rule->to ? rule->mask : 0;
    }
  return THR_VISIBLE_ALL & (~limited | shown);
}

ThrFilter *
thr_filter_ref (ThrFilter *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
filter_clear (gpointer data)
{
  ThrFilter *self = data;

  for (guint i = 0; i < self->n_rules; i++)
    thr_rule_unref (self->rules[i]);
  g_free (self->rules);
}

void
thr_filter_unref (ThrFilter *self)
{
  g_atomic_rc_box_release_full (self, filter_clear);
}
