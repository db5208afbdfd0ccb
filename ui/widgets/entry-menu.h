/* The context menu of a row, a bar or a lane: rules about what is under the pointer. */

#pragma once

#include "core/model/trace.h"

#include <gio/gio.h>

/* A section for each of @task, the ThrTypeId @type and the ThrCpuId @cpu. Pass
 * THR_TASK_NONE or -1 for those that are absent. The items use the window's actions
 * `hide`, `show-only`, `involving` and `add-task-lane`. The caller owns the menu and may add to it. */
GMenu *thr_entry_menu_new (const ThrTrace *trace, ThrTaskId task, int type, int cpu);

/* The same without `add-task-lane`, for the task's own lane. */
GMenu *thr_entry_menu_new_for_task_lane (const ThrTrace *trace, ThrTaskId task, int type);
