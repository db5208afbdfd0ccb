/* Changing which files are on the timeline, and where: the actions files, append-files,
 * remove-file (u file), set-offset ((ux) file, offset) and line-up (u file). Each change
 * loads the files again, and keeps the rest of the workspace. */

#pragma once

#include "app/window/trace-page.h"

void thr_timeline_files_add_actions (ThrTracePage *page);

/* What append-files does with the chosen @files, a list of GFile. */
void thr_timeline_files_append (GtkWindow *window, const GSList *files);
