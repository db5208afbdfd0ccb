/* An FtraceEventBundle: a batch of one CPU's events. */

#pragma once

#include "core/import/perfetto/clocks.h"
#include "core/import/perfetto/packet.h"

/* Its fields that hold messages. */
enum
{
  THR_PERFETTO_BUNDLE_EVENT = 2,
  THR_PERFETTO_BUNDLE_COMPACT = 4,
  THR_PERFETTO_BUNDLE_DESCRIPTOR = 11,
};

/* Some fields of FtraceEvent and of CompactSched. */
enum
{
  THR_PERFETTO_EVENT_TIMESTAMP = 1,
  THR_PERFETTO_EVENT_PID = 2,
  THR_PERFETTO_EVENT_FLAGS = 5,
  THR_PERFETTO_EVENT_SWITCH = 4,
  THR_PERFETTO_EVENT_WAKING = 20,
  THR_PERFETTO_COMPACT_SWITCH_TIMES = 1,
  THR_PERFETTO_COMPACT_SWITCH_STATES = 2,
  THR_PERFETTO_COMPACT_WAKING_TIMES = 7,
};

/* A time, on a bundle's own clock, in which events may be missing between any two. */
typedef struct
{
  guint64 from, until; /* both 0 for none; `until` is G_MAXUINT64 if it lasts past the bundle */
} ThrPerfettoStretch;

/* What a bundle says of itself, without decoding its events. Times are on its own clock. */
typedef struct
{
  guint64 cpu;
  guint32 n_events; /* not counting compact ones */
  gboolean is_empty;
  guint64 first_time;
  guint64 late_time; /* the latest that can be had without decoding */

  gboolean follows_loss;
  gboolean has_previous_end;
  guint64 previous_end;       /* of the CPU's bundle before it, or 0 */
  guint32 n_errors;           /* kernel pages that the recorder could not parse */
  ThrPerfettoStretch skipped; /* in which the rest of those pages lies */
  gboolean has_descriptors;

  guint32 ftrace_clock;
  guint64 ftrace_time, boot_time;
} ThrPerfettoBundleHeader;

/* If @bundle is damaged, this describes what comes before, and returns FALSE. */
gboolean thr_perfetto_bundle_header_parse (ThrPerfettoBundleHeader *self, ThrText bundle);

/* All the bits that prev_state has in the switches of @bundle. */
guint64 thr_perfetto_bundle_collect_states (ThrText bundle);

/* A bundle that waits to be decoded, with all that it needs of the packets before it. */
typedef struct
{
  ThrPerfettoExtent extent;
  ThrPerfettoStamp first; /* the time of its first event */
  ThrTime start;          /* the same, once clocks are resolved */
  GHashTable *symbols;    /* a reference to ThrPerfettoSequence.kernel_symbols, or NULL */
  GHashTable *described;  /* a reference: from an event's field number to its ThrPerfettoSchema */
  ThrPerfettoStretch skipped;
  guint32 position; /* among its CPU's, in the file */
  guint32 n_events;
  gboolean follows_gap;
} ThrPerfettoBundle;

void thr_perfetto_bundle_clear (ThrPerfettoBundle *self);
