/* How time was used, column by column, for any sequence of intervals: a CPU's runs, a thread's
 * states, or a row of slices.
 *
 * A tree holds the sums of neighbouring intervals, so that the cost follows the number of columns.
 * A node that is less than half a column long is spread evenly over its time. No time is ever lost
 * or added by that, and none moves by more than half a column. */

#pragma once

#include "core/model/trace.h"

#define THR_INTERVAL_NONE G_MAXUINT32
#define THR_N_LEADERS 3

typedef enum
{
  THR_USE_BUSY,    /* a task ran, or a slice lasted */
  THR_USE_HIDDEN,  /* likewise, but a rule hides it */
  THR_USE_WAITING, /* for a CPU */
  THR_USE_BLOCKED,
  THR_USE_UNKNOWN,
  THR_N_USES,
  THR_USE_NONE = THR_N_USES, /* idle or asleep */
} ThrUse;

typedef struct
{
  ThrTime start, end;
  guint32 holder;  /* if it is busy: a task's family, a thread's CPU, or a slice's name */
  guint8 use;      /* ThrUse */
  guint8 is_moved; /* a thread ran on another CPU than the last time */
} ThrInterval;

typedef struct _ThrUsageTree ThrUsageTree;

/* Intervals in time order that do not overlap. */
typedef struct _ThrIntervals ThrIntervals;
struct _ThrIntervals
{
  void (*read) (const ThrIntervals *self, guint32 first, guint count, ThrInterval *intervals);
  void (*prefetch) (const ThrIntervals *self, guint32 first, guint count); /* may be NULL */
  guint32 length;
  const ThrUsageTree *tree; /* may be NULL, and then every query reads them all */

  /* For `read`. */
  gconstpointer data;
  guint32 id;
  const guint8 *bits;

  /* The tree was made under other rules. A short range is then read anew, and a long one shown as it was. */
  gboolean has_stale_sums;

  /* Reading one waits for memory several times over, so it is worth a tree of twice the size to read fewer.
   */
  gboolean is_slow_to_read;
};

/* Returns NULL if there are too few intervals to need one, or if @store has failed. */
ThrUsageTree *thr_usage_tree_new (const ThrIntervals *intervals, ThrStore *store);
void thr_usage_tree_free (ThrUsageTree *self); /* which may be NULL */

typedef struct
{
  float share[THR_N_USES]; /* of the column, and above 0 even for an interval of no length */
  float n_moves;
  guint32 holder;      /* with the most busy time, if there is any */
  guint32 first, last; /* the intervals in it; both THR_INTERVAL_NONE if there are none */
  gboolean is_whole;   /* one interval covers all of it */
} ThrUsage;

/* Cuts the time from @from up to @to into @width equal @columns. */
void thr_usage_fill (const ThrIntervals *intervals, ThrTime from, ThrTime to, guint width, ThrUsage *columns);

/* Likewise for each of @n_sequences in turn, on all cores. */
void thr_usage_fill_all (const ThrIntervals *sequences,
                         guint n_sequences,
                         ThrTime from,
                         ThrTime to,
                         guint width,
                         ThrUsage *columns);

typedef struct
{
  guint32 holder;
  float amount;
} ThrLeader;

/* One column in more detail. Its shares are exact. */
typedef struct
{
  ThrUsage usage;
  ThrLeader leaders[THR_N_LEADERS]; /* largest share first; unused ones have none */

  /* The interval that a click means: the longest busy one of the first leader, else the longest
   * that is unknown, else the longest that is in use at all, else the last. */
  guint32 chosen;
} ThrUsageSummary;

ThrUsageSummary thr_usage_summarize (const ThrIntervals *intervals, ThrTime from, ThrTime to);

static inline ThrInterval
thr_intervals_get (const ThrIntervals *self, guint32 index)
{
  ThrInterval interval;

  self->read (self, index, 1, &interval);
  return interval;
}
