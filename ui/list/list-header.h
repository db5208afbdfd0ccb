/* The titles above the event list. Dragging the edge of one resizes its column, and a
 * double click on it fits the column to the rows on screen. The header is one stop for
 * Tab: Left and Right choose a column, with Shift they resize it, and Enter fits it. */

#pragma once

#include "ui/list/event-grid.h"

#define THR_TYPE_LIST_HEADER (thr_list_header_get_type ())
G_DECLARE_FINAL_TYPE (ThrListHeader, thr_list_header, THR, LIST_HEADER, GtkWidget)

/* It scrolls sideways with @grid. */
GtkWidget *thr_list_header_new (ThrEventGrid *grid, ThrColumnLayout *layout);
