/* Sorts tasks into families, which share a colour. A family is all the processes whose names differ
 * only in a number or after a slash or colon, such as kworker/0:1 and kworker/3:0. A thread whose
 * process is not known goes by its own name. */

#pragma once

#include "core/model/trace.h"

/* Sets each task's `family` and `tint`, once the CPUs have their runs. */
void thr_families_assign (ThrTrace *trace);

/* Printable. It belongs to the trace. */
static inline const char *
thr_family_get_name (const ThrTrace *trace, guint32 family)
{
  return thr_string_pool_get (trace->family_names, family).data;
}
