/* What each pixel column shows of a counter, of a row of flags, and of one thread's runs. */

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

/* What a track of flags shows. A flag stands for its event, so it comes and goes with that one's tick. */

typedef struct
{
  guint x;
  guint32 index; /* for thr_slice_track_get() */
} ThrFlagPixel;

/* Fills @flags, which has room for `grid->width`, from left to right, and returns their number. A column
 * shows the last of its flags that is in @ticked, unless very many that are not follow that. */
guint thr_flag_lane_fill (const ThrSliceTrack *track,
                          const ThrBitmap *ticked,
                          const ThrPixelGrid *grid,
                          ThrFlagPixel *flags);

/* Where one thread ran, for lighting it up on the CPUs' lanes. It fills @shares with `grid->width`
 * columns for each of @cpus in turn. A crowded column is divided among the CPUs by samples. */
void thr_thread_lane_locate_runs (const ThrThreadStates *states,
                                  ThrTaskId task,
                                  const ThrPixelGrid *grid,
                                  const guint32 *cpus,
                                  guint n_cpus,
                                  float *shares);
