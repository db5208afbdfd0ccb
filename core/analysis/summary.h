/* The short answer to "what happened in this range?": what ran, the load, and the top slices and events.
 * Rules play no part. */

#pragma once

#include "core/access/table.h"
#include "core/track/tracks.h"

#define THR_MAX_SUMMARY_LINES 5

typedef enum
{
  THR_SUMMARY_TASKS, /* threads, or families where there are many */
  THR_SUMMARY_SLICES,
  THR_SUMMARY_EVENTS,
  THR_N_SUMMARY_PARTS
} ThrSummaryPart;

typedef struct
{
  char *name, *amount; /* printable */
  double share;        /* of the first line's amount */
  const ThrTint *tint; /* or NULL */
  ThrPlace place;
} ThrSummaryLine;

typedef struct
{
  ThrTracks *tracks;
  ThrTime length;
  guint32 n_events;
  double load;                        /* of the CPU time that is known; NAN if none is */
  GArray *parts[THR_N_SUMMARY_PARTS]; /* ThrSummaryLine, largest first */
} ThrSummary;

/* From @from up to @to, which may lie outside the trace. Blocks. Fails as thr_statistic_compute() does. */
ThrSummary *
thr_summary_new (ThrTracks *tracks, ThrTime from, ThrTime to, GCancellable *cancellable, GError **error);
void thr_summary_free (ThrSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSummary, thr_summary_free)
