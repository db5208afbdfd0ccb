/* The first line of a sample:
 *
 *   comm [pid "/"] tid ["[" cpu "]"] [misc] [time ":"] [period] [event ":"] [fields | frame] */

#pragma once

#include "core/base/timestamp.h"

#define THR_PERF_NO_TIME (-1)
#define THR_PERF_NO_CPU G_MAXUINT32

typedef struct
{
  ThrText task_name;
  gint32 pid, tgid; /* either may be THR_PID_UNKNOWN */
  guint32 cpu;
  ThrTime time;
  guint64 period; /* 0 if there is none */
  ThrText event;  /* with its system and modifiers; may be empty */
  ThrText body;   /* a tracepoint's text, or a sample's only frame */
} ThrPerfHeader;

/* It must have a time or an event. */
gboolean thr_perf_header_parse (ThrPerfHeader *self, ThrText line);

/* For one with neither, which only the frames after it tell from any other line. */
gboolean thr_perf_header_parse_bare (ThrPerfHeader *self, ThrText line);

typedef struct
{
  ThrText system; /* a tracepoint's, a PMU, or else "perf" */
  ThrText name;
  gboolean is_tracepoint;
  ThrText spelling; /* all of it but its modifiers */
} ThrPerfEvent;

/* Takes apart "cycles:u", "cpu_core/cycles/P" or "sched:sched_switch". */
ThrPerfEvent thr_perf_event_parse (ThrText event);
