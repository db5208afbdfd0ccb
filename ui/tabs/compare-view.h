/* The Compare tab: the open trace side by side with another file. Its buttons that ask
 * for a file activate win.compare, which is for the window to add. */

#pragma once

#include "ui/document.h"

#include <gtk/gtk.h>

#define THR_TYPE_COMPARE_VIEW (thr_compare_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrCompareView, thr_compare_view, THR, COMPARE_VIEW, GtkBox)

/* @name stands for the document's trace. */
GtkWidget *thr_compare_view_new (ThrDocument *document, const char *name);

/* Adds compare-swap, cancel-compare, and compare-table, which takes a table's key. */
void thr_compare_view_add_actions (ThrCompareView *self, GActionMap *map);

/* Starts to load @file. If that fails or is cancelled, the last comparison stays. */
void thr_compare_view_load (ThrCompareView *self, GFile *file);

/* Goes on with the comparison of @earlier, whose trace has been loaded again. */
void thr_compare_view_inherit (ThrCompareView *self, ThrCompareView *earlier);

/* Whether a comparison is still to come. */
gboolean thr_compare_view_is_busy (ThrCompareView *self);
