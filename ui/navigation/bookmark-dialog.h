/* Asks for the name and note of the bookmark at a time, which may be a new one. */

#pragma once

#include "ui/navigation/bookmarks.h"

#include <adwaita.h>

#define THR_TYPE_BOOKMARK_DIALOG (thr_bookmark_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrBookmarkDialog, thr_bookmark_dialog, THR, BOOKMARK_DIALOG, AdwWindow)

/* What is typed goes into @bookmarks at once, so that it outlasts the dialog and the program.
 * Cancelling takes it back. */
GtkWindow *thr_bookmark_dialog_new (ThrBookmarks *bookmarks, ThrTime time, const char *suggested_name);
