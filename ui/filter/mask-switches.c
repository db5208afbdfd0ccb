/* Turns two switches into a rule's mask, and back. */

#include "ui/filter/mask-switches.h"

struct _ThrMaskSwitches
{
  GtkBox parent_instance;

  GtkSwitch *list, *graph;
  GtkWidget *graph_box;

  guint8 mask;
};

static guint edited_signal;

G_DEFINE_FINAL_TYPE (ThrMaskSwitches, thr_mask_switches, GTK_TYPE_BOX)

static void
on_flipped (GtkSwitch *flipped, GParamSpec *property, ThrMaskSwitches *self)
{
  guint8 bits = flipped == self->list ? THR_VISIBLE_TEXT : THR_VISIBLE_TICK;

  if (gtk_switch_get_active (flipped) == ((self->mask & bits) != 0))
    return;

  self->mask = gtk_switch_get_active (flipped) ? self->mask | bits : self->mask & ~bits;
  g_signal_emit (self, edited_signal, 0);
}

void
thr_mask_switches_set_kind (ThrMaskSwitches *self, ThrRuleKind kind)
{
  gtk_widget_set_visible (self->graph_box, kind != THR_RULE_EVENT);
}

guint8
thr_mask_switches_get_mask (ThrMaskSwitches *self)
{
  return self->mask;
}

void
thr_mask_switches_set_mask (ThrMaskSwitches *self, guint8 mask)
{
  self->mask = mask;
  gtk_switch_set_active (self->list, (mask & THR_VISIBLE_TEXT) != 0);
  gtk_switch_set_active (self->graph, (mask & THR_VISIBLE_TICK) != 0);
}

static void
thr_mask_switches_class_init (ThrMaskSwitchesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  edited_signal = g_signal_new ("edited", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/filter/mask-switches.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, list);
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, graph);
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, graph_box);
  gtk_widget_class_bind_template_callback (widget_class, on_flipped);
}

static void
thr_mask_switches_init (ThrMaskSwitches *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_mask_switches_set_mask (self, THR_VISIBLE_ALL);
}
