/* What is to be explained: a range of time of one thread, and what that range stands for. */

#pragma once

#include "core/analysis/latency/waits.h"
#include "core/analysis/slice-ranking.h"

typedef enum
{
  THR_SUBJECT_RANGE,
  THR_SUBJECT_SLICE,
  THR_SUBJECT_WAIT,   /* for a CPU; it starts earlier if it counts from a timer's expiry */
  THR_SUBJECT_SAMPLE, /* of timerlat, osnoise or hwlat */
} ThrSubjectKind;

typedef struct
{
  ThrSubjectKind kind;
  ThrTaskId task;
  ThrTime from, to;

  ThrSliceRef slice;
  ThrTime median; /* of the slices of that name, or 0 if that is not known */
  guint32 span;   /* of a wait */
  const ThrCounter *counter;
  guint32 sample;
} ThrSubject;

/* Cut to the trace. */
ThrSubject thr_subject_for_range (const ThrTrace *trace, ThrTaskId task, ThrTime from, ThrTime to);
ThrSubject thr_subject_for_wait (const ThrThreadStates *states, const ThrWait *wait);
ThrSubject thr_subject_for_sample (const ThrCounter *counter, guint32 sample);

/* Whether its slices are the doing of threads, unlike interrupts and block requests. */
gboolean thr_track_is_explainable (const ThrSliceTrack *track);

/* @slice is of such a track. One that may end on another thread than it began on is that of the last.
 * A frame is that of the thread that finished it, for as long as that did; and a launch that of its app. */
ThrSubject thr_subject_for_slice (const ThrTracks *tracks, ThrSliceRef slice);

/* The slice, with its median; or for a late start, the time by which it was late. */
ThrSubject thr_subject_for_case (const ThrSliceCases *cases, guint index);

/* Gives a slice its `median`, if it has none. Where there are too many to be quick, it is that of its
 * neighbours on its track. Blocks, and fails as thr_slice_ranking_new() does. */
gboolean
thr_subject_find_median (ThrSubject *self, ThrTracks *tracks, GCancellable *cancellable, GError **error);

/* For a bar of @task: the slice or the wait that has just those times, or else the range. */
ThrSubject thr_subject_for_bar (const ThrTracks *tracks, ThrTaskId task, ThrTime from, ThrTime to);

static inline gboolean
thr_subject_equal (const ThrSubject *a, const ThrSubject *b)
{
  return a->kind == b->kind && a->task == b->task && a->from == b->from && a->to == b->to
         && a->span == b->span && thr_slice_ref_equal (a->slice, b->slice);
}
