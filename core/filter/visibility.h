/* What one filter leaves visible of one trace. It never changes: a worker builds a
 * new one while the old one is still being drawn. */

#pragma once

#include "core/base/bitmap.h"
#include "core/filter/cpu-usage.h"
#include "core/filter/filter.h"
#include "core/filter/tick-index.h"

/* A new array with the bits that the rules of @kind leave to each id. */
guint8 *thr_filter_create_table (const ThrFilter *filter, ThrRuleKind kind, const ThrTrace *trace);

/* A new array by ThrTaskId, not 0 for those that the task rules list: the tasks that reports count. */
guint8 *thr_filter_choose_tasks (const ThrFilter *filter, const ThrTrace *trace);

typedef struct
{
  ThrTrace *trace;
  ThrFilter *filter;

  /* Entries with the text bit. Rank turns an entry into its row, select a row into
   * its entry, and `n_set` is the number of rows. */
  ThrBitmap *listed;
  ThrBitmap *ticked; /* entries with a tick */

  /* What the rules of each kind leave, for whatever is drawn that is not an entry. */
  guint8 *task_bits;            /* by ThrTaskId */
  guint8 *cpu_bits;             /* by ThrCpuId */
  guint8 *type_bits;            /* by ThrTypeId */
  ThrTime graph_from, graph_to; /* outside this, a time rule clears the graph bit */

  /* For the graph. It is quick to draw only after thr_cpu_usage_index(). */
  ThrTickIndex *ticks;
  ThrCpuUsage *cpu_usage;

  struct ThrRuleTables *tables;
} ThrVisibility;

/* Blocks, and uses all cores. @filter may be NULL for no rules. */
ThrVisibility *
thr_visibility_new (ThrTrace *trace, ThrFilter *filter, GCancellable *cancellable, GError **error);
ThrVisibility *thr_visibility_ref (ThrVisibility *self);
void thr_visibility_unref (ThrVisibility *self);

/* The ThrVisibleBits of @entry. Its text bit, and whether it has a tick, are quicker to get from the bitmaps.
 */
guint8 thr_visibility_get_flags (const ThrVisibility *self, ThrEntryId entry);

/* The listed entry closest in time to @entry: itself if it is listed, and
 * THR_ENTRY_NONE if none is. */
ThrEntryId thr_visibility_find_nearest_listed (const ThrVisibility *self, ThrEntryId entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrVisibility, thr_visibility_unref)
