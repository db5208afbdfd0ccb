/* What each pixel column of a thread's lane shows. The cost follows the number of
 * pixels, not of events. For a hit test, see thr_thread_states_find(). */

#pragma once

#include "core/pixels/grid.h"
#include "core/track/counter.h"
#include "core/track/slice-track.h"
#include "core/track/thread-states.h"

/* What each pixel column of a counter's lane shows. The cost follows the number of
 * pixels, not of samples. For a hit test, see thr_counter_find(). */

typedef struct
{
  /* The one that holds as the column ends. THR_SAMPLE_NONE before the first and
   * after the trace, and then the rest is 0. */
  guint32 sample;
  double last; /* its value */

  /* Of the value that holds as the column begins and all samples in it, so that no
   * spike vanishes, and a line from min to max joins the steps. */
  double min, max;
} ThrCounterPixel;

/* Fills `grid->width` @pixels. */
void thr_counter_lane_fill (const ThrCounter *counter, const ThrPixelGrid *grid, ThrCounterPixel *pixels);

/* What one row of a slice track shows. The cost follows the number of pixels, not
 * of slices. For a hit test, see thr_slice_track_find(). */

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

/* Where several spans share a column, a run wins, so that zooming out makes none
 * vanish; else the last of them. */
typedef struct
{
  guint32 span; /* the one shown, or THR_SPAN_NONE */
  guint8 state; /* its ThrThreadState; draw nothing for THR_THREAD_ABSENT */
  guint8 last;  /* the state as the column ends: if it is another, the run fills only part */
} ThrStatePixel;

/* Fills `grid->width` @pixels. */
void thr_state_lane_fill (const ThrThreadStates *states,
                          ThrTaskId task,
                          const ThrPixelGrid *grid,
                          ThrStatePixel *pixels);
