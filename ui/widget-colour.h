/* The colour of a widget's text, on any GTK 4. */

#pragma once

#include <gtk/gtk.h>

static inline void
thr_widget_get_colour (GtkWidget *widget, GdkRGBA *colour)
{
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, colour);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), colour);
#endif
}
