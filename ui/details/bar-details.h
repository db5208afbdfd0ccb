/* The facts of the bar that is selected in the graph, for the details pane. It hides
 * itself while none is. */

#pragma once

#include "core/track/tracks.h"
#include "ui/document.h"
#include "ui/hit.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

/* How a thread spent the time of a bar: in which states, on which CPUs, and how fast those ran. */

/* Adds that to @facts. It says nothing of a bar without a thread, or of one so long that
 * summing it up would hold up the window. */
void thr_time_spent_describe (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts);

#define THR_TYPE_BAR_DETAILS (thr_bar_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrBarDetails, thr_bar_details, THR, BAR_DETAILS, GtkWidget)

GtkWidget *thr_bar_details_new (ThrDocument *document, ThrViewState *view_state);
