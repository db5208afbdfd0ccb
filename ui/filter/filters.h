/* The Filters dialog: pages of tasks, events, CPUs, buffers and lanes, in which a tick means shown. This
 * widget is its dock, and is visible only while the dialog is open and does not float.
 *
 * Properties:
 *   open, floating
 * Signals:
 *   lane-chosen (ThrLane *)  the user wants to see it; it is no group
 *   float-wanted (GtkWindow *)  for the owner to present
 *   closed ()                so the keyboard needs a new place */

#pragma once

#include "ui/graph/lane-catalog.h"
#include "ui/view-state.h"

#include <adwaita.h>

#define THR_TYPE_FILTERS (thr_filters_get_type ())
G_DECLARE_FINAL_TYPE (ThrFilters, thr_filters, THR, FILTERS, AdwBin)

GtkWidget *thr_filters_new (ThrDocument *document, ThrViewState *view_state, ThrLaneCatalog *catalog);

/* These open the dialog, and give a page the keyboard. */

/* @kind has ids. Unless @rule is NULL, the page goes to what that names. */
void thr_filters_show_rules (ThrFilters *self, ThrRuleKind kind, ThrRule *rule);
void thr_filters_show_lanes (ThrFilters *self);
