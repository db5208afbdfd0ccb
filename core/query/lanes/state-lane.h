/* What each pixel column of a thread's lane shows. The cost follows the number of
 * pixels, not of events. For a hit test, see thr_thread_states_find(). */

#pragma once

#include "core/query/pixel-grid.h"
#include "core/track/thread-states.h"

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
