/* The rows of the event list: a GtkScrollable that has widgets only for what is on
 * screen. Its vertical adjustment counts rows, and its horizontal one pixels. */

#pragma once

#include "ui/document.h"
#include "ui/list/event-row.h"

#define THR_TYPE_EVENT_GRID (thr_event_grid_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventGrid, thr_event_grid, THR, EVENT_GRID, GtkWidget)

ThrEventGrid *thr_event_grid_new (ThrDocument *document, ThrViewState *view_state, ThrColumnLayout *layout);

ThrTrace *thr_event_grid_get_trace (ThrEventGrid *self);

/* The listed entry at @y, which may be above or below the grid, or THR_ENTRY_NONE. */
ThrEntryId thr_event_grid_find_entry (ThrEventGrid *self, double y);

/* NULL unless @entry is on screen. */
ThrEventRow *thr_event_grid_find_row (ThrEventGrid *self, ThrEntryId entry);

/* In pixels. */
int thr_event_grid_get_row_height (ThrEventGrid *self);

/* Lays the columns out for a @width. Whatever is placed before the grid, and by them, calls this. */
void thr_event_grid_place_columns (ThrEventGrid *self, int width);

/* Makes a column just wide enough for the rows on screen. */
void thr_event_grid_fit_column (ThrEventGrid *self, guint column);

/* Scrolls to the selected entry, or to where it would be if it were listed. */
void thr_event_grid_reveal_selected (ThrEventGrid *self);
