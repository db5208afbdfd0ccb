/* Puts the search bar into a page. */

#pragma once

#include "app/window/trace-page.h"

/* Adds the bar, its actions, and search, which gives it the focus. */
void thr_search_actions_add (ThrTracePage *page);
