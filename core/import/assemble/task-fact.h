/* One thing that an input says about a pid at some time. Streams are read in
 * parallel and out of step, so facts are collected first and interpreted in order later. */

#pragma once

#include "core/import/builder.h"

/* At equal times, facts about one pid are taken in this order. */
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

typedef struct
{
  ThrTime time;
  gint32 pid;
  gint32 other_pid;
  guint32 name; /* these two are ids in the trace's `strings`, or THR_STRING_NONE */
  guint32 command_line;
  guint32 source;
  gint16 priority;
  guint8 kind; /* ThrTaskFactKind */
} ThrTaskFact;

/* In bytes, as an array of them may be half empty. */
#define THR_TASK_FACT_COST (2 * sizeof (ThrTaskFact))

static inline ThrTaskFact
thr_task_fact_make (ThrTaskFactKind kind, const ThrSource *source, ThrTime time, gint32 pid)
{
  return (ThrTaskFact){
    .time = time,
    .pid = pid,
    .other_pid = THR_PID_UNKNOWN,
    .name = THR_STRING_NONE,
    .command_line = THR_STRING_NONE,
    .source = source->index,
    .priority = THR_PRIORITY_UNKNOWN,
    .kind = kind,
  };
}

/* Anything that cannot be a pid becomes THR_PID_UNKNOWN. */
static inline gint32
thr_pid_from_integer (gint64 value)
{
  return value >= 0 && value <= G_MAXINT32 ? (gint32) value : THR_PID_UNKNOWN;
}

/* Whether its `other_pid` is a tgid. */
static inline gboolean
thr_task_fact_gives_tgid (const ThrTaskFact *self)
{
  return self->kind == THR_FACT_THREAD || self->kind == THR_FACT_HINT || self->kind == THR_FACT_MARKED;
}
