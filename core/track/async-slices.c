/* Matches starts and ends by their cookies, and finds a row for each slice. */

#include "core/track/async-slices.h"

#include "core/base/hash.h"
#include "core/base/order.h"

typedef struct
{
  gint64 cookie; /* first, so that the struct is its own key */
  guint32 row;
} OpenSlice;

struct _ThrAsyncTrack
{
  ThrTracker *tracker;
  ThrSliceBuilder *slices;
  GHashTable *open; /* a set of OpenSlice */
  GTree *free_rows; /* of those below n_rows */
  guint32 n_rows;
};

struct _ThrAsyncSlices
{
  ThrTracker *tracker;
  const ThrTrackClass *class;
  ThrStringPool *track_ids;
  GPtrArray *tracks;
};

/* A cookie tells whose end it is, so a loss only cuts a slice that then has none. */
static gboolean
cut_if_lost (ThrAsyncTrack *self, const OpenSlice *slice, ThrEntryId now)
{
  ThrEntryId start = thr_slice_builder_get_last (self->slices, slice->row)->start;
  const ThrLoss *loss = thr_losses_find_between (self->tracker->losses, start, now);

  if (loss == NULL)
    return FALSE;

  thr_slice_builder_close (self->slices, slice->row, THR_SLICE_CUT, thr_loss_get_last_known (loss, start));
  return TRUE;
}

static void
finish_track (gpointer data)
{
  ThrAsyncTrack *self = data;
  GHashTableIter iter;
  gpointer slice;

  g_hash_table_iter_init (&iter, self->open);
  while (g_hash_table_iter_next (&iter, &slice, NULL))
    cut_if_lost (self, slice, self->tracker->trace->entries.length);

  g_hash_table_unref (self->open);
  g_tree_unref (self->free_rows);
  g_free (self);
}

/* The tracks are @tracker's. */
ThrAsyncSlices *
thr_async_slices_new (ThrTracker *tracker, const ThrTrackClass *class)
{
  ThrAsyncSlices *self = g_new0 (ThrAsyncSlices, 1);

  self->tracker = tracker;
  self->class = class;
  self->track_ids = thr_string_pool_new ();
  self->tracks = g_ptr_array_new_with_free_func (finish_track);
  return self;
}

void
thr_async_slices_finish (ThrAsyncSlices *self)
{
  g_ptr_array_unref (self->tracks);
  thr_string_pool_unref (self->track_ids);
  g_free (self);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (GPOINTER_TO_UINT (a), GPOINTER_TO_UINT (b));
}

ThrAsyncTrack *
thr_async_slices_get_track (ThrAsyncSlices *self, const ThrOwner *owner, ThrText name)
{
  guint32 id = thr_tracker_identify (self->tracker, self->track_ids, owner, name);

  if (id == self->tracks->len)
    {
      ThrAsyncTrack *track = g_new0 (ThrAsyncTrack, 1);

      track->tracker = self->tracker;
      track->slices = thr_tracker_add_slices (self->tracker, self->class, owner, name);
      track->open = g_hash_table_new_full (thr_int64_hash, g_int64_equal, g_free, NULL);
      track->free_rows = g_tree_new (compare_rows);
      g_ptr_array_add (self->tracks, track);
    }
  return g_ptr_array_index (self->tracks, id);
}

static guint32
open_in_free_row (ThrAsyncTrack *self, ThrText name, ThrEntryId entry)
{
  GTreeNode *first = g_tree_node_first (self->free_rows);
  guint32 row = first != NULL ? GPOINTER_TO_UINT (g_tree_node_key (first)) : self->n_rows++;

  g_tree_remove (self->free_rows, GUINT_TO_POINTER (row));
  thr_slice_builder_open (self->slices, row, thr_tracker_get_name_id (self->tracker, name), entry);
  return row;
}

static void
free_row (ThrAsyncTrack *self, guint32 row)
{
  g_tree_insert (self->free_rows, GUINT_TO_POINTER (row), NULL);
}

void
thr_async_track_start (ThrAsyncTrack *self, gint64 cookie, ThrText name, ThrEntryId entry)
{
  OpenSlice *slice = g_hash_table_lookup (self->open, &cookie);

  if (slice == NULL)
    {
      slice = g_new (OpenSlice, 1);
      slice->cookie = cookie;
      g_hash_table_add (self->open, slice);
    }
  else if (cut_if_lost (self, slice, entry))
    free_row (self, slice->row);
  else
    return;

  slice->row = open_in_free_row (self, name, entry);
}

void
thr_async_track_end (ThrAsyncTrack *self, gint64 cookie, ThrEntryId entry)
{
  const OpenSlice *slice = g_hash_table_lookup (self->open, &cookie);

  if (slice == NULL)
    return;

  thr_slice_builder_close (self->slices, slice->row, THR_SLICE_CLOSED, entry);
  free_row (self, slice->row);
  g_hash_table_remove (self->open, &cookie);
}

void
thr_async_track_add_instant (ThrAsyncTrack *self, ThrText name, ThrEntryId entry)
{
  guint32 row = open_in_free_row (self, name, entry);

  thr_slice_builder_close (self->slices, row, THR_SLICE_CLOSED, entry);
  free_row (self, row);
}
