/* A query's range as times and as entries, and what else the statistics share. */

#pragma once

#include "core/query/statistics/statistics.h"

/* Long loops look for a cancellation once in this many steps. */
#define THR_STEPS_PER_CHECK 65536

typedef struct
{
  const ThrTrace *trace;
  ThrTime from, to; /* within the trace */
  ThrEntryId first_entry, end_entry;
} ThrScope;

ThrScope thr_scope_for_query (const ThrStatisticsQuery *query);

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

/* Tracks that belong to no thread or process are always listed. */
gboolean thr_query_lists_owner (const ThrStatisticsQuery *query, const ThrOwner *owner);

static inline gboolean
thr_should_stop (guint64 step, GCancellable *cancellable)
{
  return step % THR_STEPS_PER_CHECK == 0 && g_cancellable_is_cancelled (cancellable);
}

/* Puts the rows with the largest gint64 at @offset first, keeping the order of equal ones. */
void thr_rows_sort_largest_first (GArray *rows, gsize offset);
