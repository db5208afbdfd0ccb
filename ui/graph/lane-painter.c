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
#define DOT_SIZE 8
#define MIN_TELLING_CHARACTERS 4
#define MAX_LANES_SUMMED 16 /* for the activity of a group that has no threads */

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

/* How many bytes, in whole characters, @title has in common with the start of @other, unless they are the
 * same. */
static gsize
measure_common_start (const char *title, const ThrLaneRow *other)
{
  gsize length = 0;

  while (other != NULL && title[length] != '\0' && title[length] == other->lane->title[length])
    length++;
  while ((title[length] & 0xc0) == 0x80)
    length--;
  return other != NULL && g_str_equal (title, other->lane->title) ? 0 : length;
}

/* A title loses its end, unless only that tells it from its neighbours: then it loses its start. */
static char *
fit_title (ThrLaneModel *model, const ThrFrame *frame, const ThrLane *lane, double width, ThrTextStyle style)
{
  const ThrRows *rows = thr_lane_model_get_rows (model);
  const ThrLaneRow *row = thr_lane_model_get_row (model, lane);
  const char *title = lane->title;
  gsize common = MAX (measure_common_start (title, row > rows->rows ? row - 1 : NULL),
                      measure_common_start (title, row + 1 < rows->rows + rows->n_rows ? row + 1 : NULL));
  g_autofree char *telling = NULL;

  if (common == 0 || thr_canvas_measure_text (frame->canvas, title, style) <= width)
    return g_strdup (title);
  telling = g_utf8_substring (
      title, 0,
      MIN (g_utf8_strlen (title, (gssize) common) + MIN_TELLING_CHARACTERS, g_utf8_strlen (title, -1)));
  if (thr_canvas_measure_text (frame->canvas, telling, style) + 2 * TITLE_GAP <= width)
    return g_strdup (title);

  /* From the start of that word, if it is not long. */
  for (gsize start = common; start > 0 && common - start < 2 * MIN_TELLING_CHARACTERS
                             && (g_ascii_isalnum (title[start]) || start == common);
       start--)
    if (g_ascii_ispunct (title[start - 1]) || title[start - 1] == ' ')
      return g_strconcat ("…", title + start, NULL);
  return g_strconcat ("…",
                      g_utf8_offset_to_pointer (title + common, -MIN (g_utf8_strlen (title, (gssize) common),
                                                                      MIN_TELLING_CHARACTERS)),
                      NULL);
}

/* The subtitle is often a pid, so a long title gives way to it. Returns where they end. */
static double
draw_names (ThrLaneModel *model, const ThrFrame *frame, const ThrLane *lane, ThrBox box, ThrTextStyle style)
{
  const ThrPalette *palette = frame->palette;
  g_autofree char *title = NULL;
  double right = box.x + box.width;

  if (lane->subtitle != NULL)
    box.width -= MIN (thr_canvas_measure_text (frame->canvas, lane->subtitle, THR_TEXT_SMALL) + TITLE_GAP + 1,
                      box.width / 2);
  title = fit_title (model, frame, lane, box.width, style);
  box.x +=
      thr_canvas_text (frame->canvas, box, title, style, lane->is_emptied ? palette->dim_text : palette->text)
      + TITLE_GAP;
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

/* How many of its threads ran, or else how busy its first lanes are. The scale is that of all its CPUs,
 * or of its busiest pixel, but at least one. */
static void
draw_activity (const ThrFrame *frame, const ThrLane *group, ThrBox box)
{
  const ThrPixelGrid *grid = frame->grid;
  g_autofree double *columns = g_new0 (double, grid->width);
  double most = MAX (group->capacity, 1);

  if (group->activity == NULL
      || !thr_activity_fill (group->activity, grid->from, grid->to, grid->width, columns))
    for (guint i = 0, n_summed = 0; i < group->children->len && n_summed < MAX_LANES_SUMMED; i++)
      {
        const ThrLane *lane = group->children->pdata[i];

        if (!lane->shown || lane->class->add_activity == NULL)
          continue;
        lane->class->add_activity (lane, frame, columns);
        n_summed++;
      }

  for (guint x = 0; x < grid->width; x++)
    most = MAX (most, columns[x]);
  for (guint x = 0; x < grid->width; x++)
    if (columns[x] > 1e-9)
      {
        ThrBox column = thr_frame_get_columns (frame, box, x, x + 1);

        column.height = MAX (round (columns[x] / most * box.height), 1);
        column.y += box.height - column.height;
        thr_canvas_fill (frame->canvas, column, thr_colour_with_alpha (frame->palette->tick, 0xa0));
      }
}

static void
draw_group (ThrLaneModel *model, const ThrFrame *frame, const ThrLaneRow *row, int width)
{
  const ThrLane *group = row->lane;
  gboolean shows_activity = group->collapsed && !group->is_emptied;
  int right = shows_activity ? frame->axis.left - TITLE_GAP : width - THR_SCROLLBAR_WIDTH;
  ThrBox box = { THR_LANE_INDENT, row->y, right - THR_LANE_INDENT, row->height - 1 };
  g_autofree char *count = shows_activity && group->n_hidden == 0 ? NULL : thr_lane_summarize_group (group);

  thr_canvas_fill (frame->canvas, (ThrBox){ 0, row->y, width, row->height }, frame->palette->group);
  if (!group->is_emptied)
    draw_expander (frame, THR_LANE_INDENT / 2.0, row->y + row->height / 2.0, group->collapsed);
  if (shows_activity)
    draw_activity (frame, group, (ThrBox){ .y = row->y + 2, .height = row->height - 4 });

  box.x = MAX (draw_names (model, frame, group, box, THR_TEXT_BOLD) + TITLE_GAP, frame->axis.left);
  box.width = width - box.x;
  if (count != NULL)
    thr_canvas_text (frame->canvas, box, count, THR_TEXT_SMALL, frame->palette->dim_text);
}

static void
draw_lane (ThrLaneModel *model, const ThrFrame *frame, const ThrLaneRow *row)
{
  const ThrLane *lane = row->lane;
  ThrBox title = thr_row_get_title_box (row, &frame->axis);

  if (lane->tint != NULL && !lane->pinned)
    thr_canvas_fill_rounded (frame->canvas,
                             (ThrBox){ (THR_LANE_INDENT - DOT_SIZE) / 2.0,
                                       round (title.y + (title.height - DOT_SIZE) / 2), DOT_SIZE, DOT_SIZE },
                             DOT_SIZE / 2.0, thr_palette_get_tint (frame->palette, *lane->tint));
  draw_names (model, frame, lane, title, THR_TEXT_NORMAL);
  if (lane->class->draw != NULL)
    lane->class->draw (lane, frame, thr_row_get_box (row, &frame->axis));
}

/* Covers what a time rule hides of a task's lane. */
static void
cover_hidden_times (const ThrFrame *frame, const ThrLaneRow *row)
{
  const ThrTime edges[][2] = { { frame->axis.from, frame->visibility->graph_from },
                               { frame->visibility->graph_to, frame->axis.to } };

  for (guint i = 0; i < G_N_ELEMENTS (edges) && row->lane->task != THR_TASK_NONE; i++)
    {
      double left = thr_time_axis_get_near_x (&frame->axis, edges[i][0], 0);
      double right = thr_time_axis_get_near_x (&frame->axis, edges[i][1], 0);

      if (left < right)
        thr_canvas_fill (frame->canvas, (ThrBox){ left, row->y, right - left, row->height - 1 },
                         frame->palette->group);
    }
}

/* Hands each kind that shares work all its rows at once. */
static void
draw_kinds_together (const ThrFrame *frame, GArray *all)
{
  g_autoptr (GArray) rows = g_array_copy (all);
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
        draw_group (model, frame, &row, viewport->width);
      else
        draw_lane (model, frame, &row);
      thr_canvas_fill (frame->canvas, (ThrBox){ 0, row.y + row.height - 1, viewport->width, 1 },
                       frame->palette->separator);
      g_array_append_val (rows, row);
    }
  draw_kinds_together (frame, rows);
  for (guint i = 0; i < rows->len; i++)
    cover_hidden_times (frame, &g_array_index (rows, ThrLaneRow, i));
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
