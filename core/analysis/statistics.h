/* The tables that sum up a range of a trace. docs/statistics.md defines their columns.
 *
 * Times are cut to the range, and something is counted in the range in which it starts,
 * so the totals of adjoining ranges add up to those of the whole. */

#pragma once

#include "core/access/table.h"
#include "core/track/tracks.h"

typedef struct
{
  const ThrTracks *tracks; /* with at least those that the statistic needs */
  ThrTime from, to;        /* `to` is not included; both may lie outside the trace */
  const guint8 *tasks;     /* by ThrTaskId, not 0 for those that are listed; NULL for all */
} ThrStatisticsQuery;

typedef struct
{
  ThrTableLayout layout;
  ThrTrackSet needs;

  /* Adds the rows, most significant first. Each begins with the ThrPlace of its longest case.
   * It may stop early if it is cancelled. */
  void (*fill) (ThrTable *table, const ThrStatisticsQuery *query, GCancellable *cancellable);
} ThrStatistic;

extern const ThrStatistic thr_task_statistic, thr_process_statistic, thr_cpu_statistic;
extern const ThrStatistic thr_event_statistic, thr_slice_statistic, thr_interrupt_statistic;
extern const ThrStatistic thr_counter_statistic, thr_counter_value_statistic;

/* All of those, in the order in which they are shown. */
#define THR_N_STATISTICS 8
extern const ThrStatistic *const thr_statistics[THR_N_STATISTICS];

/* The table holds a reference to the tracks. Blocks, and may use all cores.
 * Fails if it is cancelled, or memory runs short. */
ThrTable *thr_statistic_compute (const ThrStatistic *self,
                                 const ThrStatisticsQuery *query,
                                 GCancellable *cancellable,
                                 GError **error);

/* Narrows the range to the trace, so that `to - from` is its length and cannot overflow.
 * The last event is then in it only if `to` was past that event. */
void thr_statistics_query_get_times (const ThrStatisticsQuery *self, ThrTime *from, ThrTime *to);

/* Those, for people: "2.517 s, from 11.277037892 to 13.794000000". */
char *thr_statistics_query_describe (const ThrStatisticsQuery *self);

/* The rows of the statistics of tasks and of processes. */

/* The states add up to `lifetime`. */
typedef struct
{
  ThrTime lifetime;
  ThrTime running;
  ThrTime runnable; /* after a wake-up, or preempted */
  ThrTime sleeping, blocked, stopped, unknown;
  gint64 switches;    /* onto a CPU */
  gint64 preemptions; /* switches off one while it could still run */
  gint64 migrations;  /* runs on another CPU than the run before */
} ThrTaskTimes;

typedef struct
{
  ThrPlace place; /* its longest run, else where it is first in the range */
  const char *name;
  gint64 pid;
  const char *process_name; /* of a thread; NULL if it is not known */
  gint64 process_pid;
  gint64 source;
  ThrCell n_threads; /* of a process; it has no value for a thread that stands in for its own */
  double cpu_share;  /* of one CPU, over the range */
  ThrTaskTimes times;
  gboolean is_partly_seen; /* so its share of a CPU is not known */
  ThrTint tint;
} ThrTaskRow;
