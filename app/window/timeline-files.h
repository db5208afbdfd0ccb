/* The commands that change which files are on the timeline, and where. Each change loads
 * the files again, and keeps the rest of the workspace. */

#pragma once

#include "app/window/trace-page.h"

/* Adds none if the files cannot be read again. */
void thr_timeline_files_add_actions (ThrTracePage *page);
