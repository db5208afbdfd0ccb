/* Finds what is at a point of the lane view, and selects it. */

#include "core/query/cpu-lanes.h"
#include "ui/graph/lane-view-private.h"

#include <math.h>

#define REACH 4 /* pixels */

/* Asks @row about the column from @from up to @to. */
static ThrHit *
probe_row (ThrLaneView *self, const ThrRow *row, ThrProbe probe, ThrTime from, ThrTime to)
{
  ThrHit *hit = thr_hit_new (row->lane, thr_document_get_trace (self->document)->time_unit);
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
    return thr_hit_new (row.lane, thr_document_get_trace (self->document)->time_unit);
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
pick (ThrLaneView *self, ThrHit *hit, ThrTime time)
{
  thr_view_state_set_span (self->state, thr_hit_has_bar (hit) ? hit : NULL);
  g_clear_pointer (&self->picked, thr_hit_unref);
  self->picked = hit->title != NULL ? thr_hit_ref (hit) : NULL;
  self->cursor_time = time;
  thr_lane_view_update_items (self);
}

static void
select_hit (ThrLaneView *self, ThrHit *hit, ThrTime time)
{
  ThrEntryId entry = choose_entry (thr_document_get_visibility (self->document), hit, time);

  self->is_selecting = TRUE;
  if (entry != THR_ENTRY_NONE)
    thr_view_state_select (self->state, entry);
  self->is_selecting = FALSE;
  pick (self, hit, time);
}

/* The first that reaches down to @y. */
static guint
find_strip (const ThrRow *row, double y)
{
  ThrStrip strip;

  for (guint index = 0; thr_lane_get_strip (row->lane, row->height, index, &strip); index++)
    if (y <= row->y + strip.top + strip.height)
      return index;
  return 0;
}

void
thr_lane_view_select_point (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrRow row = thr_lane_view_find_row (self, y);

  thr_lane_view_choose_lane (self, row.lane);
  self->strip = row.lane != NULL ? find_strip (&row, y) : 0;
  select_hit (self, hit, thr_time_axis_get_time (&axis, x));
}

static gboolean
is_in_trace (ThrLaneView *self, ThrTime time)
{
  ThrTime from, to;

  thr_view_state_get_whole_range (self->state, &from, &to);
  return time >= from && time < to;
}

static ThrHit *
probe_strip (ThrLaneView *self, const ThrStrip *strip, ThrTime time)
{
  ThrRow row = thr_lane_view_get_row (self, self->current);
  ThrProbe probe = { .time = time, .y = strip->top + strip->height / 2.0 };
  g_autoptr (ThrHit) hit = probe_row (self, &row, probe, time, time + 1);

  /* Between a CPU's interrupts a probe finds the run, which is on another strip. */
  if (strip->track != NULL && thr_hit_has_bar (hit) && !hit->is_slice)
    return thr_hit_new (row.lane, thr_document_get_trace (self->document)->time_unit);
  return g_steal_pointer (&hit);
}

void
thr_lane_view_select_on_strip (ThrLaneView *self, ThrTime time)
{
  g_autoptr (ThrHit) hit = NULL;
  ThrStrip strip;

  if (!thr_lane_view_get_strip (self, &strip) || !is_in_trace (self, time))
    return;

  hit = probe_strip (self, &strip, time);
  select_hit (self, hit, time);
  thr_view_state_reveal (self->state, time);
}

void
thr_lane_view_pick_point (ThrLaneView *self, ThrLane *lane, ThrTime time, int y)
{
  ThrRow row = thr_lane_view_get_row (self, lane);
  g_autoptr (ThrHit) hit = NULL;

  if (row.lane == NULL || y < 0 || y >= row.height || !is_in_trace (self, time))
    return;

  hit = probe_row (self, &row, (ThrProbe){ .time = time, .y = y }, time, time + 1);
  thr_lane_view_choose_lane (self, lane);
  self->strip = find_strip (&row, row.y + y);
  pick (self, hit, time);
}

gboolean
thr_lane_view_pick_bar (ThrLaneView *self, ThrTime start, ThrTime end)
{
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);
  g_autoptr (ThrHit) best = NULL;
  ThrStrip strip;

  for (guint index = 0; row != NULL && thr_lane_get_strip (row->lane, row->height, index, &strip); index++)
    {
      g_autoptr (ThrHit) hit = probe_strip (self, &strip, start);

      if (thr_hit_has_bar (hit) && hit->start == start && hit->end == end
          && (best == NULL || hit->entry == thr_view_state_get_selected (self->state)))
        {
          g_clear_pointer (&best, thr_hit_unref);
          best = g_steal_pointer (&hit);
          self->strip = index;
        }
    }

  if (best == NULL || !thr_lane_view_get_strip (self, &strip))
    return FALSE;
  thr_lane_view_scroll_to_strip (self, &strip);
  pick (self, best, start);
  return TRUE;
}

void
thr_lane_view_select_at (ThrLaneView *self, ThrLane *lane, ThrTime time)
{
  thr_lane_view_choose_lane (self, lane);
  self->strip = 0;
  thr_lane_view_select_on_strip (self, time);
}
