/* A page's state as a workspace, and back. Saving, reloading and changing the files all go this way. */

#pragma once

#include "app/window/trace-page.h"

/* Its origin is that of the page, as below. */
ThrWorkspace *thr_page_capture_workspace (ThrTracePage *page);

/* Restores all but the files and rules on a new page. Times that its trace lacks are passed over. */
void thr_page_restore_workspace (ThrTracePage *page, const ThrWorkspace *workspace);

/* Shows just the lanes of @choice. */
void thr_page_choose_lanes (ThrTracePage *page, const ThrLaneChoice *choice);

/* Where Save writes: a workspace of our own that was opened or saved without fault. May be NULL. */
const char *thr_page_get_workspace_path (ThrTracePage *page);

/* Takes that, and what the file held, from @workspace. */
void thr_page_set_origin (ThrTracePage *page, const ThrWorkspace *workspace);
