/* The Latency tab of a page, and its section of the details pane. */

#pragma once

#include "app/window/trace-page.h"
#include "ui/latency/explainer.h"

/* Adds both, and their actions. The page must have its graph and details by then. */
void thr_latency_tab_add (ThrTracePage *page);

/* Borrowed; NULL if the page has no such tab. */
ThrExplainer *thr_latency_tab_get_explainer (ThrTracePage *page);
