/* A stack, its switcher, and tools that follow the stack. */

#include "ui/tabs/tab-pane.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

#define MIN_TITLE_CHARACTERS 10

/* In the order of the bar. */
static const ThrTabClass *const classes[] = { &thr_events_tab, &thr_latency_tab, &thr_statistics_tab,
                                              &thr_flame_tab,  &thr_compare_tab, &thr_pairs_tab };

struct _ThrTabPane
{
  GtkBox parent_instance;

  GtkBox *bar;
  GtkWidget *switcher;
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

  gtk_box_append (self->bar, tools);
  g_object_bind_property_full (self->stack, "visible-child", tools, "visible", G_BINDING_SYNC_CREATE,
                               is_same_tab, NULL, tab, NULL);
}

void
thr_tab_pane_fill (ThrTabPane *self,
                   const ThrTabClass *only,
                   ThrDocument *document,
                   ThrViewState *view_state,
                   ThrDetails *details,
                   GActionMap *map)
{
  gtk_widget_set_visible (GTK_WIDGET (self->bar), only == NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (only == NULL || classes[i] == only)
      {
        GtkWidget *tab = classes[i]->create (document, view_state);

        add_tab (self, classes[i], tab);
        if (classes[i]->create_details != NULL)
          thr_details_add_section (details, classes[i]->create_details (tab));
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
thr_tab_pane_class_init (ThrTabPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/tab-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, bar);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, switcher);
  gtk_widget_class_bind_template_child (widget_class, ThrTabPane, stack);
}

static void
thr_tab_pane_init (ThrTabPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
