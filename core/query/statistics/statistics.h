/* The tables that sum up a range of a trace. docs/statistics.md defines their columns.
 *
 * Times are cut to the range, and something is counted in the range in which it starts,
 * so the totals of adjoining ranges add up to those of the whole. */

#pragma once

#include "core/query/statistics/sheet.h"
#include "core/track/tracks.h"

typedef struct
{
  const ThrTracks *tracks; /* with at least those that the statistic needs */
  ThrTime from, to;        /* `to` is not included; both may lie outside the trace */
  const guint8 *tasks;     /* by ThrTaskId, not 0 for those that are listed; NULL for all */
} ThrStatisticsQuery;

#define THR_PLACE_NO_CPU (-1)

/* Where on the timeline a row leads. The rows of every statistic begin with one. */
typedef struct
{
  ThrTime start, end;         /* of its longest case, as far as that is in the range */
  ThrEntryId entry;           /* that began it, or THR_ENTRY_NONE */
  ThrTaskId task;             /* whose lane shows it, or THR_TASK_NONE */
  int cpu;                    /* likewise a ThrCpuId, or THR_PLACE_NO_CPU */
  const ThrSliceTrack *track; /* likewise, or NULL */
  const ThrCounter *counter;  /* likewise, or NULL */
} ThrPlace;

typedef struct
{
  ThrSheetLayout layout;
  ThrTrackSet needs;

  /* Adds the rows, most significant first. It may stop early if it is cancelled. */
  void (*fill) (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable);
} ThrStatistic;

extern const ThrStatistic thr_task_statistic, thr_process_statistic, thr_cpu_statistic;
extern const ThrStatistic thr_event_statistic, thr_slice_statistic, thr_interrupt_statistic;
extern const ThrStatistic thr_counter_statistic, thr_counter_value_statistic;

/* All of those, in the order in which they are shown. */
#define THR_N_STATISTICS 8
extern const ThrStatistic *const thr_statistics[THR_N_STATISTICS];

/* Blocks, and may use all cores. Fails if it is cancelled, or memory runs short. */
ThrSheet *thr_statistic_compute (const ThrStatistic *self,
                                 const ThrStatisticsQuery *query,
                                 GCancellable *cancellable,
                                 GError **error);

/* Narrows the range to the trace, so that `to - from` is its length and cannot overflow.
 * The last event is then in it only if `to` was past that event. */
void thr_statistics_query_get_times (const ThrStatisticsQuery *self, ThrTime *from, ThrTime *to);

/* Those, for people: "2.517 s, from 11.277037892 to 13.794000000". */
char *thr_statistics_query_describe (const ThrStatisticsQuery *self);
