/* How a recording was narrowed, so that it lacks switches and wake-ups that did happen.
 *
 * Recordings and crops store it as one line, such as "# narrowed: tasks cpus". In a trace.dat
 * that line is an option of CPU statistics, which is free text to trace-cmd. */

#pragma once

#include "core/base/text.h"

typedef enum
{
  THR_NARROWED_BY_TASK = 1 << 0,   /* only the events of some tasks were kept */
  THR_NARROWED_BY_CPU = 1 << 1,    /* only those of some CPUs */
  THR_NARROWED_BY_FILTER = 1 << 2, /* a filter chose among the switches or the wake-ups */
} ThrNarrowing;

/* The line, with its newline. */
char *thr_narrowing_format_line (ThrNarrowing narrowing);

/* 0 if @line is not such a line. A word from a later release counts as a filter. */
ThrNarrowing thr_narrowing_parse_line (ThrText line);
