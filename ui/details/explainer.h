/* Makes the view state's account, and leads from it to the timeline. It explains what the view state is asked
 * to, and follows the selection: a bar that is a wait is explained, and anything else ends the explanation.
 *
 * Signals:
 *   failed (message)  for lack of memory */

#pragma once

#include "ui/view-state.h"

#define THR_TYPE_EXPLAINER (thr_explainer_get_type ())
G_DECLARE_FINAL_TYPE (ThrExplainer, thr_explainer, THR, EXPLAINER, GObject)

ThrExplainer *thr_explainer_new (ThrDocument *document, ThrViewState *view_state);

/* Follows the link of that number in the present account. */
void thr_explainer_follow (ThrExplainer *self, guint link);

/* A line on where the present account's subject stands, or NULL. It lasts until the next change. */
const char *thr_explainer_get_standing (ThrExplainer *self);

/* A wait or a slice is saved. Restoring it moves nothing, and waits for the lanes. */
void thr_explainer_save (ThrExplainer *self, ThrWorkspace *workspace);
void thr_explainer_restore (ThrExplainer *self, const ThrWorkspace *workspace);
