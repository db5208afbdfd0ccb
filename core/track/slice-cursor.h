/* Visits the slices of many tracks in one order: by start, and outer first. It needs
 * memory for their rows, but not for their slices. */

#pragma once

#include "core/track/slice-track.h"

typedef struct _ThrSliceCursor ThrSliceCursor;

typedef struct
{
  const ThrSliceTrack *track;
  guint32 depth;
  guint32 index;
  ThrSlice slice;
} ThrSlicePlace;

ThrSliceCursor *thr_slice_cursor_new (void);
void thr_slice_cursor_free (ThrSliceCursor *self);

/* @track must outlive the cursor. */
void thr_slice_cursor_add_track (ThrSliceCursor *self, const ThrSliceTrack *track);

/* Likewise, but of the slices in each row that start before @time, only the last. */
void thr_slice_cursor_add_track_from (ThrSliceCursor *self, const ThrSliceTrack *track, ThrTime time);

/* Returns FALSE after the last. */
gboolean thr_slice_cursor_next (ThrSliceCursor *self, ThrSlicePlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceCursor, thr_slice_cursor_free)
