/* The waits of many tasks, summed up: exact percentiles for each task, one histogram,
 * and the worst cases. It never changes. */

#pragma once

#include "core/access/table.h"
#include "core/analysis/histogram.h"
#include "core/analysis/latency/waits.h"

typedef struct
{
  ThrWaitScope scope;
  const guint8 *tasks; /* by ThrTaskId, not 0 for those that count; NULL for all */
  guint n_worst;

  /* Unless this is 0, only shorter waits are among the worst. All else still counts the others. */
  ThrTime worst_below;

  /* With counters and interrupts, for the delays of timers; may be NULL. */
  const ThrTracks *tracks;
  gboolean from_timer; /* a wait that a timer began counts from its expiry */
} ThrRankingQuery;

typedef struct
{
  ThrTaskId task;
  ThrDurationSummary summary;
  ThrWait worst;          /* its longest; of equal ones, the first */
  gboolean may_be_longer; /* a wait that is left out could have been longer than that */
  ThrTime max_from_timer; /* of those that timers began, or THR_CELL_EMPTY */
} ThrTaskWaits;

typedef struct
{
  ThrThreadStates *states;
  ThrWaitScope scope;

  GArray *tasks; /* ThrTaskWaits of the tasks that have any, longest maximum first */
  GArray *worst; /* ThrWait, longest first; of equal ones, by task and then by time */
  ThrHistogram histogram;
  ThrLeftOut left_out;
  gboolean has_runs;   /* one of the tasks that count ran in the range */
  gboolean has_timers; /* one of them has a `max_from_timer` */
} ThrRanking;

/* Blocks, and uses all cores. Each needs memory for one task's waits at a time.
 * Fails only if it is cancelled. */
ThrRanking *thr_ranking_new (ThrThreadStates *states,
                             const ThrRankingQuery *query,
                             GCancellable *cancellable,
                             GError **error);
ThrRanking *thr_ranking_ref (ThrRanking *self);
void thr_ranking_unref (ThrRanking *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRanking, thr_ranking_unref)

extern const ThrTableLayout thr_task_waits_layout, thr_worst_waits_layout;

/* Tables whose rows are numbered as in `tasks` and `worst`. They hold a reference to @self. */
ThrTable *thr_ranking_tabulate_tasks (ThrRanking *self);
ThrTable *thr_ranking_tabulate_worst (ThrRanking *self);
