/* The widget of one cell: its text, after its task's colour if it has one. */

#pragma once

#include "ui/table/cell.h"

#include <gtk/gtk.h>

#define THR_TYPE_CELL_VIEW (thr_cell_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrCellView, thr_cell_view, THR, CELL_VIEW, GtkWidget)

GtkWidget *thr_cell_view_new (ThrCellKind kind);

/* Copies what it needs of @cell. @row is only kept for thr_cell_view_get_row(). */
void thr_cell_view_show (ThrCellView *self, const ThrCell *cell, guint row);
guint thr_cell_view_get_row (ThrCellView *self);
