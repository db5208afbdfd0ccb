/* Actions that add, edit and remove rules. Their parameters can come from D-Bus, so
 * they are checked. */

#include "app/window/page-actions.h"

#include "app/window/settings.h"
#include "app/window/shortcuts.h"
#include "core/filter/edit.h"
#include "core/filter/expression/expression.h"
#include "ui/filter/filter-bar.h"
#include "ui/filter/filters.h"
#include "ui/filter/time-dialog.h"
#include "ui/graph/graph.h"
#include "ui/signals.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

/* Scripts pass these numbers. */
G_STATIC_ASSERT (THR_RULE_TASK == 0 && THR_RULE_EVENT == 1 && THR_RULE_CPU == 2 && THR_RULE_BUFFER == 3
                 && THR_RULE_PROCESS == 4);

static ThrFilter *
get_filter (ThrTracePage *page)
{
  return thr_document_get_filter (thr_trace_page_get_document (page));
}

/* Takes @filter. */
static void
set_filter (ThrTracePage *page, ThrFilter *filter)
{
  thr_document_set_filter (thr_trace_page_get_document (page), filter);
  thr_filter_unref (filter);
}

/* The ids of what the user pointed at, or NULL if there is no such thing. */
static GArray *
read_target (ThrTracePage *page, GVariant *parameter, ThrRuleKind *kind)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  guint32 number, id;

  g_variant_get (parameter, "(uu)", &number, &id);
  *kind = MIN (number, THR_RULE_TIME);
  return id < thr_rule_kind_count_ids (*kind, trace) ? thr_rule_kind_list_kin (*kind, id, trace) : NULL;
}

static gboolean
hides_same (const ThrRule *a, const ThrRule *b)
{
  return a->kind == b->kind && a->action == b->action
         && thr_rule_get_cleared_bits (a) == thr_rule_get_cleared_bits (b) && a->n_ids == b->n_ids
         && memcmp (a->ids, b->ids, a->n_ids * sizeof *a->ids) == 0;
}

/* Each gets a chip of its own, to be removed by itself. */
static void
hide (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrFilter *filter = get_filter (page);
  ThrRule model = { .action = THR_RULE_HIDE, .mask = THR_VISIBLE_ALL };
  g_autoptr (GArray) ids = read_target (page, parameter, &model.kind);
  g_autoptr (ThrRule) rule = ids != NULL ? thr_rule_new_like (&model, ids) : NULL;

  for (guint i = 0; rule != NULL && i < filter->n_rules; i++)
    if (hides_same (rule, filter->rules[i]))
      return;
  if (rule != NULL)
    set_filter (page, thr_filter_replace (filter, NULL, rule));
}

static void
show_again (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrRuleKind kind;
  g_autoptr (GArray) ids = read_target (page, parameter, &kind);

  if (ids != NULL)
    set_filter (page, thr_filter_set_shown (get_filter (page), thr_trace_page_get_trace (page), kind, ids,
                                            THR_VISIBLE_ALL, TRUE));
}

static void
keep_only (ThrTracePage *page, ThrRuleKind kind, const GArray *ids, ThrRuleAction action)
{
  set_filter (page,
              thr_filter_show_only (get_filter (page), thr_trace_page_get_trace (page), kind, ids, action));
  thr_view_state_show_chosen (thr_trace_page_get_view_state (page),
                              get_filter (page)->rules[get_filter (page)->n_rules - 1]);
}

static void
show_only (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrRuleKind kind;
  g_autoptr (GArray) ids = read_target (page, parameter, &kind);

  if (ids != NULL)
    keep_only (page, kind, ids, THR_RULE_SHOW);
}

static void
show_involving (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrRuleKind kind;
  g_autoptr (GArray) ids = read_target (page, parameter, &kind);

  if (ids != NULL && kind == THR_RULE_TASK)
    keep_only (page, kind, ids, THR_RULE_INVOLVING);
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
    keep_only (page, THR_RULE_EVENT, ids, THR_RULE_SHOW);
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

static ThrFilters *
get_filters (ThrTracePage *page)
{
  return THR_FILTERS (thr_trace_page_get_filters (page));
}

/* Opens the page that is named like @action. */
static void
choose (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  static const char *const names[] = {
    [THR_RULE_TASK] = "filter-tasks",
    [THR_RULE_EVENT] = "filter-events",
    [THR_RULE_CPU] = "filter-cpus",
    [THR_RULE_BUFFER] = "filter-buffers",
  };

  for (ThrRuleKind kind = 0; kind < G_N_ELEMENTS (names); kind++)
    if (g_str_equal (names[kind], g_action_get_name (G_ACTION (action))))
      thr_filters_show_rules (get_filters (page), kind, NULL);
}

static void
choose_lanes (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_filters_show_lanes (get_filters (page));
}

static void
edit_time_rule (ThrTracePage *page, ThrRule *rule)
{
  thr_trace_page_present_dialog (page, "filter-time",
                                 GTK_WINDOW (thr_time_dialog_new (thr_trace_page_get_document (page), rule)));
}

/* On the latest time rule, or a new one. */
static void
choose_time (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrFilter *filter = get_filter (page);
  g_autoptr (ThrRule) suggestion = suggest_time_rule (page);
  ThrRule *rule = suggestion;

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == THR_RULE_TIME)
      rule = filter->rules[i];
  edit_time_rule (page, rule);
}

/* In place of any time rule that acts on the list alone. */
static void
list_range (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrFilter *filter = get_filter (page);
  g_autoptr (ThrRule) rule = NULL;
  const ThrRule *old = NULL;
  ThrTime from, to;

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == THR_RULE_TIME && filter->rules[i]->mask == THR_VISIBLE_TEXT)
      old = filter->rules[i];
  thr_trace_page_get_chosen_range (page, &from, &to);
  rule = thr_rule_new_time_range (THR_VISIBLE_TEXT, from, to);
  set_filter (page, thr_filter_replace (filter, old, rule));
  thr_view_state_select (thr_trace_page_get_view_state (page), THR_ENTRY_NONE);
  thr_tab_pane_show (thr_trace_page_get_tabs (page), thr_events_tab.name);
}

static void
edit_rule (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  guint position = g_variant_get_uint32 (parameter);
  ThrRule *rule = position < get_filter (page)->n_rules ? get_filter (page)->rules[position] : NULL;

  if (rule == NULL)
    return;
  if (rule->kind == THR_RULE_EXPRESSION)
    thr_expression_entry_edit (get_expression_entry (page), rule);
  else if (rule->kind == THR_RULE_TIME)
    edit_time_rule (page, rule);
  else
    thr_filters_show_rules (get_filters (page), rule->kind, rule);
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
  set_filter (page, thr_filter_new (NULL, 0));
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

/* The window's keys work there too. */
static void
float_filters (ThrTracePage *page, GtkWindow *window)
{
  thr_shortcuts_install (GTK_WIDGET (window));
  thr_trace_page_present_dialog (page, "filters", window);
}

static void
follow_filters (ThrTracePage *page)
{
  ThrFilters *filters = get_filters (page);

  g_settings_bind (thr_get_settings (), "float-filters", filters, "floating", G_SETTINGS_BIND_DEFAULT);
  thr_action_map_add_property (thr_trace_page_get_actions (page), "show-filters", filters, "open");
  thr_action_map_add_property (thr_trace_page_get_actions (page), "float-filters", filters, "floating");
  thr_follow (page, filters, "float-wanted", float_filters);
  thr_follow (thr_trace_page_get_graph (page), filters, "closed", gtk_widget_grab_focus);
  thr_follow (thr_trace_page_get_graph (page), filters, "lane-chosen", thr_graph_show_lane);
}

void
thr_filter_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "hide", hide, "(uu)" },
    { "show-again", show_again, "(uu)" },
    { "show-only", show_only, "(uu)" },
    { "involving", show_involving, "(uu)" },
    { "show-only-tested", show_only_tested },
    { "edit-rule", edit_rule, "u" },
    { "remove-rule", remove_rule, "u" },
    { "filter-tasks", choose },
    { "filter-events", choose },
    { "filter-cpus", choose },
    { "filter-buffers", choose },
    { "lanes", choose_lanes },
    { "filter-time", choose_time },
    { "list-range", list_range },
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
  follow_filters (page);
  update_enabled (page);
}
