/* Works out for each id which bits hide rules and show rules are to name it for, and moves the ids
 * for which that changes into rules of just those bits. */

#include "core/filter/edit.h"

#define N_EDITED_ACTIONS 2
G_STATIC_ASSERT (THR_RULE_SHOW < N_EDITED_ACTIONS && THR_RULE_HIDE < N_EDITED_ACTIONS);

typedef struct
{
  guint8 named[THR_RULE_INVOLVING + 1]; /* by action: the bits of the rules that have this id */
  guint8 moves[N_EDITED_ACTIONS];       /* whether it leaves those rules, for one of the bits above */
} Membership;

typedef struct
{
  const ThrTrace *trace;
  ThrRuleKind kind, base;
  GPtrArray *rules;
  Membership *members; /* by id */
  guint n_ids;
  guint8 limited; /* the bits that an id has only if a rule shows it */
} Edit;

static gboolean
is_edited (const Edit *self, const ThrRule *rule)
{
  return thr_rule_kind_get_base (rule->kind) == self->base;
}

static Edit
edit_start (const ThrFilter *filter, const ThrTrace *trace, ThrRuleKind kind)
{
  Edit self = { trace, kind, thr_rule_kind_get_base (kind),
                g_ptr_array_new_with_free_func ((GDestroyNotify) thr_rule_unref),
                .n_ids = thr_rule_kind_count_ids (kind, trace) };

  self.members = g_new0 (Membership, self.n_ids + 1);
  for (guint i = 0; i < filter->n_rules; i++)
    {
      ThrRule *rule = filter->rules[i];
      guint8 bits = thr_rule_get_cleared_bits (rule);

      g_ptr_array_add (self.rules, thr_rule_ref (rule));
      if (!is_edited (&self, rule))
        continue;
      self.limited |= rule->action != THR_RULE_HIDE ? bits : 0;
      for (guint j = 0; j < rule->n_ids; j++)
        self.members[rule->ids[j]].named[rule->action] |= bits;
    }
  return self;
}

static ThrFilter *
edit_finish (Edit *self)
{
  g_autoptr (GPtrArray) rules = self->rules;

  g_free (self->members);
  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}

/* All that a rule of this kind can clear. */
static guint8
get_possible_bits (const Edit *self)
{
  return self->base == THR_RULE_EVENT ? THR_VISIBLE_TEXT | THR_VISIBLE_EVENT : THR_VISIBLE_ALL;
}

static guint8
get_shown_bits (const Edit *self, const Membership *member)
{
  return (~self->limited | member->named[THR_RULE_SHOW] | member->named[THR_RULE_INVOLVING])
         & ~member->named[THR_RULE_HIDE] & get_possible_bits (self);
}

static void
set_named (Membership *member, ThrRuleAction action, guint8 bits)
{
  member->moves[action] |= member->named[action] != bits;
  member->named[action] = bits;
}

static void
show_member (const Edit *self, Membership *member, guint8 bits)
{
  set_named (member, THR_RULE_HIDE, member->named[THR_RULE_HIDE] & ~bits);
  set_named (member, THR_RULE_SHOW, member->named[THR_RULE_SHOW] | (bits & ~get_shown_bits (self, member)));
}

/* What would be hidden wherever it is shown just leaves the show rules. */
static void
hide_member (const Edit *self, Membership *member, guint8 bits)
{
  guint8 hidden = member->named[THR_RULE_HIDE] | (bits & get_shown_bits (self, member));

  if (hidden != member->named[THR_RULE_HIDE] && member->named[THR_RULE_SHOW] != 0
      && (member->named[THR_RULE_SHOW] & ~hidden) == 0)
    {
      hidden &= ~member->named[THR_RULE_SHOW] | member->named[THR_RULE_INVOLVING];
      set_named (member, THR_RULE_SHOW, 0);
    }
  set_named (member, THR_RULE_HIDE, hidden);
}

/* Rebuilding the rules */

static GArray *
ids_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (guint32));
}

static void
replace_ids (Edit *self, guint position, const GArray *ids)
{
  g_autoptr (ThrRule) old = self->rules->pdata[position];

  self->rules->pdata[position] = thr_rule_new_like (old, ids);
}

/* A process rule has all threads of a process or none, so they leave it together. */
static void
move_whole_processes (Edit *self, const ThrRule *rule)
{
  g_autoptr (GHashTable) moving = g_hash_table_new (NULL, NULL);
  const ThrTask *tasks = self->trace->tasks;

  for (guint i = 0; i < rule->n_ids; i++)
    if (self->members[rule->ids[i]].moves[rule->action] && tasks[rule->ids[i]].process != NULL)
      g_hash_table_add (moving, (gpointer) tasks[rule->ids[i]].process);
  for (guint i = 0; i < rule->n_ids; i++)
    self->members[rule->ids[i]].moves[rule->action] |=
        g_hash_table_contains (moving, tasks[rule->ids[i]].process);
}

static void
take_out_movers (Edit *self, ThrRuleAction action)
{
  for (guint position = 0; position < self->rules->len; position++)
    {
      const ThrRule *rule = self->rules->pdata[position];

      if (rule->kind == THR_RULE_PROCESS && is_edited (self, rule) && rule->action == action)
        move_whole_processes (self, rule);
    }

  for (guint position = 0; position < self->rules->len; position++)
    {
      const ThrRule *rule = self->rules->pdata[position];
      g_autoptr (GArray) staying = ids_new ();

      if (!is_edited (self, rule) || rule->action != action)
        continue;
      for (guint i = 0; i < rule->n_ids; i++)
        if (!self->members[rule->ids[i]].moves[action])
          g_array_append_val (staying, rule->ids[i]);
      if (staying->len < rule->n_ids)
        replace_ids (self, position, staying);
    }
}

static ThrRule
describe_rule (ThrRuleKind kind, ThrRuleAction action, guint8 bits)
{
  if (kind != THR_RULE_EVENT)
    return (ThrRule){ kind, action, bits };
  return (ThrRule){ kind, action, bits & THR_VISIBLE_EVENT ? bits | THR_VISIBLE_GRAPH : bits,
                    .keeps_ticks = !(bits & THR_VISIBLE_EVENT) };
}

/* Into the last rule like that, or a new one. */
static void
add_ids (Edit *self, ThrRuleKind kind, ThrRuleAction action, guint8 bits, GArray *ids)
{
  const ThrRule model = describe_rule (kind, action, bits);

  for (guint position = self->rules->len; position-- > 0;)
    {
      const ThrRule *rule = self->rules->pdata[position];

      if (rule->kind == kind && rule->action == action && thr_rule_get_cleared_bits (rule) == bits)
        {
          replace_ids (self, position, g_array_append_vals (ids, rule->ids, rule->n_ids));
          return;
        }
    }
  g_ptr_array_add (self->rules, thr_rule_new_like (&model, ids));
}

static gboolean
moves_to (const Edit *self, guint32 id, ThrRuleAction action, guint8 bits)
{
  return self->members[id].moves[action] && self->members[id].named[action] == bits;
}

/* Moves from @ids to a new array the threads of those processes that it has all threads of. */
static GArray *
take_whole_processes (const Edit *self, GArray *ids, ThrRuleAction action, guint8 bits)
{
  g_autoptr (GHashTable) partial = g_hash_table_new (NULL, NULL);
  const ThrTask *tasks = self->trace->tasks;
  GArray *whole = ids_new ();
  guint n_left = 0;

  g_hash_table_add (partial, NULL);
  for (guint32 id = 0; id < self->n_ids; id++)
    if (!moves_to (self, id, action, bits))
      g_hash_table_add (partial, (gpointer) tasks[id].process);

  for (guint i = 0; i < ids->len; i++)
    {
      guint32 id = g_array_index (ids, guint32, i);

      if (g_hash_table_contains (partial, tasks[id].process))
        g_array_index (ids, guint32, n_left++) = id;
      else
        g_array_append_val (whole, id);
    }
  g_array_set_size (ids, n_left);
  return whole;
}

static void
put_in_movers (Edit *self, ThrRuleAction action, guint8 bits)
{
  g_autoptr (GArray) ids = ids_new ();
  g_autoptr (GArray) of_processes = NULL;

  for (guint32 id = 0; id < self->n_ids; id++)
    if (moves_to (self, id, action, bits))
      g_array_append_val (ids, id);
  if (self->kind == THR_RULE_PROCESS && ids->len > 0)
    of_processes = take_whole_processes (self, ids, action, bits);

  if (of_processes != NULL && of_processes->len > 0)
    add_ids (self, THR_RULE_PROCESS, action, bits, of_processes);
  if (ids->len > 0)
    add_ids (self, self->base, action, bits, ids);
}

static void
move_members (Edit *self, ThrRuleAction action)
{
  take_out_movers (self, action);
  for (guint bits = 1; bits <= THR_VISIBLE_ALL; bits++)
    put_in_movers (self, action, bits);
}

/* An event type that never occurs is in no dialog, so nobody could tick it. */
static gboolean
show_rules_hide_nothing (const Edit *self)
{
  for (guint32 id = 0; id < self->n_ids; id++)
    if ((self->limited & ~self->members[id].named[THR_RULE_SHOW])
        && (self->base != THR_RULE_EVENT || thr_trace_get_type (self->trace, id)->n_entries > 0))
      return FALSE;
  return TRUE;
}

/* The bits that the show rules other than @rule limit. */
static guint8
get_limits_without (const Edit *self, const ThrRule *rule)
{
  guint8 bits = 0;

  for (guint position = 0; position < self->rules->len; position++)
    {
      const ThrRule *other = self->rules->pdata[position];

      if (other != rule && is_edited (self, other) && other->action != THR_RULE_HIDE)
        bits |= thr_rule_get_cleared_bits (other);
    }
  return bits;
}

/* A show rule that names nothing still hides, unless others act wherever it does. */
static void
drop_idle_rules (Edit *self)
{
  gboolean shows_all = show_rules_hide_nothing (self);

  for (guint position = self->rules->len; position-- > 0;)
    {
      const ThrRule *rule = self->rules->pdata[position];
      gboolean is_empty = rule->n_ids == 0 && rule->absent == NULL;

      if (is_edited (self, rule)
          && (rule->action == THR_RULE_HIDE
                  ? is_empty
                  : shows_all
                        || (is_empty
                            && !(thr_rule_get_cleared_bits (rule) & ~get_limits_without (self, rule)))))
        g_ptr_array_remove_index (self->rules, position);
    }
}

ThrFilter *
thr_filter_set_shown (const ThrFilter *self,
                      const ThrTrace *trace,
                      ThrRuleKind kind,
                      const GArray *ids,
                      guint8 bits,
                      gboolean shown)
{
  Edit edit = edit_start (self, trace, kind);

  for (guint i = 0; i < ids->len; i++)
    (shown ? show_member : hide_member) (&edit, &edit.members[g_array_index (ids, guint32, i)],
                                         bits & get_possible_bits (&edit));
  move_members (&edit, THR_RULE_SHOW);
  move_members (&edit, THR_RULE_HIDE);
  drop_idle_rules (&edit);
  return edit_finish (&edit);
}

static ThrFilter *
remove_rules (const ThrFilter *self, ThrRuleKind kind, gboolean keeps_hide_rules)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new ();

  for (guint i = 0; i < self->n_rules; i++)
    if (thr_rule_kind_get_base (self->rules[i]->kind) != thr_rule_kind_get_base (kind)
        || (keeps_hide_rules && self->rules[i]->action == THR_RULE_HIDE))
      g_ptr_array_add (rules, self->rules[i]);
  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}

ThrFilter *
thr_filter_show_only (const ThrFilter *self,
                      const ThrTrace *trace,
                      ThrRuleKind kind,
                      const GArray *ids,
                      ThrRuleAction action)
{
  g_autoptr (ThrFilter) unlimited = remove_rules (self, kind, TRUE);
  g_autoptr (ThrFilter) unhidden = thr_filter_set_shown (unlimited, trace, kind, ids, THR_VISIBLE_ALL, TRUE);
  g_autoptr (ThrRule) rule = thr_rule_new_like (&(ThrRule){ kind, action, THR_VISIBLE_ALL }, ids);

  return thr_filter_replace (unhidden, NULL, rule);
}

ThrFilter *
thr_filter_show_all (const ThrFilter *self, ThrRuleKind kind)
{
  return remove_rules (self, kind, FALSE);
}
