/* The main window. It shows a welcome page, the progress of a load, or a ThrTracePage.
 *
 * Signals:
 *   open-failed (ThrSession *, const GError *)  after it has shown the error */

#pragma once

#include "app/window/trace-page.h"

#include <adwaita.h>

#define THR_TYPE_WINDOW (thr_window_get_type ())
G_DECLARE_FINAL_TYPE (ThrWindow, thr_window, THR, WINDOW, AdwApplicationWindow)

ThrWindow *thr_window_new (GtkApplication *application);

/* Starts loading, in place of any load under way. The open trace stays until the new
 * one is ready and the window's writes have ended, and for good if either fails or is cancelled. */
void thr_window_open (ThrWindow *self, ThrSession *session);
gboolean thr_window_is_loading (ThrWindow *self);

/* NULL until a trace has been opened. */
ThrTracePage *thr_window_get_page (ThrWindow *self);

/* Shows plain text in a banner, until it is dismissed or another load starts. */
void thr_window_show_error (ThrWindow *self, const char *message);
