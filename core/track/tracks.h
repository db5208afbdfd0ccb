/* Everything that the trackers derive from a trace. It never changes, so threads
 * share it without locks. Its tracks last as long as it does. */

#pragma once

#include "core/track/activity.h"
#include "core/track/thread-states.h"
#include "core/track/tracker.h"

typedef struct
{
  ThrTrace *trace;
  ThrThreadStates *states; /* NULL unless THR_TRACKS_THREAD_STATES was asked for */

  /* Both are ordered by owner, kind and name, and no track is empty. */
  GPtrArray *slices;   /* ThrSliceTrack */
  GPtrArray *counters; /* ThrCounter */

  GPtrArray *classes; /* each ThrTrackClass of `slices`, by rank */
  GArray *flows;      /* ThrFlow, in the order in which they start */

  /* From thr_tracks_index(), and NULL without it. */
  GHashTable *activities;
  guint8 *is_ruled_type; /* by ThrTypeId: whether such an event begins a slice that obeys event rules */
} ThrTracks;

/* Blocks, and uses all cores. @progress may be NULL. Fails if it is cancelled, or with
 * THR_ERROR_NO_MEMORY. */
ThrTracks *thr_tracks_new (ThrTrace *trace, ThrProgress *progress, GCancellable *cancellable, GError **error);

/* Likewise, but runs only the trackers in @set. */
ThrTracks *thr_tracks_new_for_set (ThrTrace *trace,
                                   ThrTrackSet set,
                                   ThrProgress *progress,
                                   GCancellable *cancellable,
                                   GError **error);

/* Likewise, but of the trackers in @classes, which ends with NULL, rather than the built-in ones. */
ThrTracks *thr_tracks_new_with (ThrTrace *trace,
                                const ThrTrackerClass *const *classes,
                                ThrTrackSet set,
                                ThrProgress *progress,
                                GCancellable *cancellable,
                                GError **error);

/* Adds what only the graph needs: usage trees, the activity of groups, each frequency's twin, and
 * the power of each rail.
 * Call it before @self is shared. It blocks, and fails as thr_tracks_new() does. */
gboolean thr_tracks_index (ThrTracks *self, GCancellable *cancellable, GError **error);

ThrTracks *thr_tracks_ref (ThrTracks *self);
void thr_tracks_unref (ThrTracks *self);

/* These return NULL if there is no such track. */
const ThrSliceTrack *
thr_tracks_find_cpu_slices (const ThrTracks *self, ThrCpuId cpu, const ThrTrackClass *class);
const ThrSliceTrack *
thr_tracks_find_thread_slices (const ThrTracks *self, ThrTaskId task, const ThrTrackClass *class);

/* The innermost slice that the code of @task has marked, and that lasts at least from @from to @to. Its
 * `track` is NULL if there is none. */
ThrSliceRef thr_tracks_find_code_around (const ThrTracks *self, ThrTaskId task, ThrTime from, ThrTime to);

/* Those that are drawn in the lane of @task, in order. They are a stretch of `slices`. */
const ThrSliceTrack *const *
thr_tracks_list_in_thread_lane (const ThrTracks *self, ThrTaskId task, guint *n_tracks);

/* Of the threads of @process, or if that is NULL, those of @source that have no known process; and of
 * all the threads of @source. These return NULL if there are none, or @self has no index. */
const ThrActivity *
thr_tracks_find_process_activity (const ThrTracks *self, const ThrSource *source, const ThrProcess *process);
const ThrActivity *thr_tracks_find_source_activity (const ThrTracks *self, const ThrSource *source);

/* The slice of a thread or process that @entry begins. Its `track` is NULL if there is none. */
ThrSliceRef thr_tracks_find_begun_by (const ThrTracks *self, ThrEntryId entry);

/* A new array of the ThrFlow that lead from or to @slice. It looks at all flows. */
GArray *thr_tracks_list_flows (const ThrTracks *self, ThrSliceRef slice);

/* The first of that kind; one made from events comes before a polled one. */
const ThrCounter *thr_tracks_find_cpu_counter (const ThrTracks *self, ThrCpuId cpu, ThrCounterKind kind);
const ThrCounter *thr_tracks_find_thread_counter (const ThrTracks *self, ThrTaskId task, ThrCounterKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTracks, thr_tracks_unref)

#define THR_PLACE_NO_CPU (-1)

/* Somewhere on the timeline, such as where a row of a table leads. */
typedef struct
{
  ThrTime start, end;
  ThrEntryId entry;           /* that is at its start, or THR_ENTRY_NONE */
  ThrTaskId task;             /* whose lane shows it, or THR_TASK_NONE */
  int cpu;                    /* likewise a ThrCpuId, or THR_PLACE_NO_CPU */
  const ThrSliceTrack *track; /* likewise, or NULL */
  const ThrCounter *counter;  /* likewise, or NULL */
} ThrPlace;

/* A place that is nowhere yet: any interval is longer. */
#define THR_PLACE_NONE                                                                                       \
  ((ThrPlace){ .end = -1, .entry = THR_ENTRY_NONE, .task = THR_TASK_NONE, .cpu = THR_PLACE_NO_CPU })
