/* The window's commands for bookmarks. */

#pragma once

#include "app/window/trace-page.h"

/* Adds bookmarks (the list), add-bookmark, next-bookmark, previous-bookmark, edit-bookmark(x time),
 * remove-bookmark(x time) and set-bookmark((xss) time, name, note). */
void thr_bookmark_actions_add (ThrTracePage *page);
