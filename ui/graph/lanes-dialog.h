/* Lists every lane of a trace, to search and to tick. The graph changes at once.
 *
 * Signals:
 *   lane-chosen (ThrLane *lane)  the user wants to see it; it is no group */

#pragma once

#include "ui/graph/lane-model.h"

#include <adwaita.h>

#define THR_TYPE_LANES_DIALOG (thr_lanes_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrLanesDialog, thr_lanes_dialog, THR, LANES_DIALOG, AdwWindow)

GtkWindow *thr_lanes_dialog_new (ThrLaneModel *model);
