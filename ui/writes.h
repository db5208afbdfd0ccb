/* The files that workers are writing for a window.
 *
 * A window that is asked to close first waits for its writes. If that takes a while, it
 * offers to stop them or to stay open. If one fails, it stays open to show why. */

#pragma once

#include "core/base/job.h"

#include <gtk/gtk.h>

/* Like thr_job_start(), for a job that writes @path. It counts as a write of the window of @owner, or of
 * the window that a dialog is above, until the worker returns. */
ThrJob *thr_widget_start_write (ThrJob **slot,
                                GtkWidget *owner,
                                const ThrJobClass *class,
                                gpointer data,
                                const char *path);

gboolean thr_window_is_writing (GtkWindow *window);

/* Calls @func each time that a write of @window has ended, and its result is on screen. */
typedef void (*ThrWrittenFunc) (GtkWindow *window, gboolean succeeded);
void thr_window_set_written_func (GtkWindow *window, ThrWrittenFunc func);

/* For when nobody is there to answer: closes @window once its writes have ended, even in failure. */
void thr_window_close_after_writes (GtkWindow *window);

/* Cancels the writes of @window, and closes it. The program lasts until they have cleaned up. */
void thr_window_stop_writes_and_close (GtkWindow *window);
