/* The critical path of a thread over a range of time. Each nanosecond goes to one thread in one state.
 *
 * Running and waiting for a CPU are the thread's own. A sleep that another thread ended is replaced by that
 * thread's path over the same time, but never by that of a thread which is already on the chain. Any other
 * sleep stays with the sleeper. */

#pragma once

#include "core/track/tracks.h"

/* A thread, by the chain that led to it. The first is the explained thread, and its own parent. */
typedef struct
{
  ThrTaskId task;
  guint32 parent;
} ThrPathNode;

typedef struct
{
  ThrTaskId task;
  guint32 span; /* or THR_SPAN_NONE */
} ThrSpanRef;

typedef struct
{
  ThrTime from, to; /* never empty */
  guint32 node;
  ThrSpanRef own;
  ThrThreadState state; /* never THR_THREAD_ABSENT */

  /* Sleeps further up the chain. Their `task` is THR_TASK_NONE if there is none. */
  ThrSpanRef parent;
  ThrSpanRef real_time; /* the first of a thread with such a priority */
} ThrPathStep;

/* Returning FALSE ends the walk. */
typedef gboolean (*ThrPathFunc) (const ThrPathStep *step, gpointer data);

/* Visits the steps in time order, and appends their ThrPathNode to @nodes, which is empty. Returns FALSE if
 * @func did. */
gboolean thr_path_walk (const ThrTracks *tracks,
                        ThrTaskId task,
                        ThrTime from,
                        ThrTime to,
                        GArray *nodes,
                        ThrPathFunc func,
                        gpointer data);
