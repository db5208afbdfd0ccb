/* The Statistics tab of a page. */

#pragma once

#include "app/window/trace-page.h"

/* Adds the tab and its actions. The page must have its graph by then. */
void thr_statistics_tab_add (ThrTracePage *page);
