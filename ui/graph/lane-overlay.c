/* Draws what changes more often than the lanes do: markers, the selection, the arrow
 * from a waker, and the answers to the pointer and the keyboard. */

#include "ui/graph/card.h"
#include "ui/graph/lane-view-private.h"
#include "ui/graph/markers.h"
#include "ui/graph/shapes.h"

#include <math.h>

#define BUTTON_SIZE 22
#define ARROW_HEAD 6
#define FAR 1000 /* pixels beyond the edge, past which an arrow's end is not followed */

/* Clips to where @lane can be seen: a scrolled one passes under those that are pinned. */
static void
push_lane_clip (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, int left)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  int top = lane->pinned ? 0 : viewport.fixed_height;

  thr_snapshot_push_clip (snapshot, (ThrBox){ left, top, viewport.width - left, viewport.height - top });
}

static void
draw_interval (ThrLaneView *self, GtkSnapshot *snapshot, double left, double right, guint8 alpha)
{
  thr_snapshot_fill (snapshot, (ThrBox){ left, 0, right - left, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->accent, alpha));
}

static void
draw_markers (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  ThrTime time, end;

  if (thr_markers_get_interval (self->state, &time, &end))
    draw_interval (self, snapshot, thr_time_axis_get_near_x (axis, time, 0),
                   thr_time_axis_get_near_x (axis, end, 0), 0x12);

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    if (thr_view_state_get_marker (self->state, marker, &time) && thr_time_axis_shows (axis, time))
      {
        double x = floor (thr_time_axis_get_x (axis, time));

        draw_interval (self, snapshot, x, x + 1, 0xff);
      }
}

static void
draw_entry_on_lane (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, double x)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrRow row = thr_lane_view_get_row (self, lane);

  if (row.lane == NULL)
    return;

  push_lane_clip (self, snapshot, lane, 0);
  thr_snapshot_fill (snapshot, (ThrBox){ x, row.y, 1, row.height - 1 }, palette->text);
  thr_snapshot_fill_rounded (snapshot, (ThrBox){ x - 5, row.y - 1, 11, 11 }, 6, palette->background);
  thr_snapshot_outline (snapshot, (ThrBox){ x - 4, row.y, 9, 9 }, 5, 2, palette->text);
  gtk_snapshot_pop (snapshot);
}

static void
draw_selected_entry (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  double x;

  if (entry == THR_ENTRY_NONE || !thr_time_axis_shows (axis, trace->entries.time[entry]))
    return;

  x = floor (thr_time_axis_get_x (axis, trace->entries.time[entry]));
  thr_snapshot_fill (snapshot, (ThrBox){ x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->text, 0x38));
  draw_entry_on_lane (self, snapshot,
                      thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, entry)),
                      x);
  draw_entry_on_lane (self, snapshot,
                      thr_lane_catalog_get_thread_lane (self->catalog, trace->entries.task[entry]), x);
}

static void
outline_bar (ThrLaneView *self, GtkSnapshot *snapshot, const ThrHit *hit, float width, ThrColour colour)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrRow row = thr_lane_view_get_row (self, hit->lane);
  double left = floor (thr_time_axis_get_near_x (&axis, hit->start, 20));
  double right = floor (thr_time_axis_get_near_x (&axis, hit->end, 20));

  if (row.lane == NULL)
    return;

  push_lane_clip (self, snapshot, row.lane, axis.left - 1);
  thr_snapshot_outline (
      snapshot, (ThrBox){ left - 1, row.y + hit->top - 1, MAX (right - left, 2) + 1, hit->height + 2 }, 4,
      width, colour);
  gtk_snapshot_pop (snapshot);
}

/* From the waker's own lane if that is on screen, else from its CPU's. */
static ThrRow
find_waker_row (ThrLaneView *self, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  ThrRow row = thr_lane_view_get_row (self, thr_lane_catalog_get_thread_lane (self->catalog, hit->waker));

  if (row.lane != NULL && hit->lane->cpu < 0 && row.y >= 0
      && row.y < gtk_widget_get_height (GTK_WIDGET (self)))
    return row;
  return thr_lane_view_get_row (
      self, thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, hit->wake_entry)));
}

/* It leaves sideways and arrives from the side, so that it shows even when both ends are at one time. */
static void
trace_arrow (cairo_t *cr, double from_x, double from_y, double to_x, double to_y)
{
  double bend = to_x - from_x < 30 ? -24 : MIN ((to_x - from_x) / 2, 60);

  cairo_move_to (cr, from_x, from_y);
  cairo_curve_to (cr, from_x + bend, from_y, to_x - ARROW_HEAD - fabs (bend), to_y, to_x - ARROW_HEAD, to_y);
  cairo_stroke (cr);

  cairo_move_to (cr, to_x - 1, to_y);
  cairo_rel_line_to (cr, -ARROW_HEAD, -3);
  cairo_rel_line_to (cr, 0, 6);
  cairo_close_path (cr);
  cairo_new_sub_path (cr);
  cairo_arc (cr, from_x, from_y, 2.5, 0, 2 * G_PI);
  cairo_fill_preserve (cr);
  cairo_stroke (cr);
}

static void
draw_wake_arrow (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis, const ThrHit *hit)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrTime woken = thr_document_get_trace (self->document)->entries.time[hit->wake_entry];
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  ThrRow from = find_waker_row (self, hit), to = thr_lane_view_get_row (self, hit->lane);
  double from_x = floor (thr_time_axis_get_near_x (axis, woken, FAR)) + 0.5;
  double to_x = floor (thr_time_axis_get_near_x (axis, hit->wake_target, FAR));
  double from_y = from.lane != NULL ? from.y + MIN (from.height, from.lane->title_height) / 2.0 : -FAR;
  double to_y = to.y + hit->top + hit->height / 2;

  /* A halo first, to part it from the bars that it crosses. */
  for (int pass = 0; pass < 2; pass++)
    {
      cairo_t *cr = thr_snapshot_begin_cairo (snapshot, (ThrBox){ axis->left, 0, axis->width, height },
                                              pass == 0 ? palette->background : palette->text);

      cairo_set_line_width (cr, pass == 0 ? 3.5 : 1.5);
      trace_arrow (cr, from_x, CLAMP (from_y, -FAR, height + FAR), to_x, CLAMP (to_y, -FAR, height + FAR));
      cairo_destroy (cr);
    }
}

void
thr_lane_view_draw_marks (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  draw_markers (self, snapshot, &axis);
  draw_selected_entry (self, snapshot, &axis);

  if (span == NULL || thr_lane_model_get_row (self->model, span->lane) == NULL)
    return;
  outline_bar (self, snapshot, span, 2, thr_palette_get ()->text);
  if (span->wake_entry != THR_ENTRY_NONE)
    draw_wake_arrow (self, snapshot, &axis, span);
}

static ThrBox
get_button_box (const ThrRow *row, ThrLaneButton button)
{
  int title_height = row->lane->title_height > 0 ? MIN (row->lane->title_height, row->height) : row->height;

  /* The pin is in the margin, where it can stay while the lane is pinned. */
  return (ThrBox){ button == THR_LANE_BUTTON_PIN ? 2 : THR_HEADER_WIDTH - BUTTON_SIZE - 4,
                   row->y + (int) ((title_height - BUTTON_SIZE) / 2.0), BUTTON_SIZE, BUTTON_SIZE };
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

static void
draw_header_hover (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrRow row = thr_lane_view_find_row (self, self->pointer_y);
  ThrLaneButton lit = thr_lane_view_find_button (&row, self->pointer_x, self->pointer_y);

  if (row.lane == NULL || thr_lane_is_group (row.lane))
    return;

  push_lane_clip (self, snapshot, row.lane, 0);
  for (ThrLaneButton button = 0; button < THR_LANE_BUTTON_NONE; button++)
    draw_button (snapshot, &row, button, button == lit);
  gtk_snapshot_pop (snapshot);
}

static void
draw_hover (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrPalette *palette = thr_palette_get ();
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, self->pointer_x, self->pointer_y);

  if (hit->title == NULL)
    return;

  if (thr_hit_has_bar (hit))
    outline_bar (self, snapshot, hit, 1, thr_colour_with_alpha (palette->text, 0x90));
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
  g_autoptr (ThrHit) hit = thr_hit_new (NULL);

  draw_interval (self, snapshot, left, right, 0x38);
  hit->title = thr_time_format_duration (thr_time_axis_get_duration (&axis, right - left));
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
  ThrColour colour = thr_colour_with_alpha (thr_palette_get ()->accent, 0xa0);
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  ThrRow row = thr_lane_view_get_row (self, self->current);

  if (row.lane == NULL)
    {
      thr_snapshot_outline (snapshot, (ThrBox){ 0, 0, viewport.width, viewport.height }, 0, 2, colour);
      return;
    }
  push_lane_clip (self, snapshot, row.lane, 0);
  thr_snapshot_outline (snapshot, (ThrBox){ 1, row.y, THR_HEADER_WIDTH - 3, row.height - 1 }, 5, 2, colour);
  gtk_snapshot_pop (snapshot);
}

void
thr_lane_view_draw_feedback (ThrLaneView *self, GtkSnapshot *snapshot)
{
  draw_pins (self, snapshot);
  if (gtk_widget_has_visible_focus (GTK_WIDGET (self)))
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
}
