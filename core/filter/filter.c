/* Makes filters from rules, and reads their time rules. */

#include "core/filter/filter.h"

#include "core/base/order.h"
#include "core/base/shared.h"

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

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrTimeRange *) a)->from, ((const ThrTimeRange *) b)->from);
}

static GArray *
join_ranges (GArray *ranges)
{
  ThrTimeRange *last = &g_array_index (ranges, ThrTimeRange, 0);
  guint n_joined = 1;

  g_array_sort (ranges, compare_starts);
  for (guint i = 1; i < ranges->len; i++)
    {
      ThrTimeRange next = g_array_index (ranges, ThrTimeRange, i);

      if (next.from <= last->to)
        last->to = MAX (last->to, next.to);
      else
        {
          *++last = next;
          n_joined++;
        }
    }
  return g_array_set_size (ranges, n_joined);
}

GArray *
thr_filter_list_time_ranges (const ThrFilter *self, ThrVisibleBits bit)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (ThrTimeRange));

  for (guint i = 0; i < self->n_rules; i++)
    if (self->rules[i]->kind == THR_RULE_TIME && (self->rules[i]->mask & bit))
      g_array_append_vals (ranges, &(ThrTimeRange){ self->rules[i]->from, self->rules[i]->to }, 1);
  if (ranges->len == 0)
    g_array_append_vals (ranges, &(ThrTimeRange){ G_MININT64, G_MAXINT64 }, 1);
  return join_ranges (ranges);
}

static void
filter_clear (gpointer data)
{
  ThrFilter *self = data;

  for (guint i = 0; i < self->n_rules; i++)
    thr_rule_unref (self->rules[i]);
  g_free (self->rules);
}

THR_DEFINE_SHARED (ThrFilter, thr_filter, filter_clear)
