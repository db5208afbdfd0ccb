/* An event on its way from an importer to the entries, with all that it says about tasks. */

#pragma once

#include "core/base/string-pool.h"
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

/* What a row calls a task: an id in the trace's `strings` above a ThrPackedPriority. */
typedef guint32 ThrLabel;

#define THR_LABEL_NONE G_MAXUINT32
#define THR_MAX_STRINGS (THR_LABEL_NONE >> 8)

static inline ThrLabel
thr_label_make (guint32 name, ThrPackedPriority priority)
{
  return name << 8 | priority;
}

static inline guint32
thr_label_get_name (ThrLabel self)
{
  return self >> 8 != THR_MAX_STRINGS ? self >> 8 : THR_STRING_NONE;
}

/* Stand-ins for a pid in a row, beside THR_PID_UNKNOWN. */
#define THR_PID_NO_SUBJECT (-2)
#define THR_PID_FIRST_IDLE G_MININT32 /* plus the id of the writer, as each CPU has its own */

/* A row's `flags`. Most rows have none. */
#define THR_ROW_FACT_MASK 0x0f   /* the ThrTaskFactKind, with the flag below */
#define THR_ROW_HAS_FACT 0x10    /* about its subject; for a hint or a marker, about who logged it */
#define THR_ROW_IS_NO_ENTRY 0x20 /* it only tells who the tasks are */

typedef struct
{
  ThrTime time;
  guint64 locator;
  gint32 pid, subject_pid;
  union
  {
    ThrLabel label;
    ThrLabel old_label; /* of the subject, with THR_FACT_RENAMED */
  };
  union
  {
    ThrLabel subject_label;
    gint32 other_pid; /* with THR_FACT_EXECUTED, THR_FACT_HINT and THR_FACT_MARKED */
  };
  union
  {
    struct
    {
      ThrTypeId type;
      ThrStreamId stream; /* the id of its writer */
      guint8 detail;
      guint8 flags;
      guint16 zero;
    };
    guint64 kind_key; /* those as one number */
  };
} ThrRow;

/* Its `pid` as the kernel has it. */
static inline gint32
thr_row_get_logger (const ThrRow *self)
{
  return self->pid >= THR_PID_UNKNOWN ? self->pid : 0;
}
