/* The facts of the bar that is selected in the graph, for the details pane. It hides
 * itself while none is. */

#pragma once

#include "core/track/tracks.h"
#include "ui/document.h"
#include "ui/hit.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

/* Adds to @facts what takes too long to work out on hovering: how the thread spent the time of @bar,
 * unless summing that up would hold up the window, and the nesting, arguments and flows of a slice. */
void thr_bar_describe (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts);

#define THR_TYPE_BAR_DETAILS (thr_bar_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrBarDetails, thr_bar_details, THR, BAR_DETAILS, GtkWidget)

GtkWidget *thr_bar_details_new (ThrDocument *document, ThrViewState *view_state);
