/* Finds what is at a point of the lane view, and selects it. */

#include "core/query/cpu-lanes.h"
#include "ui/graph/lane-view-private.h"

#include <math.h>

#define REACH 4 /* pixels */

/* Asks @row about the column from @from up to @to. */
static ThrHit *
probe_row (ThrLaneView *self, const ThrRow *row, ThrProbe probe, ThrTime from, ThrTime to)
{
  ThrHit *hit = thr_hit_new (row->lane);
  g_autoptr (ThrPixelGrid) column = NULL;

  probe.visibility = thr_document_get_visibility (self->document);
  if (row->lane == NULL || row->lane->class->probe == NULL
      || thr_lane_is_filtered (row->lane, probe.visibility))
    return hit;

  probe.column = column = thr_pixel_grid_new (probe.visibility->trace, from, MAX (to, from + 1), 1);
  probe.height = hit->lane_height = row->height;
  row->lane->class->probe (row->lane, &probe, hit);
  return hit;
}

ThrHit *
thr_lane_view_probe (ThrLaneView *self, double x, double y)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrRow row = thr_lane_view_find_row (self, y);
  ThrProbe probe = {
    .time = thr_time_axis_get_time (&axis, x),
    .reach = thr_time_axis_get_duration (&axis, REACH),
    .y = y - row.y,
  };

  if (x < axis.left || x >= axis.left + axis.width)
    return thr_hit_new (row.lane);
  return probe_row (self, &row, probe, thr_time_axis_get_time (&axis, floor (x)),
                    thr_time_axis_get_time (&axis, floor (x) + 1));
}

ThrTime
thr_lane_view_snap (ThrLaneView *self, double x, double y)
{
  const ThrTime *times = thr_document_get_trace (self->document)->entries.time;
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrTime time = thr_time_axis_get_time (&axis, x);
  ThrTime reach = thr_time_axis_get_duration (&axis, REACH + 1);
  const ThrTime candidates[] = {
    thr_hit_has_bar (hit) && time - hit->start < hit->end - time ? hit->start : THR_TIME_NONE,
    thr_hit_has_bar (hit) ? hit->end : THR_TIME_NONE,
    hit->entry != THR_ENTRY_NONE ? times[hit->entry] : THR_TIME_NONE,
    hit->nearby_entry != THR_ENTRY_NONE ? times[hit->nearby_entry] : THR_TIME_NONE,
  };

  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] != THR_TIME_NONE && ABS (candidates[i] - time) <= reach)
      return candidates[i];
  return time;
}

/* The listed entry that a click on @hit at @time means, or THR_ENTRY_NONE. */
static ThrEntryId
choose_entry (const ThrVisibility *visibility, const ThrHit *hit, ThrTime time)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId entry = hit->entry;

  if (hit->lane != NULL && hit->lane->cpu >= 0
      && (entry == THR_ENTRY_NONE || !thr_bitmap_get (visibility->listed, entry)))
    entry = thr_cpu_lanes_find_listed (visibility, hit->lane->cpu, time);

  if (entry == THR_ENTRY_NONE && entries->length > 0)
    {
      entry = thr_entries_find_time (entries, time);
      if (entry == entries->length
          || (entry > 0 && time - entries->time[entry - 1] < entries->time[entry] - time))
        entry--;
    }
  return entry != THR_ENTRY_NONE ? thr_visibility_find_nearest_listed (visibility, entry) : entry;
}

static void
select_hit (ThrLaneView *self, ThrHit *hit, ThrTime time)
{
  ThrEntryId entry = choose_entry (thr_document_get_visibility (self->document), hit, time);

  self->current = hit->lane;
  self->is_selecting = TRUE;
  if (entry != THR_ENTRY_NONE)
    thr_view_state_select (self->state, entry);
  self->is_selecting = FALSE;
  thr_view_state_set_span (self->state, thr_hit_has_bar (hit) ? hit : NULL);
}

void
thr_lane_view_select_point (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  select_hit (self, hit, thr_time_axis_get_time (&axis, x));
}

void
thr_lane_view_select_at (ThrLaneView *self, ThrLane *lane, ThrTime time)
{
  ThrRow row = thr_lane_view_get_row (self, lane);
  g_autoptr (ThrHit) hit = NULL;
  ThrTime first, last;

  thr_view_state_get_whole_range (self->state, &first, &last);
  if (row.lane == NULL || time < first || time >= last)
    return;

  hit = probe_row (self, &row, (ThrProbe){ .time = time, .y = THR_PROBE_MAIN_ROW }, time, time + 1);
  select_hit (self, hit, time);
  thr_view_state_reveal (self->state, time);
}

/* The selected entry's time if that is on screen, else the middle of the screen. */
static ThrTime
get_keyboard_time (ThrLaneView *self)
{
  const ThrTime *times = thr_document_get_trace (self->document)->entries.time;
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  if (entry != THR_ENTRY_NONE && thr_time_axis_shows (&axis, times[entry]))
    return times[entry];
  return axis.from + (axis.to - axis.from) / 2;
}

void
thr_lane_view_step_bar (ThrLaneView *self, int direction)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrLane *lane = thr_lane_view_get_current (self);

  if (lane == NULL)
    return;
  if (direction == 0 || span == NULL || span->lane != lane)
    thr_lane_view_select_at (self, lane, get_keyboard_time (self));
  else
    thr_lane_view_select_at (self, lane, direction > 0 ? MAX (span->end, span->start + 1) : span->start - 1);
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
