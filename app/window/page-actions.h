/* The groups of commands that a window adds to each new page. docs/actions.md lists their actions. */

#pragma once

#include "app/window/trace-page.h"

/* For a page with a timeline. */
void thr_filter_actions_add (ThrTracePage *page);
void thr_navigation_actions_add (ThrTracePage *page);
void thr_export_actions_add (ThrTracePage *page);

/* For any page. */
void thr_file_actions_add (ThrTracePage *page);
void thr_workspace_actions_add (ThrTracePage *page);
