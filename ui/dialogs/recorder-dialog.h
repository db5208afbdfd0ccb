/* Asks what to record, and then shows how the recording is going. Closing it only hides it,
 * so that the next recording starts from the same choices. If it is destroyed, what has been
 * recorded is still saved.
 *
 * Signals:
 *   recorded (path, warnings)  with a string and a GStrv, once the file is whole */

#pragma once

#include <adwaita.h>

#define THR_TYPE_RECORDER_DIALOG (thr_recorder_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrRecorderDialog, thr_recorder_dialog, THR, RECORDER_DIALOG, AdwWindow)

/* Adds start-recording and stop-recording to @parent's actions. It does not look at tracefs
 * until it is asked to list events or to record. */
ThrRecorderDialog *thr_recorder_dialog_new (GtkApplicationWindow *parent);

void thr_recorder_dialog_present (ThrRecorderDialog *self);
