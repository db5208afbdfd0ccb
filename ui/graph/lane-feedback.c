/* Draws the lane view's answers to the pointer and the keyboard. */

#include "ui/graph/card.h"
#include "ui/graph/lane-view-private.h"
#include "ui/graph/shapes.h"
#include "ui/row-items.h"
#include "ui/short-text.h"

#include <math.h>

#define BUTTON_SIZE 22

static ThrBox
get_button_box (const ThrRow *row, ThrLaneButton button)
{
  ThrBox title = thr_row_get_title_box (row);

  /* The pin is in the margin, where it can stay while the lane is pinned. */
  return (ThrBox){ button == THR_LANE_BUTTON_PIN ? 2 : THR_HEADER_WIDTH - BUTTON_SIZE - 4,
                   title.y + (int) ((title.height - BUTTON_SIZE) / 2.0), BUTTON_SIZE, BUTTON_SIZE };
}

ThrLaneButton
thr_lane_view_find_button (const ThrRow *row, double x, double y)
{
  if (row->lane == NULL || thr_lane_is_group (row->lane))
    return THR_LANE_BUTTON_NONE;

  for (ThrLaneButton button = 0; button < THR_LANE_BUTTON_NONE; button++)
    {
      ThrBox box = get_button_box (row, button);

      if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)
        return button;
    }
  return THR_LANE_BUTTON_NONE;
}

static void
trace_pin (cairo_t *cr, gboolean filled)
{
  cairo_move_to (cr, -2.5, -5);
  cairo_line_to (cr, 2.5, -5);
  cairo_line_to (cr, 2.5, -1);
  cairo_line_to (cr, 4, 1.5);
  cairo_line_to (cr, -4, 1.5);
  cairo_line_to (cr, -2.5, -1);
  cairo_close_path (cr);
  if (filled)
    cairo_fill_preserve (cr);
  cairo_move_to (cr, 0, 1.5);
  cairo_line_to (cr, 0, 6);
}

static void
draw_button (GtkSnapshot *snapshot, const ThrRow *row, ThrLaneButton button, gboolean lit)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrBox box = get_button_box (row, button);
  cairo_t *cr;

  thr_snapshot_fill_rounded (snapshot, box, 5, lit ? palette->separator : palette->background);
  cr = thr_snapshot_begin_cairo (snapshot, box, lit ? palette->text : palette->dim_text);
  cairo_translate (cr, box.x + BUTTON_SIZE / 2.0, box.y + BUTTON_SIZE / 2.0);
  if (button == THR_LANE_BUTTON_PIN)
    trace_pin (cr, row->lane->pinned);
  else
    for (int side = -1; side <= 1; side += 2)
      {
        cairo_move_to (cr, -3.5, 3.5 * side);
        cairo_line_to (cr, 3.5, -3.5 * side);
      }
  cairo_set_line_width (cr, 1.3);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
draw_pins (ThrLaneView *self, GtkSnapshot *snapshot)
{
  GPtrArray *pinned = thr_lane_model_get_pinned (self->model);

  for (guint i = 0; i < pinned->len; i++)
    {
      ThrRow row = thr_lane_view_get_row (self, pinned->pdata[i]);

      if (row.lane != NULL && row.y + row.height > 0 && row.y < gtk_widget_get_height (GTK_WIDGET (self)))
        draw_button (snapshot, &row, THR_LANE_BUTTON_PIN, FALSE);
    }
}

/* Spells out a name that the header has cut short. */
static void
draw_full_name (ThrLaneView *self, GtkSnapshot *snapshot, ThrLane *lane, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_hit_new (lane, thr_document_get_trace (self->document)->time_unit);
  g_autoptr (GString) names = g_string_new (lane->title);
  g_autoptr (PangoLayout) layout = NULL;
  int width;

  g_string_append_printf (names, " %s", lane->subtitle != NULL ? lane->subtitle : "");
  thr_string_shorten (names, THR_HEADER_WIDTH);
  layout =
      thr_text_layout_new (gtk_widget_get_pango_context (GTK_WIDGET (self)), names->str, THR_TEXT_NORMAL);
  pango_layout_get_pixel_size (layout, &width, NULL);
  if (THR_LANE_INDENT + width <= THR_HEADER_WIDTH - BUTTON_SIZE)
    return;

  hit->title = g_strdup (lane->title);
  hit->subtitle = g_strdup (lane->subtitle);
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, x, y);
}

static void
draw_header_hover (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrRow row = thr_lane_view_find_row (self, self->pointer_y);
  ThrLaneButton lit = thr_lane_view_find_button (&row, self->pointer_x, self->pointer_y);

  if (row.lane == NULL || thr_lane_is_group (row.lane))
    return;

  thr_lane_view_push_lane_clip (self, snapshot, row.lane, 0);
  for (ThrLaneButton button = 0; button < THR_LANE_BUTTON_NONE; button++)
    draw_button (snapshot, &row, button, button == lit);
  gtk_snapshot_pop (snapshot);
  draw_full_name (self, snapshot, row.lane, self->pointer_x, self->pointer_y);
}

static void
draw_hover (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrPalette *palette = thr_palette_get ();
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, self->pointer_x, self->pointer_y);

  if (hit->title == NULL)
    return;

  if (thr_hit_has_bar (hit))
    thr_lane_view_outline_bar (self, snapshot, hit, 1, thr_colour_with_alpha (palette->text, 0x90));
  if (hit->has_point)
    thr_snapshot_fill_rounded (snapshot,
                               (ThrBox){ floor (self->pointer_x) - 3,
                                         thr_lane_view_get_row (self, hit->lane).y + hit->point_y - 3, 7, 7 },
                               4, palette->counter);
  thr_card_draw (GTK_WIDGET (self), snapshot, thr_document_get_trace (self->document), hit, self->pointer_x,
                 self->pointer_y);
}

static void
draw_zoom_range (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  double left = MAX (MIN (self->drag.start_x, self->pointer_x), axis.left);
  double right = CLAMP (MAX (self->drag.start_x, self->pointer_x), left, axis.left + axis.width);
  g_autoptr (ThrHit) hit = thr_hit_new (NULL, thr_document_get_trace (self->document)->time_unit);

  thr_lane_view_draw_interval (self, snapshot, left, right, 0x38);
  hit->title = thr_time_format_duration (hit->time_unit, thr_time_axis_get_duration (&axis, right - left));
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, self->pointer_x, self->pointer_y);
}

/* A line where the dragged lane would land. */
static void
draw_drop_place (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrPalette *palette = thr_palette_get ();
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  ThrRow source = thr_lane_view_get_row (self, self->drag.row.lane);
  ThrRow target = thr_lane_view_get_row (self, self->drag.target);
  int y = target.y;

  thr_snapshot_fill (snapshot, (ThrBox){ 0, source.y, width, source.height },
                     thr_colour_with_alpha (palette->accent, 0x28));
  if (target.lane == NULL)
    return;

  if (target.y > source.y)
    for (ThrRow row = target;
         row.lane != NULL && (row.lane == target.lane || row.lane->parent == target.lane);
         row = thr_lane_view_find_row (self, y))
      y = row.y + row.height;
  thr_snapshot_fill (snapshot, (ThrBox){ 0, y - 1, width, 2 }, palette->accent);
}

static void
draw_focus (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrColour colour = thr_palette_get ()->focus;
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  ThrRow row = thr_lane_view_get_row (self, self->current);
  ThrStrip strip;

  if (!thr_lane_view_shows_lane (self, row.lane))
    {
      thr_snapshot_outline (snapshot, (ThrBox){ 0, 0, viewport.width, viewport.height }, 0, 2, colour);
      return;
    }
  thr_lane_view_push_lane_clip (self, snapshot, row.lane, 0);
  thr_snapshot_outline (snapshot, (ThrBox){ 1, row.y, THR_HEADER_WIDTH - 3, row.height - 1 }, 5, 2, colour);
  if (thr_lane_view_get_strip (self, &strip) && row.lane->class->get_strip != NULL)
    thr_snapshot_fill (snapshot, (ThrBox){ THR_HEADER_WIDTH - 8, row.y + strip.top, 6, strip.height },
                       colour);
  gtk_snapshot_pop (snapshot);
}

/* What hovering would tell, unless the details pane tells it. */
static void
draw_keyboard_card (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrRow row = thr_lane_view_get_row (self, self->current);
  double x, y;

  if (thr_lane_view_get_picked_point (self, &x, &y))
    {
      if (!thr_hit_has_bar (self->picked))
        thr_card_draw (GTK_WIDGET (self), snapshot, thr_document_get_trace (self->document), self->picked, x,
                       y);
    }
  else if (thr_lane_view_shows_lane (self, row.lane) && !thr_lane_is_group (row.lane))
    draw_full_name (self, snapshot, row.lane, THR_LANE_INDENT, row.y + row.height - THR_LANE_MIN_HEIGHT);
}

void
thr_lane_view_draw_feedback (ThrLaneView *self, GtkSnapshot *snapshot)
{
  draw_pins (self, snapshot);
  /* GTK stops showing the focus after a few seconds, but Delete would still remove that lane. */
  if (thr_widget_shows_focus (GTK_WIDGET (self))
      || (thr_widget_holds_focus (GTK_WIDGET (self)) && !self->has_pointer
          && thr_lane_view_shows_lane (self, self->current)))
    draw_focus (self, snapshot);

  if (self->drag.has_moved)
    {
      if (self->drag.kind == THR_DRAG_ZOOM)
        draw_zoom_range (self, snapshot);
      else if (self->drag.kind == THR_DRAG_REORDER)
        draw_drop_place (self, snapshot);
    }
  else if (self->has_pointer && self->pointer_x < THR_HEADER_WIDTH)
    draw_header_hover (self, snapshot);
  else if (self->has_pointer)
    draw_hover (self, snapshot);
  else if (thr_widget_shows_focus (GTK_WIDGET (self)))
    draw_keyboard_card (self, snapshot);
}
