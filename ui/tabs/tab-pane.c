/* A stack, its switcher, and tools that follow the stack. */

#include "ui/tabs/tab-pane.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"

#include <glib/gi18n.h>

#define MIN_TITLE_CHARACTERS 10

/* In the order of the bar. */
static const ThrTabClass *const classes[] = { &thr_events_tab,  &thr_findings_tab,   &thr_latency_tab,
                                              &thr_slices_tab,  &thr_statistics_tab, &thr_flame_tab,
                                              &thr_compare_tab, &thr_pairs_tab };

struct _ThrTabPane
{
  GtkBox parent_instance;

  GtkBox *bar, *tools;
  GtkWidget *switcher, *rules_switch;
  GtkDropDown *range_chooser;
  ThrScope *scope;
  GtkStack *stack;

  GtkWidget *awaited; /* to show once it is on offer, or NULL */
};

G_DEFINE_FINAL_TYPE (ThrTabPane, thr_tab_pane, GTK_TYPE_BOX)

static void
show_awaited (ThrTabPane *self)
{
  if (self->awaited != NULL && gtk_widget_get_visible (self->awaited))
    gtk_stack_set_visible_child (self->stack, g_steal_pointer (&self->awaited));
}

/* So that every tab shows in a narrow window. GTK has no way but to reach for the label. */
static void
let_last_title_shrink (ThrTabPane *self, const char *title)
{
  GtkWidget *label = gtk_widget_get_first_child (gtk_widget_get_last_child (self->switcher));

  if (GTK_IS_LABEL (label) && g_utf8_strlen (title, -1) > MIN_TITLE_CHARACTERS)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", MIN_TITLE_CHARACTERS, NULL);
}

static gboolean
is_same_tab (GBinding *binding, const GValue *shown, GValue *result, gpointer tab)
{
  g_value_set_boolean (result, g_value_get_object (shown) == tab);
  return TRUE;
}

static void
add_tab (ThrTabPane *self, const ThrTabClass *class, GtkWidget *tab)
{
  GtkWidget *tools = class->create_tools != NULL ? class->create_tools (tab) : NULL;

  g_object_bind_property (tab, "visible",
                          gtk_stack_add_titled (self->stack, tab, class->name, _ (class->title)), "visible",
                          G_BINDING_SYNC_CREATE);
  thr_follow (self, tab, "notify::visible", show_awaited);
  let_last_title_shrink (self, _ (class->title));
  if (tools == NULL)
    return;

  gtk_box_append (self->tools, tools);
  g_object_bind_property_full (self->stack, "visible-child", tools, "visible", G_BINDING_SYNC_CREATE,
                               is_same_tab, NULL, tab, NULL);
}

/* The scope's controls */

static void
offer_controls (ThrTabPane *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (g_strcmp0 (classes[i]->name, thr_tab_pane_get_shown (self)) == 0)
      {
        gtk_widget_set_visible (GTK_WIDGET (self->range_chooser), !classes[i]->ignores_range);
        gtk_widget_set_visible (self->rules_switch, !classes[i]->ignores_rules);
      }
}

static void
choose_range (ThrScope *scope, GVariant *key)
{
  static const char *const keys[THR_N_SCOPE_RANGES] = { "whole", "visible", "markers" };

  for (ThrScopeRange range = 0; range < THR_N_SCOPE_RANGES; range++)
    if (g_str_equal (keys[range], g_variant_get_string (key, NULL)))
      g_object_set (scope, "range", range, NULL);
}

static void
choose_markers (ThrScope *scope, GVariant *is_chosen)
{
  g_object_set (scope, "range", g_variant_get_boolean (is_chosen) ? THR_SCOPE_MARKERS : THR_SCOPE_WHOLE,
                NULL);
}

static void
show_markers_state (GSimpleAction *action, ThrScope *scope)
{
  g_simple_action_set_state (action,
                             g_variant_new_boolean (thr_scope_get_choice (scope) == THR_SCOPE_MARKERS));
}

static void
add_scope_controls (ThrTabPane *self, GActionMap *map)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);
  g_autoptr (GSimpleAction) markers =
      g_simple_action_new_stateful ("latency-between-markers", NULL, g_variant_new_boolean (FALSE));

  for (ThrScopeRange range = 0; range < THR_N_SCOPE_RANGES; range++)
    gtk_string_list_append (labels, thr_scope_range_get_label (range));
  gtk_drop_down_set_model (self->range_chooser, G_LIST_MODEL (labels));
  thr_drop_down_set_name (self->range_chooser, _ ("Range"));
  g_object_bind_property (self->scope, "range", self->range_chooser, "selected", G_BINDING_BIDIRECTIONAL);
  g_object_bind_property (self->scope, "obeys-rules", self->rules_switch, "active",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  thr_follow (self, self->stack, "notify::visible-child", offer_controls);

  thr_action_map_add (map, "statistics-range", "s", G_CALLBACK (choose_range), self->scope);
  thr_action_map_add_property (map, "apply-rules", self->scope, "obeys-rules");
  thr_follow (self->scope, markers, "change-state", choose_markers);
  thr_follow (markers, self->scope, "changed", show_markers_state);
  g_action_map_add_action (map, G_ACTION (markers));
}

void
thr_tab_pane_fill (ThrTabPane *self,
                   const ThrTabClass *only,
                   ThrDocument *document,
                   ThrViewState *view_state,

                   GActionMap *map)
{
  gtk_widget_set_visible (GTK_WIDGET (self->bar), only == NULL);
  self->scope = thr_scope_new (document, view_state);
  add_scope_controls (self, map);

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (only == NULL || classes[i] == only)
      {
        GtkWidget *tab = classes[i]->create (document, view_state, self->scope);

        add_tab (self, classes[i], tab);

        if (classes[i]->add_actions != NULL)
          classes[i]->add_actions (tab, map);
      }
}

GtkWidget *
thr_tab_pane_find (ThrTabPane *self, const char *name)
{
  return gtk_stack_get_child_by_name (self->stack, name);
}

gboolean
thr_tab_pane_show (ThrTabPane *self, const char *name)
{
  GtkWidget *tab = thr_tab_pane_find (self, name);

  if (tab == NULL || !gtk_widget_get_visible (tab))
    return FALSE;
  gtk_stack_set_visible_child (self->stack, tab);
  return TRUE;
}

const char *
thr_tab_pane_get_shown (ThrTabPane *self)
{
  return gtk_stack_get_visible_child_name (self->stack);
}

void
thr_tab_pane_save (ThrTabPane *self, ThrWorkspace *workspace)
{
  workspace->tab = thr_workspace_keep (workspace, thr_tab_pane_get_shown (self));
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (classes[i]->save != NULL && thr_tab_pane_find (self, classes[i]->name) != NULL)
      classes[i]->save (thr_tab_pane_find (self, classes[i]->name), workspace);
}

void
thr_tab_pane_restore (ThrTabPane *self, const ThrWorkspace *workspace)
{
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (classes[i]->restore != NULL && thr_tab_pane_find (self, classes[i]->name) != NULL)
      classes[i]->restore (thr_tab_pane_find (self, classes[i]->name), workspace);

  self->awaited = thr_tab_pane_find (self, workspace->tab != NULL ? workspace->tab : thr_events_tab.name);
  show_awaited (self);
}

static void
thr_tab_pane_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (THR_TAB_PANE (object)->stack, object);
  G_OBJECT_CLASS (thr_tab_pane_parent_class)->dispose (object);
  g_clear_object (&THR_TAB_PANE (object)->scope);
}

static void
thr_tab_pane_class_init (ThrTabPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_tab_pane_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/tab-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, bar);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, tools);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, rules_switch);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, range_chooser);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, switcher);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, stack);
}

static void
thr_tab_pane_init (ThrTabPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
