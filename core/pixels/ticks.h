/* How many events each pixel column of a lane holds, and the events near a click. The cost follows
 * the number of pixels, not of events. */

#pragma once

#include "core/filter/visibility.h"
#include "core/pixels/grid.h"

/* With more entries than this on screen, counts are estimated from samples. */
#define THR_MAX_TICKS_COUNTED 500000

static inline gboolean
thr_ticks_can_be_counted (const ThrBitmap *entries, const ThrPixelGrid *grid)
{
  return thr_bitmap_rank (entries, grid->entries[grid->width]) - thr_bitmap_rank (entries, grid->entries[0])
         <= THR_MAX_TICKS_COUNTED;
}

typedef struct
{
  float count;
  ThrEntryId entry; /* one of them; THR_ENTRY_NONE if there are none, and perhaps in an estimate */
} ThrTicks;

/* Counts the members of @entries by CPU or by task, as @kind says. It fills @columns with `grid->width`
 * counts for each of @ids in turn. Ask for all lanes on screen at once: they share the work.
 * Returns FALSE if they are estimates, which may miss a rare one. */
gboolean thr_ticks_count (const ThrTrace *trace,
                          const ThrBitmap *entries,
                          const ThrPixelGrid *grid,
                          ThrRuleKind kind,
                          const guint32 *ids,
                          guint n_ids,
                          ThrTicks *columns);

/* Likewise for the ticks of some CPUs. Even an estimate is above 0 just where there are any. */
gboolean thr_ticks_count_on_cpus (const ThrVisibility *visibility,
                                  const ThrPixelGrid *grid,
                                  const guint32 *cpus,
                                  guint n_cpus,
                                  ThrTicks *columns);

/* Fills @columns with the exact counts of all members of @entries. */
void thr_ticks_count_all (const ThrBitmap *entries, const ThrPixelGrid *grid, ThrTicks *columns);

/* Whether column @x has a member of both. In a crowded one, it gives up after a while. */
gboolean
thr_ticks_have_any (const ThrBitmap *entries, const ThrBitmap *others, const ThrPixelGrid *grid, guint x);

/* The entries of @type that have a tick. It blocks, and returns NULL if it fails. */
ThrBitmap *thr_ticks_select_type (const ThrVisibility *visibility,
                                  ThrTypeId type,
                                  GCancellable *cancellable,
                                  GError **error);

/* The entry with a tick on @cpu that is closest to @time, or THR_ENTRY_NONE. */
ThrEntryId thr_ticks_find_nearest (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time);

/* The listed entry of @cpu that is closest to @time, or THR_ENTRY_NONE. It may
 * scan, so use it for a click and not for hovering. */
ThrEntryId thr_ticks_find_listed (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time);
