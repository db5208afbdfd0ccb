/* Looking at widgets as a user would, for any test that has a display. */

#pragma once

#include "tests/support/wait.h"

#include <gtk/gtk.h>

/* Returns once whatever was queued for @widget's window has been laid out and drawn. */
void thr_test_wait_for_frame (GtkWidget *widget);

/* The first mapped descendant of @type, or NULL. */
gpointer thr_test_find_widget (GtkWidget *root, GType type);

/* The first mapped label whose text matches the glob @pattern, or NULL. */
GtkWidget *thr_test_find_label (GtkWidget *root, const char *pattern);

/* Presses the button, flips the switch, or activates the list row that has such a label. */
void thr_test_click (GtkWidget *root, const char *pattern);

/* The check box in @column, from 0, of the row of a checklist that has such a label, once there is one. */
GtkCheckButton *thr_test_find_tick (GtkWidget *root, const char *pattern, guint column);

/* Gives a key to the key controllers of @widget itself, and returns whether one took it. */
gboolean thr_test_press_key (GtkWidget *widget, guint key, GdkModifierType modifiers);

/* What @widget shows now, as cairo's ARGB32 with no padding. */
GBytes *thr_test_capture (GtkWidget *widget);

/* Runs @action of @widget, and returns what it put on the clipboard. */
char *thr_test_copy (GtkWidget *widget, const char *action, GVariant *parameter);
