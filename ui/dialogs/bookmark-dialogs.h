/* A window that lists the bookmarks, to go to, edit and remove. It uses the actions
 * win.go-to-time, win.add-bookmark, win.edit-bookmark and win.remove-bookmark. */

#pragma once

#include "ui/bookmarks.h"

#include <adwaita.h>

/* Asks for the name and note of the bookmark at a time, which may be a new one. */

#define THR_TYPE_BOOKMARK_DIALOG (thr_bookmark_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrBookmarkDialog, thr_bookmark_dialog, THR, BOOKMARK_DIALOG, AdwWindow)

/* What is typed goes into @bookmarks at once, so that it outlasts the dialog and the program.
 * Cancelling takes it back. */
GtkWindow *thr_bookmark_dialog_new (ThrBookmarks *bookmarks, ThrTime time, const char *suggested_name);

#define THR_TYPE_BOOKMARK_LIST (thr_bookmark_list_get_type ())
G_DECLARE_FINAL_TYPE (ThrBookmarkList, thr_bookmark_list, THR, BOOKMARK_LIST, AdwWindow)

GtkWindow *thr_bookmark_list_new (ThrBookmarks *bookmarks);
