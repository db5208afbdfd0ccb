/* Threads and processes. A pid that is used again starts a new task. */

#pragma once

#include "core/base/timestamp.h"
#include "core/model/ids.h"

#define THR_PRIORITY_UNKNOWN G_MAXINT16
#define THR_FIRST_NORMAL_PRIORITY 100
#define THR_DEFAULT_PRIORITY 120
#define THR_TASK_NO_NAME "<...>"

typedef struct
{
  ThrTime since;
  const char *name;
} ThrTaskName;

#define THR_N_HUES 12
#define THR_HUE_GREY THR_N_HUES /* for idle and unknown tasks */
#define THR_N_SHADES 4

/* What decides a task's colour: its family's hue, in a shade of its own. */
typedef struct
{
  guint8 hue, shade;
} ThrTint;

/* Names here are printable UTF-8, and belong to the trace. */

typedef struct
{
  const ThrSource *source;
  gint32 pid;
  gint32 parent_pid;        /* or THR_PID_UNKNOWN */
  const char *name;         /* NULL if unknown */
  const char *command_line; /* NULL if unknown */
  const char *label; /* what tells it from others of its name, such as its Android package; may be NULL */
  ThrTaskId main_thread;
} ThrProcess;

typedef struct
{
  const ThrSource *source;
  gint32 pid; /* the thread's id; 0 for idle, or THR_PID_UNKNOWN */
  gint32 key; /* its pid, unless a program's own trace gave it one that is 0, or is another task's too */
  const ThrProcess *process; /* NULL if unknown */
  const char *name;          /* its last; THR_TASK_NO_NAME if it has none */
  const ThrTaskName *names;  /* all that it had, in time order; at least one */
  guint n_names;
  gint16 best_priority;  /* the lowest kernel prio seen, so below 100 is real-time */
  guint8 is_partly_seen; /* its file has only some of its switches, so none of its runs is known */
  ThrTime born;          /* G_MININT64 if it was there before the trace began */
  ThrTime freed;         /* G_MAXINT64 unless the trace shows it being freed */
  ThrTaskId successor;   /* whose pid it took by calling exec as a second thread, or THR_TASK_NONE */
  guint32 n_entries;     /* that it logged */
  guint32 family;        /* see core/track/families.h */
  ThrTint tint;
} ThrTask;

static inline gboolean
thr_task_is_idle (const ThrTask *self)
{
  return self->key == 0;
}

/* Whether it ever had a real-time or deadline priority. */
static inline gboolean
thr_task_is_real_time (const ThrTask *task)
{
  return task->best_priority < THR_FIRST_NORMAL_PRIORITY;
}

/* Those of its process, for which a thread stands in if that is not known. */
static inline gint32
thr_task_get_process_pid (const ThrTask *self)
{
  return self->process != NULL ? self->process->pid : self->pid;
}

static inline const char *
thr_task_get_process_name (const ThrTask *self)
{
  return self->process != NULL && self->process->name != NULL ? self->process->name : self->name;
}

/* Its name at @time. Before the first that is known, that first one. */
const char *thr_task_get_name_at (const ThrTask *self, ThrTime time);

/* Whether any name that it had equals @pattern, or matches it as a glob. */
gboolean thr_task_matches (const ThrTask *self, const char *pattern);
