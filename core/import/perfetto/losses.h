/* What a file shows of packets that it lacks. The recorder's buffers and the file's framing
 * are common to all of its machines. */

#pragma once

#include "core/import/builder.h"

typedef struct _ThrPerfettoLosses ThrPerfettoLosses;

/* Where a writer's packets may be missing with no mark. A loss between two of its packets is
 * not among these, since the second says so itself. */
typedef enum
{
  THR_PERFETTO_LOST_FIRST = 1 << 0,
  THR_PERFETTO_LOST_LAST = 1 << 1,
} ThrPerfettoLostEnds;

ThrPerfettoLosses *thr_perfetto_losses_new (void);
void thr_perfetto_losses_free (ThrPerfettoLosses *self);

/* A break is a place where the file is damaged or cut, so that any writer may lack packets. */
void thr_perfetto_losses_add_break (ThrPerfettoLosses *self);
guint32 thr_perfetto_losses_count_breaks (const ThrPerfettoLosses *self);

/* @stats is a TraceStats. */
void thr_perfetto_losses_read_trace_stats (ThrPerfettoLosses *self, ThrText stats);

/* These are for after the last packet. */
ThrPerfettoLostEnds thr_perfetto_losses_get_ends (const ThrPerfettoLosses *self, guint32 sequence_id);
void thr_perfetto_losses_report (const ThrPerfettoLosses *self, ThrBuilder *builder);
