/* Maps time to the x of a widget and back. The overview, the ruler and the lanes
 * all keep the same margins, so that they line up. */

#pragma once

#include "ui/view-state.h"

#define THR_HEADER_WIDTH 190 /* on the left, for the names of lanes */
#define THR_SCROLLBAR_WIDTH 12

/* Only differences between times pass through a double, never a time itself. */
typedef struct
{
  ThrTime from, to;
  int left, width; /* `width` is at least 1 */
} ThrTimeAxis;

ThrTimeAxis thr_time_axis_make (ThrTime from, ThrTime to, int widget_width);

/* For the range that @state has on screen. */
ThrTimeAxis thr_time_axis_for_view (ThrViewState *state, int widget_width);

/* May be far outside the axis. */
double thr_time_axis_get_x (const ThrTimeAxis *self, ThrTime time);

/* Like that, but at most @margin pixels outside, so that it is safe to draw at. */
double thr_time_axis_get_near_x (const ThrTimeAxis *self, ThrTime time, double margin);

/* The nanosecond at @x, which is first moved onto the axis. */
ThrTime thr_time_axis_get_time (const ThrTimeAxis *self, double x);

/* The time that @pixels cover, with their sign; at most THR_TIME_MAX. */
ThrTime thr_time_axis_get_duration (const ThrTimeAxis *self, double pixels);

static inline gboolean
thr_time_axis_shows (const ThrTimeAxis *self, ThrTime time)
{
  return time >= self->from && time <= self->to;
}
