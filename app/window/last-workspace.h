/* The workspace of the window that was closed last, kept in the user's state folder. */

#pragma once

#include "app/window/trace-page.h"

/* The file may not exist. */
char *thr_last_workspace_get_path (void);
gboolean thr_last_workspace_is_at (const char *path);

/* Makes the empty @request one for it. Fails if there is none. */
gboolean thr_last_workspace_request (ThrOpenRequest *request, GError **error);

/* Does nothing for a trace that cannot be read again. */
void thr_last_workspace_save (ThrTracePage *page);
