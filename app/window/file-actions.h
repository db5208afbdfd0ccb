/* The ways to open files in a window: dropping them on it, and the actions open,
 * open-uri (s), open-sample, open-last, reload and cancel-loading. */

#pragma once

#include "app/window/window.h"

void thr_file_actions_add (ThrWindow *window);

/* The path of @uri, or NULL after showing that it has none. */
char *thr_file_actions_find_path (ThrWindow *window, const char *uri);
