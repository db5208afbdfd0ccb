/* The application: the colour scheme, and the actions that need no window.
 * Each run of the program is an instance of its own, with its own standard input,
 * working directory and exit status. Its owner handles `activate`. */

#pragma once

#include "app/window/window.h"

#define THR_TYPE_APPLICATION (thr_application_get_type ())
G_DECLARE_FINAL_TYPE (ThrApplication, thr_application, THR, APPLICATION, AdwApplication)

ThrApplication *thr_application_new (GError **error);

/* Calls @close_window on each of its windows. */
void thr_application_close_windows (ThrApplication *self, void (*close_window) (GtkWindow *window));
