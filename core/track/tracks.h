/* Everything that the trackers derive from a trace. It never changes, so threads
 * share it without locks. Its tracks last as long as it does. */

#pragma once

#include "core/base/parallel.h"
#include "core/track/counter.h"
#include "core/track/slice-track.h"
#include "core/track/thread-states.h"

typedef enum
{
  THR_TRACKS_THREAD_STATES = 1 << 0,
  THR_TRACKS_INTERRUPTS = 1 << 1,
  THR_TRACKS_MARKERS = 1 << 2, /* their slices, flags and counters */
  THR_TRACKS_SYSCALLS = 1 << 3,
  THR_TRACKS_FUNCTIONS = 1 << 4,
  THR_TRACKS_COUNTERS = 1 << 5, /* all but those of markers */
  THR_TRACKS_ALL = (1 << 6) - 1,
} ThrTrackSet;

typedef struct
{
  ThrTrace *trace;
  ThrThreadStates *states; /* NULL unless THR_TRACKS_THREAD_STATES was asked for */

  /* Both are ordered by owner, kind and name, and no track is empty. */
  GPtrArray *slices;   /* ThrSliceTrack */
  GPtrArray *counters; /* ThrCounter */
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

ThrTracks *thr_tracks_ref (ThrTracks *self);
void thr_tracks_unref (ThrTracks *self);

/* These return NULL if there is no such track. */
const ThrSliceTrack *thr_tracks_find_cpu_slices (const ThrTracks *self, ThrCpuId cpu, ThrSliceKind kind);
const ThrSliceTrack *thr_tracks_find_thread_slices (const ThrTracks *self, ThrTaskId task, ThrSliceKind kind);

/* The first of that kind; one made from events comes before a polled one. */
const ThrCounter *thr_tracks_find_cpu_counter (const ThrTracks *self, ThrCpuId cpu, ThrCounterKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTracks, thr_tracks_unref)
