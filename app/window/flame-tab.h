/* The Flame Graph tab of a trace's page. */

#pragma once

#include "app/window/trace-page.h"

#define THR_FLAME_TAB "flame"

/* Adds the tab and its actions. */
void thr_flame_tab_add (ThrTracePage *page);

/* Whether @trace is nothing but folded stacks, so that no other view has anything to show. */
gboolean thr_flame_tab_stands_alone (const ThrTrace *trace);
