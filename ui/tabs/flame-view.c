/* The widget that shows a flame graph: drawing, scrolling, zoom and selection. */

#include "ui/tabs/flame-view.h"

#include "core/base/shared.h"
#include "ui/graph/canvas.h"
#include "ui/graph/card.h"
#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Builds a flame graph's tree, functions and matches on a worker. */

static void
clear (gpointer data)
{
  ThrFlameResult *self = data;

  g_clear_pointer (&self->table, thr_table_unref);
  g_clear_error (&self->search_fault);
  g_clear_pointer (&self->matches, thr_flame_matches_unref);
  g_clear_pointer (&self->tree, thr_call_tree_unref);
  g_clear_pointer (&self->functions, g_array_unref);
  g_clear_pointer (&self->profile, thr_flame_profile_unref);

  g_free ((char *) self->request.search);
  g_ptr_array_unref (self->request.sources);
  g_clear_pointer (&self->request.tracks, thr_tracks_unref);
  thr_filter_unref (self->request.filter);
  thr_trace_unref (self->request.trace);
}

THR_DEFINE_SHARED (ThrFlameResult, thr_flame_result, clear)

static gboolean
has_same_stacks (const ThrFlameRequest *a, const ThrFlameRequest *b)
{
  return g_str_equal (a->source->name, b->source->name)
         && (a->source->kind == THR_FLAME_FOLDED
             || (a->filter == b->filter && a->from == b->from && a->to == b->to));
}

gboolean
thr_flame_result_answers (const ThrFlameResult *self, const ThrFlameRequest *request)
{
  return has_same_stacks (&self->request, request) && self->request.is_reversed == request->is_reversed
         && g_str_equal (self->request.search, request->search);
}

static gboolean
add_profile (ThrFlameResult *self, GCancellable *cancellable, GError **error)
{
  const ThrFlameRequest *request = &self->request;
  ThrFlameQuery query = { request->trace,  request->source, request->tracks,
                          request->filter, request->from,   request->to };

  self->profile = thr_flame_profile_new (&query, cancellable, error);
  if (self->profile != NULL)
    self->functions = thr_flame_list_functions (self->profile->tree);
  return self->profile != NULL;
}

static gboolean
add_tree (ThrFlameResult *self, GCancellable *cancellable, GError **error)
{
  self->tree = self->request.is_reversed ? thr_call_tree_reverse (self->profile->tree, cancellable, error)
                                         : thr_call_tree_ref (self->profile->tree);
  return self->tree != NULL;
}

gboolean
thr_flame_result_complete (gpointer data, ThrJob *job, GError **error)
{
  ThrFlameResult *self = data;
  const ThrFlameRequest *request = &self->request;
  GCancellable *cancellable = thr_job_get_cancellable (job);

  if ((self->profile == NULL && !add_profile (self, cancellable, error))
      || (self->tree == NULL && !add_tree (self, cancellable, error)))
    return FALSE;

  if (request->search[0] != '\0')
    self->matches =
        thr_flame_matches_new (self->profile->tree, request->search, cancellable, &self->search_fault);
  self->table = thr_flame_tabulate_functions (self->functions, self->profile->tree, request->source,
                                              request->trace->time_unit,
                                              self->matches != NULL ? self->matches->is_match : NULL, error);
  return self->table != NULL;
}

ThrFlameResult *
thr_flame_result_new (const ThrFlameRequest *request, ThrFlameResult *previous)
{
  ThrFlameResult *self = g_atomic_rc_box_new0 (ThrFlameResult);

  self->request = *request;
  self->request.search = g_strdup (request->search);
  g_ptr_array_ref (request->sources);
  thr_trace_ref (request->trace);
  thr_filter_ref (request->filter);
  if (request->tracks != NULL)
    thr_tracks_ref (request->tracks);

  if (previous != NULL && has_same_stacks (&previous->request, request))
    {
      self->profile = thr_flame_profile_ref (previous->profile);
      self->functions = g_array_ref (previous->functions);
      if (previous->request.is_reversed == request->is_reversed)
        self->tree = thr_call_tree_ref (previous->tree);
    }
  return self;
}

/* The view */

#define THR_FLAME_ROW_HEIGHT 19
#define THR_FLAME_MARGIN 6

struct _ThrFlameView
{
  GtkWidget parent_instance;

  ThrFlameResult *result;
  ThrFlameScene scene;
  ThrNodeId selected_node;
  ThrFrameId selected_frame;

  ThrFlameLayout *layout; /* NULL without a result, or before the first allocation */
  int layout_width;
  GtkAdjustment *adjustment;
  double scroll; /* how far the root's row is beyond its edge of the widget */

  GdkTexture *picture; /* of the frames on screen; NULL if it is out of date */
  const ThrPalette *picture_palette;

  gboolean has_pointer;
  double pointer_x, pointer_y;
};

/* Paints the rows that are on screen into one picture, and the pointer's card above that. */

#define RADIUS 2.5
#define MIN_ROUNDED_WIDTH 12
#define MIN_LABEL_WIDTH 26
#define TEXT_INSET 4
#define OPAQUE 0xff000000
#define DARK_STYLE_SHADE 0x26000000
#define CALLER_VEIL_ALPHA 0x60

static void
paint_label (ThrFlameView *self, ThrCanvas *canvas, ThrBox place, ThrNodeId node)
{
  g_autoptr (GString) label = g_string_new (NULL);

  thr_flame_append_label (&self->scene, node, label);
  thr_canvas_text (canvas,
                   (ThrBox){ place.x + TEXT_INSET, place.y, place.width - 2 * TEXT_INSET, place.height },
                   label->str, THR_TEXT_SMALL | (thr_flame_is_match (&self->scene, node) ? THR_TEXT_BOLD : 0),
                   OPAQUE | THR_FLAME_TEXT_COLOUR);
}

static void
paint_cue (ThrCanvas *canvas, ThrBox place, const ThrFlameCue *cue)
{
  if (cue->shape == THR_FLAME_HATCH)
    {
      thr_canvas_hatch (canvas, place, cue->colour);
      return;
    }

  if (cue->shape == THR_FLAME_BOTTOM_STRIPE)
    place.y += place.height - THR_FLAME_STRIPE_HEIGHT;
  place.height = THR_FLAME_STRIPE_HEIGHT;
  thr_canvas_fill (canvas, place, cue->colour);
}

static ThrBox
flame_view_place (ThrFlameView *self, const ThrFlameBox *box)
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

static void
paint_frame (ThrFlameView *self, ThrCanvas *canvas, const ThrPalette *palette, const ThrFlameBox *box)
{
  ThrBox place = flame_view_place (self, box);
  ThrColour colour = OPAQUE | thr_flame_get_colour (&self->scene, box->node);

  if (palette->dark)
    colour = thr_colour_over (DARK_STYLE_SHADE, colour);

  /* The callers of the frame that was zoomed to are wider than they look. Their ids are lower. */
  if (box->node < self->scene.focus)
    colour = thr_colour_over (thr_colour_with_alpha (0xffffff, CALLER_VEIL_ALPHA), colour);

  if (place.width >= MIN_ROUNDED_WIDTH)
    thr_canvas_fill_rounded (canvas, place, RADIUS, colour);
  else
    thr_canvas_fill (canvas, place, colour);

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    if (thr_flame_cues[i].applies (&self->scene, box->node))
      paint_cue (canvas, place, &thr_flame_cues[i]);
  if (place.width >= MIN_LABEL_WIDTH)
    paint_label (self, canvas, place, box->node);
}

/* As positions in the layout's boxes. */
static void
find_boxes_on_screen (ThrFlameView *self, guint *first, guint *end)
{
  double height = gtk_widget_get_height (GTK_WIDGET (self));

  *first = thr_flame_layout_seek (
      self->layout, (guint32) (MAX (self->scroll - THR_FLAME_MARGIN, 0) / THR_FLAME_ROW_HEIGHT), -1);
  *end = thr_flame_layout_seek (self->layout, (guint32) ((self->scroll + height) / THR_FLAME_ROW_HEIGHT) + 1,
                                -1);
}

static GdkTexture *
paint_picture (ThrFlameView *self, const ThrPalette *palette, guint first, guint end)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (ThrCanvas) canvas = thr_canvas_new_image (
      gtk_widget_get_pango_context (widget), gtk_widget_get_width (widget), gtk_widget_get_height (widget),
      gtk_widget_get_scale_factor (widget), palette->background);

  for (guint i = first; i < end; i++)
    paint_frame (self, canvas, palette, &g_array_index (self->layout->boxes, ThrFlameBox, i));
  return thr_canvas_to_texture (canvas);
}

static gboolean
is_selected (ThrFlameView *self, ThrNodeId node)
{
  if (self->selected_node == THR_NODE_NONE)
    return self->scene.tree->nodes[node].frame == self->selected_frame;
  return node == self->selected_node
         && (node != THR_NODE_ROOT || gtk_widget_has_visible_focus (GTK_WIDGET (self)));
}

static void
outline (ThrFlameView *self, GtkSnapshot *snapshot, const ThrFlameBox *box, float width, ThrColour colour)
{
  ThrBox place = flame_view_place (self, box);

  thr_snapshot_outline (snapshot, (ThrBox){ place.x - 1, place.y - 1, place.width + 2, place.height + 2 },
                        RADIUS + 1, width, colour);
}

static void
draw_card (ThrFlameView *self, GtkSnapshot *snapshot, ThrNodeId node)
{
  const ThrFlameScene *scene = &self->scene;
  g_autoptr (ThrHit) hit = thr_hit_new (NULL, THR_UNIT_NANOSECONDS);
  GString *name = g_string_new (NULL);

  thr_flame_append_name (scene, node, name);
  hit->title = g_string_free (name, FALSE);
  hit->subtitle = g_strdup (thr_flame_describe_kind (scene, node));
  thr_hit_add_fact (hit, _ ("Total"), thr_flame_format_weight (scene, scene->tree->weights[node].total));
  /* Translators: the weight of a frame without what it calls. */
  thr_hit_add_fact (hit, _ ("Self"),
                    thr_flame_format_weight (scene, thr_flame_get_self_weight (scene, node)));
  if (scene->tree->baseline != NULL)
    thr_hit_add_fact (hit, _ ("Change"), thr_flame_format_change (scene, node));
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, self->pointer_x, self->pointer_y);
}

/* NULL if there is no frame at that point. */
static const ThrFlameBox *
flame_view_pick (ThrFlameView *self, double x, double y)
{
  double from_edge = self->scene.is_icicle ? y : gtk_widget_get_height (GTK_WIDGET (self)) - y;
  double row = (from_edge + self->scroll - THR_FLAME_MARGIN) / THR_FLAME_ROW_HEIGHT;

  if (self->layout == NULL || row < 0)
    return NULL;
  return thr_flame_layout_find (self->layout, (guint32) row, x - THR_FLAME_MARGIN);
}

static void
flame_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrFlameView *self = THR_FLAME_VIEW (widget);
  const ThrPalette *palette = thr_palette_get ();
  gboolean has_focus = gtk_widget_has_visible_focus (widget);
  const ThrFlameBox *hovered;
  guint first, end;

  if (self->layout == NULL || gtk_widget_get_height (widget) <= 0)
    return;

  find_boxes_on_screen (self, &first, &end);
  if (self->picture == NULL || self->picture_palette != palette)
    {
      g_clear_object (&self->picture);
      self->picture = paint_picture (self, palette, first, end);
      self->picture_palette = palette;
    }
  gtk_snapshot_append_texture (
      snapshot, self->picture,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));

  for (guint i = first; i < end; i++)
    {
      const ThrFlameBox *box = &g_array_index (self->layout->boxes, ThrFlameBox, i);

      if (is_selected (self, box->node))
        outline (self, snapshot, box, has_focus ? 3 : 2, has_focus ? palette->accent : palette->text);
    }

  hovered = self->has_pointer ? flame_view_pick (self, self->pointer_x, self->pointer_y) : NULL;
  if (hovered != NULL)
    {
      outline (self, snapshot, hovered, 1, palette->text);
      draw_card (self, snapshot, hovered->node);
    }
}

/* The pointer and the keys of a flame graph. */

#define ROWS_PER_SCROLL_STEP 3

static void
on_motion (ThrFlameView *self, double x, double y)
{
  /* GTK repeats the last motion after a layout, which would bring back a card that a key has hidden. */
  self->has_pointer |= x != self->pointer_x || y != self->pointer_y;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   flame_view_pick (self, x, y) != NULL ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
hide_card (ThrFlameView *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void flame_view_select (ThrFlameView *self, const ThrFlameBox *box);

static void
on_pressed (ThrFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const ThrFlameBox *box = flame_view_pick (self, x, y);
  guint button = gtk_gesture_single_get_current_button (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (box != NULL && button == GDK_BUTTON_PRIMARY)
    thr_flame_view_zoom (self, box->node);
  else if (box != NULL && button == GDK_BUTTON_SECONDARY)
    {
      flame_view_select (self, box);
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
    flame_view_select (self, box);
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
    flame_view_select (self, box - 1);
}

static void
go_right (ThrFlameView *self, const ThrFlameBox *box)
{
  const GArray *boxes = self->layout->boxes;

  if (box != &g_array_index (boxes, ThrFlameBox, boxes->len - 1) && box[1].row == box->row)
    flame_view_select (self, box + 1);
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
  ThrBox place = flame_view_place (self, box);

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

static void
flame_view_add_controllers (ThrFlameView *self)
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
    self->layout = thr_flame_layout_new (&self->scene, self->layout_width, MIN_FRAME_WIDTH);
  set_scroll (self, self->scroll, gtk_widget_get_height (GTK_WIDGET (self)));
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

static void
flame_view_select (ThrFlameView *self, const ThrFlameBox *box)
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
    flame_view_select (self, thr_flame_layout_find_node (self->layout, node));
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

  if (result == NULL)
    {
      self->scene = (ThrFlameScene){ .is_icicle = self->scene.is_icicle,
                                     .is_heaviest_first = self->scene.is_heaviest_first };
      self->selected_node = THR_NODE_ROOT;
      lay_out (self);
      repaint (self);
      return;
    }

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
thr_flame_view_arrange (ThrFlameView *self, gboolean is_icicle, gboolean is_heaviest_first)
{
  self->scene.is_icicle = is_icicle;
  self->scene.is_heaviest_first = is_heaviest_first;
  lay_out (self);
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
  widget_class->snapshot = flame_view_snapshot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  thr_signal_new (class, "selection-changed", 0);
  thr_signal_new (class, "menu-wanted", 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
thr_flame_view_init (ThrFlameView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  thr_follow (self, self->adjustment, "value-changed", on_scrolled);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (repaint), NULL);

  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_widget_set_size_request (widget, MIN_WIDTH, MIN_ROWS * THR_FLAME_ROW_HEIGHT);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Flame graph"),
                                  -1);
  thr_palette_follow (widget);
  flame_view_add_controllers (self);
}
