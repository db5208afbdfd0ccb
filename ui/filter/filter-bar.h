/* The strip above the graph: a chip for each rule, an entry for expressions, "N of M events
 * listed", and undo, redo and clear. */

#pragma once

#include "ui/document.h"
#include "ui/filter/expression-entry.h"

#include <gtk/gtk.h>

#define THR_TYPE_FILTER_BAR (thr_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (ThrFilterBar, thr_filter_bar, THR, FILTER_BAR, GtkWidget)

GtkWidget *thr_filter_bar_new (ThrDocument *document);

ThrExpressionEntry *thr_filter_bar_get_entry (ThrFilterBar *self);

/* A card to lay over the list or the graph. It appears when nothing is left to show
 * there, with the rules that caused it. */

#define THR_TYPE_EMPTY_NOTICE (thr_empty_notice_get_type ())
G_DECLARE_FINAL_TYPE (ThrEmptyNotice, thr_empty_notice, THR, EMPTY_NOTICE, GtkBox)

/* @bits is THR_VISIBLE_TEXT for the list, or THR_VISIBLE_TICK for the graph. */
/* Returns an overlay that has such a notice above @view. */
GtkWidget *thr_empty_notice_wrap (GtkWidget *view, ThrDocument *document, ThrVisibleBits bits);
