/* The facts of the bar that is selected in the graph, for the details pane. It hides
 * itself while none is. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_SPAN_DETAILS (thr_span_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrSpanDetails, thr_span_details, THR, SPAN_DETAILS, GtkWidget)

GtkWidget *thr_span_details_new (ThrDocument *document, ThrViewState *view_state);
