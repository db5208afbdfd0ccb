/* What the Latency tab shows, as one job for a worker. */

#pragma once

#include "core/query/latency/ranking.h"

typedef struct
{
  ThrWaitScope scope;

  /* These narrow the cases, but not the table of tasks. */
  ThrTaskId task;      /* or THR_TASK_NONE */
  ThrTime worst_below; /* as in ThrRankingQuery */
} ThrLatencyChoice;

typedef struct
{
  ThrRanking *tasks; /* of all that the choice lists */
  ThrRanking *cases; /* narrowed; the same if there is nothing to narrow to */
} ThrRankings;

/* @tasks may be NULL, or the `tasks` of an earlier result whose choice was narrowed differently. */
void thr_rankings_find_async (ThrThreadStates *states,
                              const ThrLatencyChoice *choice,
                              ThrRanking *tasks,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer data);

/* Gives the caller both references. Fails if it was cancelled, or memory ran short. */
gboolean thr_rankings_find_finish (GAsyncResult *result, ThrRankings *rankings, GError **error);

void thr_rankings_clear (ThrRankings *self);
