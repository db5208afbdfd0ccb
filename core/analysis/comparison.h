/* What changed from one trace to another, as tables with the largest change first.
 * docs/statistics.md defines them. */

#pragma once

#include "core/access/table.h"
#include "core/analysis/explain/explanation.h"
#include "core/analysis/histogram.h"
#include "core/track/tracks.h"

/* All the threads that end with one name, or all the slices of one kind and name. */
typedef struct
{
  const char *name;
  const char *stem;           /* by which it is matched: see ThrSliceGroup */
  const ThrTrackClass *class; /* of slices; else NULL */
  gint64 n_threads;
  ThrTime running;
  gint64 switches;
  gboolean is_partly_seen;      /* so none of its figures is known */
  ThrDurationSummary durations; /* of the wake-up latencies, or of the slices that end */

  /* For some of a program's slices: ThrDigestCause of the longest, from `causes`. */
  guint first_cause, n_causes;
} ThrDigestItem;

typedef struct
{
  const char *task;
  ThrCauseKind kind;
  ThrTime duration;
} ThrDigestCause;

/* The figures of one trace that a comparison needs, by name, as pids change between
 * recordings. It is small and never changes, and does not keep the trace in memory. */
typedef struct
{
  ThrTime length;
  ThrTimeUnit time_unit;
  guint32 n_events;

  /* ThrDigestItem, ordered by thr_digest_item_compare(). */
  GArray *tasks;
  GArray *slices; /* interrupts too */
  GArray *causes;

  GPtrArray *classes; /* each ThrTrackClass of `slices` */
  GStringChunk *names;
} ThrDigest;

/* Of the time from @from up to @to, which may lie outside the trace. Blocks. @tracks must have
 * them all. Fails if it is cancelled, or memory runs short. */
ThrDigest *
thr_digest_new (ThrTracks *tracks, ThrTime from, ThrTime to, GCancellable *cancellable, GError **error);

/* Likewise of the whole trace, building those tracks first. @progress may be NULL. */
ThrDigest *
thr_digest_new_for_trace (ThrTrace *trace, ThrProgress *progress, GCancellable *cancellable, GError **error);

ThrDigest *thr_digest_ref (ThrDigest *self);
void thr_digest_unref (ThrDigest *self);

/* For people, and printable: "a.dat (2.517 s, 25,580 events)". */
char *thr_digest_describe (const ThrDigest *self, const char *file_name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDigest, thr_digest_unref)

typedef enum
{
  THR_COMPARED_SLICES,
  THR_COMPARED_CAUSES,
  THR_COMPARED_LATENCY,
  THR_COMPARED_CPU_TIME,
  THR_COMPARED_SWITCHES,
  THR_COMPARED_INTERRUPTS,

  THR_COMPARED_UNMATCHED,
  THR_N_COMPARED
} ThrCompared;

const ThrTableLayout *thr_compared_get_layout (ThrCompared what);

/* Whether totals are given per second: the lengths differ by more than 1%, and neither is 0. */
gboolean thr_comparison_uses_rates (const ThrDigest *before, const ThrDigest *after);

/* Its time follows the number of names, and not of events. Fails if memory runs short. */
ThrTable *
thr_comparison_compute (ThrCompared what, const ThrDigest *before, const ThrDigest *after, GError **error);
