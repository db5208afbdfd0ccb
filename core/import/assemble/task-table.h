/* Turns facts about pids into the trace's tasks: who is who, and what each was called when. */

#pragma once

#include "core/import/assemble/builder-private.h"
#include "core/model/trace.h"

/* Sorts the assembly's facts, and fills in its trace's tasks and processes. The CPUs must be known. */
gboolean thr_task_table_build (ThrAssembly *assembly, GError **error);

/* Replaces the pids in merged entries with task ids, and counts the entries of each
 * task and type on the way. */

gboolean thr_task_ids_assign (ThrTrace *trace, GCancellable *cancellable, GError **error);
