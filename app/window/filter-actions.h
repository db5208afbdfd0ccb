/* The commands that change the rules of a page:
 *
 *   hide, show-only, involving   (uu): a ThrRuleKind and an id
 *   edit-rule, remove-rule       u: a position in the filter
 *   filter-tasks, filter-events, filter-cpus, filter-buffers, filter-time
 *   filter-expression
 *   filter-by-field              (usb): an entry, its field, and whether to keep that value
 *   undo, redo, clear-filters */

#pragma once

#include "app/window/trace-page.h"

void thr_filter_actions_add (ThrTracePage *page);
