/* Maps time to the x of a widget and back. */

#include "ui/graph/time-axis.h"

#include <math.h>

ThrTimeAxis
thr_time_axis_make (ThrTime from, ThrTime to, int name_width, int widget_width)
{
  int left = MIN (name_width, MAX (widget_width / 2, THR_DEFAULT_NAME_WIDTH));

  return (ThrTimeAxis){ from, to, left, MAX (widget_width - left - THR_SCROLLBAR_WIDTH, 1) };
}

ThrTimeAxis
thr_time_axis_for_view (ThrViewState *state, int widget_width)
{
  ThrTime from, to;

  thr_view_state_get_range (state, &from, &to);
  return thr_time_axis_make (from, to, thr_view_state_get_name_width (state), widget_width);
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

ThrTimeMarker
thr_time_markers_find (ThrViewState *state, const ThrTimeAxis *axis, double x, double reach)
{
  ThrTimeMarker found = THR_N_TIME_MARKERS;
  ThrTime time;

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (thr_view_state_get_time_marker (state, marker, &time) && thr_time_axis_shows (axis, time)
        && fabs (thr_time_axis_get_x (axis, time) - x) <= reach)
      {
        reach = fabs (thr_time_axis_get_x (axis, time) - x);
        found = marker;
      }
  return found;
}

#define ZOOM_PER_NOTCH 1.4
#define PIXELS_PER_NOTCH 60

typedef struct
{
  GtkWidget *widget;
  ThrViewState *state;
  GtkAdjustment *vertical;
  double pointer_x;
  double pinch_scale; /* that has been applied so far */
} Navigation;

static ThrTimeAxis
get_axis (const Navigation *self)
{
  return thr_time_axis_for_view (self->state, gtk_widget_get_width (self->widget));
}

static void
zoom_about (const Navigation *self, double factor, double x)
{
  ThrTimeAxis axis = get_axis (self);

  thr_view_state_zoom (self->state, factor, thr_time_axis_get_time (&axis, x));
}

static void
pan (const Navigation *self, double pixels)
{
  ThrTimeAxis axis = get_axis (self);
  ThrTime distance = thr_time_axis_get_duration (&axis, pixels);

  /* Fully zoomed in, a notch is less than a nanosecond. */
  if (distance == 0 && fabs (pixels) >= PIXELS_PER_NOTCH)
    distance = pixels < 0 ? -1 : 1;
  thr_view_state_pan (self->state, distance);
}

static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, Navigation *self)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double unit =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? PIXELS_PER_NOTCH : 2;

  if (modifiers & GDK_SHIFT_MASK)
    pan (self, (dx + dy) * unit);
  else if (fabs (dx) > fabs (dy))
    pan (self, dx * unit);
  else if (modifiers & GDK_CONTROL_MASK || self->vertical == NULL)
    zoom_about (self, pow (ZOOM_PER_NOTCH, dy * unit / PIXELS_PER_NOTCH), self->pointer_x);
  else
    gtk_adjustment_set_value (self->vertical, gtk_adjustment_get_value (self->vertical) + dy * unit);
  return GDK_EVENT_STOP;
}

static void
on_motion (Navigation *self, double x, double y)
{
  self->pointer_x = x;
}

static void
on_pinch_begun (GtkGesture *gesture, GdkEventSequence *sequence, Navigation *self)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinched (GtkGesture *gesture, double scale, Navigation *self)
{
  double x, y;

  if (scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;
  zoom_about (self, self->pinch_scale / scale, x);
  self->pinch_scale = scale;
}

void
thr_navigation_attach (GtkWidget *widget, ThrViewState *state, GtkAdjustment *vertical)
{
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  Navigation *self = g_new (Navigation, 1);

  *self = (Navigation){ widget, state, vertical, .pinch_scale = 1 };
  g_object_set_data_full (G_OBJECT (widget), "thr-navigation", self, g_free);

  g_signal_connect (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect (pinch, "begin", G_CALLBACK (on_pinch_begun), self);
  g_signal_connect (pinch, "scale-changed", G_CALLBACK (on_pinched), self);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
}

/* Chooses round times to mark on the ruler, and short labels for them. */

#define MICROSECOND G_GINT64_CONSTANT (1000)
#define MILLISECOND (1000 * MICROSECOND)
#define LARGEST_STEP (THR_NS_PER_SECOND * THR_NS_PER_SECOND)

static ThrTime
round_down (ThrTime time, ThrTime step)
{
  ThrTime rest = time % step;

  return time - (rest < 0 ? rest + step : rest);
}

static ThrTime
find_step (ThrTime least, guint *n_parts)
{
  static const int multiples[] = { 1, 2, 5 };

  *n_parts = 1;
  for (ThrTime power = 1; power < LARGEST_STEP; power *= 10)
    for (guint i = 0; i < G_N_ELEMENTS (multiples); i++)
      if (power * multiples[i] >= least)
        {
          *n_parts = power == 1 ? multiples[i] : multiples[i] == 2 ? 4 : 5;
          return power * multiples[i];
        }
  return LARGEST_STEP;
}

ThrRulerSteps
thr_ruler_steps_choose (const ThrTimeAxis *axis)
{
  ThrRulerSteps self = { .unit = THR_NS_PER_SECOND };

  self.step = find_step (thr_time_axis_get_duration (axis, THR_RULER_MIN_SPACING), &self.n_parts);
  self.first = round_down (axis->from, self.step);
  self.n_marks = (axis->to - self.first) / self.step + 1;

  if (self.step < 100 * MILLISECOND)
    {
      self.unit = self.step >= MILLISECOND ? MILLISECOND : self.step >= MICROSECOND ? MICROSECOND : 1;
      self.base = round_down (MAX (self.first, 0), 1000 * self.unit);
    }
  return self;
}

/* Seconds, without the decimals that are finer than @precision. */
static char *
format_seconds (ThrTime time, ThrTime precision, const char *suffix)
{
  GString *string = g_string_new (NULL);

  thr_time_append (string, THR_UNIT_NANOSECONDS, time);
  for (ThrTime digit = 10; digit <= MIN (precision, THR_NS_PER_SECOND); digit *= 10)
    g_string_truncate (string, string->len - 1);
  if (precision >= THR_NS_PER_SECOND)
    g_string_truncate (string, string->len - 1);
  g_string_append (string, suffix);
  return g_string_free (string, FALSE);
}

static ThrTime
get_base_in_ticks (const ThrRulerSteps *self)
{
  return self->unit == THR_NS_PER_SECOND ? round_down (MAX (self->first, 0), self->step) : self->base;
}

char *
thr_ruler_steps_format_mark (const ThrRulerSteps *self, ThrTimeUnit time_unit, ThrTime mark)
{
  const char *unit = self->unit == MILLISECOND ? "ms" : self->unit == MICROSECOND ? "µs" : "ns";

  /* A count of cycles has too many digits for each mark to have them all. */
  if (time_unit == THR_UNIT_TICKS)
    return thr_time_format (time_unit, mark - get_base_in_ticks (self));
  if (self->unit == THR_NS_PER_SECOND)
    return format_seconds (mark, self->step, " s");
  return g_strdup_printf ("%" G_GINT64_FORMAT " %s", (mark - self->base) / self->unit, unit);
}

char *
thr_ruler_steps_format_base (const ThrRulerSteps *self, ThrTimeUnit time_unit)
{
  if (time_unit == THR_UNIT_TICKS)
    return get_base_in_ticks (self) == 0
               ? NULL
               : g_strdup_printf ("%" G_GINT64_FORMAT " +", get_base_in_ticks (self));
  return self->base == 0 ? NULL : format_seconds (self->base, 1000 * self->unit, " s +");
}
