/* Maps time to the x of a widget and back. The overview, the ruler and the lanes
 * all keep the same margins, so that they line up. */

#pragma once

#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_SCROLLBAR_WIDTH 12

/* Only differences between times pass through a double, never a time itself. */
typedef struct
{
  ThrTime from, to;
  int left, width; /* `width` is at least 1 */
} ThrTimeAxis;

ThrTimeAxis thr_time_axis_make (ThrTime from, ThrTime to, int name_width, int widget_width);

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

/* The marker closest to @x, if one is within @reach pixels; else THR_N_TIME_MARKERS. */
ThrTimeMarker thr_time_markers_find (ThrViewState *state, const ThrTimeAxis *axis, double x, double reach);

/* Zooming and panning by wheel, touchpad and pinch, for any widget on the time axis.
 * Ctrl+wheel and pinching zoom about the pointer; Shift+wheel and sideways scrolling
 * pan. The plain wheel moves @vertical, or zooms if that is NULL. @state and @vertical
 * must last as long as @widget takes input. */
void thr_navigation_attach (GtkWidget *widget, ThrViewState *state, GtkAdjustment *vertical);

/* Chooses round times to mark on the ruler, and short labels for them. A label is
 * an offset from a base, so that it stays short at any zoom: "11.277 s +" "40 µs". */

#define THR_RULER_MIN_SPACING 88 /* pixels between labelled marks */

typedef struct
{
  ThrTime step;  /* 1, 2 or 5 times a power of ten */
  ThrTime first; /* the last multiple of `step` at or before the axis's start */
  ThrTime base;  /* 0 when labels are whole timestamps */
  ThrTime unit;  /* of the labels, in nanoseconds */
  guint n_marks; /* from `first` to the axis's end */
  guint n_parts; /* that unlabelled marks cut a step into */
} ThrRulerSteps;

ThrRulerSteps thr_ruler_steps_choose (const ThrTimeAxis *axis);

static inline ThrTime
thr_ruler_steps_get_mark (const ThrRulerSteps *self, guint index)
{
  return self->first + index * self->step;
}

char *thr_ruler_steps_format_mark (const ThrRulerSteps *self, ThrTimeUnit time_unit, ThrTime mark);

/* NULL when labels are whole timestamps. */
char *thr_ruler_steps_format_base (const ThrRulerSteps *self, ThrTimeUnit time_unit);
