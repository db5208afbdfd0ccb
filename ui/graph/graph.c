/* Puts the overview, the ruler and the lanes together. */

#include "ui/graph/graph-private.h"

#include "ui/dialogs.h"
#include "ui/graph/overview.h"
#include "ui/graph/ruler.h"
#include "ui/graph/shapes.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (ThrGraph, thr_graph, GTK_TYPE_WIDGET)

void
thr_graph_present_dialog (ThrGraph *self, GtkWindow *dialog)
{
  thr_widget_present_dialog (GTK_WIDGET (self), "graph", dialog);
}

static void
thr_graph_dispose (GObject *object)
{
  ThrGraph *self = THR_GRAPH (object);

  if (self->catalog != NULL)
    thr_lane_catalog_cancel (self->catalog);
  thr_graph_forget_place (self);
  g_clear_pointer (&self->box, gtk_widget_unparent);
  g_clear_object (&self->catalog);
  g_clear_object (&self->state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_graph_parent_class)->dispose (object);
}

static gboolean
thr_graph_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (THR_GRAPH (widget)->lanes));
}

static void
thr_graph_class_init (ThrGraphClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_graph_dispose;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_graph_grab_focus;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
thr_graph_init (ThrGraph *self)
{
  self->awaited_task = THR_TASK_NONE;
  self->box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_set_parent (self->box, GTK_WIDGET (self));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Graph"), -1);
}

/* Not by its visibility: this runs during layout, which must not start another. */
static void
update_scrollbar (GtkWidget *scrollbar, GtkAdjustment *adjustment)
{
  gboolean needed = gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  gtk_widget_set_opacity (scrollbar, needed ? 1 : 0);
}

static GtkWidget *
add_scrollbar (ThrLaneView *lanes)
{
  GtkAdjustment *adjustment = thr_lane_view_get_adjustment (lanes);
  GtkWidget *scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, adjustment);
  GtkWidget *overlay = gtk_overlay_new ();

  gtk_widget_set_halign (scrollbar, GTK_ALIGN_END);
  gtk_widget_add_css_class (scrollbar, "overlay-indicator");
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (update_scrollbar), scrollbar,
                           G_CONNECT_SWAPPED);

  /* Time runs to the right in every language, and the scrollbar stays at its end. */
  gtk_widget_set_direction (overlay, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (scrollbar, GTK_TEXT_DIR_LTR);
  gtk_overlay_set_child (GTK_OVERLAY (overlay), GTK_WIDGET (lanes));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), scrollbar);
  gtk_widget_set_vexpand (overlay, TRUE);
  return overlay;
}

GtkWidget *
thr_graph_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrGraph *self = g_object_new (THR_TYPE_GRAPH, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  self->catalog = thr_lane_catalog_new (document);
  self->ruler = thr_ruler_new (document, view_state);
  self->lanes = THR_LANE_VIEW (thr_lane_view_new (document, view_state, self->catalog));

  gtk_box_append (GTK_BOX (self->box), thr_overview_new (document, view_state));
  gtk_box_append (GTK_BOX (self->box), self->ruler);
  gtk_box_append (GTK_BOX (self->box), add_scrollbar (self->lanes));

  thr_graph_follow_lanes (self);
  thr_graph_bind_keys (self);
  return GTK_WIDGET (self);
}

ThrLaneCatalog *
thr_graph_get_catalog (ThrGraph *self)
{
  return self->catalog;
}

void
thr_graph_set_follows_selection (ThrGraph *self, gboolean follows)
{
  thr_lane_view_set_follows_selection (self->lanes, follows);
}

void
thr_graph_get_picture_size (ThrGraph *self, int *width, int *height)
{
  *width = gtk_widget_get_width (self->ruler);
  *height = gtk_widget_get_height (self->ruler) + gtk_widget_get_height (GTK_WIDGET (self->lanes));
}

void
thr_graph_draw (ThrGraph *self, cairo_t *cr)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  GTK_WIDGET_GET_CLASS (self->ruler)->snapshot (self->ruler, snapshot);
  thr_snapshot_free_to_cairo (snapshot, cr);

  cairo_save (cr);
  cairo_translate (cr, 0, gtk_widget_get_height (self->ruler));
  thr_lane_view_export (self->lanes, cr);
  cairo_restore (cr);
}
