/* The section of the details pane that explains a wait. It is hidden while there is none.
 * Its buttons use the actions of latency-view.h. */

#pragma once

#include "ui/tabs/explainer.h"

#include <gtk/gtk.h>

#define THR_TYPE_EXPLANATION_PANE (thr_explanation_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrExplanationPane, thr_explanation_pane, THR, EXPLANATION_PANE, GtkBox)

GtkWidget *thr_explanation_pane_new (ThrExplainer *explainer);
