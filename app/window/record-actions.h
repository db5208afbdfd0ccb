/* win.record, which shows the Record dialog and opens what it records. */

#pragma once

#include "app/window/window.h"

void thr_record_actions_add (ThrWindow *window);
