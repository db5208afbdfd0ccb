/* The ways to open files in a window: dropping them on it, and the actions open,
 * open-uri (s), open-sample, open-last, reload and cancel-loading. */

#pragma once

#include "app/window/window.h"

void thr_file_actions_add (ThrWindow *window);

/* Shows an error unless each of @files, a list of GFile, has a path. */
gboolean thr_file_actions_check_local (ThrWindow *window, const GSList *files);
