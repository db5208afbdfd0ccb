/* Draws the bars that several kinds of lane share. */

#include "ui/graph/frame.h"

#define MIN_ROUNDED_WIDTH 12
#define MIN_PARTED_WIDTH 6 /* from here on, a bar has a pale edge before the next */
#define MIN_CENTRED_HEIGHT 14
#define LABEL_PADDING 5
#define FADE_WIDTH 24
#define RADIUS 2

gboolean
thr_frame_has_room_for_label (const ThrFrame *self, const ThrBar *bar)
{
  return thr_frame_get_columns (self, (ThrBox){ 0 }, bar->first, bar->end).width >= THR_MIN_LABEL_WIDTH;
}

static gboolean
is_deep_colour (ThrColour colour)
{
  return 3 * (colour >> 16 & 0xff) + 6 * (colour >> 8 & 0xff) + (colour & 0xff) < 1350;
}

static void
draw_open_end (const ThrFrame *self, ThrBox box)
{
  int width = (int) MIN (box.width, FADE_WIDTH);
  double right = box.x + box.width, middle = box.y + box.height / 2;
  cairo_t *cr;

  for (int i = 0; i < width; i++)
    thr_canvas_fill (self->canvas, (ThrBox){ right - width + i, box.y, 1, box.height },
                     thr_colour_with_alpha (self->palette->background, 255 * i / width));
  if (width < FADE_WIDTH)
    return;

  cr = thr_canvas_get_cairo (self->canvas, self->palette->text);
  for (int i = 0; i < 2; i++)
    {
      cairo_move_to (cr, right - 10 + 4 * i, middle - 3);
      cairo_rel_line_to (cr, 3, 3);
      cairo_rel_line_to (cr, -3, 3);
    }
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

/* A bar that runs off the screen keeps a square end there. */
static void
fill_shape (const ThrFrame *self, ThrBox box, const ThrBar *bar, ThrColour colour)
{
  if (box.width < MIN_ROUNDED_WIDTH || box.height < 3 * RADIUS)
    {
      thr_canvas_fill (self->canvas, box, colour);
      return;
    }

  thr_canvas_fill_rounded (self->canvas, box, RADIUS, colour);
  if (bar->first == 0)
    thr_canvas_fill (self->canvas, (ThrBox){ box.x, box.y, RADIUS, box.height }, colour);
  if (bar->end == self->grid->width)
    thr_canvas_fill (self->canvas, (ThrBox){ box.x + box.width - RADIUS, box.y, RADIUS, box.height }, colour);
}

static void
draw_solid (const ThrFrame *self, ThrBox box, const ThrBar *bar)
{
  ThrBox inside = box;

  if (self->palette->bar_edge != 0)
    {
      fill_shape (self, box, bar, thr_colour_over (self->palette->bar_edge, bar->colour));
      inside = (ThrBox){ box.x + 1, box.y + 1, box.width - 2, box.height - 2 };
    }
  if (inside.width > 0)
    fill_shape (self, inside, bar, bar->colour);

  if (box.width >= MIN_PARTED_WIDTH && bar->is_followed)
    thr_canvas_fill (self->canvas, (ThrBox){ box.x + box.width - 1, box.y, 1, box.height },
                     thr_colour_with_alpha (self->palette->background, 0x70));
  if (bar->is_overlined)
    thr_canvas_fill (self->canvas, (ThrBox){ box.x, box.y, box.width, 1 }, self->palette->text);
  if (bar->is_underlined)
    thr_canvas_fill (self->canvas, (ThrBox){ box.x, box.y + box.height - 1, box.width, 1 },
                     self->palette->text);
  if (bar->is_open)
    draw_open_end (self, box);
}

static void
draw_instant (const ThrFrame *self, ThrBox box, ThrColour colour)
{
  double middle = box.y + (int) (box.height / 2);

  for (int i = -4; i <= 4; i++)
    if (box.x + i >= self->axis.left)
      thr_canvas_fill (self->canvas, (ThrBox){ box.x + i, middle - 5 + ABS (i), 1, 10 - 2 * ABS (i) },
                       thr_colour_over (0x40000000, colour));
}

/* A pattern would run through a label, so it gets a plain patch to stand on. Returns the width taken. */
static double
draw_patched_label (const ThrFrame *self, ThrBox box, const char *label)
{
  double width = thr_canvas_measure_text (self->canvas, label, THR_TEXT_SMALL);
  ThrBox place = { box.x + 2 * LABEL_PADDING, box.y, width + 2 * LABEL_PADDING, box.height };

  if (place.width + 4 * LABEL_PADDING > box.width)
    return 0;
  thr_canvas_fill (self->canvas, place, self->palette->lost);
  place.x += LABEL_PADDING;
  thr_canvas_text (self->canvas, place, label, THR_TEXT_SMALL, self->palette->text);
  return place.width + 2 * LABEL_PADDING;
}

static double
draw_label (const ThrFrame *self, ThrBox box, const ThrBar *bar)
{
  if (bar->fill == THR_FILL_LOST)
    return draw_patched_label (self, box, bar->label);

  /* In a slim bar, an underscore would fall below it. */
  box.y -= box.height < MIN_CENTRED_HEIGHT;
  box.x += LABEL_PADDING;
  box.width -= LABEL_PADDING + (bar->is_open ? FADE_WIDTH / 2 : 2);
  return 2 * LABEL_PADDING
         + thr_canvas_text (self->canvas, box, bar->label, THR_TEXT_SMALL,
                            is_deep_colour (bar->colour) ? THR_COLOUR_WHITE : self->palette->bar_text);
}

guint
thr_frame_draw_bar (const ThrFrame *self, ThrBox row, const ThrBar *bar)
{
  const ThrPalette *palette = self->palette;
  ThrBox box = thr_frame_get_columns (self, row, bar->first, bar->end);

  switch (bar->fill)
    {
    case THR_FILL_SOLID:
      draw_solid (self, box, bar);
      break;
    case THR_FILL_QUIET:
      thr_canvas_fill (self->canvas, (ThrBox){ box.x, box.y + box.height - 1, box.width, 1 }, bar->colour);
      break;
    case THR_FILL_HIDDEN:
      thr_canvas_fill (self->canvas, box, palette->hidden);
      break;
    case THR_FILL_LOST:
      thr_canvas_fill (self->canvas, box, palette->lost);
      thr_canvas_hatch (self->canvas, box, palette->lost_hatch);
      break;
    case THR_FILL_INSTANT:
      draw_instant (self, box, bar->colour);
      break;
    }

  if (bar->label == NULL || box.width < THR_MIN_LABEL_WIDTH || box.height < 11
      || (bar->fill != THR_FILL_SOLID && bar->fill != THR_FILL_LOST))
    return bar->first;
  return MIN (bar->first + (guint) (draw_label (self, box, bar) * self->grid->width / self->axis.width),
              bar->end);
}
