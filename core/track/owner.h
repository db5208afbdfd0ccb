/* What a track belongs to, which decides the group that it is shown in. */

#pragma once

#include "core/model/trace.h"

/* An event may name a CPU or a process of which the trace shows nothing else, so
 * `cpu` and `process` can be NULL even for those kinds. */
typedef struct
{
  ThrOwnerKind kind;
  const ThrSource *source;
  gint64 number; /* the CPU's number, the process's pid or the thread's id */
  const ThrCpu *cpu;
  const ThrProcess *process; /* also of a thread */
  ThrTaskId task;            /* THR_TASK_NONE unless it is a thread */
} ThrOwner;

ThrOwner thr_owner_for_group (ThrOwnerKind kind, const ThrSource *source);
ThrOwner thr_owner_for_cpu (const ThrTrace *trace, const ThrSource *source, guint32 number);
ThrOwner thr_owner_for_thread (const ThrTrace *trace, ThrTaskId task);

/* The process that had @pid at @time. */
ThrOwner thr_owner_for_process (const ThrTrace *trace, const ThrSource *source, gint32 pid, ThrTime time);

/* Whichever of those @kind asks for. @number is that of the CPU, or the pid of the process. */
ThrOwner thr_owner_find (const ThrTrace *trace,
                         ThrOwnerKind kind,
                         const ThrSource *source,
                         gint32 number,
                         ThrTime time);

/* Orders by kind, source, number and then age. It is 0 only for the same owner. */
int thr_owner_compare (const ThrOwner *a, const ThrOwner *b);

/* For people: "CPU 2", "Devices", "workload 124". */
char *thr_owner_format (const ThrOwner *self, const ThrTrace *trace);
char *thr_owner_format_untranslated (const ThrOwner *self, const ThrTrace *trace);
