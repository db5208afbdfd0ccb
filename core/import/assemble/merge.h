/* Drains all streams into the trace's entries, in time order. */

#pragma once

#include "core/import/assemble/sightings.h"

/* Afterwards the entries hold the numbers of @sightings in place of tasks, and the ids that the writers
 * have. If it stops at the assembly's `byte_limit`, it lowers the assembly's `to`. */
gboolean thr_merge_streams (ThrAssembly *assembly, ThrSightings *sightings, GError **error);
