/* The strip above the graph: a chip for each rule, an entry for expressions, "N of M events
 * listed", and undo, redo and clear. */

#pragma once

#include "ui/filter/expression-entry.h"

#include <gtk/gtk.h>

#define THR_TYPE_FILTER_BAR (thr_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (ThrFilterBar, thr_filter_bar, THR, FILTER_BAR, GtkWidget)

GtkWidget *thr_filter_bar_new (ThrDocument *document);

ThrExpressionEntry *thr_filter_bar_get_entry (ThrFilterBar *self);
