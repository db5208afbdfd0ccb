/* The context menu of a row, a bar or a lane: rules about what is under the pointer. */

#pragma once

#include "core/filter/visibility.h"

#include <gio/gio.h>

/* A section for each of @task and its process, the ThrTypeId @type and the ThrCpuId @cpu. Pass
 * THR_TASK_NONE or -1 for those that are absent. The items use the window's actions. The caller owns
 * the menu and may add to it. */
GMenu *thr_entry_menu_new (const ThrVisibility *visibility, ThrTaskId task, int type, int cpu);

/* The same without `add-task-lane`, for the task's own lane. */
GMenu *thr_entry_menu_new_for_task_lane (const ThrVisibility *visibility, ThrTaskId task, int type);

GMenu *thr_entry_menu_new_for_process (const ThrVisibility *visibility, const ThrProcess *process);
