/* The tab of event pairs, and the actions pair-events and longest-pair. */

#pragma once

#include "app/window/trace-page.h"
#include "ui/tabs/explainer.h"

/* The Compare tab of a page, and the commands that give it a file. */

/* Also adds the actions compare, which asks for a file, and compare-uri(s). */
void thr_compare_tab_add (ThrTracePage *page);

/* Goes on with the comparison of @earlier, if it has one. */
void thr_compare_tab_inherit (ThrTracePage *page, ThrTracePage *earlier);

/* The Flame Graph tab of a trace's page. */

#define THR_FLAME_TAB "flame"

/* Adds the tab and its actions. */
void thr_flame_tab_add (ThrTracePage *page);

/* Whether @trace is nothing but folded stacks, so that no other view has anything to show. */
gboolean thr_flame_tab_stands_alone (const ThrTrace *trace);

/* The Latency tab of a page, and its section of the details pane. */

/* Adds both, and their actions. The page must have its graph and details by then. */
void thr_latency_tab_add (ThrTracePage *page);

/* Borrowed; NULL if the page has no such tab. */
ThrExplainer *thr_latency_tab_get_explainer (ThrTracePage *page);

/* The Statistics tab of a page. */

/* Adds the tab and its actions. The page must have its graph by then. */
void thr_statistics_tab_add (ThrTracePage *page);

void thr_pairs_actions_add (ThrTracePage *page);
