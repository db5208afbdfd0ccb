/* Maps time to the x of a widget and back. */

#include "ui/graph/time-axis.h"

#include <math.h>

ThrTimeAxis
thr_time_axis_make (ThrTime from, ThrTime to, int widget_width)
{
  return (ThrTimeAxis){
    .from = from,
    .to = MAX (to, from + 1),
    .left = THR_HEADER_WIDTH,
    .width = MAX (widget_width - THR_HEADER_WIDTH - THR_SCROLLBAR_WIDTH, 1),
  };
}

ThrTimeAxis
thr_time_axis_for_view (ThrViewState *state, int widget_width)
{
  ThrTime from, to;

  thr_view_state_get_range (state, &from, &to);
  return thr_time_axis_make (from, to, widget_width);
}

double
thr_time_axis_get_x (const ThrTimeAxis *self, ThrTime time)
{
  /* The ends of open intervals lie beyond any real time. */
  ThrTime offset = CLAMP (time, -THR_TIME_MAX / 2, THR_TIME_MAX + THR_TIME_MAX / 2) - self->from;

  return self->left + (double) offset * self->width / (double) (self->to - self->from);
}

double
thr_time_axis_get_near_x (const ThrTimeAxis *self, ThrTime time, double margin)
{
  double x = thr_time_axis_get_x (self, time);

  return CLAMP (x, self->left - margin, self->left + self->width + margin);
}

ThrTime
thr_time_axis_get_time (const ThrTimeAxis *self, double x)
{
  ThrTime span = self->to - self->from;
  ThrTime offset = (ThrTime) (CLAMP (x - self->left, 0, self->width) * (double) span / self->width);

  return self->from + MIN (offset, span);
}

ThrTime
thr_time_axis_get_duration (const ThrTimeAxis *self, double pixels)
{
  double duration = pixels * (double) (self->to - self->from) / self->width;

  if (fabs (duration) >= (double) THR_TIME_MAX)
    return duration < 0 ? -THR_TIME_MAX : THR_TIME_MAX;
  return llround (duration);
}
