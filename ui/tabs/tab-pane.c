/* A stack, its switcher, and tools that follow the stack. */

#include "ui/tabs/tab-pane.h"

#define MIN_TITLE_CHARACTERS 10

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

void
thr_tab_pane_add (ThrTabPane *self, GtkWidget *child, const char *name, const char *title)
{
  g_object_bind_property (child, "visible", gtk_stack_add_titled (self->stack, child, name, title), "visible",
                          G_BINDING_SYNC_CREATE);
  g_signal_connect_object (child, "notify::visible", G_CALLBACK (show_awaited), self, G_CONNECT_SWAPPED);
  let_last_title_shrink (self, title);
}

static gboolean
is_same_tab (GBinding *binding, const GValue *shown, GValue *result, gpointer tab)
{
  g_value_set_boolean (result, g_value_get_object (shown) == tab);
  return TRUE;
}

void
thr_tab_pane_add_tools (ThrTabPane *self, const char *name, GtkWidget *tools)
{
  gtk_box_append (self->bar, tools);
  g_object_bind_property_full (self->stack, "visible-child", tools, "visible", G_BINDING_SYNC_CREATE,
                               is_same_tab, NULL, thr_tab_pane_find (self, name), NULL);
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

void
thr_tab_pane_await (ThrTabPane *self, const char *name)
{
  self->awaited = thr_tab_pane_find (self, name);
  show_awaited (self);
}

void
thr_tab_pane_show_alone (ThrTabPane *self, const char *name)
{
  thr_tab_pane_show (self, name);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), FALSE);
  for (GtkWidget *tab = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    gtk_widget_set_visible (tab, tab == thr_tab_pane_find (self, name));
}

const char *
thr_tab_pane_get_shown (ThrTabPane *self)
{
  return gtk_stack_get_visible_child_name (self->stack);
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
