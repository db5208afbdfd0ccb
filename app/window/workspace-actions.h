/* The commands that save a workspace, and save and load rules. Loading replaces the
 * present rules, as one step to undo. */

#pragma once

#include "app/window/trace-page.h"

void thr_workspace_actions_add (ThrTracePage *page);
