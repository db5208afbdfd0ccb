/* What a file says about the kernel that was traced, and about how recording went. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/clocks.h"

/* What a file shows of packets that it lacks. The recorder's buffers and the file's framing
 * are common to all of its machines. */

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

/* How many events of one CPU the kernel has lost. */
typedef struct
{
  guint64 overwritten; /* the page that is read next says so */
  guint64 dropped;     /* for want of room, which leaves no mark among the events */
} ThrPerfettoKernelLosses;

/* Start from all zeros. */
typedef struct
{
  ThrPerfettoStamp start;    /* its clock is NULL if the file does not say */
  gboolean keeps_old_events; /* those in the kernel's buffer before the start were asked for */
  GArray *cpus;              /* their counters at the start and at the end, by number; may be NULL */
  gboolean has_start_stats;
  GString *absent_events; /* asked for, but not recorded */
} ThrPerfettoRecording;

void thr_perfetto_recording_clear (ThrPerfettoRecording *self);

/* Each takes the payload that it is named for. */
void
thr_perfetto_recording_read_service_event (ThrPerfettoRecording *self, ThrText event, ThrPerfettoStamp stamp);
void thr_perfetto_recording_read_ftrace_stats (ThrPerfettoRecording *self, ThrText stats);
void thr_perfetto_read_system_info (ThrSource *source, ThrText info);

/* The time before which events are stale, or 0. Clocks must be resolved. */
ThrTime thr_perfetto_recording_get_start (const ThrPerfettoRecording *self);

/* One more than the highest CPU that has statistics. */
guint thr_perfetto_recording_count_cpus (const ThrPerfettoRecording *self);

/* Between the start and the end of the recording. */
ThrPerfettoKernelLosses thr_perfetto_recording_get_losses (const ThrPerfettoRecording *self, guint cpu);

void thr_perfetto_recording_report (const ThrPerfettoRecording *self, ThrBuilder *builder);

/* What the bits of prev_state mean in a kernel, or NULL if its @release, which may be NULL,
 * does not settle that. Then guess from the bits that occur. */
const char *thr_perfetto_get_state_letters (const char *release);
const char *thr_perfetto_guess_state_letters (guint64 states);
