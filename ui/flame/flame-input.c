/* The pointer and the keys of a flame graph. */

#include "ui/flame/flame-view-private.h"

#define ROWS_PER_SCROLL_STEP 3

static void
on_motion (ThrFlameView *self, double x, double y)
{
  /* GTK repeats the last motion after a layout, which would bring back a card that a key has hidden. */
  self->has_pointer |= x != self->pointer_x || y != self->pointer_y;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   thr_flame_view_pick (self, x, y) != NULL ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
hide_card (ThrFlameView *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_pressed (ThrFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const ThrFlameBox *box = thr_flame_view_pick (self, x, y);
  guint button = gtk_gesture_single_get_current_button (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (box != NULL && button == GDK_BUTTON_PRIMARY)
    thr_flame_view_zoom (self, box->node);
  else if (box != NULL && button == GDK_BUTTON_SECONDARY)
    {
      thr_flame_view_select (self, box);
      hide_card (self);
      g_signal_emit_by_name (self, "menu-wanted", x, y);
    }
}

static gboolean
on_scroll (ThrFlameView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  gtk_adjustment_set_value (self->adjustment,
                            gtk_adjustment_get_value (self->adjustment)
                                + dy * (is_wheel ? ROWS_PER_SCROLL_STEP * THR_FLAME_ROW_HEIGHT : 1));
  return GDK_EVENT_STOP;
}

/* The rest are for keys. Each is given the selected frame. */

static void
select_node (ThrFlameView *self, ThrNodeId node)
{
  const ThrFlameBox *box = thr_flame_layout_find_node (self->layout, node);

  if (box != NULL)
    thr_flame_view_select (self, box);
}

/* A function that was chosen in the table stands for its first frame. */
static const ThrFlameBox *
find_selected_box (ThrFlameView *self)
{
  for (guint i = 0; i < self->layout->boxes->len; i++)
    {
      const ThrFlameBox *box = &g_array_index (self->layout->boxes, ThrFlameBox, i);

      if (self->selected_node != THR_NODE_NONE
              ? box->node == self->selected_node
              : self->scene.tree->nodes[box->node].frame == self->selected_frame)
        return box;
    }
  return thr_flame_layout_find_node (self->layout, self->scene.focus);
}

static void
go_left (ThrFlameView *self, const ThrFlameBox *box)
{
  if (box->row > 0 && box[-1].row == box->row)
    thr_flame_view_select (self, box - 1);
}

static void
go_right (ThrFlameView *self, const ThrFlameBox *box)
{
  const GArray *boxes = self->layout->boxes;

  if (box != &g_array_index (boxes, ThrFlameBox, boxes->len - 1) && box[1].row == box->row)
    thr_flame_view_select (self, box + 1);
}

static void
go_to_parent (ThrFlameView *self, const ThrFlameBox *box)
{
  select_node (self, self->scene.tree->nodes[box->node].parent);
}

/* The heaviest, or the only one that is left on the way to the frame that was zoomed to. */
static void
go_to_child (ThrFlameView *self, const ThrFlameBox *box)
{
  select_node (self,
               box->node < self->scene.focus ? box[1].node : self->scene.tree->nodes[box->node].first_child);
}

static void
go_up (ThrFlameView *self, const ThrFlameBox *box)
{
  (self->scene.is_icicle ? go_to_parent : go_to_child) (self, box);
}

static void
go_down (ThrFlameView *self, const ThrFlameBox *box)
{
  (self->scene.is_icicle ? go_to_child : go_to_parent) (self, box);
}

static void
zoom_in (ThrFlameView *self, const ThrFlameBox *box)
{
  thr_flame_view_zoom (self, box->node);
}

static void
zoom_out (ThrFlameView *self, const ThrFlameBox *box)
{
  if (self->scene.focus != THR_NODE_ROOT)
    thr_flame_view_zoom (self, self->scene.tree->nodes[self->scene.focus].parent);
}

static void
reset_zoom (ThrFlameView *self, const ThrFlameBox *box)
{
  thr_flame_view_zoom (self, THR_NODE_ROOT);
}

static void
open_menu (ThrFlameView *self, const ThrFlameBox *box)
{
  ThrBox place = thr_flame_view_place (self, box);

  g_signal_emit_by_name (self, "menu-wanted", place.x + place.width / 2, place.y + place.height);
}

typedef struct
{
  const char *trigger;
  void (*handle) (ThrFlameView *self, const ThrFlameBox *box); /* or else */
  const char *action;
} Key;

static const Key keys[] = {
  { "Left", go_left },
  { "Right", go_right },
  { "Up", go_up },
  { "Down", go_down },
  { "Return|KP_Enter", zoom_in },
  { "BackSpace", zoom_out },
  { "Escape|Home", reset_zoom },
  { "Menu|<Shift>F10", open_menu },
  { "l", .action = "win.flame-show-entries" },
  { "<Control>c", .action = "win.flame-copy-name" },
};

static gboolean
on_key (GtkWidget *widget, GVariant *arguments, gpointer key)
{
  ThrFlameView *self = THR_FLAME_VIEW (widget);

  if (self->layout == NULL)
    return FALSE;

  hide_card (self);
  ((const Key *) key)->handle (self, find_selected_box (self));
  return TRUE;
}

static GtkEventController *
create_shortcuts (void)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (const Key *key = keys; key < keys + G_N_ELEMENTS (keys); key++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (key->trigger),
                          key->handle != NULL ? gtk_callback_action_new (on_key, (gpointer) key, NULL)
                                              : gtk_named_action_new (key->action)));
  return controller;
}

void
thr_flame_view_add_controllers (ThrFlameView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkWidget *widget = GTK_WIDGET (self);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (hide_card), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);

  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, create_shortcuts ());
}
