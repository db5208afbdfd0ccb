/* Runs a search on a worker, again whenever the filter changes, and gives the matches
 * to the view state.
 *
 * Signals:
 *   changed ()  when it starts, advances, finishes or stops */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#define THR_TYPE_SEARCHER (thr_searcher_get_type ())
G_DECLARE_FINAL_TYPE (ThrSearcher, thr_searcher, THR, SEARCHER, GObject)

ThrSearcher *thr_searcher_new (ThrDocument *document, ThrViewState *view_state);

/* Drops the matches, and starts on @search, taking a reference. NULL only stops. */
void thr_searcher_set_search (ThrSearcher *self, ThrSearch *search);

gboolean thr_searcher_is_running (ThrSearcher *self);
double thr_searcher_get_fraction (ThrSearcher *self);
