/* Puts the search bar into a page. */

#pragma once

#include "app/window/trace-page.h"

/* The window's commands that go to a place, and back again. */

/* Adds go-to (the dialog), go-to-time(x), go-to-entry(u), back, forward and graph-follows-list. */
void thr_go_actions_add (ThrTracePage *page);

/* The window's commands for bookmarks. */

/* Adds bookmarks (the list), add-bookmark, next-bookmark, previous-bookmark, edit-bookmark(x time),
 * remove-bookmark(x time) and set-bookmark((xss) time, name, note). */
void thr_bookmark_actions_add (ThrTracePage *page);

/* The window's commands that go from the selected entry to a related one. */

/* Adds next- and previous- of-task, of-cpu, of-type and run, and go-to-waker. */
void thr_step_actions_add (ThrTracePage *page);

/* Adds the bar, its actions, and search, which gives it the focus. */
void thr_search_actions_add (ThrTracePage *page);
