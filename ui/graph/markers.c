/* What the ruler and the lanes both need to know of markers A and B. */

#include "ui/graph/markers.h"

#include <math.h>

gboolean
thr_markers_get_interval (ThrViewState *state, ThrTime *start, ThrTime *end)
{
  ThrTime a, b;

  if (!thr_view_state_get_marker (state, THR_MARKER_A, &a)
      || !thr_view_state_get_marker (state, THR_MARKER_B, &b))
    return FALSE;
  *start = MIN (a, b);
  *end = MAX (a, b);
  return TRUE;
}

void
thr_markers_set_interval (ThrViewState *state, ThrTime a, ThrTime b)
{
  thr_view_state_set_marker (state, THR_MARKER_A, a);
  thr_view_state_set_marker (state, THR_MARKER_B, b);
}

ThrMarkerId
thr_markers_find (ThrViewState *state, const ThrTimeAxis *axis, double x, double reach)
{
  ThrMarkerId found = THR_N_MARKERS;
  ThrTime time;

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    if (thr_view_state_get_marker (state, marker, &time) && thr_time_axis_shows (axis, time)
        && fabs (thr_time_axis_get_x (axis, time) - x) <= reach)
      {
        reach = fabs (thr_time_axis_get_x (axis, time) - x);
        found = marker;
      }
  return found;
}
