/* Spreads pids over the colour wheel. */

#include "ui/widgets/colours.h"

#include <gtk/gtk.h>

/* The colour of a widget's text, on any GTK 4. */
static inline void
widget_get_colour (GtkWidget *widget, GdkRGBA *colour)
{
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, colour);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), colour);
#endif
}

/* 2^32 divided by the golden ratio: neighbouring pids, which tend to run side by
 * side, get hues that are far apart. */
#define GOLDEN_STEP 2654435769u

void
thr_task_get_colour (const ThrTask *task, gboolean dark, GdkRGBA *colour)
{
  /* Pids whose hues come close differ by a Fibonacci number, and most of those change the tone. */
  static const struct
  {
    float saturation, value;
  } tones[] = { { 0.32f, 0.89f }, { 0.40f, 0.92f }, { 0.26f, 0.85f }, { 0.36f, 0.87f } };

  guint32 pid = (guint32) task->pid;
  float hue = (float) ((pid * GOLDEN_STEP) >> 16) / 65536;
  float saturation = task->pid > 0 ? tones[pid % G_N_ELEMENTS (tones)].saturation : 0;
  float value = tones[pid % G_N_ELEMENTS (tones)].value;

  gtk_hsv_to_rgb (hue, saturation, dark ? value - 0.07f : value, &colour->red, &colour->green, &colour->blue);
  colour->alpha = 1;
}
