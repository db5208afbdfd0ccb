/* Zooming and panning by wheel, touchpad and pinch. */

#include "ui/graph/navigation.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.4
#define PIXELS_PER_NOTCH 60

typedef struct
{
  GtkWidget *widget;
  ThrViewState *state;
  GtkAdjustment *vertical;
  double pointer_x;
  double pinch_scale; /* that has been applied so far */
} Navigation;

static ThrTimeAxis
get_axis (const Navigation *self)
{
  return thr_time_axis_for_view (self->state, gtk_widget_get_width (self->widget));
}

static void
zoom_about (const Navigation *self, double factor, double x)
{
  ThrTimeAxis axis = get_axis (self);

  thr_view_state_zoom (self->state, factor, thr_time_axis_get_time (&axis, x));
}

static void
pan (const Navigation *self, double pixels)
{
  ThrTimeAxis axis = get_axis (self);
  ThrTime distance = thr_time_axis_get_duration (&axis, pixels);

  /* Fully zoomed in, a notch is less than a nanosecond. */
  if (distance == 0 && fabs (pixels) >= PIXELS_PER_NOTCH)
    distance = pixels < 0 ? -1 : 1;
  thr_view_state_pan (self->state, distance);
}

static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, Navigation *self)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double unit =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? PIXELS_PER_NOTCH : 2;

  if (modifiers & GDK_SHIFT_MASK)
    pan (self, (dx + dy) * unit);
  else if (fabs (dx) > fabs (dy))
    pan (self, dx * unit);
  else if (modifiers & GDK_CONTROL_MASK || self->vertical == NULL)
    zoom_about (self, pow (ZOOM_PER_NOTCH, dy * unit / PIXELS_PER_NOTCH), self->pointer_x);
  else
    gtk_adjustment_set_value (self->vertical, gtk_adjustment_get_value (self->vertical) + dy * unit);
  return GDK_EVENT_STOP;
}

static void
on_motion (Navigation *self, double x, double y)
{
  self->pointer_x = x;
}

static void
on_pinch_begun (GtkGesture *gesture, GdkEventSequence *sequence, Navigation *self)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinched (GtkGesture *gesture, double scale, Navigation *self)
{
  double x, y;

  if (scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;
  zoom_about (self, self->pinch_scale / scale, x);
  self->pinch_scale = scale;
}

void
thr_navigation_attach (GtkWidget *widget, ThrViewState *state, GtkAdjustment *vertical)
{
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  Navigation *self = g_new (Navigation, 1);

  *self = (Navigation){ widget, state, vertical, .pinch_scale = 1 };
  g_object_set_data_full (G_OBJECT (widget), "thr-navigation", self, g_free);

  g_signal_connect (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect (pinch, "begin", G_CALLBACK (on_pinch_begun), self);
  g_signal_connect (pinch, "scale-changed", G_CALLBACK (on_pinched), self);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
}
