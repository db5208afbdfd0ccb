/* What is going on, how far it has come, and a button to cancel it.
 *
 * Properties: action-name, for that button. */

#pragma once

#include <gtk/gtk.h>

/* From 0 to 1. For as long as it is 0, the bar only shows that there is activity. */
typedef double (*ThrFractionFunc) (gpointer data);

#define THR_TYPE_PROGRESS_VIEW (thr_progress_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrProgressView, thr_progress_view, THR, PROGRESS_VIEW, GtkBox)

/* @title is plain text. Whenever the view is mapped, it polls @get_fraction, which may be NULL. */
void thr_progress_view_start (ThrProgressView *self,
                              const char *title,
                              ThrFractionFunc get_fraction,
                              gpointer data);

/* Forgets that function and its data. */
void thr_progress_view_stop (ThrProgressView *self);
