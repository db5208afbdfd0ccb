/* Saving work: the actions save-workspace, save-workspace-as, save-rules and load-rules. */

#pragma once

#include "app/window/trace-page.h"

void thr_workspace_actions_add (ThrTracePage *page);

/* What those do once a file is chosen. They run on a worker, and report in the window.
 * Loading replaces the present rules, as one step to undo. */
void thr_page_save_workspace (ThrTracePage *page, const char *path);
void thr_page_save_rules (ThrTracePage *page, const char *path);
void thr_page_load_rules (ThrTracePage *page, const char *path);
