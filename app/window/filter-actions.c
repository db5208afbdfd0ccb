/* Actions that add, edit and remove rules. Their parameters can come from D-Bus, so
 * they are checked. */

#include "app/window/page-actions.h"

#include "core/filter/expression/expression.h"
#include "ui/filter/filter-bar.h"
#include "ui/filter/rule-dialogs.h"
#include "ui/signals.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

/* Scripts pass these numbers. */
G_STATIC_ASSERT (THR_RULE_TASK == 0 && THR_RULE_EVENT == 1 && THR_RULE_CPU == 2 && THR_RULE_BUFFER == 3);

/* The name of each kind's dialog, and of the action that opens it. */
static const char *const dialog_names[] = {
  [THR_RULE_TASK] = "filter-tasks",     [THR_RULE_EVENT] = "filter-events", [THR_RULE_CPU] = "filter-cpus",
  [THR_RULE_BUFFER] = "filter-buffers", [THR_RULE_TIME] = "filter-time",
};

static ThrFilter *
get_filter (ThrTracePage *page)
{
  return thr_document_get_filter (thr_trace_page_get_document (page));
}

/* The rule for what the user pointed at, or NULL if there is no such thing. */
static ThrRule *
create_rule (ThrTracePage *page, ThrRuleAction action, GVariant *parameter)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 kind, id;

  g_variant_get (parameter, "(uu)", &kind, &id);
  if (kind > THR_RULE_BUFFER || id >= thr_rule_kind_count_ids (kind, trace)
      || (action == THR_RULE_INVOLVING && kind != THR_RULE_TASK))
    return NULL;

  /* To the user, the idle tasks of all CPUs are one. */
  g_array_append_val (ids, id);
  if (kind == THR_RULE_TASK && thr_task_is_idle (&trace->tasks[id]))
    for (ThrTaskId other = 0; other < trace->n_tasks; other++)
      if (other != id && thr_task_is_idle (&trace->tasks[other]))
        g_array_append_val (ids, other);

  return thr_rule_new (kind, action, THR_VISIBLE_ALL, &g_array_index (ids, guint32, 0), ids->len);
}

static gboolean
rules_are_equal (const ThrRule *a, const ThrRule *b)
{
  return a->kind == b->kind && a->action == b->action && a->mask == b->mask && a->n_ids == b->n_ids
         && memcmp (a->ids, b->ids, a->n_ids * sizeof *a->ids) == 0;
}

/* Show rules of one kind add up, so "only" has to drop the earlier ones. */
static gboolean
supersedes (const ThrRule *new_rule, const ThrRule *old_rule)
{
  if (new_rule->action == THR_RULE_HIDE)
    return rules_are_equal (new_rule, old_rule);
  return old_rule->kind == new_rule->kind && old_rule->action != THR_RULE_HIDE;
}

/* @taken may be NULL. */
static void
add_rule (ThrTracePage *page, ThrRule *taken)
{
  const ThrFilter *old = get_filter (page);
  g_autoptr (ThrRule) rule = taken;
  g_autoptr (GPtrArray) rules = g_ptr_array_new ();
  g_autoptr (ThrFilter) filter = NULL;

  if (rule == NULL)
    return;

  for (guint i = 0; i < old->n_rules; i++)
    if (!supersedes (rule, old->rules[i]))
      g_ptr_array_add (rules, old->rules[i]);
  g_ptr_array_add (rules, rule);
  filter = thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
  thr_document_set_filter (thr_trace_page_get_document (page), filter);
}

static void
hide (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  add_rule (page, create_rule (page, THR_RULE_HIDE, parameter));
}

static void
show_only (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  add_rule (page, create_rule (page, THR_RULE_SHOW, parameter));
}

static void
show_involving (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  add_rule (page, create_rule (page, THR_RULE_INVOLVING, parameter));
}

static void
show_only_tested (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrFilter *filter = get_filter (page);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == THR_RULE_EXPRESSION)
      {
        const GArray *types = thr_expression_get_types (filter->rules[i]->expression);

        g_array_append_vals (ids, types->data, types->len);
      }
  if (ids->len > 0)
    add_rule (page, thr_rule_new (THR_RULE_EVENT, THR_RULE_SHOW, THR_VISIBLE_ALL,
                                  &g_array_index (ids, guint32, 0), ids->len));
}

static gboolean
leaves_other_events (ThrTracePage *page, const ThrRule *rule)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  const GArray *types = thr_expression_get_types (rule->expression);
  const ThrFilter *filter = get_filter (page);
  guint64 n_tested = 0;

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == THR_RULE_EVENT && filter->rules[i]->action == THR_RULE_SHOW)
      return FALSE;
  for (guint i = 0; i < types->len; i++)
    n_tested += thr_trace_get_type (trace, g_array_index (types, guint32, i))->n_entries;
  return n_tested < trace->entries.length;
}

/* Many expect to see only what the expression is true for. */
static void
on_expression_added (ThrTracePage *page, const ThrRule *rule)
{
  AdwToast *toast =
      leaves_other_events (page, rule)
          ? thr_widget_show_toast (GTK_WIDGET (page), "%s", _ ("Events of other types stay listed"))
          : NULL;

  /* Translators: "them" is the events of other types. */
  if (toast != NULL)
    g_object_set (toast, "button-label", _ ("_Hide Them"), "action-name", "win.show-only-tested", NULL);
}

static ThrRule *
suggest_time_rule (ThrTracePage *page)
{
  ThrTime from, to;

  thr_trace_page_get_chosen_range (page, &from, &to);
  return thr_rule_new_time_range (THR_VISIBLE_ALL, from, to);
}

static ThrExpressionEntry *
get_expression_entry (ThrTracePage *page)
{
  return thr_filter_bar_get_entry (THR_FILTER_BAR (thr_trace_page_get_filter_bar (page)));
}

static void
type_expression (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gtk_widget_grab_focus (GTK_WIDGET (get_expression_entry (page)));
}

static void
filter_by_field (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrTrace *trace = thr_trace_page_get_trace (page);
  g_autofree char *text = NULL;
  const char *field;
  gboolean is_equal;
  ThrEntryId entry;

  g_variant_get (parameter, "(u&sb)", &entry, &field, &is_equal);
  if (entry < trace->entries.length)
    text = thr_expression_compose (trace, entry, field, is_equal);
  if (text != NULL)
    thr_expression_entry_submit (get_expression_entry (page), text);
}

/* With @position past the end of the filter, for a new rule. */
static void
present_dialog (ThrTracePage *page, ThrRuleKind kind, guint position)
{
  ThrDocument *document = thr_trace_page_get_document (page);
  const ThrFilter *filter = get_filter (page);
  const char *name = dialog_names[kind];

  if (kind == THR_RULE_TIME)
    {
      g_autoptr (ThrRule) rule =
          position < filter->n_rules ? thr_rule_ref (filter->rules[position]) : suggest_time_rule (page);

      thr_trace_page_present_dialog (page, name, GTK_WINDOW (thr_time_dialog_new (document, rule)));
      return;
    }

  if (thr_trace_page_find_dialog (page, name) == NULL)
    thr_trace_page_present_dialog (page, name, GTK_WINDOW (thr_rule_dialog_new (document, kind)));
  thr_rule_dialog_edit (THR_RULE_DIALOG (thr_trace_page_find_dialog (page, name)), position);
  gtk_window_present (thr_trace_page_find_dialog (page, name));
}

/* Opens the dialog that is named like @action, on the latest rule of its kind. */
static void
choose (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrFilter *filter = get_filter (page);
  guint position = filter->n_rules;
  ThrRuleKind kind = 0;

  while (g_strcmp0 (dialog_names[kind], g_action_get_name (G_ACTION (action))) != 0)
    kind++;
  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == kind)
      position = i;
  present_dialog (page, kind, position);
}

static void
edit_rule (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  guint position = g_variant_get_uint32 (parameter);
  ThrRule *rule = position < get_filter (page)->n_rules ? get_filter (page)->rules[position] : NULL;

  if (rule != NULL && rule->kind == THR_RULE_EXPRESSION)
    thr_expression_entry_edit (get_expression_entry (page), rule);
  else if (rule != NULL)
    present_dialog (page, rule->kind, position);
}

static void
remove_rule (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  guint position = g_variant_get_uint32 (parameter);

  if (position < get_filter (page)->n_rules)
    thr_document_replace_rule (thr_trace_page_get_document (page), get_filter (page)->rules[position], NULL);
}

static void
clear_filters (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (ThrFilter) none = thr_filter_new (NULL, 0);

  thr_document_set_filter (thr_trace_page_get_document (page), none);
}

static void
undo (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_document_undo (thr_trace_page_get_document (page));
}

static void
redo (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_document_redo (thr_trace_page_get_document (page));
}

static void
update_enabled (ThrTracePage *page)
{
  ThrDocument *document = thr_trace_page_get_document (page);

  thr_trace_page_enable_action (page, "undo", thr_document_can_undo (document));
  thr_trace_page_enable_action (page, "redo", thr_document_can_redo (document));
  thr_trace_page_enable_action (page, "clear-filters", get_filter (page)->n_rules > 0);
  thr_trace_page_enable_action (page, "filter-buffers", thr_document_get_trace (document)->n_buffers > 1);
}

void
thr_filter_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "hide", hide, "(uu)" },
    { "show-only", show_only, "(uu)" },
    { "involving", show_involving, "(uu)" },
    { "show-only-tested", show_only_tested },
    { "edit-rule", edit_rule, "u" },
    { "remove-rule", remove_rule, "u" },
    { "filter-tasks", choose },
    { "filter-events", choose },
    { "filter-cpus", choose },
    { "filter-buffers", choose },
    { "filter-time", choose },
    { "filter-expression", type_expression },
    { "filter-by-field", filter_by_field, "(usb)" },
    { "clear-filters", clear_filters },
    { "undo", undo },
    { "redo", redo },
  };

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_follow (page, thr_trace_page_get_document (page), "filter-changed", update_enabled);
  thr_follow (page, get_expression_entry (page), "added", on_expression_added);
  thr_follow (page, get_expression_entry (page), "done", gtk_widget_grab_focus);
  update_enabled (page);
}
