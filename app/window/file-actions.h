/* The ways to open files in a window: dropping them on it, and the actions open,
 * open-uri (s), open-sample, reload and cancel-loading. */

#pragma once

#include "app/window/window.h"

void thr_file_actions_add (ThrWindow *window);
