/* Turns the pointer's clicks and drags on the lane view into changes. */

#include "ui/graph/lane-view-private.h"
#include "ui/graph/markers.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define GRIP_REACH 3

static ThrDragKind
choose_drag (ThrLaneView *self, double x, double y, GdkModifierType modifiers, ThrDrag *drag)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  drag->row = thr_lane_view_find_row (self, y);
  drag->marker = thr_markers_find (self->state, &axis, x, GRIP_REACH);

  if (x < axis.left && drag->row.lane != NULL)
    {
      gboolean on_edge = y >= drag->row.y + drag->row.height - GRIP_REACH - 1;

      return on_edge && !thr_lane_is_group (drag->row.lane) ? THR_DRAG_RESIZE : THR_DRAG_REORDER;
    }
  if (modifiers & GDK_SHIFT_MASK)
    return THR_DRAG_ZOOM;
  if (modifiers & GDK_CONTROL_MASK)
    return THR_DRAG_MEASURE;
  return drag->marker != THR_N_MARKERS ? THR_DRAG_MARKER : THR_DRAG_PAN;
}

static void
drag_pan (ThrLaneView *self, double x, double y)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  thr_view_state_pan (self->state, self->drag.start_from - axis.from
                                       + thr_time_axis_get_duration (&axis, self->drag.start_x - x));
  gtk_adjustment_set_value (self->adjustment, self->drag.start_scroll + self->drag.start_y - y);
}

static void
drag_measure (ThrLaneView *self, double x, double y)
{
  thr_markers_set_interval (self->state, thr_lane_view_snap (self, self->drag.start_x, self->drag.start_y),
                            thr_lane_view_snap (self, x, y));
}

static void
drag_marker (ThrLaneView *self, double x, double y)
{
  thr_view_state_set_marker (self->state, self->drag.marker, thr_lane_view_snap (self, x, y));
}

static void
drag_resize (ThrLaneView *self, double x, double y)
{
  int height = self->drag.row.height + (int) (y - self->drag.start_y);

  thr_lane_model_set_height (self->model, self->drag.row.lane, MAX (height, THR_LANE_MIN_HEIGHT));
}

static void
drag_reorder (ThrLaneView *self, double x, double y)
{
  const ThrLane *lane = self->drag.row.lane;
  ThrLane *target = thr_lane_view_find_row (self, y).lane;

  /* To a top-level lane or a group, a lane in a group stands for that group. */
  if (target != NULL && !target->pinned && lane->parent == NULL && target->parent != NULL)
    target = target->parent;

  if (target == lane)
    self->drag.target = NULL;
  else if (target != NULL && target->pinned == lane->pinned
           && (lane->pinned || target->parent == lane->parent))
    self->drag.target = target;
}

static void
finish_zoom (ThrLaneView *self, double x, double y)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrTime from = thr_time_axis_get_time (&axis, MIN (self->drag.start_x, x));
  ThrTime to = thr_time_axis_get_time (&axis, MAX (self->drag.start_x, x));

  if (from < to)
    thr_view_state_set_range (self->state, from, to);
}

static void
finish_reorder (ThrLaneView *self, double x, double y)
{
  if (self->drag.target != NULL)
    thr_lane_model_move (self->model, self->drag.row.lane, self->drag.target);
}

static const struct
{
  const char *resting_cursor, *moving_cursor;
  void (*update) (ThrLaneView *self, double x, double y);
  void (*finish) (ThrLaneView *self, double x, double y);
} drags[] = {
  [THR_DRAG_PAN] = { NULL, "grabbing", drag_pan },
  [THR_DRAG_ZOOM] = { NULL, "crosshair", NULL, finish_zoom },
  [THR_DRAG_MEASURE] = { NULL, "crosshair", drag_measure },
  [THR_DRAG_MARKER] = { "ew-resize", "ew-resize", drag_marker },
  [THR_DRAG_RESIZE] = { "ns-resize", "ns-resize", drag_resize },
  [THR_DRAG_REORDER] = { NULL, "grabbing", drag_reorder, finish_reorder },
};

static void
click (ThrLaneView *self, double x, double y)
{
  ThrRow row = thr_lane_view_find_row (self, y);
  ThrLaneButton button = thr_lane_view_find_button (&row, x, y);

  thr_lane_view_choose_lane (self, row.lane);
  if (button == THR_LANE_BUTTON_REMOVE)
    thr_lane_model_set_shown (self->model, row.lane, FALSE);
  else if (button == THR_LANE_BUTTON_PIN)
    thr_lane_model_set_pinned (self->model, row.lane, !row.lane->pinned);
  else if (row.lane != NULL && thr_lane_is_group (row.lane))
    thr_lane_model_set_collapsed (self->model, row.lane, !row.lane->collapsed);
  else if (x >= THR_HEADER_WIDTH)
    thr_lane_view_select_point (self, x, y);
}

static void
on_drag_begun (ThrLaneView *self, double x, double y, GtkEventController *gesture)
{
  ThrDrag *drag = &self->drag;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  *drag = (ThrDrag){
    .start_x = x,
    .start_y = y,
    .start_from = thr_lane_view_get_axis (self).from,
    .start_scroll = gtk_adjustment_get_value (self->adjustment),
  };
  drag->kind = choose_drag (self, x, y, gtk_event_controller_get_current_event_state (gesture), drag);
}

static void
on_dragged (ThrLaneView *self, double dx, double dy)
{
  ThrDrag *drag = &self->drag;

  self->pointer_x = drag->start_x + dx;
  self->pointer_y = drag->start_y + dy;
  if (drag->kind == THR_DRAG_NONE || (!drag->has_moved && hypot (dx, dy) < DRAG_THRESHOLD))
    return;

  if (!drag->has_moved)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), drags[drag->kind].moving_cursor);
  drag->has_moved = TRUE;
  if (drags[drag->kind].update != NULL)
    drags[drag->kind].update (self, self->pointer_x, self->pointer_y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
stop_drag (ThrLaneView *self)
{
  self->drag = (ThrDrag){ THR_DRAG_NONE };
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_ended (ThrLaneView *self, double dx, double dy)
{
  const ThrDrag *drag = &self->drag;

  if (drag->kind != THR_DRAG_NONE && !drag->has_moved)
    click (self, drag->start_x, drag->start_y);
  else if (drags[drag->kind].finish != NULL)
    drags[drag->kind].finish (self, drag->start_x + dx, drag->start_y + dy);
  stop_drag (self);
}

static void
double_click (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);

  if (x < THR_HEADER_WIDTH && hit->lane != NULL && hit->lane == self->current
      && !thr_lane_is_group (hit->lane))
    thr_lane_model_toggle_height (self->model, hit->lane);
  else if (thr_hit_has_bar (hit))
    thr_view_state_frame (self->state, hit->start, hit->end);
  else
    return;

  /* Else the release would be a click on whatever has moved under the pointer. */
  stop_drag (self);
}

static void
open_menu (ThrLaneView *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  stop_drag (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  thr_lane_view_popup_menu_at (self, x, y);
}

static void
on_pressed (ThrLaneView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));

  if (button == GDK_BUTTON_SECONDARY)
    open_menu (self, x, y, gesture);
  else if (button == GDK_BUTTON_PRIMARY && n_presses == 2)
    double_click (self, x, y);
}

static void
on_motion (ThrLaneView *self, double x, double y)
{
  ThrDrag drag;

  /* GTK repeats the last motion after a layout, which would undo a key's taking over. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;

  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  if (!self->drag.has_moved)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                     drags[choose_drag (self, x, y, 0, &drag)].resting_cursor);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (ThrLaneView *self)
{
  self->has_pointer = FALSE;
  self->pointer_x = -1;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
thr_lane_view_follow_pointer (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *press = gtk_gesture_click_new ();
  GtkGesture *hold = gtk_gesture_long_press_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (press), 0);
  gtk_gesture_single_set_touch_only (GTK_GESTURE_SINGLE (hold), TRUE);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (press, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (hold, "pressed", G_CALLBACK (open_menu), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_ended), self);
  g_signal_connect_swapped (drag, "cancel", G_CALLBACK (stop_drag), self);

  /* The last added is the first to run, and a double click must follow the drag's start. */
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (press));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (hold));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}
