/* The density of events over the whole trace, with a window around the range on
 * screen. The window can be dragged, resized by its edges, or drawn anew. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_OVERVIEW (thr_overview_get_type ())
G_DECLARE_FINAL_TYPE (ThrOverview, thr_overview, THR, OVERVIEW, GtkWidget)

GtkWidget *thr_overview_new (ThrDocument *document, ThrViewState *view_state);
