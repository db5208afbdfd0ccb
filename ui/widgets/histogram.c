/* The bars and the scale of a histogram, and how they answer the pointer and the keys. */

#include "ui/widgets/histogram.h"

#include "ui/graph/canvas.h"
#include "ui/signals.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MARGIN = 10,
  SCALE_HEIGHT = 20,
  CAPTION_HEIGHT = 18,
  MIN_BAR_HEIGHT = 3,
  MIN_WIDTH = 160,
  MIN_HEIGHT = 84,
};

struct _ThrHistogramView
{
  GtkWidget parent_instance;

  ThrHistogram histogram;
  ThrTimeUnit unit;
  guint first, n_shown; /* whole decades around the buckets that hold anything */
  guint tallest;
  guint current; /* under the pointer or the keyboard's cursor, or THR_BUCKET_NONE */
  guint last_filled;
};

static guint bucket_activated_signal;

G_DEFINE_FINAL_TYPE (ThrHistogramView, thr_histogram_view, GTK_TYPE_WIDGET)

static gboolean
starts_decade (guint bucket)
{
  return bucket % THR_BUCKETS_PER_DECADE == 1;
}

static double
get_pitch (ThrHistogramView *self)
{
  return (double) MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN, 1) / MAX (self->n_shown, 1);
}

static double
get_left (ThrHistogramView *self, guint bucket)
{
  return round (MARGIN + (bucket - self->first) * get_pitch (self));
}

/* THR_BUCKET_NONE unless a bar is there. */
static guint
find_bar (ThrHistogramView *self, double x)
{
  double place = (x - MARGIN) / get_pitch (self);

  if (place < 0 || place >= self->n_shown || self->histogram.counts[self->first + (guint) place] == 0)
    return THR_BUCKET_NONE;
  return self->first + (guint) place;
}

static char *
describe_bar (ThrHistogramView *self, guint bucket)
{
  g_autofree char *from = thr_bucket_format_start (bucket, self->unit);
  g_autofree char *to = thr_bucket_format_start (bucket + 1, self->unit);

  /* Translators: as in "35 from 1 ms to 1.6 ms". */
  return g_strdup_printf (_ ("%'llu from %s to %s"), (unsigned long long) self->histogram.counts[bucket],
                          from, to);
}

/* Returns the width that it took. */
static int
draw_text (ThrHistogramView *self, GtkSnapshot *snapshot, const char *text, double x, int y, ThrColour colour)
{
  g_autoptr (PangoLayout) layout =
      thr_text_layout_new (gtk_widget_get_pango_context (GTK_WIDGET (self)), text, THR_TEXT_SMALL);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  if (x + width <= gtk_widget_get_width (GTK_WIDGET (self)))
    thr_snapshot_layout (snapshot, layout, x, y, colour);
  return width;
}

static void
draw_scale (ThrHistogramView *self, GtkSnapshot *snapshot, int base)
{
  const ThrPalette *palette = thr_palette_get ();
  double free_from = 0;

  for (guint bucket = self->first; bucket < self->first + self->n_shown; bucket++)
    {
      double x = get_left (self, bucket);
      g_autofree char *label = starts_decade (bucket) ? thr_bucket_format_start (bucket, self->unit) : NULL;

      if (label == NULL)
        continue;
      thr_snapshot_fill (snapshot, (ThrBox){ x, CAPTION_HEIGHT, 1, base - CAPTION_HEIGHT + SCALE_HEIGHT - 4 },
                         palette->separator);
      if (x >= free_from)
        free_from = x + 6 + draw_text (self, snapshot, label, x + 3, base + 2, palette->dim_text);
    }

  thr_snapshot_fill (snapshot, (ThrBox){ MARGIN, base, get_pitch (self) * self->n_shown, 1 }, palette->tick);
}

static void
draw_bar (ThrHistogramView *self, GtkSnapshot *snapshot, guint bucket, int base)
{
  const ThrPalette *palette = thr_palette_get ();
  double share = log1p ((double) self->histogram.counts[bucket])
                 / log1p ((double) self->histogram.counts[self->tallest]);
  double height = MAX (round (share * (base - CAPTION_HEIGHT - 2)), MIN_BAR_HEIGHT);
  double left = get_left (self, bucket) + 1;
  ThrBox box = { left, base - height, MAX (get_left (self, bucket + 1) - left, 1), height };
  ThrColour colour = bucket == self->current ? palette->text : palette->counter;

  if (bucket > self->last_filled)
    thr_snapshot_outline (snapshot, box, 0, 1, colour);
  else
    thr_snapshot_fill (snapshot, box, colour);
}

static void
thr_histogram_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrHistogramView *self = THR_HISTOGRAM_VIEW (widget);
  const ThrPalette *palette = thr_palette_get ();
  int base = gtk_widget_get_height (widget) - SCALE_HEIGHT;
  gboolean has_current = self->current != THR_BUCKET_NONE;
  g_autofree char *caption = NULL;

  if (self->n_shown == 0)
    return;

  draw_scale (self, snapshot, base);
  for (guint bucket = self->first; bucket < self->first + self->n_shown; bucket++)
    if (self->histogram.counts[bucket] > 0)
      draw_bar (self, snapshot, bucket, base);

  caption = has_current ? describe_bar (self, self->current)
                        : g_strdup_printf (_ ("Log scales; the tallest bar is %'llu"),
                                           (unsigned long long) self->histogram.counts[self->tallest]);
  draw_text (self, snapshot, caption, MARGIN, 1, has_current ? palette->text : palette->dim_text);
}

static void
set_current (ThrHistogramView *self, guint bucket)
{
  g_autofree char *description = NULL;

  if (bucket == self->current)
    return;

  self->current = bucket;
  description = bucket != THR_BUCKET_NONE ? describe_bar (self, bucket) : g_strdup ("");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (ThrHistogramView *self, double x)
{
  set_current (self, find_bar (self, x));
}

static void
on_leave (ThrHistogramView *self)
{
  set_current (self, THR_BUCKET_NONE);
}

static void
activate_current (ThrHistogramView *self)
{
  if (self->current != THR_BUCKET_NONE)
    g_signal_emit (self, bucket_activated_signal, 0, self->current);
}

static void
on_released (ThrHistogramView *self, int n_presses, double x)
{
  on_motion (self, x);
  activate_current (self);
}

static void
move_cursor (ThrHistogramView *self, int step)
{
  int outside = step > 0 ? -1 : THR_N_BUCKETS;
  int bucket = (self->current != THR_BUCKET_NONE ? (int) self->current : outside) + step;

  while (bucket >= 0 && bucket < THR_N_BUCKETS && self->histogram.counts[bucket] == 0)
    bucket += step;
  if (bucket >= 0 && bucket < THR_N_BUCKETS)
    set_current (self, bucket);
}

static gboolean
on_key_pressed (ThrHistogramView *self, guint key)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor (self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    activate_current (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
thr_histogram_view_class_init (ThrHistogramViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->snapshot = thr_histogram_view_snapshot;
  gtk_widget_class_set_css_name (widget_class, "thrhistogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  bucket_activated_signal = thr_signal_new (class, "bucket-activated", 1, G_TYPE_UINT);
}

static void
thr_histogram_view_init (ThrHistogramView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->current = THR_BUCKET_NONE;
  self->last_filled = THR_BUCKET_NONE;

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_size_request (widget, MIN_WIDTH, MIN_HEIGHT);
  thr_palette_follow (widget);
}

ThrHistogramView *
thr_histogram_view_new (const char *label)
{
  ThrHistogramView *self = g_object_new (THR_TYPE_HISTOGRAM_VIEW, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return self;
}

void
thr_histogram_view_set (ThrHistogramView *self, const ThrHistogram *histogram, ThrTimeUnit unit)
{
  guint last;

  self->unit = unit;
  self->histogram = histogram != NULL ? *histogram : (ThrHistogram){ 0 };
  self->n_shown = 0;
  if (self->current != THR_BUCKET_NONE && self->histogram.counts[self->current] == 0)
    set_current (self, THR_BUCKET_NONE);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!thr_histogram_get_extent (&self->histogram, &self->first, &last))
    return;

  self->tallest = self->first;
  for (guint bucket = self->first; bucket <= last; bucket++)
    if (self->histogram.counts[bucket] > self->histogram.counts[self->tallest])
      self->tallest = bucket;

  while (self->first > 0 && !starts_decade (self->first))
    self->first--;
  while (!starts_decade (last + 1))
    last++;
  self->n_shown = last + 1 - self->first;
}

void
thr_histogram_view_set_last_filled (ThrHistogramView *self, guint bucket)
{
  self->last_filled = bucket;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
