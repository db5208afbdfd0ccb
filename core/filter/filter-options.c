/* Checks the options as they are parsed, and makes rules of them once there is a trace. */

#include "core/filter/filter-options.h"

#include "core/base/error.h"
#include "core/filter/selector.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *option;
  ThrRuleKind kind;
  ThrRuleAction action;
  gboolean keeps_ticks;
} RuleOption;

/* A rule that has names where it will have ids. */
typedef struct
{
  const RuleOption *option;
  guint8 mask;
  char *selector;
} PendingRule;

typedef struct
{
  ThrTime from, to;
} Range;

struct _ThrFilterOptions
{
  guint8 mask;
  GArray *rules;
  GArray *ranges[THR_N_VISIBLE_BITS]; /* for each bit, as a --mask may stand between a --from and its --to */
  Range load_range;
  ThrSymbolPlaces symbol_places;
  char *time_options[THR_UNIT_TICKS + 1]; /* by ThrTimeUnit: the last that was given in it, or NULL */
};

static const Range all_time = { G_MININT64, G_MAXINT64 };

static const RuleOption rule_options[] = {
  { "--show-task", THR_RULE_TASK, THR_RULE_SHOW },
  { "--hide-task", THR_RULE_TASK, THR_RULE_HIDE },
  { "--involving", THR_RULE_TASK, THR_RULE_INVOLVING },
  { "--show-event", THR_RULE_EVENT, THR_RULE_SHOW },
  { "--hide-event", THR_RULE_EVENT, THR_RULE_HIDE },
  { "--show-cpu", THR_RULE_CPU, THR_RULE_SHOW },
  { "--hide-cpu", THR_RULE_CPU, THR_RULE_HIDE },
  { "--show-buffer", THR_RULE_BUFFER, THR_RULE_SHOW },
  { "--hide-buffer", THR_RULE_BUFFER, THR_RULE_HIDE },
  { "--filter", THR_RULE_EXPRESSION, THR_RULE_SHOW },
  { "--show-process", THR_RULE_PROCESS, THR_RULE_SHOW },
  { "--hide-process", THR_RULE_PROCESS, THR_RULE_HIDE },
  { "--unlist-event", THR_RULE_EVENT, THR_RULE_HIDE, .keeps_ticks = TRUE },
};

static void
clear_pending_rule (gpointer data)
{
  g_free (((PendingRule *) data)->selector);
}

ThrFilterOptions *
thr_filter_options_new (void)
{
  ThrFilterOptions *self = g_new0 (ThrFilterOptions, 1);

  self->mask = THR_VISIBLE_ALL;
  self->rules = g_array_new (FALSE, FALSE, sizeof (PendingRule));
  g_array_set_clear_func (self->rules, clear_pending_rule);
  for (guint bit = 0; bit < THR_N_VISIBLE_BITS; bit++)
    self->ranges[bit] = g_array_new (FALSE, FALSE, sizeof (Range));
  self->load_range = all_time;
  return self;
}

void
thr_filter_options_free (ThrFilterOptions *self)
{
  g_array_unref (self->rules);
  for (guint bit = 0; bit < THR_N_VISIBLE_BITS; bit++)
    g_array_unref (self->ranges[bit]);
  for (gsize unit = 0; unit < G_N_ELEMENTS (self->time_options); unit++)
    g_free (self->time_options[unit]);
  g_free (self);
}

static gboolean
parse_rule (const char *option, const char *value, gpointer data, GError **error)
{
  ThrFilterOptions *self = data;
  PendingRule rule = { .option = rule_options, .mask = self->mask };

  while (!g_str_equal (rule.option->option, option))
    rule.option++;

  if (rule.option->kind == THR_RULE_EXPRESSION ? !thr_expression_check_syntax (value, error)
                                               : !thr_selector_check (rule.option->kind, value, error))
    {
      g_prefix_error (error, "%s: ", option);
      return FALSE;
    }

  rule.selector = g_strdup (value);
  g_array_append_val (self->rules, rule);
  return TRUE;
}

static gboolean
parse_mask (const char *option, const char *value, gpointer data, GError **error)
{
  ThrFilterOptions *self = data;
  ThrText rest = thr_text_from_string (value);

  self->mask = 0;
  do
    {
      ThrText name = thr_text_trim (thr_text_split (&rest, ','));
      guint bit = 0;

      while (bit < THR_N_VISIBLE_BITS
             && !thr_text_equal (name, thr_text_from_string (thr_visible_bit_names[bit])))
        bit++;
      if (bit == THR_N_VISIBLE_BITS)
        /* Translators: an option, then its value. Leave text,graph,event as it is. */
        return thr_fail (error, THR_ERROR_USAGE, _ ("%s takes some of text,graph,event, not “%s”"), option,
                         value);
      self->mask |= 1u << bit;
    }
  while (rest.length > 0);
  return TRUE;
}

static ThrTime *
get_end (Range *range, const char *option)
{
  return g_str_has_suffix (option, "from") ? &range->from : &range->to;
}

static gboolean
set_end (ThrFilterOptions *self, Range *range, const char *option, const char *value, GError **error)
{
  ThrTimeUnit unit =
      thr_time_parse_ticks (value, get_end (range, option)) ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS;

  g_free (self->time_options[unit]);
  self->time_options[unit] = g_strdup (option);
  if (unit != THR_UNIT_TICKS
      && !thr_time_parse_seconds (thr_text_trim (thr_text_from_string (value)), get_end (range, option)))
    /* Translators: an option, then its value. Keep the decimal point. */
    return thr_fail (error, THR_ERROR_USAGE, _ ("%s takes seconds such as 11.25, not “%s”"), option, value);
  if (range->from > range->to)
    /* Translators: an option and its value: “With --to 2.5, …”. */
    return thr_fail (error, THR_ERROR_USAGE, _ ("With %s %s, the range ends before it starts"), option,
                     value);
  return TRUE;
}

/* Completes the last range, or starts another if that has this end already. */
static gboolean
parse_range_end (const char *option, const char *value, gpointer data, GError **error)
{
  ThrFilterOptions *self = data;
  Range unset = all_time;

  for (guint bit = 0; bit < THR_N_VISIBLE_BITS; bit++)
    {
      GArray *ranges = self->ranges[bit];

      if (!(self->mask & 1u << bit))
        continue;

      if (ranges->len == 0
          || *get_end (&g_array_index (ranges, Range, ranges->len - 1), option) != *get_end (&unset, option))
        g_array_append_val (ranges, unset);
      if (!set_end (self, &g_array_index (ranges, Range, ranges->len - 1), option, value, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
parse_load_end (const char *option, const char *value, gpointer data, GError **error)
{
  return set_end (data, &((ThrFilterOptions *) data)->load_range, option, value, error);
}

/* As a file name, so that the value arrives as it was typed in any locale. */
#define CALLBACK(name, func) name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, func

static const GOptionEntry rule_entries[] = {
  { CALLBACK ("show-task", parse_rule), N_ ("Show only these: pids, or one name or glob"), N_ ("TASKS") },
  { CALLBACK ("hide-task", parse_rule), N_ ("Hide these tasks"), N_ ("TASKS") },
  { CALLBACK ("involving", parse_rule), N_ ("Show only these, with switches to and wake-ups of them"),
    N_ ("TASKS") },
  { CALLBACK ("show-process", parse_rule), N_ ("Show only all threads of these: pids, or one name or glob"),
    N_ ("PROCESSES") },
  { CALLBACK ("hide-process", parse_rule), N_ ("Hide all threads of these processes"), N_ ("PROCESSES") },
  { CALLBACK ("show-event", parse_rule), N_ ("Show only these: names or globs, such as sched/*"),
    N_ ("EVENTS") },
  { CALLBACK ("hide-event", parse_rule), N_ ("Hide these events"), N_ ("EVENTS") },
  { CALLBACK ("unlist-event", parse_rule), N_ ("Hide these events from the list, and keep their ticks"),
    N_ ("EVENTS") },
  { CALLBACK ("show-cpu", parse_rule), N_ ("Show only these CPUs, such as 1,4-7"), N_ ("CPUS") },
  { CALLBACK ("hide-cpu", parse_rule), N_ ("Hide these CPUs"), N_ ("CPUS") },
  { CALLBACK ("show-buffer", parse_rule), N_ ("Show only these buffer instances, or “top”"), N_ ("NAMES") },
  { CALLBACK ("hide-buffer", parse_rule), N_ ("Hide these buffer instances"), N_ ("NAMES") },
  { CALLBACK ("filter", parse_rule), N_ ("Hide those of these events for which it is false"),
    N_ ("'EVENTS: EXPRESSION'") },
  { CALLBACK ("from", parse_range_end), N_ ("Show only from this time on"), N_ ("SECONDS") },
  { CALLBACK ("to", parse_range_end), N_ ("Show only before this time"), N_ ("SECONDS") },
  { CALLBACK ("mask", parse_mask), N_ ("Where later filter options act: some of text,graph,event"),
    N_ ("FLAGS") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_symbol_place (const char *option, const char *value, gpointer data, GError **error)
{
  ThrSymbolPlaces *places = &((ThrFilterOptions *) data)->symbol_places;
  g_autofree char *path = g_canonicalize_filename (value, NULL);

  *(g_str_has_suffix (option, "kallsyms") ? &places->kallsyms : &places->folder) = g_intern_string (path);
  return TRUE;
}

static const GOptionEntry load_entries[] = {
  { CALLBACK ("load-from", parse_load_end), N_ ("Save memory: load nothing before this time"),
    N_ ("SECONDS") },
  { CALLBACK ("load-to", parse_load_end), N_ ("Save memory: load nothing from this time on"),
    N_ ("SECONDS") },
  { CALLBACK ("symbols", parse_symbol_place), N_ ("Also look here for the programs of a perf.data"),
    N_ ("FOLDER") },
  { CALLBACK ("kallsyms", parse_symbol_place), N_ ("Name the kernel functions of a perf.data from this file"),
    N_ ("FILE") },
  G_OPTION_ENTRY_NULL,
};

GOptionGroup *
thr_filter_options_create_load_group (ThrFilterOptions *self)
{
  GOptionGroup *group =
      g_option_group_new ("filter", _ ("Filter Options:"), _ ("Show filter options"), self, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, load_entries);
  return group;
}

GOptionGroup *
thr_filter_options_create_group (ThrFilterOptions *self)
{
  GOptionGroup *group = thr_filter_options_create_load_group (self);

  g_option_group_add_entries (group, rule_entries);
  return group;
}

void
thr_filter_options_get_load_range (const ThrFilterOptions *self, ThrTime *from, ThrTime *to)
{
  *from = self->load_range.from;
  *to = self->load_range.to;
}

ThrSymbolPlaces
thr_filter_options_get_symbol_places (const ThrFilterOptions *self)
{
  return self->symbol_places;
}

/* A range that several bits have becomes one rule. */
static void
add_time_rule (GPtrArray *rules, Range range, guint8 mask)
{
  for (guint i = 0; i < rules->len; i++)
    {
      const ThrRule *rule = g_ptr_array_index (rules, i);

      if (rule->kind == THR_RULE_TIME && rule->from == range.from && rule->to == range.to)
        {
          mask |= rule->mask;
          g_ptr_array_remove_index (rules, i);
          break;
        }
    }
  g_ptr_array_add (rules, thr_rule_new_time_range (mask, range.from, range.to));
}

static gboolean
add_expression_rule (GPtrArray *rules,
                     const PendingRule *rule,
                     const ThrTrace *trace,
                     GPtrArray *warnings,
                     GError **error)
{
  g_autoptr (ThrExpression) expression = thr_expression_new (rule->selector, trace, NULL);

  if (!thr_expression_check (expression, warnings, error))
    {
      g_prefix_error (error, "%s: ", rule->option->option);
      return FALSE;
    }
  g_ptr_array_add (rules, thr_rule_new_expression (rule->mask, expression));
  return TRUE;
}

/* Hiding nothing is no rule at all, while showing nothing is one. */
static void
add_selector_rule (GPtrArray *rules, const PendingRule *rule, const ThrTrace *trace, GPtrArray *warnings)
{
  const RuleOption *option = rule->option;
  const ThrRule model = { option->kind, option->action, rule->mask, option->keeps_ticks };
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  thr_selector_resolve (option->kind, rule->selector, trace, ids, warnings);
  if (ids->len > 0 || option->action != THR_RULE_HIDE)
    g_ptr_array_add (rules, thr_rule_new_like (&model, ids));
}

ThrFilter *
thr_filter_options_resolve (const ThrFilterOptions *self,
                            const ThrTrace *trace,
                            GPtrArray *warnings,
                            GError **error)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_rule_unref);

  for (ThrTimeUnit unit = 0; unit < G_N_ELEMENTS (self->time_options); unit++)
    if (self->time_options[unit] != NULL
        && !thr_time_check_unit (self->time_options[unit], unit, trace->time_unit, error))
      return NULL;

  for (guint i = 0; i < self->rules->len; i++)
    {
      const PendingRule *rule = &g_array_index (self->rules, PendingRule, i);

      if (rule->option->kind != THR_RULE_EXPRESSION)
        add_selector_rule (rules, rule, trace, warnings);
      else if (!add_expression_rule (rules, rule, trace, warnings, error))
        return NULL;
    }

  for (guint bit = 0; bit < THR_N_VISIBLE_BITS; bit++)
    for (guint i = 0; i < self->ranges[bit]->len; i++)
      add_time_rule (rules, g_array_index (self->ranges[bit], Range, i), 1u << bit);

  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}
