/* The colour that stands for a task in every view. */

#pragma once

#include "core/model/task.h"

#include <gdk/gdk.h>

/* An opaque pastel on which dark text is readable, in the light and the @dark style
 * alike. It depends only on the pid, so it survives a reload. Idle tasks are grey. */
void thr_task_get_colour (const ThrTask *task, gboolean dark, GdkRGBA *colour);
