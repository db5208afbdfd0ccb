/* The rows of the event list: a GtkScrollable that has widgets only for what is on
 * screen. Its vertical adjustment counts rows, and its horizontal one pixels. */

#pragma once

#include "core/base/bitmap.h"
#include "ui/document.h"
#include "ui/list/event-row.h"

/* Which rows of a list are on screen. Positions count rows, not pixels, so that they
 * are exact however long the list is. */

typedef struct
{
  const ThrBitmap *listed; /* borrowed */
  double top;              /* the row at the top edge, with the part of it that is out of view */
  double page;             /* how many rows fit */

  /* What a new filter keeps in place. Only scrolling moves it, so that taking a filter
   * back returns to the same rows. */
  guint32 anchor;
  double anchor_offset; /* in rows, from the top edge */
} ThrRowScroll;

/* All of these keep the page within the list. */
void thr_row_scroll_set_top (ThrRowScroll *self, double top);

/* Scrolls just enough to show a row that is within a page, and centres one that is further. */
void thr_row_scroll_reveal (ThrRowScroll *self, guint32 row);

/* Changes to other rows. The entry @cursor keeps its place if it was on screen, and
 * otherwise the anchor does. One that is no longer listed leaves its place to the next. */
void thr_row_scroll_set_listed (ThrRowScroll *self, const ThrBitmap *listed, guint32 cursor);

/* Returns how many rows are at least partly on screen. */
guint32 thr_row_scroll_get_rows (const ThrRowScroll *self, guint32 *first);

#define THR_TYPE_EVENT_GRID (thr_event_grid_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventGrid, thr_event_grid, THR, EVENT_GRID, GtkWidget)

ThrEventGrid *thr_event_grid_new (ThrDocument *document, ThrViewState *view_state, ThrColumnLayout *layout);

ThrTrace *thr_event_grid_get_trace (ThrEventGrid *self);

/* The listed entry at @y, which may be above or below the grid, or THR_ENTRY_NONE. */
ThrEntryId thr_event_grid_find_entry (ThrEventGrid *self, double y);

/* NULL unless @entry is on screen. */
ThrEventRow *thr_event_grid_find_row (ThrEventGrid *self, ThrEntryId entry);

/* Lays the columns out for a @width. Whatever is placed before the grid, and by them, calls this. */
void thr_event_grid_place_columns (ThrEventGrid *self, int width);

/* Makes a column just wide enough for the rows on screen. */
void thr_event_grid_fit_column (ThrEventGrid *self, guint column);

/* Moves the selection's cursor by @n_rows, as far as there are rows. With nothing
 * selected, a small step selects the top row on screen. */
void thr_event_grid_move_cursor (ThrEventGrid *self, gint64 n_rows);
