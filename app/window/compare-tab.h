/* The Compare tab of a page, and the commands that give it a file. */

#pragma once

#include "app/window/trace-page.h"

/* Also adds the actions compare, which asks for a file, and compare-uri(s). */
void thr_compare_tab_add (ThrTracePage *page);

/* Goes on with the comparison of @earlier, if it has one. */
void thr_compare_tab_inherit (ThrTracePage *page, ThrTracePage *earlier);
