/* An open trace with its rules, and what they leave visible. All views of a window
 * share one.
 *
 * Signals:
 *   trace-changing ()      the trace is about to be swapped: cancel jobs on it, and let go of it
 *   trace-changed ()       it has been: start anew, as a view that has just been made would
 *   filter-changed ()      at once, when the rules change
 *   visibility-changed ()  when a worker has applied them
 *   usage-completed ()     if their CPU usage was a draft, when a worker has completed it
 *   apply-failed (message) when it could not, for lack of memory
 *   tracks-ready ()        once for each trace, when a worker has built the tracks
 *   tracks-failed (message) or else when it could not, for lack of memory
 *   fields-ready ()        once for each trace, when a worker has listed the fields */

#pragma once

#include "core/access/field-catalog.h"
#include "core/filter/visibility.h"
#include "core/track/tracks.h"

#include <glib-object.h>

#define THR_TYPE_DOCUMENT (thr_document_get_type ())
G_DECLARE_FINAL_TYPE (ThrDocument, thr_document, THR, DOCUMENT, GObject)

/* For the trace and filter of @visibility, to which it takes a reference. */
ThrDocument *thr_document_new (ThrVisibility *visibility);

/* Swaps in the trace and filter of @visibility. The old trace and its tracks last until this returns.
 *
 * A handler of trace-changing still sees the old trace, and may change the view state. One of
 * trace-changed must not, as other views have yet to hear of the swap. Then come filter-changed and
 * visibility-changed. There are no tracks until thr_document_build_tracks() is called again. */
void thr_document_set_trace (ThrDocument *self, ThrVisibility *visibility);

/* These are never NULL, and belong to the document. The visibility may lag behind the filter. */
ThrTrace *thr_document_get_trace (ThrDocument *self);
ThrFilter *thr_document_get_filter (ThrDocument *self);
ThrVisibility *thr_document_get_visibility (ThrDocument *self);

/* Starts to build the tracks, unless that was done before. The graph calls this after
 * its first picture, so that they do not hold it up. */
void thr_document_build_tracks (ThrDocument *self);

/* NULL until they are ready. They belong to the document. */
ThrTracks *thr_document_get_tracks (ThrDocument *self);

/* NULL unless they will never be. */
const GError *thr_document_get_tracks_error (ThrDocument *self);

/* NULL until it is ready. The first call starts the work. It belongs to the document. */
const ThrFieldCatalog *thr_document_get_fields (ThrDocument *self);

/* Whether a worker is still applying the rules. */
gboolean thr_document_is_applying (ThrDocument *self);

/* Each of these is one step to undo. The rules are as for thr_filter_replace(). */
void thr_document_set_filter (ThrDocument *self, ThrFilter *filter);
void thr_document_replace_rule (ThrDocument *self, const ThrRule *old_rule, ThrRule *new_rule);

gboolean thr_document_can_undo (ThrDocument *self);
gboolean thr_document_can_redo (ThrDocument *self);
void thr_document_undo (ThrDocument *self);
void thr_document_redo (ThrDocument *self);
