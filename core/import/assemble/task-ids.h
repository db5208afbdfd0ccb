/* Replaces the pids in merged entries with task ids, and counts the entries of each
 * task and type on the way. */

#pragma once

#include "core/model/trace.h"

gboolean thr_task_ids_assign (ThrTrace *trace, GCancellable *cancellable, GError **error);
