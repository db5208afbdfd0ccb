/* Draws what stays above the lanes: the markers and the selection. */

#include "ui/graph/lane-view-private.h"
#include "ui/graph/markers.h"
#include "ui/graph/shapes.h"

#include <math.h>

void
thr_lane_view_push_lane_clip (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, int left)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  int top = thr_viewport_get_top (&viewport, lane);

  thr_snapshot_push_clip (snapshot, (ThrBox){ left, top, viewport.width - THR_SCROLLBAR_WIDTH + 1 - left,
                                              viewport.height - top });
}

void
thr_lane_view_draw_interval (ThrLaneView *self,
                             GtkSnapshot *snapshot,
                             double left,
                             double right,
                             guint8 alpha)
{
  thr_snapshot_fill (snapshot, (ThrBox){ left, 0, right - left, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->accent, alpha));
}

static void
draw_markers (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  ThrTime time, end;

  if (thr_markers_get_interval (self->state, &time, &end))
    thr_lane_view_draw_interval (self, snapshot, thr_time_axis_get_near_x (axis, time, 0),
                                 thr_time_axis_get_near_x (axis, end, 0), 0x12);

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    if (thr_view_state_get_marker (self->state, marker, &time) && thr_time_axis_shows (axis, time))
      {
        double x = floor (thr_time_axis_get_x (axis, time));

        thr_lane_view_draw_interval (self, snapshot, x, x + 1, 0xff);
      }
}

static void
draw_entry_on_lane (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, double x)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrRow row = thr_lane_view_get_row (self, lane);

  if (row.lane == NULL)
    return;

  thr_lane_view_push_lane_clip (self, snapshot, lane, 0);
  thr_snapshot_fill (snapshot, (ThrBox){ x, row.y, 1, row.height - 1 }, palette->text);
  thr_snapshot_fill_rounded (snapshot, (ThrBox){ x - 5, row.y - 1, 11, 11 }, 6, palette->background);
  thr_snapshot_outline (snapshot, (ThrBox){ x - 4, row.y, 9, 9 }, 5, 2, palette->text);
  gtk_snapshot_pop (snapshot);
}

static void
draw_selected_entry (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  double x;

  if (entry == THR_ENTRY_NONE || !thr_time_axis_shows (axis, trace->entries.time[entry]))
    return;

  x = floor (thr_time_axis_get_x (axis, trace->entries.time[entry]));
  thr_snapshot_fill (snapshot, (ThrBox){ x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->text, 0x38));
  draw_entry_on_lane (self, snapshot,
                      thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, entry)),
                      x);
  draw_entry_on_lane (self, snapshot,
                      thr_lane_catalog_get_thread_lane (self->catalog, trace->entries.task[entry]), x);
}

void
thr_lane_view_outline_bar (ThrLaneView *self,
                           GtkSnapshot *snapshot,
                           const ThrHit *hit,
                           float width,
                           ThrColour colour)
{
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  ThrRow row = thr_lane_view_get_row (self, hit->lane);
  double left = floor (thr_time_axis_get_near_x (&axis, hit->start, 20));
  double right = floor (thr_time_axis_get_near_x (&axis, hit->end, 20));

  if (row.lane == NULL)
    return;

  thr_lane_view_push_lane_clip (self, snapshot, row.lane, axis.left - 1);
  thr_snapshot_outline (
      snapshot, (ThrBox){ left - 1, row.y + hit->top - 1, MAX (right - left, 2) + 1, hit->height + 2 }, 4,
      width, colour);
  gtk_snapshot_pop (snapshot);
}

void
thr_lane_view_draw_marks (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);

  draw_markers (self, snapshot, &axis);
  draw_selected_entry (self, snapshot, &axis);

  if (span != NULL)
    thr_lane_view_outline_bar (self, snapshot, span, 2, thr_palette_get ()->text);
}
