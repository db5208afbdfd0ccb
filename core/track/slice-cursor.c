/* Merges rows of slices, which are each in order already. */

#include "core/track/slice-cursor.h"

#include "core/base/compare.h"

struct _ThrSliceCursor
{
  GSequence *heads; /* the ThrSlicePlace of each row's next slice, in order */
};

ThrSliceCursor *
thr_slice_cursor_new (void)
{
  ThrSliceCursor *self = g_new (ThrSliceCursor, 1);

  self->heads = g_sequence_new (g_free);
  return self;
}

void
thr_slice_cursor_free (ThrSliceCursor *self)
{
  g_sequence_free (self->heads);
  g_free (self);
}

/* At equal times, the outer slice is the one whose event came first. */
static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  const ThrSlice *first = &((const ThrSlicePlace *) a)->slice, *second = &((const ThrSlicePlace *) b)->slice;

  if (first->start != second->start)
    return THR_COMPARE (first->start, second->start);
  return THR_COMPARE (first->start_entry, second->start_entry);
}

void
thr_slice_cursor_add_track (ThrSliceCursor *self, const ThrSliceTrack *track)
{
  thr_slice_cursor_add_track_from (self, track, G_MININT64);
}

void
thr_slice_cursor_add_track_from (ThrSliceCursor *self, const ThrSliceTrack *track, ThrTime time)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    {
      guint32 index = MAX (thr_slice_track_count_before (track, depth, time, 0), 1) - 1;
      ThrSlicePlace head = { track, depth, index, thr_slice_track_get (track, depth, index) };

      g_sequence_insert_sorted (self->heads, g_memdup2 (&head, sizeof head), compare_places, NULL);
    }
}

gboolean
thr_slice_cursor_next (ThrSliceCursor *self, ThrSlicePlace *place)
{
  GSequenceIter *first = g_sequence_get_begin_iter (self->heads);
  ThrSlicePlace *head;

  if (g_sequence_iter_is_end (first))
    return FALSE;

  head = g_sequence_get (first);
  *place = *head;
  if (++head->index == head->track->rows[head->depth].length)
    {
      g_sequence_remove (first);
      return TRUE;
    }

  head->slice = thr_slice_track_get (head->track, head->depth, head->index);
  g_sequence_sort_changed (first, compare_places, NULL);
  return TRUE;
}
