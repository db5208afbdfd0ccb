/* The section of the details pane that sums up the range between the markers, from when the user moves
 * them until something is selected. With no selection and no such range, it sums up the trace. */

#pragma once

#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_SUMMARY_PANE (thr_summary_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrSummaryPane, thr_summary_pane, THR, SUMMARY_PANE, GtkBox)

GtkWidget *thr_summary_pane_new (ThrDocument *document, ThrViewState *view_state);
