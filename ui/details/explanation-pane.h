/* The section of the details pane that shows the view state's account. It is hidden while there is none. */

#pragma once

#include "ui/details/explainer.h"

#include <gtk/gtk.h>

#define THR_TYPE_EXPLANATION_PANE (thr_explanation_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrExplanationPane, thr_explanation_pane, THR, EXPLANATION_PANE, GtkBox)

/* It adds the actions copy-explanation and crop-explained to @map. */
GtkWidget *thr_explanation_pane_new (ThrExplainer *explainer, ThrViewState *view_state, GActionMap *map);
