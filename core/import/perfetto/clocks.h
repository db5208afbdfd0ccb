/* The clocks of one machine, and conversion from each to the trace's timeline.
 *
 * Snapshots may be anywhere in a file. So times are first kept as stamps, in file
 * order, and converted once thr_perfetto_clocks_resolve() has seen every snapshot. */

#pragma once

#include "core/base/timestamp.h"

enum
{
  THR_PERFETTO_REALTIME = 1,
  THR_PERFETTO_MONOTONIC = 3,
  THR_PERFETTO_MONOTONIC_RAW = 5,
  THR_PERFETTO_BOOTTIME = 6,
};

typedef struct _ThrPerfettoClock ThrPerfettoClock;
typedef struct _ThrPerfettoClocks ThrPerfettoClocks;

typedef struct
{
  const ThrPerfettoClock *clock;
  guint64 nanoseconds;
} ThrPerfettoStamp;

ThrPerfettoClocks *thr_perfetto_clocks_new (void);
void thr_perfetto_clocks_free (ThrPerfettoClocks *self);

/* @snapshot is a ClockSnapshot. FALSE if it is damaged. */
gboolean thr_perfetto_clocks_add_snapshot (ThrPerfettoClocks *self, guint32 sequence_id, ThrText snapshot);

/* Call it for every packet that has a timestamp: an incremental clock sums them. */
ThrPerfettoStamp
thr_perfetto_clocks_stamp (ThrPerfettoClocks *self, guint32 sequence_id, guint32 clock_id, guint64 timestamp);

/* The clock of a bundle, from its ftrace_clock. The two times are the bundle's
 * readings of one instant, or 0. */
const ThrPerfettoClock *thr_perfetto_clocks_get_ftrace (ThrPerfettoClocks *self,
                                                        guint32 ftrace_clock,
                                                        guint64 ftrace_time,
                                                        guint64 boot_time);

/* A reading in nanoseconds that is no packet's time. */
ThrPerfettoStamp thr_perfetto_clocks_read (ThrPerfettoClocks *self, guint32 clock_id, guint64 nanoseconds);

/* The clock of a packet that names none: the timeline's, as far as that is known by now. */
guint32 thr_perfetto_clocks_get_default (const ThrPerfettoClocks *self);

/* The timeline is the clock that ftrace calls @preferred, if the file has readings of it. It may be NULL. */
void thr_perfetto_clocks_resolve (ThrPerfettoClocks *self, const char *preferred);

/* These are for after resolving, and any thread may call them. */

/* The timeline's name as ftrace or POSIX knows it, or NULL. */
const char *thr_perfetto_clocks_get_timeline_name (const ThrPerfettoClocks *self);

/* Whether the times of @self are taken as they are for want of a snapshot. */
gboolean thr_perfetto_clock_is_adrift (const ThrPerfettoClock *self);

gboolean thr_perfetto_clock_needs_conversion (const ThrPerfettoClock *self);

/* The result is clamped to the times that an entry can have. */
ThrTime thr_perfetto_stamp_convert (ThrPerfettoStamp stamp);

/* Likewise, and sets @reach to how much later the clock keeps that offset. */
ThrTime thr_perfetto_stamp_convert_with_reach (ThrPerfettoStamp stamp, guint64 *reach);
