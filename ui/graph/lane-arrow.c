/* Draws the arrow from a waker to the selected bar. */

#include "ui/graph/lane-view-private.h"

#include <math.h>

#define ARROW_HEAD 6
#define FAR 1000 /* pixels beyond the edge, past which an arrow's end is not followed */
#define TAG_HEIGHT 19
#define TAG_PADDING 7
#define TAG_DISTANCE 26 /* from the middle of the bar to that of the tag */
#define MAX_TAG_WIDTH 320

/* The waker's own lane if that is on screen, else its CPU's if that is, else NULL. */
static const ThrLane *
find_waker_lane (ThrLaneView *self, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrLane *thread = thr_lane_catalog_get_thread_lane (self->catalog, hit->waker);
  const ThrLane *cpu =
      thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, hit->wake_entry));

  if (hit->lane->cpu < 0 && thr_lane_view_shows_lane (self, thread))
    return thread;
  return thr_lane_view_shows_lane (self, cpu) ? cpu : NULL;
}

static const char *
get_waker_name (const ThrHit *hit)
{
  for (guint i = 0; i < hit->facts->len; i++)
    if (g_array_index (hit->facts, ThrHitFact, i).entry == hit->wake_entry)
      return g_array_index (hit->facts, ThrHitFact, i).value;
  return "";
}

/* Stands in for a waker whose lanes are out of sight, after the start of its arrow. */
static void
draw_tag (ThrLaneView *self, cairo_t *cr, const char *name, double x, double y)
{
  g_autoptr (ThrCanvas) canvas =
      thr_canvas_new_for_cairo (gtk_widget_get_pango_context (GTK_WIDGET (self)), cr);
  double width = MIN (thr_canvas_measure_text (canvas, name, THR_TEXT_SMALL) + 1, MAX_TAG_WIDTH);
  ThrBox box = { floor (x) + 4, round (y - TAG_HEIGHT / 2.0), width + 2 * TAG_PADDING, TAG_HEIGHT };

  thr_canvas_fill_rounded (canvas, box, 5, thr_palette_get ()->card);
  thr_canvas_text (canvas, (ThrBox){ box.x + TAG_PADDING, box.y, width, box.height }, name, THR_TEXT_SMALL,
                   THR_COLOUR_WHITE);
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

gboolean
thr_lane_view_has_arrow (ThrLaneView *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);

  return span != NULL && span->wake_entry != THR_ENTRY_NONE && thr_lane_view_shows_lane (self, span->lane);
}

void
thr_lane_view_draw_arrow (ThrLaneView *self, cairo_t *cr)
{
  const ThrPalette *palette = thr_palette_get ();
  const ThrHit *hit = thr_view_state_get_span (self->state);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrTime woken = thr_document_get_trace (self->document)->entries.time[hit->wake_entry];
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  int height = viewport.height, top = thr_viewport_get_top (&viewport, hit->lane);
  ThrRow from = thr_lane_view_get_row (self, find_waker_lane (self, hit));
  double from_x = floor (thr_time_axis_get_near_x (&axis, woken, FAR)) + 0.5;
  double to_x = floor (thr_time_axis_get_near_x (&axis, hit->wake_target, FAR));
  double to_y = thr_lane_view_get_row (self, hit->lane).y + hit->top + hit->height / 2;
  double from_y = to_y + TAG_DISTANCE + TAG_HEIGHT < height ? to_y + TAG_DISTANCE : to_y - TAG_DISTANCE;

  if (from.lane != NULL)
    {
      from_y = from.y + MIN (from.height, from.lane->title_height) / 2.0;
      top = MIN (top, thr_viewport_get_top (&viewport, from.lane));
    }
  else if (from_y < to_y)
    top = 0;

  cairo_save (cr);
  cairo_rectangle (cr, axis.left, top, axis.width, height - top);
  cairo_clip (cr);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);

  /* A halo first, to part it from the bars that it crosses. */
  for (int pass = 0; pass < 2; pass++)
    {
      GdkRGBA colour = thr_colour_to_rgba (pass == 0 ? palette->background : palette->text);

      gdk_cairo_set_source_rgba (cr, &colour);
      cairo_set_line_width (cr, pass == 0 ? 3.5 : 1.5);
      trace_arrow (cr, from_x, from_y, to_x, to_y);
    }
  if (from.lane == NULL)
    draw_tag (self, cr, get_waker_name (hit), from_x, from_y);
  cairo_restore (cr);
}
