/* A curve with a dot at its start, and a halo to part it from the bars that it crosses. */

#include "ui/graph/arrow.h"

#include <math.h>

#define ARROW_HEAD 6
#define TAG_PADDING 7
#define MAX_TAG_WIDTH 320

static void
draw_tag (cairo_t *cr, PangoContext *context, const char *name, double x, double y)
{
  g_autoptr (ThrCanvas) canvas = thr_canvas_new_for_cairo (context, cr);
  double width = MIN (thr_canvas_measure_text (canvas, name, THR_TEXT_SMALL) + 1, MAX_TAG_WIDTH);
  ThrBox box = { floor (x) + 4, round (y - THR_ARROW_TAG_HEIGHT / 2.0), width + 2 * TAG_PADDING,
                 THR_ARROW_TAG_HEIGHT };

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

void
thr_arrow_draw (const ThrArrow *self, cairo_t *cr, PangoContext *context, ThrBox clip)
{
  const ThrPalette *palette = thr_palette_get ();

  cairo_save (cr);
  cairo_rectangle (cr, clip.x, clip.y, clip.width, clip.height);
  cairo_clip (cr);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);

  for (int pass = 0; pass < 2; pass++)
    {
      GdkRGBA colour = thr_colour_to_rgba (pass == 0 ? palette->background : palette->text);

      gdk_cairo_set_source_rgba (cr, &colour);
      cairo_set_line_width (cr, pass == 0 ? 3.5 : 1.5);
      trace_arrow (cr, self->from_x, self->from_y, self->to_x, self->to_y);
    }
  if (self->from_tag != NULL)
    draw_tag (cr, context, self->from_tag, self->from_x, self->from_y);
  if (self->to_tag != NULL)
    draw_tag (cr, context, self->to_tag, self->to_x - 4, self->to_y);
  cairo_restore (cr);
}
