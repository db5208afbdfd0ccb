/* Turns facts about pids into the trace's tasks: who is who, and what each was called when. */

#pragma once

#include "core/import/assemble/sightings.h"

/* Fills in the tasks and processes of the assembly's trace, and gives its entries tasks in place of the
 * numbers of @sightings, which must be finished. The CPUs must be known. */
gboolean thr_task_table_build (ThrSightings *sightings, GError **error);
