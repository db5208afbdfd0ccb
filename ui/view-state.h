/* Where the user is in a trace: the time range on screen, the selection and the markers. Views
 * change it and follow it, and tabs ask through it for things to be shown in the graph.
 *
 * Signals, when that part has changed:
 *   range-changed (), selection-changed (), bar-changed (), markers-changed (), matches-changed (),
 *   pairs-changed (), lanes-settled (), pointer-changed (), name-width-changed (), account-changed ()
 * for the graph and the page:
 *   place-wanted (const ThrPlace *), task-wanted (ThrTaskId, ThrTime), pins-wanted (const GArray *),
 *   chosen-wanted (ThrRule *), path-wanted (ThrAccount *), explanation-wanted (const ThrSubject *),
 *   details-wanted ()
 * and about the history:
 *   jumping (), step-taken () */

#pragma once

#include "core/analysis/explain/account.h"
#include "core/filter/search.h"
#include "ui/bookmarks.h"
#include "ui/document.h"
#include "ui/hit.h"
#include "ui/list/list-options.h"

#include <glib-object.h>

#define THR_TYPE_VIEW_STATE (thr_view_state_get_type ())
G_DECLARE_FINAL_TYPE (ThrViewState, thr_view_state, THR, VIEW_STATE, GObject)

/* Starts with the whole trace on screen, and starts again when @document swaps it: only the list's
 * options stay. Make it before the views, so that it hears of a swap first. */
ThrViewState *thr_view_state_new (ThrDocument *document);

/* From @from up to, but not including, @to. Setting it keeps it within the whole
 * range, and at least a few nanoseconds wide. */
void thr_view_state_get_range (ThrViewState *self, ThrTime *from, ThrTime *to);
void thr_view_state_set_range (ThrViewState *self, ThrTime from, ThrTime to);
void thr_view_state_get_whole_range (ThrViewState *self, ThrTime *from, ThrTime *to);

/* Multiplies the width of the range by @factor, keeping @anchor where it is on screen. */
void thr_view_state_zoom (ThrViewState *self, double factor, ThrTime anchor);
void thr_view_state_fit (ThrViewState *self);

/* Zooms to the interval from @start to @end, with a margin on each side. */
void thr_view_state_frame (ThrViewState *self, ThrTime start, ThrTime end);

/* Moves the range later by @distance, or as far as it can go. */
void thr_view_state_pan (ThrViewState *self, ThrTime distance);

/* Pans, if @time is not on screen. */
void thr_view_state_reveal (ThrViewState *self, ThrTime time);

/* Of the column of names, left of the time axis. */
#define THR_DEFAULT_NAME_WIDTH 190
int thr_view_state_get_name_width (ThrViewState *self);
void thr_view_state_set_name_width (ThrViewState *self, int width);

/* The time under the pointer, or THR_TIME_NONE. */
ThrTime thr_view_state_get_pointer (ThrViewState *self);
void thr_view_state_set_pointer (ThrViewState *self, ThrTime time);

/* The selected entry, or THR_ENTRY_NONE. With several rows selected, the one that
 * has the keyboard cursor. */
ThrEntryId thr_view_state_get_selected (ThrViewState *self);
void thr_view_state_select (ThrViewState *self, ThrEntryId entry);

/* The listed entries from @first to @last, both included, are selected. */
gboolean thr_view_state_get_selection (ThrViewState *self, ThrEntryId *first, ThrEntryId *last);
void thr_view_state_extend_selection (ThrViewState *self, ThrEntryId entry);

/* The selected bar of the graph, or NULL. It goes when the selection next changes, so
 * select an entry first. Setting it takes a reference. */
ThrHit *thr_view_state_get_bar (ThrViewState *self);
void thr_view_state_set_bar (ThrViewState *self, ThrHit *bar);

/* Returns FALSE if the marker is not set. */
gboolean thr_view_state_get_time_marker (ThrViewState *self, ThrTimeMarker marker, ThrTime *time);
void thr_view_state_set_time_marker (ThrViewState *self, ThrTimeMarker marker, ThrTime time);
void thr_view_state_clear_time_markers (ThrViewState *self);

/* What the search has found, or NULL. It may lag behind the filter. Setting it takes a reference. */
ThrMatches *thr_view_state_get_matches (ThrViewState *self);
void thr_view_state_set_matches (ThrViewState *self, ThrMatches *matches);

/* How the list shows times now. @origin is what it subtracts from all of them, if anything. */
ThrTimeMode thr_view_state_get_time_origin (ThrViewState *self, ThrTime *origin);

/* The earlier and the later marker. Returns FALSE unless both are set. */
gboolean thr_view_state_get_marked_interval (ThrViewState *self, ThrTime *start, ThrTime *end);
void thr_view_state_mark_interval (ThrViewState *self, ThrTime a, ThrTime b);

/* The ThrPairs that have a lane in the graph. The graph and the Pairs tab both set and follow it. */
const GPtrArray *thr_view_state_get_pairs (ThrViewState *self);
void thr_view_state_set_pairs (ThrViewState *self, const GPtrArray *pairs);

/* What the details pane explains, or NULL. Setting it takes a reference. */
ThrAccount *thr_view_state_get_account (ThrViewState *self);
void thr_view_state_set_account (ThrViewState *self, ThrAccount *account);

/* Leads the user to @subject, and has it explained. The document's tracks must be ready. */
void thr_view_state_explain (ThrViewState *self, const ThrSubject *subject);

/* Has the graph pin a lane with the path of @account, or take that lane away if it is NULL. */
void thr_view_state_show_path (ThrViewState *self, ThrAccount *account);

/* Whether the graph has all its lanes, and has restored its selected bar. */
gboolean thr_view_state_has_lanes (ThrViewState *self);
void thr_view_state_announce_lanes (ThrViewState *self);

/* Has the graph show the lane of @place, and select its bar if it has a length. */
void thr_view_state_show_place (ThrViewState *self, const ThrPlace *place);

/* Likewise the lane of @task. Unless @time is THR_TIME_NONE, its state at that time is selected. */
void thr_view_state_show_task (ThrViewState *self, ThrTaskId task, ThrTime time);

/* Likewise those of the tasks or CPUs that @rule names, once the rules have been applied. */
void thr_view_state_show_chosen (ThrViewState *self, ThrRule *rule);

/* Has the graph pin the lanes of an array of ThrPlace, as far as there is room, in place of those
 * that the last call pinned. */
void thr_view_state_pin_places (ThrViewState *self, const GArray *places);

void thr_view_state_show_details (ThrViewState *self);

/* Between these, which nest, a tab leads the user to one of its results. Moving the range and the markers
 * then asks no new question, so the results stay. */
void thr_view_state_begin_guiding (ThrViewState *self);
void thr_view_state_end_guiding (ThrViewState *self);
gboolean thr_view_state_is_guided (ThrViewState *self);

/* Call this before a jump, to make it a step of its own in the history. */
void thr_view_state_announce_jump (ThrViewState *self);

/* The history calls this when it has begun a step, or gone back or forward. */
void thr_view_state_announce_step (ThrViewState *self);

/* The range, the selection, the markers, the bookmarks and the list's options. Times that the trace
 * lacks are passed over. */
void thr_view_state_save (ThrViewState *self, ThrWorkspace *workspace);
void thr_view_state_restore (ThrViewState *self, const ThrWorkspace *workspace);

/* These belong to the view state, and have signals of their own. */
ThrBookmarks *thr_view_state_get_bookmarks (ThrViewState *self);
ThrListOptions *thr_view_state_get_list_options (ThrViewState *self);
