/* Zooming and panning by wheel, touchpad and pinch, for any widget on the time axis. */

#pragma once

#include "ui/graph/time-axis.h"

#include <gtk/gtk.h>

/* Ctrl+wheel and pinching zoom about the pointer; Shift+wheel and sideways scrolling
 * pan. The plain wheel moves @vertical, or zooms if that is NULL. @state and @vertical
 * must last as long as @widget takes input. */
void thr_navigation_attach (GtkWidget *widget, ThrViewState *state, GtkAdjustment *vertical);
