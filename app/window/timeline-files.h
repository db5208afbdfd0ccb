/* The commands that change which files are on the timeline, and where. Each change loads
 * the files again, and keeps the rest of the workspace. */

#pragma once

#include "app/window/trace-page.h"

/* Opening the same files again, and noticing when that is called for. */

/* Standard input and pipes can be read only once. */
gboolean thr_reload_is_possible (ThrTracePage *page);

/* A request for the files of @page that keeps all that a workspace holds. */
ThrOpenRequest *thr_reload_request_new (ThrTracePage *page);

/* Calls thr_trace_page_check_files() whenever one of the files is touched. Returns the
 * monitors, which last until the array is freed. */
GPtrArray *thr_reload_watch_files (ThrTracePage *page);

/* Adds none if the files cannot be read again. */
void thr_timeline_files_add_actions (ThrTracePage *page);
