/* The Latency tab: a table of tasks, a histogram, and the worst cases. It computes
 * nothing until it is shown.
 *
 * Signals:
 *   case-opened ()  the user chose a case, whose explanation should now be in view */

#pragma once

#include "ui/tabs/explainer.h"

#define THR_TYPE_LATENCY_VIEW (thr_latency_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrLatencyView, thr_latency_view, THR, LATENCY_VIEW, GtkBox)

GtkWidget *thr_latency_view_new (ThrDocument *document, ThrViewState *view_state, ThrExplainer *explainer);
ThrExplainer *thr_latency_view_get_explainer (ThrLatencyView *self);

/* Adds next-worst, copy-explanation and latency-all, and the switches latency-preempted,
 * latency-between-markers and latency-real-time, for the window to offer as "win.". */
void thr_latency_view_add_actions (ThrLatencyView *self, GActionMap *map);
