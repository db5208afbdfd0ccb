/* Each search looks at only so many rows, so that a million slices that overlap are not quadratic. */

#include "core/track/nesting.h"

#define MAX_TRIED 128

void
thr_row_finder_clear (ThrRowFinder *self)
{
  g_clear_pointer (&self->ends, g_array_unref);
}

static ThrTime *
get_ends (ThrRowFinder *self)
{
  if (G_UNLIKELY (self->ends == NULL))
    self->ends = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  return (ThrTime *) self->ends->data;
}

static guint32
take (ThrRowFinder *self, guint32 first, guint32 height, ThrTime end)
{
  if (G_UNLIKELY (first + height > self->ends->len))
    g_array_set_size (self->ends, first + height);
  for (guint32 row = first; row < first + height; row++)
    g_array_index (self->ends, ThrTime, row) = end;
  return first;
}

guint32
thr_row_finder_nest (ThrRowFinder *self, ThrTime start, ThrTime end)
{
  const ThrTime *ends = get_ends (self);
  guint32 row;

  while (self->reach > 0 && ends[self->reach - 1] <= start)
    self->reach--;

  row = self->reach;
  for (guint32 above = self->reach; above > 0 && self->reach - above < MAX_TRIED; above--)
    if (ends[above - 1] <= start)
      row = above - 1;
    else if (ends[above - 1] >= end)
      break;

  self->reach = MAX (self->reach, row + 1);
  return take (self, row, 1, end);
}

/* Rows past the last are free. G_MAXUINT32 if there is no room from @first on, as far as it looks. */
static guint32
search (ThrRowFinder *self, guint32 first, ThrTime start, guint32 height)
{
  const ThrTime *ends = get_ends (self);
  guint32 found = first;

  for (guint32 row = first; row < self->ends->len && row - found < height; row++)
    if (ends[row] > start && (found = row + 1) - first > MAX_TRIED)
      return G_MAXUINT32;
  return found;
}

guint32
thr_row_finder_fit (ThrRowFinder *self, ThrTime start, ThrTime end, guint32 height)
{
  guint32 row = search (self, 0, start, height);

  if (row == G_MAXUINT32)
    {
      self->reach = self->reach < self->ends->len ? MAX (self->reach, MAX_TRIED) : MAX_TRIED;
      row = MIN (search (self, self->reach, start, height), self->ends->len);
      self->reach = row < self->ends->len ? row + height : self->reach + MAX_TRIED;
    }
  return take (self, row, height, end);
}
