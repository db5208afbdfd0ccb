/* The state of a flame graph on screen: its layout, scrolling, zoom and selection. */

#include "ui/flame/flame-view-private.h"
#include "ui/short-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_FRAME_WIDTH 0.5
#define MIN_WIDTH 160
#define MIN_ROWS 2
#define MAX_DESCRIPTION_BYTES 1000

G_DEFINE_FINAL_TYPE (ThrFlameView, thr_flame_view, GTK_TYPE_WIDGET)

static void
repaint (ThrFlameView *self)
{
  g_clear_object (&self->picture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The scroll bar counts from the top, but an upright graph stands on the bottom. */
static void
on_scrolled (ThrFlameView *self)
{
  double value = gtk_adjustment_get_value (self->adjustment);
  double range =
      gtk_adjustment_get_upper (self->adjustment) - gtk_adjustment_get_page_size (self->adjustment);

  self->scroll = round (self->scene.is_icicle ? value : range - value);
  repaint (self);
}

static void
set_scroll (ThrFlameView *self, double scroll, int height)
{
  double n_rows = self->layout != NULL ? self->layout->n_rows : 0;
  double range = MAX (n_rows * THR_FLAME_ROW_HEIGHT + 2 * THR_FLAME_MARGIN - height, 0);

  scroll = CLAMP (scroll, 0, range);
  gtk_adjustment_configure (self->adjustment, self->scene.is_icicle ? scroll : range - scroll, 0,
                            range + height, THR_FLAME_ROW_HEIGHT, 0.9 * height, height);
  on_scrolled (self);
}

static void
lay_out (ThrFlameView *self)
{
  g_clear_pointer (&self->layout, thr_flame_layout_free);
  if (self->scene.tree != NULL && self->layout_width > 0)
    self->layout =
        thr_flame_layout_new (self->scene.tree, self->scene.focus, self->layout_width, MIN_FRAME_WIDTH);
  set_scroll (self, self->scroll, gtk_widget_get_height (GTK_WIDGET (self)));
}

ThrBox
thr_flame_view_place (ThrFlameView *self, const ThrFlameBox *box)
{
  double from_edge = THR_FLAME_MARGIN + (double) box->row * THR_FLAME_ROW_HEIGHT - self->scroll;
  double left = round (box->x), right = round (box->x + box->width);

  return (ThrBox){
    THR_FLAME_MARGIN + left,
    self->scene.is_icicle ? from_edge
                          : gtk_widget_get_height (GTK_WIDGET (self)) - from_edge - THR_FLAME_ROW_HEIGHT,
    MAX (right - left - 1, 1),
    THR_FLAME_ROW_HEIGHT - 1,
  };
}

const ThrFlameBox *
thr_flame_view_pick (ThrFlameView *self, double x, double y)
{
  double from_edge = self->scene.is_icicle ? y : gtk_widget_get_height (GTK_WIDGET (self)) - y;
  double row = (from_edge + self->scroll - THR_FLAME_MARGIN) / THR_FLAME_ROW_HEIGHT;

  if (self->layout == NULL || row < 0)
    return NULL;
  return thr_flame_layout_find (self->layout, (guint32) row, x - THR_FLAME_MARGIN);
}

/* In its name, since a screen reader speaks a change of that. */
static void
describe_selection (ThrFlameView *self, const char *description)
{
  g_autoptr (GString) text = g_string_new (description);
  g_autofree char *name = NULL;

  g_string_replace (text, "\n", ", ", 0);
  thr_string_shorten (text, MAX_DESCRIPTION_BYTES);
  /* Translators: %s describes the selected frame. */
  name = g_strdup_printf (_ ("Flame graph: %s"), text->str);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
set_selection (ThrFlameView *self, ThrNodeId node)
{
  g_autofree char *description = thr_flame_describe (&self->scene, node);

  self->selected_node = node;
  self->selected_frame = self->scene.tree->nodes[node].frame;
  describe_selection (self, description);
  repaint (self);
  g_signal_emit_by_name (self, "selection-changed");
}

void
thr_flame_view_select (ThrFlameView *self, const ThrFlameBox *box)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  double start = (double) box->row * THR_FLAME_ROW_HEIGHT;
  double least = start + THR_FLAME_ROW_HEIGHT + 2 * THR_FLAME_MARGIN - height;

  set_scroll (self, MIN (MAX (self->scroll, least), start), height);
  set_selection (self, box->node);
}

void
thr_flame_view_zoom (ThrFlameView *self, ThrNodeId node)
{
  if (self->scene.tree == NULL)
    return;

  self->scene.focus = node;
  lay_out (self);
  if (self->layout != NULL)
    thr_flame_view_select (self, thr_flame_layout_find_node (self->layout, node));
  else
    set_selection (self, node);
}

static ThrNodeId
carry_over (const ThrFlameResult *old, const ThrFlameResult *new, ThrNodeId node)
{
  if (old == NULL || node == THR_NODE_NONE || old->request.is_reversed != new->request.is_reversed)
    return THR_NODE_ROOT;
  return thr_call_tree_find_counterpart (new->tree, old->tree, node);
}

void
thr_flame_view_set_result (ThrFlameView *self, ThrFlameResult *result)
{
  g_autoptr (ThrFlameResult) old = g_steal_pointer (&self->result);

  self->result = thr_flame_result_ref (result);
  self->scene.matches = result->matches;
  if (self->scene.tree == result->tree)
    {
      repaint (self);
      return;
    }

  self->scene.tree = result->tree;
  self->scene.is_reversed = result->request.is_reversed;
  self->scene.is_time = result->request.source->is_time;
  self->scene.focus = carry_over (old, result, self->scene.focus);
  if (self->scene.focus == THR_NODE_ROOT)
    self->scroll = 0;
  lay_out (self);
  set_selection (self, carry_over (old, result, self->selected_node));
}

void
thr_flame_view_set_icicle (ThrFlameView *self, gboolean is_icicle)
{
  self->scene.is_icicle = is_icicle;
  set_scroll (self, self->scroll, gtk_widget_get_height (GTK_WIDGET (self)));
}

const ThrFlameScene *
thr_flame_view_get_scene (ThrFlameView *self)
{
  return &self->scene;
}

GtkAdjustment *
thr_flame_view_get_adjustment (ThrFlameView *self)
{
  return self->adjustment;
}

ThrNodeId
thr_flame_view_get_selected_node (ThrFlameView *self)
{
  return self->selected_node;
}

ThrFrameId
thr_flame_view_get_selected_frame (ThrFlameView *self)
{
  return self->selected_frame;
}

void
thr_flame_view_select_function (ThrFlameView *self, ThrFrameId frame)
{
  g_autofree char *name =
      thr_text_to_printable (g_array_index (self->scene.tree->frames, ThrCallFrame, frame).name);

  describe_selection (self, name);
  self->selected_node = THR_NODE_NONE;
  self->selected_frame = frame;
  repaint (self);
}

static void
thr_flame_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  ThrFlameView *self = THR_FLAME_VIEW (widget);

  if (self->layout_width == width - 2 * THR_FLAME_MARGIN)
    set_scroll (self, self->scroll, height);
  else
    {
      self->layout_width = width - 2 * THR_FLAME_MARGIN;
      lay_out (self);
    }
}

static void
thr_flame_view_finalize (GObject *object)
{
  ThrFlameView *self = THR_FLAME_VIEW (object);

  g_clear_object (&self->picture);
  g_object_unref (self->adjustment);
  g_clear_pointer (&self->layout, thr_flame_layout_free);
  g_clear_pointer (&self->result, thr_flame_result_unref);

  G_OBJECT_CLASS (thr_flame_view_parent_class)->finalize (object);
}

static void
thr_flame_view_class_init (ThrFlameViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_flame_view_finalize;
  widget_class->size_allocate = thr_flame_view_size_allocate;
  widget_class->snapshot = thr_flame_view_snapshot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  g_signal_new ("selection-changed", THR_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  g_signal_new ("menu-wanted", THR_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
thr_flame_view_init (ThrFlameView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (on_scrolled), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (repaint), NULL);

  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_widget_set_size_request (widget, MIN_WIDTH, MIN_ROWS * THR_FLAME_ROW_HEIGHT);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Flame graph"),
                                  -1);
  thr_palette_follow (widget);
  thr_flame_view_add_controllers (self);
}
