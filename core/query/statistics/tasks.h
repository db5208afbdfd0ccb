/* The rows of the statistics of tasks and of processes. */

#pragma once

#include "core/query/statistics/statistics.h"

/* The states add up to `lifetime`. */
typedef struct
{
  ThrTime lifetime;
  ThrTime running;
  ThrTime runnable; /* after a wake-up, or preempted */
  ThrTime sleeping, blocked, stopped, unknown;
  gint64 switches;    /* onto a CPU */
  gint64 preemptions; /* switches off one while it could still run */
  gint64 migrations;  /* runs on another CPU than the run before */
} ThrTaskTimes;

typedef struct
{
  ThrPlace place; /* its longest run, else where it is first in the range */
  const char *name;
  gint64 pid;
  const char *process_name; /* of a thread; NULL if it is not known */
  gint64 process_pid;
  gint64 source;
  ThrLabelled n_threads; /* of a process; it has no value for a thread that stands in for its own */
  double cpu_share;      /* of one CPU, over the range */
  ThrTaskTimes times;
  gboolean is_partly_seen; /* so its share of a CPU is not known */
} ThrTaskRow;
