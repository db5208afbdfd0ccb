/* The tables that sum up a range of a trace. docs/statistics.md defines their columns.
 *
 * Times are cut to the range, and something is counted in the range in which it starts,
 * so the totals of adjoining ranges add up to those of the whole. */

#pragma once

#include "core/access/sheet.h"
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

/* A query's range as times and as entries, and what else the statistics share. */

/* Long loops look for a cancellation once in this many steps. */
#define THR_STEPS_PER_CHECK 65536

typedef struct
{
  const ThrTrace *trace;
  ThrTime from, to; /* within the trace */
  ThrEntryId first_entry, end_entry;
} ThrScope;

/* A place that is nowhere yet: any interval is longer. */
#define THR_PLACE_NONE                                                                                       \
  ((ThrPlace){ .end = -1, .entry = THR_ENTRY_NONE, .task = THR_TASK_NONE, .cpu = THR_PLACE_NO_CPU })

static inline ThrTime
thr_place_get_length (const ThrPlace *self)
{
  return self->end - self->start;
}

/* How much of the interval from @start to @end is in the range. */
static inline ThrTime
thr_scope_overlap (const ThrScope *self, ThrTime start, ThrTime end)
{
  return MAX (MIN (end, self->to) - MAX (start, self->from), 0);
}

/* Moves @place to that part of the interval if it is longer, and returns whether it did. */
static inline gboolean
thr_scope_offer_place (const ThrScope *self, ThrPlace *place, ThrTime start, ThrTime end, ThrEntryId entry)
{
  ThrTime length = thr_scope_overlap (self, start, end);

  if (length <= thr_place_get_length (place))
    return FALSE;

  place->start = CLAMP (start, self->from, self->to);
  place->end = place->start + length;
  place->entry = entry;
  return TRUE;
}

static inline gboolean
thr_query_lists_task (const ThrStatisticsQuery *query, ThrTaskId task)
{
  return query->tasks == NULL || task == THR_TASK_NONE || query->tasks[task] != 0;
}

static inline gboolean
thr_should_stop (guint64 step, GCancellable *cancellable)
{
  return step % THR_STEPS_PER_CHECK == 0 && g_cancellable_is_cancelled (cancellable);
}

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
  ThrLabelled n_threads; /* of a process; it has no value for a thread that stands in for its own */
  double cpu_share;      /* of one CPU, over the range */
  ThrTaskTimes times;
  gboolean is_partly_seen; /* so its share of a CPU is not known */
} ThrTaskRow;
