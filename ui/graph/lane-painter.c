/* Draws the rows that are on screen, with their names. */

#include "ui/graph/lane-painter.h"

#include "ui/graph/time-axis.h"

#include <glib/gi18n.h>
#include <math.h>

/* Places the rows on screen: the pinned ones, a group's heading, and those that scroll under them. */

/* With less room than this, a heading would take too much of it from the lanes. */
#define MIN_HEIGHT_FOR_HEADING (THR_GROUP_HEIGHT + 2 * THR_LANE_MIN_HEIGHT)

/* The group whose heading stays above @lane, or NULL. */
static ThrLane *
get_sticking_group (const ThrViewport *self, ThrLane *lane)
{
  if (lane->pinned || self->height - self->fixed_height < MIN_HEIGHT_FOR_HEADING)
    return NULL;
  return thr_lane_is_group (lane) ? lane : lane->parent;
}

static ThrLaneRow
find_heading (const ThrViewport *self, ThrLaneModel *model)
{
  const ThrRows *rows = thr_lane_model_get_rows (model);
  int top = self->scroll + self->fixed_height, bottom = top + THR_GROUP_HEIGHT;
  const ThrLaneRow *row = thr_lane_model_get_row_at (model, top);
  ThrLane *group = row != NULL ? get_sticking_group (self, row->lane) : NULL;

  if (group == NULL || group->collapsed || (row->lane == group && row->y == top))
    return (ThrLaneRow){ 0 };

  while (row->y + row->height < bottom && row + 1 < rows->rows + rows->n_rows && row[1].lane->parent == group)
    row++;
  bottom = MIN (bottom, row->y + row->height);
  return (ThrLaneRow){ group, bottom - THR_GROUP_HEIGHT - self->scroll, THR_GROUP_HEIGHT };
}

ThrViewport
thr_viewport_make (ThrLaneModel *model, int width, int height, int scroll)
{
  int pinned_height = thr_lane_model_get_rows (model)->pinned_height;

  /* Pinned rows that would leave no room for others scroll with them. */
  ThrViewport self = { width, height, scroll, pinned_height <= height * 3 / 4 ? pinned_height : 0 };

  self.heading = find_heading (&self, model);
  return self;
}

int
thr_viewport_get_top (const ThrViewport *self, const ThrLane *lane)
{
  if (lane != NULL && lane->pinned)
    return 0;
  if (self->heading.lane == NULL || self->heading.lane == lane)
    return self->fixed_height;
  return self->heading.y + self->heading.height;
}

int
thr_viewport_get_scroll_for (const ThrViewport *self, const ThrLaneRow *row)
{
  const ThrLane *group = get_sticking_group (self, row->lane);

  return row->y - self->fixed_height - (group != NULL && group != row->lane ? THR_GROUP_HEIGHT : 0);
}

ThrLaneRow
thr_viewport_place_row (const ThrViewport *self, const ThrLaneRow *row)
{
  int y = row->y < self->fixed_height ? row->y : row->y - self->scroll;

  if (row->lane == self->heading.lane)
    return self->heading;
  return (ThrLaneRow){ row->lane, y, row->height,
                       CLAMP (thr_viewport_get_top (self, row->lane) - y, 0, row->height) };
}

ThrLaneRow
thr_viewport_find_row (const ThrViewport *self, ThrLaneModel *model, double y)
{
  const ThrLaneRow *row;

  if (y >= self->fixed_height && y < thr_viewport_get_top (self, NULL))
    return self->heading;

  row = thr_lane_model_get_row_at (model, (int) y + (y < self->fixed_height ? 0 : self->scroll));
  return row != NULL ? thr_viewport_place_row (self, row) : (ThrLaneRow){ 0 };
}

#define TITLE_GAP 6

static void
draw_grid (const ThrFrame *frame, int height)
{
  ThrRulerSteps steps = thr_ruler_steps_choose (&frame->axis);

  for (guint i = 0; i < steps.n_marks; i++)
    {
      double x = floor (thr_time_axis_get_x (&frame->axis, thr_ruler_steps_get_mark (&steps, i)));

      if (x >= frame->axis.left)
        thr_canvas_fill (frame->canvas, (ThrBox){ x, 0, 1, height }, frame->palette->grid);
    }
}

/* The subtitle is often a pid, so a long title gives way to it. Returns where they end. */
static double
draw_names (const ThrFrame *frame, const ThrLane *lane, ThrBox box, ThrTextStyle style)
{
  const ThrPalette *palette = frame->palette;
  ThrColour colour = thr_lane_is_filtered (lane, frame->visibility) ? palette->dim_text : palette->text;
  double right = box.x + box.width;

  if (lane->subtitle != NULL)
    box.width -= MIN (thr_canvas_measure_text (frame->canvas, lane->subtitle, THR_TEXT_SMALL) + TITLE_GAP + 1,
                      box.width / 2);
  box.x += thr_canvas_text (frame->canvas, box, lane->title, style, colour) + TITLE_GAP;
  box.width = right - box.x;
  box.y += 0.5;
  if (lane->subtitle != NULL)
    box.x +=
        thr_canvas_text (frame->canvas, box, lane->subtitle, THR_TEXT_SMALL, palette->dim_text) + TITLE_GAP;
  return box.x;
}

static void
draw_expander (const ThrFrame *frame, double x, double y, gboolean collapsed)
{
  cairo_t *cr = thr_canvas_get_cairo (frame->canvas, frame->palette->text);

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, collapsed ? -G_PI_2 : 0);
  cairo_move_to (cr, -4, -2);
  cairo_line_to (cr, 0, 2);
  cairo_line_to (cr, 4, -2);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
draw_group (const ThrFrame *frame, const ThrLaneRow *row, int width)
{
  ThrBox box = { THR_LANE_INDENT, row->y, width - THR_LANE_INDENT - THR_SCROLLBAR_WIDTH, row->height - 1 };
  g_autofree char *count = thr_lane_summarize_group (row->lane);

  thr_canvas_fill (frame->canvas, (ThrBox){ 0, row->y, width, row->height }, frame->palette->group);
  draw_expander (frame, THR_LANE_INDENT / 2.0, row->y + row->height / 2.0, row->lane->collapsed);
  box.x = MAX (draw_names (frame, row->lane, box, THR_TEXT_BOLD) + TITLE_GAP, frame->axis.left);
  box.width = width - box.x;
  if (count != NULL)
    thr_canvas_text (frame->canvas, box, count, THR_TEXT_SMALL, frame->palette->dim_text);
}

static void
draw_filtered (const ThrFrame *frame, const ThrLaneRow *row, guint first, guint end, const char *label)
{
  ThrBar bar = { .first = first, .end = end, .fill = THR_FILL_FILTERED, .label = label };

  if (first < end)
    thr_frame_draw_bar (frame, (ThrBox){ .y = row->y + 1, .height = row->height - 3 }, &bar);
}

static guint
get_column (const ThrFrame *frame, ThrTime time)
{
  return (guint) thr_pixel_grid_get_x (frame->grid, CLAMP (time, frame->grid->from, frame->grid->to));
}

static void
draw_lane (const ThrFrame *frame, const ThrLaneRow *row)
{
  const ThrLane *lane = row->lane;
  const ThrVisibility *visibility = frame->visibility;

  draw_names (frame, lane, thr_row_get_title_box (row), THR_TEXT_NORMAL);

  if (thr_lane_is_filtered (lane, visibility))
    draw_filtered (frame, row, 0, frame->grid->width, _ ("Hidden by a rule"));
  else if (lane->class->draw != NULL)
    {
      lane->class->draw (lane, frame, thr_row_get_box (row, &frame->axis));
      if (lane->task != THR_TASK_NONE)
        {
          draw_filtered (frame, row, 0, get_column (frame, visibility->graph_from), NULL);
          if (visibility->graph_to < frame->grid->to)
            draw_filtered (frame, row, get_column (frame, visibility->graph_to), frame->grid->width, NULL);
        }
    }
}

/* Hands each kind that shares work all its rows at once. This empties @rows. */
static void
draw_kinds_together (const ThrFrame *frame, GArray *rows)
{
  g_autoptr (GArray) batch = g_array_new (FALSE, FALSE, sizeof (ThrLaneRow));

  while (rows->len > 0)
    {
      const ThrLaneClass *class = g_array_index (rows, ThrLaneRow, 0).lane->class;

      g_array_set_size (batch, 0);
      for (guint i = rows->len; i-- > 0;)
        if (g_array_index (rows, ThrLaneRow, i).lane->class == class)
          {
            g_array_append_val (batch, g_array_index (rows, ThrLaneRow, i));
            g_array_remove_index_fast (rows, i);
          }
      if (class->draw_together != NULL)
        class->draw_together (&g_array_index (batch, ThrLaneRow, 0), batch->len, frame);
    }
}

static void
paint_part (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame, int top, int bottom)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (ThrLaneRow));
  ThrLaneRow row;

  thr_canvas_set_clip (frame->canvas, (ThrBox){ 0, top, viewport->width, bottom - top });
  for (int y = top; y < bottom && (row = thr_viewport_find_row (viewport, model, y)).lane != NULL;
       y = row.y + row.height)
    {
      if (thr_lane_is_group (row.lane))
        draw_group (frame, &row, viewport->width);
      else
        draw_lane (frame, &row);
      thr_canvas_fill (frame->canvas, (ThrBox){ 0, row.y + row.height - 1, viewport->width, 1 },
                       frame->palette->separator);
      g_array_append_val (rows, row);
    }
  draw_kinds_together (frame, rows);
}

void
thr_lanes_paint (ThrLaneModel *model, const ThrViewport *viewport, const ThrFrame *frame)
{
  int rows_height = thr_lane_model_get_rows (model)->height;
  int top = thr_viewport_get_top (viewport, NULL);

  draw_grid (frame, viewport->height);
  paint_part (model, viewport, frame, top, viewport->height);
  if (viewport->heading.lane != NULL)
    paint_part (model, viewport, frame, viewport->fixed_height, top);

  if (viewport->fixed_height > 0)
    {
      paint_part (model, viewport, frame, 0, viewport->fixed_height);
      thr_canvas_fill (frame->canvas, (ThrBox){ 0, viewport->fixed_height - 1, viewport->width, 1 },
                       frame->palette->dim_text);
    }

  if (rows_height == 0)
    thr_canvas_text (frame->canvas, (ThrBox){ frame->axis.left + 12, 0, frame->axis.width - 12, 48 },
                     _ ("No lanes are shown. Press Ctrl+L to choose some."), THR_TEXT_NORMAL,
                     frame->palette->dim_text);
}
