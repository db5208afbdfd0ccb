/* The few things in a trace that are most worth a look. docs/explaining.md has the rules. */

#pragma once

#include "core/analysis/explain/account.h"

#define THR_MAX_FINDINGS 8

typedef enum
{
  THR_FINDING_NOISE,
  THR_FINDING_SLOW_SLICE,
  THR_FINDING_SLOW_LAUNCH,
  THR_FINDING_JANKY_FRAME,
  THR_FINDING_LATE_REAL_TIME,
  THR_FINDING_THROTTLED,
  THR_FINDING_LONG_INTERRUPT,
  THR_FINDING_LONG_BLOCK,
  THR_FINDING_LONG_WAIT,
  THR_FINDING_LOST_EVENTS,
  THR_N_FINDING_KINDS
} ThrFindingKind;

/* For scripts: "slow_slice". */
const char *thr_finding_kind_get_name (ThrFindingKind kind);

typedef struct
{
  ThrFindingKind kind;
  char *title;   /* what happened; translated, printable and without links */
  char *summary; /* likewise, and in one sentence: why, or what follows */

  /* If its `task` is THR_TASK_NONE there is nothing to explain, and only its times and `cpu` hold. */
  ThrSubject subject;
  ThrCpuId cpu;
} ThrFinding;

typedef struct
{
  ThrTracks *tracks;   /* with THR_TRACKS_TO_EXPLAIN */
  ThrTime from, to;    /* both may lie outside the trace */
  const guint8 *tasks; /* by ThrTaskId, not 0 for those that count; NULL for all */
} ThrFindingsQuery;

/* An array of ThrFinding, most important first, which is good while the tracks last. Blocks. Fails if it is
 * cancelled, or memory is short. */
GArray *thr_findings_find (const ThrFindingsQuery *query, GCancellable *cancellable, GError **error);

/* What to say if there are none. It does not call a trace healthy that has nothing to judge by. */
const char *thr_findings_describe_none (const ThrTrace *trace);
