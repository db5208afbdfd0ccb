/* Turns facts about pids into the trace's tasks: who is who, and what each was called when. */

#pragma once

#include "core/import/assemble/task-fact.h"

/* Sorts @facts, and fills in the trace's tasks and processes. Its CPUs must be known. */
void thr_task_table_build (ThrTrace *trace, GArray *facts);
