/* A window that lists the bookmarks, to go to, edit and remove. It uses the actions
 * win.go-to-time, win.add-bookmark, win.edit-bookmark and win.remove-bookmark. */

#pragma once

#include "ui/navigation/bookmarks.h"

#include <adwaita.h>

#define THR_TYPE_BOOKMARK_LIST (thr_bookmark_list_get_type ())
G_DECLARE_FINAL_TYPE (ThrBookmarkList, thr_bookmark_list, THR, BOOKMARK_LIST, AdwWindow)

GtkWindow *thr_bookmark_list_new (ThrBookmarks *bookmarks);
