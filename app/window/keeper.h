/* Keeps the work of a page as the user works, says what came back, and lets them start afresh.
 *
 * Rules and bookmarks are written at once, and the rest within a second. The writes of all
 * pages are made in order. */

#pragma once

#include "app/window/trace-page.h"

/* Adds start-afresh and restore-earlier-work. The keeping starts when the page has opened a session. */
void thr_keeper_add (ThrTracePage *page);

/* Hands the present work to the worker, without the usual delay. */
void thr_keeper_flush (ThrTracePage *page);

/* Blocks until the worker has written all that it has been given. For any thread. */
void thr_keeper_wait (void);

/* As thr_kept_work_get_borrowed() said after the last write. */
ThrWorkspaceParts thr_keeper_get_borrowed (ThrTracePage *page);
