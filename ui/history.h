/* Earlier views of a trace, to go back and forward through. A view is a range and a
 * selected entry. Changes in quick succession, as in one zoom, are one step, and moving
 * to the next row is none. The view state's step-taken signal says when there may be another
 * answer to thr_history_can_go(). */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#define THR_TYPE_HISTORY (thr_history_get_type ())
G_DECLARE_FINAL_TYPE (ThrHistory, thr_history, THR, HISTORY, GObject)

ThrHistory *thr_history_new (ThrDocument *document, ThrViewState *view_state);

/* @direction is -1 for back and 1 for forward. */
gboolean thr_history_can_go (ThrHistory *self, int direction);
void thr_history_go (ThrHistory *self, int direction);
