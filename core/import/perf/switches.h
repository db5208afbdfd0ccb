/* perf can have one switch three times, in this order: as a sched_switch, as the OUT of the task that
 * leaves, and as the IN of the task that arrives. This tells the first from its repeats. */

#pragma once

#include "core/import/perf/block.h"
#include "core/model/record.h"

/* How far back a switch is looked for. Its other records follow it within microseconds. */
#define THR_PERF_N_RECENT_SWITCHES 256

typedef struct
{
  ThrPerfRecordKind kind; /* of the last of its records so far */
  guint32 cpu;
  gint32 previous, next; /* either may be THR_PID_UNKNOWN */
} ThrPerfSwitch;

/* Start from all zeros. */
typedef struct
{
  ThrPerfSwitch recent[THR_PERF_N_RECENT_SWITCHES];
  guint64 count; /* set it to 0 after a loss */
} ThrPerfSwitches;

/* Returns FALSE if @record only repeats a switch. @cpu may be THR_PERF_NO_CPU. If the record's fields say who
 * left, that replaces *@pid. */
gboolean thr_perf_switches_add (ThrPerfSwitches *self,
                                ThrPerfRecordKind kind,
                                guint32 cpu,
                                const ThrRecord *record,
                                gint32 *pid);
