/* The arithmetic of scrolling by rows. */

#include "ui/list/row-scroll.h"

#include <math.h>

static void
move (ThrRowScroll *self, double top)
{
  self->top = MAX (MIN (top, self->listed->n_set - self->page), 0);
}

void
thr_row_scroll_set_top (ThrRowScroll *self, double top)
{
  double old_top = self->top;

  move (self, top);
  if (self->top != old_top && self->top < self->listed->n_set)
    {
      self->anchor = thr_bitmap_select (self->listed, (guint32) self->top);
      self->anchor_offset = floor (self->top) - self->top;
    }
}

void
thr_row_scroll_set_page (ThrRowScroll *self, double page)
{
  self->page = page;
  move (self, self->top);
}

void
thr_row_scroll_reveal (ThrRowScroll *self, guint32 row)
{
  double above = self->top - row;
  double below = row + 1.0 - (self->top + self->page);

  if (MAX (above, below) > self->page)
    thr_row_scroll_set_top (self, row - floor (self->page / 2));
  else if (above > 0)
    thr_row_scroll_set_top (self, row);
  else if (below > 0)
    thr_row_scroll_set_top (self, self->top + below);
}

void
thr_row_scroll_set_listed (ThrRowScroll *self, const ThrBitmap *listed, guint32 cursor)
{
  if (cursor != THR_BITMAP_NONE && thr_bitmap_get (self->listed, cursor))
    {
      double offset = thr_bitmap_rank (self->listed, cursor) - self->top;

      if (offset > -1 && offset < self->page)
        {
          self->anchor = cursor;
          self->anchor_offset = offset;
        }
    }

  self->listed = listed;
  move (self, thr_bitmap_rank (listed, self->anchor) - self->anchor_offset);
}

guint32
thr_row_scroll_get_rows (const ThrRowScroll *self, guint32 *first)
{
  *first = (guint32) self->top;
  return (guint32) MIN (ceil (self->top + self->page), self->listed->n_set) - *first;
}
