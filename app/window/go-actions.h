/* The window's commands that go to a place, and back again. */

#pragma once

#include "app/window/trace-page.h"

/* Adds go-to (the dialog), go-to-time(x), go-to-entry(u), back, forward and graph-follows-list. */
void thr_go_actions_add (ThrTracePage *page);

/* Selects @entry as one step of the history, and says so if the filter gives it no row. */
void thr_go_to_entry (ThrTracePage *page, ThrEntryId entry);

/* Selects the first row at or after @time, or else the last, and brings @time into the graph. */
void thr_go_to_time (ThrTracePage *page, ThrTime time);
