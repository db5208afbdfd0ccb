/* The Compare tab: the open trace side by side with another file. If that cannot be loaded, the last
 * comparison stays, and it goes on when the open trace is swapped. Its actions are compare, which asks
 * for a file, compare-uri(s), compare-swap, cancel-compare and compare-table(s key). */

#pragma once

#include "ui/tabs/tab.h"

#define THR_TYPE_COMPARE_VIEW (thr_compare_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrCompareView, thr_compare_view, THR, COMPARE_VIEW, GtkBox)

/* Whether a comparison is still to come. */
gboolean thr_compare_view_is_busy (ThrCompareView *self);
