/* The time scale above the lanes, with the handles of markers A and B and their
 * distance. Dragging a handle moves its marker; dragging elsewhere zooms to a range. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_RULER (thr_ruler_get_type ())
G_DECLARE_FINAL_TYPE (ThrRuler, thr_ruler, THR, RULER, GtkWidget)

GtkWidget *thr_ruler_new (ThrDocument *document, ThrViewState *view_state);
