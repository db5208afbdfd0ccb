/* An event on its way from an importer to the entries, with all that it says about tasks. */

#pragma once

#include "core/base/timestamp.h"
#include "core/model/ids.h"

/* What an input can say about a pid at some time. At equal times, facts are taken in this order. */
typedef enum
{
  THR_FACT_NEW_PROCESS, /* `other_pid` created it */
  THR_FACT_NEW_THREAD,  /* likewise, in its own process */
  THR_FACT_FORKED,      /* likewise, as either; it follows one of the above if those were recorded */
  THR_FACT_SEEN,        /* perhaps with a name and a priority */
  THR_FACT_RENAMED,
  THR_FACT_EXECUTED,      /* so it leads its process; `other_pid` is the thread that called exec */
  THR_FACT_PROCESS,       /* it leads a process with this name and command line, child of `other_pid` */
  THR_FACT_THREAD,        /* `other_pid`, if known, is its tgid */
  THR_FACT_HINT,          /* a name and a tgid that were looked up later, and may be stale */
  THR_FACT_MARKED,        /* it gave `other_pid` as its tgid in a marker, perhaps from a container */
  THR_FACT_REFERRED_TO,   /* some thread has it as its tgid */
  THR_FACT_FALLBACK_NAME, /* for use if there is no other */
  THR_FACT_FREED,
} ThrTaskFactKind;

/* A kernel's prio plus one, as the lowest is -1. */
typedef guint8 ThrPackedPriority;

#define THR_PACKED_PRIORITY_UNKNOWN G_MAXUINT8

static inline ThrPackedPriority
thr_priority_pack (gint64 priority)
{
  return MIN ((guint64) priority + 1, THR_PACKED_PRIORITY_UNKNOWN);
}

/* Anything that cannot be a pid becomes THR_PID_UNKNOWN. */
static inline gint32
thr_pid_from_integer (gint64 value)
{
  return (guint64) value <= G_MAXINT32 ? (gint32) value : THR_PID_UNKNOWN;
}

/* A row's `flags`. Most rows have none. */
#define THR_ROW_FACT_MASK 0x0f /* the ThrTaskFactKind, with the flag below */
#define THR_ROW_HAS_FACT 0x10  /* about its subject; for THR_FACT_MARKED, about who logged it */
#define THR_ROW_HAS_HINT 0x20
#define THR_ROW_IS_NO_ENTRY 0x40 /* it only tells who the tasks are */

/* Names are ids in the trace's `strings`, or THR_STRING_NONE. */
typedef struct
{
  ThrTime time;
  guint64 locator;
  gint32 pid;
  gint32 subject_pid; /* or THR_PID_UNKNOWN */
  guint32 name;
  guint32 subject_name;
  guint32 hinted_name;
  gint32 hinted_tgid;
  ThrTypeId type;
  ThrStreamId stream; /* by the order in which streams were added */
  guint8 detail;
  guint8 flags;
  ThrPackedPriority priority, subject_priority;
} ThrRow;

/* These have no name of their own to give, so a fact's other value takes its place. */
#define THR_ROW_OTHER_PID(row) ((row)->subject_name) /* for THR_FACT_EXECUTED and THR_FACT_MARKED */
#define THR_ROW_OLD_NAME(row) ((row)->name)          /* for THR_FACT_RENAMED */
