/* The commands that add, edit and remove the rules of a page. docs/actions.md lists them. */

#pragma once

#include "app/window/trace-page.h"

void thr_filter_actions_add (ThrTracePage *page);
