/* Moves the keyboard's place in the lane view: a lane, a strip in it, and a time on that. */

#include "ui/graph/lane-view-private.h"

/* The last place that was selected if that is on screen, else the middle of the screen. */
static ThrTime
get_keyboard_time (ThrLaneView *self)
{
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrTime time = self->cursor_time;

  if (time == THR_TIME_NONE && entry != THR_ENTRY_NONE)
    time = thr_document_get_trace (self->document)->entries.time[entry];
  return thr_time_axis_shows (&axis, time) ? time : axis.from + (axis.to - axis.from) / 2;
}

ThrTime
thr_lane_view_get_focus_time (ThrLaneView *self, gboolean snap)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  if (!self->has_pointer || self->pointer_x < axis.left)
    return get_keyboard_time (self);
  return snap ? thr_lane_view_snap (self, self->pointer_x, self->pointer_y)
              : thr_time_axis_get_time (&axis, self->pointer_x);
}

gboolean
thr_lane_view_get_strip (ThrLaneView *self, ThrStrip *strip)
{
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);

  if (row == NULL || thr_lane_is_group (row->lane))
    return FALSE;

  /* The lane may have shrunk. */
  while (self->strip > 0 && !thr_lane_get_strip (row->lane, row->height, self->strip, strip))
    self->strip--;
  return thr_lane_get_strip (row->lane, row->height, self->strip, strip);
}

gboolean
thr_lane_view_get_picked_point (ThrLaneView *self, double *x, double *y)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrStrip strip;

  if (self->picked == NULL || !thr_time_axis_shows (&axis, self->cursor_time)
      || !thr_lane_view_shows_lane (self, self->current) || !thr_lane_view_get_strip (self, &strip))
    return FALSE;

  *x = thr_time_axis_get_x (&axis, self->cursor_time);
  *y = thr_lane_view_get_row (self, self->current).y + strip.top + strip.height / 2.0;
  return TRUE;
}

static const ThrHit *
get_picked_bar (ThrLaneView *self)
{
  return self->picked != NULL && thr_hit_has_bar (self->picked) ? self->picked : NULL;
}

void
thr_lane_view_scroll_to_strip (ThrLaneView *self, const ThrStrip *strip)
{
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrViewport viewport = thr_lane_view_get_viewport (self);

  if (row->y >= viewport.fixed_height)
    gtk_adjustment_clamp_page (self->adjustment, thr_viewport_get_scroll_for (&viewport, row) + strip->top,
                               row->y + strip->top + strip->height);
}

/* A resting pointer gives up its card and its say over the markers, until it moves again. */
static void
select_by_key (ThrLaneView *self, const ThrStrip *strip, ThrTime time)
{
  self->has_pointer = FALSE;
  thr_lane_view_scroll_to_strip (self, strip);
  thr_lane_view_select_on_strip (self, time);
}

static ThrTime
find_neighbour (ThrLaneView *self, const ThrStrip *strip, ThrTime time, int direction)
{
  return thr_lane_step (self->current, strip, thr_document_get_trace (self->document), time, direction);
}

void
thr_lane_view_step_lane (ThrLaneView *self, int direction)
{
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  int y = viewport.scroll > 0 ? viewport.scroll + thr_viewport_get_top (&viewport, NULL) : 0;

  if (row != NULL)
    y = direction > 0 ? row->y + row->height : row->y - 1;
  row = thr_lane_model_get_row_at (self->model, y);
  self->has_pointer = FALSE;
  if (row != NULL)
    thr_lane_view_set_current (self, row->lane);
}

void
thr_lane_view_step_strip (ThrLaneView *self, int direction)
{
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrTime time = get_keyboard_time (self);
  ThrTime end = get_picked_bar (self) != NULL ? self->picked->end : time;
  ThrStrip strip;

  if (!thr_lane_view_get_strip (self, &strip) || (direction < 0 && self->strip == 0)
      || !thr_lane_get_strip (row->lane, row->height, self->strip + direction, &strip))
    return;

  self->strip += direction;
  select_by_key (self, &strip, time);

  /* What a bar encloses seldom starts with it. */
  time = find_neighbour (self, &strip, time, 1);
  if (self->picked == NULL && time != THR_TIME_NONE && time < end)
    select_by_key (self, &strip, time);
}

void
thr_lane_view_step_bar (ThrLaneView *self, int direction)
{
  const ThrHit *bar;
  ThrStrip strip;
  ThrTime time;

  if (thr_lane_view_get_current (self) == NULL)
    thr_lane_view_step_lane (self, 1);
  if (!thr_lane_view_get_strip (self, &strip))
    return;

  bar = get_picked_bar (self);
  time = find_neighbour (self, &strip, bar != NULL ? bar->start : get_keyboard_time (self), direction);
  if (time != THR_TIME_NONE)
    select_by_key (self, &strip, time);
}

void
thr_lane_view_activate_bar (ThrLaneView *self)
{
  const ThrHit *bar = get_picked_bar (self);
  ThrStrip strip;

  if (bar != NULL)
    thr_view_state_frame (self->state, bar->start, bar->end);
  else if (thr_lane_view_get_strip (self, &strip))
    select_by_key (self, &strip, get_keyboard_time (self));
}
