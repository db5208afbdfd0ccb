/* The wait that is being explained, and the ways from it to the timeline. It also follows
 * the selection: a bar that is a wait is explained, and anything else ends the explanation.
 *
 * Signals:
 *   changed ()  another explanation is ready, or there is none now */

#pragma once

#include "core/analysis/latency/account.h"
#include "ui/view-state.h"

#define THR_TYPE_EXPLAINER (thr_explainer_get_type ())
G_DECLARE_FINAL_TYPE (ThrExplainer, thr_explainer, THR, EXPLAINER, GObject)

ThrExplainer *thr_explainer_new (ThrDocument *document, ThrViewState *view_state);

/* Zooms to @wait, sets the markers, shows the lanes that it involves, and has a worker explain it.
 * The document's tracks must be ready. */
void thr_explainer_open (ThrExplainer *self, const ThrWait *wait);

/* Follows the link of that number in the present account. */
void thr_explainer_follow (ThrExplainer *self, guint link);

/* For workspaces: the explained wait, as the switch that ends it, or THR_ENTRY_NONE. Setting
 * it moves nothing, and waits for the lanes. */
ThrEntryId thr_explainer_get_switch (ThrExplainer *self);
void thr_explainer_set_switch (ThrExplainer *self, ThrEntryId entry);

/* Both are NULL while nothing is explained, and last until the next change. The second
 * says where the wait stands among those of its task. */
const ThrAccount *thr_explainer_get_account (ThrExplainer *self);
const char *thr_explainer_get_standing (ThrExplainer *self);
