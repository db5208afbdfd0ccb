/* Groups the trace's tasks into processes. */

#pragma once

#include "core/import/assemble/task-fact.h"

/* @facts are those that the tasks were made from, ordered by source, pid and time. */
void thr_process_table_build (ThrTrace *trace, const GArray *facts);
