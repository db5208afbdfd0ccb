/* Lets the user point to a trace that is no longer where a workspace has it. */

#pragma once

#include "app/window/window.h"

/* win.locate-trace asks for the file, and win.locate-trace-uri takes it. */
void thr_locate_actions_add (ThrWindow *window);

/* Enables them if the workspace of @failed lacks a trace; they then try that request again.
 * NULL, or any other request, disables them. */
void thr_locate_actions_offer (ThrWindow *window, ThrOpenRequest *failed);
