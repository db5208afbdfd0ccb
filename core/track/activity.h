/* How many threads of a group were running, column by column. It is what a collapsed group shows.
 *
 * A group has too many threads to visit each for every frame. So it also keeps the running time in
 * equal buckets, and turns to the threads only when a column is narrower than those. */

#pragma once

#include "core/track/thread-states.h"

typedef struct _ThrActivity ThrActivity;

/* @states must outlive it. */
ThrActivity *thr_activity_new (const ThrThreadStates *states);
void thr_activity_free (ThrActivity *self);

/* Add all tasks, which are of one file, and then index it. */
void thr_activity_add_task (ThrActivity *self, ThrTaskId task);
void thr_activity_index (ThrActivity *self);

/* Fills @width equal @columns from @from up to @to with the mean number of running threads.
 * Returns FALSE, and leaves them alone, if none of the threads ever has a state. */
gboolean thr_activity_fill (const ThrActivity *self, ThrTime from, ThrTime to, guint width, double *columns);
