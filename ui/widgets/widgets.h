/* Ways round what GTK does badly with widgets that come and go, or that hold a trace's text. */

#pragma once

#include <gtk/gtk.h>

/* A label that wraps even within a word, and adds no hyphen there: one would read as part
 * of a value. @style is a CSS class, or NULL. */
GtkWidget *thr_wrapping_label_new (const char *style);

/* Such a label for a trace's @text, which is shortened to a few lines. */
GtkWidget *thr_wrapping_label_new_with_text (const char *text, const char *style);

/* The `focus` method for a container whose `grab_focus` goes to one of its children. GTK's own
 * calls that when Shift+Tab leaves the first child, so the focus could never get out. */
gboolean thr_widget_focus_children (GtkWidget *widget, GtkDirectionType direction);

/* If the focus is within @widget, which is about to be emptied or hidden, gives it to the
 * nearest ancestor that takes it. GTK would start again from the top of the window. */
void thr_widget_give_up_focus (GtkWidget *widget);

/* Ends all gestures within @widget. One that never saw its button released, as when a menu
 * took that, holds its widget for ever, and with it the whole trace. */
void thr_widget_end_gestures (GtkWidget *widget);

/* Keeps GTK from holding on to widgets of @window, which every window of ours needs. */
void thr_window_prevent_leaks (GtkWindow *window);
