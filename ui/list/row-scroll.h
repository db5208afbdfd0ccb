/* Which rows of a list are on screen. Positions count rows, not pixels, so that they
 * are exact however long the list is. */

#pragma once

#include "core/base/bitmap.h"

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
void thr_row_scroll_set_page (ThrRowScroll *self, double page);

/* Scrolls just enough to show a row that is within a page, and centres one that is further. */
void thr_row_scroll_reveal (ThrRowScroll *self, guint32 row);

/* Changes to other rows. The entry @cursor keeps its place if it was on screen, and
 * otherwise the anchor does. One that is no longer listed leaves its place to the next. */
void thr_row_scroll_set_listed (ThrRowScroll *self, const ThrBitmap *listed, guint32 cursor);

/* Returns how many rows are at least partly on screen. */
guint32 thr_row_scroll_get_rows (const ThrRowScroll *self, guint32 *first);
