/* What each pixel column of a CPU's lane shows. The cost follows the number of
 * pixels, not of events. */

#pragma once

#include "core/filter/visibility.h"
#include "core/pixels/grid.h"

typedef enum
{
  THR_BAR_NONE, /* outside the trace, or before the CPU's first event */
  THR_BAR_IDLE,
  THR_BAR_TASK,
  THR_BAR_FILTERED, /* a task ran, but a rule hides its bar */
  THR_BAR_LOST,
  THR_BAR_UNKNOWN, /* switches are missing */
} ThrBarKind;

/* Where several runs share a column, a visible task wins over lost or unknown time, that over
 * a hidden task, and that over idle, so that zooming out makes no run vanish. If the
 * CPU's runs are `inferred`, draw no bars, and colour its ticks by `task`. */
typedef struct
{
  guint32 run;    /* the one shown, in the CPU's ThrCpuRuns, or THR_RUN_NONE */
  ThrTaskId task; /* its task, for THR_BAR_TASK and THR_BAR_FILTERED */
  guint8 bar;     /* ThrBarKind */
  guint8 has_tick;
} ThrLanePixel;

/* Fills @pixels with `grid->width` columns for each of @cpus in turn. Ask for all
 * lanes on screen at once: they share the work. */
void thr_cpu_lanes_fill (const ThrVisibility *visibility,
                         const ThrPixelGrid *grid,
                         const ThrCpuId *cpus,
                         guint n_cpus,
                         ThrLanePixel *pixels);

/* The entry with a tick on @cpu that is closest to @time, or THR_ENTRY_NONE. */
ThrEntryId thr_cpu_lanes_find_tick (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time);

/* The listed entry of @cpu that is closest to @time, or THR_ENTRY_NONE. It may
 * scan, so use it for a click and not for hovering. */
ThrEntryId thr_cpu_lanes_find_listed (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time);
