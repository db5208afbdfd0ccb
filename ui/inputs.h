/* The files that a window has read. No export may replace one, and nothing is exported
 * or copied from a trace that has changed since. */

#pragma once

#include "core/base/input-set.h"

#include <gtk/gtk.h>

/* The files whose contents @widget and its descendants show, for the caller to add to.
 * The set belongs to @widget. */
ThrInputSet *thr_widget_get_inputs (GtkWidget *widget);

/* Empties that set. */
void thr_widget_forget_inputs (GtkWidget *widget);

/* A new set of all such files in the window of @widget, for an export. It watches only
 * those that @widget shows. */
ThrInputSet *thr_widget_list_inputs (GtkWidget *widget);

/* Whether the files that @widget shows are unchanged. If not, a toast says so. */
gboolean thr_widget_check_inputs (GtkWidget *widget);

/* Puts @text, which was made from those files, on the clipboard if they pass that check. */
gboolean thr_widget_copy_text (GtkWidget *widget, const char *text);
