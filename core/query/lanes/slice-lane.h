/* What one row of a slice track shows. The cost follows the number of pixels, not
 * of slices. For a hit test, see thr_slice_track_find(). */

#pragma once

#include "core/query/pixel-grid.h"
#include "core/track/slice-track.h"

/* Neighbouring columns that show the same slice. */
typedef struct
{
  guint x, width; /* the width is at least 1, even for an instant */
  guint32 index;  /* for thr_slice_track_get() */
} ThrSliceBar;

/* Fills @bars, which has room for `grid->width`, from left to right, and returns their
 * number. Every column that a slice touches is in a bar, so zooming out makes no slice
 * vanish from an empty stretch. A column shows the last slice that starts in it. */
guint
thr_slice_lane_fill (const ThrSliceTrack *track, guint32 depth, const ThrPixelGrid *grid, ThrSliceBar *bars);
