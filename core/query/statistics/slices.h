/* The rows of the statistics of slices and of interrupts: one for each kind and name. */

#pragma once

#include "core/query/statistics/statistics.h"

/* A slice whose end is not in the trace adds to `unfinished`, and to nothing else. */
typedef struct
{
  ThrPlace place; /* the longest */
  const char *name;
  ThrLabelled category;
  gint64 count, unfinished;
  gint64 n_timed; /* `count`, and those that reach into the range */
  ThrTime total, self, mean, max;
  const char *longest_in; /* the thread, process or CPU of the longest, for people */
} ThrSliceSummary;
