/* Places the rows on screen: the pinned ones, a group's heading, and those that scroll under them. */

#include "ui/graph/viewport.h"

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

static ThrRow
find_heading (const ThrViewport *self, ThrLaneModel *model)
{
  const ThrRows *rows = thr_lane_model_get_rows (model);
  int top = self->scroll + self->fixed_height, bottom = top + THR_GROUP_HEIGHT;
  const ThrRow *row = thr_lane_model_get_row_at (model, top);
  ThrLane *group = row != NULL ? get_sticking_group (self, row->lane) : NULL;

  if (group == NULL || group->collapsed || (row->lane == group && row->y == top))
    return (ThrRow){ 0 };

  while (row->y + row->height < bottom && row + 1 < rows->rows + rows->n_rows && row[1].lane->parent == group)
    row++;
  bottom = MIN (bottom, row->y + row->height);
  return (ThrRow){ group, bottom - THR_GROUP_HEIGHT - self->scroll, THR_GROUP_HEIGHT };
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
thr_viewport_get_scroll_for (const ThrViewport *self, const ThrRow *row)
{
  const ThrLane *group = get_sticking_group (self, row->lane);

  return row->y - self->fixed_height - (group != NULL && group != row->lane ? THR_GROUP_HEIGHT : 0);
}

ThrRow
thr_viewport_place_row (const ThrViewport *self, const ThrRow *row)
{
  int y = row->y < self->fixed_height ? row->y : row->y - self->scroll;

  if (row->lane == self->heading.lane)
    return self->heading;
  return (ThrRow){ row->lane, y, row->height,
                   CLAMP (thr_viewport_get_top (self, row->lane) - y, 0, row->height) };
}

ThrRow
thr_viewport_find_row (const ThrViewport *self, ThrLaneModel *model, double y)
{
  const ThrRow *row;

  if (y >= self->fixed_height && y < thr_viewport_get_top (self, NULL))
    return self->heading;

  row = thr_lane_model_get_row_at (model, (int) y + (y < self->fixed_height ? 0 : self->scroll));
  return row != NULL ? thr_viewport_place_row (self, row) : (ThrRow){ 0 };
}
