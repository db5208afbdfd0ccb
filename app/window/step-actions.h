/* The window's commands that go from the selected entry to a related one. */

#pragma once

#include "app/window/trace-page.h"

/* Adds next- and previous- of-task, of-cpu, of-type and run, and go-to-waker. */
void thr_step_actions_add (ThrTracePage *page);
