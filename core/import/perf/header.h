/* The first line of a sample:
 *
 *   [guest] [comm] [[pid "/"] tid] ["[" cpu "]"] [misc] [date clock] [time ":"] [period] [event ":"] body */

#pragma once

#include "core/base/timestamp.h"

#define THR_PERF_NO_TIME (-1)
#define THR_PERF_NO_CPU G_MAXUINT32

/* How perf's own records begin, in place of an event. */
#define THR_PERF_SIDE_BAND "PERF_RECORD_"

/* What the headers of a file have. One line cannot tell: "Pool 2" may be a name, or a name and an id. */
typedef enum
{
  THR_PERF_WITH_IDS,
  THR_PERF_WITHOUT_IDS,
  THR_PERF_FRAMES_ONLY, /* there are no headers */
  THR_PERF_N_LAYOUTS
} ThrPerfLayout;

typedef struct
{
  ThrText task_name;
  gint32 pid, tgid; /* either may be THR_PID_UNKNOWN */
  guint32 cpu;
  ThrTime time;
  guint64 period; /* 0 if there is none */
  ThrText event;  /* with its system and modifiers; may be empty */
  ThrText body;   /* the rest of the line, with the padding of its first column */
} ThrPerfHeader;

/* A header that says nothing. */
ThrPerfHeader thr_perf_header_make (void);

/* It must have a time or an event. */
gboolean thr_perf_header_parse (ThrPerfHeader *self, ThrPerfLayout layout, ThrText line);

/* For one with neither, which only its frames, or a record of perf's own, tell from any other line. */
gboolean thr_perf_header_parse_bare (ThrPerfHeader *self, ThrPerfLayout layout, ThrText line);

/* Removes a thread's or a process's id, which is -1 once it has exited. */
gboolean thr_perf_lex_id (ThrText *rest, gint32 *id);

typedef struct
{
  ThrText system; /* a tracepoint's, a PMU, or else "perf" */
  ThrText name;
  gboolean is_tracepoint;
  ThrText spelling; /* all of it but its modifiers */
} ThrPerfEvent;

/* Takes apart "cycles:u", "cpu_core/cycles/P", libpfm's "INST_RETIRED:ANY_P:precise=2" or
 * "sched:sched_switch". */
ThrPerfEvent thr_perf_event_parse (ThrText event);
