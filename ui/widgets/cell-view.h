/* One cell of a table or a tree: its text, perhaps after a task's colour, or over a bar. */

#pragma once

#include "core/model/task.h"

#include <gtk/gtk.h>

#define THR_TYPE_CELL_VIEW (thr_cell_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrCellView, thr_cell_view, THR, CELL_VIEW, GtkWidget)

/* Text starts at the left, and is cut short. Anything else ends at the right. */
GtkWidget *thr_cell_view_new (gboolean is_text);

/* @text is printable, and @tint may be NULL. The bar takes @share of the width. */
void thr_cell_view_set (ThrCellView *self, const char *text, const ThrTint *tint, double share);
